import random

import pytest

from gamedef.dsl.diagnostics import Mistake
from gamedef.dsl.parsing import syntax
from gamedef.dsl.parsing.parser import (
    is_name,
    parse_bindings,
    parse_block,
    parse_body,
    parse_expression,
    parse_signature,
)
from gamedef.dsl.reading.scalars import text_node
from gamedef.dsl.reading.yaml_text import parse_yaml
from gamedef.dsl.source import SourceFile


def shown(tree):
    """A tree as nested brackets, with each node's fields in order."""
    if isinstance(tree, tuple):
        return "[" + " ".join(map(shown, tree)) + "]"
    if not isinstance(tree, syntax.Tree):
        return str(tree)
    fields = [shown(value) for name, value in vars(tree).items() if name != "span"]
    return fields[0] if isinstance(tree, syntax.Name | syntax.Literal) else f"{type(tree).__name__}({' '.join(fields)})"


def loose(text):
    return text_node(text, "text")


def value(text):
    return parse_yaml(SourceFile("file", f"key: {text}"), []).get("key")


def mistakes(parse, node):
    with pytest.raises(Mistake) as raised:
        parse(node)
    return raised.value.diagnostics


@pytest.mark.parametrize(
    ("text", "tree"),
    [
        ("a or b and not c == d", "Chain([or] [a Chain([and] [b Unary(not Comparison(== c d))])])"),
        ("a in b | c & d..e", "Comparison(in a Chain([|] [b Chain([&] [c Range(d e)])]))"),
        ("1..n - 2 * -x % 3 + 4", "Range(1 Chain([- +] [n Chain([* %] [2 Unary(- x) 3]) 4]))"),
        ("a if b else c if d else e", "Conditional(b a Conditional(d c e))"),
        ("a not in b", "Comparison(not in a b)"),
        ("(a + b) // c", "Chain([//] [Chain([+] [a b]) c])"),
        ("x.a..y.b", "Range(Attribute(x a) Attribute(y b))"),
        ("-f(a, b,)[1, 2].c", "Unary(- Attribute(Index(Call(f [a b]) [1 2]) c))"),
        ("[a1..c3, 010, true, none, {}, {a}]", "ListOf([Range(a1 c3) 10 True None SetOf([]) SetOf([a])])"),
        (
            "f(a if b else c for x in y if p if q for z in w)",
            "Call(f [Generator(Conditional(b a c) [Binding(x y [p q]) Binding(z w [])])])",
        ),
        ("index\u00a0+ # note\n  iffy", "Chain([+] [index iffy])"),
        ("pe\u0300lerin == 先手", "Comparison(== pèlerin 先手)"),
        ("-2147483648", "-2147483648"),
        ("0" * 5000 + "7", "7"),
    ],
    ids=lambda text: text[:30],
)
def test_expressions(text, tree):
    assert shown(parse_expression(loose(text))) == tree


@pytest.mark.parametrize(
    ("text", "tree"),
    [
        ("let a = 1\nb[a] |= c", "[Let(a 1) Assign(Index(b [a]) |= c)]"),
        (
            "if a: f()\nelif b:\n  return\nelse:\n    return 1",
            "[If([[a [Evaluate(Call(f []))]] [b [Return(None)]]] [Return(1)])]",
        ),
        ("if a: b\nif c: d", "[If([[a [Evaluate(b)]]] []) If([[c [Evaluate(d)]]] [])]"),
        ("for x in y:\n  while x:\n\n    # why\n    break\nz", "[For(x y [While(x [Break()])]) Evaluate(z)]"),
        ("f(a,\nb)\nx = a +\n  b\n  - c", "[Evaluate(Call(f [a b])) Assign(x = Chain([+ -] [a b c]))]"),
        ("if a\n  and b:\n  c", "[If([[Chain([and] [a b]) [Evaluate(c)]]] [])]"),
        ("# nothing", "[]"),
    ],
)
def test_blocks(text, tree):
    assert shown(parse_block(loose(text))) == tree


@pytest.mark.parametrize(
    ("parse", "text", "tree"),
    [
        (parse_expression, "{a1, b1}", "SetOf([a1 b1])"),
        (parse_expression, "[1, True, a + 1]", "ListOf([1 True Chain([+] [a 1])])"),
        (parse_block, "[a = 1, b]", "[Assign(a = 1) Evaluate(b)]"),
        (parse_body, "[a, b]", "[Evaluate(ListOf([a b]))]"),
        (parse_body, "-a", "[Evaluate(Unary(- a))]"),
        (parse_body, "True", "[Evaluate(True)]"),
        (parse_body, "|\n  a\n  if b\n  else c", "[Evaluate(Conditional(b a c))]"),
        (parse_body, "|\n  f(a)\n  g(b)", "[Evaluate(Call(f [a])) Evaluate(Call(g [b]))]"),
        (parse_body, "\n  - let a = 1\n  - return a", "[Let(a 1) Return(a)]"),
        (parse_bindings, "a in x if p, b in y", "[Binding(a x [p]) Binding(b y [])]"),
        (parse_bindings, "[a in x, b in y]", "[Binding(a x []) Binding(b y [])]"),
        (parse_signature, "line(cells, dirs = a | b)", "Signature(line [[cells None] [dirs Chain([|] [a b])]])"),
        (parse_signature, "sea", "Signature(sea [])"),
    ],
)
def test_yaml_values(parse, text, tree):
    assert shown(parse(value(text))) == tree


def test_names():
    assert all(map(is_name, ["_a1", "pèlerin", "先手", "खिलाड़ी", "ผู้เล่น", "True"]))
    assert not any(map(is_name, ["", "1a", "a b", "a-b", "if", "none", "\u0300a", "a²", "♥", "a\n"]))


EXPRESSION_MISTAKES = [
    ("a §= b", "E151", "`==`"),
    ("a §&& b", "E151", "`and`"),
    ("a §|| b", "E151", "`or`"),
    ("b and §!x", "E151", "`not`"),
    ("a §/ 2", "E151", "`//`"),
    ("a §≤ b", "E151", "`<=`"),
    ("a §is not none", "E151", "`!=`"),
    ("§NOT a", "E151", "`not`"),
    ("f§（b）", "E151", "`(`"),
    ("a§\u200bb", "E151", "remove"),
    ("f(a, n§=3)", "E151", "in order"),
    ("a > §1.5", "E153", "smaller units"),
    ('x == §"red"', "E152", "`red`"),
    ("x == §‘red’", "E152", "`red`"),
    ("a and f§(b or c", "E154", "`)`"),
    ("f(a§]", "E154", "`)`"),
    ("a§)", "E154", "remove"),
    ("a < b §< c", "E158", "`and`"),
    ("a §+", "E150", "value"),
    ("x §if y", "E150", "else"),
    ("§if x", "E150", "alone"),
    ("a §b", "E150", "operator"),
    ("§2x", "E150", "`2 * x`"),
    ("x §+= 1", "E150", "`do`"),
    ("§", "E150", "write"),
    ("[c §for c in cells]", "E163", "set("),
    ("f(c for c in a§, b)", "E163", "`for`"),
    ("x.§if", "E162", "another"),
    ("§2147483648", "E160", "32 bits"),
    ("1 - §2147483648", "E160", "32 bits"),
    ("-§" + "9" * 5000, "E160", "32 bits"),
    ("(" * 64 + "§(1" + ")" * 65, "E161", "let"),
    ("not " * 64 + "§not a", "E161", "let"),
    ("a" + ".b" * 64 + "§.b", "E161", "let"),
    ("a if b else " * 64 + "a if b §else c", "E161", "let"),
]
BLOCK_MISTAKES = [
    ("if x§\n  y = 1", "E155", "`:`"),
    ("if x§ then y = 1", "E155", "`then`"),
    ("if a:\n  b\nelse§\n  c", "E155", "`:`"),
    ("if x §= 1:\n  y = 1\nelse:\n  y = 2", "E151", "`==`"),
    ("if a:\n  b\n§else if c:\n  d", "E151", "`elif`"),
    ("§if x:\ny = 1", "E157", "indent"),
    ("x = 1\n  §y = 2\n  z = 3", "E157", "line it up"),
    ("if x:\n    a\n  §b\n  c", "E157", "exactly"),
    ("a\n§else:\n  x = 1", "E157", "`if`"),
    ("if a: §if b: c", "E157", "line"),
    ("x§++", "E151", "`+= 1`"),
    ("x §*= 2", "E151", "x = x *"),
    ("a = 1§; b = 2", "E151", "line"),
    ("§var x = 1", "E151", "`let`"),
    ("§whlie x:\n  f()", "E151", "`while`"),
    ("let §if = 1", "E162", "another"),
    ("put§(a, b\nput(c, d)", "E154", "`)`"),
    ("§- x = 1", "E150", "remove"),
]
DECLARATION_MISTAKES = [
    (parse_bindings, "§to", "E159", "`to in cells`"),
    (parse_bindings, "a in x §b in y", "E159", "comma"),
    (parse_bindings, "a in §x and b in y", "E159", "comma"),
    (parse_bindings, "a in x if c §else y", "E159", "brackets"),
    (parse_body, "a\n  if b\n  else §1.5", "E153", "smaller units"),
    (parse_body, "f(a)\nif b§\n  g(c)", "E155", "`:`"),
    (parse_block, "§- put(a, b)", "E150", "remove"),
    (parse_signature, "my §name", "E159", "name"),
    (parse_signature, "f(§if)", "E162", "another"),
]


@pytest.mark.parametrize(
    ("parse", "marked", "code", "fix"),
    [(parse_expression, *case) for case in EXPRESSION_MISTAKES]
    + [(parse_block, *case) for case in BLOCK_MISTAKES]
    + DECLARATION_MISTAKES,
    ids=lambda part: part[:20] if isinstance(part, str) else "",
)
def test_one_message_with_the_place_and_the_fix(parse, marked, code, fix):
    (diagnostic,) = mistakes(parse, loose(marked.replace("§", "")))
    assert (diagnostic.code, diagnostic.span.start) == (code, marked.index("§"))
    assert fix in diagnostic.help


@pytest.mark.parametrize(
    ("text", "code", "place"),
    [
        ("\n  a = 1\n  b = 2", "E156", (3, 3)),
        ("\n  put(a, b)\n  let c = 1", "E156", (3, 3)),
        (">\n  f(a)\n  g(b)", "E156", (3, 3)),
        ("\n  - if a: b = 1", "E164", (2, 5)),
        ("\n  if a:\n    b = 1", "E164", (2, 3)),
    ],
)
def test_statements_that_yaml_misreads(text, code, place):
    (diagnostic,) = mistakes(parse_block, value(text))
    assert (diagnostic.code, (diagnostic.line, diagnostic.column)) == (code, place)
    assert "`|`" in diagnostic.help


def test_each_line_and_item_gets_its_message():
    found = mistakes(parse_block, value("\n- |\n  if a && b:\n    f(1.5)\n  g(a\n  x = 1\n- 'y = a / 2'"))
    assert [(d.code, d.line, d.column) for d in found] == [
        ("E151", 3, 8),
        ("E153", 4, 7),
        ("E154", 5, 4),
        ("E151", 7, 10),
    ]


def test_length_is_not_nesting():
    assert len(parse_expression(loose(" + ".join(["-a.b[1]"] * 1000))).operands) == 1000
    (statement,) = parse_block(loose("if a: b\n" + "elif a: b\n" * 1000))
    assert len(statement.branches) == 1001


def test_nesting_up_to_the_limit():
    def nested_blocks(depth):
        return loose("".join(" " * level + "if a:\n" for level in range(depth)) + " " * depth + "b")

    assert shown(parse_expression(loose("(" * 64 + "1" + ")" * 64))) == "1"
    assert shown(parse_block(nested_blocks(64))).count("If") == 64
    assert mistakes(parse_block, nested_blocks(65))[0].code == "E161"
    assert mistakes(parse_expression, loose("f(a" + " for a in b" * 65 + ")"))[0].code == "E161"


def test_any_run_of_words_gives_a_tree_or_a_message():
    words = [
        *"()[]{},:.=-+<a1\n'!",
        "..",
        "\n  ",
        "+=",
        "if",
        "elif",
        "else",
        "for",
        "in",
        "not",
        "and",
        "let",
        "return",
    ]
    rng = random.Random(1)
    refused = 0
    for _ in range(1500):
        node = loose(" ".join(rng.choices(words + ["a"] * 8, k=rng.randint(1, 7))))
        for parse in (parse_expression, parse_body, parse_bindings, parse_signature):
            try:
                parse(node)
            except Mistake as error:
                refused += 1
                assert error.diagnostics and all(d.help and d.span.end <= len(node.text) for d in error.diagnostics)
    assert 0 < refused < 6000
