"""Any definition as a PettingZoo environment."""

import io
import random
from collections.abc import Mapping
from functools import cached_property
from typing import Any

from gamedef.adapters.common import DEFAULT_MAX_MOVES, move_limit, requires_extra, whole_number

with requires_extra("pettingzoo"):
    import numpy as np
    from numpy.typing import NDArray
    from pettingzoo import AECEnv  # isort: skip
    from gymnasium import logger, spaces

from gamedef.adapters.parallel import ParallelEnvironment
from gamedef.adapters.shared import SharedGame, shared_game
from gamedef.adapters.spaces import Discrete
from gamedef.dsl.diagnostics import listing, printable
from gamedef.errors import UsageError
from gamedef.game import Game, Source, loaded_game
from gamedef.runtime.chance import draw_move, from_generator
from gamedef.runtime.game import GameState
from gamedef.state import CHANCE, State, unwrap_state

__all__ = ["env", "parallel_env"]
RENDER_MODES = ("ansi", "human", "rgb_array")


def env(
    game: Source,
    players: int | None = None,
    options: Mapping[str, int | bool | str] | None = None,
    render_mode: str | None = None,
    max_moves: int = DEFAULT_MAX_MOVES,
) -> "Environment":
    """An environment for a shipped game, by its name, for any definition, by its path, or for a `Game`."""
    if render_mode is not None and render_mode not in RENDER_MODES:
        raise UsageError(f"there is no render mode {render_mode!r}: choose from {listing(RENDER_MODES)}")
    return Environment(shared_game(game, players, options), render_mode, move_limit(max_moves))


def parallel_env(
    game: Source,
    players: int | None = None,
    options: Mapping[str, int | bool | str] | None = None,
    render_mode: str | None = None,
    max_moves: int = DEFAULT_MAX_MOVES,
) -> ParallelEnvironment:
    """As `env`, but all the picks of a `together` phase are one step."""
    loaded = loaded_game(game, players, options)
    if not loaded.visibility.has_picks:
        raise UsageError(f"players take turns in {printable(loaded.name)}, which has no `together` phase: use `env`")
    return ParallelEnvironment(env(Game(loaded), render_mode=render_mode, max_moves=max_moves))


class Environment(AECEnv):  # type: ignore[misc]
    """The agents are the players. Chance moves are drawn between their steps.

    Stored pickles name this class and its attributes, which therefore hold the public `Game` and `State`.
    """

    def __init__(self, shared: SharedGame, render_mode: str | None, max_moves: int) -> None:
        super().__init__()
        game = shared.game
        self._shared, self._game, self._max_moves = shared, game, max_moves
        self._numbering, self._encoder = shared.numbering, shared.encoder
        self._rng = random.Random()
        self._now: GameState | None = None
        self._moves = 0
        self._waiting_for: str | None = None  # the agent to move, unless the game is over or truncated
        self.render_mode = render_mode
        self.metadata = {
            "name": printable(game.name),
            "render_modes": list(RENDER_MODES),
            "is_parallelizable": False,
            "render_fps": 2,
        }
        self.possible_agents = list(game.players)
        low, high = self._encoder.bounds()
        self.action_spaces = {agent: Discrete(self._numbering.size) for agent in game.players}
        self.observation_spaces = {
            agent: spaces.Dict(
                observation=spaces.Box(low, high, dtype=np.float32),
                action_mask=spaces.Box(0, 1, (self._numbering.size,), np.int8),
            )
            for agent in game.players
        }

    def __getstate__(self) -> dict[str, Any]:
        stored = {name: value for name, value in vars(self).items() if name not in ("_shared", "_now")}
        return stored | {"_state": self._now and State(self._game, self._now)}

    def __setstate__(self, stored: dict[str, Any]) -> None:
        self.__dict__.update(stored, _shared=shared_game(stored["_game"]))
        self._now = (state := self.__dict__.pop("_state")) and unwrap_state(state)

    def observation_space(self, agent: str) -> spaces.Space[Any]:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Space[Any]:
        return self.action_spaces[agent]

    @cached_property
    def feature_names(self) -> tuple[str, ...]:
        """The name of each index along an observation's last axis."""
        return self._encoder.names()

    def action_to_string(self, action: int) -> str:
        return str(self._numbering.move(action))

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        """`options` is ignored: a game's options determine its spaces, so they are given to `env`."""
        if seed is not None:
            if (number := whole_number(seed)) is None:
                raise UsageError(f"a seed is a whole number, not {seed!r}")
            self._rng.seed(number)
        self.agents = list(self.possible_agents)
        self.rewards = dict.fromkeys(self.agents, 0.0)
        self._cumulative_rewards = dict.fromkeys(self.agents, 0.0)
        self.terminations = dict.fromkeys(self.agents, False)
        self.truncations = dict.fromkeys(self.agents, False)
        self.infos: dict[str, dict[str, Any]] = {agent: {} for agent in self.agents}
        self._advance(self._shared.loaded.start(), 0)

    def step(self, action: int | None) -> None:
        state = self._now or self._current()
        if not self.agents:
            logger.warn("step() was called after every agent had finished: call reset()")
        elif self.terminations[self.agent_selection] or self.truncations[self.agent_selection]:
            self._was_dead_step(action)
        else:
            self._advance(self._numbering.play(state, action), self._moves + 1)

    def observe(self, agent: str) -> dict[str, Any]:
        state, is_to_move, shared = self._now or self._current(), agent == self._waiting_for, self._shared
        seat = state.me if is_to_move else state.game.viewer(agent)
        if type(state.handle) is bytes and seat is not None and (viewer := shared.compiled or shared.viewer()):
            return viewer.view(state.handle, seat, is_to_move)
        mask = np.zeros(self._numbering.size, np.int8)
        mask.put(self._numbering.legal(state) if is_to_move else [], 1)
        return {"observation": self._encoder.observe(state, seat), "action_mask": mask}

    def state(self) -> NDArray[np.float32]:
        """The whole state, with every secret."""
        return self._shared.referee_encoder.observe(self._current(), None)

    @cached_property
    def state_space(self) -> spaces.Box:
        return spaces.Box(*self._shared.referee_encoder.bounds(), dtype=np.float32)

    def render(self) -> str | NDArray[np.uint8] | None:
        """Draws what an onlooker sees."""
        if self.render_mode is None:
            logger.warn("render() draws nothing unless env() is given a render_mode")
            return None
        if self.render_mode == "rgb_array":
            from gamedef.adapters.frames import frame_of

            return frame_of(self._current())
        from rich.console import Console

        from gamedef.render import picture_of
        from gamedef.render.terminal import draw

        screen = draw(picture_of(self._current(), None))
        if self.render_mode == "human":
            Console().print(screen)
            return None
        Console(file=(text := io.StringIO()), width=80, color_system=None, force_jupyter=False).print(screen)
        return text.getvalue()

    def close(self) -> None:
        """Nothing is held open."""

    def _current(self) -> GameState:
        if self._now is None:
            raise UsageError("there is no game yet: call reset() first")
        return self._now

    def _advance(self, state: GameState, moves: int) -> None:
        """Plays any chance moves, and makes the result the current state. `moves` counts the moves so far."""
        while (mover := state.to_move) == CHANCE and moves < self._max_moves:
            raw = draw_move(state.legal, from_generator(self._rng))
            state, moves = state.play_legal(raw), moves + 1
        self._now, self._moves = state, moves
        self._waiting_for = mover if moves < self._max_moves else None
        if mover is None and (result := state.result):
            self.rewards = dict(zip(self.agents, map(float, result.returns), strict=True))
            self._accumulate_rewards()
            self.terminations = dict.fromkeys(self.agents, True)
        elif self._waiting_for is None:
            self.truncations = dict.fromkeys(self.agents, True)
        self.agent_selection = self._waiting_for or self.agents[0]
        if self.render_mode == "human":
            self.render()
