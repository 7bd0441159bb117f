"""The search follows audiences that change, moves that are partly hidden, and selections."""

import ctypes
from collections import Counter
from itertools import chain, combinations, islice
from random import Random

import pytest

from gamedef.bots import mcts
from gamedef.bots.search import runner
from gamedef.bots.search.beliefs import ExactBelief
from gamedef.bots.search.hosts.native import NativeHost
from gamedef.bots.search.model import model_of
from gamedef.dsl import ir
from gamedef.native.audiences import compile_audiences
from gamedef.native.engine import NativeEngine
from gamedef.play.briefing import ask
from tests.bots.search.test_beliefs import believed, worlds_of
from tests.bots.support import choice, loaded, match_of, played_out, seated, wins_against_random
from tests.classics.odds import BATCH
from tests.secrecy.generated import engine_games, secretive_games
from tests.secrecy.knowledge import random_game
from tests.support import after, loaded_game_of

pytestmark = pytest.mark.usefixtures("search_only")


@pytest.fixture(autouse=True)
def no_training(monkeypatch):
    monkeypatch.setattr(NativeHost, "training_work", 0)


@pytest.mark.parametrize("engine", ["native", "interpreter"])
def test_the_tree_has_a_node_for_each_thing_that_a_player_may_have_seen(engine, monkeypatch):
    game = loaded_game_of(
        """
        state: {lit: bool, coin: {type: 1..3, seen_by: blue if lit else none}}
        actions:
          light: {with: "shines in [false, true]", do: lit = shines}
          toss: {with: face in 1..3, seen_by: nobody, do: coin = face}
          draw:
            with: "to in [blue], side in 1..2, cards in some(1..3, 1..2)"
            seen_by: {side: "to if 1 // (1 if lit else 0) else red", cards: me}  # in the dark it faults
          go: {with: pace in 1..2}
        turn: [{choose: go}, {chance: light}, {chance: toss}, {chance: draw}, {choose: go, by: blue}]
        end: [{when: true, winner: draw}]
        """,
        engine=engine,
    )
    trees, new_tree = [], runner._new_tree
    monkeypatch.setattr(runner, "_new_tree", lambda *given: trees.append(new_tree(*given)) or trees[-1])
    choice("mcts:400", game.start())
    movers = Counter(trees[-1].nodes[at].mover for at in range(1, trees[-1].node_count))
    # Blue sees red's pace and how many cards were drawn, and by the light, the coin and the side too.
    assert movers == {0: 1, 1: 2 * 2 * (1 + 3 * 2)}


def test_compiled_audiences_are_the_interpreters():
    compared = Counter()
    for seed, game in chain(islice(engine_games(), 3 * BATCH), islice(secretive_games(), 5 * BATCH)):
        model, states = model_of(game), random_game(game, Random(seed), 12)
        (code, scratch_bytes), workspace = (
            compile_audiences(model.layout, model.expressions),
            NativeEngine(game.program).workspace(),
        )
        workspace.reserve(scratch_bytes)
        function = code.function("audience", *[ctypes.c_void_p] * 2, *[ctypes.c_int64] * 2, ctypes.c_void_p)
        for state in states:
            handle, everyone = model.layout.encode(state.position), (1 << len(game.players)) - 1
            for number, (owner, parameter) in enumerate(model.expressions):
                if isinstance(owner, ir.Variable):
                    chooser, audiences = 0, game.visibility.entry_audiences(state.position, owner)
                    cases = [(entry, (), audience) for entry, audience in enumerate(audiences)]
                else:
                    chooser = (state.to_move in game.players) << state.me
                    moves = [move for move in state.moves() if move.action is owner][:5]
                    cases = [(state.me, m.raw, state.as_played(m).audiences[parameter]) for m in moves]
                for index, raw, audience in cases:
                    move = (ctypes.c_int64 * 20)(*raw)
                    found = function(workspace.load(handle), ctypes.byref(workspace), number, index, move)
                    assert max(found, 0) | chooser == audience & everyone, (seed, state.history(), owner.name, index)
                    compared[type(owner)] += 1
    assert compared[ir.Variable] > 20 and compared[ir.Action] > 20


@pytest.mark.parametrize("engine", ["native", "interpreter"])
def test_what_was_shown_for_a_while_is_remembered_and_a_shown_none_counts(engine):
    game = loaded_game_of(
        """
        types: {thing: [key, coin]}
        state: {box: {type: thing, per: 1..40, seen_by: players if turns == 2 else nobody_at_all}}
        define: {nobody_at_all: players - players}
        actions:
          hide: {with: "at in {1, 40}, it in thing", seen_by: nobody, do: "box[at] = it"}
          spare: {with: n in 1..2, seen_by: nobody, do: "box[2] = key if n == 1 else none"}
          go: {with: pace in 1..2}
        setup: [{chance: hide}, {chance: spare}]
        """,
        engine=engine,
    )
    start, who = after(game, "hide 40 coin", "spare 2"), "mcts:2000" if engine == "native" else "mcts:50"
    assert len(believed(start, "[box[1], box[2], box[40]]", who)) > 1
    assert believed(after(start, "go 1", "go 1"), "[box[1], box[2], box[40]]", who) == {"[None, None, 'coin']": 1}


def test_the_seen_part_of_a_chance_move_is_kept_and_weighs_the_worlds():
    game = loaded_game_of(
        """
        state: {urn: {type: 1..2, seen_by: nobody}, marks: {type: bag of 1..4, seen_by: nobody}, shown: bag of 1..3}
        actions:
          pick: {with: u in 1..2, seen_by: nobody, do: urn = u}
          draw:
            with: "colour in ([1, 1, 1, 2] if urn == 1 else [1, 2, 2, 2]), mark in urn * 2 - 1..urn * 2"
            seen_by: {mark: nobody}
            do: [marks += mark, shown += colour]
          go: {with: pace in 1..2}
        setup: [{chance: pick}, {chance: draw, times: 3}]
        """,
        engine="native",
    )
    state = after(game, "pick 2", "draw 1 3", "draw 2 4", "draw 1 4")
    assert believed(state, "urn") == pytest.approx({"1": 3 / 4, "2": 1 / 4}, abs=0.06)  # 3 × 1 × 3 against 1 × 3 × 1
    assert believed(state, "shown") == {"[1, 1, 2]": 1}


def test_selections_are_guessed_in_proportion(monkeypatch):
    monkeypatch.setattr(mcts, "search", lambda *given: runner.SearchResult())
    monkeypatch.setattr(mcts, "NO_MOVE", "")
    pack = [1, 1, 1, 1, 2, 2, 2, 3, 3]
    game = loaded_game_of(
        f"""
        state:
          deck: {{type: bag of 1..3, start: "{pack}", seen_by: nobody}}
          hand: {{type: bag of 1..3, per: player, seen_by: nobody}}
          total: int
        actions:
          deal: {{with: "cards in some(deck, 1..4)", seen_by: nobody, do: [deck -= cards, "hand[me] = cards"]}}
          go: {{with: pace in 1..2}}
        setup: [{{chance: deal, by: players}}, {{do: "total = sum(hand[red] + hand[blue])"}}]
        """,
        engine="native",
    )
    hands = Counter(
        str([pack[at] for at in first])
        for first in combinations(range(9), 3)
        for second in combinations(sorted({*range(9)} - {*first}), 3)
        if sum(pack[at] for at in first + second) == 9
    )
    exact = {hand: ways / hands.total() for hand, ways in hands.items()}
    found = believed(after(game, "deal 1 1 1", "deal 2 2 2"), "hand[red]", "mcts:40000")
    assert found == pytest.approx(exact, abs=0.035)


@pytest.mark.parametrize("name", ["ranks", "partners"])
def test_each_world_looks_as_the_game_does(name):
    game, checked = loaded(name), 0
    for seed in range(2):
        bots = {}
        for state in random_game(game, Random(seed), 40):
            if state.to_move in game.players and len(state.legal) > 1:
                bot = bots.setdefault(state.to_move, seated("mcts:20", state))
                assert not ask(bot, state)[1]
                if not state.decision.together:  # those worlds are from before the first pick
                    assert all(world.view(state.to_move) == state.view(state.to_move) for world in worlds_of(bot))
                    checked += len(set(worlds_of(bot))) > 1
    assert checked > 12


def test_it_beats_random_with_hidden_ranks():
    assert wins_against_random("mcts:200", loaded("ranks"), 10) >= 8


@pytest.mark.parametrize("together", ["false", "true"])
def test_a_secret_that_no_hidden_move_made_is_known(together):
    game = loaded_game_of(
        f"""
        state: {{sum_so_far: {{type: 0..99, seen_by: players if turns == 3 else active}}}}
        actions:
          add: {{with: "ns in some(1..3, 1..2)", do: sum_so_far += sum(ns)}}
          name: {{with: n in 2..10}}
        setup: [{{choose: add, by: players, together: {together}}}]
        turn: [{{choose: name, by: blue}}]
        end: [{{when: true, winner: blue if last.n == sum_so_far else red}}]
        """,
        engine="native",
    )
    state = after(game, "add 3 1", "add 2")
    assert state.view("blue")["state"] == {"sum_so_far": "?"}
    bot = seated("mcts:50", state)
    assert str(ask(bot, state)[0]) == "name 6" and isinstance(bot._belief, ExactBelief)
    assert not any(played_out(match_of(game, ["mcts:20"] * 2, 0)))
