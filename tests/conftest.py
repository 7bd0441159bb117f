import os
import signal
import tempfile

import pytest


def pytest_configure(config):
    """The bots' lessons go to one folder for the whole run, which xdist's workers and other children inherit."""
    if not hasattr(config, "workerinput"):
        folder = tempfile.TemporaryDirectory()
        os.environ["XDG_CACHE_HOME"] = folder.name
        config.add_cleanup(folder.cleanup)


@pytest.fixture
def signals_heard():
    """For a test that sends signals. `nohup` and a script's `&` ignore some, and a child would inherit that.

    A child does not inherit a handler, so one that does nothing still shields the tests themselves from a hang-up.
    """
    numbers = [getattr(signal, name) for name in ("SIGINT", "SIGTERM", "SIGHUP") if hasattr(signal, name)]
    ignored = [number for number in numbers if signal.getsignal(number) == signal.SIG_IGN]
    for number in ignored:
        signal.signal(number, signal.default_int_handler if number == signal.SIGINT else lambda *received: None)
    yield
    for number in ignored:
        signal.signal(number, signal.SIG_IGN)
