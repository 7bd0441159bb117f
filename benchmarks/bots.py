"""The `mcts` bot's speed and strength: beside OpenSpiel's C++ `MCTSBot`, other programs, and rules of thumb.

    python benchmarks/bots.py [PART ...] [--games 100] [--seconds 0.005] [--only GAME]

`--help` lists the parts. All of them take about an hour. It needs the `openspiel` extra, and the parts `chess` and `go`
need the programs `stockfish` and `gnugo`. All times are CPU time on one core, after compiling and learning. Intervals
are Wilson's, at 95 %. It exits with 1 if a goal is missed.
"""

import argparse
import sys
from pathlib import Path
from random import Random
from time import process_time

import pyspiel

from gamedef import Game
from gamedef.bots.budget import SearchBudget
from gamedef.bots.mcts import MctsBot
from gamedef.bots.seats import prepare
from gamedef.play.briefing import ask
from gamedef.runtime.game import GameState, LoadedGame

sys.path.insert(0, str(Path(__file__).parent.parent))
from benchmarks.strength.bluffing import bluffing  # noqa: E402
from benchmarks.strength.boards import chess, go, rook_ending  # noqa: E402
from benchmarks.strength.cards import cards  # noqa: E402
from benchmarks.strength.levels import levels  # noqa: E402
from benchmarks.strength.matches import Verdicts, compiled, play, share  # noqa: E402
from benchmarks.strength.worlds import worlds  # noqa: E402
from tests.classics import board_pairings  # noqa: E402
from tests.classics.lockstep import Pairing  # noqa: E402

PAIRINGS = {
    "connect_four": board_pairings.connect_four(),
    "hex": board_pairings.hex_game(),
    "reversi": board_pairings.reversi(),
    "breakthrough": board_pairings.breakthrough(),
}
PEER_EXPLORATION = 1.4
SIMULATIONS = 10_000
OPENINGS = (0, 4, 10)  # random moves before a timed search


class TreeSearchBudget(SearchBudget):
    """Keeps the bot to tree search, whose simulations can be counted."""

    learns = False


def peer_bot(peer: pyspiel.Game, simulations: int, seed: int) -> pyspiel.MCTSBot:
    """With one random playout a simulation, and its solver."""
    evaluator = pyspiel.RandomRolloutEvaluator(1, seed)
    return pyspiel.MCTSBot(peer, evaluator, PEER_EXPLORATION, simulations, 1_000, True, seed, False)


def opening(game: LoadedGame, pairing: Pairing, moves: int, rng: Random) -> tuple[GameState, pyspiel.State]:
    ours, theirs = game.start(), pyspiel.load_game(pairing.peer).new_initial_state()
    for _ in range(moves):
        action = rng.choice(theirs.legal_actions())
        ours = ours.play(pairing.words(theirs, action))
        theirs.apply_action(action)
    return ours, theirs


def speed(settings: argparse.Namespace) -> Verdicts:
    print(f"Simulations a second, in searches of {SIMULATIONS:,} after {OPENINGS} random moves (goal: 5 times)")
    for name in settings.only or PAIRINGS:
        game, counts, seconds = compiled(name), [0, 0], [0.0, 0.0]
        for seed, moves in enumerate(OPENINGS * 2):
            ours, theirs = opening(game, PAIRINGS[name], moves, Random(seed))
            assert ours.to_move
            bot = MctsBot(Game(game), ours.to_move, Random(seed), TreeSearchBudget(simulations=SIMULATIONS))
            began = process_time()
            ask(bot, ours)
            between = process_time()
            root = peer_bot(theirs.get_game(), SIMULATIONS, seed).mcts_search(theirs)
            seconds = [seconds[0] + between - began, seconds[1] + process_time() - between]
            counts = [counts[0] + bot.latest.simulations, counts[1] + root.explore_count]
        own, peer = (count / time for count, time in zip(counts, seconds, strict=True))
        print(f"  {name:14} ours {own:9,.0f}   OpenSpiel {peer:8,.0f}   {own / peer:5.1f} times", flush=True)
        yield own >= 5 * peer


def strength(settings: argparse.Namespace) -> Verdicts:
    print(f"Our points against OpenSpiel at {settings.seconds} s a move, each opening from both sides (goal: 70 %)")
    for name in settings.only or PAIRINGS:
        game, pairing = compiled(name), PAIRINGS[name]
        prepare(game, f"mcts:{settings.seconds}s")
        points, seconds, moves = 0.0, [0.0, 0.0], [0, 0]
        for number in range(settings.games):
            ours, theirs = opening(game, pairing, 2, Random(number // 2))
            player, simulations = game.players[number % 2], 200
            bot = MctsBot(
                Game(game), player, Random(number), SearchBudget(seconds=settings.seconds, clock=process_time)
            )
            while ours.to_move:
                actions = {pairing.words(theirs, action): action for action in theirs.legal_actions()}
                side, began = ours.to_move != player, process_time()
                if side:
                    root = peer_bot(theirs.get_game(), simulations, number).mcts_search(theirs)
                    words = pairing.words(theirs, root.best_child().action)
                    # It counts simulations and not time, so it gets as many as would have taken the time allowed.
                    pace = root.explore_count / (process_time() - began)
                    simulations = max(2, round(pace * settings.seconds)) if root.explore_count > 20 else simulations
                else:
                    words = str(ask(bot, ours)[0])
                seconds[side] += process_time() - began
                moves[side] += 1
                ours = ours.play(words)
                theirs.apply_action(actions[words])
            assert ours.result
            points += (ours.result.returns[number % 2] + 1) / 2
        own, peer = (1000 * time / count for time, count in zip(seconds, moves, strict=True))
        print(f"  {name:14} {share(points, settings.games)}   ms a move: {own:.1f} and {peer:.1f}", flush=True)
        yield points >= 0.7 * settings.games


def random(settings: argparse.Namespace) -> Verdicts:
    print(f"Wins of {settings.bot} against random, seats rotated (goals: 90 %, 90 %, and twice an even share)")
    for name, players, goal in (("rings", 2, 0.9), ("totem", 2, 0.9), ("mont_saint_michel", 4, 0.5)):
        if settings.only and name not in settings.only:
            continue
        game, won, lost = compiled(name, players), 0, 0
        for number in range(settings.games):
            seat = number % players
            result = play(game, [settings.bot if at == seat else "random" for at in range(players)], number).result
            assert result
            won += game.players[seat] in result.winners
            lost += bool(result.winners) and game.players[seat] not in result.winners
        print(f"  {name:18} {players} players {share(won, settings.games)}   random won {lost}", flush=True)
        yield won >= goal * settings.games


def main() -> int:
    parts = {part.__name__: part for part in (speed, strength, random, worlds, bluffing, cards, levels)}
    parts |= {part.__name__: part for part in (rook_ending, chess, go)}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("parts", nargs="*", metavar="PART", help=", ".join(parts))
    parser.add_argument("--games", type=int, default=100)
    parser.add_argument("--seconds", type=float, default=0.005, help="a move, against OpenSpiel")
    parser.add_argument("--bot", default="mcts:100", help="who plays against random")
    parser.add_argument("--only", action="append", metavar="GAME")
    settings = parser.parse_args()
    if unknown := set(settings.parts) - set(parts):
        parser.error(f"there is no part {min(unknown)}: choose from {', '.join(parts)}")
    verdicts = [met for name in settings.parts or parts for met in parts[name](settings)]
    print("Every goal is met." if all(verdicts) else "A goal is missed.")
    return int(not all(verdicts))


if __name__ == "__main__":
    sys.exit(main())
