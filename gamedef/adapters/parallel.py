"""A PettingZoo parallel environment, in which all the picks of a `together` phase are one step."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import Any

from gamedef.adapters.common import requires_extra

with requires_extra("pettingzoo"):
    import numpy as np
    from pettingzoo import ParallelEnv  # isort: skip
    from gymnasium import logger

from gamedef.adapters.spaces import Discrete
from gamedef.dsl.diagnostics import listing
from gamedef.errors import IllegalMove, RuleFault, UsageError
from gamedef.runtime.game import GameState

ByAgent = dict[str, Any]


class LegalActions(Discrete):
    """Without a mask, `sample` draws a legal action. PettingZoo's own tests and examples give it none."""

    mask: Any = None

    def sample(self, mask: Any = None, probability: Any = None) -> Any:
        return super().sample(self.mask if mask is None and probability is None else mask, probability)


class ParallelEnvironment(ParallelEnv):  # type: ignore[misc]
    """Wraps an AEC environment. Outside a `together` phase, a step is one agent's move, and the others wait.

    Stored pickles name this class and its attributes.
    """

    def __init__(self, aec: Any) -> None:
        self._aec = aec
        self.metadata, self.render_mode = aec.metadata | {"is_parallelizable": True}, aec.render_mode
        self.possible_agents: list[str] = aec.possible_agents
        self.agents: list[str] = []
        self.observation_spaces = aec.observation_spaces
        self.action_spaces = {agent: LegalActions(aec.action_space(agent).n) for agent in self.possible_agents}

    def observation_space(self, agent: str) -> Any:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> LegalActions:
        return self.action_spaces[agent]

    @property
    def state_space(self) -> Any:
        return self._aec.state_space

    def state(self) -> Any:
        return self._aec.state()

    @property
    def feature_names(self) -> Any:
        return self._aec.feature_names

    def action_to_string(self, action: int) -> Any:
        return self._aec.action_to_string(action)

    def render(self) -> Any:
        return self._aec.render()

    def close(self) -> None:
        self._aec.close()

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> tuple[ByAgent, ByAgent]:
        self._aec.reset(seed, options)
        self.agents = list(self.possible_agents)
        return self._observe(), {agent: {} for agent in self.agents}

    def step(self, actions: Mapping[str, Any]) -> tuple[ByAgent, ByAgent, ByAgent, ByAgent, ByAgent]:
        """The action of an agent who has no choice is ignored, and may be left out."""
        aec = self._aec
        aec._current()  # raises before the first `reset`
        if not self.agents:
            logger.warn("step() was called after every agent had finished: call reset()")
            return {}, {}, {}, {}, {}
        self._check(actions)
        aec.render_mode = None  # or `human` would draw each pick
        try:
            for agent in self._choosers:
                if not self._is_over():  # `max_moves` may fall among the picks
                    aec.step(actions[agent])
        finally:
            aec.render_mode, observations = self.render_mode, self._observe()
        if self.render_mode == "human":
            self.render()
        infos: ByAgent = {agent: {} for agent in self.agents}
        if self._is_over():
            self.agents = []
        return observations, dict(aec.rewards), dict(aec.terminations), dict(aec.truncations), infos

    def _is_over(self) -> bool:
        return any(self._aec.terminations.values()) or any(self._aec.truncations.values())

    def _check(self, actions: Mapping[str, Any]) -> None:
        if not isinstance(actions, Mapping):
            raise UsageError(f"step() takes a dictionary with each agent's action, not {actions!r}")
        for agent in actions:
            if agent not in self.agents:
                raise UsageError(f"there is no agent {agent!r}: they are {listing(self.agents)}")
        for agent, legal in self._choosers.items():
            if (action := actions.get(agent)) is None:
                raise IllegalMove(f"{agent} has a choice, and was given no action")
            try:
                words = self.action_to_string(action)
            except IllegalMove as error:
                raise IllegalMove(f"for {agent}, {error}") from None
            if int(action) not in legal:
                raise IllegalMove(
                    f"action {action}, `{words}`, is not legal for {agent} now: the legal actions are {listing(legal)}"
                )

    def _observe(self) -> ByAgent:
        """Finds who has a choice. Each of them sees what the AEC environment would show them on their turn."""
        aec, now, observations = self._aec, self._aec._current(), {}
        turns = {} if self._is_over() else {state.game.players[state.me]: state for state in _turns(now)}
        self._choosers = {agent: sorted(aec._numbering.legal(state)) for agent, state in turns.items()}
        for seat, agent in enumerate(self.possible_agents):
            space = self.action_spaces[agent]
            space.mask = np.zeros(space.n, np.int8)
            space.mask[self._choosers.get(agent, [])] = 1
            seen = aec._encoder.observe(turns.get(agent, now), seat)
            observations[agent] = {"observation": seen, "action_mask": space.mask.copy()}
        return observations


def _turns(state: GameState) -> Iterator[GameState]:
    """A state for each player who is now to choose. No pick shows until the last, so any will do to reach the next."""
    yield state
    with suppress(RuleFault):  # one that the real picks meet too is raised when they are made
        while state.decision and state.decision.together:
            state = state.play_legal(next(iter(state.legal)))
            if not state.game.visibility.pending_picks(state.position):
                return
            yield state
