"""One mistake gives one message, at its narrowest place. The explanations' examples cover each code's wording."""

import pytest

import gamedef
from tests.support import game_of

GAME = """
players: {names: [red, blue, green], count: 2..3}
options: {size: 3}
types: {rank: [ace, 2..4]}
board: {grid: square, size: [size, size]}
components: {pieces: [pawn], cards: {card: {rank: rank, suit: [clubs, hearts]}}}
tables: {home: {red: a1, blue: c3}}
state: {n: int, r: rank, s: set of cell, l: {type: list of cell, max: 3}, score: {type: int, per: player}}
define:
  twice(x): x * 2
  bump: n += 1
actions:
  other_one: {with: x in players}
  go:
    with: x in cells
    do: |
      %s
"""


def diagnostics(text, **settings):
    with pytest.raises(gamedef.DefinitionError) as raised:
        game_of(text, **settings)
    return raised.value.diagnostics


@pytest.mark.parametrize(
    ("statement", "code", "place", "help"),
    [
        ("n = Size", "E203", "Size", "`size`"),
        ("s = A1", "E203", "A1", "`a1`"),
        ("s = step(x, clockwise)", "E203", "clockwise", "`north`"),
        ("n = len(s)", "E203", "len", "count"),
        ("go()", "E203", "go", "action"),
        ("s = a4", "E204", "a4", "`c3`"),
        ("n = me.score", "E205", "score", "`score[me]`"),
        ("n = s.row", "E205", "row", "each item"),
        ("n = last.y", "E205", "y", "`x`"),
        ("n = last.x", "E301", "x", "rename"),
        ("n = r + 1", "E300", "r", "no arithmetic"),
        ("s = x + 1", "E300", "x", "step"),
        ("n = sum(c in s for c in cells)", "E300", "c in s", "1 if"),
        ("n = none", "E300", "none", ""),
        ("r = 7", "E300", "7", "holds a rank"),
        ("next = s", "E300", "s", "a player"),
        ("s = home[x]", "E300", "x", "player"),
        ("s = flood(me, cells)", "E300", "me", "holding(me)"),
        ("put(x, pawn(me))", "E306", "put(x, pawn(me))", "`put(pawn(me), x)`"),
        ("if s in cells: n = 1", "E300", "s", "&"),
        ("for c in x: n = 1", "E300", "x", "set("),
        ("if s == l: n = 1", "E301", "s == l", "set("),
        ("if s == none: n = 1", "E301", "s == none", "not"),
        ("s = l if n else a1", "E301", "l if n else a1", ""),
        ("n = twice(x)", "E300", "x", ""),
        ("n = twice(1, 2)", "E303", "twice(1, 2)", "twice(x)"),
        ("n = twice", "E303", "twice", "twice(x)"),
        ("n = score(me)", "E303", "score(me)", "score[…]"),
        ("n = count(card(ace))", "E303", "card(ace)", "card(rank, suit)"),
        ("n = abs(c for c in 1..2)", "E304", None, "any"),
        ("n[me] = 1", "E305", "n[me]", "per"),
        ("n = count({n})", "E310", "{n}", "range"),
        ("n = top(1..n)", "E310", "1..n", "looped"),
        ("s = a1..x", "E320", "x", ""),
        ("if bump: n = 1", "E330", "bump", "statement"),
        ("n = bump", "E331", "bump", "statement"),
        ("return 1", "E331", "return 1", "alone"),
        ("n = repeats", "E332", "repeats", "end"),
        ("x = a1", "E333", "x", "let x = x"),
        ("x.piece = none", "E333", "x.piece", "put"),
        ("l[0] = x", "E333", "l[0]", "+="),
        ("me = blue", "E333", "me", "next"),
        ("let y = 1\n      y = x", "E300", "x", "began as a number"),
        ("let y = nothing\n      n = y + y.row", "E203", "nothing", ""),
    ],
)
def test_a_mistake_in_a_statement(statement, code, place, help):
    found = diagnostics(GAME % statement)
    assert {diagnostic.code for diagnostic in found} == {code}
    if place:
        assert [diagnostic.span.text for diagnostic in found] == [place]
    assert help in found[0].help


def test_independent_mistakes_come_in_one_run():
    text = """
        options: {a: {default: 9, range: 1..3}}
        state: {n: nteger, m: int}
        define:
          never_called(x): x + missing
          uses_broken: n + a
        actions:
          go:
            with: x in wrong
            when: one or two
            do: [m = x + three, m = me]
        turn: [{choose: stop, when: four}]
        end: [{when: five, winner: 6}]
        """
    places = [diagnostic.span.text for diagnostic in diagnostics(text)]
    assert places == ["9", "nteger", "missing", "wrong", "one", "two", "three", "me", "stop", "four", "five", "6"]


@pytest.mark.parametrize(
    ("text", "chain"),
    [
        ("define: {a: b + 1, b: a + 1}", "`a` → `b` → `a`"),
        ("define:\n  f(x): g(x)\n  g(x): f(x)", "`f` → `g` → `f`"),
        ("define: {free: can(go)}\nactions: {go: {when: free}}", "`can(go)` → `free` → `can(go)`"),
        ("state: {b: bool}\nactions: {go: {do: b = can(go), ensure: b}}", "`can(go)` → `can(go)`"),
        ("tables: {t: {1: 'u[1]'}, u: {1: 't[1]'}}", "`t` → `u` → `t`"),
    ],
)
def test_a_circle_is_shown(text, chain):
    assert [diagnostic.notes for diagnostic in diagnostics(text)] == [(chain,)]


def chain_of(depth):
    return "state: {n: int}\ndefine:\n" + "".join(f"  f{at}: f{at + 1} + f{at + 1}\n" for at in range(depth - 1))


def calls(count):
    lines = "".join(f"      n = f({at})\n" for at in range(count))
    return f"state: {{n: int}}\ndefine:\n  f(x): x + n\nactions:\n  go:\n    do: |\n{lines}"


def parameters(count):
    return f"actions:\n  go:\n    with: {', '.join(f'p{at} in 1..1' for at in range(count))}"


@pytest.mark.parametrize(
    ("make", "limit", "code"),
    [
        (lambda n: chain_of(n) + f"  f{n - 1}: n", 32, "E502"),
        (calls, 2000, "E503"),
        (parameters, 8, "E504"),
        (lambda n: f"board: {{grid: square, size: [{n}, 1]}}", 1024, "E500"),
        (lambda n: f"players: [{', '.join(f'p{at}' for at in range(n))}]", 16, "E500"),
        (lambda n: f"components: {{dice: {{die: 1..{n}}}}}", 4096, "E500"),
        (lambda n: f"components: {{cards: {{pack: [joker x{n}]}}}}", 4096, "E500"),
        (lambda n: f"tables: {{t: {{1..{n}: 0}}}}", 4096, "E500"),
        (lambda n: f"state: {{l: {{type: list of bool, max: {n}}}}}", 4096, "E500"),
        (lambda n: f"state: {{b: {{type: bool, per: [1..1024, 1..{n}]}}}}", 1024, "E501"),
    ],
)
def test_a_limit_is_exact(make, limit, code):
    assert game_of(make(limit)).name == "Test"
    assert [diagnostic.code for diagnostic in diagnostics(make(limit + 1))] == [code]


@pytest.mark.parametrize(
    "text",
    [
        "board: {grid: hex, size: [2000000000, 2000000000]}",
        "components: {cards: {pack: {a: 1..4000, b: 1..4000, c: 1..4000}}}",
        "components: {dice: {die: 1..2000000000}}",
        "state: {s: set of 1..2000000000}",
        "state: {b: {type: bag of 1..4000, per: [1..4000, 1..4000]}}",
        "actions: {go: {with: x in 1..2000000000}}",
    ],
)
def test_a_huge_size_is_refused_before_it_is_built(text):
    assert diagnostics(text)[0].code.startswith("E5")


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"players": 4}, "this game is not for 4 players: it takes 2 to 3"),
        ({"options": {"sise": 4}}, "this game has no option `sise`: its options are `size`"),
        ({"options": {"size": "big"}}, "the option `size` cannot be `big`: it takes whole numbers"),
        ({"options": {"size": True}}, "the option `size` cannot be `true`: it takes whole numbers"),
    ],
)
def test_a_wrong_setting_names_the_valid_ones(settings, message):
    with pytest.raises(gamedef.GamedefError) as raised:
        game_of(GAME % "n = 1", **settings)
    assert str(raised.value) == message


def test_many_parameters_may_range_over_each_other():
    lasts = " | ".join(f"last.x{at}" for at in range(12))
    actions = "".join(f"  a{at}:\n    with: x{at} in {{{at}}} | {lasts}\n" for at in range(12))
    state = game_of(f"actions:\n{actions}turn: [{{choose: [a3, a11], times: 3}}]").start().play("a11 11")
    assert [str(move) for move in state.moves()] == ["a3 3", "a3 11", "a11 11"]


def test_a_parameter_that_grows_from_itself_has_no_bounds():
    (found,) = diagnostics("actions: {go: {with: 'x in 1..(last.x + 1 if last.x else 1)'}}")[:1]
    assert found.code == "E310"


def test_very_many_small_tables_are_refused():
    text = "tables:\n" + "".join(f"  t{at}: {{1..4000: 0}}\n" for at in range(300))
    assert [found.code for found in diagnostics(text)] == ["E500"]


def test_a_table_with_too_many_entries_is_told_its_own_limit():
    (found,) = diagnostics("tables:\n  t:\n" + "".join(f"    {at}: {{1..4000: 0}}\n" for at in range(26)))
    assert (found.code, found.message) == ("E500", "a table may have 100,000 keys at one depth")


def test_a_hub_cannot_have_the_name_of_another_cell():
    (found,) = diagnostics("board: {grid: polar, map: P . ., hub: p, legend: {P: {name: p}}}")
    assert (found.code, found.message) == ("E201", "the name `p` is taken")


@pytest.mark.parametrize(
    "components",
    [
        "dice: {d: [a1 x2000000000]}",
        "dice: {d: [1, 2 ×%s]}" % ("9" * 5000),
        "cards: {c: {rank: [1 x2000000000]}}",
        "cards: {c: {rank: 1..3, copies: 2000000000}}",
        "cards: {c: {rank: 1..3, copies: 4097}}",
    ],
    ids=range(5),
)
def test_too_many_copies_name_the_limit(components):
    (found,) = diagnostics(f"board: {{grid: square, size: [2, 2]}}\ncomponents: {{{components}}}")
    assert found.code == "E500" and "4,096" in found.message


@pytest.mark.parametrize(
    "text", ["components: {cards: {c: {rank: 1..3, copies: 0}}}", "state: {l: {type: list of bool, max: -1}}"]
)
def test_a_declaration_gets_no_advice_about_play(text):
    (found,) = diagnostics(text)
    assert (found.code, found.help) == ("E601", "keep it within that range")


@pytest.mark.parametrize(
    ("wrong", "right"),
    [
        ("put(x, pawn(me))", "put(pawn(me), x)"),
        ("take(x, pawn(me))", "take(pawn(me), x)"),
        ("s = step(north, x)", "step(x, north)"),
        ("s = slide(x, empty, north)", "slide(x, north, empty)"),
        ("move(pawn(me), a1, x)", "move(x, a1, pawn(me))"),
        ("let k = card(hearts, ace)", "card(ace, hearts)"),
        ("put(piece(me, pawn), x)", "piece(pawn, me)"),
        ("drop(x, pawn(me))", "drop(pawn(me), x)"),
        ("n = worth(2, x)", "worth(x, 2)"),
    ],
)
def test_swapped_arguments_are_one_mistake(wrong, right):
    defines = "define:\n  drop(p, c): put(p, c)\n  worth(c, k): count(around(c)) + max(k, 1)"
    (found,) = diagnostics(GAME.replace("define:", defines) % wrong)
    assert (found.code, found.help) == ("E306", f"write `{right}`")


def test_two_wrong_arguments_that_no_swap_mends_are_two_mistakes():
    assert [found.span.text for found in diagnostics(GAME % "put(1, 2)")] == ["1", "2"]
    nested = "s = " + "step(" * 40 + "1, 2)" + ", north)" * 39
    assert [found.span.text for found in diagnostics(GAME % nested)] == ["1", "2"]
