"""A definition's measures, the moves made, and each game's row, against games worked out on paper."""

import csv
from collections import Counter

import numpy as np
import pytest

from gamedef.lab.tallies import MAX_BINS, histogram
from tests.cli.driving import run
from tests.lab.support import figures, near, printed, written
from tests.lab.test_commands import AWKWARD, QUICK, Page, flat
from tests.support import loaded_game_of

# Each player rolls once. The higher face wins.
ROLL_OFF = """
name: Roll-off
options: {sides: 4}
state: {face: {type: 0..9, per: player, seen_by: nobody}}
actions: {roll: {with: n in 1..sides, do: "face[me] = n"}}
turn: [{chance: roll}]
end: [{name: rolled, when: turns == 2, winner: "best(face[p] for p in players)"}]
measures:
  score: face[me]
  tie: count(winners) == 2
  first_if_high: face[red] if face[red] > 2 else none
  reached: {with: n in 2..3, value: "face[me] >= n"}
  turns: turns * last.n
"""


def test_measures_have_their_means():
    found = figures(loaded_game_of(ROLL_OFF, engine="native"), games=40_000)["measures"]
    # Of the six pairs of unlike faces, the higher is 2 once, 3 twice and 4 three times.
    expected = [
        (found["score"], 2.5),
        (found["score"]["winners"], 20 / 6),
        (found["score"]["losers"], 10 / 6),
        (found["score"]["players"]["blue"], 2.5),
        (found["tie"], 1 / 4),
        (found["first_if_high"], 3.5),
        (found["reached"], 5 / 8),
        (found["reached"]["values"]["2"], 3 / 4),
        (found["reached"]["values"]["3"]["winners"], 5 / 6),
        (found["turns"], 5),
    ]
    for each, mean in expected:
        assert abs(each["mean"] - mean) < each["high"] - each["low"] < 0.05
    assert near(found["first_if_high"]["games"], 40_000, 1 / 2) and "winners" not in found["tie"]
    # The two scores of a game are independent, with a variance of 5/4 each.
    assert found["score"]["high"] - found["score"]["mean"] == pytest.approx(1.96 * (1.25 / 80_000) ** 0.5, rel=0.02)


def test_both_engines_take_the_same_measures_and_bots_play_as_without_them():
    native, interpreted = (
        figures(loaded_game_of(ROLL_OFF, engine=each), games=50) for each in ("native", "interpreter")
    )
    assert native == interpreted
    plain = figures(loaded_game_of(ROLL_OFF.partition("measures")[0]), games=50)
    assert plain["wins"] == native["wins"] and plain["measures"] == {}


def test_an_unfinished_game_has_no_measures(engine):
    found = figures(loaded_game_of(ROLL_OFF, engine=engine), games=3, max_turns=1)["measures"]["tie"]
    assert found == {"mean": None, "low": None, "high": None, "games": 0}


def test_a_fault_in_a_measure_is_reported_with_its_place(tmp_path):
    result = run("simulate", written(tmp_path, ROLL_OFF + "  odds: 9 // (face[me] - 1)"), *QUICK)
    assert result.exit_code == 1 and "9 // (face[me] - 1)" in result.stderr and "measure `odds`" in result.stderr


def test_a_sweep_tests_the_measures_and_the_report_draws_them(tmp_path):
    command = "sweep", written(tmp_path, ROLL_OFF), "--vary", "sides=4,8", *QUICK
    differences = printed(*command)["comparisons"][0]["differences"]
    starred = {(row["measure"], row["name"]) for row in differences if row["beyond_noise"]}
    assert starred >= {("measure", "score"), ("measure_of_winners", "score"), ("measure", "reached 3")}
    assert ("turns", "") not in starred
    assert "`score` is 4." in flat(run(*command, "--report", tmp_path / "out.html").stdout)
    assert {"score", "tie", "true", "reached"} <= set(Page(tmp_path / "out.html").plot_texts())


def test_a_histogram_is_the_same_in_any_order_and_stays_small():
    values = np.random.default_rng(1).integers(-(2**31), 2**31, 999) >> np.arange(999) % 32
    ones = np.ones(999)
    parts = [histogram(values[at::32], ones[at::32]) for at in range(32)]
    whole = histogram(values, ones)
    assert sum(parts[1:], parts[0]) == sum(parts[-2::-1], parts[-1]) == whole
    assert (
        whole.counts == Counter(value // 2**24 * 2**24 for value in values.tolist()) and len(whole.counts) <= MAX_BINS
    )


def test_moves_made_are_counted_by_their_first_value(engine):
    text = """
    types: {good: [gold, tin, clay]}
    state: {bought: good, purse: {type: bag of good, start: [gold, tin x2]}}
    actions:
      buy: {with: "g in good if g != clay, n in 1..3", do: bought = g}
      pay: {with: "coins in some(purse, 1..2)"}
      rest: {}
    turn: [{choose: buy, when: me == red}, {choose: [pay, rest], when: me == blue}]
    end: [{when: turns == 2, winner: red if bought == gold else draw}]
    """
    found = figures(loaded_game_of(text, engine=engine), games=400)["moves_made"]
    assert list(found) == ["buy gold", "buy tin", "pay gold", "pay tin", "rest"]
    assert {each["legal"] for each in found.values()} == {400}
    assert (found["buy gold"]["points"], found["buy tin"]["points"]) == (1, 0.5)
    # Blue has five moves: gold, tin, gold and tin, two tins, and a rest.
    for words, share in {"buy gold": 1 / 2, "pay gold": 2 / 5, "pay tin": 3 / 5, "rest": 1 / 5}.items():
        assert near(found[words]["chosen"], 400, share) and found[words]["rate"] == found[words]["chosen"] / 400
    assert found["pay tin"]["low"] < 1 / 4 < found["pay tin"]["high"]


def read(path):
    with open(path, encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def test_each_game_has_a_row_on_any_workers_and_can_be_replayed(tmp_path):
    command = "sweep", written(tmp_path, ROLL_OFF), "--vary", "sides=4,8", *QUICK, "--games", 3_000
    found = printed(*command, "--games-csv", tmp_path / "one.csv")
    printed(*command, "--jobs", 2, "--games-csv", tmp_path / "two.csv")
    rows = read(tmp_path / "one.csv")
    assert rows == read(tmp_path / "two.csv") and [int(row["number"]) for row in rows] == [*range(1, 3_001)] * 2
    assert sum(row["winners"] == "red" for row in rows[3_000:]) == found["variants"][1]["wins"]["red"]
    for row in rows:
        red, blue = int(row["score red"]), int(row["score blue"])
        assert (row["result"], row["winners"]) == (
            ("draw", "") if red == blue else ("win", "red" if red > blue else "blue")
        )
        assert (row["first_if_high"], row["measure turns"]) == (str(red) * (red > 2), str(2 * blue))
        assert (row["ending"], row["turns"], row["seed"]) == ("rolled", "2", "1")
    for number in (1, 2_999):
        for saved, row in zip(
            printed(*command, "--replay", number)["variants"], rows[number - 1 :: 3_000], strict=True
        ):
            assert saved["moves"] == [f"roll {row['score red']}", f"roll {row['score blue']}"]
    assert f"Scores: red {rows[6]['score red']}, blue {rows[6]['score blue']}." in run(*command, "--replay", 7).stdout


def test_no_cell_of_a_game_s_row_is_a_formula(tmp_path):
    run("simulate", written(tmp_path, AWKWARD), *QUICK, "--games-csv", tmp_path / "out.csv")
    cells = {cell for row in read(tmp_path / "out.csv") for cell in row.values()}
    assert any("HYPERLINK" in cell for cell in cells) and not any(cell.startswith("=") for cell in cells)
