"""`resample_from_infostate`. The expected odds are worked out by hand."""

import pickle
import random
from collections import Counter

import numpy as np
import pyspiel
import pytest
from open_spiel.python.algorithms import ismcts, mcts
from scipy.stats import chisquare

import gamedef
from gamedef.adapters import resampling
from gamedef.adapters.openspiel import load
from gamedef.bots.search import samples
from tests.adapters.support import PEEK, after
from tests.support import game_of

ENGINES = ["auto", "interpreter"]


def draws(state, player, count):
    sampler, found = random.Random(1).random, []
    for _ in range(count):
        other = state.resample_from_infostate(player, sampler)
        assert other.information_state_string(player) == state.information_state_string(player)
        found.append(tuple(str(other).splitlines()))
    return found


def check_odds(found, weights):
    counts = Counter(found)
    assert counts.keys() == weights.keys()
    expected = [len(found) * weight / sum(weights.values()) for weight in weights.values()]
    assert chisquare([counts[key] for key in weights], expected).pvalue > 0.001


@pytest.mark.parametrize("engine", ENGINES)
def test_secrets_are_drawn_in_proportion_to_chance(engine):
    text = PEEK.replace("s in side", "'s in [tails, heads, tails, tails]'")
    state = after(load(game_of(text, engine=engine)), "toss heads", "peek", "forget")
    check_odds([moves[0] for moves in draws(state, 1, 100)], {"toss heads": 1, "toss tails": 3})
    assert {moves[0] for moves in draws(state, 0, 10)} == {"toss heads"}  # she saw it, though no longer


def test_a_card_that_was_seen_is_not_dealt_again():
    state = after(load("leduc_poker"), "deal jack-hearts", "deal king-hearts", "check", "check", "reveal queen-spades")
    others = ["jack-spades", "queen-hearts", "king-hearts", "king-spades"]
    check_odds([moves[1] for moves in draws(state, 0, 200)], {f"deal {card}": 1 for card in others})


def test_at_chance_and_at_the_end():
    game = load("kuhn_poker")
    assert set(draws(game.new_initial_state(), 0, 2)) == {()}
    assert len(set(draws(after(game, "deal king"), 1, 30))) == 3
    assert len(set(draws(after(game, "deal king", "deal jack", "bet", "fold"), 0, 20))) == 2
    assert len(set(draws(after(game, "deal king", "deal jack", "bet", "call"), 0, 20))) == 1


def test_an_end_that_cannot_be_guessed_is_an_error_and_no_leak(monkeypatch):
    monkeypatch.setattr(resampling, "DRAWS", 2)
    game = game_of("""
        state: {code: {type: 0..99999999, seen_by: nobody}}
        actions: {roll: {with: n in 0..99, seen_by: nobody, do: code = 100 * code + n}, go: {}}
        setup: [{chance: roll, times: 4}]
        end: [{when: true, winner: red}]
        payoff: code
    """)
    with pytest.raises(gamedef.GamedefError, match="The end of a game may show too much"):
        draws(after(load(game), "roll 3", "roll 1", "roll 4", "roll 15", "go"), 0, 1)


def test_only_the_pending_picks_of_others_change():
    game = load("goofspiel", players=3, options={"ranks": 4})
    played = ["reveal 1", "bid 1", "bid 2", "bid 3", "reveal 2", "bid 4", "bid 4"]
    state = after(game, *played)
    check_odds(draws(state, 1, 90), {(*played[:5], f"bid {card}", "bid 4"): 1 for card in (2, 3, 4)})
    assert len(set(draws(state, 2, 90))) == 9


def test_without_secrets_it_is_a_copy():
    state = after(load("tic_tac_toe"), "place b2")
    other = state.resample_from_infostate(0, pyspiel.UniformProbabilitySampler(0.0, 1.0))
    other.apply_action(0)
    assert (state.history(), other.history()) == ([4], [4, 0])
    with pytest.raises(gamedef.GamedefError, match="there is no player -1"):
        state.resample_from_infostate(-1, random.random)


@pytest.mark.parametrize(("name", "moves"), [("hearts", 64), ("court_letter", 36)])
def test_a_draw_depends_only_on_what_is_seen_and_on_the_sampler(monkeypatch, name, moves):
    monkeypatch.setattr(samples, "FIRST_REACH", 8)  # so that the oldest guesses leave the window
    rng, state = random.Random(2), load(name, max_moves=moves + 1).new_initial_state()
    for number in range(moves):
        state.apply_action(rng.choice(state.legal_actions()))
        if number > moves - 12:  # for hearts, this takes in the picks
            twin = state.resample_from_infostate(2, rng.random)
    found = draws(state, 2, 3)
    assert len({*found, tuple(str(state).splitlines())}) == 4
    draws(state.get_game().new_initial_state(), 2, 1)  # it forgets the game
    assert twin.history() != state.history()
    assert draws(pickle.loads(pickle.dumps(twin)), 2, 3) == found


@pytest.mark.parametrize(("card", "answer"), [("king", "call"), ("jack", "fold")])
def test_openspiels_bot_answers_a_bet(card, answer):
    game, rng = load("kuhn_poker"), np.random.RandomState(0)
    bot = ismcts.ISMCTSBot(game, mcts.RandomRolloutEvaluator(1, rng), 2, 40, random_state=rng)
    state = after(game, "deal queen", f"deal {card}", "bet")
    assert state.action_to_string(bot.step(state)) == answer
