"""Typing a selection, at once or step by step, and cards by their titles."""

from itertools import permutations

import pytest

from gamedef.cli.completion import next_words
from gamedef.cli.move_input import matching_moves, parse_attempt
from gamedef.play.words import move_name
from gamedef.runtime.game import load_game
from tests.cli.driving import FIXTURES, run, saved_moves
from tests.support import completed, loaded_game_of

CHOOSING = FIXTURES / "choosing.yaml"
PASSED = "pass 2-clubs 5-hearts king-spades"


@pytest.fixture(scope="module")
def state():
    return load_game(CHOOSING, engine="interpreter").start()


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("take red white", ["take white red"]),
        ("RED, white", ["take white red"]),
        ("red-white", ["take white red"]),
        ("t r w", ["take white red"]),
        ("take red and white", ["take white red"]),
        ("take red b", ["take blue red"]),  # red and black do not go together
        ("take white b", ["take white blue", "take white black"]),
        ("take red", ["take white red", "take blue red"]),
        ("red", ["wish red"]),
        ("take red red", []),
        ("take red black", []),
        ("take red green", []),
        ("pass 5-hearts king-spades 2-clubs", [PASSED]),
        ("pass 2♣ K♠ 5♥", [PASSED]),
        ("5♥K♠2♣", [PASSED]),
        ("ks 5h 2c", [PASSED]),
        ("king 5 2 clubs", [PASSED]),
        ("pass king-hearts 5h 2c", []),
        ("pass 2 5 king", [PASSED, "pass 2-hearts 5-hearts king-spades"]),
        ("pass 2c 2h 3c 5h", []),
        ("burn", ["burn"]),
        ("and", []),
        ("burn nothing", ["burn"]),
        ("burn mine gold", ["burn gold mine"]),
        ("burn gold x3", ["burn gold gold gold"]),
        ("burn gold x4", []),
        ("gold, mine", ["burn gold mine"]),
        ("gold mine", ["burn gold mine", "burn gold_mine"]),
        ("give cy 3c", ["give cy 3-clubs"]),
        ("give 3c cy", []),
        ("3♣ to cy", ["give cy 3-clubs"]),
    ],
)
def test_what_a_line_means(state, typed, meant):
    assert [str(move) for move in matching_moves(state, typed)] == meant


def test_a_shortened_name_does_not_choose_nothing(state):
    assert len(matching_moves(state, "bur")) == 15  # 0 to 3 gold, with or without each mine, but not all five


def test_every_move_can_be_typed_as_it_is_told(state):
    moves = [move for move in state.moves() if "gold_mine" not in move.words]  # `gold mine` is two words too
    assert all(matching_moves(state, move_name(state.game.program, move)) == [move] for move in moves)


def test_a_spelling_takes_the_items_in_any_order():
    state = loaded_game_of("""
        actions: {go: {with: "xs in some({1, 2, 3, 12}, 1..3)"}}
        display: {spellings: {go: "roll {xs} again"}}
    """).start()
    for order in permutations(["1", "2", "12"]):
        assert [str(move) for move in matching_moves(state, f"roll {' '.join(order)} again")] == ["go 1 2 12"]
    assert [str(move) for move in matching_moves(state, "roll 12 again")] == ["go 12"]


@pytest.mark.parametrize(
    ("typed", "attempt"),
    [
        ("pass K♠ 4♥ 2c", "pass 2-clubs 4-hearts king-spades"),
        ("take r w blu bla", "take white blue red black"),
        ("pass 2♣ zz", "`zz` is not a card"),
        ("take red whte", "`whte` is not a gem: did you mean `white`?"),
    ],
)
def test_what_an_illegal_line_was_meant_to_be(state, typed, attempt):
    assert str(parse_attempt(state, typed)).startswith(attempt)


def test_a_line_of_initials_is_not_read_in_every_way():
    names = ", ".join(f"s{first}{second}" for first in "abcd" for second in "abcd")
    state = loaded_game_of(f'types: {{w: [{names}]}}\nactions: {{go: {{with: "xs in some(w, 4)"}}}}').start()
    assert matching_moves(state, "go" + " s" * 12) == []
    assert parse_attempt(state, "go" + " s" * 12).startswith("it can be read in too many ways")


def test_completion(state):
    assert next_words(state, "", "ta") == ["take"]
    assert next_words(state, "take red ", "") == ["white", "blue"]
    assert next_words(state, "burn gold gold gold ", "g") == ["gold_mine"]
    assert next_words(state, "give ", "") == ["cy"]


def played(tmp_path, *typed, game=CHOOSING):
    result = run("play", game, "--seat", "all=human", "--save", tmp_path / "s.json", typed=typed)
    return saved_moves(tmp_path / "s.json"), [" ".join(line.split()) for line in result.stdout.splitlines()]


def test_a_selection_is_built_step_by_step(tmp_path):
    moves, lines = played(
        tmp_path, "pass", "ks", "4h", "", "2", "2c", "5♥", "burn ...", "mine", "undo", "bur", "gold", ""
    )
    assert moves == [PASSED, "burn gold"]
    wanted = [
        "pass … 3 of: 2-clubs 2-hearts 3-clubs 5-hearts king-spades",
        "Choose 2 more of: 2-clubs 2-hearts 3-clubs 5-hearts",
        "Choose 1 more of: 2-hearts 3-clubs 5-hearts",
        "Choose 0 to 3 more of: gold ×3, gold mine",
        "Enter plays `burn mine`, and `undo` starts again.",
    ]
    assert [line for line in wanted if line not in lines] == []
    assert any("`4-hearts` is not in `hand[me]`" in line for line in lines)


def test_a_move_may_be_typed_in_full_while_another_is_being_built(tmp_path):
    assert played(tmp_path, "take red", "wish red")[0] == ["wish red"]


@pytest.mark.parametrize(
    ("typed", "moves"),
    [
        (["red white green"], []),  # and not `wish red`, then `wish white`
        (["1. burn salt"], []),  # and not `burn`
        (
            ["1. burn mine gold burn wish red 2. take red white"],
            ["burn gold mine", "burn", "wish red", "take white red"],
        ),
    ],
)
def test_a_selection_is_never_split_into_moves(tmp_path, typed, moves):
    assert played(tmp_path, *typed)[0] == moves


def test_a_menu_of_many_selections_is_short(tmp_path):
    (game := tmp_path / "many.yaml").write_text(completed('actions: {go: {with: "xs in some(1..20, 3)"}}'))
    moves, lines = played(tmp_path, "20 1 7", game=game)
    assert moves == ["go 1 7 20"]
    assert lines[lines.index("Go: which ones?") + 1 :][:2] == ["go … 3 of: 1..20", "red> 20 1 7"]


@pytest.fixture
def titled(tmp_path):
    (tmp_path / "cards.csv").write_text(
        'Name,Cost,About\nThrone Room,4,Play a card twice.\nKing\'s Court,7,\n"Ann, the Bold",2,\nThrone,1,\nRoom,0,\n'
    )
    (game := tmp_path / "titled.yaml").write_text(
        completed("""
            components: {cards: {card: cards.csv}}
            actions: {buy: {with: c in card if c.cost < 7}, burn: {with: "cs in some(card, 2)"}}
            turn: [{choose: [buy, burn]}]
        """)
    )
    return game


def test_cards_are_typed_and_told_by_their_titles(tmp_path, titled):
    typed = [
        "buy Throne Room",
        "Ann, the Bold",
        "buy King’s Court",
        "burn Ann, the Bold and King's Court",
        "buy throne",
    ]
    moves, lines = played(tmp_path, *typed, game=titled)
    assert moves == ["buy throne_room", "buy ann_the_bold", "burn kings_court ann_the_bold", "buy throne"]
    assert {"red: buy Throne Room", "red: burn King's Court and Ann, the Bold"} <= set(lines)
    assert any("`c.cost < 7` does not hold" in line for line in lines)


def test_the_command_card(tmp_path, titled):
    _, lines = played(tmp_path, "/card throne room", "/card t", "/card rom", "/card", game=titled)
    at = lines.index("red> /card throne room")
    assert [line.strip("│| ") for line in lines[at + 2 : at + 6]] == ["Throne Room", "Cost 4", "", "Play a card twice."]
    assert "`t` fits 2 cards: `Throne Room`, `Throne`" in lines
    assert "There is no card `rom`: did you mean `room`?" in lines
    assert "King's Court Cost 7." in lines[lines.index("red> /card") :]
