"""Any definition as an OpenSpiel game. Importing this registers the game `gamedef`, which serialising needs.

Stored pickles and serialised states name `_created`, `_deserialised`, and a state's `_moment` and `_player`.
"""

import base64
import json
import os
import zlib
from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache
from typing import Any

from gamedef.adapters.common import DEFAULT_MAX_MOVES, move_limit, requires_extra
from gamedef.dsl.reading.json_text import parse_json

with requires_extra("openspiel"):
    import pyspiel  # isort: skip
    import numpy as np

import gamedef
from gamedef.adapters.numbering import Numbering
from gamedef.adapters.observations import Encoder
from gamedef.adapters.payoffs import payoffs_of
from gamedef.adapters.recall import Moment
from gamedef.dsl import limits
from gamedef.dsl.diagnostics import printable
from gamedef.dsl.reading.library import shipped
from gamedef.errors import IllegalMove, UsageError
from gamedef.runtime.game import LoadedGame, load_game, rebuild

__all__ = ["load"]
Parameters = dict[str, Any]
# The defaults. `options` is `name:value;…`, and `text` holds the compressed files of a definition that is not shipped.
PARAMETERS: Parameters = {"game": "", "players": 0, "options": "", "max_moves": DEFAULT_MAX_MOVES, "text": ""}
CHANCE, TERMINAL = int(pyspiel.PlayerId.CHANCE), int(pyspiel.PlayerId.TERMINAL)
GameType = pyspiel.GameType


def load(
    game: str | os.PathLike[str],
    players: int | None = None,
    options: Mapping[str, int | bool | str] | None = None,
    max_moves: int = DEFAULT_MAX_MOVES,
) -> "Game":
    """A `pyspiel.Game` for a shipped game, by its name, or for any definition, by its path."""
    limit, loaded = move_limit(max_moves), load_game(game, players, options)
    changed = [option for option in loaded.program.options.values() if option.value != option.default]
    parameters = {
        "players": len(loaded.players),
        "options": ";".join(f"{option.name}:{_option_text(option.value)}" for option in changed),
        "max_moves": limit,
    }
    if isinstance(game, str) and game in shipped():
        return _created(parameters | {"game": game})
    # The parameters carry the definition's text, since its file may change, or be on another machine.
    packed = base64.urlsafe_b64encode(zlib.compress(json.dumps(loaded.definition.document.files).encode()))
    return _created(parameters | {"text": packed.decode().rstrip("=")})


def _created(parameters: Parameters) -> "Game":
    """The game for OpenSpiel's parameters. A `game` that is a path goes through `load`, to be replaced by its text."""
    given = PARAMETERS | parameters
    if not given["text"] and given["game"] not in shipped():
        return load(given["game"], given["players"] or None, _parse_options(given["options"]), given["max_moves"])
    return _cached_game(**given)


@lru_cache(maxsize=8)
def _cached_game(game: str, players: int, options: str, max_moves: int, text: str) -> "Game":
    """OpenSpiel loads the game for each state that it deserialises. The cache saves checking and compiling it."""
    if text:
        files = parse_json(zlib.decompress(base64.urlsafe_b64decode(text + "==")))
        loaded = rebuild(tuple((name, body) for name, body in files), players or None, _parse_options(options))
    else:
        loaded = load_game(game, players or None, _parse_options(options))
    given = {"game": game, "players": len(loaded.players), "options": options, "max_moves": max_moves, "text": text}
    return Game(loaded, {name: value for name, value in given.items() if value != PARAMETERS[name]})


def _option_text(value: int | bool | str) -> str:
    return str(value).lower() if isinstance(value, bool) else str(value)


def _parse_options(text: str) -> dict[str, str]:
    return {name: value for name, _, value in (pair.partition(":") for pair in text.split(";") if pair)}


def _game_type(name: str, has_chance: bool, has_secrets: bool, player_counts: Sequence[int], **others: Any) -> Any:
    chance_mode, information = GameType.ChanceMode, GameType.Information
    return GameType(
        short_name="gamedef",
        long_name=name,
        dynamics=GameType.Dynamics.SEQUENTIAL,
        chance_mode=chance_mode.EXPLICIT_STOCHASTIC if has_chance else chance_mode.DETERMINISTIC,
        information=information.IMPERFECT_INFORMATION if has_secrets else information.PERFECT_INFORMATION,
        reward_model=GameType.RewardModel.TERMINAL,
        min_num_players=player_counts[0],
        max_num_players=player_counts[-1],
        provides_information_state_string=True,
        provides_information_state_tensor=False,
        provides_observation_string=True,
        provides_observation_tensor=True,
        parameter_specification=PARAMETERS,
        **others,
    )


class Game(pyspiel.Game):  # type: ignore[misc]
    def __init__(self, game: LoadedGame, parameters: Parameters) -> None:
        program, has_secrets = game.program, game.visibility.has_secrets
        public = gamedef.Game(game)
        choices, outcomes, encoder = Numbering(public), Numbering(public, chance=True), Encoder(public)
        payoffs, max_moves = payoffs_of(program), move_limit(parameters.get("max_moves", DEFAULT_MAX_MOVES))
        utility = GameType.Utility.GENERAL_SUM
        if len(game.players) > 1 and (payoffs.zero_sum or payoffs.identical):
            utility = GameType.Utility.ZERO_SUM if payoffs.zero_sum else GameType.Utility.IDENTICAL
        name = " ".join(printable(game.name).split())
        game_type = _game_type(name, outcomes.size > 0, has_secrets, program.seating.counts, utility=utility)
        low, high = (payoffs.low, payoffs.high) if payoffs.low < payoffs.high else (-1, 1)  # they must differ
        info = pyspiel.GameInfo(
            num_distinct_actions=choices.size,
            max_chance_outcomes=outcomes.size,
            num_players=len(game.players),
            min_utility=low,
            max_utility=high,
            utility_sum=0.0 if utility == GameType.Utility.ZERO_SUM else None,
            max_game_length=max_moves,
        )
        super().__init__(game_type, info, parameters)
        self._parameters, self._max_moves, self._encoder = parameters, max_moves, encoder
        self._choices, self._outcomes = choices, outcomes
        self._start = Moment(game.start(), has_secrets)

    def __reduce__(self) -> tuple[Any, ...]:
        return _created, (self._parameters,)

    @property
    def feature_names(self) -> tuple[str, ...]:
        """The name of each index along an observation's first axis."""
        return self._encoder.names()

    def new_initial_state(self) -> "State":
        return State(self)

    def max_chance_nodes_in_history(self) -> int:
        return self._max_moves if self._outcomes.size else 0

    def make_py_observer(self, iig_obs_type: Any = None, params: Parameters | None = None) -> "Observer | None":
        """None for a type of observation that is not supported, as `open_spiel.python.observation` expects."""
        if isinstance(iig_obs_type, dict):  # OpenSpiel's C++ leaves out the type, and passes the parameters first
            iig_obs_type, params = None, iig_obs_type
        if params:
            raise UsageError(f"an observer takes no parameters, and was given {params}")
        kind = iig_obs_type or pyspiel.IIGObservationType(perfect_recall=False)
        if kind.private_info == pyspiel.PrivateInfoType.ALL_PLAYERS or kind.perfect_recall and not kind.public_info:
            return None
        onlooker = kind.private_info == pyspiel.PrivateInfoType.NONE
        if kind.perfect_recall:  # a history has no bound on its length, so it has no tensor
            return Observer(Moment.information_state, onlooker)
        if kind.public_info:
            return Observer(Moment.observation, onlooker, self._encoder)
        return Observer(Moment.private_observation, onlooker)


class State(pyspiel.State):  # type: ignore[misc]
    """OpenSpiel copies and pickles every attribute, so there are few, and each is immutable."""

    def __init__(self, game: Game) -> None:
        super().__init__(game)
        self._set_moment(game._start, game)

    def __reduce__(self) -> tuple[Any, ...]:
        return _deserialised, (self.get_game(), self.serialize())

    def __str__(self) -> str:
        return "\n".join(self._moment.state.history())

    def current_player(self) -> int:
        return self._player

    def is_terminal(self) -> bool:
        return self._player == TERMINAL

    def returns(self) -> list[float]:
        state = self._moment.state
        result = state.result
        return list(map(float, result.returns)) if result else [0.0] * len(state.game.players)

    def chance_outcomes(self) -> list[tuple[int, float]]:
        if self._player != CHANCE:
            return []
        state = self._moment.state
        total, numbers = sum(state.legal.values()), self.get_game()._outcomes.legal(state)
        return sorted(zip(numbers, (weight / total for weight in state.legal.values()), strict=True))

    def _legal_actions(self, player: int) -> list[int]:
        return sorted(self.get_game()._choices.legal(self._moment.state))

    def _apply_action(self, action: int) -> None:
        if self._player == TERMINAL:
            raise IllegalMove(f"action {action} cannot be played: the game is over")
        game = self.get_game()
        numbering = game._outcomes if self._player == CHANCE else game._choices
        self._set_moment(self._moment.followed_by(numbering.play(self._moment.state, action)), game)

    def _action_to_string(self, player: int, action: int) -> str:
        game = self.get_game()
        return str((game._outcomes if player == CHANCE else game._choices).move(action))

    def _set_moment(self, moment: Moment, game: Game) -> None:
        self._moment, mover = moment, moment.state.to_move
        if mover is None or moment.move_count >= game._max_moves:
            self._player = TERMINAL
        else:
            self._player = CHANCE if mover == gamedef.CHANCE else moment.state.me


def _deserialised(game: Game, text: str) -> Any:
    return game.deserialize_state(text)


class Observer:
    """Gives OpenSpiel a viewer's observation as a string, and with an encoder, as a tensor too."""

    def __init__(
        self, to_text: Callable[[Moment, int | None], str], onlooker: bool, encoder: Encoder | None = None
    ) -> None:
        self._to_text, self._onlooker, self._encoder = to_text, onlooker, encoder
        self.tensor, self.dict = None, {}
        if encoder:
            self.dict["observation"] = np.zeros((encoder.shape[-1], *encoder.shape[:-1]), np.float32)  # planes first
            self.tensor = self.dict["observation"].reshape(-1)

    def set_from(self, state: State, player: int) -> None:
        if self._encoder:
            seen = self._encoder.observe(state._moment.state, None if self._onlooker else player)
            self.dict["observation"][...] = seen.transpose(2, 0, 1) if seen.ndim > 1 else seen

    def string_from(self, state: State, player: int) -> str:
        return self._to_text(state._moment, None if self._onlooker else player)


class _GameFactory:
    """OpenSpiel releases its factory after Python exits. That crashes with a function, but a class is never freed."""

    def __new__(cls, parameters: Parameters) -> Any:
        return _created(parameters)


pyspiel.register_game(
    _game_type(
        "A gamedef definition",
        has_chance=True,
        has_secrets=True,
        player_counts=(1, limits.PLAYERS),
        utility=GameType.Utility.GENERAL_SUM,
        default_loadable=False,
    ),
    _GameFactory,
)
