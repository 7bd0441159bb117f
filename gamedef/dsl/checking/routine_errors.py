"""The messages for a routine, or its parameter, that is written wrongly or used where it cannot stand."""

import re
from dataclasses import replace

from gamedef.dsl.checking.context import Context
from gamedef.dsl.checking.symbols import check_name
from gamedef.dsl.diagnostics import Mistake, mistake, shortened
from gamedef.dsl.parsing import syntax
from gamedef.dsl.parsing.parser import parse_expression, parse_signature
from gamedef.dsl.reading.nodes import Node, Text, entries, text_of
from gamedef.dsl.source import Span

ONE_ROUTINE = "a `run` runs one routine: give each a phase of its own"


def written_routines(context: Context) -> dict[str, list[str]]:
    """Each routine's parameters. They are read loosely, since actions are checked before the routines."""

    def read() -> dict[str, list[str]]:
        keys = (re.findall(r"\w+", entry.key.text) for entry in entries(context.section("routines")))
        return {names[0]: names[1:] for names in keys if names}

    return context.cached_table("written routines", read)


def parse_key(key: Text) -> syntax.Signature:
    """As for a `define`, but the messages speak of a routine."""
    try:
        return parse_signature(key)
    except Mistake as error:
        if "`define`" not in error.diagnostics[0].message:
            raise
        check_name(key.text.partition("(")[0].strip(), key.span)
        message = f"`{shortened(key.text)}` cannot be the name of a routine"
        help = "give its parameters only names, as in `draw(n)`: each takes its type from the arguments"
        raise Mistake(replace(error.diagnostics[0], message=message, help=help)) from None


def parse_run(context: Context, node: Node) -> syntax.Expression:
    """As for any expression, but with help for `draw 3` and for several routines."""
    try:
        return parse_expression(node)
    except Mistake as error:
        name, rest = re.split(r"(?!\w)", text_of(node).strip(), maxsplit=1)
        parameters = written_routines(context).get(name)
        if parameters is not None and re.match(r"(\(.*\))? *(,|then )", rest):
            help = ONE_ROUTINE
        elif parameters and re.fullmatch(r":? +\w[\w ,.]*", rest):
            help = f"write `{name}({shortened(rest.lstrip(': '))})`"
        else:
            raise
        raise Mistake(replace(error.diagnostics[0], help=help)) from None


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
