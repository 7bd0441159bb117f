"""Routines, teams, selections and `seen_by`: their mistakes and limits, and the names that they must leave free."""

import random
from pathlib import Path

import pytest

import gamedef
from gamedef.dsl.load import load_files
from gamedef.dsl.reading.printer import to_yaml
from gamedef.dsl.warnings import warnings_of
from gamedef.runtime.game import rebuild
from tests.authoring.test_corrections import corrections, failures
from tests.dsl.checking.test_advice import only_diagnostic
from tests.native.generator.games import Generated
from tests.native.generator.trees import as_yaml
from tests.support import after, completed, game_of, words

TEAMS = "{us: [ann, cat], them: [bob, dan]}"
GAME = """
players:
  names: [ann, bob, cat, dan]
  teams: {teams}
components: {{cards: {{card: [smithy x3, village x2, copper x5]}}}}
state:
  hand: {{type: bag of card, per: player, start: card, seen_by: owner}}
  pile: {{type: list of card, max: 9}}
  pot: {{type: int, per: team}}
  n: int
  v:
    type: int
    per: player
    {variable}
actions:
  play: {{with: "c in hand[me]", do: n += 1}}
  act:
    {action}
routines:
  draw(k): {{times: k, do: n += 1}}
  smithy: {{run: draw(3)}}
  {routine}
turn:
  - choose: [play, act]
  - run: last.c
  - {phase}
"""
PARTS = {"teams": TEAMS, "variable": "", "action": "about: Acts.", "routine": "", "phase": "do: n = 1"}
X = "with: x in 1..3\n    "
MISTAKES = {
    "phase": [
        ("run: draw 3", "E150", "3", "write `draw(3)`"),
        ("run: smithy, draw(1)", "E150", ",", "a phase of its own"),
        ("run: [smithy, smithy]", "E103", "[smithy, smithy]", "a routine"),
        ("run: draw", "E303", "draw", "`draw(k)`"),
        ("run: smithy(1)", "E303", "smithy(1)", "`smithy` alone"),
        ("run: draw(n)", "E310", "n", "range"),
        ("run: draw(pile)", "E300", "pile", "in a variable"),
        ("run: draww(3)", "E208", "draww", "`draw`"),
        ("run: village", "E208", "village", "under `routines`"),
        ("run: play", "E208", "play", "`choose`"),
        ("run: c", "E208", "c", "`last.c`"),
        ("run: pile", "E300", "pile", "one word"),
        ("run: draw(1) if n else draw(2)", "E433", "draw(1)", "`when`"),
        ("choose: smithy", "E208", "smithy", "`run: smithy`"),
        ("chance: draw(3)", "E208", "draw(3)", "`run: draw(3)`"),
        ("check: smithy", "E208", "smithy", "`run: smithy`"),
        ("{run: smithy, when: can(smithy)}", "E208", "smithy", "only a phase"),
        ("do: draw(3)", "E433", "draw(3)", "`- run: draw(3)`"),
        ("do: smithy", "E433", "smithy", "`- run: smithy`"),
        ("do: run(smithy)", "E203", "run", "only a phase"),
        ("do: pot[me] += 1", "E300", "me", "write `me.team`"),
        ("do: v[us] += 1", "E300", "us", "`.members`"),
        ("do: n = 1 if me in us else 0", "E301", "me in us", "`.team`"),
        ("do: reset(hand[me])", "E300", "hand[me]", "leave the index out"),
        ("do: pile = without(pile, copper)", "E300", "copper", "use `-`"),
        ("do: hand[me] -= some(hand[me], 2)", "E440", "some(hand[me], 2)", "in an action"),
        ("do: n = 1 if some(pile) else 0", "E440", "some(pile)", "`any(…)`"),
    ],
    "routine": [
        ("village: {run: village}", "E432", "village", "`while`"),
        ("village: {run: draw(me)}", "E301", "me", "one type"),
        ("throne room: {do: n = 1}", "E200", "throne room", "`throne_room`"),
        ("f(k in 1..3): {do: n = 1}", "E159", "in", "only names"),
        ("f(k = 1): {do: n = 1}\n  village: {run: f(2)}", "E431", "1", "remove it"),
        ("draw: {do: n = 1}", "E201", "draw", "rename"),
    ],
    "action": [
        ("with: x in 1..k", "E203", "k", "the routine `draw`"),
        ("with: xs in some(pile, 2), x in 1..3\n    do: pile -= xs", "E440", "some(pile, 2)", "to the end"),
        ("with: xs in some(hand[me], 1..count(hand[me]))", "E441", "count(hand[me])", "write `8`"),
        ("with: xs in some(pile, n)", "E441", "n", "write `min(n, 8)`"),
        ("with: xs in some(pile, 9)", "E441", "9", "`times`"),
        ("with: xs in some(pile, 1, 3)", "E303", "some(pile, 1, 3)", "write `some(pile, 1..3)`"),
        ("with: xs in some(3, pile)", "E306", "some(3, pile)", "write `some(pile, 3)`"),
        ("with: xs in some(1..100, 8)", "E504", "xs in some(1..100, 8)", "smaller"),
        ("with: c in some(pile, 2)", "E301", "c", "rename"),
        (X + "seen_by: others", "E104", "others", "write `players - me`"),
        (X + "seen_by: owner", "E104", "owner", "write `me`"),
        (X + "seen_by: me and other", "E104", "me and other", "write `[me, other]`"),
        (X + "seen_by: {x: mee}", "E104", "mee", "write `me`"),
        (X + "seen_by: {x}", "E451", "x", "write `x: me`"),
        (X + "seen_by: {y: me}", "E451", "y", "`x`"),
        (X + "seen_by: me if x > 1 else everyone", "E450", "x", "mapping"),
        (X + "seen_by: me if last.x else everyone", "E450", "last.x", "public"),
    ],
    "variable": [
        ("seen_by: others", "E104", "others", "write `players - owner`"),
        ("seen_by: onwer", "E104", "onwer", "write `owner`"),
        ("seen_by: no one", "E104", "no one", "write `nobody`"),
        ("seen_by: true", "E104", "true", "write `everyone`"),
        ("seen_by: n", "E300", "n", "gives players"),
        ("seen_by: players - me", "E450", "me", "`owner`"),
        ("seen_by: c.owner", "E203", "c", "`per: cell`"),
        ("seen_by: everyone if v[owner] else owner", "E450", "v[owner]", "public"),
        ("seen_by: ann if can(play, ann) else bob", "E450", "ann if can(play, ann) else bob", "public"),
    ],
    "teams": [
        ("{us: [ann, cat], them: [bob, dna]}", "E203", "dna", "`dan`"),
        ("{us: [ann, cat], them: [bob, dan, ann]}", "E406", "ann", "one team"),
        ("{us: [ann, cat, bob, dan], them: []}", "E406", "them", "one or more"),
        ("{us: [ann, cat], them: bob dan}", "E203", "bob dan", "write `[bob, dan]`"),
        ("{ann: us, bob: them, cat: us, dan: them}", "E406", "ann", "list its players"),
    ],
}


@pytest.mark.parametrize(
    ("part", "text", "code", "place", "help"), [(part, *case) for part, cases in MISTAKES.items() for case in cases]
)
def test_one_mistake_gets_one_message(part, text, code, place, help):
    game = completed(GAME.format(**PARTS | {part: text}))
    found = only_diagnostic(game)
    assert (found.code, found.span.text) == (code, place) and help in found.help
    assert list(failures(corrections(game), only_mistake=True)) == []


def test_last_of_a_parameter_with_an_error_gives_no_other():
    assert only_diagnostic("actions: {go: {with: c in nope}}\nend: [{when: last.c > 2, winner: me}]").code == "E203"


def test_one_branch_of_seen_by_may_give_a_team():
    text = f"players: {{names: [ann, bob, cat, dan], teams: {TEAMS}}}\n"
    game = game_of(text + "state: {pot: {type: int, per: team, seen_by: everyone if turns > 1 else owner}}")
    assert [state.view("bob")["state"]["pot"]["us"] == 0 for state in (after(game), after(game, "go"))] == [False, True]


# Limits


def lines(form, count):
    return "".join(form.format(at=at, after=at + 1) + "\n" for at in range(count))


def test_the_runs_may_lead_to_only_so_many_routines(monkeypatch):
    monkeypatch.setattr("gamedef.dsl.checking.routines.MAX_LINKS", 12)
    text = "state: {v: [a, b, c]}\nroutines: {a: [], b: [], c: []}\nturn:\n  - choose: go\n"
    assert words(game_of(text + "  - run: v\n" * 4).start()) == ["go"]
    assert only_diagnostic(text + "  - run: v\n" * 9).code == "E503"


def test_only_so_many_actions_may_take_some(monkeypatch):
    monkeypatch.setattr("gamedef.dsl.checking.actions.MAX_SELECTIONS", 3)
    action = "  a{at}: {{with: 'x in some(players, 1)'}}"
    assert words(game_of("actions:\n  go:\n" + lines(action, 3)).start()) == ["go"]
    assert only_diagnostic("actions:\n  go:\n" + lines(action, 9)).code == "E503"


def test_selections_from_many_large_types_are_refused():
    state = "".join(f"  s{at}: set of 1..{4096 - at}\n" for at in range(30))
    text = f"state:\n{state}actions:\n  go:\n" + lines("  a{at}: {{with: 'x{at} in some(s{at}, 2)'}}", 30)
    assert only_diagnostic(text).code == "E500"


def test_a_chain_of_routines_may_be_longer_than_python_s_stack():
    chain = lines("  r{at}(k): {{run: r{after}(k)}}", 1200)
    text = f"state: {{n: int}}\nroutines:\n{chain}  r1200(k): {{do: n += k}}\nturn: [{{run: r0(7)}}, {{choose: go}}]"
    game = rebuild((("chain.yaml", completed(text)),), None, None, "interpreter")
    assert gamedef.Game(game).start().eval("n") == 7 and warnings_of(game.definition) == []


def test_the_search_for_leaks_does_not_try_every_path_of_calls():
    calls = lines("  f{at}(p): f{after}(p) | f{after}(after(p))", 30)
    text = f"state: {{h: {{type: bool, per: player, seen_by: players - owner}}}}\ndefine:\n{calls}  f30(p): set(p)\n"
    definition = load_files([("calls.yaml", completed(text + "actions: {go: {with: 'p in f0(me) if h[p]'}}"))])
    assert "W200" in [found.code for found in warnings_of(definition)]


# What was written before these were added


@pytest.mark.parametrize("name", ["team", "list", "reset", "some", "without", "owner", "everyone", "run", "members"])
def test_a_definition_s_own_name_hides_the_new_one(name):
    called = f"""
    state: {{n: int, kept: {{type: int, per: player, seen_by: owner}}, open: {{type: int, seen_by: everyone}}}}
    define: {{"{name}(a, b)": a..b}}
    actions: {{{name}: {{with: "x in {name}(1, 2)", do: "n = count({name}(x, 4))"}}}}
    turn: [{{name: {name}, choose: {name}}}]
    """
    state = after(game_of(called), f"{name} 2")
    assert state.eval("n") == 3 and words(state) == [f"{name} 1", f"{name} 2"]
    stored = f"""
    state:
      {name}: {{type: player, start: blue}}
      kept: {{type: int, per: player, seen_by: owner}}
      open: {{type: int, seen_by: everyone}}
    turn: [{{choose: go, by: {name}}}]
    """
    state = game_of(stored).start()
    seen = state.view("red")["state"]
    assert state.to_move == "blue" and (seen["open"], seen["kept"]["red"]) == (0, 0) and seen["kept"]["blue"] != 0


def test_a_definition_s_own_type_team_is_only_words():
    text = "types: {team: [us, them]}\nstate: {pot: {type: int, per: team}}\nactions: {go: {with: t in team}}\n"
    assert words(game_of(text).start()) == ["go us", "go them"]
    assert only_diagnostic(text + "end: [{when: turns > 1, winner: us}]").code == "E300"


# `gamedef expand`


def trail(files):
    """All that each player sees in a random game, up to any fault."""
    rng, seen = random.Random(0), []
    try:
        state = (game := gamedef.Game(rebuild(files, None, None, "interpreter"))).start()
        while not state.result and len(seen) < 12:
            seen.append([words(state), *((state.view(who), state.history(who)) for who in game.players)])
            state = state.play(rng.choice(state.moves()))
    except gamedef.RuleFault as fault:
        seen.append(fault.diagnostic.message)
    return seen


MARKET = (Path(__file__).parents[2] / "authoring" / "market.yaml").read_text(encoding="utf-8")
VARIANT = """
extends: market.yaml
players: {teams: {us: [ann], them: [inherit, cat]}}
state: {hand: {seen_by: [owner]}, pile: {seen_by: {ann, bob}}, score: {seen_by: {}}}
actions: {give: {seen_by: {to: [me]}}, deal: {seen_by: {me, other}}}
routines: {draw: [inherit, {do: "score[me.team] += n"}], smithy: null, copper: {run: draw(1)}, spy: []}
"""


@pytest.mark.parametrize("case", ["base", "variant", *range(4)])
def test_an_expanded_definition_is_the_same_game(case):
    files = [("variant.yaml", VARIANT)] * (case == "variant") + [("market.yaml", MARKET)]
    if isinstance(case, int):
        files = [("generated.yaml", as_yaml(Generated(case).document))]
    expected = trail(tuple(files))
    assert expected and trail((("expanded.yaml", to_yaml(load_files(files).document)),)) == expected
