"""`gamedef.Batch`, against PettingZoo's environment and games worked out on paper."""

import gc
import threading

import numpy as np
import pytest

import gamedef
from gamedef.adapters import rows
from gamedef.adapters.compiled import native_rows
from gamedef.adapters.pettingzoo import env
from tests.adapters.support import random_actions, transcript
from tests.lab.support import near
from tests.support import game_of

ENGINES = ("native", "interpreter")
# Nearly every kind of value, on a board with a hole and a shared cell of two squares.
MIXED = """
board:
  grid: square
  map: |
    . . L L
    . - . .
  legend: {L: {name: lake, shared: true}}
components: {pieces: [mark], cards: {card: [ace, king x2, two]}}
state:
  hand: {type: bag of card, per: player, start: card, seen_by: owner}
  line: {type: list of card, max: 30, seen_by: "set(p for p in players if luck[p])"}
  luck: {type: -1..1, per: player, start: 0}
  height: {type: 0..9, per: cell}
  marked: set of cell
  guess: {type: 1..3, seen_by: nobody}
actions:
  place: {with: "to in empty | lake, n in [900000, 7, -4]", do: ["put(mark(me), to)", marked += to, "height[to] = 9"]}
  lay: {with: "c in [two, ace], cards in some(hand[me], 0..2)", do: ["hand[me] -= cards", line += c]}
  roll: {with: n in -1..1, do: ["luck[me] = n", guess = n + 2]}
turn: [{choose: [place, lay]}, {chance: roll}]
end: [{when: turns == 9 or last.n == 5 or last.c == two and count(line) > 2, winner: me}]
"""


@pytest.fixture(params=ENGINES)
def engine(request):
    return request.param


@pytest.mark.parametrize(("name", "steps"), [("connect_four", 30), ("chess", 25), ("mancala", 60), ("rings", 60)])
def test_each_row_is_what_pettingzoo_gives(name, steps):
    batch, rng = gamedef.Batch(name, 3, max_moves=22), np.random.default_rng(1)
    tables = [env(gamedef.load(name, engine="interpreter"), max_moves=22) for _ in range(3)]
    assert batch.feature_names == tables[0].feature_names and batch.action_to_string(3) == tables[0].action_to_string(3)
    for table in tables:
        table.reset()
    ends = 0
    for _ in range(steps):
        for row, table in enumerate(tables):
            seen = table.last()[0]
            assert table.possible_agents[batch.to_move[row]] == table.agent_selection
            assert np.array_equal(batch.observations[row], seen["observation"])
            assert np.array_equal(batch.masks[row], seen["action_mask"])
        actions = random_actions(batch.masks, rng)
        for table, action, returns, terminated, truncated in zip(tables, actions, *batch.step(actions), strict=True):
            table.step(action)
            assert returns.tolist() == list(table.rewards.values())
            assert (terminated, truncated) == table.last()[2:4]
            if terminated or truncated:
                table.reset()
                ends += 1
    assert ends >= 3


@pytest.mark.parametrize("name", ["mixed", "hearts", "goofspiel", "fog_fleet", "backgammon", "gem_traders"])
def test_both_engines_give_the_same_games(name):
    """The interpreter's rows are written by PettingZoo's own encoder and numbering."""
    games = [game_of(MIXED, engine=each) if name == "mixed" else gamedef.load(name, engine=each) for each in ENGINES]
    native, interpreted = (transcript(game, 2, 40) for game in games)
    assert native == interpreted and len(native) == 40


def test_pettingzoo_s_compiled_observations_are_the_interpreter_s():
    tables, rng = [env(game_of(MIXED, engine=engine)) for engine in ENGINES], np.random.default_rng(0)
    for seed in range(5):
        for table in tables:
            table.reset(seed=seed)
        for _ in tables[0].agent_iter():
            for agent in ("red", "blue"):
                native, interpreted = (table.observe(agent) for table in tables)
                assert all(np.array_equal(native[key], interpreted[key]) for key in interpreted)
            mask = tables[0].last()[0]["action_mask"]
            action = rng.choice(np.flatnonzero(mask)) if mask.any() else None
            for table in tables:
                table.step(action)
    assert tables[0]._shared.compiled and not tables[1]._shared.compiled


def test_chance_follows_its_odds_and_each_row_and_seed_has_its_own(engine):
    text = """
    components: {dice: {die: [1, 2 x3]}}
    actions: {go: {}, roll: {with: face in die}}
    turn: [{choose: go}, {chance: roll}]
    end: [{when: true, winner: red if last.face == 1 else blue}]
    """
    game, actions = game_of(text, engine=engine), np.zeros(400, np.int8)
    first, other = gamedef.Batch(game, 400), gamedef.Batch(game, 400, seed=1)
    wins = [batch.step(actions)[0][:, 0] == 1 for batch in (first, first, other)]
    assert all(near(each.sum(), 400, 1 / 4) for each in wins)
    assert all(near((wins[0] & each).sum(), 400, 1 / 16) for each in wins[1:])


def test_any_number_of_threads_gives_the_same_games_and_they_end_with_the_batch():
    game, before = game_of(MIXED, engine="native"), set(threading.enumerate())
    alone = transcript(game, 203, 60)
    assert transcript(game, 203, 60, threads=2) == transcript(game, 203, 60, threads=7) == alone
    batch = gamedef.Batch(game, 8, threads=3)
    threads = set(threading.enumerate()) - before
    del batch
    gc.collect()
    for thread in threads:
        thread.join(60)
    assert len(threads) >= 2 and not any(thread.is_alive() for thread in threads)


@pytest.mark.parametrize("threads", [1, 3])
def test_long_logs_and_many_moves_make_room_for_themselves(threads, monkeypatch):
    monkeypatch.setattr(native_rows, "FIRST_LOG_TURNS", 2)
    text = """
    state: {clock: 0..30}
    actions: {go: {with: n in 1..1 + clock * 50, do: clock = (clock + 1) % 30}}
    end: [{when: repeats(clock) > 0, winner: draw}]
    """
    batch, rng = gamedef.Batch(game_of(text, engine="native"), 40, threads=threads), np.random.default_rng(0)
    for step in range(1, 62):
        terminated = batch.step(random_actions(batch.masks, rng))[1]
        assert set(terminated) == {step % 30 == 0} and set(batch.masks.sum(axis=1)) == {1 + step % 30 * 50}


@pytest.mark.parametrize(
    ("actions", "message"),
    [
        ([1, 2, 4], r"row 2: action 4, `place b2`, is not legal now: the legal actions are `0`, `1`"),
        (np.array([1, 9, 4]), "row 1: there is no action 9"),
        (np.array([1, -1, 2]), "row 1: there is no action -1"),
        (np.array([1, 2**64 - 1, 2], np.uint64), "row 1: there is no action 1844"),
        ([1, 2**70, 2], "row 1: there is no action 118"),
        ([1, None, 2], "row 1: there is no action None"),
        (np.array([1.0, 2.0, 3.0]), "row 0: there is no action 1.0"),
        ([1, [2, 3], 2], "row 1: there is no action"),
        ([1, 2], r"\(2,\), and not \(3,\), so row 2 has none"),
        ([1, 2, 3, 5], "there is no row 3"),
        (np.ones((3, 1), int), "row 0 is itself an array"),
        (1, "row 0 has none"),
    ],
)
def test_wrong_actions_name_their_row_and_change_nothing(engine, actions, message):
    game = gamedef.load("tic_tac_toe", engine=engine)
    batch, twin = gamedef.Batch(game, 3, threads=2), gamedef.Batch(game, 3)
    batch.step([4, 4, 4])
    twin.step([4, 4, 4])
    with pytest.raises(gamedef.GamedefError, match=message):
        batch.step(actions)
    for _ in range(2):
        assert np.array_equal(batch.observations, twin.observations) and np.array_equal(batch.masks, twin.masks)
        for each in (batch, twin):
            each.step(each.masks.argmax(axis=1))


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"size": 10**13}, "needs .* MB of memory"),
        ({"size": 10**400}, "MB of memory"),
        ({"size": 0}, "`size` is a whole number"),
        ({"threads": 0}, "`threads` is a whole number"),
        ({"seed": "x"}, "a seed is a whole number"),
        ({"max_moves": 0}, "`max_moves`"),
    ],
)
def test_wrong_arguments(given, message):
    with pytest.raises(ValueError, match=message):
        gamedef.Batch("tic_tac_toe", **{"size": 2, **given})


def test_its_arrays_cannot_be_written_and_its_results_are_kept():
    batch = gamedef.Batch("tic_tac_toe", 1)
    with pytest.raises(ValueError, match="read-only"):
        batch.masks[0] = True
    results = [batch.step([cell]) for cell in (0, 3, 1, 4, 2, 0)]
    assert [each[0].tolist() for each in results[3:]] == [[[0, 0]], [[1, -1]], [[0, 0]]]


def test_a_game_with_no_choice_is_passed_over_unless_all_are(engine, monkeypatch):
    text = """
    actions: {go: {}, roll: {with: n in 1..2}}
    setup: [{chance: roll}, {check: end}]
    end: [{when: last.n == 1, winner: blue}, {when: turns == 1, winner: red}]
    """
    assert gamedef.Batch(game_of(text, engine=engine), 20).step([0] * 20)[0].tolist() == [[1, -1]] * 20
    monkeypatch.setattr(rows, "MAX_WASTE", 100)
    with pytest.raises(ValueError, match="ends before anybody has a choice"):
        gamedef.Batch(game_of(text, engine=engine), 20, max_moves=1)


@pytest.mark.parametrize("kept", [100, 1])
def test_a_fault_names_its_row_and_the_moves_that_led_to_it(engine, kept, monkeypatch):
    monkeypatch.setattr(rows, "MAX_KEPT_STEPS", kept)
    text = "state: {total: 0..4}\nactions: {go: {with: n in 0..3, do: total += n}}"
    batch = gamedef.Batch(game_of(text, engine=engine), 4, threads=2)
    batch.step([0, 3, 3, 3])
    for _ in range(2):
        with pytest.raises(gamedef.RuleFault, match="(?s)total.*in row 2 of the batch") as caught:
            batch.step([3, 1, 2, 3])
    assert caught.value.moves == (() if (engine, kept) == ("native", 1) else ("go 3", "go 2"))


def test_the_interpreter_goes_on_where_native_code_cannot():
    """The odds of the second roll are too long for 64 bits."""
    text = """
    components: {dice: {die: [1 x2000, 2 x2000]}}
    actions: {go: {}, roll: {with: "a in die, b in die, c in die, d in die"}}
    turn: [{choose: go}, {chance: roll, when: turns == 2}]
    end: [{when: turns == 2, winner: red if last.a == 1 else blue}]
    """
    native, interpreted = (transcript(game_of(text, engine=engine), 9, 5) for engine in ENGINES)
    assert native == interpreted and len(native) == 5
