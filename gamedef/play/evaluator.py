"""Evaluates the expressions of one picture, or of one line of text, within a time limit."""

import time
from enum import Enum

from gamedef.dsl import ir
from gamedef.dsl.program import Fault
from gamedef.dsl.types import Value
from gamedef.runtime.visibility import Secret, Viewpoint

MAX_SECONDS = 3.0  # the interpreter limits each call, but one picture may need thousands of calls


class NoValue(Enum):
    SECRET = "secret"
    FAULT = "fault"  # also when the time has run out


class DisplayEvaluator:
    def __init__(self, viewpoint: Viewpoint, me: int, viewer: int | None) -> None:
        self.viewpoint = viewpoint
        self.me = me
        self.viewer = viewer  # what expressions read as `viewer`, even when the viewpoint is the referee's
        self._deadline = time.thread_time() + MAX_SECONDS

    def call(self, function: ir.Function, *arguments: Value, me: int | None = None) -> Value | NoValue:
        if time.thread_time() > self._deadline:
            return NoValue.FAULT
        try:
            return self.viewpoint.call(function, self.me if me is None else me, self.viewer, *arguments)
        except Secret:
            return NoValue.SECRET
        except Fault:
            return NoValue.FAULT
