import pytest


@pytest.fixture(params=["interpreter", "native"])
def engine(request):
    """One suite for every engine. Expected values are worked by hand from the language reference."""
    return request.param
