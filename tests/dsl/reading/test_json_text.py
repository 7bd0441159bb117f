import subprocess
import sys

import pytest

from gamedef.dsl.reading.json_text import parse_json


def test_brackets_inside_strings_do_not_count():
    assert parse_json('["\\"' + "[" * 100 + '", {"a": []}]') == ['"' + "[" * 100, {"a": []}]


def test_the_deepest_json():
    assert parse_json("[" * 64 + "]" * 64)
    with pytest.raises(RecursionError):
        parse_json(b"[" * 65 + b"]" * 65)


def test_a_raised_recursion_limit_does_not_let_json_end_the_process():
    code = "import sys; from gamedef.dsl.reading.json_text import parse_json as p; sys.setrecursionlimit(10**7)"
    ended = subprocess.run([sys.executable, "-c", f"{code}; p('[' * 10**6)"], capture_output=True, text=True)
    assert ended.returncode == 1 and "nested too deeply" in ended.stderr
