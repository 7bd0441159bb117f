import importlib
import re
import sys

import pytest

import gamedef


@pytest.mark.parametrize(("extra", "library"), [("pettingzoo", "pettingzoo"), ("openspiel", "pyspiel")])
def test_a_missing_extra_gives_the_install_command(monkeypatch, extra, library):
    monkeypatch.setitem(sys.modules, library, None)
    monkeypatch.delitem(sys.modules, f"gamedef.adapters.{extra}", raising=False)
    with pytest.raises(ImportError, match=re.escape(f'pip install ".[{extra}]"')) as caught:
        importlib.import_module(f"gamedef.adapters.{extra}")
    assert isinstance(caught.value, gamedef.GamedefError)
