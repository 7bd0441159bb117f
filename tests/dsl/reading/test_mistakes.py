"""One edit of a sound file gives one message. `§` marks where the message must point."""

import pytest

from tests.dsl.reading.support import GAME, attempt, edited, only_mistake, plain

NAME, SIZE, SCORE, WHEN = "name: Test", "size: [3, 3]", "score: int", "when: full"
DO, WITH, CHOOSE = "do: put(mark(me), to)", "with: to in empty", "- choose: place"
PLACE = f"place:\n    {WITH}\n    {DO}"

CASES = [
    (f"    {DO}", "§\tdo: x", "E019", "spaces"),
    (DO, "do: |\n      a = 1\n§\t  b = 2", "E019", "spaces"),
    (WHEN, "when: if x§: y", "E024", "`|`"),
    (DO, "do: if x§: y = 1", "E024", "`do: |`"),
    (DO, "do:\n      let a = 1\n      if a§:\n        b = 2", "E024", "`do: |`"),
    (DO, "do:\n      if a:\n        b = 2\n      §c = 3", "E024", "`do: |`"),
    (NAME, "name: T\ndefine:\n  f(a): if a§: return 1", "E024", "`f(a): |`"),
    (NAME, "name: Test§: the game", "E024", '"Test: the game"'),
    (NAME, "name: T\nabout: One\n  two. Note§: three", "E024", "`about: >`"),
    (WHEN, "when: §! done", "E012", "`not done`"),
    (WHEN, "when: §!done", "E012", "`not done`"),
    (NAME, "name: §!!python/object/apply:os.getcwd []", "E012", "remove the tag"),
    (WHEN, "when: §{a1, b1} & mine", "E025", '"{a1, b1} & mine"'),
    (WHEN, "when: §[a1, b1] == path", "E025", "quotes"),
    (CHOOSE, "- {choose: place, when: hand§[me] > 0}", "E025", "quotes"),
    (DO, "do: [§put(a, b)]", "E015", '"put(a, b)"'),
    (PLACE, "place: {do: §put(a, b)}", "E015", '"put(a, b)"'),
    (PLACE, "place: {with: a in x, §b in y, c in z}", "E015", '"a in x, b in y, c in z"'),
    (PLACE, "place: {about: Stop, §then wait}", "E015", '"Stop, then wait"'),
    (SIZE, "map: |\n    * .\n  legend:\n    §*: star", "E028", '"*"'),
    (SIZE, "map: |\n    @ .\n  legend: {§@: star}", "E028", '"@"'),
    (SIZE, "map: |\n    # .\n  legend:\n    §#: wall", "E014", '"#"'),
    (SIZE, "map: |\n    # .\n  legend: {§#: wall}", "E014", '"#"'),
    (NAME, "name: T\ndisplay:\n  color: §#f00", "E014", '"#f00"'),
    (NAME, "name: T\ndisplay: {color: §#ff0000}", "E014", '"#ff0000"'),
    (SIZE, "map: |\n    * .\n  legend:\n    §“*”: star", "E017", "straight"),
    (NAME, "name: §“Test: the game”", "E017", "straight"),
    (SIZE, "map: §|\n     . .\n    . . .", "E023", "`map: |2`"),
    (SIZE, "map: §|\n        - . .\n       - . .\n      . . .", "E023", "`map: |4`"),
    (SIZE, "map:\n    §. .\n    . .", "E018", "`map: |`"),
    (SIZE, "map: §>\n    . .\n    . .", "E018", "`map: |`"),
    (SIZE, "size: §[3, 3", "E026", "`]`"),
    (SIZE, "size: [3, 3]§]", "E026", "remove"),
    (SCORE, "score: {type: int §start: 3}", "E026", "`,`"),
    (NAME, 'name: §"Test', "E027", '`"`'),
    (NAME, "name: 'Bob§'s game'", "E027", "whole value"),
    (NAME, 'name: "a§\\qb"', "E027", "backslash"),
    (NAME, "name: §*x", "E013", "quotes"),
    (NAME, "name: T\ntables: &t {a: §*t}", "E013", "write the value out"),
    (NAME, "name: a§\x1b[31mb", "E030", "remove"),
    (NAME, "name: a\n§name: b", "E011", "keep one"),
    (NAME, "name: a\n---\n§b: c", "E006", "`---`"),
    (NAME, "format: §2\nnovelty: 1", "E009", "upgrade"),
    (NAME, "§```yaml\nname: Test", "E028", "remove this line"),
    (NAME, "§name:Test", "E029", "space"),
    (WITH, "§with:to in empty", "E029", "space"),
    (DO, "§do:x", "E029", "space"),
    ("place:", "§place", "E029", "`place:`"),
    (DO, "  §do: x", "E010", "line 12"),
    (f" {DO}", "§do: x", "E010", "exactly as far"),
    (CHOOSE, f"{CHOOSE}\n  §when: x", "E010", "`- `"),
    (NAME, "§nmae: x", "E101", "`name`"),
    (NAME, "§Name: x", "E101", "`name`"),
    (WITH, "§wiht: to in empty", "E101", "`with`"),
    (WHEN, "§if: full", "E101", "`when`"),
    (CHOOSE, "- §chose: place", "E101", "`choose`"),
    (SCORE, "score: {§tpye: int}", "E101", "`type`"),
    (SCORE, "score: {§type:int}", "E101", "space"),
    ("components:\n  pieces", "§pieces", "E101", "under `components`"),
    (NAME, "name: T\ndisplay: {§colour: red}", "E101", "`color`"),
    (SCORE, "§score:", "E102", "type: int"),
    (f"{NAME}\n", "§", "E102", "name:"),
    ("[red, blue]", "§2", "E103", "list of names"),
    ("[3, 3]", "§[3]", "E103", "[columns, rows]"),
    (f"turn:\n  {CHOOSE}", "§turn:\n  choose: place", "E103", "`- `"),
    (CHOOSE, "- §place", "E103", "choose:"),
    (WHEN, "when: §[full, mine]", "E103", "`and`"),
    (SIZE, f"{SIZE}\n  links: §[a1-a2]", "E103", "graph"),
    ("square", "§Square", "E104", "`square`?"),
    (WHEN, "§when:", "E105", "expression"),
    (CHOOSE, f"{CHOOSE}\n    §do: x", "E106", "`- do:`"),
    (CHOOSE, f"{CHOOSE}\n  - §when: x", "E106", "`choose`"),
    (PLACE, f"place:\n  §{WITH}\n  {DO}", "E107", "further than `place`"),
    ("turn:", "  §turn:", "E107", "indentation"),
    ("  winner", "- §winner", "E107", "remove it"),
    (SCORE, "score: §null", "E134", "`none`"),
    (CHOOSE, "- choose: [§inherit, place]", "E134", "extends"),
]


@pytest.mark.parametrize(("old", "new", "code", "fix"), CASES)
def test_one_message_with_the_place_and_the_fix(old, new, code, fix):
    marked = edited(old, new)
    diagnostic = only_mistake(marked.replace("§", ""))
    assert (diagnostic.code, diagnostic.span.start) == (code, marked.index("§"))
    assert fix in diagnostic.help


def test_a_repeated_key_names_both_lines_and_the_first_value_stays():
    document, (diagnostic,) = attempt(GAME + "name: Other\n")
    assert "lines 1 and 19" in diagnostic.message
    assert document.root.get("name").text == "Test"


def test_independent_mistakes_come_in_one_run_and_their_parts_are_dropped():
    text = edited(DO, "do: if a: b\n  keep: {wehn: x}\n  jump:\n    when: {a} & b").replace(
        SCORE, "score: {per: player}"
    )
    document, report = attempt(text.replace(WHEN, "when: ! full"))
    assert sorted((d.line, d.code) for d in report) == [
        (9, "E102"),
        (13, "E024"),
        (14, "E101"),
        (16, "E025"),
        (20, "E012"),
    ]
    left = plain(document.root)
    assert (left["actions"], left["state"], left["end"]) == ({"keep": {}}, {}, [])
    assert {("actions", "place"), ("actions", "keep", "when"), ("state", "score"), ("end", 0)} <= document.dropped


def test_an_inner_phase_is_dropped_alone():
    document, _ = attempt(edited(CHOOSE, "- phases: [{choose: place}, {name: idle}]"))
    assert plain(document.root)["turn"] == [{"phases": [{"choose": ["place"]}]}]
    assert document.dropped == {("turn", 0, "phases", 1)}


@pytest.mark.parametrize(
    ("text", "code"),
    [
        ("", "E005"),
        ("# nothing\n---\n", "E005"),
        ("- a\n- b\n", "E007"),
        ("Dear diary\n", "E007"),
        ("game: x\nexamples: []\n", "E007"),
        ('{\n "gamedef": "saved game",\n "moves": ["\\ud83d"]\n}', "E008"),
        ("extend: other\nname: x\n", "E101"),
    ],
)
def test_files_that_are_no_definition(text, code):
    assert only_mistake(text).code == code


def laughs(first):
    return f"a0: &a0 {first}\n" + "".join(f"a{n}: &a{n} [{', '.join([f'*a{n - 1}'] * 9)}]\n" for n in range(1, 12))


PAST_LIMITS = {
    "bytes": (GAME + "#" * (1 << 20), "E020"),
    "aliased text": (laughs("x" * 10_000), "E020"),
    "aliased nodes": (laughs("[x]"), "E021"),
    "nodes": ("a: [" + "1," * 100_000 + "]", "E021"),
    "brackets": ("[" * 100_000, "E022"),
    "dashes": ("- " * 100_000, "E022"),
    "aliased depth": ("a: &a " + "[" * 40 + "]" * 40 + "\nb: " + "[" * 40 + "*a" + "]" * 40, "E022"),
}


@pytest.mark.parametrize("kind", PAST_LIMITS)
def test_past_a_limit(kind):
    text, code = PAST_LIMITS[kind]
    diagnostic = only_mistake(text)
    assert diagnostic.code == code
    assert "limit" in diagnostic.message


def test_nesting_up_to_the_limit_is_read():
    assert attempt(GAME + "payoff: " + "[" * 63 + "]" * 63)[1] == []
    assert only_mistake(GAME + "payoff: " + "[" * 64 + "]" * 64).code == "E022"


def test_a_flood_of_mistakes_is_cut_short():
    document, report = attempt(GAME + "".join(f"key{n}: 1\n" for n in range(1_000)))
    assert (document, len(report)) == (None, 100)
