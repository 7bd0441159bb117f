"""`routines` and `run`. Each game writes a digit for what ran, so `log` reads as the order of events."""

import pytest

import gamedef
from gamedef.runtime.game import rebuild
from tests.support import after, completed, game_of, words

GAME = """
types: {card: [one, two, again, blank]}
state: {log: int, n: {type: 0..9, start: 2}, own: {type: int, per: player}, stored: card}
actions:
  go:
  play: {with: c in card}
routines:
  write(digit): {do: log = 10 * log + digit}
  count_down(k):
    - {times: k, run: write(n)}
    - do: n -= 1
  one: {run: write(1)}
  two: [{run: write(2)}, {name: asking, choose: go}, {do: "own[me] += 1"}]
  again: [{choose: play}, {run: last.c, times: 2}]
"""


def playing(turn, engine):
    return game_of(f"{GAME}turn: [{turn}]", engine=engine)


@pytest.mark.parametrize(
    ("phases", "log"),
    [
        ("{run: one}, {run: write(7)}, {run: one}", 171),
        ("{run: count_down(3)}, {run: write(n)}", 2221),
        ("{run: count_down(n), times: 2}", 2211),  # the argument is worked out once, before the rounds
        ("{run: count_down(n), by: players}", 221),  # and once for each player
        ("{run: one, while: log < 100}", 111),
        ("{run: one, when: false}", 0),
        ("{run: stored}", 0),
        ("{run: one if n == 2 else blank}, {run: blank if n == 2 else one}", 1),
    ],
)
def test_what_runs(engine, phases, log):
    assert playing(f"{phases}, {{choose: go}}", engine).start().eval("log") == log


def test_a_routine_waits_for_moves_and_keeps_its_me(engine):
    state = playing("{run: two, by: other}, {run: one}, {choose: play}", engine).start()
    assert (state.to_move, state.view(None)["phase"], state.eval("log")) == ("blue", "asking", 2)
    state = state.play("go")
    assert (state.to_move, state.eval("log"), state.view(None)["state"]["own"]) == ("red", 21, {"red": 0, "blue": 1})


def test_a_word_runs_its_routine(engine):
    game = playing("{choose: play}, {run: last.c}", engine)
    assert after(game, "play one", "play blank", "play again", "play two", "go", "go").eval("log") == 122
    assert words(after(game, "play again", "play two", "go")) == ["go"]
    with pytest.raises(gamedef.RuleFault, match="`again` cannot run while it is running"):
        after(game, "play again", "play again")


def test_a_finished_routine_leaves_nothing_behind(engine):
    game = playing("{choose: play}, {run: last.c}, {run: count_down(n)}, {do: reset(log)}", engine)
    assert after(game, "play one") == after(game, "play blank")


def test_a_variant_changes_a_routine_by_its_name_alone(engine):
    variant = """
extends: base.yaml
routines:
  write: [inherit, {do: log = 10 * log + 9 - digit}]
  two: {asking: null}
  one: null
"""
    files = ("variant.yaml", variant), ("base.yaml", completed(f"{GAME}turn: [{{choose: play}}, {{run: last.c}}]"))
    assert after(gamedef.Game(rebuild(files, None, None, engine)), "play two", "play one").eval("log") == 27


def test_a_routine_can_end_the_game(engine):
    rules = "state: {n: int}\nroutines: {r: [{do: n += 1}, {check: end}]}\nturn: [{run: r, times: 9}]\n"
    state = game_of(rules + "end: [{when: n == 3, winner: me}]", engine=engine).start()
    assert (state.result.winners, state.eval("n")) == (("red",), 3)
