"""How often the bot finds a world that fits what it has seen, and whether that takes longer as a game goes on."""

import argparse
from pathlib import Path
from statistics import fmean
from time import process_time
from typing import Any, NamedTuple
from unittest.mock import patch

from benchmarks.strength.matches import Verdicts
from gamedef.bots.mcts import NO_WORLD
from gamedef.bots.search.beliefs import SampledBelief
from gamedef.bots.seats import bot_factory
from gamedef.play.match import Match
from gamedef.play.records import Record
from gamedef.runtime.game import CHANCE, LoadedGame, load_game

BOT = "mcts:30"
GOAL = 0.995
CHOICES = 1_000  # for each row at least, in whole games
LONG_GAME = 300  # moves. A shorter game is over before its secrets are
MAX_GROWTH = 2.0  # of the time in the last quarter of a long game, over that in the first half
RESHUFFLING = Path(__file__).parents[2] / "tests" / "bots" / "games" / "reshuffling.yaml"
ROWS: list[tuple[str | Path, int, dict[str, int]]] = [
    *((RESHUFFLING, players, {}) for players in (2, 3, 4)),
    *(("little_kingdom", players, {}) for players in (2, 4)),
    ("hearts", 4, {}),
    ("hearts", 4, {"target": 500, "deals": 20}),
    ("spades", 4, {"target": 1000, "floor": 1000, "deals": 20}),
    *(("court_letter", players, {"goal": 7}) for players in (2, 4)),
    *(("crazy_eights", players, {}) for players in (2, 5)),
    *(("fireworks", players, {}) for players in (2, 5)),
    *(("liars_dice", players, {"dice": 5}) for players in (2, 6)),
    *((name, 2, {}) for name in ("fog_fleet", "goofspiel", "kuhn_poker", "leduc_poker")),
]


class Choice(NamedTuple):
    found: bool
    seconds: float
    world_seconds: float  # the part of them that went into sampling worlds
    when: float = 0.0  # as a share of the game's moves


def choices_in_game(game: LoadedGame, seed: int, most: int = 1 << 30) -> tuple[list[Choice], int]:
    """With the bot in every seat. It also returns the number of moves."""
    match = Match(Record(game, dict.fromkeys(game.players, BOT), seed), bot_factory)
    choices, spent, make_worlds = list[Choice](), [0.0], SampledBelief.make_worlds

    def timed(*arguments: Any) -> bool:
        began = process_time()
        found = make_worlds(*arguments)
        spent[0] = process_time() - began
        return found

    with patch.object(SampledBelief, "make_worlds", timed):
        while match.state.to_move and len(choices) < most:
            began = process_time()
            move, remark = match.automatic_move()
            if match.state.to_move != CHANCE and len(match.state.legal) > 1:
                choices.append(Choice(remark != NO_WORLD, process_time() - began, spent[0], match.played))
            match.play(move)
    return [choice._replace(when=choice.when / match.played) for choice in choices], match.played


def worlds(settings: argparse.Namespace) -> Verdicts:
    print(f"Choices of {BOT}, in every seat, for which it found a world (goal: {GOAL:.1%}); and ms for a choice, in a")
    print(
        f"game's first half and last quarter (goal: at most {MAX_GROWTH} times, in games of {LONG_GAME} moves or more)"
    )
    for source, players, options in ROWS:
        name = Path(source).stem
        if settings.only and name not in settings.only:
            continue
        game, choices, lengths = load_game(source, players, options, engine="native"), list[Choice](), list[int]()
        choices_in_game(game, 0, most=1)  # to compile
        while len(choices) < CHOICES:
            made, length = choices_in_game(game, len(lengths))
            choices += made
            lengths.append(length)
        found = sum(choice.found for choice in choices) / len(choices)
        line = f"  {name:15}{players} players {fmean(lengths):5.0f} moves  {found:7.2%} of {len(choices):5,}"
        is_steady = True
        if fmean(lengths) >= LONG_GAME:
            early, late = [c for c in choices if c.when < 0.5], [c for c in choices if c.when >= 0.75]
            for label, field in (("in all", "seconds"), ("for worlds", "world_seconds")):
                before, after = (1000 * fmean(getattr(c, field) for c in some) for some in (early, late))
                line += f"   {label} {before:4.1f} and {after:4.1f}"
                is_steady = is_steady and after <= MAX_GROWTH * before
        print(line, flush=True)
        yield found >= GOAL and is_steady
