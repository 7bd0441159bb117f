"""OpenSpiel throws several dice in one move and picks them up in one, so the games are compared between those."""

import re
from fractions import Fraction
from itertools import combinations_with_replacement

import pyspiel
import pytest

import gamedef
from tests.classics.odds import assert_same_shares, random_generators, seat

BOXES = [
    "ones",
    "twos",
    "threes",
    "fours",
    "fives",
    "sixes",
    "choice",
    "four_of_a_kind",
    "full_house",
    "little_straight",
    "big_straight",
    "yacht",
]
KEEP_ALL, FIRST_BOX = 0, 32


def throw(ours, theirs, faces):
    assert len(theirs.legal_actions()) == 6 ** len(faces)
    theirs.apply_action(sum((face - 1) * 6**at for at, face in enumerate(faces)))
    for face in faces:
        assert [(move.args, odds) for move, odds in ours.chances()] == [((n,), Fraction(1, 6)) for n in range(1, 7)]
        ours = ours.play(f"roll {face}")
    return ours


def totals(theirs):
    return [int(total) for total in re.findall(r"total: (\d+)", str(theirs))]


def rethrows(ours, picked=()):
    """Each choice of dice that can be thrown again, with the state after it."""
    for move in ours.moves():
        if move.action == "throw":
            yield picked, ours.play(move)
        elif move.action == "pick" and move.args >= picked[-1:]:
            yield from rethrows(ours.play(move), picked + move.args)


def test_every_hand_in_every_box():
    game, peer = gamedef.load("yacht"), pyspiel.load_game("yacht")
    for faces in combinations_with_replacement(range(1, 7), 5):
        theirs = peer.new_initial_state()
        ours = throw(game.start(), theirs, faces)
        theirs.apply_action(KEEP_ALL)
        for at, box in enumerate(BOXES):
            assert ours.play(f"score {box}").eval("total(red)") == totals(theirs.child(FIRST_BOX + at))[0], (faces, box)


@pytest.mark.parametrize(("players", "throws", "games"), [(2, 3, 6), (3, 1, 4), (6, 9, 1)])
def test_lock_step(players, throws, games):
    game = gamedef.load("yacht", players, {"throws": throws})
    peer = pyspiel.load_game("yacht", {"players": players, "rolls_per_turn": throws})
    for rng in random_generators(games):
        ours, theirs, picked = game.start(), peer.new_initial_state(), 5
        while not theirs.is_terminal():
            assert seat(game, ours) == theirs.current_player()
            ours = throw(ours, theirs, [rng.randint(1, 6) for _ in range(picked)])
            assert seat(game, ours) == theirs.current_player()
            dice = [int(face) for face in re.search("Dice: (.*)", str(theirs))[1].split()]
            masks = {
                tuple(sorted(face for at, face in enumerate(dice) if mask >> at & 1)): mask
                for mask in theirs.legal_actions()
                if KEEP_ALL < mask < FIRST_BOX
            }
            after = dict(rethrows(ours))
            assert after.keys() == masks.keys()
            scoring = theirs.child(KEEP_ALL) if masks else theirs
            boxes = [BOXES[action - FIRST_BOX] for action in scoring.legal_actions()]
            assert [move.args[0] for move in ours.moves() if move.action == "score"] == boxes
            if masks and rng.random() < 0.8:
                faces = rng.choice(list(masks))
                ours, theirs, picked = after[faces], theirs.child(masks[faces]), len(faces)
            else:
                box = rng.choice(boxes)
                ours, theirs, picked = ours.play(f"score {box}"), scoring.child(FIRST_BOX + BOXES.index(box)), 5
                assert [ours.eval(f"total({player})") for player in game.players] == totals(theirs)
        assert_same_shares(ours, theirs)
