"""Worlds in long games: the window that moves on, repairs near the move that misfits, and the mixing of samples."""

from collections import Counter
from itertools import combinations
from math import comb
from statistics import fmean

import pytest

from gamedef.bots import mcts
from gamedef.bots.search import runner, samples
from gamedef.bots.search.hosts.native import NativeHost
from gamedef.bots.search.kernel.sampler import Sampler
from gamedef.bots.search.simulator import Simulator
from gamedef.play.briefing import ask
from gamedef.runtime.game import load_game
from tests.bots.search.test_beliefs import believed, worlds_of
from tests.bots.support import GAMES, loaded, match_of, played_out, seated
from tests.support import after, loaded_game_of


@pytest.fixture(autouse=True)
def no_search(monkeypatch):
    """The bots find their worlds, and then play at random."""
    monkeypatch.setattr(NativeHost, "training_work", 0)
    monkeypatch.setattr(mcts, "search", lambda *given: runner.SearchResult())
    monkeypatch.setattr(mcts, "NO_MOVE", "")


@pytest.fixture
def short_window(monkeypatch):
    monkeypatch.setattr(samples, "FIRST_REACH", 8)
    monkeypatch.setattr(samples, "MAX_REACH", 16)
    monkeypatch.setattr(NativeHost, "rescue_work", 100_000_000)


def first_seats_choices(game, seed=0, max_moves=10_000):
    match = match_of(game, ["random"] * len(game.players), seed)
    played_out(match, max_moves)
    return [state for state in match.states_from(0) if state.to_move == game.players[0] and len(state.legal) > 1]


def assert_worlds_fit(bot, state):
    assert not ask(bot, state)[1]
    if not state.decision.together:
        worlds = worlds_of(bot)
        assert worlds and all(world.view(state.to_move) == state.view(state.to_move) for world in worlds)


@pytest.mark.parametrize(
    ("name", "players", "options"),
    [("reshuffling", 4, {}), ("hearts", None, {"target": 500, "deals": 15})],
)
def test_every_choice_of_a_long_game_has_worlds_for_no_more_work(name, players, options, monkeypatch):
    work, call = [], Simulator.call

    def counted(simulator, method, *arguments):
        answer = call(simulator, method, *arguments)
        work.extend([simulator.rules.work] if method is Sampler.advance else [])
        return answer

    monkeypatch.setattr(Simulator, "call", counted)
    states = first_seats_choices(loaded(name, players, **options), max_moves=1_600)
    bot = seated("mcts:30", states[0])
    for state in states:
        assert_worlds_fit(bot, state)
    assert bot._belief._stage.window.first > 0
    third = len(work) // 3
    assert fmean(work[-third:]) < 2.5 * fmean(work[:third])


@pytest.mark.parametrize("logged", [0, 1])
def test_a_secret_from_before_the_window_is_put_right(logged, short_window):
    states = first_seats_choices(loaded("heirlooms", logged=logged))
    bot, firsts = seated("mcts:30", states[0]), []
    for state in states:
        assert_worlds_fit(bot, state)
        firsts.append(bot._belief._stage.window.first)
    assert firsts != sorted(firsts) and firsts[-1] > 0
    for world in worlds_of(bot):
        assert world.eval("heirlooms[bob]")[:3] == states[-1].eval("heirlooms[bob]")[:3]


def test_each_world_has_the_log_of_its_own_past(short_window):
    states = first_seats_choices(loaded("heirlooms", logged=1))
    bot = seated("mcts:30", states[-1])
    assert_worlds_fit(bot, states[-1])
    for world in worlds_of(bot):  # every roll but the last has been lifted
        assert world.position.logs[0][:-2] == states[-1].position.logs[0][:-2]


def test_the_window_moves_on_and_widens_without_native_code(short_window):
    states = first_seats_choices(load_game(GAMES / "heirlooms.yaml", engine="interpreter"), max_moves=64)
    bot = seated("mcts:30", states[0])
    for state in states:
        assert_worlds_fit(bot, state)
    assert states[-1].eval("shown") is not None


@pytest.mark.parametrize(("name", "options"), [("heirlooms", {"logged": 1}), ("hearts", {"target": 500, "deals": 15})])
def test_a_bot_that_joins_late_has_the_worlds_of_one_that_was_there(name, options, monkeypatch):
    monkeypatch.setattr(samples, "FIRST_REACH", 50)
    states = first_seats_choices(loaded(name, **options), max_moves=330)
    there, late = seated("mcts:30", states[0]), seated("mcts:30", states[0])
    for state in states[:-1]:
        ask(there, state)
    for bot in (there, late):
        bot.rng.seed(1)
        ask(bot, states[-1])
    assert worlds_of(there) == worlds_of(late) and late._belief._stage.window.first > 0


def test_a_hand_from_a_counted_bag_comes_in_proportion():
    game = loaded_game_of(
        """
        types: {card: [copper, silver, gold]}
        state:
          deck: {type: bag of card, start: [copper x7, silver x2, gold], seen_by: nobody}
          hand: {type: bag of card, seen_by: nobody}
          laid: bag of card
        actions:
          draw: {with: c in deck, seen_by: nobody, do: [deck -= c, hand += c]}
          go: {with: pace in 1..2}
        turn:
          - {when: not deck, do: [deck = laid + hand, "laid = {}", "hand = {}"]}
          - do: [laid += hand, "hand = {}"]
          - {chance: draw, times: 5}
          - {choose: go, by: red}
        """,
        engine="native",
    )
    poor, rich = ["draw copper"] * 5, ["draw silver", "draw gold", "draw silver", "draw copper", "draw copper"]
    state = after(game, *[*poor, "go 1", *rich, "go 1"] * 4, *poor)
    hands = {(s, g): comb(2, s) * comb(7, 5 - s - g) / comb(10, 5) for s in range(3) for g in range(2)}
    exact = {str([silver, gold]): share for (silver, gold), share in hands.items()}
    assert believed(state, "[count(hand, silver), count(hand, gold)]", "mcts:40000") == pytest.approx(exact, abs=0.03)


def test_cards_that_were_dealt_and_then_passed_on_come_in_proportion():
    game = loaded_game_of(
        """
        state:
          deck: {type: set of 1..7, start: 1..7, seen_by: nobody}
          hand: {type: set of 1..7, seen_by: nobody}
          gift: {type: set of 1..7, seen_by: nobody}
          total: int
        actions:
          deal: {with: c in deck, seen_by: nobody, do: [deck -= c, hand += c]}
          give: {with: "cards in some(hand, 2)", seen_by: me, do: [hand -= cards, gift = cards]}
          go: {with: pace in 1..2}
        setup: [{chance: deal, times: 4}, {choose: give, by: blue}, {do: total = sum(gift)}]
        turn: [{choose: go}]
        """,
        engine="native",
    )
    kept = Counter(
        str(sorted({*dealt} - {*gift}))
        for dealt in combinations(range(1, 8), 4)
        for gift in combinations(dealt, 2)
        if sum(gift) == 6
    )
    exact = {hand: ways / kept.total() for hand, ways in kept.items()}
    state = after(game, "deal 1", "deal 5", "deal 6", "deal 7", "give 1 5")
    assert believed(state, "hand", "mcts:40000") == pytest.approx(exact, abs=0.03)


def test_it_gets_over_a_view_that_it_could_not_explain(monkeypatch):
    monkeypatch.setattr(NativeHost, "rescue_work", 1_000_000)
    game = loaded_game_of(
        """
        state: {code: {type: list of 0..99, max: 6, seen_by: nobody}, opened: {type: bool, lasts: turn}}
        actions:
          dial: {with: n in 0..99, seen_by: nobody, do: code += n}
          go: {with: pace in 1..2}
        setup: [{chance: dial, times: 6}]
        turn: [{when: turns == 1, do: "opened = all(n == 7 for n in code)"}, {choose: go, by: red}]
        """,
        engine="native",
    )
    state = after(game, *["dial 7"] * 6)
    bot = seated("mcts:30", state)
    assert ask(bot, state)[1] == mcts.NO_WORLD
    assert_worlds_fit(bot, after(state, "go 1"))


def test_a_move_that_names_a_rank_leads_to_cards_of_that_rank(monkeypatch):
    monkeypatch.setattr(NativeHost, "rescue_work", 30_000_000)
    game = loaded_game_of(
        """
        components: {cards: {card: {rank: 1..60, suit: [clubs, hearts]}}}
        state: {deck: {type: set of card, start: card, seen_by: nobody}, hand: {type: set of card, seen_by: blue}}
        actions:
          deal: {with: c in deck, seen_by: blue, do: [deck -= c, hand += c]}
          name: {with: r in set(c.rank for c in hand)}
          go: {with: pace in 1..2}
        setup: [{chance: deal, times: 12}, {choose: name, by: blue, times: 12}]
        turn: [{choose: go}]
        """,
        engine="native",
    )
    ranks = range(5, 61, 5)
    state = after(game, *(f"deal {rank}-clubs" for rank in ranks), *(f"name {rank}" for rank in ranks))
    assert believed(state, "set(c.rank for c in hand)", "mcts:30") == {str([*ranks]): 1}
