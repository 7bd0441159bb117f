"""The job that makes what a page shows. It reads a state only through the picture, the story and a viewer's moves."""

from collections.abc import Iterable
from typing import Any

from gamedef.dsl.diagnostics import printable
from gamedef.dsl.program import Decide, Program
from gamedef.dsl.types import Scalar
from gamedef.play.narration import outcome, story
from gamedef.render import picture_of, thing_of
from gamedef.render.model import Card, Row, Thing, Word
from gamedef.render.svg import board_svg, describe, swatch_svg, thing_svg
from gamedef.runtime.game import CHANCE, GameState
from gamedef.web.dealer import Kept, kept
from gamedef.web.sheet import Sheet

Json = dict[str, Any]
STEPS_TOLD = 150


def scene(sheet: Sheet, viewer: str | None, step: int | None) -> Json:
    """What a player, or with None an onlooker, sees at a step of the game, by default the latest."""
    found = kept(sheet)
    match, program = found.match, found.match.game.program
    # A step is a choice, with all that chance then does.
    stops = [at for at, mover in enumerate(match.movers) if mover != CHANCE or at == match.played]
    latest = len(stops) - 1
    step = latest if step is None else min(step, latest)
    state = match.states_from(stops[step])[0]
    picture, resting = picture_of(state, viewer), program.steps[state.step]
    choosing = step == latest and viewer is not None and viewer == sheet.to_move
    last_told = min(latest, step + STEPS_TOLD // 2)
    return {
        "title": picture.title,
        "rules": _rules(program),
        "viewer": viewer,
        "step": step,
        "latest": latest,
        "to_move": state.to_move if state.to_move != CHANCE else None,
        "phase": resting.phase.name if isinstance(resting, Decide) else "",
        "outcome": outcome(state) if state.result else "",
        "fault": printable(str(match.fault_for(viewer))) if match.fault else "",
        "board": board_svg(picture),
        "legend": [
            {"svg": swatch_svg(item), "text": item.text if isinstance(item, Word) else item.name}
            for item in picture.legend
        ],
        "rows": _rows(picture.rows),
        "seats": [
            {
                "name": seat.name,
                "who": who,
                "piece": thing_svg(seat.piece),
                "rows": _rows(seat.rows),
                "to_move": seat.to_move,
                "winner": seat.winner,
            }
            for seat, who in zip(picture.seats, sheet.seats, strict=True)
        ],
        "log": _log(found, viewer, stops, range(max(0, last_told - STEPS_TOLD), last_told + 1)),
        **(choices(state) if choosing else {"actions": {}, "moves": []}),
    }


def shown(thing: Thing) -> Json:
    """A word stays text, so that the page can set it in its own type and colours."""
    if isinstance(thing, Word):
        return {"kind": "word", "text": thing.text, "svg": swatch_svg(thing) if thing.glyph else ""}
    return {"kind": "card" if isinstance(thing, Card) else "thing", "text": describe(thing), "svg": thing_svg(thing)}


def _rows(rows: Iterable[Row]) -> list[Json]:
    return [{"title": row.title, "things": list(map(shown, row.things))} for row in rows]


def _rules(program: Program) -> Json:
    decisions = (step for step in program.steps if isinstance(step, Decide) and not step.chance)
    offered = {offer.action for step in decisions for offer in step.offers}
    return {
        "about": program.about,
        "actions": {action.name: action.about for action in program.actions if action in offered and action.about},
        "options": {name: option.value for name, option in program.options.items()},
        "ends": [rule.name for rule in program.ends if rule.name],
    }


def _log(found: Kept, viewer: str | None, stops: list[int], steps: range) -> list[Json]:
    spans = {step: (viewer, stops[step - 1] if step else -1, stops[step]) for step in steps}
    untold = [span for span in spans.values() if span not in found.told]
    first = untold[0][1] if untold else found.match.played
    states: list[GameState | None] = [*[None] * (first < 0), *found.match.states_from(max(first, 0))]
    for span in untold:
        events = story(states[span[1] - first : span[2] - first + 1], viewer)
        found.told[span] = [{"kind": event.kind, "subject": event.subject, "text": str(event)} for event in events]
    return [{"step": step, "events": found.told[span]} for step, span in spans.items() if found.told[span]]


def choices(state: GameState) -> Json:
    """The legal moves, and for each parameter of their actions, how to show those of its values that are no words."""
    program, moves = state.game.program, state.moves()
    actions: dict[str, Json] = {}
    seen: set[tuple[str, int, str]] = set()
    for move in moves:
        action = move.action
        if action.name not in actions:
            typed = ((binding.local.name, binding.local.type) for binding in action.parameters)
            parameters = [
                {"name": name, "cell": isinstance(type, Scalar) and type.words is program.cell_type.words, "looks": []}
                for name, type in typed
            ]
            actions[action.name] = {"about": action.about, "parameters": parameters}
        for at, word in enumerate(str(move).split(" ")[1:]):
            parameter = actions[action.name]["parameters"][at]
            if not parameter["cell"] and (action.name, at, word) not in seen:
                seen.add((action.name, at, word))
                if (look := shown(thing_of(state, move, at)))["svg"]:
                    parameter["looks"].append([word, look])
    return {"actions": actions, "moves": list(map(str, moves))}
