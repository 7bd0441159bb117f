"""Both engines agree along seeded games of every definition that we have."""

import pytest

from gamedef.native.engine import NativeEngine
from tests.native.support import ROOT, check_playout, lock_step, program_of

FOLDERS = ("definitions", "tests/examples", "benchmarks/styles")
PATHS = sorted(path for folder in FOLDERS for path in (ROOT / folder).glob("*.yaml") if path.name.count(".") == 1)
# A copy of a shipped game would only be compiled twice.
PATHS = list({path.read_bytes(): path for path in PATHS}.values())


@pytest.mark.parametrize("path", PATHS, ids=lambda path: f"{path.parent.name}/{path.stem}")
def test_engines_agree(path):
    native = NativeEngine(program_of(path))
    assert lock_step(native, seed=1, max_moves=30)
    assert check_playout(native, 0, max_moves=500, stride=5)
