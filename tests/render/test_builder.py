import pytest

from gamedef.dsl.looks import COLORS
from gamedef.render import drawable_of, picture_of
from gamedef.render.model import Card, Die, Heap, Label
from tests.render.games import DEALING, EXAMPLES, SHIPPED, after, loaded, played, wander

DEAL = ("deal ace-hearts", "deal 7-spades", "deal king-spades", "deal 10-hearts")
HIDING = {
    "state": {"trap": {"type": "cell", "per": "player", "seen_by": "owner"}},
    "actions": {"hide": {"with": "at in cells", "seen_by": "me", "do": "trap[me] = at"}},
    "turn": [{"choose": "hide"}],
}


def cells(picture, quality):
    return {cell.name for cell in picture.board.cells if quality(cell)}


def last(state, viewer=None, **more):
    return cells(picture_of(state, viewer, **more), lambda cell: cell.last)


def shaded(picture, name):
    return cells(picture, lambda cell: any(shade.name == name for shade in cell.shades))


def rows(holder):
    return {row.title: row.drawables for row in holder.rows}


def faces(things):
    return [" ".join(word.text for word in card.face) for card in things]


def test_pieces_stand_where_they_were_put():
    picture = picture_of(played("place b2", "place c4"), None)
    held = {cell.name: [piece.name for piece, _ in cell.pieces] for cell in picture.board.cells if cell.pieces}
    assert held == {"b2": ["stone-black"], "c4": ["stone-white"]}
    assert [player.to_move for player in picture.players] == [True, False]


@pytest.mark.parametrize(
    ("kinds", "glyphs"),
    [
        (["disc"], [""]),
        (["pawn"], [""]),
        (["man", "king"], ["", "crown"]),
        (["pawn", "rook", "king"], ["pawn", "rook", "king"]),
        (["spy", "scout", "flag"], ["S", "Sc", "flag"]),
    ],
)
def test_kinds_of_piece_look_as_their_names_suggest(kinds, glyphs):
    placing = {"place": {"with": f"k in [{', '.join(kinds)}]", "do": "put(piece(k, me), first(empty))"}}
    state = played(*(f"place {kind}" for kind in kinds), components={"pieces": kinds}, actions=placing)
    assert [piece.glyph for cell in picture_of(state, None).board.cells for piece, _ in cell.pieces] == glyphs


def test_marked_cells_are_those_asked_for():
    assert cells(picture_of(played(), None, marked=["a1", "f5", "nowhere"]), lambda cell: cell.marked) == {"a1", "f5"}


def test_a_mark_says_whether_its_cell_won():
    going_on = after(loaded("tic_tac_toe"), "place a1", "place a2", "place b1", "place b2")
    won = after(loaded("tic_tac_toe"), *going_on.history(), "place c1")
    meanings = [picture_of(state, None, marked=["a1"]).board.why_marked for state in (going_on, won)]
    assert meanings == ["changed by the rules", "won the game"]
    assert picture_of(won, None).board.why_marked == ""


def test_the_last_move_is_its_cells():
    assert last(played()) == set()
    assert last(played("place b2", "place c4")) == {"c4"}


def test_a_move_without_cells_is_marked_where_it_put_a_piece():
    dropping = {"drop": {"with": "n in 1..6", "do": "put(stone(me), first(column(n) & empty))"}, "wait": {}}
    rules = {"actions": dropping, "turn": [{"choose": ["drop", "wait"]}]}
    assert last(played("drop 3", "drop 3", "drop 1", "drop 3", **rules)) == {"c3"}
    assert last(played("drop 3", "wait", **rules)) == set()


def test_a_move_that_names_a_gate_or_an_arrow_marks_it():
    board = picture_of(after(loaded("rings"), "insert east", "rotate outer"), None).board
    assert [path.name for path in (*board.gates, *board.arrows) if path.last] == ["east", "outer"]
    assert [board.cells[at].name for at in board.gates[0].cells[:5]] == ["a1", "a2", "a3", "a4", "centre"]


def test_a_hidden_move_is_marked_only_for_whoever_saw_it():
    state = played("hide c3", **HIDING)
    assert (last(state, "black"), last(state, "white"), last(state)) == ({"c3"}, set(), set())
    assert last(state, "white", reveal=True) == {"c3"}


def test_a_pick_made_together_is_not_marked_until_all_have_picked():
    state = played("place c3", turn=[{"choose": "place", "by": "players", "together": True}])
    assert (last(state, "black"), last(state, "white")) == ({"c3"}, set())


def test_a_layer_that_reads_a_secret_is_left_out():
    layers = {"mine": {"where": "trap[viewer]", "color": "red"}, "black's": {"where": "trap[black]", "glyph": "x"}}
    state = played("hide c3", "hide a1", **HIDING, display={"cells": layers})
    black, white, onlooker = (picture_of(state, viewer) for viewer in ("black", "white", None))
    assert (shaded(black, "mine"), shaded(black, "black's")) == ({"c3"}, {"c3"})
    assert (shaded(white, "mine"), shaded(white, "black's")) == ({"a1"}, set())
    assert not cells(onlooker, lambda cell: cell.shades)


def test_an_item_that_faults_is_left_out():
    display = {"show": {"share": "12 // count(occupied)", "turn": "turns"}}
    assert list(rows(picture_of(played(display=display), None))) == ["turn"]
    assert rows(picture_of(played("place a1", display=display), None))["share"] == (Label("12"),)


def test_a_display_that_takes_too_long_is_cut_short(monkeypatch):
    monkeypatch.setattr("gamedef.play.evaluator.MAX_SECONDS", -1)
    picture = picture_of(played("place a1", display={"show": {"turn": "turns"}}), None)
    assert (picture.rows, cells(picture, lambda cell: cell.pieces)) == ((), {"a1"})


@pytest.mark.parametrize("display", [None, {"show": {"deck": "deck"}, "show_each": {"hand": "hand[me]"}}])
def test_only_a_hands_owner_sees_its_faces(display):
    state = played(*DEAL, **DEALING, display=display)
    picture = picture_of(state, "black")
    assert faces(rows(picture.players[0])["hand"]) == ["ace hearts", "7 spades"]
    assert rows(picture.players[1])["hand"] == (Card(()), Card(()))
    assert rows(picture)["deck"] == (Heap(Card(()), 18),)
    assert faces(rows(picture_of(state, None, reveal=True).players[1])["hand"]) == ["10 hearts", "king spades"]


def test_states_that_look_alike_have_one_picture():
    show = {"size": "count(hand[white])", "peek": "first(hand[white])", "all": "hand[white]", "last": "last.c"}
    display = {"show": {**show, "if": {"value": 1, "when": "card(king, spades) in hand[white]"}}}
    one, other = (played(*DEAL[:2], card, DEAL[3], **DEALING, display=display) for card in (DEAL[2], "deal 2-hearts"))
    for viewer in ("black", None):
        assert picture_of(one, viewer) == picture_of(other, viewer)
        assert list(rows(picture_of(one, viewer))) == ["size", "all", "last"]
        assert rows(picture_of(one, viewer))["last"] == (Card(()),)
    assert picture_of(one, "white") != picture_of(other, "white")


def test_a_pile_shows_its_top_card_and_its_size():
    display = {"show": {"pile": {"value": "discards", "as": "pile"}}}
    state = played(*DEAL, "lay 7-spades", "lay 10-hearts", **DEALING, display=display)
    assert rows(picture_of(state, None))["pile"] == (
        Heap(Card((Label("10"), Label("hearts", "heart", COLORS["red"]))), 2),
    )


def test_numbered_dice_are_told_from_other_numbers():
    rules = {
        "components": {"dice": {"die": "1..6"}},
        "state": {"cup": "bag of die", "luck": "1..6"},
        "actions": {"roll": {"with": "n in die", "do": "cup += n"}},
        "turn": [{"chance": "roll"}],
    }
    state = played("roll 5", "roll 2", **rules)
    assert rows(picture_of(state, None)) == {"cup": (Die(Label("2")), Die(Label("5"))), "luck": (Label("1"),)}
    assert drawable_of(state, state.moves()[3], 0) == Die(Label("4"))
    shown = rows(picture_of(played("roll 5", **rules, display={"show": {"best": "max(cup)", "sum": "sum(cup)"}}), None))
    assert shown == {"best": (Die(Label("5")),), "sum": (Label("5"),)}


def test_the_last_roll_is_shown_when_no_variable_keeps_it():
    picture = picture_of(after(loaded(EXAMPLES / "pig.yaml"), "throw", "roll 4"), None)
    assert rows(picture)["face"] == (Die(Label("4")),)
    assert rows(picture)["pot"] == (Label("4"),)


def test_with_gives_a_line_for_each_value():
    sheet = {"with": "n in 1..3", "value": "count(mine & row(n)) if n < 3 else none", "when": "n != 2"}
    picture = picture_of(played("place a1", display={"show_each": {"sheet": sheet}}), None)
    assert [rows(player) for player in picture.players] == [
        {"1": (Label("1"),), "3": ()},
        {"1": (Label("0"),), "3": ()},
    ]


def test_by_default_the_maps_regions_and_attributes_are_drawn():
    picture = picture_of(loaded(EXAMPLES / "totem.yaml").start(), None)
    assert shaded(picture, "special") == {"e2", "g3", "b4", "i7", "d8", "f9"}
    assert [(label.text, label.glyph) for label in picture.board.cells[0].labels] == [("flame", "flame")]


def test_by_default_a_variable_of_each_cell_is_written_on_it():
    grow = {"place": {"with": "to in cells", "do": "height[to] += 1"}}
    picture = picture_of(
        played("place b1", "place b1", state={"height": {"type": "int", "per": "cell"}}, actions=grow), None
    )
    assert {cell.name: cell.labels for cell in picture.board.cells if cell.labels} == {"b1": (Label("2"),)}
    assert not picture.rows


def test_the_sea_covers_the_lanes_that_the_tide_has_reached():
    # Four players start at level 3, and lane 1 floods at level 5, after two rounds.
    for state in wander(loaded("mont_saint_michel").start(), 150):
        if state.eval("tide") == 6:
            assert shaded(picture_of(state, None), "sea") == {"bec", "c2", "d2", "e2", "f2", "g2"}
            return
    pytest.fail("the tide never reached level 6")


def test_only_those_who_play_have_goals():
    goals = picture_of(loaded("totem").start(), None).board.goals
    assert [(side, player.name) for side, player in goals] == [("top", "red"), ("bottom", "yellow")]


@pytest.mark.parametrize("count", [2, 8, 9, 16])
def test_players_differ_in_shape_and_in_colour(count):
    seats = picture_of(played(players=["red", *(f"p_{c}" for c in "abcdefghijklmno"[: count - 1])]), None).players
    assert len({player.piece.color for player in seats}) == len({player.piece.owner_shape for player in seats}) == count
    assert seats[0].piece.color == COLORS["red"]


@pytest.mark.parametrize("name", SHIPPED)
def test_no_item_of_a_shipped_display_is_lost_at_any_player_count(name):
    usual = loaded(name)
    counts = usual.program.seating.counts
    for players in {counts[0], counts[-1]} - {len(usual.players)}:
        assert len(loaded(name, players).definition.display.functions) == len(usual.definition.display.functions)
    assert picture_of(usual.start(), None).title == usual.name


def test_a_board_without_pieces_shows_the_cells_that_the_viewer_knows_of():
    state = played(
        "mark a1",
        "mark b2",
        components=None,
        state={
            "marks": {"type": "set of cell", "per": "player", "seen_by": "owner"},
            "heat": {"type": "0..9", "per": ["player", "cell"], "seen_by": "owner"},
        },
        actions={
            "mark": {"with": "c in cells", "seen_by": "me", "do": ["marks[me] += c", "heat[me, step(c, east)] = 7"]}
        },
        turn=[{"choose": "mark"}],
    )

    def labels(viewer, **more):
        picture = picture_of(state, viewer, **more)
        return {cell.name: cell.labels for cell in picture.board.cells if cell.labels}

    black, white = (player.piece for player in picture_of(state, None).players)
    assert labels("black") == {"a1": (black,), "b1": (Label("7"),)}
    assert labels("white") == {"b2": (white,), "c2": (Label("7"),)}
    assert labels(None) == {}
    assert labels(None, reveal=True) == {"a1": (black,), "b2": (white,)}
