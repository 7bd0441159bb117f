"""The messages for a routine, or its parameter, that is used where only something else can stand."""

import re

from gamedef.dsl.checking.context import Context
from gamedef.dsl.diagnostics import Mistake, mistake, shortened
from gamedef.dsl.reading.nodes import entries
from gamedef.dsl.source import Span


def written_routines(context: Context) -> dict[str, list[str]]:
    """Each routine's parameters. They are read loosely, since actions are checked before the routines."""

    def read() -> dict[str, list[str]]:
        keys = (re.findall(r"\w+", entry.key.text) for entry in entries(context.section("routines")))
        return {names[0]: names[1:] for names in keys if names}

    return context.cached_table("written routines", read)


def refuse_routine(context: Context, text: str, span: Span, wanted: str) -> None:
    """For a name that is not that of the `wanted` thing, such as an action."""
    if (name := text.partition("(")[0].strip()) in written_routines(context):
        help = f"only a phase runs a routine, with `run: {shortened(text)}`"
        raise mistake("E208", f"`{name}` is a routine, and not {wanted}", span, help)


def only_a_phase_runs(name: str, span: Span) -> Mistake:
    help = f"give it a phase of its own, `- run: {shortened(span.text)}`; shared statements belong in a `define`"
    return mistake("E433", f"`{name}` is a routine, which only a phase can run", span, help)


def parameter_help(context: Context, name: str) -> str:
    for routine, parameters in written_routines(context).items():
        if name in parameters:
            return f"only the phases of the routine `{routine}` see its parameter: copy it into a variable there"
    return ""
