import pytest

import gamedef
from tests.support import after


@pytest.mark.parametrize("who", ["easy", "medium", "hard"])
def test_every_level_takes_a_win_and_stops_one(who):
    game = gamedef.load("tic_tac_toe")
    threat = after(game, "place a1", "place b2", "place a2")
    assert str(gamedef.suggest(threat, who)) == "place a3"
    win = after(threat, "place c1")
    assert win.play(gamedef.suggest(win, who)).result.winners == ("cross",)


def test_a_seed_repeats_the_move_whatever_the_other_player_holds():
    game = gamedef.load("kuhn_poker")
    states = [after(game, "deal jack", f"deal {card}") for card in ("queen", "king")]
    first, second = ([str(gamedef.suggest(state, "mcts:3", seed)) for seed in range(30)] for state in states)
    assert first == second and set(first) == {"check", "bet"}


@pytest.mark.parametrize(
    ("moves", "arguments", "message"),
    [
        ([], {}, "chance's move"),
        (["deal jack", "deal king", "check", "check"], {}, "over"),
        (["deal jack", "deal king"], {"who": "human"}, "easy"),
        (["deal jack", "deal king"], {"who": None}, "`who`"),
        (["deal jack", "deal king"], {"seed": "1"}, "`seed`"),
    ],
)
def test_what_cannot_be_suggested(moves, arguments, message):
    with pytest.raises(gamedef.GamedefError, match=message):
        gamedef.suggest(after(gamedef.load("kuhn_poker"), *moves), **arguments)
