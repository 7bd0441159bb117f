"""Warnings about what is allowed but probably wrong. Loading a game does not look for them."""

from gamedef.dsl.diagnostics import Diagnostic
from gamedef.dsl.load import Definition, sorted_diagnostics
from gamedef.dsl.warnings.comments import cut_prose
from gamedef.dsl.warnings.leaks import leaks
from gamedef.dsl.warnings.lists import top_removals
from gamedef.dsl.warnings.teams import all_teams
from gamedef.dsl.warnings.unused import unused


def warnings_of(definition: Definition) -> list[Diagnostic]:
    found = (finding for look in (unused, top_removals, all_teams, leaks) for finding in look(definition))
    return sorted_diagnostics([*found, *cut_prose(definition.document), *definition.document.warnings])
