import pytest

from gamedef.bots.budget import SearchBudget


@pytest.fixture
def search_only(monkeypatch):
    """The bot learns nothing, so that its tree search plays."""
    monkeypatch.setattr(SearchBudget, "learns", False)
