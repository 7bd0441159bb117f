"""What players read in these games, and variants that were written before their rules were corrected."""

from functools import cache
from random import Random

import pytest

import gamedef
from gamedef.play.narration import story
from gamedef.play.results import explanation, winning_cells
from gamedef.play.rulebook import rulebook
from gamedef.runtime.game import load_game
from tests.support import after


@cache
def loaded(name, **options):
    return load_game(name, options=options, engine="interpreter")


def told(state, move):
    return [str(event) for event in story([state, state.play(move)], None)]


def variant(folder, text):
    (folder / "variant.yaml").write_text(text, encoding="utf-8")
    return gamedef.load(folder / "variant.yaml", engine="interpreter")


@pytest.mark.parametrize(
    ("komi_halves", "words"),
    [
        (15, "white wins, 17.5 to 15. White's score is an area of 10 and the komi of 7.5."),
        (10, "Both score 15. White's score is an area of 10 and the komi of 5."),
        (1, "black wins, 15 to 10.5. White's score is an area of 10 and the komi of 0.5."),
        (0, "black wins, 15 to 10."),
    ],
)
def test_go_gives_the_scores_in_points(komi_halves, words):
    walls = [f"place {column}{row}" for row in range(1, 6) for column in "cd"]
    state = after(loaded("go", size=5, komi_halves=komi_halves), *walls, "pass", "pass")
    assert explanation(state, None) == words
    assert {cell[0] for cell in winning_cells(state, None)} == set({15: "de", 10: ""}.get(komi_halves, "abc"))


def test_go_tells_a_capture():
    state = after(loaded("go", size=3), "place a2", "place a1", "place b2", "place b1")
    assert told(state, "place c1") == ["black places a stone on c1, and captures a1 and b1."]
    assert told(state, "place c2") == ["black places a stone on c2."]


@pytest.mark.parametrize(("houses", "seeds"), [(2, 5), (3, 3), (6, 4)])
def test_mancala_tells_a_capture_when_the_store_gains_more_than_was_sown_in_it(houses, seeds):
    game, rng, captures = loaded("mancala", houses=houses, seeds=seeds), Random(0), 0
    for _ in range(3):
        state, public = game.start(), gamedef.Game(game).start()
        while not (following := public.play(move := rng.choice(public.moves()))).result:
            (house,), stored = move.args, f"count({public.to_move}_store.pile)"
            laps = f"(count({house}.pile) + index(side[me], {house}) + houses + 1) // (2 * houses + 1)"
            captured = following.eval(stored) > public.eval(f"{stored} + {laps}")
            assert ("captures" in told(state, str(move))[0]) == captured
            state, public, captures = state.play(str(move)), following, captures + captured
    assert captures


def test_mancala_gives_the_scores():
    # South's two seeds go to the store and to north's only house.
    state = after(loaded("mancala", houses=1, seeds=2), "sow b1")
    assert explanation(state, None).endswith("Scores: south 1, north 3.")
    assert winning_cells(state, None) == ["north_store"]


def test_yacht_tells_a_turn():
    state = after(loaded("yacht"), "roll 4", "roll 4", "roll 1", "roll 6", "roll 2")
    assert told(state, "score fours")[0] == "red scores 8 in fours, for a total of 8."
    assert told(after(state, "pick 1", "pick 2"), "throw") == ["red throws 2 dice again, and keeps the 4, 4 and 6."]


@pytest.mark.parametrize(
    ("options", "present", "absent"),
    [
        ({}, ["again twice", "Five alike also count"], "never the fifth"),
        ({"throws": 1}, ["no second throw"], "pick up"),
        ({"throws": 5, "scoring": "traditional"}, ["again 4 times", "never the fifth", "do not count"], "also count"),
    ],
)
def test_the_rules_of_yacht_follow_its_options(options, present, absent):
    text = " ".join(line for section in rulebook(loaded("yacht", **options)) for line in section.paragraphs)
    assert all(words in text for words in present) and absent not in text


CYCLE = [f"place {cell}" for cell in ["a1", "b2", "b1", "a2", "a1", "b1", "a1"]]


def test_a_variant_of_go_with_its_own_ensure_still_forfeits(tmp_path):
    game = variant(tmp_path, "extends: go\noptions: {size: 2}\nactions: {place: {ensure: to in breathing(mine)}}")
    assert after(game, *CYCLE).result.winners == ("white",)


@pytest.mark.parametrize(
    "text",
    [
        "extends: go\nend: {superko broken: null}\ndisplay: {show: {komi in half points: {when: passes == 0}}}",
        """
        extends: mancala
        tables: {store: null}
        define: {bank: null, facing: null, total(p): "count(side[p] & occupied)"}
        actions: {sow: {do: clear(from)}}
        """,
        "extends: yacht\ndefine: {worth(b): sum(dice), most_alike: null}",
    ],
    ids=["go", "mancala", "yacht"],
)
def test_a_variant_may_still_name_or_remove_what_the_base_had(tmp_path, text):
    assert variant(tmp_path, text).start().moves()
