"""The tables that are keyed by operator are complete, and terms behave as the code map says."""

from typing import get_args

import pytest

from gamedef.dsl.types import Scalar
from gamedef.native.codegen.dispatch import DISPATCH
from gamedef.native.compiler import ATTEMPTS
from gamedef.native.optimiser import build
from gamedef.native.optimiser.operators import Op, PayloadName
from gamedef.native.optimiser.rules import RULES
from gamedef.native.optimiser.terms import Term, fresh, optimising, scalar, substitute


def test_every_operator_can_be_emitted():
    assert set(Op) - DISPATCH.keys() == {Op.LABEL}


def test_every_payload_has_a_declared_type():
    assert {op.info.payload for op in Op} - {None} == set(get_args(PayloadName)) <= Term.__annotations__.keys()


def test_a_payload_has_only_its_own_name():
    with optimising(ATTEMPTS[0].effort, RULES):
        assert scalar(3).value == 3
        with pytest.raises(AttributeError):
            _ = scalar(3).table


def test_equal_terms_are_one_object_and_substitution_folds():
    with optimising(ATTEMPTS[0].effort, RULES):
        local = fresh(Scalar(None, 0, 9))
        total = build.add(local, 2)
        assert total is build.add(local, 2) and total.type == Scalar(None, 2, 11)
        assert substitute(total, {local: scalar(5)}) is scalar(7)
