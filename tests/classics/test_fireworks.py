import re
from itertools import accumulate

import pyspiel
import pytest

import gamedef
from gamedef.play.narration import story
from gamedef.runtime.game import load_game
from tests.classics.lockstep import differing_once
from tests.classics.odds import knowledge, random_generators, same_choice

COLOURS = ["red", "yellow", "green", "white", "blue"]
LETTERS = {colour: colour[0].upper() for colour in COLOURS}


def start(players, engine, hints=8, fuses=3):
    settings = {"players": players, "max_information_tokens": hints, "max_life_tokens": fuses}
    game = gamedef.load("fireworks", players, {"hints": hints, "fuses": fuses}, engine=engine)
    return game, pyspiel.load_game("hanabi", settings)


def choices(game, ours, theirs):
    players = game.players
    size = 5 if len(players) < 4 else 4

    def number(move):
        if move.action == "deal":
            colour, rank = move.args[0].split("-")
            return 5 * COLOURS.index(colour) + int(rank) - 1
        if move.action in ("discard", "play"):
            return size * (move.action == "play") + move.args[0] - 1
        who, about = move.args
        first = 2 * size + 5 * ((players.index(who) - players.index(ours.to_move)) % len(players) - 1)
        return first + (COLOURS.index(about) if move.action == "tell_colour" else 5 * (len(players) - 1) + about - 1)

    return same_choice(game, ours, theirs, number)


def short(card):
    colour, rank = card.split("-")
    return LETTERS[colour] + rank


def our_observation(game, ours, seat):
    state, hands = ours.view(game.players[seat])["state"], []
    for player in game.players[seat:] + game.players[:seat]:
        hand = state["hand"][player]
        cards = ["XX"] * hand["size"] if isinstance(hand, dict) else map(short, hand)
        hands.append(
            list(zip(cards, (set(map(short, told)) for told in state["may_be"][player].values()), strict=False))
        )
    numbers = [state["fuses_left"], state["hints_left"], *state["built"].values(), state["deck"]["size"]]
    return numbers, hands, sorted(map(short, state["discards"]))


def their_observation(theirs, seat):
    """A card's line is like `R4 || X4|RYGWB4`: the card, what it was called, and the colours and ranks it may have."""
    counters, rest = theirs.observation_string(seat).split("Hands:")
    rest, discards = rest.split("Discards:")
    hands = [
        [(card, {c + r for c in colours for r in ranks}) for card, colours, ranks in lines]
        for lines in (re.findall(r"(\w\w) \|\| \w\w\|([A-Z]+)(\d+)", hand) for hand in rest.split("-----"))
    ]
    numbers = [*re.findall(r"\d+", counters), re.search(r"Deck size: (\d+)", rest)[1]]
    return list(map(int, numbers)), hands, sorted(discards.split())


def peeking(ours, pairs):
    """The best moves for a player who looks at their own hand."""
    state = ours.view(None)["state"]
    cards = [card.split("-") for card in ours.eval("hand[me]")]
    gaps = [int(rank) - state["built"][colour] for colour, rank in cards]
    spare = [gap < 1 or cards.count(card) > 1 for gap, card in zip(gaps, cards, strict=True)]

    def worth(move):
        if move.action == "play":
            return 3 if gaps[move.args[0] - 1] == 1 else -9
        if move.action == "discard":
            return 2 if spare[move.args[0] - 1] else -(cards[move.args[0] - 1][1] == "5")
        return 1

    best = max(worth(move) for move, _ in pairs)
    return [pair for pair in pairs if worth(pair[0]) == best]


@pytest.mark.parametrize(
    ("players", "hints", "fuses", "engine"),
    [(2, 8, 3, "interpreter"), (3, 8, 3, "native"), (4, 2, 1, "interpreter"), (5, 12, 5, "interpreter")],
)
def test_lock_step(players, hints, fuses, engine):
    (game, peer), endings = start(players, engine, hints, fuses), set()
    for at, rng in enumerate(random_generators(6)):
        ours, theirs = game.start(), peer.new_initial_state()
        while not theirs.is_terminal():
            pairs = choices(game, ours, theirs)
            if at % 3 and not theirs.is_chance_node():
                pairs = peeking(ours, pairs)
            elif at % 3 == 2:  # low cards come first too, so that the show is perfect
                pairs = sorted(pairs, key=lambda pair: pair[1] % 5)[:8]
            move, action = rng.choice(pairs)
            ours = ours.play(move)
            theirs.apply_action(action)
            if not theirs.is_chance_node():
                seat = rng.randrange(players)
                assert our_observation(game, ours, seat) == their_observation(theirs, seat), ours.history()
        assert list(ours.result.returns) == theirs.returns()
        assert ours.result.winners == (game.players if theirs.returns()[0] == 25 else ())
        endings.add((ours.result.reason, bool(ours.result.winners)))
    assert endings == {("blown up", False), ("show over", False), ("show over", True)}


def test_a_changed_card_shows_to_the_same_players():
    """OpenSpiel has no information state here, so what a player knows is every observation so far."""
    (game, peer), verdicts = start(3, "interpreter", fuses=5), set()
    for rng in random_generators(12):
        alike, starts = [True] * 3, [peer.new_initial_state() for _ in range(2)]
        for _, ours, theirs in differing_once(game, choices, starts, rng, 40):
            if theirs[0].is_chance_node() or theirs[1].is_chance_node():
                continue
            for seat, player in enumerate(game.players):
                alike[seat] &= theirs[0].observation_string(seat) == theirs[1].observation_string(seat)
                assert (knowledge(ours[0], player) == knowledge(ours[1], player)) == alike[seat]
            verdicts.update(alike)
    assert verdicts == {True, False}


def test_the_log_tells_a_player_what_their_cards_are_only_when_they_may_know():
    game, hands = load_game("fireworks", 2, engine="interpreter"), "red-1 red-2 blue-2 green-5 white-1"
    deal = [f"deal {card}" for card in f"{hands} yellow-1 yellow-2 yellow-3 yellow-4 yellow-5".split()]
    moves = ["tell_number bob 4", "tell_colour ann red", "play 3", "deal blue-1", "discard 1", "deal white-5", "play 1"]
    states = accumulate(deal + moves, lambda state, move: state.play(move), initial=game.start())
    assert [str(event) for event in story([None, *states], "ann", False)] == [
        "Each player is dealt 5 cards.",
        *("ann gives bob a hint about 4s.", "bob's card 4 is a 4."),
        *("bob gives ann a hint about red.", "ann's cards 1 and 2 are red."),
        *("ann plays card 3.", "The blue 2 does not fit, so a fuse burns.", "ann draws a card."),
        *("bob discards card 1.", "The yellow 1 is thrown away.", "bob draws a white 5."),
        *("ann plays card 1.", "The red 1 fits."),
    ]
