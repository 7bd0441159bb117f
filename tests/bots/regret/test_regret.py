"""The `mcts` bot at small games with secrets or picks, which it solves."""

from collections import Counter
from functools import cache
from random import Random

import pyspiel
import pytest
from open_spiel.python.algorithms.expected_game_score import policy_value
from open_spiel.python.algorithms.exploitability import exploitability, nash_conv
from open_spiel.python.policy import TabularPolicy

import gamedef
from gamedef.bots import lessons
from gamedef.bots.regret import learning
from gamedef.bots.regret.learning import learn, walk_tree
from gamedef.bots.regret.player import StrategyPlayer, new_simulator, strategy_of
from gamedef.bots.regret.strategy import SCALE, pack, weights_of
from gamedef.lab.runner import BatchRunner
from gamedef.play.briefing import BuiltInBot, ask
from gamedef.runtime.game import load_game
from gamedef.state import unwrap_state
from tests.bots.support import choice, loaded, match_of, played_out, seated
from tests.classics.odds import whole_tree
from tests.classics.test_bluffing import kuhn_number, leduc_number
from tests.support import after, loaded_game_of


@cache
def small(text):
    return loaded_game_of(text, engine="native")


class Reader(BuiltInBot):
    """It is told what the `mcts` bot is, and notes the probability of each move."""

    def __init__(self, state):
        super().__init__(gamedef.Game(state.game), state.to_move, Random(0))
        self.player, self.observes = StrategyPlayer(self.game, self.seat), self.game.visibility.hides_arguments
        self.observe = self.player.observe

    def choose(self, state, history):
        self.weights = self.game.engine.try_native(self.player.weights, state, history)
        return self.game.move(state.legal[0])


def shares(state):
    """By each move's words."""
    if len(state.legal) == 1:
        return {str(state.moves()[0]): 1}
    ask(reader := Reader(state), state)
    return {str(move): weight / sum(reader.weights) for move, weight in zip(state.moves(), reader.weights, strict=True)}


def with_simulator(task, game, progress=lambda share: None):
    return game.engine.try_native(lambda native: task(new_simulator(game, native), progress))


def peer_policy(game, peer, number):
    public, policy, done = gamedef.Game(game), TabularPolicy(peer), set()
    for ours, theirs in whole_tree(public, public.start(), peer.new_initial_state(), number):
        if not theirs.is_chance_node() and (key := theirs.information_state_string()) not in done:
            found = shares(unwrap_state(ours))
            for move in ours.moves():
                policy.policy_for_key(key)[number(move)] = found[str(move)]
            done.add(key)
    return policy


def test_kuhn_is_worth_a_loss_of_an_eighteenth_to_the_opener():
    peer = pyspiel.load_game("kuhn_poker")
    policy = peer_policy(loaded("kuhn_poker"), peer, kuhn_number)
    assert policy_value(peer.new_initial_state(), [policy] * 2) == pytest.approx([-1 / 18, 1 / 18], abs=1e-3)
    assert exploitability(peer, policy) < 1e-3


def test_it_plays_one_of_kuhns_equilibria():
    def share(move, card, *before):
        cards = [card, "queen" if card == "jack" else "jack"][:: -1 if len(before) == 1 else 1]
        return shares(after(loaded("kuhn_poker"), *(f"deal {each}" for each in cards), *before))[move]

    def by_card(move, *before):
        return pytest.approx([share(move, card, *before) for card in ("jack", "queen", "king")], abs=0.01)

    bluff = share("bet", "jack")
    assert by_card("bet") == [bluff, 0, 3 * bluff]
    assert by_card("call", "check", "bet") == [0, bluff + 1 / 3, 1]
    assert by_card("bet", "check") == [1 / 3, 0, 1]
    assert by_card("call", "bet") == [0, 1 / 3, 1]


def test_a_best_reply_wins_little_at_leduc():
    peer = pyspiel.load_game("leduc_poker")
    assert exploitability(peer, peer_policy(loaded("leduc_poker"), peer, leduc_number)) < 0.005


def test_none_of_three_players_gains_by_changing():
    def number(move):
        return move.args[0] - 1 if move.args else int(move.action == "bet")

    peer = pyspiel.load_game("kuhn_poker", {"players": 3})
    assert nash_conv(peer, peer_policy(loaded("three_handed"), peer, number)) < 0.005


def test_the_seated_bot_bluffs_with_a_third_of_its_jacks_and_a_seed_repeats_that():
    state = after(loaded("kuhn_poker"), "deal queen", "deal jack", "check")
    moves = [choice("mcts:1000", state, seed) for seed in range(300)]
    assert 80 <= moves.count("bet") <= 120
    other = after(loaded("kuhn_poker"), "deal king", "deal jack", "check")
    assert [choice("mcts:1000", other, seed) for seed in range(30)] == moves[:30]


def picking(payoff, count):
    """One pick each, `r` of red and `b` of blue."""
    return small(
        f"""
        state: {{shown: {{type: 1..{count}, per: player}}}}
        define: {{r: "shown[red]", b: "shown[blue]"}}
        actions: {{show: {{with: n in 1..{count}, do: "shown[me] = n"}}}}
        turn: [{{choose: show, by: players, together: true}}]
        end: [{{when: true, winner: draw}}]
        payoff: {payoff}
        """
    )


@pytest.mark.parametrize(
    ("payoff", "reds", "blues"),
    [
        # Rock, paper, scissors. Then with a double stake on rock against scissors.
        ("((r - b + 4) % 3 - 1) * (1 if me == red else -1)", [1 / 3] * 3, [1 / 3] * 3),
        (
            "((r - b + 4) % 3 - 1) * (1 if me == red else -1) * (2 if r * b == 3 else 1)",
            [1 / 4, 1 / 2, 1 / 4],
            [1 / 4, 1 / 2, 1 / 4],
        ),
        ("3 - 2 * (shown[other] - 1) + (shown[me] - 1)", [0, 1], [0, 1]),  # the prisoner's dilemma
        ("(0 if r != b else 3 if r == 1 else 1) if me == red else abs(r - b)", [1 / 2] * 2, [1 / 4, 3 / 4]),
        ("2000000000 + (r * 1000 if r == b else 0)", [0, 0, 1], [0, 0, 1]),  # both want the same
    ],
)
def test_picks_with_a_known_equilibrium(payoff, reds, blues):
    game = picking(payoff, len(reds))
    assert list(shares(game.start()).values()) == pytest.approx(reds, abs=0.01)
    for move in game.start().moves():
        assert list(shares(after(game, move)).values()) == pytest.approx(blues, abs=0.01)


def test_it_remembers_what_was_shown_for_a_while():
    game = small(
        """
        state:
          ball: {type: 0..3, seen_by: players if lifted else none}
          lifted: bool
          guessed: 0..3
        actions:
          hide: {with: n in 1..3, seen_by: nobody, do: [ball = n, lifted = true]}
          cover: {do: lifted = false}
          guess: {with: n in 1..3, do: guessed = n}
        turn: [{chance: hide}, {by: blue, choose: cover}, {choose: guess}]
        end: [{when: true, winner: red if guessed == ball else blue}]
        """
    )
    for cup in 1, 2, 3:
        assert shares(after(game, f"hide {cup}", "cover"))[f"guess {cup}"] == 1


def test_after_any_bids_it_takes_a_sure_win_at_once_and_makes_no_hopeless_challenge():
    game, rng, seen = loaded("liars_dice", sides=4), Random(1), Counter()
    for _ in range(100):
        dice = [rng.randint(1, 4), rng.randint(1, 4)]
        state = after(game, *(f"roll {die}" for die in dice))
        while bids := state.moves()[: -1 if state.eval("bidder") else None]:
            state = state.play(bid := rng.choice(bids[:3]))
            (quantity, face), own = bid.plain_values, dice[state.me]
            if quantity == 1 + (own not in (face, 4)):  # the player's own die settles it
                assert shares(state)["challenge"] == (quantity == 2), state.history()
                seen[quantity] += 1
    assert min(seen[1], seen[2]) > 30


def test_it_punishes_a_blunder_that_no_equilibrium_makes():
    # Red should stay out. If not, no guess is sure, but the ball is mostly under the third cup.
    game = small(
        """
        components: {dice: {cup: [1, 2, 3 x4]}}
        state: {ball: {type: 0..3, seen_by: nobody}, guessed: 0..3}
        actions:
          hide: {with: n in cup, seen_by: nobody, do: ball = n}
          leave: {}
          enter: {}
          guess: {with: n in 1..3, do: guessed = n}
        turn: [{chance: hide}, {choose: [leave, enter]}, {when: played(enter), by: blue, choose: guess}]
        end: [{when: true, winner: draw}]
        payoff: (-5 if not guessed else 3 if guessed == ball else 0) * (1 if me == blue else -1)
        """
    )
    assert shares(after(game, "hide 1"))["leave"] == 1
    assert shares(after(game, "hide 1", "enter"))["guess 3"] == 1


EVERY_KIND_OF_SECRET = """
    players: {names: [ann, bob, cat], teams: {odd: [ann, cat], even: [bob]}}
    components: {cards: {card: [1 x2, 2]}}
    state:
      hand: {type: bag of card, per: player, seen_by: "players if lamp else owner"}
      lamp: bool
      points: {type: 0..30, per: team, seen_by: owner}
    actions:
      deal: {with: "cards in some(card, 1..2)", seen_by: me.team, do: "hand[me] += cards"}
      give:
        with: n in 1..2, cards in some(hand[me], 0..1)
        seen_by: {cards: "{me, after(me)}"}
        do: ["points[me.team] += n * count(cards)", "hand[me] -= cards"]
      light: {do: lamp = not lamp}
      drop: {with: "cards in some(hand[me], 0..2)", seen_by: me, do: "points[me.team] += count(cards)"}
    setup:
      - {chance: deal, by: "[ann, bob]"}
      - {choose: [give, light], by: "[ann, bob]", together: true}
    turn:
      - {choose: drop, by: "[bob, cat]", together: true}
      - {by: cat, choose: [light, drop]}
    end: [{when: repeats > 3 or turns == 1, winner: "best(points[t] % 3 for t in team)"}]
"""


@pytest.mark.parametrize("name", ["secrets", "goofspiel", "liars_dice"])
def test_the_strategy_has_one_situation_for_each_thing_that_a_player_can_be_told(name):
    options = {"ranks": 3} if name == "goofspiel" else {"sides": 2}
    game = small(EVERY_KIND_OF_SECRET) if name == "secrets" else loaded(name, **options)
    pending, told = [(game.start(), ((),) * len(game.players))], {}
    while pending:
        state, views = pending.pop()
        if state.to_move:
            views = tuple((*past, repr(state.view(player))) for past, player in zip(views, game.players, strict=True))
            pending += [(state.play(move), views) for move in state.moves()]
        if state.to_move in game.players and len(state.legal) > 1:
            told[views[state.me], *state.history(state.to_move)] = state
    assert with_simulator(walk_tree, game).situation_count == len(told)
    for state in Random(1).sample(list(told.values()), min(len(told), 300)):
        assert sum(shares(state).values()) == pytest.approx(1)


def test_a_resumed_game_is_the_unbroken_one():
    for seed in range(10):
        played_out(unbroken := match_of(loaded("leduc_poker"), ["mcts:200"] * 2, seed))
        moves = unbroken.state.history()
        played_out(resumed := match_of(loaded("leduc_poker"), ["mcts:200"] * 2, seed, moves[:3]))
        assert resumed.state.history() == moves


def test_a_bot_that_is_moved_to_another_game_starts_afresh():
    game = loaded("kuhn_poker")
    bot = seated("mcts:200", after(game, "deal jack", "deal king", "bet"))
    for cards, move in [(("jack", "king"), "call"), (("king", "jack"), "fold")] * 2:
        assert str(ask(bot, after(game, *(f"deal {card}" for card in cards), "bet"))[0]) == move
    assert not bot.latest.simulations


def test_learning_repeats_with_the_labs_extra_steps_and_reports_its_progress():
    plain, reported = loaded("leduc_poker"), []
    counted = BatchRunner(plain).game
    assert len(counted.program.steps) > len(plain.program.steps)
    assert with_simulator(learn, counted, reported.append) == plain.engine.try_native(strategy_of, plain) != b""
    assert reported == sorted(reported) and len(reported) > 5 and 0 <= reported[0] < reported[-1] <= 1


PICKS = """
    state: {{shown: {{type: 0..3, per: player}}}}
    actions: {{show: {{with: n in 1..3, do: "shown[me] = n"}}}}
    turn: [{{choose: show, by: players, together: true}}]
    end: [{{when: "{}", winner: "best(shown[p] for p in players)"}}]
"""


@pytest.mark.parametrize(
    "end",
    ["turns == 12", "shown[red] != shown[blue]", "turns == 2 and 6 // (shown[red] - 2) > -9"],
    ids=["large", "endless", "faulty"],
)
def test_the_search_plays_if_the_tree_cannot_be_walked(end):
    game = small(PICKS.format(end))
    bot = seated("mcts:200", game.start())
    ask(bot, game.start())
    assert bot.latest.simulations and lessons.lessons_of(game)["regret"] == b""


def test_a_large_game_is_given_up_before_any_walk(monkeypatch):
    monkeypatch.setattr(learning, "_new_walk", None)
    assert with_simulator(learn, loaded("goofspiel")) == with_simulator(learn, loaded("liars_dice", sides=9)) == b""


def test_a_strategy_that_is_far_from_an_equilibrium_is_not_kept(monkeypatch):
    monkeypatch.setattr(learning, "MAX_ROUNDS", learning.FIRST_STAGE)
    assert with_simulator(learn, loaded("leduc_poker")) == b""


def test_the_interpreter_learns_nothing_and_still_plays():
    game = load_game("kuhn_poker", engine="interpreter")
    assert choice("mcts:200", after(game, "deal jack", "deal king", "bet")) == "call"
    assert not lessons.lessons_of(game)


def test_a_packed_strategy_gives_back_its_weights():
    packed = pack({90: [1.0, 0.0], 7: [0.2, 1e-9, 0.8]})
    assert [weights_of(packed, key) for key in (0, 7, 8, 90, 91)] == [(), (13107, 1, 52428), (), (SCALE, 0), ()]
