import pytest

from gamedef.dsl.load import load_files
from gamedef.dsl.warnings import warnings_of
from tests.support import completed


def found(text, *bases):
    files = [text, *map(completed, bases)] if bases else [completed(text)]
    return warnings_of(load_files([(f"{at}.yaml", each) for at, each in enumerate(files)]))


def places(text, *bases):
    return [(warning.code, warning.span.text) for warning in found(text, *bases)]


BOARD = "board: {grid: square, map: '. w', legend: {w: water}}\n"


@pytest.mark.parametrize(
    ("text", "warnings"),
    [
        ("actions: {go: {}, stay: {}}", [("W100", "stay")]),
        ("actions: {go: {when: can(ask)}, ask: {when: turns}, _spare: {}}", []),
        ("state: {n: int}\nactions: {go: {when: can(add)}, add: {do: n += 1}}", [("W100", "add")]),
        ("state: {n: int}\nactions: {go: {when: can(add)}, add: {do: n += 1, ensure: n}}", []),
        ("options: {a: 1, _b: 2}\nstate: {c: int}\ntables: {d: {1: 2}}", [("W101", name) for name in "acd"]),
        ("components: {pieces: [a], neutral: [b], dice: {c: 1..2}, cards: {d: [x]}}", [("W101", n) for n in "abcd"]),
        ("types: {a: [x, y], b: [z], c: 1..3}\nactions: {go: {with: 'w in {z}'}}", [("W101", "a"), ("W101", "c")]),
        ("options: {a: 1}\ndefine: {b: a, 'c(x = a)': b + x}", [("W101", "c")]),
        ("options: {a: 1}\nstate: {n: 0..a}\nactions: {go: {do: n = 0}}", []),
        ("options: {a: 1}\ndisplay: {show: {goal: a}}", []),
        ("actions: {go: {do: [let a = 1, let b = a, let _c = 2]}}", [("W101", "b")]),
        (BOARD, []),
        (BOARD + "display: {cells: {first: {where: a1, color: red}}}", [("W101", "water")]),
        ("state: {n: int}\nactions: {go: {when: n == 0}}", [("W102", "n")]),
        ("state: {n: int}\ndefine: {bump: n += 1}\nactions: {go: {when: n == 0}}", [("W101", "bump")]),
        ("state: {n: int}\ndefine: {bump: n += 1}\nsetup: [{do: bump}]", []),
        ("options: {on: false}\nstate: {n: int}\nactions:\n  go:\n    do: |\n      if on:\n        n += 1", []),
        ("state: {n: int}\nactions: {go: {do: n += 1}}\nturn: [{choose: go, by: players, together: true}]", []),
    ],
)
def test_what_is_forgotten(text, warnings):
    assert places(text) == warnings


def test_a_variant_that_mistypes_a_name_is_told_the_base_s():
    base = "options: {length: 3}\ndefine: {reached: turns > length}\nend: [{when: reached, winner: me}]"
    variant = "extends: base\noptions: {lenght: 4}\ndefine: {reachd: true}\nactions: {og: {when: true}}"
    assert [warning.help.split("`")[1] for warning in found(variant, base)] == ["length", "reached", "go"]


def test_a_variant_may_leave_names_of_its_base_unused():
    base = "options: {length: 3}\nend: [{when: turns > length, winner: me}]"
    assert places("extends: base\nend: [{when: true, winner: me}]", base) == []


def test_a_variant_that_drops_an_action_is_told_of_inherit():
    (warning,) = found("extends: base\nactions: {run: {}}\nturn: [{choose: run}]", "about: plain")
    assert (warning.code, warning.file) == ("W100", "1.yaml") and "`inherit`" in warning.help


CARDS = """
components: {cards: {card: [smithy, village, copper]}}
state: {n: int}
actions: {go: {with: c in card, do: n += 1}, burn: {}}
turn: [{choose: [go, burn]}, {run: last.c}]
routines:
  smithy: {do: n = 1}
"""


@pytest.mark.parametrize(
    ("routines", "warnings"),
    [
        ("village: {run: draw(2)}\n  draw(k): {do: n += k}", []),
        ("_spare(k): {run: draw(k)}\n  draw(k): {do: n += k}", []),
        ("vilage: {do: n = 2}", [("vilage", "did you mean `village`?")]),
        ("village(k): {do: n = k}", [("village", "without parameters")]),
        ("lost: {run: found}\n  found: {do: n = 2}", [("lost", "`run: lost`"), ("found", "only `lost` runs it")]),
        ("a(k): {run: b(k)}\n  b(k): {do: n = k}", [("a", "`run: a(k)`"), ("b", "only `a` runs it")]),
        ("lost: {run: me}\n  red: {run: other}", [("lost", "`run: lost`"), ("red", "only `lost` runs it")]),
        ("red: {do: n = 2}", [("red", "a value of `player`")]),
    ],
)
def test_routines_that_nothing_can_run(routines, warnings):
    given = found(f"{CARDS}  {routines}")
    assert [(each.code, each.span.text) for each in given] == [("W105", name) for name, _ in warnings]
    assert all(said in each.help for each, (_, said) in zip(given, warnings, strict=True))


@pytest.mark.parametrize("name", ["lost", "lost(k)"])
def test_what_only_an_idle_routine_uses(name):
    text = CARDS.replace("[go, burn]", "go").replace("n: int", "n: int, kept: int")
    action, routine = found(f"{text}  {name}: [{{choose: burn}}, {{do: kept += 1}}]")
    assert (action.code, routine.code) == ("W100", "W105") and "only the routine `lost` offers" in action.message


def test_a_variant_s_routines():
    (typo,) = found("extends: base\nroutines: {smity: {do: n = 2}}", CARDS)
    assert (typo.code, typo.help) == ("W105", "did you mean to change the base's `smithy`?")
    assert places("extends: base\nturn: [{choose: [go, burn]}]", CARDS) == []


def test_a_routine_that_another_setting_runs_is_not_idle():
    text = "options: {mode: {default: easy, values: [easy, hard]}}\nroutines: {hard: {choose: go}}\n"
    assert places(text + "turn: [{run: mode}, {choose: go}]") == []


def test_a_run_that_can_run_nothing():
    assert places(CARDS.replace("{run: last.c}", "{run: last.c}, {run: me}, {run: none}")) == [("W107", "me")]


def test_a_name_that_only_seen_by_reads_is_used():
    text = """
    options: {late: 3}
    define: {open: "turns > late or can(ask, red)"}
    state: {n: {type: int, seen_by: players if open else nobody}}
    actions: {go: {do: n += 1}, ask: {when: turns}}
    """
    assert places(text) == []


@pytest.mark.parametrize(
    ("statements", "mended"),
    [
        ("'pile[me] -= top(pile[me])'", "pile[me] = without(pile[me], count(pile[me]) - 1)"),
        ("['let t = top(pile[me])', 'pile[me] -= t']", "pile[me] = without(pile[me], count(pile[me]) - 1)"),
        ("'pile[other] = pile[me] - top(pile[me])'", "without(pile[me], count(pile[me]) - 1)"),
        ("'pile[me] -= top(pile[other])'", None),
        ("'pile[me] -= first(pile[me])'", None),
    ],
)
def test_taking_out_the_top_of_a_list(statements, mended):
    given = found(
        f"state: {{pile: {{type: list of 1..3, max: 4, per: player}}}}\nactions: {{go: {{do: {statements}}}}}"
    )
    assert [(each.code, each.help) for each in given] == [("W106", f"write `{mended}`")] * bool(mended)


def test_the_set_of_all_teams_where_one_was_meant():
    given = found("""
    players: {names: [a, b], teams: {us: [a], them: [b]}}
    state: {n: {type: int, per: player, seen_by: team}, k: {type: int, per: team, seen_by: team}}
    actions: {go: {with: x in team, seen_by: {x: team}, do: ["n[me] = 1", "k[x] = 1"]}}
    turn: [{choose: go, by: team}]
    end: [{when: turns > 3, winner: team}]
    """)
    assert {each.code for each in given} == {"W108"}
    assert [each.help.split("`")[1] for each in given] == ["owner.team", "owner", "me.team", "me.team", "me.team"]


SECRETS = """
components: {cards: {card: 1..3}}
state:
  deck: {type: bag of card, seen_by: nobody}
  hand: {type: bag of card, per: player, seen_by: owner}
  shown: int
define:
  held(p): hand[p]
  own: held(me)
  size(cards): count(cards)
  total(cards): sum(cards)
  mine_too: |
    let p = me
    return hand[p]
actions:
  hide: {with: n in 1..3, seen_by: me}
  discard: {with: "c in hand[me]"}
  go: %s
turn: [%s]
display: %s
"""


def leaks(action="{}", phase="{choose: go}", display="{}"):
    return [(code, text) for code, text in places(SECRETS % (action, phase, display)) if code.startswith("W2")]


@pytest.mark.parametrize(
    ("condition", "secret"),
    [
        ("1 in deck", "deck"),
        ("count(deck, 1)", "deck"),
        ("count(set(deck))", "deck"),
        ("count(c for c in deck if c > 1)", "deck"),
        ("total(deck)", "deck"),
        ("1 in hand[other]", "hand[other]"),
        ("any(1 in hand[p] for p in players)", "hand[p]"),
        ("1 in own and 1 in held(other)", "hand[p]"),
        ("can(discard, other)", "hand[me]"),
        ("last.n == 1", "last.n"),
        ("deck and count(deck) > 1 and not hand[other] and deck != {} and size(deck)", None),
        ("count(c for c in deck) and any(count(hand[p]) for p in players)", None),
        ("1 in hand[me] and 1 in own and 1 in mine_too and total(hand[me]) and can(discard)", None),
        ("1 in hand[active]", None),
    ],
)
def test_conditions_that_give_a_secret_away(condition, secret):
    assert leaks(f"{{when: '{condition}'}}") == [("W200", secret)] * bool(secret)


def test_where_a_secret_may_be_read():
    assert leaks("{with: c in deck}") == [("W200", "deck")]
    assert leaks("{with: c in deck}", phase="{chance: go}") == []
    assert leaks("{do: shown = sum(deck)}") == []
    assert leaks("{ensure: 1 in deck}") == [("W200", "deck")]
    assert leaks("{do: shown = sum(deck), ensure: shown > 1}") == [("W200", "deck")]
    assert leaks("{ensure: repeats(shown) == 0}") == []
    assert leaks("{ensure: repeats(hand) == 0}") == [("W200", "repeats(hand)")]
    assert leaks("{do: shown = sum(deck), ensure: repeats(shown) == 0}") == [("W200", "deck")]
    assert leaks("{do: 'hand[me] += first(deck)', ensure: 'count(hand[me]) < 3'}") == []
    assert leaks("{when: '1 in hand[active]'}", phase="{choose: go, by: players}") == [("W200", "hand[active]")]


def test_displays_that_depend_on_a_secret():
    assert leaks(display="{show: {a: sum(deck)}}") == [("W201", "deck")]
    assert leaks(display="{show: {a: deck, b: count(deck)}, show_each: {c: 'sum(hand[me])'}}") == []
    assert leaks(display="{show: {a: {value: 'sum(hand[viewer])', when: viewer}}}") == []


@pytest.mark.parametrize(
    ("text", "lost"),
    [
        ("about: Reach square #9 to win", "#9 to win"),
        ("about: Reach square  #9 to win  # for now", "#9 to win"),
        ("about: Reach\n  square #nine", "#nine"),
        ("about: Reach square\n  #9 to win", "#9 to win"),
        ("name: Game #2", "#2"),
        ("actions:\n  go:\n    about: Go to #1", "#1"),
        ("turn:\n  - choose: go\n    name: round #1", "#1"),
        ("end:\n  - name: rule #1\n    when: turns > 3\n    winner: me", "#1"),
        ("about: A race # 9 squares", None),
        ("about: A race #", None),
        ("about: A race  #todo", None),
        ("about: A race ## old", None),
        ("about: A race #-----", None),
        ("about: A race in C#minor", None),
        ("about: A race\n#1. the players", None),
        ("actions:\n  go:\n    about: Go\n    #2 was too many", None),
        ("about: 'A race' #9", None),
        ("about: |\n  Reach square #9", None),
        ("end:\n  - when: turns > 3 #4 is too long\n    winner: me", None),
    ],
)
def test_prose_that_a_comment_cuts_short(text, lost):
    assert places(text) == ([("W104", lost)] if lost else [])
