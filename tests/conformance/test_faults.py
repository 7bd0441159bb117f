"""A definition that goes wrong in play stops with the line, the cause and the moves, alike on every engine."""

import pytest

import gamedef
from tests.support import after, game_of

STATE = """
players: {names: [red, blue, green], count: 2..3}
board: {grid: square, size: [2, 1], shared: b1}
components: {pieces: [pawn], dice: {odd: [1, 3]}}
tables: {home: {red: a1}}
state:
  n: int
  big: {type: int, start: 2147483647}
  small: 0..2
  face: odd
  who: player
  b: bag of odd
  l: {type: list of int, max: 1}
  each: {type: int, per: 1..2}
  by_face: {type: int, per: odd}
  score: {type: int, per: player}
turn: [{choose: go}, {choose: fail}]
"""


@pytest.mark.parametrize(
    ("effect", "code", "message", "place"),
    [
        ("small += n + 3", "E601", "`3` cannot be stored in `small`: it is outside 0..2", "small += n + 3"),
        ("each[n] = 1", "E601", "`0` cannot be an index of `each`: it is outside 1..2", "n"),
        ("score[green] = 1", "E601", "`green` cannot be an index of `score`: it is not in this game", "green"),
        ("n = big + 1", "E602", "the result, 2,147,483,648, does not fit in 32 bits", "big + 1"),
        (
            "n = (-big - 1) // (n - 1)",
            "E602",
            "the result, 2,147,483,648, does not fit in 32 bits",
            "(-big - 1) // (n - 1)",
        ),
        ("n = 1 % n", "E603", "division by zero", "1 % n"),
        ("clear(home[other])", "E604", "`home` has no entry for `blue`", "home[other]"),
        ("face = n + 2", "E604", "`2` cannot be stored in `face`: it is not one of its values", "n + 2"),
        ("by_face[n + 2] = 1", "E604", "`2` cannot be an index of `by_face`", "n + 2"),
        ("n = face + 1", "E605", "`none` cannot be used as a number", "face"),
        ("n = 1 if who < red else 2", "E605", "`none` cannot be put in order", "who"),
        ("next = who", "E605", "`none` cannot be stored in `next`", "who"),
        ("l += [n, n]", "E606", "the list would grow past its longest length, 1", "l += [n, n]"),
        ("for i in 0..65535: b += 1", "E606", "a bag cannot hold more than 65,535 of one value", "b += 1"),
        ("b -= 3", "E607", "`3` cannot be taken out: it is not in the bag", "b -= 3"),
        ("move(a1, b1)", "E607", "there is no piece to take from `a1`", "move(a1, b1)"),
        ("for p in players: put(pawn(p), b1)\n      who = b1.owner", "E608", "`b1` holds unlike pieces", "b1.owner"),
        ("while n < 2: n = 1 - n", "E610", "more than 10,000,000 loop rounds", "while n < 2:"),
        ("while small < 2: n += 1", "E610", "more than 10,000,000 loop rounds", "while small < 2:"),
    ],
)
def test_faults_in_an_effect(effect, code, message, place, engine):
    state = after(game_of(f"{STATE}actions:\n  go: {{}}\n  fail:\n    do: |\n      {effect}", engine=engine), "go")
    with pytest.raises(gamedef.RuleFault) as raised:
        state.play("fail")
    found = raised.value.diagnostic
    assert (found.code, found.span.text, raised.value.moves) == (code, place, ("go", "fail"))
    assert found.message.startswith(message)
    assert f"test.yaml:{found.line}:" in str(raised.value) and "after 2 moves: go, fail" in str(raised.value)


@pytest.mark.parametrize(
    ("text", "code", "line"),
    [
        ("actions: {go: {when: turns == 1}}\nturn:\n  - choose: go", "E600", 3),
        ("turn:\n  - choose: go\n  - {while: true, phases: []}", "E611", 3),
        ("turn:\n  - {choose: go, when: turns == 1}\nend: [{when: false, winner: me}]", "E611", 2),
        ("state: {n: 0..1}\nactions: {go: {do: n += 1, ensure: n > 0}}", "E601", 2),
    ],
)
def test_faults_between_moves(text, code, line, engine):
    with pytest.raises(gamedef.RuleFault) as raised:
        after(game_of(text, engine=engine), "go")
    assert (raised.value.diagnostic.code, raised.value.diagnostic.line, raised.value.moves) == (code, line, ("go",))


def test_too_many_ways_to_bind(engine):
    text = "state: {n: {type: 0..2000, start: 1001}}\nactions: {go: {with: 'a in 1..n, b in 1..n if a * b == n'}}"
    with pytest.raises(gamedef.RuleFault, match="more than 1,000,000 ways"):
        game_of(text, engine=engine).start()


def test_a_fault_in_a_branch_that_is_not_taken_is_not_met(engine):
    text = "state: {n: int}\nactions: {go: {do: n = 1 // 0 if n else 4, when: not n or 4 // n}}"
    assert after(game_of(text, engine=engine), "go").eval("n") == 4


def test_a_fault_in_trying_a_move_names_that_move(engine):
    text = "state: {n: 0..1}\nactions: {go: {with: x in 1..2, do: n = x, ensure: n > 0}}"
    with pytest.raises(gamedef.RuleFault, match="in trying `go 2`"):
        game_of(text, engine=engine).start()


def test_a_long_loop_that_ends_is_no_fault(engine):
    text = "state: {n: int}\ndefine: {far: n >= 50000, bump: n += 1}\nactions: {go: {do: 'while not far: bump'}}"
    assert after(game_of(text, engine=engine), "go").eval("n") == 50000
