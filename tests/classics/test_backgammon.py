"""OpenSpiel moves two checkers in one action, so each of its actions is compared with up to two of our moves."""

from collections import Counter

import pyspiel
import pytest

import gamedef
from tests.classics.odds import random_generators, same_choice, seat

BAR, PASS = 100, -1
UNEQUAL = [roll for low in range(1, 7) for high in range(low + 1, 7) for roll in ((low, high), (high, low))]
ROLLS = UNEQUAL + [(face, face) for face in range(1, 7)]


def roll_number(move):
    # OpenSpiel's first player starts after an even outcome, which it lists with the lower die first.
    return ROLLS.index(move.args[::-1])


def their_plays(theirs):
    """Each legal action, by the words of our moves."""
    player, plays = theirs.current_player(), {}
    for action in theirs.legal_actions():
        words = []
        for step in theirs.spiel_move_to_checker_moves(player, action):
            if step.pos != PASS:
                origin = (25, 0)[player] if step.pos == BAR else 24 - step.pos
                target = origin + (-step.num, step.num)[player]
                source = "bar" if step.pos == BAR else f"p{origin}"
                words.append(f"move {source} {f'p{target}' if 1 <= target <= 24 else 'off'}")
        plays[tuple(words)] = action
    return plays


def our_plays(ours, player, most=2):
    if not most or ours.to_move != player:
        return {(): ours}
    if [str(move) for move in ours.moves()] == ["pass"]:
        return {(): ours.play("pass")}
    return {
        (str(move), *rest): state
        for move in ours.moves()
        for rest, state in our_plays(ours.play(move), player, most - 1).items()
    }


def is_last_off(play, state):
    return len(play) == 1 and state.result is not None


def assert_same_board(game, ours, theirs):
    board = ours.view(None)["board"]
    for player, name in enumerate(game.players):
        counts = [board.get(f"p{24 - place}", []).count(f"checker-{name}") for place in range(24)]
        assert counts == [theirs.board(player, place) for place in range(24)], ours.history()


@pytest.mark.parametrize(
    ("scoring", "scoring_type", "stakes", "games"),
    [
        ("single", "winloss_scoring", {1}, 6),
        ("gammons", "enable_gammons", {1, 2}, 6),
        ("backgammons", "full_scoring", {1, 2, 3}, 12),
    ],
)
def test_lock_step(scoring, scoring_type, stakes, games):
    game = gamedef.load("backgammon", options={"scoring": scoring}, engine="native")
    peer = pyspiel.load_game("backgammon", {"scoring_type": scoring_type, "max_player_turns": 10**5})
    won = Counter()
    for rng in random_generators(games):
        ours, theirs = game.start(), peer.new_initial_state()
        while not theirs.is_terminal():
            if theirs.is_chance_node():
                move, action = rng.choice(same_choice(game, ours, theirs, roll_number))
                ours, theirs = ours.play(move), theirs.child(action)
                assert seat(game, ours) == theirs.current_player()
                continue
            # If a double is blocked after two moves, OpenSpiel asks for a pass, and our turn is simply over.
            expected, found = their_plays(theirs), our_plays(ours, game.players[theirs.current_player()])
            # OpenSpiel makes the last checker use both dice if it can. Here it may also go straight off.
            found = {play: state for play, state in found.items() if play in expected or not is_last_off(play, state)}
            assert found.keys() == expected.keys(), ours.history()
            play = rng.choice(list(found))
            ours, theirs = found[play], theirs.child(expected[play])
            assert_same_board(game, ours, theirs)
        assert list(ours.result.returns) == theirs.returns()
        won[max(ours.result.returns)] += 1
    assert set(won) == stakes
