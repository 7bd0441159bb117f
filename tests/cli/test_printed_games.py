"""Several moves to a line, and whole printed games."""

import pytest

from gamedef.cli.terminal import Terminal
from tests.cli.driving import FIXTURES, run, saved_moves

OPERA = """\
[Event "Paris (opera)"]
[White "Morphy"]
[Result "1-0"]

1.e4 e5 2. Nf3 d6 3. d4 Bg4?! {This is weak;
quit
 worrying (about it} 4. dxe5 Bxf3 (4... Nd7 5. exd6 (5. Be2)
Bxd6) 5. Qxf3 dxe5 6. Bc4 Nf6 7. Qb3 Qe7 8. Nc3 c6 9. Bg5 $1 9... b5 ; 10. a3
10. Nxb5! cxb5 11. Bxb5+ Nbd7 12. O-O-O Rd8 13. Rxd7 Rxd7 14. Rd1 Qe6 15. Bxd7+
Nxd7
16. Qb8+

Nxb8 17. Rd8# 1-0"""
OPERA_CELLS = """e2e4 e7e5 g1f3 d7d6 d2d4 c8g4 d4e5 g4f3 d1f3 d6e5 f1c4 g8f6 f3b3 d8e7 b1c3 c7c6 c1g5 b7b5 c3b5 c6b5
c4b5 b8d7 e1c1 a8d8 d1d7 d8d7 h1d1 e7e6 b5d7 f6d7 b3b8 d7b8 d1d8"""


@pytest.fixture
def play(tmp_path):
    def played(game, *lines, seats="all=human"):
        file = tmp_path / "game.json"
        result = run("play", game, "--seat", seats, "--seed", 1, "--save", file, "--force", typed=lines)
        return saved_moves(file), " ".join(result.stdout.split())

    return played


def test_a_whole_game_in_pgn(play):
    moves, shown = play("chess", *OPERA.splitlines())
    assert ["".join(move.split()[1:]) for move in moves] == OPERA_CELLS.split()
    assert "white castles: the king goes to c1, and the rook to d1." in shown
    assert "white moves the bishop from c4 to b5, and captures black's pawn. black is in check." in shown
    assert "black's king on e8 is in check, and no move saves it." in shown
    assert "check" in shown.rpartition("♔ king")[2].partition("Game over")[0]  # the last legend


def test_nothing_is_played_after_an_illegal_move(play):
    # Alone, `e4` would be short for the move from e4 to e5.
    moves, shown = play("chess", "1. e4 a6 2. e4 a5", "3. Nf3", "move g1 f3", "", "/eval turns * 111")
    assert moves == ["move e2 e4", "move a7 a6"]
    assert "`e4` is not a legal move" in shown and "Not played: a5" in shown and "333" in shown


@pytest.mark.parametrize(
    ("lines", "moves"),
    [
        (["4 4 3", "drop a1 drop b1"], "d1 d2 c1 a1 b1"),
        (["1. 4 4 1/2-1/2", "1. 3"], "d1 d2"),
        (["1. 4 {never closed", "3"], "d1"),
        (["4 9 3", "3"], "d1"),
        (["9 4", "drop 4 4", "2.5", "(", "3"], "c1"),  # each is one wrong move, so reading goes on
        (["1. 4 " + "{.} " * 3000 + "3", "3"], ""),
    ],
)
def test_which_moves_are_played(play, lines, moves):
    assert play("connect_four", *lines)[0] == [f"drop {cell}" for cell in moves.split()]


def test_a_line_ends_when_a_bot_has_moved(play):
    moves, shown = play("connect_four", "4 3", seats="yellow=random")
    assert len(moves) == 2 and "Not played: 3" in shown


def test_at_the_keyboard_the_next_line_is_read(play, monkeypatch):
    class Keyboard(Terminal):
        def __init__(self):
            super().__init__()
            self.is_interactive = True

    monkeypatch.setattr("gamedef.cli.session.Terminal", Keyboard)
    assert play("connect_four", "4 9 3", "1. 2 {", "a")[0] == ["drop d1", "drop b1", "drop a1"]


def test_the_first_word_of_a_wrong_move_is_not_played_as_a_move(play):
    assert play(FIXTURES / "words.yaml", "add 2 2", "7 clubs", "undo 3")[0] == []


def test_backgammon_turns(play, tmp_path):
    (tmp_path / "threes.yaml").write_text("extends: backgammon\nactions: {roll: {with: 'a in {3}, b in {3}'}}\n")
    moves, _ = play(tmp_path / "threes.yaml", "24/22/21", "8/5(2) 6/3(2) 13/10")
    assert moves[0] == "opening_roll 2 1"  # by the seed
    black = ["move p17 p20"] * 2 + ["move p19 p22"] * 2
    assert moves[1:] == ["move p24 p22", "move p22 p21", "roll 3 3", *black, "roll 3 3"]
