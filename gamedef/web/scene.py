"""The job that makes a scene: the JSON from which a page draws a game.

To leak no secret, it reads a state only through the viewer's picture, narration and legal moves.
"""

from bisect import bisect_left
from collections.abc import Iterable
from dataclasses import asdict
from functools import lru_cache
from typing import Any

from gamedef.dsl import ir
from gamedef.dsl.diagnostics import printable
from gamedef.dsl.types import format_value
from gamedef.play.narration import story
from gamedef.play.questions import parameter_question, questions
from gamedef.play.results import winning_cells
from gamedef.play.rulebook import rulebook
from gamedef.render import drawable_of, picture_of
from gamedef.render.colors import MARKED, text_color
from gamedef.render.model import Card, Drawable, Heap, Label, Piece, Printed, Row, Shade, printed_on
from gamedef.render.sources import sources_of
from gamedef.render.svg import board_svg, describe, drawable_svg, swatch_svg
from gamedef.runtime.game import CHANCE, GameState, LoadedGame
from gamedef.runtime.moves import Move, item_type, offered_actions, oldest_first
from gamedef.web.matches import CachedMatch, match_of
from gamedef.web.picks import turn_of
from gamedef.web.snapshot import GameSnapshot

Json = dict[str, Any]
MAX_LOG_STEPS = 150


def scene(snapshot: GameSnapshot, player: str | None, step: int | None, reveal: bool, picks: dict[str, str]) -> Json:
    """What a player, or with None an onlooker, sees at a step of the game, by default the latest.

    `picks` are those that were made before their turn, by player.
    """
    match = match_of(snapshot)
    latest = match.latest_step
    step = latest if step is None else min(step, latest)
    [state] = match.states_from(match.step_end(step), match.step_end(step))
    is_now = step == latest
    has_ended = is_now and match.is_over
    verdict, why = match.ending(player, reveal) if has_ended else ("", "")
    picking = [name for name in snapshot.pickers if name not in picks] if is_now else []
    choosing = is_now and player in (picking if snapshot.pickers else [snapshot.to_move])
    last_logged = min(latest, step + MAX_LOG_STEPS // 2)
    log = _log(match, player, reveal, range(max(0, last_logged - MAX_LOG_STEPS), last_logged + 1), snapshot)
    is_won = state.result and state.result.winners
    marked = winning_cells(state, player, reveal) if is_won else _changed_cells(log, step, player)
    picture = picture_of(state, player, reveal=reveal, marked=marked)
    marks = [Shade(picture.board.why_marked, MARKED)] if picture.board and picture.board.why_marked else []
    return {
        "title": picture.title,
        "rules": _rules(match.game),
        "viewer": player,
        "revealed": reveal,
        "step": step,
        "latest": latest,
        "to_move": state.to_move if state.to_move != CHANCE and not has_ended else None,
        "yet_to_pick": picking,
        "picked": _own_pick(state, player, picks if is_now else {}) if player and not has_ended else None,
        "phase": state.decision.phase.name if state.decision and not has_ended else "",
        "outcome": f"{verdict} {why}".strip(),
        "verdict": verdict,
        "why": why,
        "resigning_ends_game": match.resigning_ends_game,
        "fault": printable(str(match.fault_for(player))) if match.fault else "",
        "board": board_svg(picture),
        "legend": [{"svg": swatch_svg(item), "text": describe(item)} for item in (*marks, *picture.legend)],
        "rows": _rows(picture.rows),
        "seats": [
            {
                "name": seat.name,
                "who": who,
                "team": seat.team,
                "piece": drawable_svg(seat.piece),
                "rows": _rows(seat.rows),
                "to_move": seat.name in picking if picking else seat.to_move and not has_ended,
                "winner": has_ended and seat.name in match.winners,
                "resigned": any(name == seat.name and at <= match.step_end(step) for name, at in match.resignations),
            }
            for seat, who in zip(picture.players, snapshot.seats, strict=True)
        ],
        "log": log,
        **(choices(turn_of(state, player)) if player and choosing else {"question": "", "actions": {}, "moves": []}),
    }


def _own_pick(state: GameState, player: str, picks: dict[str, str]) -> Json | None:
    """The player's pick while it is hidden from the others, with a picture of each item."""
    if player in picks:
        move = turn_of(state, player).find(picks[player])
    else:
        played = oldest_first(state.latest, state.game.visibility.pending_picks(state.position))
        if not (own := [each.move for each in played if state.game.players[each.seat] == player]):
            return None
        move = own[0]
    return {
        "move": move.words,
        "things": [_drawable(drawable_of(state, move, at)) for at in range(len(move.items))],
    }


def _drawable(item: Drawable) -> Json:
    """A label stays text, so that the page can set it in its own font and colours."""
    if isinstance(item, Label):
        return {"kind": "word"} | _label(item)
    thing: Json = {
        "kind": "card" if isinstance(item, Card) else "thing",
        "text": describe(item),
        "svg": drawable_svg(item),
    }
    if isinstance(item, Heap) and not isinstance(item.top, Piece):
        thing |= {"top": describe(item.top), "count": item.count}
    if isinstance(item, Card) and item.place is not None:
        thing["place"] = item.place
    return thing | {"printed": _printed(card)} if (card := printed_on(item)) else thing


def _label(label: Label) -> Json:
    colors = {"color": label.color, "ink": text_color(label.color)} if label.color else {}
    return {"text": label.text, "svg": swatch_svg(label) if label.glyph else "", **colors}


def _printed(card: Printed) -> Json:
    """The page sets a card's text itself, to fit the room that it has."""
    on_face = card.on_face
    attributes = [
        {"heading": _label(each.heading), "value": _label(each.value), "on_face": each in on_face}
        for each in card.attributes
    ]
    return {"word": card.word, "title": card.title, "attributes": attributes, "about": card.about, "color": card.color}


def _rows(rows: Iterable[Row]) -> list[Json]:
    return [
        {
            "title": row.title,
            "heading": row.heading,
            "sources": sorted(row.sources),
            "things": list(map(_drawable, row.drawables)),
        }
        for row in rows
    ]


@lru_cache(maxsize=32)
def _rules(game: LoadedGame) -> Json:
    program = game.program
    return {
        "sections": list(map(asdict, rulebook(game))),
        "about": program.about,
        "actions": {action.name: action.about for action in offered_actions(program, chance=False) if action.about},
        "options": {name: option.value for name, option in program.options.items()},
        "ends": [rule.name for rule in program.ends if rule.name],
    }


def _log(match: CachedMatch, player: str | None, reveal: bool, steps: range, snapshot: GameSnapshot) -> list[Json]:
    """The events of those steps. The first step starts at move -1, where None stands for the state before setup."""
    spans = {step: (player, match.step_end(step - 1), match.step_end(step), reveal) for step in steps}
    uncached = [span for span in spans.values() if span not in match.log_cache]
    first, last = (uncached[0][1], uncached[-1][2]) if uncached else (0, 0)
    states: list[GameState | None] = [*[None] * (first < 0), *match.states_from(max(first, 0), last)]
    for span in uncached:
        events = story(states[span[1] - first : span[2] - first + 1], player, reveal)
        match.log_cache[span] = [
            {"kind": event.kind, "subject": event.subject, "text": printable(str(event)), "cells": event.cells}
            for event in events
        ]
    log = {step: match.log_cache[span] for step, span in spans.items()}
    for after, text in sorted([*snapshot.notes, *match.notes()], key=lambda note: note[0]):
        if (step := bisect_left(match.step_ends, after)) in log:
            log[step] = [*log[step], {"kind": "note", "subject": "", "text": printable(text), "cells": ()}]
    return [{"step": step, "events": events} for step, events in log.items() if events]


def _changed_cells(log: list[Json], step: int, player: str | None) -> set[str]:
    """Those that phases have changed since the player's last move, or for an onlooker, since anyone's."""
    cells: set[str] = set()
    for event in reversed([event for entry in log if entry["step"] <= step for event in entry["events"]]):
        if event["kind"] == "move" and player in (None, event["subject"]):
            break
        cells.update(event["cells"])
    return cells


def choices(state: GameState) -> Json:
    """The legal moves, and what a page needs to ask for each parameter of their actions."""
    moves = state.moves()
    # By action and parameter: for each item that it may take, a move that has it, and where.
    examples: dict[ir.Action, list[dict[int, tuple[Move, int]]]] = {}
    for move in moves:
        by_parameter = examples.get(move.action) or [{} for _ in move.action.parameters]
        examples[move.action] = by_parameter
        for at, item in enumerate(move.items):
            by_parameter[min(at, len(by_parameter) - 1)].setdefault(item, (move, at))
    actions = {
        action.name: {
            "about": action.about,
            "parameters": [_parameter(state, action, *pair) for pair in zip(action.parameters, found, strict=True)],
        }
        for action, found in examples.items()
    }
    return {"question": questions(state)[0], "actions": actions, "moves": [move.words for move in moves]}


def _parameter(
    state: GameState, action: ir.Action, parameter: ir.Binding, examples: dict[int, tuple[Move, int]]
) -> Json:
    """`looks` has those of its values that have a picture or a colour. `items` lists a selection's values in order."""
    type = item_type(parameter)
    is_cell = type.words is state.game.program.cell_type.words
    looks = ((format_value(type, item), _drawable(drawable_of(state, *at))) for item, at in examples.items())
    return {
        "name": parameter.local.name,
        "question": parameter_question(state.game, action, parameter),
        "cell": is_cell,
        "looks": [] if is_cell else [[word, look] for word, look in looks if look["svg"] or "color" in look],
        "sources": sorted(sources_of(parameter)),
        "items": [format_value(type, item) for item in sorted(examples)] if parameter is action.selection else None,
    }
