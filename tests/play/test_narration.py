from itertools import accumulate, pairwise

from gamedef.play.narration import story
from gamedef.play.results import outcome
from gamedef.play.trace import trace
from gamedef.runtime.game import load_game
from tests.cli.driving import EXAMPLES, FIXTURES


def states(path, *moves, **settings):
    return [
        None,
        *accumulate(moves, lambda state, move: state.play(move), initial=load_game(path, **settings).start()),
    ]


def told(line, player, reveal=False):
    return [str(event) for event in story(line, player, reveal)]


def traced(line, player, reveal=False):
    return [text for before, after in pairwise(line) for text in trace(before, after, player, reveal)]


def test_chance_skipped_turns_and_named_phases_are_told():
    assert told(states(FIXTURES / "skipping.yaml", "wait", "roll 1", "roll 2"), None) == [
        "ann: wait",
        "ann's roll: 1 and 2",
        "the clock rises to 1",
        "bob has no move, and is skipped",
        "the clock rises to 2",
    ]


def test_each_viewer_hears_only_their_own_card():
    line = states(EXAMPLES / "kuhn_poker.yaml", "deal king", "deal jack")
    assert told(line, "opener") == ["opener's deal: king", "dealer's deal: ?"]
    assert told(line, None) == ["opener's deal: ?", "dealer's deal: ?"]
    assert told(line, None, reveal=True) == ["opener's deal: king", "dealer's deal: jack"]


def test_picks_are_told_when_all_have_picked():
    line = states(EXAMPLES / "goofspiel.yaml", "reveal 5", "bid 1", "bid 2", "bid 3", players=3)[2:]
    assert told(line[:-1], "green") == ["red has picked", "blue has picked"]
    assert told(line[-2:], "green") == ["red: bid 1", "blue: bid 2", "green: bid 3"]


def test_which_games_have_secrets():
    names = ("rings", "pig", "kuhn_poker", "goofspiel")
    found = [load_game(EXAMPLES / f"{name}.yaml").visibility.has_secrets for name in names]
    assert found == [False, False, True, True]


def test_outcomes():
    folded = states(EXAMPLES / "kuhn_poker.yaml", "deal king", "deal jack", "bet", "fold")[-1]
    assert outcome(folded) == "Game over: opener wins (fold). Payoff: opener +1, dealer -1."
    shared = states(FIXTURES / "skipping.yaml", *["wait", "roll 1", "roll 1"] * 4)[-1]
    assert outcome(shared) == "Game over: ann and cy win (late)."


def test_a_trace_has_phases_run_and_skipped_and_changes():
    lines = traced(states(FIXTURES / "skipping.yaml", "wait", "roll 1", "roll 2")[-2:], "cy")
    wanted = [
        "chance for ann: roll 2",
        "  run  tick (skipping.yaml:19) for ann",
        "    clock 0 → 1",
        "  turn 2: bob",
        "  skip act (skipping.yaml:14): `me != bob` does not hold",
        "    clock 1 → 2",
        "  turn 3: cy",
    ]
    assert [line for line in lines if line in wanted] == wanted


def test_a_trace_is_the_same_whatever_the_secret(tmp_path):
    (tmp_path / "tell.yaml").write_text(
        "name: Tell\nplayers: [ann, bob]\n"
        "state: {code: {type: 1..2, seen_by: nobody}, shown: int}\n"
        "actions:\n  hide: {with: n in 1..2, seen_by: nobody, do: code = n}\n  wait:\n"
        "setup: [{chance: hide}]\n"
        "turn:\n  - choose: wait\n  - {name: odd, when: code == 1, do: shown = code}\n  - do: shown = 9\n"
        "end: [{when: turns > 3, winner: draw}]\n"
    )
    one, two = (states(tmp_path / "tell.yaml", f"hide {code}", "wait") for code in (1, 2))
    assert traced(one, "bob") == traced(two, "bob")
    assert told(one, "bob") == told(two, "bob")
    assert "    shown 0 → 9" in traced(one, "bob")
    assert "    code 1 → 2" in traced(two, "bob", reveal=True)
