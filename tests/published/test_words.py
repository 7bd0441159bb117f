"""What a family reads of the three games. Every sentence is worked out by hand from the rules."""

from random import Random

import pytest

from gamedef.play.narration import story
from gamedef.play.results import outcome, winning_cells
from gamedef.runtime.game import load_game
from tests.cli.driving import run
from tests.play.test_words import states

DICE = ["roll 1", "roll 2", "roll 3"]
REST = [*DICE, "omen calm", "pick bec", "stop"]


def rules(*arguments):
    return " ".join(run("rules", *arguments).stdout.split())


@pytest.mark.parametrize(
    ("arguments", "wanted", "untrue"),
    [
        ("rings --set in_a_row=4", ["Get 4 of your pawns", "barricade", "draw"], "hree"),
        ("totem --players 3", ["blue to column j", "Red and yellow have three", "may cross your own"], "green"),
        ("totem --set own_pawns_block=true", ["even your own"], "may cross your own"),
        ("totem_app", ["Be the first to bring all your pawns", "turned up at random in place"], "you may turn up"),
        ("mont_saint_michel --players 2", ["The tide starts at 1", "from tide 5 on", "At tide 12", "biscuit"], "=="),
        (
            "mont_saint_michel_quick --set dry_levels=6",
            ["one pilgrim.", "starts at 4", "from tide 7 on"],
            "all of yours",
        ),
        ("mont_saint_michel_maths --set subtract=true", ["a 5 and a 3 also make 2", "Groups", "cube"], "_"),
    ],
)
def test_the_rulebook_is_true_at_these_settings(arguments, wanted, untrue):
    text = rules(*arguments.split())
    assert [words for words in wanted if words not in text] == [] and untrue not in text


def test_pilgrims_who_stay_on_the_shore_are_warned_and_drown():
    game = load_game("mont_saint_michel", 3, {"draw_first": False})  # the tide starts at 2, and floods the shore at 5
    line = states(game, *REST * 9)
    events = story(line, None)
    lines = list(map(str, events))
    assert lines[:5] == [
        "green rolls 1, 2 and 3.",
        "The grey die shows calm.",
        "green chooses a pilgrim on the shore.",
        "green takes no step.",
        "green rests, and gets a biscuit.",
    ]
    assert [text for text in lines if text.startswith("The tide")] == [
        "The tide rises to 3.",
        "The tide rises to 4. The shore floods next.",
        "The tide rises to 5, and floods the shore. The sea drowns 2 of green's pilgrims, 2 of black's pilgrims and "
        "2 of red's pilgrims on the shore.",
    ]
    assert events[-1].cells == ("bec",)
    assert outcome(line[-1]).startswith("Game over: nobody wins (all drowned). The sea has caught every pilgrim")


def test_a_line_at_rings_is_told_and_marked():
    end, rng = load_game("rings", options={"in_a_row": 2}).start(), Random(1)
    while not end.result:
        end = end.play(rng.choice(end.moves()))
    [winner], cells = end.result.winners, winning_cells(end, None)
    assert f"{winner} has 2 pawns side by side on the innermost ring." in outcome(end)
    assert [end.eval(f"{cell}.owner") for cell in cells] == [winner] * 2
    assert all(cell.endswith("4") for cell in cells) and abs(ord(cells[0][0]) - ord(cells[1][0])) in (1, 7)
