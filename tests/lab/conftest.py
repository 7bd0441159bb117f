from tests.cli.conftest import own_home  # noqa: F401
