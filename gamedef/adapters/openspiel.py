"""Any definition as an OpenSpiel game. Importing this registers the game `gamedef`, which serialising needs.

Stored pickles and serialised states name `_created`, `_deserialised`, and a state's `_moment` and `_player`.
"""

import base64
import json
import zlib
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from functools import cached_property, lru_cache, partial
from math import prod
from typing import TYPE_CHECKING, Any, cast

from gamedef.adapters.common import DEFAULT_MAX_MOVES, move_limit, requires_extra, whole_number
from gamedef.dsl.reading.json_text import parse_json

with requires_extra("openspiel"):
    import pyspiel  # isort: skip
    import numpy as np

import gamedef
from gamedef.adapters.lengths import longest_game
from gamedef.adapters.numbering import Numbering
from gamedef.adapters.observations import Encoder
from gamedef.adapters.payoffs import payoffs_of
from gamedef.adapters.recall import Moment
from gamedef.adapters.recall_tensor import MAX_SIZE, RecallEncoder
from gamedef.dsl import limits
from gamedef.dsl.diagnostics import printable
from gamedef.dsl.reading.library import shipped
from gamedef.errors import GamedefError, IllegalMove, RuleFault, UsageError
from gamedef.game import Source, loaded_game
from gamedef.runtime.game import LoadedGame, load_game, rebuild

if TYPE_CHECKING:
    from gamedef.adapters.resampling import Resampler

__all__ = ["load"]
Parameters = dict[str, Any]
Parts = dict[str, Any]  # a tensor's arrays, by name
# The defaults. `options` is `name:value;…`, and `text` holds the compressed files of a definition that is not shipped.
PARAMETERS: Parameters = {
    "game": "",
    "players": 0,
    "options": "",
    "max_moves": DEFAULT_MAX_MOVES,
    "text": "",
    "engine": "auto",
}
CHANCE, TERMINAL = int(pyspiel.PlayerId.CHANCE), int(pyspiel.PlayerId.TERMINAL)
GameType = pyspiel.GameType


class NoTensor(UsageError, pyspiel.SpielError):  # type: ignore[misc]
    """Programs written for OpenSpiel's own games catch its error."""


def load(
    game: Source,
    players: int | None = None,
    options: Mapping[str, int | bool | str] | None = None,
    max_moves: int = DEFAULT_MAX_MOVES,
) -> "Game":
    """A `pyspiel.Game` for a shipped game, by its name, for any definition, by its path, or for a `gamedef.Game`."""
    limit, loaded = move_limit(max_moves), loaded_game(game, players, options)
    changed = [option for option in loaded.program.options.values() if option.value != option.default]
    parameters = {
        "players": len(loaded.players),
        "options": ";".join(f"{option.name}:{_option_text(option.value)}" for option in changed),
        "max_moves": limit,
        "engine": loaded.engine.choice,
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
        game = gamedef.load(given["game"], given["players"] or None, _parse_options(given["options"]), given["engine"])
        return load(game, max_moves=given["max_moves"])
    return _cached_game(**given)


@lru_cache(maxsize=8)
def _cached_game(game: str, players: int, options: str, max_moves: int, text: str, engine: str) -> "Game":
    """OpenSpiel loads the game for each state that it deserialises. The cache saves checking and compiling it."""
    if text:
        files = parse_json(zlib.decompress(base64.urlsafe_b64decode(text + "==")))
        loaded = rebuild(tuple((name, body) for name, body in files), players or None, _parse_options(options), engine)
    else:
        loaded = load_game(game, players or None, _parse_options(options), engine)
    given = {"game": game, "players": len(loaded.players), "options": options, "max_moves": max_moves, "text": text}
    given["engine"] = engine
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
        recall = RecallEncoder(game, encoder, choices)
        longest = min(max_moves, longest_game(program) or max_moves) if recall.most_moves() > 0 else max_moves
        has_tensor = longest <= recall.most_moves()
        game_type = _game_type(
            name,
            outcomes.size > 0,
            has_secrets,
            program.seating.counts,
            utility=utility,
            provides_information_state_tensor=has_tensor,
        )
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
        self._recall, self._longest, self._has_tensor = recall, longest, has_tensor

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

    def information_state_tensor_shape(self) -> list[int]:
        return [self.information_state_tensor_size()]

    def information_state_tensor_size(self) -> int:
        self._require_tensor()
        return self._recall.size(self._longest)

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
        if kind.perfect_recall:
            shapes = self._recall.shapes(self._longest) if self._has_tensor else {}
            return Observer(Moment.information_state, onlooker, shapes, self._recall.write)
        if kind.public_info:
            *board, planes = self._encoder.shape
            return Observer(
                Moment.observation, onlooker, {"observation": (planes, *board)}, partial(_observe, self._encoder)
            )
        return Observer(Moment.private_observation, onlooker, {})

    def _require_tensor(self) -> None:
        if self._has_tensor:
            return
        most, size = self._recall.most_moves(), self._recall.size(self._longest)
        advice = f"Load it with `max_moves={most}` or less" if most > 0 else "No `max_moves` is low enough"
        raise NoTensor(
            f"{self.get_type().long_name} has no information state tensor: for {self._longest:,} moves it would have "
            f"{size:,} numbers, and the limit is {MAX_SIZE:,}. {advice}. "
            "`observation_tensor` and `information_state_string` work at any length"
        )

    @cached_property
    def _resampler(self) -> "Resampler":
        from gamedef.adapters.resampling import Resampler  # the search takes a while to import

        return Resampler(self._start.state.game)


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

    def information_state_tensor(self, *arguments: Any, **named: Any) -> Any:
        self.get_game()._require_tensor()  # OpenSpiel would give an empty list
        return super().information_state_tensor(*arguments, **named)

    def resample_from_infostate(self, player_id: int, probability_sampler: Callable[[], float]) -> "State":
        """A state that the player cannot tell from this one. It depends on one number from the sampler."""
        game, seat = self.get_game(), whole_number(player_id)
        if seat is None or not 0 <= seat < game.num_players():
            raise UsageError(f"there is no player {player_id!r}: they are numbered from 0 to {game.num_players() - 1}")
        if not game._start.state.game.visibility.has_secrets:
            return cast(State, self.clone())
        known, seed = self._moment.lines(seat), int(probability_sampler() * 2**53)
        for moves in game._resampler.histories(self._moment, seat, seed):
            state = State(game)
            with suppress(RuleFault):
                for raw in moves:
                    numbering = game._outcomes if state._player == CHANCE else game._choices
                    state.apply_action(numbering.numbers.numbers([raw])[0])
                if state._moment.lines(seat) == known:
                    return state
        hint = ". The end of a game may show too much to be guessed" if self._moment.state.result else ""
        raise GamedefError(f"found no game that fits what player {seat} has seen of these {len(known) - 1} moves{hint}")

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


def _observe(encoder: Encoder, parts: Parts, moment: Moment, viewer: int | None) -> None:
    seen = encoder.observe(moment.state, viewer)
    parts["observation"][...] = seen.transpose(2, 0, 1) if seen.ndim > 1 else seen  # planes first


class Observer:
    """Gives OpenSpiel what a viewer knows as a string, and if there are `shapes`, as a tensor with those parts."""

    def __init__(
        self,
        to_text: Callable[[Moment, int | None], str],
        onlooker: bool,
        shapes: Mapping[str, tuple[int, ...]],
        write: Callable[[Parts, Moment, int | None], None] | None = None,
    ) -> None:
        self._to_text, self._onlooker, self._write = to_text, onlooker, write
        tensor, first = np.zeros(sum(map(prod, shapes.values())), np.float32), 0
        self.tensor = tensor if shapes else None
        self.dict: Parts = {}
        for name, shape in shapes.items():
            self.dict[name], first = tensor[first : first + prod(shape)].reshape(shape), first + prod(shape)

    def set_from(self, state: State, player: int) -> None:
        if self._write and self.dict:
            self._write(self.dict, state._moment, None if self._onlooker else player)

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
        provides_information_state_tensor=False,
        default_loadable=False,
    ),
    _GameFactory,
)
