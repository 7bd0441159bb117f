"""What the adapters promise holds on random well-typed definitions too. GAMEDEF_BATCH=50 tries fifty times as many."""

from contextlib import suppress

import numpy as np
import pytest

import gamedef
from gamedef.adapters.numbering import Numbering
from gamedef.adapters.observations import Encoder
from gamedef.adapters.payoffs import payoffs_of
from gamedef.game import unwrap_game
from tests.adapters.support import random_states, transcript
from tests.classics.odds import BATCH
from tests.native.generator.games import Generated
from tests.native.generator.trees import as_yaml
from tests.support import game_of


@pytest.mark.parametrize("seed", range(8 * BATCH))
def test_numbers_observations_and_payoffs(seed):
    game = game_of(as_yaml(Generated(seed).document))
    numberings = {chance: Numbering(game, chance) for chance in (False, True)}
    encoder, payoffs = Encoder(game), payoffs_of(unwrap_game(game).program)
    low, high = encoder.bounds()
    assert len(encoder.names()) == encoder.shape[-1]
    with suppress(gamedef.RuleFault):
        for state in random_states(game, 4, 40):
            numbering = numberings[state.to_move == gamedef.CHANCE]
            assert [numbering.move(number) for number in numbering.legal(state)] == state.moves()
            seen = encoder.observe(state, 0)
            assert np.all((low <= seen) & (seen <= high))
            if state.result:
                returns = state.result.returns
                assert payoffs.low <= min(returns) and max(returns) <= payoffs.high
                assert not payoffs.zero_sum or sum(returns) == 0
                assert not payoffs.identical or len(set(returns)) == 1


@pytest.mark.parametrize("seed", range(5 * BATCH))
def test_a_batch_is_the_same_on_both_engines(seed):
    text = as_yaml(Generated(seed).document)
    native, interpreted = (
        transcript(game_of(text, engine=engine), 3, 25, max_moves=20) for engine in ("native", "interpreter")
    )
    # Native code may miss a fault in work that it skips.
    assert native[: len(interpreted) - 1] == interpreted[:-1] and (native == interpreted or "E6" in interpreted[-1])
