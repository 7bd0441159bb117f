"""`gamedef validate`: every mistake and warning in some definitions, as text or as JSON."""

import json
import sys
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

import click

from gamedef.cli.common import GAME, announce_seed, seed_option, setting_options
from gamedef.cli.failures import EXIT_FAILURE, EXIT_USAGE, show_diagnostics
from gamedef.dsl.diagnostics import Diagnostic, counted, printable
from gamedef.errors import USAGE_CODES

if TYPE_CHECKING:
    from gamedef.authoring.validation import ValidationReport

DEFAULT_SEED = 0  # fixed, so that a file that passes today passes tomorrow


@click.command()
@click.argument("sources", metavar="GAME...", nargs=-1, required=True, type=GAME)
@click.option("--format", "output_format", type=click.Choice(["text", "json"]), default="text", help="How to report.")
@click.option("--static", is_flag=True, help="Play no trial games.")
@click.option("--strict", is_flag=True, help="Fail on warnings too.")
@setting_options
@seed_option
def validate(
    sources: tuple[str, ...],
    output_format: str,
    static: bool,
    strict: bool,
    players: int | None,
    options: dict[str, str],
    seed: int | None,
) -> None:
    """Check definitions, and try them in random games."""
    from gamedef.authoring import validation

    seed = DEFAULT_SEED if seed is None else seed
    if not static:
        announce_seed(seed)
    # The shell's `*.yaml` also matches files of rule examples.
    definitions = [source for source in sources if not source.endswith(".test.yaml")] or sources
    found: dict[str, Diagnostic] = {}
    status = 0
    for source in dict.fromkeys(definitions):
        report = validation.validate(source, players, options, static, seed)
        status = max(status, _status(report.diagnostics, strict))
        for diagnostic in report.diagnostics:
            if str(diagnostic) not in found and output_format == "text":  # variants may share a base's mistake
                show_diagnostics(f"{diagnostic}\n")
            found[str(diagnostic)] = diagnostic
        if output_format == "text":
            click.echo(f"{printable(source)}: {_summary(report)}")
    if output_format == "json":
        click.echo(json.dumps([_as_json(diagnostic) for diagnostic in found.values()], indent=2))
    elif found:
        click.echo(f"`gamedef explain {next(iter(found.values())).code}` says more, with an example.", err=True)
    sys.exit(status)


def _status(diagnostics: Iterable[Diagnostic], strict: bool) -> int:
    failing = [found for found in diagnostics if strict or found.severity == "error"]
    if not failing:
        return 0
    # E001 with a place in a file is a missing base, which is that file's mistake and not the user's.
    is_usage = all(found.code in USAGE_CODES and not (found.code == "E001" and found.span.text) for found in failing)
    return EXIT_USAGE if is_usage else EXIT_FAILURE


def _summary(report: "ValidationReport") -> str:
    severities = [found.severity for found in report.diagnostics]
    verdict = ", ".join(counted(severities.count(kind), kind) for kind in ("error", "warning") if kind in severities)
    if not report.settings or "error" in severities:
        return verdict or "ok"
    return f"{verdict or 'ok'} ({counted(report.games, 'random game')} at {counted(report.settings, 'setting')})"


def _as_json(found: Diagnostic) -> dict[str, Any]:
    fields = {name: getattr(found, name) for name in ("file", "line", "column", "severity", "code", "message")}
    return fields | {"help": "\n".join(filter(None, [*found.notes, found.help]))}
