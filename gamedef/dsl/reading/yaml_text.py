"""Parses YAML text into nodes. After a syntax error it skips the value and tries again, to report more errors."""

import os
import re
from dataclasses import replace
from itertools import islice

import yaml

from gamedef.dsl.diagnostics import Diagnostic, Mistake, mistake
from gamedef.dsl.reading.composer import Composer, SizeBudget
from gamedef.dsl.reading.files import read_file
from gamedef.dsl.reading.nodes import Node
from gamedef.dsl.reading.scalars import with_plain_spaces
from gamedef.dsl.source import SourceFile, Span

_FORBIDDEN = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff\ufeff\ufffe\uffff]")
_MAX_FORBIDDEN = 25  # how many of those characters are reported
_MAX_RETRIES = 25
_MAX_RETRIED_CHARACTERS = 200_000  # each retry reads the file again, so a large one gets few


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


def parse_yaml(file: SourceFile, report: list[Diagnostic], budget: SizeBudget | None = None) -> Node | None:
    """An error within one value is added to `report`, and the value becomes an ErrorNode. Others raise Mistake."""
    budget = budget or SizeBudget()
    text = _text_for_parser(file)
    skipped: set[int] = set()
    retries = min(_MAX_RETRIES, _MAX_RETRIED_CHARACTERS // (len(text) + 1))
    while True:
        composer = Composer(file, text, replace(budget), skipped)
        try:
            root = composer.compose()
        except yaml.MarkedYAMLError as error:
            from gamedef.dsl.reading.yaml_errors import YamlFailure  # kept out of start-up

            diagnosis = YamlFailure(file, text, error).diagnose()
            if not diagnosis.skip or diagnosis.skip[0] in skipped or len(skipped) >= retries:
                report += composer.report
                raise Mistake(diagnosis.diagnostic) from None
            report.append(diagnosis.diagnostic)
            start, end = diagnosis.skip
            skipped.add(start)
            text = text[:start] + "x" + re.sub(".", " ", text[start + 1 : end]) + text[end:]
        except (ValueError, OverflowError):  # PyYAML raises these for an escape that is no valid character
            span = Span(file, composer.reached, composer.reached)
            raise mistake("E027", "an escape after this point is no character", span, "type the character") from None
        except Mistake:
            report += composer.report
            raise
        else:
            report += composer.report
            budget.nodes, budget.characters = composer.budget.nodes, composer.budget.characters
            return root


def _text_for_parser(file: SourceFile) -> str:
    """The file's text with plain spaces. Raises Mistake if it has control characters."""
    text = with_plain_spaces(file.text)
    if text.endswith("\x1a"):  # how DOS tools end a file
        text = text[:-1] + " "
    found = []
    for match in islice(_FORBIDDEN.finditer(text), _MAX_FORBIDDEN):
        message = f"YAML does not allow the hidden character `{match[0]}`"
        found.append(Diagnostic("E030", message, Span(file, *match.span()), "remove it"))
    if found:
        raise Mistake(*found)
    return text
