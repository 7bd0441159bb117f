"""The quick way through native code: one call that checks a move, plays it, and lists what follows."""

import _thread
import gc
import random
import signal
import sys
import threading
import weakref
from concurrent.futures import ThreadPoolExecutor
from fractions import Fraction

import pytest

import gamedef
from gamedef.game import unwrap_game
from gamedef.native import stepper
from gamedef.native.engine import NativeEngine
from gamedef.runtime.memo import Memo
from gamedef.state import unwrap_state
from tests.support import after, game_of, words

COUNTING = """
state: {n: 0..99}
actions:
  add: {with: [a in 1..3, b in 1..2], when: a + b != n, do: n += a * b}
  halve: {when: n % 2 == 1, do: n = n // 2}
  roll: {with: "x in [1, 2, 2]", do: n += x}
turn: [{choose: [add, halve]}, {chance: roll}]
end: [{when: n >= 30 or repeats(n) >= 2, winner: me}]
"""
SLOW = """
state: {n: int, row: {type: list of 0..9, max: 4096}}
actions:
  go: {do: n += 1}
  think:
    do: |
      while count(row) < 4096:
        row += 1
      for i in 1..9000000:
        n = count(row - row)
turn: [{choose: [go, think]}]
"""


@pytest.fixture(scope="module")
def counting():
    return game_of(COUNTING, engine="native")


def play_out(game, seed):
    """All that a random game shows on its way."""
    state, rng, seen = game.start(), random.Random(seed), []
    while moves := state.moves():
        seen.append((state.to_move, state.result, moves, state.chances()))
        state = state.play(rng.choice(moves))
    return seen, state.to_move, state.result, state.history(), state.view(None)


def test_it_plays_as_the_interpreter_does_without_the_separate_calls(counting, monkeypatch):
    monkeypatch.delattr(NativeEngine, "moves")
    monkeypatch.delattr(NativeEngine, "play")
    reference = game_of(COUNTING)
    for seed in range(30):
        assert play_out(counting, seed) == play_out(reference, seed)
    odds = [(str(move), odds) for move, odds in after(counting, "add 1 1").chances()]
    assert odds == [("roll 1", Fraction(1, 3)), ("roll 2", Fraction(2, 3))]


def test_a_move_that_was_legal_earlier_is_refused(counting):
    start = counting.start()
    first = start.moves()[0]
    chance = start.play(first)
    for state in (chance, chance.play("roll 1")):  # there, n is 2
        with pytest.raises(gamedef.IllegalMove, match="`add 1 1` is not a legal move"):
            state.play(first)


def test_a_move_of_another_game_goes_by_its_words():
    text = "actions: {go: {with: x in t}}\ntypes: {t: [%s]}"
    theirs, ours = game_of(text % "a, b, c").start(), game_of(text % "b, a", engine="native").start()
    assert words(ours) == ["go b", "go a"]
    assert [ours.play(move).history() for move in theirs.moves()[:2]] == [["go a"], ["go b"]]
    with pytest.raises(gamedef.IllegalMove):
        ours.play(theirs.moves()[2])


@pytest.mark.parametrize(
    ("action", "message"), [("do: n = 6 // n", "division by zero"), ("when: n == 0, do: n = 1", "no legal move")]
)
def test_the_play_that_leads_to_a_fault_raises_it(action, message):
    start = game_of(f"state: {{n: 0..6}}\nactions: {{go: {{{action}}}}}", engine="native").start()
    for _ in range(2):
        with pytest.raises(gamedef.RuleFault, match=message) as raised:
            start.play(start.moves()[0])
        assert raised.value.moves == ("go",)


def test_listings_grow_and_shrink_past_the_most_that_is_kept_as_bytes():
    text = """
    state: {n: {type: 1..99, start: 1}}
    actions: {go: {with: [a in 1..n, b in 1..n], do: n = 91 if n == 90 else 2 if n == 91 else 90}}
    """
    state = game_of(text, engine="native").start()
    assert 90 * 90 < stepper.MAX_LISTED < 91 * 91
    for n in (1, 90, 91, 2, 90):
        pairs = [(a, b) for a in range(1, n + 1) for b in range(1, n + 1)]
        assert [move.args for move in state.moves()] == pairs
        assert list(unwrap_state(state).legal.items()) == [((0, a, b), 1) for a, b in pairs]
        assert (unwrap_state(state).listing is None) == (n == 91)
        state = state.play(state.moves()[-1])


def test_each_branch_keeps_its_own_log():
    text = """
    state: {n: 0..1}
    actions: {go: {}, flip: {do: n = 1 - n}}
    turn: [{choose: [go, flip]}]
    end: [{when: repeats(n) == 600, winner: me}]
    """
    start = game_of(text, engine="native").start()
    go, flip = start.moves()
    states, count = [start, start.play(flip)], 0
    while not states[0].result:
        states, count = [state.play(go) for state in states], count + 1
    assert count == 1200 and states[1].result  # the mover is part of a position, so it repeats on every other turn
    assert len(states[1].history()) == 1201


def test_threads_share_a_game(counting):
    expected, interval = [play_out(counting, seed) for seed in range(200)], sys.getswitchinterval()
    sys.setswitchinterval(1e-5)
    try:
        with ThreadPoolExecutor(4) as pool:
            assert list(pool.map(play_out, [counting] * 200, range(200))) == expected
    finally:
        sys.setswitchinterval(interval)


def test_during_a_slow_move_a_thread_and_a_signal_handler_can_play_and_ctrl_c_stops_it(signals_heard):
    start = game_of(SLOW, engine="native").start()
    (go, think), counts = start.moves(), []

    def interrupt():
        counts.append(after(start, go).eval("n"))
        _thread.interrupt_main()

    def handle(*_):
        counts.append(after(start, go, go).eval("n"))
        raise KeyboardInterrupt

    timer, before = threading.Timer(0.05, interrupt), signal.signal(signal.SIGINT, handle)
    try:
        with pytest.raises(KeyboardInterrupt) as raised:
            timer.start()
            start.play(think)
    finally:
        timer.join()
        signal.signal(signal.SIGINT, before)
    assert counts == [1, 2] and raised.traceback[-2].name == "play_listed"
    assert unwrap_state(start.play(go)).listing  # the quick way is open again


def test_playing_leaves_nothing_behind(counting):
    def blocks_after_playing():
        for seed in range(100):
            play_out(counting, seed)
        gc.collect()
        return sys.getallocatedblocks(), sys.getrefcount(counting.start().moves()[0])

    (blocks, references), (later_blocks, later_references) = blocks_after_playing(), blocks_after_playing()
    assert later_blocks - blocks < 100 and later_references == references


def test_a_game_is_freed_with_its_code():
    game = game_of("name: Brief", engine="native")
    game.start().play(game.start().moves()[0])
    code = weakref.ref(unwrap_game(game).engine._native._part("stepping"))
    del game
    gc.collect()
    assert code() is None


def test_a_memo_is_bounded():
    asked = []
    memo = Memo(lambda key: asked.append(key) or -key, 2)
    assert [memo[key] for key in (1, 2, 1, 3, 1)] == [-1, -2, -1, -3, -1]
    assert (asked, len(memo)) == ([1, 2, 3, 1], 2)
