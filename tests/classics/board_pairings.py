"""OpenSpiel's board games in our words, and the places where it departs from the real rules."""

from collections import Counter
from string import ascii_lowercase

import pyspiel

from tests.classics.lockstep import Departure, Pairing, Referee

DRAW = [0, 0]


def cell(column, row):
    """Both counted from 0."""
    return f"{ascii_lowercase[column]}{row + 1}"


def tic_tac_toe():
    return Pairing("tic_tac_toe", "tic_tac_toe", lambda state, action: f"place {cell(action % 3, action // 3)}")


def connect_four(columns=7, rows=6, in_a_row=4):
    def words(state, action):
        return f"drop {cell(action, state.history().count(action))}"

    peer = f"connect_four(columns={columns},rows={rows},x_in_row={in_a_row})"
    return Pairing("connect_four", peer, words, {"columns": columns, "rows": rows, "in_a_row": in_a_row})


def hex_game(size=11, swap_rule=False):
    def words(state, action):
        verb, at = ("swap", state.history()[0]) if action == size * size else ("place", action)
        return f"{verb} {cell(at % size, at // size)}"

    return Pairing("hex", f"hex(board_size={size},swap={swap_rule})", words, {"size": size, "swap_rule": swap_rule})


def reversi():
    def words(state, action):
        return "pass" if action == 64 else f"place {state.action_to_string(action)}"

    return Pairing("reversi", "othello", words)


def breakthrough(columns=8, rows=8):
    def words(state, action):
        # Their first player starts at the top, and they count rows from there.
        row, column = divmod(action // 12, columns)
        downward, sideways = divmod(action // 2 % 6, 3)
        return f"move {cell(column, row)} {cell(column + sideways - 1, row + (-1 if downward else 1))}"

    peer = f"breakthrough(columns={columns},rows={rows})"
    return Pairing("breakthrough", peer, words, {"columns": columns, "rows": rows})


def mancala():
    def words(state, action):
        return f"sow {cell(action, 0) if action < 7 else cell(14 - action, 1)}"

    return Pairing("mancala", "mancala", words)


MORRIS_ROWS = {7: "adg", 6: "bdf", 5: "cde", 4: "abcefg", 3: "cde", 2: "bdf", 1: "adg"}
MORRIS_POINTS = [f"{letter}{row}" for row, letters in MORRIS_ROWS.items() for letter in letters]


class MorrisReferee(Referee):
    """OpenSpiel has no draw by repetition or by fifty moves, and draws after 200 turns instead."""

    def __init__(self):
        self.seen, self.slides = Counter(), 0

    def after(self, before, action, state):
        text = str(state)
        if "Capture" in text and not state.is_terminal():
            return None
        self.slides = self.slides + 1 if action >= 24 else 0
        position = text.split("Current")[0], text.split("deploy")[1], before.current_player()
        self.seen[position] += 1
        if any(state.returns()):
            return None
        if self.slides == 100:
            return Departure("fifty moves", DRAW)
        if self.seen[position] == 3:
            return Departure("repetition", DRAW)
        return Departure("their 200 turns", None) if "Turn number: 200" in text else None


def nine_mens_morris():
    def words(state, action):
        if action >= 24:
            return "move " + " ".join(MORRIS_POINTS[point] for point in divmod(action - 24, 24))
        return f"{'remove' if 'Capture' in str(state) else 'place'} {MORRIS_POINTS[action]}"

    return Pairing("nine_mens_morris", "nine_mens_morris", words, referee=MorrisReferee)


class CheckersReferee(Referee):
    """OpenSpiel has no draw by repetition, and draws after twenty moves each with no capture, even if men moved."""

    def __init__(self):
        self.seen, self.steps = Counter(), 0

    def after(self, before, action, state):
        self.steps = 0 if is_jump(before.action_to_string(action)) else self.steps + 1
        position = str(state), before.current_player()
        self.seen[position] += 1
        if self.seen[position] == 3:
            return Departure("repetition", DRAW)
        return Departure("their twenty moves", None) if self.steps == 40 else None


def is_jump(text):
    return abs(ord(text[0]) - ord(text[2])) == 2


def checkers():
    def words(state, action):
        text = state.action_to_string(action)
        return f"{'jump' if is_jump(text) else 'move'} {text[:2]} {text[2:]}"

    return Pairing("checkers", "checkers", words, referee=CheckersReferee)


PROMOTIONS = {"q": "queen", "r": "rook", "b": "bishop", "n": "knight"}


def chess():
    def words(state, action):
        move = pyspiel.chess.action_to_move(action, state.board())
        text = move.to_lan()
        origin, target = text[:2], text[2:4]
        if text[4:]:
            return f"promote {origin} {target} {PROMOTIONS[text[4]]}"
        if move.is_castling():
            return f"castle {origin} {target}"
        passing = move.piece.type == pyspiel.chess.PAWN and origin[0] != target[0]
        passing = passing and target == str(state).split()[3]
        return f"{'en_passant' if passing else 'move'} {origin} {target}"

    return Pairing("chess", "chess", words, their_seats=(1, 0))


class GoReferee(Referee):
    """OpenSpiel calls any repeated board a draw. Superko forbids it only with the same player to move."""

    def __init__(self):
        self.last_movers = {}  # by board

    def movers(self, state):
        return self.last_movers.setdefault(str(state).split("\n", 1)[1], set())

    def forbids(self, state, action):
        return action != state.num_distinct_actions() - 1 and state.current_player() in self.movers(state.child(action))

    def after(self, before, action, state):
        movers = self.movers(state)
        if movers and action != state.num_distinct_actions() - 1:
            return Departure("their draw by repetition", None)
        movers.add(before.current_player())
        return None


def go(size=9, komi_halves=15):
    def words(state, action):
        return "pass" if action == size * size else f"place {cell(action % size, action // size)}"

    peer = f"go(board_size={size},komi={komi_halves / 2},max_game_length=10000)"
    return Pairing("go", peer, words, {"size": size, "komi_halves": komi_halves}, referee=GoReferee)
