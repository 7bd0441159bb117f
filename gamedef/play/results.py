"""How a finished game ended: who won, why, the scores, and the cells that won."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import islice, product
from time import thread_time

from gamedef.dsl.evaluator import RUN
from gamedef.dsl.measures import Measure
from gamedef.dsl.program import EndRule, Fault, Finish, Position, Program
from gamedef.dsl.reading.nodes import items, part, text_of
from gamedef.dsl.types import Scalar, bits
from gamedef.interpreter.evaluator import MutablePosition
from gamedef.play.evaluator import MAX_SECONDS, NoValue
from gamedef.play.words import Reader, item_name, joined, plain, sentence, spaced
from gamedef.runtime.game import GameState
from gamedef.runtime.visibility import REFEREE

MAX_SCORE_CASES = 16  # of a `score` that has a `with`


def verdict(state: GameState) -> str:
    """`Game over: white wins (lined up).`"""
    result = state.result
    assert result
    winners = joined(map(spaced, result.winners)) or "nobody"
    words = f"{winners} {'win' if len(result.winners) > 1 else 'wins'}"
    if result.draw:
        words = "a draw"
    elif teams := _winning_teams(state.game.program, result.winners):
        words += f" for {joined(map(spaced, teams))}"
    return f"Game over: {words} ({spaced(result.reason)})." if result.reason else f"Game over: {words}."


def _winning_teams(program: Program, winners: tuple[str, ...]) -> list[str]:
    """There are none unless the winners are whole teams. A team that is called after its players is left out."""
    won = set(map(program.players.index, winners))
    teams = {name: seats for name, seats in program.teams.items() if won.intersection(seats)}
    named = [name for name in teams if not set(name.split("_")) <= {*winners, "and"}]
    return named if all(map(won.issuperset, teams.values())) else []


def explanation(state: GameState, player: str | None, reveal: bool = False) -> str:
    """Why the game ended as it did, and the scores. It is empty if the definition gives nothing to tell."""
    game, result, index = state.game, state.result, _rule_index(state)
    assert result
    prose, reader = game.definition.prose, Reader(game, state.position, state.me, player, reveal)
    about = text_of(part(items(game.definition.document.root.get("end"))[index], "about"))
    parts = [sentence(reader.fill(prose.ends[index])) if index in prose.ends else " ".join(about.split())]
    shows_payoff = game.program.has_payoff
    if measure := game.definition.measures.get("score"):
        values = _score_values(state, measure)
        parts.append(_score_words(game.program, measure, values))
        shows_payoff &= measure.is_truth or values != [(value,) for value in result.returns]
    elif score := prose.scores.get(index):
        sides = dict(enumerate(game.players))
        if score.parameters[-1].type != game.program.player_type:
            sides = {at: name for at, (name, seats) in enumerate(game.program.teams.items()) if seats}
        scores = [reader.evaluator.call(score, side) for side in sides]
        if not any(isinstance(value, NoValue) or value is None for value in scores):
            parts.append(_listed("Scores", tuple(sides.values()), [f"{value}" for value in scores]))
    if shows_payoff:
        parts.append(_listed("Payoff", game.players, [f"{value:+}" for value in result.returns]))
    return " ".join(filter(None, parts))


def outcome(state: GameState, player: str | None = None, reveal: bool = False) -> str:
    return f"{verdict(state)} {explanation(state, player, reveal)}".strip()


def winning_cells(state: GameState, player: str | None, reveal: bool = False) -> list[str]:
    """Those of the display's `won`, or else the cells whose pieces the end rule needs. A draw has none."""
    game, result = state.game, state.result
    if not (result and result.winners):
        return []
    if won := game.definition.display.won:
        cells = Reader(game, state.position, state.me, player, reveal).evaluator.call(won)
        return [] if isinstance(cells, NoValue) else [game.program.board.names[cell] for cell in bits(cells)]
    return [game.program.board.names[cell] for cell in _needed_cells(state, game.program.ends[_rule_index(state)])]


def _rule_index(state: GameState) -> int:
    step = state.game.program.steps[state.step]
    assert isinstance(step, Finish)
    return step.rule


def _score_values(state: GameState, score: Measure) -> list[tuple[int | None, ...]]:
    """For each player, the value in each case. There are none after a fault.

    Like the payoff, the score is part of the result: everyone is told it, whatever secrets it reads.
    """
    evaluator, deadline = state.game.visibility.evaluator(REFEREE), thread_time() + MAX_SECONDS
    cases, seats = list(islice(score.cases.values(), MAX_SCORE_CASES)), len(state.game.players)
    rows: list[list[int | None]] = [[] for _ in range(seats if score.per_player else 1)]
    try:
        for seat, case in product(range(len(rows)), cases):
            if thread_time() > deadline:
                return []
            rows[seat].append(evaluator.call(state.position, score.function, seat, *case))
    except Fault:
        return []
    return list(map(tuple, rows if score.per_player else rows * seats))


def _score_words(program: Program, score: Measure, values: list[tuple[int | None, ...]]) -> str:
    """`Score: 17.`, `Scores: ann 3, bob 5.`, or where team mates score alike, `Scores: ann and cy 3, bob and di 5.`"""
    if not values:
        return ""
    types = [local.type for local in score.function.parameters[1:] if isinstance(local.type, Scalar)]
    labels = [[item_name(program, *each) for each in zip(types, case, strict=True)] for case in score.cases.values()]

    def words(row: tuple[int | None, ...]) -> str:
        found = (pair for pair in zip(labels, row, strict=False) if pair[1] is not None)
        text = ", ".join(" ".join([*label, plain(program, score.type, value)]) for label, value in found)
        return f"{text} and {len(labels) - len(row):,} more" if text and len(labels) > len(row) else text

    if not score.per_player:
        return (text := words(values[0])) and f"{'Scores' if types else 'Score'}: {text}."
    sides = [list(seats) for seats in program.teams.values() if seats]
    if not sides or any(values[seat] != values[seats[0]] for seats in sides for seat in seats):
        sides = [[seat] for seat in range(len(values))]
    told = [
        f"{joined(spaced(program.players[seat]) for seat in seats)}{' has' if types else ''} {text}"
        for seats in sides
        if (text := words(values[seats[0]]))
    ]
    return f"Scores: {('; ' if any(',' in each for each in told) else ', ').join(told)}." if told else ""


def _listed(title: str, names: tuple[str, ...], values: list[str]) -> str:
    return f"{title}: {', '.join(f'{spaced(name)} {value}' for name, value in zip(names, values, strict=True))}."


def _needed_cells(state: GameState, rule: EndRule) -> list[int]:
    """Empties the cells one by one, and keeps each without which the rule would not give the same result.

    That leaves a line, a chain or a mate. There are none if the rule holds on an empty board, or needs a full one.
    """
    program, position = state.game.program, state.position
    evaluator = state.game.visibility.evaluator(None)  # the marks must not depend on a secret
    holds, set_result = evaluator.code(rule.when), evaluator.block(rule.set_result)

    def winners(position: Position) -> int | None:
        with suppress(Fault):
            if holds(frame := {RUN: (trial := MutablePosition(position))}):
                set_result(frame)
                return int(trial.values[program.winners.offset])
        return None

    def without(position: Position, cells: int) -> Position:
        piles = zip(bits(program.board.shared), position.piles, strict=True)
        emptied = tuple((0,) * len(pile) if cells >> cell & 1 else pile for cell, pile in piles)
        return position._replace(holding=tuple(held & ~cells for held in position.holding), piles=emptied)

    def occupied(position: Position) -> Iterator[int]:
        return (cell for cell in range(len(program.board.names)) if any(held >> cell & 1 for held in position.holding))

    wanted, deadline = position.values[program.winners.offset], thread_time() + MAX_SECONDS
    if winners(position) != wanted or winners(without(position, -1)) is not None:
        return []
    for cell in [*occupied(position), *occupied(position)]:  # twice, since a piece may only have shielded another
        if thread_time() > deadline:
            return []
        if (fewer := without(position, 1 << cell)) != position and winners(fewer) == wanted:
            position = fewer
    needed = list(occupied(position))
    return needed if len(needed) < len(program.board.names) else []
