import pytest

from gamedef.cli.move_input import parse_attempt
from gamedef.play.why import why_not, why_not_words
from gamedef.runtime.game import load_game
from gamedef.runtime.moves import parse_move
from tests.cli.driving import FIXTURES
from tests.support import loaded_game_of


def reason(state, words, reveal=False):
    attempt = parse_attempt(state, words)
    return why_not(state, attempt, reveal)


@pytest.fixture(scope="module")
def state():
    return load_game(FIXTURES / "words.yaml").start().play("place a1").play("add 5").play("drop pawn-ann a12")


@pytest.mark.parametrize(
    ("words", "message", "line"),
    [
        ("place a1", "`a1` is not in `empty`", 13),
        ("place b12", "`b12` is in `row(12)`", 13),
        ("play 7-clubs", "`c.suit == hearts or c.rank == queen` does not hold", 20),
        ("add 13", "`13` is not in `-3..12`", 26),
        ("add 1", "`n != 1` does not hold", 27),
        ("add 5", "`n != total` does not hold", 14),
        ("drop pawn-bob b12", "after it, `count(occupied & row(12)) < 2` does not hold", 24),
    ],
)
def test_the_narrowest_part_is_blamed(state, words, message, line):
    found = reason(state, words)
    assert (found.message, found.span.line) == (message, line)


def test_notes_give_the_values_and_the_way_there(state):
    assert reason(state, "place b12").notes == ("`row(12)` is {a12, b12}", "it is part of `open` (words.yaml:17)")
    assert reason(state, "add 5").notes == ("`n` is 5", "`total` is 5", "it is part of `fair(n)` (words.yaml:27)")


def test_an_action_of_another_phase(state):
    assert reason(state, "never").message.startswith("`never` is not on offer now")


def test_nothing_forbids_a_legal_move(state):
    assert [why_not(state, move) for move in state.moves()] == [None] * len(state.moves())


def test_a_secret_stays_one_unless_revealed(tmp_path):
    (tmp_path / "guess.yaml").write_text(
        "name: Guess\nplayers: [ann]\nstate: {code: {type: 1..9, start: 7, seen_by: nobody}}\n"
        "actions:\n  guess:\n    with: n in 1..9\n    when: n < code\n"
        "turn: [{choose: guess}]\nend: [{when: true, winner: me}]\n"
    )
    state = load_game(tmp_path / "guess.yaml").start()
    hidden = reason(state, "guess 9")
    assert (hidden.message, hidden.notes) == ("the reason depends on a secret", ())
    assert "`code` is 7" in reason(state, "guess 9", reveal=True).notes


def after(source, moves):
    state = load_game(source, engine="interpreter").start()
    for words in filter(None, moves.split(", ")):
        state = state.play(words if words.split()[0] in ("insert", "rotate", "add") else f"move {words}")
    return state


def clicked(state, words):
    """The move that is explained, the text that is blamed, and the message."""
    move, found = why_not_words(state, words.split())
    return move, found.span.text, found.message


PINNED = "e2 e4, e7 e5, g1 f3, b7 b6, g2 g3, c8 a6, f1 g2, f8 b4"


def test_a_piece_that_cannot_move_is_explained_by_the_moves_that_it_lacks():
    state = after("chess", PINNED)
    assert clicked(state, "d2") == (
        "move d2",
        "not in_check(me)",
        "after `move d2 d3`, `not in_check(me)` does not hold",
    )
    assert reason(state, "move d2").span.text == "not in_check(me)"
    assert clicked(state, "a1")[2] == "there is no choice for `to`: `moves(from)` is empty"
    assert clicked(state, "a2 a5")[0] == "move a2 a5"
    assert why_not_words(state, ["a2", "a4"]) is None


def test_every_action_is_asked():
    state = after("chess", f"{PINNED}, c2 c3, b4 e7, d1 a4, h7 h6, d2 d4, a6 c4")
    assert clicked(state, "e1 g1")[:2] == ("castle e1 g1", "not {from, halfway(from, to), to} & attacks(theirs, other)")


@pytest.mark.parametrize("words", ["g3", "d4 g3"])  # the page chooses the only piece that can move
def test_a_click_may_begin_a_move_of_its_own(words):
    assert clicked(after("checkers", "c3 d4, f6 e5"), words)[:2] == ("move g3", "not can(jump)")


def test_gates_arrows_and_cells_that_no_move_names(tmp_path):
    (path := tmp_path / "mine.yaml").write_text(
        "extends: rings\nstate: {last_gate: entry}\nactions:\n  insert:\n    when: gate != last_gate\n"
        "    do: |\n      push(pawn(me), entry[gate])\n      last_gate = gate\n"
    )
    inserting, turning = after(path, "insert north, rotate outer"), after(path, "insert north")
    assert str(why_not_words(inserting, ["north"])[1]) == "`gate != last_gate` does not hold (mine.yaml:5)"
    assert why_not_words(inserting, ["north", "south"]) is None
    assert clicked(inserting, "b2")[2] == "`b2` is not in `entry`"
    assert clicked(inserting, "outer")[2].startswith("`rotate` is not on offer now")
    assert clicked(turning, "inner")[:2] == ("rotate inner", "ring[r] & occupied")


def test_a_click_may_be_meant_for_a_later_parameter(tmp_path):
    (path := tmp_path / "later.yaml").write_text(
        "name: Later\nplayers: [ann]\nboard: {grid: square, size: [2, 2]}\n"
        "state: {mine_at: {type: cell, start: b2, seen_by: nobody}}\n"
        "actions:\n  dig:\n    with: n in 1..2, c in cells\n    when: [c != a1, c != mine_at]\n"
        "turn: [{choose: dig}]\nend: [{when: true, winner: me}]\n"
    )
    state = after(path, "")
    assert clicked(state, "a1")[:2] == ("dig ? a1", "c != a1")
    assert clicked(state, "b2")[2] == "the reason depends on a secret"


def explained(state, words, **how):
    found = why_not(state, parse_move(state.game.program, words), **how)
    return found and (found.message, found.span.text)


@pytest.mark.parametrize(
    ("words", "message", "blamed"),
    [
        ("take red green", "`green` is not in `bank`", "bank"),
        ("take red red", "`red` is in `bank` only once", "bank"),
        ("burn gold gold mine mine", "`mine` is in `wares` only once", "wares"),
        ("burn gold gold gold gold", "`gold` is in `wares` only 3 times", "wares"),
        ("take red", "that is too few: `gems` takes 2 or 3 items, not 1", "2..3"),
        ("pass", "that is too few: `cards` takes 3 items, not 0", "3"),
        ("burn gold gold gold mine gold_mine", "that is too many: `lost` takes 0 to 4 items, not 5", "0..4"),
        (
            "take black red",
            "`not (red in gems and black in gems)` does not hold",
            "not (red in gems and black in gems)",
        ),
        ("give bob", "`who.team == me.team` does not hold", "who.team == me.team"),
        ("give cy 3-clubs 2-clubs", "`count(gift) + turns < 3` does not hold", "count(gift) + turns < 3"),
    ],
)
def test_a_selection(words, message, blamed):
    assert explained(load_game(FIXTURES / "choosing.yaml").start(), words) == (message, blamed)


def test_a_selection_that_is_legal_or_undone_by_its_ensure():
    state = load_game(FIXTURES / "choosing.yaml").start()
    assert [why_not(state, move) for move in state.moves()] == [None] * len(state.moves())
    assert explained(state, "take red blue white")[0].startswith("after it, `white in bank or")
    assert why_not_words(state, ["king-spades", "2-clubs"]) is None  # a third card may follow
    assert clicked(state, "king-spades 4-clubs")[2] == "`4-clubs` is not in `hand[me]`"


def test_a_selection_from_too_few():
    state = after(FIXTURES / "choosing.yaml", "")
    for words in ("pass 2-clubs 2-hearts 3-clubs", *["burn"] * 3):
        state = state.play(words)
    assert explained(state, "pass")[0] == "`cards` takes 3 items, and `hand[me]` has 2"


def test_a_selection_is_explained_only_from_what_its_player_sees():
    game = loaded_game_of("""
        state:
          hand: {type: set of 1..4, per: player, start: [1, 2], seen_by: players - owner}
        actions:
          own: {with: "xs in some(hand[me], 1..2)"}
          point: {with: "ys in some(hand[other], 1..2)"}
        turn: [{choose: [own, point]}]
    """)
    state = game.start()
    assert explained(state, "own 3")[0] == "the reason depends on a secret"
    assert explained(state, "own 3", reveal=True)[0] == "`3` is not in `hand[me]`"
    assert explained(state, "point 1 99")[0] == "`99` is not in `hand[other]`"
    assert explained(state, "point 3", public=True)[0] == "the reason depends on a secret"
