import pytest


@pytest.fixture(autouse=True)
def own_home(tmp_path, monkeypatch):
    """Games that are saved by default go to a temporary folder."""
    monkeypatch.setenv("HOME", str(tmp_path / "home"))
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "data"))
