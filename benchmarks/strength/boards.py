"""Chess against Stockfish, a won ending, and Go against GNU Go. The peers are Debian's `stockfish` and `gnugo`."""

import argparse
import os
import shutil
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from random import Random

from benchmarks.strength.matches import Verdicts, compiled, share
from gamedef import Game
from gamedef.bots import Bot
from gamedef.bots.seats import bot_factory
from gamedef.play.briefing import ask
from gamedef.runtime.game import GameState

ROOK_ENDING = Path(__file__).parents[2] / "tests" / "bots" / "games" / "rook_ending.yaml"
WHO = "mcts"
CHESS_GAMES, ROOK_GAMES, GO_GAMES = 20, 20, 4
SKILL, DEPTH, GO_LEVEL = 0, 5, 10  # 10 is GNU Go's default
GTP_COLUMNS = "abcdefghj"


class Peer:
    """A program that answers lines of text."""

    def __init__(self, process: "subprocess.Popen[str]") -> None:
        assert process.stdin and process.stdout
        self._input, self._output = process.stdin, process.stdout

    def ask(self, command: str, answer_starts: tuple[str, ...]) -> str:
        print(command, file=self._input, flush=True)
        for line in self._output:
            if line.startswith(answer_starts):
                return line.strip()
        raise RuntimeError(f"the peer ended without an answer to `{command}`")


def installed(name: str) -> str | None:
    path = shutil.which(name, path=os.pathsep.join([*os.get_exec_path(), "/usr/games"]))
    if not path:
        print(f"  not measured: install `{name}`")
    return path


@contextmanager
def running(*command: str) -> Iterator[Peer]:
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as process:
        yield Peer(process)


def uci(words: str) -> str:
    _, origin, target, *into = words.split()
    return origin + target + "".join("n" if kind == "knight" else kind[0] for kind in into)


def chess_game(state: GameState, seat: int, seed: int, stockfish: Peer) -> GameState:
    player, played = state.game.players[seat], list[str]()
    bot = bot_factory(WHO)(Game(state.game), player, Random(seed))
    stockfish.ask(f"uci\nsetoption name Skill Level value {SKILL}\nucinewgame\nisready", ("readyok",))
    while state.to_move:
        if state.to_move == player:
            move = ask(bot, state)[0]
        else:
            answer = stockfish.ask(f"position startpos moves {' '.join(played)}\ngo depth {DEPTH}", ("bestmove",))
            (move,) = (move for move in state.moves() if uci(move.words) == answer.split()[1])
        played.append(uci(move.words))
        state = state.play(move)
    return state


def chess(settings: argparse.Namespace) -> Verdicts:
    print(f"Points at chess against Stockfish at skill level {SKILL} and depth {DEPTH} (goal: 50 %)")
    if not (path := installed("stockfish")):
        yield False
        return
    game, returns = compiled("chess"), []
    with running(path) as stockfish:
        for number in range(min(CHESS_GAMES, settings.games)):
            result = chess_game(game.start(), number % 2, number, stockfish).result
            assert result
            returns.append(result.returns[number % 2])
    won, drawn, lost = map(returns.count, (1, 0, -1))
    print(f"  chess {share(won + drawn / 2, len(returns))}   won {won}, drew {drawn}, lost {lost}", flush=True)
    yield won >= lost


class Flee(Bot):
    """A lone chess king that takes what hangs, and otherwise keeps to the middle."""

    def choose(self, view, history, moves):
        def distance(move):
            to = move.args[1]
            return -9 if to in view["board"] else abs(ord(to[0]) - 100.5) + abs(int(to[1]) - 4.5)

        return min(moves, key=distance)


def rook_ending(settings: argparse.Namespace) -> Verdicts:
    print("King and rook against a king that flees to the middle (goals: never loses the rook, and mates in half)")
    game, games, reasons = compiled(str(ROOK_ENDING)), min(ROOK_GAMES, settings.games), []
    for seed in range(games):
        state = game.start()
        bots = {
            "white": bot_factory(WHO)(Game(game), "white", Random(seed)),
            "black": Flee(Game(game), "black", Random()),
        }
        while state.to_move:
            state = state.play(ask(bots[state.to_move], state)[0])
        assert state.result
        reasons.append(state.result.reason)
    mates, given_up = reasons.count("checkmate"), reasons.count("insufficient material")
    print(f"  mates {share(mates, games)}   gave up the rook in {given_up}", flush=True)
    yield not given_up and 2 * mates >= games


def go_game(state: GameState, seat: int, seed: int, gnugo: Peer) -> GameState:
    player = state.game.players[seat]
    bot = bot_factory(WHO)(Game(state.game), player, Random(seed))
    while mover := state.to_move:
        if mover == player:
            words = ask(bot, state)[0].words
            point = words if words == "pass" else GTP_COLUMNS[ord(words[-2]) - ord("a")] + words[-1]
            if (answer := gnugo.ask(f"play {mover} {point}", ("=", "?"))) != "=":
                raise RuntimeError(f"GNU Go refuses `{words}`: {answer}")
        else:
            point = gnugo.ask(f"genmove {mover}", ("=", "?")).split()[1].lower()
            words = point if point == "pass" else f"place {chr(ord('a') + GTP_COLUMNS.index(point[0]))}{point[1]}"
        state = state.play(words)
    return state


def go(settings: argparse.Namespace) -> Verdicts:
    print(f"Wins at Go on 9 x 9 against GNU Go at level {GO_LEVEL} (goal: 50 %)")
    if not (path := installed("gnugo")):
        yield False
        return
    game, games, won = compiled("go"), min(GO_GAMES, settings.games), 0
    # The definition scores every stone on the board, so GNU Go must take the dead ones off.
    rules = "--boardsize 9 --komi 7.5 --chinese-rules --situational-superko --capture-all-dead --never-resign"
    for number in range(games):
        with running(path, *f"--mode gtp --level {GO_LEVEL} --seed {number + 1} {rules}".split()) as gnugo:
            result = go_game(game.start(), number % 2, number, gnugo).result
        assert result
        won += result.returns[number % 2] > 0
    print(f"  go {share(won, games)}", flush=True)
    yield 2 * won >= games
