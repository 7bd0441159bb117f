"""Every rule example that ships passes."""

from pathlib import Path

import pytest

from gamedef.authoring.examples import run_examples

FILES = sorted((Path(__file__).parents[2] / "definitions").glob("*.test.yaml"))


@pytest.mark.parametrize("file", FILES, ids=lambda file: file.name)
def test_every_example_passes(file):
    failures = [f"{verdict.example.name}\n{found}" for verdict in run_examples(file) for found in verdict.failures]
    assert not failures, "\n\n".join(failures)
