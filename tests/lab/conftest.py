import pytest

from tests.cli.conftest import own_home  # noqa: F401


@pytest.fixture(params=["native", "interpreter"])
def engine(request):
    return request.param
