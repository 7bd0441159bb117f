import pytest

import gamedef
from gamedef.authoring import validation
from gamedef.dsl.reading.library import shipped
from tests.dsl.reading.support import EXAMPLES
from tests.support import after, completed

COUNT = "state: {n: int}\nactions: {go: {with: by in 1..2, do: n += by}}\n"


@pytest.fixture
def check(tmp_path):
    def validate(text, **settings):
        (tmp_path / "game.yaml").write_text(completed(text))
        return validation.validate(tmp_path / "game.yaml", **settings).diagnostics

    return validate


def moves_of(found):
    return found.notes[-1].partition(": ")[2].split(", ")


@pytest.mark.parametrize("source", [*shipped().values(), *EXAMPLES], ids=lambda path: f"{path.parent.name}/{path.stem}")
def test_our_definitions_give_no_alarm(source, monkeypatch):
    """On a small budget, since a full `gamedef validate` of them all takes a minute."""
    monkeypatch.setattr(validation, "INTERPRETED_WORK", 0)
    monkeypatch.setattr(validation, "MIN_WORK", 3_000)
    monkeypatch.setattr(validation, "COMPILED_NODES", 0)
    monkeypatch.setattr(validation, "MAX_NODES", 130)
    report = validation.validate(source)
    assert list(map(str, report.diagnostics)) == [] and report.settings


def test_a_mistake_at_another_player_count(check):
    text = "players: {names: [a, b, c, d], count: 2..4}\nboard: {grid: square, size: [1, abs(count(players) - 3)]}"
    (found,) = check(text, static=True)
    assert (found.code, found.notes) == ("E420", ("with `--players 3`",))
    assert check(text, players=2) == []


@pytest.mark.parametrize(
    ("option", "condition", "flag"),
    [
        ("{default: 3, range: 1..9}", "x == 1", "x=1"),
        ("{default: 3, range: 1..9}", "x == 9", "x=9"),
        ("false", "x", "x=true"),
        ("{default: low, values: [low, middle, high]}", "x == middle", "x=middle"),
    ],
)
def test_a_fault_at_an_option_s_extreme(check, option, condition, flag):
    text = f"options: {{x: {option}}}\nactions: {{go: {{when: not ({condition} and turns == 3)}}}}"
    (found,) = check(text)
    assert (found.code, found.notes) == ("E600", (f"with `--set {flag}`", "after 2 moves: go, go"))
    assert check(text, static=True) == []


def test_a_fault_for_the_last_player_only(check):
    text = "players: {names: [a, b, c], count: 2..3}\ntables: {t: {a: 1, b: 1}}\nactions: {go: {when: 't[me]'}}"
    (found,) = check(text)
    assert (found.code, found.notes[0]) == ("E604", "with `--players 3`")


def test_independent_faults_come_in_one_run(check):
    text = "state: {n: 0..1}\nactions: {up: {do: n += 2}, split: {do: n = 1 // n}}\nturn: [{choose: [up, split]}]"
    assert [found.code for found in check(text + "\nsetup: [{do: n = 0}]")] == ["E601", "E603"]


def test_a_fault_in_setup(check):
    (found,) = check("state: {n: 0..1}\nsetup: [{do: n -= 1}]")
    assert (found.code, found.notes) == ("E601", ("before any move",))


CORNERS = """
board: {grid: square, size: [7, 7]}
components: {pieces: [stone]}
state: {n: 0..0}
actions:
  go:
    with: to in empty
    do: |
      put(stone(me), to)
      if count(occupied & {a1, a7, g1, g7}) == 4:
        n += 1
end: [{when: full, winner: draw}]
"""


@pytest.mark.parametrize("seed", range(2))
def test_a_deep_fault_is_shrunk_to_the_moves_that_matter(check, seed, tmp_path):
    (found,) = check(CORNERS, seed=seed)
    assert sorted(moves_of(found)) == ["go a1", "go a7", "go g1", "go g7"]
    with pytest.raises(gamedef.RuleFault) as raised:
        after(gamedef.load(tmp_path / "game.yaml"), *moves_of(found))
    assert raised.value.diagnostic.message == found.message


def test_a_seed_gives_one_answer(check):
    assert str(check(CORNERS, seed=7)[0]) == str(check(CORNERS, seed=7)[0])


def test_a_rare_fault_is_found_in_native_code(check):
    text = """
    state: {code: int, n: 0..0}
    actions:
      go:
        with: digit in 0..9
        do: |
          code = (code * 10 + digit) % 100000
          if code == 73519:
            n += 1
    end: [{when: turns >= 300, winner: draw}]
    """
    assert check(text, engine="interpreter") == []
    (found,) = check(text)
    assert moves_of(found) == ["go 7", "go 3", "go 5", "go 1", "go 9"]


def test_a_long_way_to_a_fault_is_told_briefly(check):
    (found,) = check("state: {n: 0..30000}\nactions: {go: {do: n += 1}}\nend: [{when: n > 30000, winner: me}]")
    assert (found.code, found.notes) == ("E601", ("after 30,001 moves: go (30,001 times)",))


@pytest.mark.parametrize(
    ("text", "code"),
    [
        ("end: []", "E810"),
        (COUNT + "end: [{when: false, winner: me}]", "E810"),
        (COUNT + "end: [{when: n < 0, winner: me}]", "E811"),
        (COUNT + "end: [{when: turns < 0, winner: me}]", "E811"),
        (COUNT + "end: [{when: n > 900000000, winner: me}]", "W300"),
        ("state: {b: bool}\nactions: {go: {do: b = not b}}\nend: [{when: b and me == blue, winner: me}]", "E810"),
        (COUNT + "end: [{when: n >= 50000, winner: me}]", None),
        (COUNT + "options: {goal: {default: 9, range: 1..9000000}}\nend: [{when: n >= goal, winner: me}]", None),
        ("actions: {go: {with: n in 1..3000}}\nturn: [{chance: go}]\nend: [{when: last.n == 7, winner: me}]", None),
        ("actions: {go: {}}\nend: [{when: repeats >= 500, winner: draw}]", None),
    ],
)
def test_endless_games_and_long_ones(check, text, code):
    assert [found.code for found in check(text)] == [code] * bool(code)


def test_a_dead_end_that_only_some_games_reach(check):
    text = """
    board: {grid: square, size: [5, 5]}
    components: {pieces: [stone]}
    state: {passes: int}
    actions:
      go: {with: to in empty, do: "put(stone(me), to)"}
      pass: {when: full, do: passes += 1}
    turn: [{choose: [go, pass]}]
    end: [{when: "line(mine, 4)", winner: me}]
    """
    (found,) = check(text)
    assert found.code == "E810" and 12 < len(moves_of(found)) <= 25
