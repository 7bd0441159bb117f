"""Any YAML text in, nodes that know their places out."""

import os

import yaml

from gamedef.dsl.diagnostics import Diagnostic, Mistake, mistake
from gamedef.dsl.reading.composer import Budget, Composer
from gamedef.dsl.reading.files import read_file
from gamedef.dsl.reading.nodes import Node
from gamedef.dsl.reading.scalars import with_plain_spaces
from gamedef.dsl.source import SourceFile, Span


def read_yaml(path: str | os.PathLike[str]) -> Node | None:
    """The nodes of a YAML file, or None if it is empty. Raises Mistake with every mistake in it."""
    report: list[Diagnostic] = []
    root = parse_yaml(read_file(path, os.fspath(path)), report)
    if report:
        raise Mistake(*report)
    return root


def parse_yaml(file: SourceFile, report: list[Diagnostic], budget: Budget | None = None) -> Node | None:
    composer = Composer(file, with_plain_spaces(file.text), budget or Budget(), set())
    try:
        root = composer.compose()
    except yaml.YAMLError as error:
        at = getattr(getattr(error, "problem_mark", None), "index", 0)
        raise mistake("E010", str(getattr(error, "problem", "")), Span(file, at, at)) from None
    report += composer.report
    return root
