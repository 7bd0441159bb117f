"""Parses JSON from outside."""

import json
import re
from itertools import accumulate
from typing import Any

from gamedef.dsl import limits

_NOT_A_BRACKET = re.compile(r'(?:"(?:[^"\\]++|\\.)*+"?|[^"\[\]{}]++)++', re.DOTALL)


def parse_json(data: str | bytes, **hooks: Any) -> Any:
    """As `json.loads`, which could overflow the C stack once `limits.make_room` has raised the recursion limit."""
    text = data if isinstance(data, str) else data.decode(json.detect_encoding(data), "surrogatepass")
    depths = accumulate(1 if bracket in "[{" else -1 for bracket in _NOT_A_BRACKET.sub("", text))
    if any(depth > limits.NESTING for depth in depths):
        raise RecursionError("its brackets are nested too deeply")
    return json.loads(text, **hooks)
