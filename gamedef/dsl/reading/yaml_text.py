"""Any YAML text in, nodes that know their places out."""

import os
import re
from dataclasses import replace
from itertools import islice

import yaml

from gamedef.dsl.diagnostics import Diagnostic, Mistake, mistake
from gamedef.dsl.reading.composer import Budget, Composer
from gamedef.dsl.reading.files import read_file
from gamedef.dsl.reading.nodes import Node
from gamedef.dsl.reading.scalars import with_plain_spaces
from gamedef.dsl.reading.yaml_advice import advise
from gamedef.dsl.source import SourceFile, Span

_FORBIDDEN = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff\ufeff\ufffe\uffff]")
_MOST_RETRIES = 25
_RETRIED_CHARACTERS = 200_000  # each retry reads the file again, so a large one gets few


def read_yaml(path: str | os.PathLike[str]) -> Node | None:
    """The nodes of a YAML file, or None if it is empty. Raises Mistake with every mistake in it."""
    report: list[Diagnostic] = []
    try:
        root = parse_yaml(read_file(path, os.fspath(path)), report)
    except Mistake as error:
        raise Mistake(*report, *error.diagnostics) from None
    if report:
        raise Mistake(*report)
    return root


def parse_yaml(file: SourceFile, report: list[Diagnostic], budget: Budget | None = None) -> Node | None:
    """Where one value is at fault, that goes in `report` and the value becomes Unreadable. Otherwise raises Mistake."""
    budget = budget or Budget()
    text = _without_controls(file)
    skipped: set[int] = set()
    retries = min(_MOST_RETRIES, _RETRIED_CHARACTERS // (len(text) + 1))
    while True:
        composer = Composer(file, text, replace(budget), skipped)
        try:
            root = composer.compose()
        except yaml.MarkedYAMLError as error:
            advice = advise(file, text, error)
            if not advice.skip or advice.skip[0] in skipped or len(skipped) >= retries:
                report += composer.report
                raise Mistake(advice.diagnostic) from None
            report.append(advice.diagnostic)
            start, end = advice.skip
            skipped.add(start)
            text = text[:start] + "x" + re.sub(".", " ", text[start + 1 : end]) + text[end:]
        except (ValueError, OverflowError):  # PyYAML's, for an escape that spells no character
            span = Span(file, composer.reached, composer.reached)
            raise mistake("E027", "an escape after this point is no character", span, "type the character") from None
        except Mistake:
            report += composer.report
            raise
        else:
            report += composer.report
            budget.nodes, budget.characters = composer.budget.nodes, composer.budget.characters
            return root


def _without_controls(file: SourceFile) -> str:
    text = with_plain_spaces(file.text)
    if text.endswith("\x1a"):  # how DOS tools end a file
        text = text[:-1] + " "
    found = [
        Diagnostic(
            "E030", f"YAML does not allow the hidden character `{match[0]}`", Span(file, *match.span()), "remove it"
        )
        for match in islice(_FORBIDDEN.finditer(text), _MOST_RETRIES)
    ]
    if found:
        raise Mistake(*found)
    return text
