import pytest

import gamedef
from gamedef.adapters.numbering import Numbering
from gamedef.game import unwrap_game
from tests.adapters.support import SHIPPED, random_states, written
from tests.support import after

SAMPLER = """
name: Sampler
players: {names: [ann, bob, cy], count: 2..3}
board: {grid: square, size: [3, 2]}
components: {pieces: [pawn], dice: {die: [2, 2, 5]}}
types: {mood: [calm, wild, odd]}
state: {purse: {type: 1..4, start: 2}}
actions:
  rest:
  roll: {with: face in die}
  unused: {with: c in cells}
  place: {with: "c in empty & row(1), m in [odd, calm, odd]"}
  pay: {with: "n in 1..purse, p in players - me"}
  flip: {with: "m in mood if m != wild"}
turn: [choose: [flip, pay, place, rest], chance: [roll, flip]]
end: [{when: turns > 3, winner: draw}]
"""


def words(numbering):
    return [str(numbering.move(number)) for number in range(numbering.size)]


def test_numbers_worked_by_hand(tmp_path):
    game = gamedef.load(written(tmp_path, SAMPLER))
    places = [f"place {cell} {mood}" for cell in ("a1", "b1", "c1", "a2", "b2", "c2") for mood in ("odd", "calm")]
    payments = [f"pay {n} {player}" for n in (1, 2, 3, 4) for player in ("ann", "bob")]
    flips = ["flip calm", "flip wild", "flip odd"]
    assert words(Numbering(game)) == ["rest", *places, *payments, *flips]
    assert words(Numbering(game, chance=True)) == ["roll 2", "roll 5", *flips]
    assert Numbering(game).legal(unwrap_game(game).start()) == [0, 1, 2, 3, 4, 5, 6, 14, 16, 21, 23]


@pytest.mark.parametrize(
    ("name", "size", "number", "move"),
    [
        ("tic_tac_toe", 9, 5, "place c2"),
        ("kuhn_poker", 4, 3, "fold"),
        ("rings", 4 + 4, 5, "rotate second"),
        ("liars_dice", 2 * 6 + 1, 8, "bid 2 3"),
        ("chess", 64 * 64 * (1 + 4 + 1 + 1), 12 * 64 + 28, "move e2 e4"),
    ],
)
def test_shipped_numbers_stay(name, size, number, move):
    numbering = Numbering(gamedef.load(name))
    assert (numbering.size, str(numbering.move(number))) == (size, move)


@pytest.mark.parametrize("name", SHIPPED)
def test_a_number_leads_back_to_its_move(name):
    game = gamedef.load(name, engine="interpreter")
    numberings = {chance: Numbering(game, chance) for chance in (False, True)}
    for state in random_states(game, 1, 80):
        numbering = numberings[state.to_move == gamedef.CHANCE]
        assert [numbering.move(number) for number in numbering.legal(state)] == state.moves()


def test_a_vast_space_is_refused_with_its_cause(tmp_path):
    text = SAMPLER.replace("[3, 2]", "[11, 11]").replace("  rest:", "  rest: {with: 'a in mine, b in mine, c in mine'}")
    with pytest.raises(gamedef.GamedefError, match=r"`rest` has 1,771,561 \(121 of `a` × 121 of `b` × 121 of `c`\)"):
        Numbering(gamedef.load(written(tmp_path, text)))


@pytest.mark.parametrize(
    ("number", "message"),
    [
        (4, "action 4, `place b2`, is not legal now: the legal actions are `0`, `1`, `2`, `3`, `5`"),
        (9, "there is no action 9: they are whole numbers from 0 to 8"),
        *[(wrong, "there is no action") for wrong in (-1, 1.0, "1", None, True)],
    ],
)
def test_a_wrong_number_is_told_why(number, message):
    game = gamedef.load("tic_tac_toe")
    with pytest.raises(gamedef.IllegalMove, match=message):
        Numbering(game).play(after(unwrap_game(game).start(), "place b2"), number)
