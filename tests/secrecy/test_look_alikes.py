"""Two games that differ only in what a player may not see give that player the same of everything.

GAMEDEF_BATCH=10 tries ten times as many.
"""

import io
import re
from collections import Counter
from functools import cache, reduce
from itertools import cycle, islice
from random import Random

import pytest
from rich.console import Console

import gamedef
from gamedef.adapters.observations import Encoder
from gamedef.adapters.recall import Moment
from gamedef.bots.search.hosts.python import PythonHost
from gamedef.dsl.reading.library import shipped
from gamedef.play.briefing import BuiltInBot, ask
from gamedef.play.narration import story
from gamedef.play.questions import questions
from gamedef.play.records import Record
from gamedef.play.results import outcome, winning_cells
from gamedef.render import picture_of
from gamedef.render.svg import picture_svg
from gamedef.render.terminal import draw
from gamedef.runtime.game import CHANCE, load_game
from tests.bots.support import GAMES, seated
from tests.classics.odds import BATCH
from tests.secrecy.generated import engine_games, secretive_games
from tests.secrecy.knowledge import Knowledge, look_alike, random_game
from tests.support import after
from tests.web.serving import serving


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    with serving(tmp_path_factory.mktemp("tables"), tables=100_000) as site:
        yield site


@pytest.fixture(autouse=True)
def quick_search(monkeypatch):
    """The search runs in Python here, since compiling each game would take longer than all the rest."""
    monkeypatch.setattr(PythonHost, "max_playout_moves", 10)
    monkeypatch.setattr(PythonHost, "rescue_work", 20_000_000)


class Listener:
    """A user's bot that notes all that it is told."""

    def __init__(self):
        self.told = []

    def observe(self, *told):
        self.told.append(told)

    def choose(self, view, history, moves):
        self.told.append((view, history, moves))
        return moves[0]


class BuiltInListener(Listener, BuiltInBot):
    observes = True

    def choose(self, state, history):
        return super().choose(state, history, [self.state.game.move(state.legal[0])])


@cache
def encoder_of(game):
    return Encoder(gamedef.Game(game))


def shown(states, player):
    """All that the player is given at the end of a game so far, by where it comes from."""
    state, game = states[-1], states[-1].game
    seat, picture = game.viewer(player), picture_of(state, player)
    moment = reduce(Moment.followed_by, states[1:], Moment(states[0], True))
    Console(file=(screen := io.StringIO()), width=80, force_terminal=True, color_system="256").print(draw(picture))
    found = {
        "view": state.view(player),
        "history": state.history(player),
        "log": story([None, *states], player),
        "terminal": screen.getvalue(),
        "svg": picture_svg(picture),
        "observation": encoder_of(game).observe(state, seat).tobytes(),
        "observation string": (moment.observation(seat), moment.private_observation(seat)),
        "information state": moment.information_state(seat),
    }
    if state.result:
        found["outcome"] = outcome(state, player), winning_cells(state, player)
    elif player == state.to_move:
        found["question"] = questions(state)
        for bot in Listener(), BuiltInListener():
            bot.state = state
            ask(bot, state)
            found[type(bot).__name__] = bot.told
    return found


def searched(states):
    bot = seated("mcts:3", states[-1])
    return ask(bot, states[-1]), bot.latest, bot._belief.simulator.rules.worlds


def served(site, states, player):
    """The answers to the player's link, less the tokens and tags that differ between any two tables."""
    game, moves = states[0].game, states[-1].history()
    host = site.upload(Record(game, dict.fromkeys(game.players, "human"), 1, moves).to_bytes(), apart=True)
    link = host.links().get(player or "", host)
    scenes = [latest := link.look(), link.look(step=latest["latest"] // 2)]
    if not states[-1].result:  # from then on, anyone may ask to see everything
        scenes.append(link.look(reveal="true"))
    return [scene | {"tag": 0, "links": 0} for scene in scenes]


def cut(pair, is_wanted):
    """The pair as far as its last wanted state, if its games differ by then."""
    for length in range(len(pair[0]), 0, -1):
        if pair[0][length - 1] is pair[1][length - 1]:
            return None
        if is_wanted(pair[0][length - 1]):
            return pair[0][:length], pair[1][:length]
    return None


def compare(game, site, rng, player, counts, costly):
    """Compares a look-alike of a random game, and counts what was compared. Some comparisons stop at `costly`."""
    states = random_game(game, rng, rng.choice([6, 12, 30]))
    if not (pair := look_alike(states, Knowledge(game, player), rng)):
        return
    own_move = cut(pair, lambda state: player and state.to_move == player and len(state.legal) > 1)
    waiting = cut(pair, lambda state: state.to_move != CHANCE)  # a table would make chance's move by itself
    where = player, pair[0][-1].history(), pair[1][-1].history()
    for one, other in filter(None, [pair, own_move != pair and own_move]):
        ours, theirs = shown(one, player), shown(other, player)
        for name in ours | theirs:
            assert ours[name] == theirs[name], (name, len(one), *where)
    counts.update(["pairs", *["unlike states"] * (pair[0][-1] != pair[1][-1]), *["ended"] * bool(pair[0][-1].result)])
    if own_move and counts["searches"] < costly:
        assert searched(own_move[0]) == searched(own_move[1]), ("search", *where)
        counts["searches"] += 1
    if waiting and counts["tables"] < costly:
        assert served(site, waiting[0], player) == served(site, waiting[1], player), ("http", *where)
        counts["tables"] += 1


def may_have_secrets(name):
    """Loading every game to find out would take too long. A variant is loaded, as its base may have some."""
    return re.search(r"seen_by|together|extends", shipped()[name].read_text("utf-8"))


@pytest.mark.parametrize("name", [*filter(may_have_secrets, shipped()), "ranks", "partners"])
def test_a_written_game(name, site):
    game, rng = load_game(name if name in shipped() else GAMES / f"{name}.yaml", engine="interpreter"), Random(1)
    if not game.visibility.hides_arguments and not game.visibility.has_picks:
        assert not look_alike(random_game(game, rng, 6), Knowledge(game, None), rng)  # the moves tell all
        return
    counts, wanted = Counter(), Counter({"unlike states": 3 * BATCH, "searches": BATCH, "tables": BATCH})
    for player in islice(cycle([None, *game.players]), 40 * BATCH):
        compare(game, site, rng, player, counts, BATCH)
        if counts >= wanted:
            break
    assert counts >= wanted


def test_secretive_games(site):
    counts = Counter()
    for seed, game in islice(secretive_games(), 12 * BATCH):
        for player in None, *game.players[:2]:
            compare(game, site, Random(seed), player, counts, 1 + seed // 2)
    assert counts >= Counter(
        {"unlike states": 15 * BATCH, "ended": 3 * BATCH, "searches": 4 * BATCH, "tables": 4 * BATCH}
    )


@pytest.mark.parametrize("hides_all", [True] if BATCH == 1 else [True, False])  # otherwise pairs take long to find
def test_the_engines_random_games(site, hides_all):
    counts = Counter()
    for seed, game in islice(engine_games(hides_all), 100 * BATCH):
        for player in None, *game.players[:2]:
            compare(game, site, Random(seed), player, counts, BATCH)
        if counts["pairs"] >= (4 if hides_all else 1) * BATCH:
            break
    assert counts["pairs"] >= (4 if hides_all else 1) * BATCH


def test_each_comparison_tells_games_apart_for_one_who_sees_the_difference(site):
    game = load_game("kuhn_poker", engine="interpreter")
    one, other = (
        [after(game, *moves[:at]) for at in range(len(moves) + 1)]
        for moves in ([f"deal {card}", "deal queen", "bet", "fold"] for card in ("jack", "king"))
    )
    for length in 3, 5:
        ours, theirs = shown(one[:length], "opener"), shown(other[:length], "opener")
        assert {name for name in ours if ours[name] == theirs[name]} <= {"question"}
    assert searched(one[:3]) != searched(other[:3])
    assert served(site, one[:3], "opener") != served(site, other[:3], "opener")
