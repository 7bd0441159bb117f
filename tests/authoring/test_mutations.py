"""Whatever is done to a shipped definition, it loads and plays, or gives an error with a place.

For a long batch, set GAMEDEF_MUTATIONS to the number of tries at each level.
"""

import os
from functools import cache
from pathlib import Path
from random import Random

import pytest
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st

import gamedef
from gamedef.dsl import limits
from gamedef.dsl.load import load_definition
from gamedef.dsl.reading.library import shipped
from gamedef.dsl.reading.printer import to_yaml
from gamedef.dsl.warnings import warnings_of
from gamedef.play.narration import story
from gamedef.render import picture_of
from gamedef.render.svg import picture_svg
from gamedef.render.terminal import draw
from gamedef.runtime.game import rebuild
from tests.authoring.mutating import LEVELS

TRIES = int(os.environ.get("GAMEDEF_MUTATIONS", 35))
MOVES = 12
MARKET = str(Path(__file__).with_name("market.yaml"))


@cache
def whole_text(name):
    document = load_definition(name).document
    return to_yaml(document) if len(document.files) > 1 else document.files[0][1]


def assert_placed(diagnostics):
    assert diagnostics
    for found in diagnostics:
        assert found.file == "game.yaml" and 1 <= found.line <= len(found.span.file.lines), str(found)
        assert f"game.yaml:{found.line}:{found.column}" in str(found)


def load_and_play(text, rng):
    """The code of the first error, or None."""
    try:
        game = rebuild((("game.yaml", text),), None, None, "interpreter")
        if warnings := warnings_of(game.definition):
            assert_placed(warnings)
        states = [None, state := game.start()]
        for _ in range(MOVES):
            if state.result or len(state.legal) > 5_000:
                break
            states.append(state := state.play(rng.choice(state.moves())))
            state.view(rng.choice(game.players))
        assert all(map(str, story(states, rng.choice(game.players))))
        picture = picture_of(state, game.players[0])
        assert draw(picture) and picture_svg(picture)
    except gamedef.DefinitionError as error:
        assert_placed(error.diagnostics)
        return error.diagnostics[0].code
    except gamedef.RuleFault as fault:
        assert_placed([fault.diagnostic])
        return fault.diagnostic.code
    return None


def test_the_game_with_every_key_is_sound_until_it_is_mutated():
    assert warnings_of(load_definition(MARKET)) == []
    assert load_and_play(whole_text(MARKET), Random(0)) is None


@pytest.mark.parametrize(
    ("level", "games"),
    [
        *(pytest.param(level, list(shipped()), id=level) for level in ("text", "yaml", "words")),
        *(pytest.param(level, [MARKET], id=f"{level} of market") for level in ("yaml", "words", "placeholders")),
    ],
)
def test_mutated_definitions(level, games, monkeypatch):
    monkeypatch.setattr("gamedef.dsl.evaluator.WorkBudget.__init__.__defaults__", (limits.WORK // 50,))
    outcomes = set()

    @settings(
        max_examples=TRIES,
        derandomize=True,
        deadline=None,
        database=None,
        phases=[Phase.generate],
        suppress_health_check=list(HealthCheck),
    )
    @given(st.sampled_from(games), st.integers(0, 2**32))
    def check(name, seed):
        rng = Random(f"{name} {seed}")
        outcomes.add(load_and_play(LEVELS[level](whole_text(name), rng), rng))

    check()
    assert None in outcomes and len(outcomes) > 5
