import pytest

from gamedef.dsl.diagnostics import Diagnostic, nearest, printable, suggest
from gamedef.dsl.source import SourceFile, Span


def about(word, text, message="there is no `reserv`", name="my_rings.yaml"):
    at = text.index(word)
    return str(Diagnostic("E203", message, Span(SourceFile(name, text), at, at + len(word)), "did you mean `reserve`?"))


def test_the_layout():
    assert about("reserv", "\n" * 40 + "      reserv[me] -= 1\n").split("\n") == [
        "error[E203]: there is no `reserv`",
        "  --> my_rings.yaml:41:7",
        "   |",
        "41 |       reserv[me] -= 1",
        "   |       ^^^^^^",
        "   = help: did you mean `reserve`?",
    ]


@pytest.mark.parametrize(
    ("line", "word", "shown", "carets"),
    [
        ("先手 == 後手", "後手", "先手 == 後手", "        ^^^^"),
        ("e\u0300\tx", "x", "e\u0300    x", "     ^"),
        ("\x1b x", "x", "<U+001B> x", "         ^"),
        ("ab\ncd", "b\nc", "ab", " ^"),
    ],
)
def test_carets_stand_under_the_word(line, word, shown, carets):
    assert about(word, line).split("\n")[3:5] == [f"1 | {shown}", f"  | {carets}"]


def test_a_long_line_is_windowed():
    source, carets = about("HERE", "a" * 5000 + "HERE" + "b" * 5000).split("\n")[3:5]
    assert len(source) < 130
    assert source.index("HERE") == carets.index("^^^^")
    assert source.count("…") == 2


def test_no_control_character_reaches_the_terminal():
    hostile = "\x1b[2J\x07\x9b\u202e\u2066\r\ud800"
    assert about("x", f"x {hostile}", hostile, hostile).replace("\n", "").isprintable()
    assert printable("pèlerin 先手\nمی\u200cرود") == "pèlerin 先手\nمی\u200cرود"


@pytest.mark.parametrize(
    ("word", "meant"), [("reserv", "reserve"), ("RED", "red"), ("od", "do"), ("ｒｅｄ", "red"), ("zebra", None)]
)
def test_nearest(word, meant):
    known = ["reserve", "red", "do"]
    assert nearest(word, known) == meant
    assert nearest(word, [*known, *(f"cell{n}" for n in range(5000))]) == meant


def test_with_nothing_near_the_choices_are_listed():
    assert suggest("zebra", ["red", "blue"]) == "choose from `red`, `blue`"
