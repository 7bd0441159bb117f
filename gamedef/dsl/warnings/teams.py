"""Warns of `seen_by: team` and the like: the name of the type is the set of all the teams, and not one's own."""

from collections.abc import Iterator

from gamedef.dsl.diagnostics import Diagnostic
from gamedef.dsl.load import Definition
from gamedef.dsl.reading.nodes import Text, phases_root, walk


def all_teams(definition: Definition) -> Iterator[Diagnostic]:
    if len(definition.program.teams) < 2:
        return
    for path, node in walk(definition.document.root):
        if not (isinstance(node, Text) and node.text == "team"):
            continue
        match path:
            case ("state", _, "seen_by"):
                meant, outcome = "owner.team", "everyone sees this"
                per = definition.checker.context.state.declared[str(path[1])].per
                meant = meant if definition.program.player_type in per else "owner"
            case ("actions", _, "seen_by") | ("actions", _, "seen_by", str()):
                meant, outcome = "me.team", "everyone sees this"
            case ("end", _, "winner"):
                meant, outcome = "me.team", "this is a draw"
            case (*_, "by") if phases_root(path):
                meant, outcome = "me.team", "this phase runs for every player"
            case _:
                continue
        yield Diagnostic("W108", f"`team` is the set of all the teams, so {outcome}", node.span, f"write `{meant}`")
