import re

import pytest

from gamedef.dsl.reading.yaml_text import parse_yaml
from gamedef.dsl.source import SourceFile
from tests.dsl.reading.support import plain


def read(text):
    report = []
    root = parse_yaml(SourceFile("f", text), report)
    assert report == []
    return root


@pytest.mark.parametrize(
    ("written", "value"),
    [
        *((word, word) for word in ("no", "on", "off", "y", "n", "1:30", "1.5", "0x10", "1_000", "2001-01-01", "1..6")),
        *[("010", 10), ("-5", -5), ("+5", 5), ('"17"', 17), ("True", True), ("FALSE", False)],
        *[("~", None), ("Null", None), ('"null"', "null"), ("", {}), ("{a, b}", {"a": {}, "b": {}})],
    ],
)
def test_only_numbers_truth_values_and_null_are_converted(written, value):
    read_value = plain(read(f"key: {written}"))["key"]
    assert (read_value, type(read_value)) == (value, type(value))


def test_a_huge_number_stays_text():
    assert plain(read("a: " + "9" * 5000))["a"] == "9" * 5000


@pytest.mark.parametrize(
    "written",
    [
        "w1 w2",
        "w1\n   w2\n\n     w3",
        "&anchor w1 w2",
        "'w1 ''x'' w2\n   w3'",
        '"w1 \\" \\u00e9\\x20\\n w2 \\\n   w3\n  w4"',
        "|\n    w1\n      w2  w3\n\n    w4\n",
        "|2 # w9\n     w1\n  w2\n",
        ">-\n  w1\n  w2\n\n    w3\n  w4\n",
        "e\u0301e\u0301 w1 \u1112\u1161\u11ab w2",
        "|\n  先手 😀\u00a0w1\n  e\u0301 w2\n",
    ],
)
def test_each_word_knows_its_place(written):
    text = f"é😀: 1\nkey: {written}"
    node = read(text).get("key")
    words = list(re.finditer(r"w\d", node.text))
    assert len(words) >= 2
    for word in words:
        span = node.span_of(*word.span())
        assert (span.start, span.text) == (text.index(word.group()), word.group())


def test_aliases_are_copies_and_own_keys_beat_merged_ones():
    root = read("a: &a {x: 1, y: [2]}\nb: {x: 3, <<: *a}\nc: {<<: [{y: 4}, *a], x: 5}\nd: *a")
    assert plain(root) == {
        "a": {"x": 1, "y": [2]},
        "b": {"x": 3, "y": [2]},
        "c": {"y": 4, "x": 5},
        "d": {"x": 1, "y": [2]},
    }
    assert root.get("d").get("y") is not root.get("a").get("y")
