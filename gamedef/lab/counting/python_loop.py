"""Plays a game from Python. It gives the same game and the same counts as the native loop, but any seat may think."""

from collections import Counter

from gamedef.bots.seats import AT_RANDOM
from gamedef.dsl.program import Fault
from gamedef.dsl.types import bits
from gamedef.lab.counting.counts import (
    CUT_OFF,
    MAX_GAME_MOVES,
    MAX_TURN_MOVES,
    POINT,
    BatchCounts,
    BotSeat,
    CountColumn,
    MadeColumn,
    measure_calls,
)
from gamedef.native.layout import NONE
from gamedef.native.splitmix import SplitMix64
from gamedef.play.match import Match
from gamedef.runtime.chance import draw_move
from gamedef.runtime.game import CHANCE, GameState, rule_fault
from gamedef.runtime.moves import Move


def play_and_count(match: Match, rng: SplitMix64, max_turns: int, counts: BatchCounts, row: int) -> None:
    game, actions = match.game, Counter[int]()
    choices: list[int] = []  # the number of legal moves at each decision
    makers: dict[int, set[int]] = {}  # by move key: the seats that made such a move
    previous_turn = turn_start = 0
    while player := (state := match.state).to_move:
        turn = state.position.values[game.program.turns.offset]
        if turn != previous_turn:
            previous_turn, turn_start = turn, match.played
        if turn > max_turns or match.played - turn_start >= MAX_TURN_MOVES or match.played >= MAX_GAME_MOVES:
            break
        if player == CHANCE or match.seats[player] == "random":
            move = game.move(draw_move(state.legal, rng.below, weighted=player == CHANCE))
        else:
            move = _bot_move(match, BotSeat(match.seats[player], state.me), counts)
        actions[move.action.index] += 1
        if player != CHANCE:
            choices += [len(state.legal)] if turn else []
            for key in _count_choice(state, move, counts):
                makers.setdefault(key, set()).add(state.me)
        match.play(move)
    figures = match.played, len(choices), sum(choices), max(choices, default=0)
    counts.rows[row, CountColumn.MOVES : CountColumn.RETURNS] = figures
    for action, count in actions.items():
        counts.action_moves[action] += count
        counts.action_games[action] += 1
    if _count_end(match.state, max_turns, counts, row):
        _share_point(makers, counts, row)
        _take_measures(match.state, counts, row)


def _bot_move(match: Match, bot: BotSeat, counts: BatchCounts) -> Move:
    move, remark = match.automatic_move()
    has_choice = len(match.state.legal) > 1
    counts.bot_choices[bot] += has_choice
    if AT_RANDOM in remark:
        counts.random_choices[bot] += has_choice
    elif remark:
        counts.remarks[remark] += 1
    return move


def _count_choice(state: GameState, move: Move, counts: BatchCounts) -> set[int]:
    """Returns the move's keys."""
    for argument in move.arguments:
        for cell in argument.items if counts.instrumented.is_cell(argument.parameter) else ():
            counts.cells_named[cell] += 1
    keys_of = counts.instrumented.move_keys.of
    counts.made[list(set[int]().union(*map(keys_of, state.legal))), MadeColumn.LEGAL] += 1
    counts.made[list(keys := keys_of(move.raw)), MadeColumn.CHOSEN] += 1
    return keys


def _count_end(state: GameState, max_turns: int, counts: BatchCounts, row: int) -> bool:
    """Returns whether the game finished."""
    instrumented, program, values = counts.instrumented, state.game.program, state.position.values
    turn, columns, seats = values[program.turns.offset], counts.rows[row], len(program.players)
    finished = bool(state.to_move is None and turn <= max_turns)
    columns[CountColumn.STEP] = state.step if finished else CUT_OFF
    columns[CountColumn.TURNS] = min(turn, max_turns)
    columns[CountColumn.FIRST_SEAT] = values[instrumented.first_seat.offset]
    columns[CountColumn.WINNERS] = values[program.winners.offset]
    columns[CountColumn.DRAWN] = values[program.drawn.offset]
    columns[CountColumn.RETURNS :][:seats] = values[program.returns.offset :][:seats]
    for phase in range(len(instrumented.phases)):
        counts.phase_games[phase] += values[instrumented.first_ran.offset + phase] <= max_turns
    for cell in {cell for cells in state.position.holding for cell in bits(cells)}:
        counts.cells_held[cell] += 1
    return finished


def _share_point(makers: dict[int, set[int]], counts: BatchCounts, row: int) -> None:
    winners, drawn = counts.rows[row, [CountColumn.WINNERS, CountColumn.DRAWN]].tolist()
    sharers = winners if winners and not drawn else counts.instrumented.sharers_without_winner
    for key, seats in makers.items():
        counts.made[key, MadeColumn.GAMES] += 1
        for seat in seats:
            counts.made[key, MadeColumn.MAKERS] += 1
            counts.made[key, MadeColumn.POINTS + seat] += POINT // sharers.bit_count() if sharers >> seat & 1 else 0


def _take_measures(state: GameState, counts: BatchCounts, row: int) -> None:
    game = state.game
    for measure, columns in counts.measure_columns.items():
        for column, call in zip(columns, measure_calls(measure, len(game.players)), strict=True):
            try:
                value = game.interpreter.evaluator.call(state.position, measure.function, *call)
            except Fault as fault:
                fault.notes.append(f"this came up in the measure `{measure.name}`")
                raise rule_fault(fault, state.latest) from None
            counts.rows[row, column] = NONE if value is None else value
