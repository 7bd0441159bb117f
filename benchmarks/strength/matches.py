"""What the parts of `bots.py` share."""

from collections.abc import Iterator

from scipy.stats import binomtest

import gamedef
from gamedef.bots.seats import bot_factory
from gamedef.play.match import Match
from gamedef.play.records import Record
from gamedef.runtime.game import GameState, LoadedGame, load_game

Verdicts = Iterator[bool]  # whether each goal is met


def compiled(name: str, players: int | None = None) -> LoadedGame:
    game = load_game(name, players, engine="native")
    play(game, ["mcts:2"] * len(game.players), 0)
    return game


def play(game: LoadedGame, bots: list[str], seed: int, remarks: list[str] | None = None) -> GameState:
    match = Match(Record(game, dict(zip(game.players, bots, strict=True)), seed), bot_factory)
    while match.state.to_move:
        move, remark = match.automatic_move()
        if remarks is not None and match.state.to_move != gamedef.CHANCE and len(match.state.moves()) > 1:
            remarks.append(remark)
        match.play(move)
    return match.state


def share(points: float, games: int) -> str:
    low, high = binomtest(round(points), games).proportion_ci(method="wilson")
    return f"{points / games:6.1%} ({low:.0%} to {high:.0%}) of {games}"
