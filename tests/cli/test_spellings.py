"""Moves as people write them: separators, glyphs, marks and the display's `spellings`."""

from functools import cache
from random import Random

import pytest

import gamedef
from gamedef.cli import spellings
from gamedef.cli.move_input import matching_moves, parse_attempt, similar_moves
from gamedef.runtime.game import load_game, rebuild
from tests.cli.driving import FIXTURES
from tests.support import after, loaded_game_of

CASTLING = "K e1, R a1, R h1, P b7, k e8, r a8"
KINDS = {"k": "king", "q": "queen", "r": "rook", "b": "bishop", "n": "knight", "p": "pawn"}


@cache
def shipped(name):
    return load_game(name, engine="interpreter")


def variant(tmp_path, text):
    (tmp_path / "variant.yaml").write_text(text, encoding="utf-8")
    return load_game(tmp_path / "variant.yaml", engine="interpreter")


def arranged(name, *statements):
    text = f"extends: {name}\nsetup:\n  - do: |\n      clear(cells)\n" + "".join(f"      {s}\n" for s in statements)
    return rebuild((("arranged.yaml", text), *shipped(name).definition.document.files), None, None, "interpreter")


@cache
def chess_position(pieces):
    placed = [each.split() for each in pieces.split(", ")]
    puts = [f"put({KINDS[sign.lower()]}({'white' if sign.isupper() else 'black'}), {at})" for sign, at in placed]
    return arranged("chess", *puts, "castling = holding(rook) & {a1, h1, a8, h8}").start()


def meant(state, typed):
    return [str(move) for move in matching_moves(state, typed)]


@pytest.mark.parametrize(
    ("pieces", "spelled"),
    [
        (
            CASTLING,
            {
                "O-O|0-0|o-o|O–O+|e1g1|castle O-O": ["castle e1 g1"],
                "O-O-O|0-0-0": ["castle e1 c1"],
                "b8=Q|b8Q|b8=q+|b7b8q|b8=♕|b7-b8/Q": ["promote b7 b8 queen"],
                "b7b8n|b8=N|b8♞|b7b8k": ["promote b7 b8 knight"],
                "bxa8=R#": ["promote b7 a8 rook"],
                "b8": [f"promote b7 b8 {kind}" for kind in ("queen", "rook", "bishop", "knight")],
                "Rd1|Rad1|rd1|♖d1|♜d1|Ra1-d1|Rd1!?|rook d1": ["move a1 d1"],
                "Rxa8+|a1xa8|a1:a8": ["move a1 a8"],
                "b8=K|a8=Q|Rhd1|Kg1|O-O-O-O|Qd1|R|+": [],
            },
        ),
        (
            "K h1, P b2, B e1, N b1, N f3, R a1, R a5, n c3, k h8",
            {
                "bxc3": ["move b2 c3"],
                "Bxc3|BXC3": ["move e1 c3"],
                "Nxc3|b1c3": ["move b1 c3"],
                "Nd2": ["move b1 d2", "move f3 d2"],
                "Nbd2|N1d2": ["move b1 d2"],
                "R5a3": ["move a5 a3"],
                "B1c3": ["move b1 c3", "move e1 c3"],  # the cell b1 in capitals, or the bishop on row 1
                "c3|bd2": [],
            },
        ),
        ("K h1, B e1, N b1, n c3, k h8", {"bxc3": [], "b c3": ["move b1 c3"]}),
        ("K h1, P b2, n c3, k h8", {"Bxc3": []}),
    ],
)
def test_chess(pieces, spelled):
    for texts, moves in spelled.items():
        for typed in texts.split("|"):
            assert meant(chess_position(pieces), typed) == moves, typed


def test_en_passant():
    state = after(shipped("chess"), "move e2 e4", "move a7 a6", "move e4 e5", "move d7 d5")
    for typed in ("exd6", "exd6 e.p.", "e5d6", "en passant", "en passant e5xd6"):
        assert meant(state, typed) == ["en_passant e5 d6"], typed


def test_san_and_uci_agree_with_python_chess():
    chess = pytest.importorskip("chess")
    rng, board, state = Random(1), chess.Board(), shipped("chess").start()
    for ply in range(60):
        legal = list(board.legal_moves)
        for move in legal if ply % 12 == 11 else ():
            words = f"{chess.square_name(move.from_square)} {chess.square_name(move.to_square)}"
            words += f" {chess.piece_name(move.promotion)}" if move.promotion else ""
            for typed in (board.san(move), move.uci()):
                assert [found.argument_words for found in matching_moves(state, typed)] == [words], board.fen()
        move = rng.choice(legal)
        (found,) = matching_moves(state, board.san(move))
        state = state.play(found)
        board.push(move)


def test_an_illegal_spelling_is_traced_to_its_move_and_a_wrong_case_to_the_right_one():
    start = shipped("chess").start()
    assert str(parse_attempt(start, "O-O")) == "castle e1 g1"
    assert str(parse_attempt(start, "e2xe5")) == "move e2 e5"
    assert list(map(str, similar_moves(after(start, "move e2 e4", "move e7 e5"), "bc4"))) == ["move f1 c4"]


def test_backgammon_points_are_counted_from_either_side():
    white, black = (after(shipped("backgammon"), f"opening_roll {dice}") for dice in ("2 1", "1 2"))
    for typed in ("13/11", "13 11", "13-11", "13/11*", "p13/p11"):
        assert meant(white, typed) == ["move p13 p11"]
    assert meant(white, "1311") == meant(white, "12/14") == []
    assert meant(black, "13/11") == meant(black, "12/14") == ["move p12 p14"]


@pytest.mark.parametrize(
    ("player", "at", "typed", "move"),
    [
        ("white", "bar", ["bar/22"], "move bar p22"),
        ("black", "bar", ["bar/22", "bar/3"], "move bar p3"),
        ("white", "p6", ["6/off"], "move p6 off"),
        ("black", "p19", ["6/off", "19/off"], "move p19 off"),
    ],
)
def test_backgammon_bar_and_off(player, at, typed, move):
    others = "put(checker(other), p12)" if player == "white" else "put(checker(white), p12)"
    game = arranged("backgammon", f"put(checker({player}), {at})", others, f"next = {player}")
    state = after(game, "roll 3 3" if at == "bar" else "roll 6 6")
    assert [meant(state, each) for each in typed] == [[move]] * len(typed)


def test_checkers():
    start = shipped("checkers").start()
    assert meant(start, "11-15") == ["move c3 d4"] and meant(start, "9-13") == ["move g3 h4"]
    state = after(start, "move c3 d4", "move f6 e5")
    assert meant(state, "d4xf6") == meant(state, "15x22") == ["jump d4 f6"]
    assert str(parse_attempt(state, "g3-h4")) == "move g3 h4"  # which the duty to jump forbids


def test_a_column_of_connect_four():
    state = after(shipped("connect_four"), "drop d1")
    for typed in ("d", "D", "4", "drop 4", "drop d", "d d"):
        assert meant(state, typed) == ["drop d2"]
    assert len(meant(state, "dr")) == 7 and meant(state, "8") == []


def test_glyphs_and_separators_need_no_spellings():
    state = load_game(FIXTURES / "words.yaml", engine="interpreter").start()
    for typed in ("7♥", "7 ♡", "play 7♥\ufe0f", "7/hearts!"):
        assert meant(state, typed) == ["play 7-hearts"]
    assert meant(state, "Q♣") == ["play queen-clubs"]
    assert meant(state, "add -3!") == ["add -3"] and meant(state, "7♣") == []


def test_a_space_may_stand_for_an_underscore():
    text = "types: {box: [full_house, full_moon, two]}\nactions: {go: {with: b in box}, give_up: {}}\n"
    state = loaded_game_of(text + "turn: [{choose: [go, give_up]}]").start()
    assert meant(state, "full house") == meant(state, "go full h") == ["go full_house"]
    assert meant(state, "give up") == ["give_up"]


def spelled_game(spelling):
    return loaded_game_of(f"""
        state: {{code: {{type: 0..9, start: 4, seen_by: nobody}}}}
        actions: {{go: {{with: n in 1..3}}}}
        display: {{spellings: {spelling}}}
    """)


@pytest.mark.parametrize(
    ("template", "typed", "moves"),
    [
        ("{n * 10}", "20", ["go 2"]),
        ("{n + 1}", "2", ["go 2"]),  # a move's own words win
        ("{n - 4}", "-3", ["go 1"]),
        ("any", "any", ["go 1", "go 2", "go 3"]),
        ("n{n + code}", "n5", []),
        ("n{n} {code ? it}", "n1 it", []),
        ("n{6 // (n - 1)}", "n6", ["go 2"]),
        ("n{6 // (n - 1)}", "n?", []),
        ('{"" if n > 1 else " "}', "!", []),
    ],
)
def test_what_a_spelling_takes(template, typed, moves):
    assert meant(spelled_game(f"{{go: '{template}'}}").start(), typed) == moves


def test_no_spelling_counts_if_there_was_no_time_for_them_all(monkeypatch):
    monkeypatch.setattr(spellings, "MAX_SECONDS", -1)
    assert meant(spelled_game("{go: any}").start(), "any") == []


@pytest.mark.parametrize(
    ("spelling", "complaint"),
    [
        ("{goo: x}", "there is no action `goo`"),
        ("{go: [x, '{m}']}", "`m`"),
        ("{go: {n}}", "YAML takes a `{` at the start for a mapping"),
        ("{go: [{n}]}", "YAML takes a `{` at the start for a mapping"),
        ("[go]", "a mapping from actions to text"),
    ],
)
def test_a_mistake_in_spellings_is_named(spelling, complaint):
    with pytest.raises(gamedef.GamedefError) as error:
        spelled_game(spelling)
    assert complaint in str(error.value)


def test_a_variant_may_remove_a_spelled_action_and_add_a_spelling(tmp_path):
    game = variant(
        tmp_path,
        "extends: chess\nactions: {castle: null}\nturn: [{choose: [move, promote, en_passant]}]\n"
        "display: {spellings: {move: [inherit, 'to {to}']}}\n",
    )
    assert meant(game.start(), "to e4") == meant(game.start(), "e4") == ["move e2 e4"]


def test_thousands_of_moves_share_the_work_of_their_placeholders(monkeypatch):
    state = loaded_game_of("""
        board: {grid: square, size: [7, 7]}
        actions: {go: {with: "from in cells, to in cells"}}
        display: {spellings: {go: "{from.column}/{from.row}/{to}"}}
    """).start()
    calls, call = [], spellings.Reader.__init__

    def counting(reader, *arguments):
        call(reader, *arguments)
        evaluate = reader.evaluator.call
        reader.evaluator.call = lambda *given: calls.append(given) or evaluate(*given)

    monkeypatch.setattr(spellings.Reader, "__init__", counting)
    assert meant(state, "2/3/g7") == ["go b3 g7"]
    assert len(calls) == 3 * 49
