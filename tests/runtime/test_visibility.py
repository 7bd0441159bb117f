"""A built-in bot's input must tell two states apart exactly when its player's view and history do."""

from random import Random

import pytest

from gamedef.runtime.game import load_game
from gamedef.runtime.moves import oldest_first
from tests.support import after, loaded_game_of

SECRETS = """
    state:
      one: {type: 1..3, seen_by: nobody}
      few: {type: set of 1..3, per: player, seen_by: owner}
      many: {type: bag of 1..3, seen_by: nobody}
      row: {type: list of 1..3, max: 20, per: player, seen_by: owner}
    actions:
      hide: {with: n in 1..3, seen_by: me, do: [one = n, "few[me] = {n}", many += n, "row[me] += n"]}
      wait: {with: pace in 1..2}
      stay: {}
    turn:
      - {choose: hide, by: players}
      - {name: pause, when: last.n == 1, choose: wait}
      - {name: pause, when: last.n != 1, choose: wait}
      - {choose: [hide, stay], by: players, together: true}
    end: [{when: repeats(many) > 3 or turns >= 2, winner: draw}]
"""


def redacted(state, seat):
    viewpoint = state.viewpoint(seat)
    return viewpoint.redact(state.legal), tuple(viewpoint.history(oldest_first(state.latest)))


def test_states_that_look_alike_are_redacted_alike():
    game = loaded_game_of(SECRETS)
    one, other = after(game, "hide 3", "hide 1"), after(game, "hide 3", "hide 2")
    assert one.step != other.step and one.eval("last.n") != other.eval("last.n")
    assert redacted(one, 0) == redacted(other, 0) and redacted(one, 1) != redacted(other, 1)

    one, other = after(one, "wait 1", "hide 2", "stay"), after(other, "wait 1", "hide 2", "stay")
    assert one.position.logs != other.position.logs
    assert redacted(one, 0) == redacted(other, 0)


def test_a_pending_pick_is_left_out():
    picking = after(loaded_game_of(SECRETS), "hide 3", "hide 1", "wait 1")
    states = [picking.play(move) for move in picking.moves()]
    assert len({redacted(state, 1) for state in states}) == 1
    assert len({redacted(state, 0) for state in states}) == len(states)


@pytest.mark.parametrize("name", [None, "kuhn_poker", "liars_dice", "goofspiel", "crazy_eights"])
def test_redaction_tells_exactly_what_the_view_and_history_tell(name):
    game, rng = load_game(name) if name else loaded_game_of(SECRETS), Random(1)
    pairs, states = set(), set()
    for _ in range(60):
        state = game.start()
        while state.to_move and len(state.history()) < 16:
            for seat, player in enumerate(game.players):
                pairs.add((repr((state.view(player), state.history(player))), (seat, redacted(state, seat))))
                states.add((seat, *state.history()))
            state = state.play(rng.choice(state.moves()))
    assert len({seen for seen, _ in pairs}) == len({told for _, told in pairs}) == len(pairs) < len(states)
