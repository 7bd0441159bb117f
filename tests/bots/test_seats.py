import pytest

from gamedef.bots.seats import BEST, assign, is_built_in
from gamedef.errors import UsageError
from gamedef.runtime.game import load_game
from tests.cli.driving import EXAMPLES


@pytest.fixture(scope="module")
def game():
    return load_game(EXAMPLES / "pig.yaml", players=3)


def test_a_human_has_the_first_seat_and_the_best_bot_the_rest(game):
    assert assign(game, {}) == {"red": "human", "blue": BEST, "green": BEST}


def test_a_named_seat_beats_all_in_either_order(game):
    for wanted in ({"blue": "human", "all": "random"}, {"all": "random", "blue": "human"}):
        assert assign(game, wanted) == {"red": "random", "blue": "human", "green": "random"}


@pytest.mark.parametrize(
    ("wanted", "valid"),
    [({"yellow": "human"}, "`red`, `blue`, `green`, `all`"), ({"red": "robot"}, "`human`, `easy`")],
)
def test_a_wrong_seat_names_the_valid_ones(game, wanted, valid):
    with pytest.raises(UsageError, match=valid):
        assign(game, wanted)


def test_only_our_own_players_are_built_in():
    assert [is_built_in(who) for who in ("human", "random", BEST, "my_bots:Mine", "")] == [
        True,
        True,
        True,
        False,
        False,
    ]
