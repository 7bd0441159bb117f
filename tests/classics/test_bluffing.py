"""Kuhn poker, Leduc poker and liar's dice against OpenSpiel."""

import pyspiel
import pytest

import gamedef
from tests.classics.odds import assert_same_partition, knowledge, play_out, random_generators, whole_tree

RANKS = ["jack", "queen", "king"]


def kuhn_number(move):
    return RANKS.index(move.args[0]) if move.args else int(move.action in ("bet", "call"))


def leduc_number(move):
    if not move.args:
        return {"fold": 0, "check": 1, "call": 1, "raise": 2}[move.action]
    rank, suit = move.args[0].split("-")
    return 2 * RANKS.index(rank) + (suit == "spades")


def liars_numbers(dice, sides):
    def number(move):
        if move.action == "challenge":
            return 2 * dice * sides
        return move.args[-1] - 1 + (sides * (move.args[0] - 1) if move.action == "bid" else 0)

    return number


@pytest.mark.parametrize(
    ("name", "options", "parameters", "number", "information_states"),
    [
        ("kuhn_poker", {}, {}, kuhn_number, 12),
        ("leduc_poker", {}, {}, leduc_number, 936),
        # A face, and any subset of the 2 * sides bids.
        ("liars_dice", {"sides": 2}, {"dice_sides": 2}, liars_numbers(1, 2), 2 * 2**4),
        ("liars_dice", {"sides": 4}, {"dice_sides": 4}, liars_numbers(1, 4), 4 * 2**8),
    ],
)
def test_the_whole_tree_and_what_each_player_knows(name, options, parameters, number, information_states):
    game, peer = gamedef.load(name, options=options), pyspiel.load_game(name, parameters)
    tree = whole_tree(game, game.start(), peer.new_initial_state(), number)
    decisions = [(ours, theirs) for ours, theirs in tree if not theirs.is_chance_node()]
    for seat, player in enumerate(game.players):
        assert_same_partition(
            (knowledge(ours, player), theirs.information_state_string(seat)) for ours, theirs in decisions
        )
    assert len({(ours.to_move, *ours.history(ours.to_move)) for ours, _ in decisions}) == information_states


@pytest.mark.parametrize("name", ["kuhn_poker", "leduc_poker"])
def test_the_cards_are_turned_up_at_a_showdown_and_at_no_other_time(name):
    game, showdowns = gamedef.load(name), 0
    pending = [game.start()]
    while pending:
        state = pending.pop()
        pending += map(state.play, state.moves()[: 2 if state.to_move == gamedef.CHANCE else None])
        is_showdown = bool(state.result) and state.history()[-1] != "fold"
        showdowns += is_showdown
        for viewer in (*game.players, None):
            seen = [player for player, card in state.view(viewer)["state"]["hand"].items() if card != "?"]
            assert seen == [player for player in game.players if is_showdown or player == viewer]
    assert showdowns > 10


@pytest.mark.parametrize("name", ["kuhn_poker", "leduc_poker"])
def test_a_variant_may_still_do_without_folding(name, tmp_path):
    actions = "[check, bet, call]" if name == "kuhn_poker" else "[check, raise, call]"
    text = f"extends: {name}\nactions: {{fold: null}}\nturn: [choose: {actions}]\nend: {{fold: null}}\n"
    (tmp_path / "variant.yaml").write_text(text)
    assert gamedef.load(tmp_path / "variant.yaml").players == ("opener", "dealer")


@pytest.mark.parametrize(("dice", "sides"), [(1, 6), (2, 3), (5, 6), (6, 12)])
def test_the_first_round_of_liars_dice_is_openspiels_game(dice, sides):
    game = gamedef.load("liars_dice", options={"dice": dice, "sides": sides}, engine="interpreter")
    peer = pyspiel.load_game("liars_dice", {"numdice": dice, "dice_sides": sides})
    for rng in random_generators(60):
        theirs = peer.new_initial_state()
        ours = play_out(game, game.start(), theirs, liars_numbers(dice, sides), rng)
        assert [1 if ours.eval(f"left[{player}]") == dice else -1 for player in game.players] == theirs.returns()
        assert (ours.result and list(ours.result.returns)) == (theirs.returns() if dice == 1 else None)


@pytest.mark.parametrize(("players", "dice", "sides"), [(2, 5, 6), (3, 1, 2), (6, 6, 12)])
def test_liars_dice_goes_on_until_one_player_has_dice(players, dice, sides):
    game = gamedef.load("liars_dice", players, {"dice": dice, "sides": sides}, engine="interpreter")
    for rng in random_generators(2):
        state, left, opener = game.start(), dict.fromkeys(game.players, dice), 0
        while sum(map(bool, left.values())) > 1:
            rolled = []
            for _ in range(sum(left.values())):
                assert state.to_move == gamedef.CHANCE
                rolled.append(rng.randint(1, sides))
                state = state.play(f"roll {rolled[-1]}")
            order = [player for player in game.players[opener:] + game.players[:opener] if left[player]]
            bids = [(quantity, face) for quantity in range(1, len(rolled) + 1) for face in range(1, sides + 1)]
            made = sorted(rng.sample(bids, rng.randint(1, 4)))
            for at, (quantity, face) in enumerate(made):
                assert state.to_move == order[at % len(order)]
                state = state.play(f"bid {quantity} {face}")
                assert [move.args for move in state.moves()] == [*(bid for bid in bids if bid > made[at]), ()]
            true = sum(die in (face, sides) for die in rolled) >= quantity
            loser = order[(len(made) - (not true)) % len(order)]
            left[loser] -= 1
            state, opener = state.play("challenge"), game.players.index(loser)
        assert state.result.winners == tuple(player for player in left if left[player])
