"""The job that makes a scene: the JSON from which a page draws a game.

To leak no secret, it reads a state only through the viewer's picture, narration and legal moves.
"""

from collections.abc import Iterable
from typing import Any

from gamedef.dsl.diagnostics import printable
from gamedef.dsl.program import Program
from gamedef.play.narration import story
from gamedef.play.results import outcome
from gamedef.render import drawable_of, picture_of
from gamedef.render.model import Card, Drawable, Label, Row
from gamedef.render.svg import board_svg, describe, drawable_svg, swatch_svg
from gamedef.runtime.game import CHANCE, GameState
from gamedef.runtime.moves import item_type, offered_actions
from gamedef.web.matches import CachedMatch, match_of
from gamedef.web.snapshot import GameSnapshot

Json = dict[str, Any]
MAX_LOG_STEPS = 150


def scene(snapshot: GameSnapshot, player: str | None, step: int | None) -> Json:
    """What a player, or with None an onlooker, sees at a step of the game, by default the latest."""
    match = match_of(snapshot)
    program = match.game.program
    latest = match.latest_step
    step = latest if step is None else min(step, latest)
    [state] = match.states_from(match.step_end(step), match.step_end(step))
    picture = picture_of(state, player)
    choosing = step == latest and player is not None and player == snapshot.to_move
    last_logged = min(latest, step + MAX_LOG_STEPS // 2)
    return {
        "title": picture.title,
        "rules": _rules(program),
        "viewer": player,
        "step": step,
        "latest": latest,
        "to_move": state.to_move if state.to_move != CHANCE else None,
        "phase": state.decision.phase.name if state.decision else "",
        "outcome": outcome(state) if state.result else "",
        "fault": printable(str(match.fault_for(player))) if match.fault else "",
        "board": board_svg(picture),
        "legend": [{"svg": swatch_svg(item), "text": describe(item)} for item in picture.legend],
        "rows": _rows(picture.rows),
        "seats": [
            {
                "name": seat.name,
                "who": who,
                "piece": drawable_svg(seat.piece),
                "rows": _rows(seat.rows),
                "to_move": seat.to_move,
                "winner": seat.winner,
            }
            for seat, who in zip(picture.players, snapshot.seats, strict=True)
        ],
        "log": _log(match, player, range(max(0, last_logged - MAX_LOG_STEPS), last_logged + 1)),
        **(choices(state) if choosing else {"actions": {}, "moves": []}),
    }


def _drawable(item: Drawable) -> Json:
    """A label stays text, so that the page can set it in its own font and colours."""
    if isinstance(item, Label):
        return {"kind": "word", "text": item.text, "svg": swatch_svg(item) if item.glyph else ""}
    return {"kind": "card" if isinstance(item, Card) else "thing", "text": describe(item), "svg": drawable_svg(item)}


def _rows(rows: Iterable[Row]) -> list[Json]:
    return [{"title": row.title, "things": list(map(_drawable, row.drawables))} for row in rows]


def _rules(program: Program) -> Json:
    return {
        "about": program.about,
        "actions": {action.name: action.about for action in offered_actions(program, chance=False) if action.about},
        "options": {name: option.value for name, option in program.options.items()},
        "ends": [rule.name for rule in program.ends if rule.name],
    }


def _log(match: CachedMatch, player: str | None, steps: range) -> list[Json]:
    """The events of those steps. The first step starts at move -1, where None stands for the state before setup."""
    spans = {step: (player, match.step_end(step - 1), match.step_end(step)) for step in steps}
    uncached = [span for span in spans.values() if span not in match.log_cache]
    first, last = (uncached[0][1], uncached[-1][2]) if uncached else (0, 0)
    states: list[GameState | None] = [*[None] * (first < 0), *match.states_from(max(first, 0), last)]
    for span in uncached:
        events = story(states[span[1] - first : span[2] - first + 1], player)
        match.log_cache[span] = [{"kind": event.kind, "subject": event.subject, "text": str(event)} for event in events]
    return [{"step": step, "events": match.log_cache[span]} for step, span in spans.items() if match.log_cache[span]]


def choices(state: GameState) -> Json:
    """The legal moves, and for each parameter of their actions, the pictures of those of its values that have one."""
    cells, moves = state.game.program.cell_type.words, state.moves()
    actions: dict[str, Json] = {}
    seen: set[tuple[str, int, str]] = set()
    for move in moves:
        action = move.action
        if action.name not in actions:
            parameters = [
                {"name": parameter.local.name, "cell": item_type(parameter).words is cells, "looks": []}
                for parameter in action.parameters
            ]
            actions[action.name] = {"about": action.about, "parameters": parameters}
        for at, argument in enumerate(move.arguments):
            entry = actions[action.name]["parameters"][at]
            if not entry["cell"] and (action.name, at, text := " ".join(argument.words)) not in seen:
                seen.add((action.name, at, text))
                if (look := _drawable(drawable_of(state, move, at)))["svg"]:
                    entry["looks"].append([text, look])
    return {"actions": actions, "moves": [move.words for move in moves]}
