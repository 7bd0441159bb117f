import pyspiel
import pytest

import gamedef
from tests.classics.lockstep import differing_once
from tests.classics.odds import knowledge, random_generators, same_choice

RANKS = [*map(str, range(2, 11)), "jack", "queen", "king", "ace"]
SUITS = ["clubs", "diamonds", "hearts", "spades"]
COSTS = [2, 3, 4, 5, 6, 7, 50, 9, 10, 10, 10, 10, 1]
EIGHT, CARDS = RANKS.index("8"), 52


def number(move):
    if move.action == "name":
        return CARDS + 2 + SUITS.index(move.args[0])
    if not move.args:
        return CARDS + (move.action == "pass")
    rank, suit = move.args[0].split("-")
    return 4 * RANKS.index(rank) + SUITS.index(suit)


def start(players, draws):
    peer = pyspiel.load_game("crazy_eights", {"players": players, "max_draw_cards": draws})
    game = gamedef.load("crazy_eights", players, {"draws": draws}, engine="interpreter")
    return game, peer.new_initial_state().child(CARDS + players - 1)  # the last seat deals


def choices(game, ours, theirs):
    if ours.moves()[0].action != "turn_up":
        return same_choice(game, ours, theirs, number)
    # OpenSpiel turns up an eight too, puts it back and tries again.
    allowed = [action for action in theirs.legal_actions() if action // 4 != EIGHT]
    odds = {number(move): chance * len(allowed) for move, chance in ours.chances()}
    assert odds == dict.fromkeys(allowed, 1)
    return [(move, number(move)) for move in ours.moves()]


def hand(theirs, seat):
    """OpenSpiel's observation starts with each card's count, one-hot."""
    held = theirs.observation_tensor(seat)[1 : 2 * CARDS : 2]
    return [card for card in range(CARDS) if held[card]]


@pytest.mark.parametrize(("players", "draws"), [(5, 5), (2, 5), (3, 1), (4, 52), (2, 52)])
def test_lock_step(players, draws):
    game, dealt = start(players, draws)
    reasons = set()
    for rng in random_generators(24):
        ours, theirs, eager = game.start(), dealt.clone(), rng.random() < 0.5
        while not theirs.is_terminal():
            pairs = choices(game, ours, theirs)
            plays = [pair for pair in pairs if eager and pair[0].action == "play"]
            move, action = rng.choice(plays or pairs)
            ours = ours.play(move)
            theirs.apply_action(action)
        # OpenSpiel's own returns charge a low card its action number, so its hands are costed here.
        costs = [sum(COSTS[card // 4] for card in hand(theirs, seat)) for seat in range(players)]
        assert [-points for points in ours.result.returns] == costs
        cheapest = [player for player, cost in zip(game.players, costs, strict=True) if cost == min(costs)]
        assert list(ours.result.winners or game.players) == cheapest
        reasons.add(ours.result.reason)
    assert reasons == {"blocked", "last card played"}


def test_a_changed_card_shows_to_the_same_players():
    """OpenSpiel has no information state here, so what a player knows is every observation so far."""
    game, dealt = start(3, 5)
    verdicts = set()
    for rng in random_generators(12):
        alike, starts = [True] * 3, [dealt.clone(), dealt.clone()]
        for at, ours, theirs in differing_once(game, choices, starts, rng, 60):
            if ours[0].result:  # the returns tell something of every hand
                break
            if at < 15:  # OpenSpiel shows nothing until the deal is over
                continue
            for seat, player in enumerate(game.players):
                alike[seat] &= theirs[0].observation_string(seat) == theirs[1].observation_string(seat)
                assert (knowledge(ours[0], player) == knowledge(ours[1], player)) == alike[seat]
            verdicts.update(alike)
    assert verdicts == {True, False}
