import gc
import threading
import weakref
from collections import Counter
from dataclasses import replace
from functools import cache
from itertools import count
from random import Random

import pytest

import gamedef
from gamedef.bots.budget import DEFAULT_BUDGET, SearchBudget
from gamedef.bots.mcts import MctsBot
from gamedef.bots.search.hosts.native import NativeHost
from gamedef.bots.search.simulator import Simulator
from gamedef.bots.seats import bot_factory
from gamedef.native import Unavailable
from gamedef.native.engine import NativeEngine
from gamedef.play.briefing import ask
from gamedef.runtime.game import load_game
from tests.bots.support import choice, interrupted, loaded, match_of, played_out, seated, wins_against_random
from tests.support import after, loaded_game_of

both_engines = pytest.mark.parametrize("engine", ["native", "interpreter"])
small_game = cache(loaded_game_of)

NIM = """
    state: {left: {type: 0..14, start: 14}}
    actions: {take: {with: n in 1..3 if n <= left, do: left -= n}}
    turn: [{choose: take}]
    end: [{when: left == 0, winner: me}]
"""


def tic_tac_toe(*cells):
    return after(loaded("tic_tac_toe"), *(f"place {cell}" for cell in cells))


@pytest.mark.parametrize("player", ["cross", "nought"])
def test_no_line_of_play_beats_it_at_tic_tac_toe(player):
    game = loaded("tic_tac_toe")
    bot, pending, seen, outcomes = (
        bot_factory("mcts")(gamedef.Game(game), player, Random(1)),
        [game.start()],
        set(),
        Counter(),
    )
    while pending:
        state = pending.pop()
        if state.result:
            outcomes[state.result.winners] += 1
        elif state not in seen:
            seen.add(state)
            pending += map(state.play, [ask(bot, state)[0]] if state.to_move == player else state.moves())
    assert set(outcomes) == {(), (player,)}


@pytest.mark.parametrize("seed", range(5))
def test_even_one_simulation_takes_a_win_and_stops_a_loss(seed):
    assert choice("mcts:1", tic_tac_toe("a1", "b1", "a2", "b2"), seed) == "place a3"
    assert choice("mcts:1", tic_tac_toe("a1", "b2", "a2"), seed) == "place a3"


@both_engines
def test_it_solves_nim_and_then_stops(engine):
    state = after(small_game(NIM, engine=engine), "take 3")  # who leaves a multiple of four wins
    bot = seated("mcts:1000000", state)
    assert str(ask(bot, state)[0]) == "take 3"
    assert bot.latest.simulations < 5_000


def test_it_wins_soon_and_loses_late():
    # Each road is as long as its number. The short ones are broad, so a tree proves the long one first.
    game = small_game(
        """
        state: {road: 0..9, owner: player}
        actions:
          take: {with: "n in {5, 3, 9}, p in players", when: p == me or turns > 1, do: [road = n, owner = p]}
          give: {with: "n in {5, 3, 9}", do: [road = n, owner = other]}
          skip: {}
          walk: {with: pace in 1..12 if road < 9 or pace == 1}
        turn:
          - {when: turns == 1, choose: [take, skip]}
          - {when: turns == 2 and not road, choose: give}
          - {when: road and not played(take) and not played(give), choose: walk}
        end: [{when: road and turns >= road + 1, winner: owner}]
        """,
        engine="native",
    )
    assert {choice("mcts", game.start(), seed) for seed in range(4)} == {"take 3 red"}
    assert choice("mcts", after(game, "skip")) == "give 9"


def test_it_leaves_nothing_to_a_kingmaker():
    game = loaded_game_of(
        """
        players: [red, blue, green]
        state: {king: player}
        actions:
          trust: {}
          march: {do: king = me}
          crown: {with: p in players - me, do: king = p}
          walk: {with: pace in 1..3}
        turn:
          - choose: [trust, march]
          - {by: blue, when: not king, choose: crown}
          - {when: played(march), by: players, choose: walk}
        end: [{when: true, winner: king}]
        """,
        engine="native",
    )
    assert {choice("mcts:500", game.start(), seed) for seed in range(5)} == {"march"}


@both_engines
@pytest.mark.parametrize(("sure", "best"), [(2, "gamble"), (3, "settle")])
def test_it_weighs_chance_by_its_odds(engine, sure, best):
    game = small_game(
        """
        components: {dice: {die: [0 x3, 10]}}
        state: {sure: int, won: int}
        actions:
          offer: {with: n in 2..3, do: sure = n}
          settle: {do: won = sure}
          gamble: {}
          roll: {with: face in die, do: won = face}
        turn: [{chance: offer}, {choose: [settle, gamble]}, {when: played(gamble), chance: roll}]
        end: [{when: true, winner: draw}]
        payoff: won if me == red else -won
        """,
        engine=engine,
    )
    assert choice("mcts:200", after(game, f"offer {sure}")) == best


@pytest.mark.parametrize("payoff", ["2000000000 + points[me]", "points[me] * 10000000 - 2000000000"])
def test_payoffs_of_any_scale_with_three_players_and_extra_turns(payoff):
    game = loaded_game_of(
        f"""
        players: [red, blue, green]
        state: {{points: {{type: int, per: player}}}}
        actions: {{take: {{with: n in 0..5, do: ["points[me] += n", "next = me if n == 4 else next"]}}}}
        turn: [{{choose: take}}]
        end: [{{when: turns >= 12, winner: draw}}]
        payoff: {payoff}
        """,
        engine="native",
    )
    assert {choice("mcts:5000", after(game, "take 0"), seed) for seed in range(3)} == {"take 4"}


PENNIES = """
    types: {side: [heads, tails, out]}
    state: {shown: {type: side, per: player}}
    actions: {show: {with: s in side if me == red or s != out, do: "shown[me] = s"}}
    turn: [{choose: show, by: players, together: true}]
    end: [{when: true, winner: draw}]
    define:
      reds: -5 if shown[red] == out else 10 if shown[red] == shown[blue] else -10
    payoff: reds if me == red else -reds
"""


@both_engines
def test_it_does_not_expect_its_pick_to_be_seen_and_mixes_its_picks(engine, search_only):
    start = small_game(PENNIES, engine=engine).start()  # were its penny seen, `out` would be red's best
    picks = Counter(choice("mcts:400", start, seed) for seed in range(40 if engine == "native" else 10))
    assert set(picks) == {"show heads", "show tails"}


def test_it_does_not_see_a_pending_pick(search_only):
    game = small_game(PENNIES, engine="native")
    replies = [[choice("mcts:400", after(game, f"show {s}"), seed) for seed in range(20)] for s in ("heads", "tails")]
    assert replies[0] == replies[1]
    assert set(replies[0]) == {"show heads", "show tails"}


def test_it_expects_an_earlier_picker_to_pick_well(search_only):
    game = loaded_game_of(
        """
        state: {shown: {type: 1..4, per: player}}
        actions: {show: {with: n in 1..4, do: "shown[me] = n"}}
        turn: [{choose: show, by: players, together: true}]
        end: [{when: true, winner: draw}]
        payoff: shown[red] * 5 if me == red else 10 if (shown[red] == 4) == (shown[blue] == 1) else 0
        """,
        engine="native",
    )
    assert {choice("mcts:2000", after(game, "show 1"), seed) for seed in range(5)} == {"show 1"}


def test_it_finds_a_goal_that_a_random_walk_never_reaches():
    game = loaded_game_of(
        """
        state: {height: {type: int, per: player}}
        actions:
          climb: {do: "height[me] += 1"}
          slip: {with: n in 1..3, do: "height[me] = max(0, height[me] - n)"}
        turn: [{choose: [climb, slip]}]
        end: [{when: "height[me] == 40", winner: me}]
        """,
        engine="native",
    )
    match = match_of(game, ["random", "mcts:100"], 1)
    played_out(match, 400)
    assert match.state.result.winners == ("blue",)


@both_engines
def test_a_game_that_never_ends(engine):
    game = loaded_game_of(
        """
        actions: {go: {with: n in 1..300}}
        end: [{when: repeats > 1000000, winner: draw}]
        """,
        engine=engine,
    )
    assert choice("mcts:3", after(game, "go 1")).startswith("go ")


@both_engines
@pytest.mark.parametrize("secret", ["", "seen_by: me, "])
def test_a_fault_in_the_search_is_not_the_games(engine, secret):
    game = loaded_game_of(
        f"""
        state: {{pot: 0..6}}
        actions: {{add: {{{secret}with: n in 0..3, do: pot += n}}}}
        turn: [{{choose: add}}]
        end: [{{when: turns >= 12, winner: me}}]
        """,
        engine=engine,
    )
    match = match_of(game, ["mcts:30", "mcts:30"], 1)
    assert not any(played_out(match))
    assert match.state.result.winners == ("blue",)


def test_a_forced_move_needs_no_search(monkeypatch):
    monkeypatch.setattr(Simulator, "__init__", None)
    assert choice("mcts", tic_tac_toe("a1", "b1", "c1", "b2", "a2", "a3", "c2", "c3")) == "place b3"


@pytest.mark.parametrize(("name", "players"), [("connect_four", None), ("crazy_eights", 2), ("goofspiel", None)])
def test_a_resumed_game_is_the_unbroken_one(name, players):
    game = loaded(name, players)
    unbroken = match_of(game, ["mcts:60"] * 2, 5)
    played_out(unbroken)
    moves = unbroken.state.history()
    for stop in (len(moves) // 2, len(moves) * 3 // 4):
        resumed = match_of(game, ["mcts:60"] * 2, 5, moves[:stop])
        played_out(resumed)
        assert resumed.state.history() == moves


def test_a_budget_of_work_repeats_on_any_thread():
    start, found = loaded("connect_four").start(), []

    def search():
        bot = MctsBot(gamedef.Game(start.game), start.to_move, Random(3), replace(DEFAULT_BUDGET, work=30_000_000))
        ask(bot, start)
        found.append(bot.latest)

    thread = threading.Thread(target=search)
    thread.start()
    search()
    thread.join()
    assert found[0] == found[1] and found[0].simulations > 5_000


def test_a_budget_of_time_ends_the_search():
    start, ticks = loaded("connect_four").start(), count()
    bot = MctsBot(
        gamedef.Game(start.game), start.to_move, Random(3), SearchBudget(seconds=4, clock=lambda: next(ticks))
    )
    ask(bot, start)
    assert next(ticks) <= 7 and bot.latest.simulations > 1_000


def test_a_signal_ends_an_endless_search():
    start = loaded("connect_four").start()
    choice("mcts:1", start)
    with interrupted():
        choice("mcts:999999999999", start)


@pytest.mark.parametrize("name", ["connect_four", "goofspiel"])
def test_the_tree_keeps_to_its_cap_and_is_freed(name, monkeypatch):
    monkeypatch.setattr(NativeHost, "tree_bytes", 200_000)
    arrays, allocate = [], NativeHost.array

    def watched(host, item, count):
        array = allocate(host, item, count)
        arrays.extend([weakref.ref(array)] if item.__name__ in ("TreeEdge", "TreeNode") else [])
        return array

    monkeypatch.setattr(NativeHost, "array", watched)
    state = loaded(name).start()
    state = state.play(state.moves()[0])
    bot = seated("mcts:20000", state)
    gc.disable()
    try:
        ask(bot, state)
        result = bot.latest
        del bot
        assert [array() for array in arrays] == [None] * 2
    finally:
        gc.enable()
    assert result.simulations >= 20_000 and 100_000 < result.tree_bytes <= 200_000


def test_python_takes_over_where_native_code_cannot_run(monkeypatch):
    def refuse(engine, name):
        raise Unavailable("no compiler here")

    monkeypatch.setattr(NativeEngine, "address", refuse)
    state = after(load_game("tic_tac_toe"), "place a1", "place b2", "place c3")
    assert choice("mcts:1500", state) in ("place b1", "place a2", "place c2", "place b3")  # a corner loses


@pytest.mark.parametrize(
    ("name", "players", "games", "least"), [("rings", 2, 10, 9), ("totem", 2, 2, 2), ("mont_saint_michel", 2, 6, 4)]
)
def test_it_beats_random(name, players, games, least):
    assert wins_against_random("mcts:100", loaded(name, players), games) >= least


def test_a_move_whose_first_results_were_bad_is_tried_again():
    # The gamble wins three times in four, and the other move always draws. A secret keeps either from being proved.
    game = small_game(
        """
        state: {bold: bool, die: {type: 0..4, seen_by: nobody}}
        actions:
          gamble: {do: bold = true}
          wait: {do: bold = false}
          roll: {with: n in 1..4, do: die = n, seen_by: nobody}
        turn: [{choose: [gamble, wait]}, {chance: roll}]
        end: [{when: not bold, winner: draw}, {when: die > 1, winner: me}, {when: true, winner: other}]
        """,
        engine="native",
    )
    assert {choice("mcts:5000", game.start(), seed) for seed in range(40)} == {"gamble"}
