"""The counts, against games worked out on paper, in both engines."""

from collections import Counter
from fractions import Fraction

import pytest

from gamedef.lab.counting import native_loop
from gamedef.native import Unavailable
from gamedef.runtime.game import load_game
from tests.cli.driving import EXAMPLES, FIXTURES
from tests.lab.support import RAFFLE, estimate, figures, near
from tests.support import loaded_game_of


def test_tic_tac_toe_has_its_known_odds_and_lengths():
    games = 1_000_000
    found = figures(load_game("tic_tac_toe"), games=games)
    assert near(found["wins"]["cross"], games, 737 / 1260)
    assert near(found["wins"]["nought"], games, 363 / 1260)
    assert near(found["draws"], games, 160 / 1260)
    # Of the 9! orders of play, those that end at each move: 1,440 × 4!, 5,328 × 3!, 47,952 × 2!, 72,576 and 127,872.
    orders = {5: 1440 * 24, 6: 5328 * 6, 7: 47952 * 2, 8: 72576, 9: 127872}
    mean = Fraction(sum(turns * count for turns, count in orders.items()), 362880)
    assert found["turns"] == {"mean": pytest.approx(float(mean), abs=0.006), "median": 8, "min": 5, "max": 9}
    choices = Fraction(sum(sum(range(10 - turns, 10)) * count for turns, count in orders.items()), 362880)
    assert found["choices"]["mean"] == pytest.approx(float(choices / mean), abs=0.003)
    assert found["choices"]["max"] == 9
    assert found["cells"]["held"] == found["cells"]["named"]
    assert sum(found["cells"]["held"].values()) == found["moves"]


@pytest.mark.parametrize(
    "source",
    ["mont_saint_michel", EXAMPLES / "goofspiel.yaml", "kuhn_poker", "hex", "gem_traders", FIXTURES / "skipping.yaml"],
    ids=str,
)
def test_both_engines_play_the_same_games(source):
    native, interpreted = (figures(load_game(source, engine=name), games=6) for name in ("native", "interpreter"))
    assert native == interpreted
    assert native["unfinished"] == 0


def test_the_interpreter_takes_over_where_native_code_cannot_run(monkeypatch):
    text = RAFFLE + "about: not compiled"
    expected = figures(loaded_game_of(text), games=50)

    def refuse(*arguments):
        raise Unavailable("no compiler")

    monkeypatch.setattr(native_loop, "compile_module", refuse)
    assert figures(loaded_game_of(text, engine="auto"), games=50) == expected


def test_a_long_log_and_many_moves_make_room_for_themselves():
    text = """
    state: {count_up: 0..3000}
    actions: {go: {with: n in 1..600, do: count_up = (count_up + 1) % 1500}}
    end: [{when: repeats(count_up) > 0, winner: draw}]
    """
    found = figures(loaded_game_of(text, engine="native"), games=3)
    assert (found["draws"], found["turns"]["min"], found["turns"]["max"]) == (3, 1500, 1500)
    assert found["choices"]["mean"] == 600


def test_chance_follows_its_weights_and_a_player_does_not(engine):
    text = """
    components: {dice: {die: [1, 2 x3]}}
    actions:
      roll: {with: face in die}
      pick: {with: value in die}
    turn: [{chance: roll}, {choose: pick}]
    end:
      - {name: both, when: last.face == 2 and last.value == 2, winner: red}
      - {name: rolled, when: last.face == 2, winner: red}
      - {name: other, when: true, winner: blue}
    """
    found = figures(loaded_game_of(text, engine=engine), games=1000)
    assert near(found["wins"]["red"], 1000, 3 / 4)
    assert near(found["endings"]["both"], 1000, 3 / 8)
    assert found["choices"] == {"mean": 2, "max": 2, "per_turn": 2, "decisions_per_turn": 1}


def test_who_began_is_who_had_the_first_turn_even_with_no_move_in_it(engine):
    text = """
    players: [ann, bob, cy]
    actions:
      go: {}
      first: {with: who in players, do: next = who}
    setup: [{chance: first}]
    turn: [{choose: go, when: turns > 1}]
    end: [{when: turns == 2, winner: me}]
    """
    found = figures(loaded_game_of(text, engine=engine), games=300)
    assert found["wins_by_order"] == [0, 300, 0]
    assert found["began"] == {"ann": found["wins"]["bob"], "bob": found["wins"]["cy"], "cy": found["wins"]["ann"]}
    assert all(near(wins, 300, 1 / 3) for wins in found["wins"].values())
    assert estimate(found, "win_gap")["value"] == 1


def test_shared_wins_draws_nobody_and_payoffs(engine):
    text = """
    players: [ann, bob, cy]
    actions: {roll: {with: face in 1..3}}
    turn: [{chance: roll}]
    end:
      - {name: pair, when: last.face == 1, winner: ann | cy}
      - {name: tie, when: last.face == 2, winner: draw}
      - {name: lost, when: last.face == 3, winner: nobody}
    payoff: 2000000000 if me in winners else -7
    """
    found = figures(loaded_game_of(text, engine=engine), games=300)
    pair, tie, lost = found["endings"].values()
    assert min(pair, tie, lost) > 0 and pair + tie + lost == 300
    assert found["wins"] == {"ann": pair, "bob": 0, "cy": pair}
    assert (found["shared_wins"], found["draws"], found["nobody"]) == (pair, tie, lost)
    assert found["payoffs"]["bob"] == (2_000_000_000 * tie - 7 * (pair + lost)) / 300
    spread = 2_000_000_007 * (tie * (300 - tie) / 300 / 299 / 300) ** 0.5
    payoff = estimate(found, "payoff", "bob")
    assert payoff["high"] - payoff["value"] == pytest.approx(1.968 * spread, rel=1e-3)


@pytest.mark.parametrize(("max_turns", "finished"), [(4, False), (5, True), (6, True)])
def test_a_game_that_ends_on_the_last_turn_allowed_is_finished(engine, max_turns, finished):
    found = figures(
        loaded_game_of("end: [{when: turns == 5, winner: draw}]", engine=engine), games=7, max_turns=max_turns
    )
    assert (found["draws"], found["unfinished"], found["nobody"]) == (7 * finished, 7 * (not finished), 0)
    assert found["turns"]["max"] == found["moves"] / 7 == min(5, max_turns)


def test_nothing_after_the_cut_counts_though_it_needs_no_move(engine):
    text = """
    state: {clock: int}
    turn: [{choose: go, when: turns < 3}, {name: late, when: turns > 3, do: clock += 1}]
    end: [{name: over, when: turns == 5, winner: red}]
    """
    found = figures(loaded_game_of(text, engine=engine), games=2, max_turns=3)
    assert (found["unfinished"], found["wins"]["red"], found["turns"]["max"]) == (2, 0, 3)
    assert found["never"] == {"actions": [], "phases": ["late"], "endings": ["over"]}


@pytest.mark.parametrize(("section", "turns"), [("turn", 1), ("setup", 0)])
def test_a_turn_that_never_ends_is_cut_off(engine, section, turns):
    found = figures(loaded_game_of(section + ": [{choose: go, while: true}]", engine=engine), games=1)
    assert (found["unfinished"], found["draws"], found["turns"]["max"], found["moves"]) == (1, 0, turns, 10_000)


def test_what_never_occurred(engine):
    text = """
    state: {clock: int}
    actions: {go: {}, leap: {when: clock > 99}, unused: {}}
    setup: [{name: prepare, do: clock = 1}]
    turn:
      - choose: [go, leap]
      - {name: tick, do: clock += 1}
      - name: storm
        when: clock > 99
        phases: [{name: flood, do: clock = 0}]
      - {do: clock = 5, times: clock - 50}
    end:
      - {when: clock < 0, winner: red}
      - {name: late, when: clock == 4, winner: blue}
      - {name: late, when: clock == 9, winner: blue}
    """
    found = figures(loaded_game_of(text, engine=engine), games=5)
    assert found["never"] == {
        "actions": ["leap", "unused"],
        "phases": ["storm", "flood", "do: clock = 5 (line 10)"],
        "endings": ["clock < 0", "late (line 14)"],
    }
    assert found["actions"]["go"] == {"moves": 15, "games": 5}
    assert Counter(found["phases"].values()) == {5: 3, 0: 3}


def test_a_game_that_ends_in_setup(engine):
    found = figures(loaded_game_of("setup: [{check: end}]\nend: [{when: true, winner: blue}]", engine=engine), games=3)
    assert (found["wins"]["blue"], found["began"], found["turns"]["max"]) == (3, {"red": 0, "blue": 0}, 0)


def test_the_median_of_an_even_number_of_games_lies_between_two():
    text = "actions: {go: {with: n in 1..2}}\nend: [{when: last.n == 1, winner: me}]"
    pairs = (figures(loaded_game_of(text), games=2, seed=seed)["turns"] for seed in range(8))
    unequal = [turns for turns in pairs if turns["min"] != turns["max"]]
    assert unequal and all(turns["median"] == (turns["min"] + turns["max"]) / 2 for turns in unequal)
