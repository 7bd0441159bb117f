from functools import cache
from random import Random

import pytest

from gamedef.bots.budget import SearchBudget
from gamedef.bots.search.judging import learning
from gamedef.bots.search.judging.judge import judge_for
from gamedef.bots.search.judging.searcher import Judgement, Searcher, sides_of
from gamedef.bots.search.model import model_of
from gamedef.bots.search.simulator import Simulator
from gamedef.errors import GamedefError
from gamedef.play.briefing import ask
from tests.bots.support import choice, interrupted, loaded, seated
from tests.support import after, loaded_game_of

HEAP = """
    state: {left: {type: 0..13, start: 13}, score: {type: 0..99, per: player}}
    actions: {take: {with: n in 1..3 if n <= left, do: [left -= n, "score[me] += (left * 7 + n) % 5"]}}
"""
LAST_WINS = "    end: [{when: left == 0, winner: me}]\n"
ONE_MOVE = "    turn: [{choose: take}]\n"
SMALL_GAMES = {
    "plain": HEAP + ONE_MOVE + LAST_WINS,
    "extra turns": HEAP + "    turn: [{choose: take}, {when: last.n == 2, do: next = me}]\n" + LAST_WINS,
    "two moves a turn": HEAP + "    turn: [{choose: take}, {when: left > 0, choose: take}]\n" + LAST_WINS,
    "payoffs": HEAP + ONE_MOVE + LAST_WINS + "    payoff: score[me] - score[after(me)]\n",
    "teams": HEAP
    + ONE_MOVE
    + """    players: {names: [a, b, c, d], teams: {us: [a, d], them: [b, c]}}
    end: [{when: left == 0, winner: me.team}]
    """,
    "repeats": """
    state: {at: 0..6}
    actions: {go: {with: "n in {1, 2, 5}", do: at = (at + n) % 7}}
    turn: [{choose: go}]
    end: [{when: repeats(at) > 0 and at % 2 == 0, winner: other}, {when: repeats(at) > 0 or turns == 8, winner: draw}]
    """,
}


@cache
def native(text):
    return loaded_game_of(text, engine="native")


def simulator_of(game):
    return game.engine.try_native(lambda engine: Simulator(game, engine))


def searched(state, work=2_000_000, seed=0, worth=0.0, **limits):
    """The move of a search that knows nothing but what a piece is worth."""
    game, simulator = state.game, simulator_of(state.game)
    searcher = Searcher(simulator, sides_of(simulator.model))
    weights = [0.0] * (2 * len(searcher.table.keys) + 4)
    for feature, key in enumerate(searcher.table.keys):
        if key[0] == "board" and key[-1] is None:
            weights[2 * feature] = -worth if game.program.pieces[key[1][1]].owner else worth
    searcher.adopt(Judgement(payoff_scale=float(game.program.has_payoff), weights=tuple(weights)))
    world = simulator.model.encode_state(state.position)
    simulator.allocate_worlds(1, len(world))
    simulator.rules.worlds[: len(world)] = world
    return str(game.move(simulator.attempt(lambda: searcher.best_move(work, 0, **limits), seed)))


def minimax(state):
    """The first seat's return, by trying every line of play."""
    if state.result:
        return state.result.returns[0]
    values = [minimax(state.play(move)) for move in state.moves()]
    return max(values) if state.to_move in (state.game.players[0], "d") else min(values)


@pytest.mark.parametrize("name", SMALL_GAMES)
def test_it_plays_small_games_as_well_as_trying_every_line(name):
    rng, choices = Random(1), 0
    for seed in range(6):
        state = native(SMALL_GAMES[name]).start()
        for played in range(99):
            if state.result:
                break
            if played >= 2:
                values = {str(move): minimax(state.play(move)) for move in state.moves()}
                assert values[searched(state, seed=seed)] == minimax(state)
                choices += len(set(values.values())) > 1
            state = state.play(rng.choice(state.moves()))
    assert choices >= 5


def test_it_wins_soonest_and_loses_latest():
    game = native("""
        state: {left: {type: 0..9, start: 9}, doomed: player}
        actions:
          pick: {with: "n in 1..5, p in players", do: [left = n, doomed = p]}
          wait: {do: left -= 1}
        turn: [{when: turns == 1, choose: pick}, {when: turns > 1, choose: wait}]
        end: [{when: left == 0, winner: after(doomed)}]
    """)
    assert {searched(game.start(), seed=seed) for seed in range(4)} == {f"pick 1 {game.players[1]}"}
    hopeless = native("""
        state: {left: {type: 0..9, start: 9}}
        actions: {pick: {with: n in 1..5, do: left = 2 * n - 1}, wait: {do: left -= 1}}
        turn: [{when: turns == 1, choose: pick}, {when: turns > 1, choose: wait}]
        end: [{when: left == 0, winner: me}]
    """)
    assert {searched(hopeless.start(), seed=seed) for seed in range(4)} == {"pick 5"}


def test_the_seed_chooses_among_equal_moves():
    moves = [searched(loaded("tic_tac_toe").start(), seed=seed) for seed in (*range(8), 0)]
    assert len(set(moves)) > 2
    assert moves[0] == moves[-1]


def test_it_avoids_a_move_that_leads_to_a_fault():
    game = native("""
        state: {total: 0..3}
        actions: {add: {with: "n in {0, 4, 5, 6}", do: total += n}}
        turn: [{choose: add}]
    """)
    with pytest.raises(GamedefError):
        game.start().play("add 4")
    assert {searched(game.start(), seed=seed) for seed in range(4)} == {"add 0"}


def test_it_searches_a_root_with_very_many_moves():
    game = native("""
        actions: {name: {with: "a in 1..200, b in 1..200"}}
        turn: [{choose: name}]
        end: [{when: last.a == 170 and last.b == 31, winner: me}, {when: true, winner: other}]
    """)
    assert searched(game.start(), work=10_000_000) == "name 170 31"


@pytest.mark.parametrize("seed", range(4))
def test_past_its_depth_it_plays_out_the_captures(seed, monkeypatch):
    """The queen can take three pawns, but only that on e5 has no guard."""
    monkeypatch.setattr("gamedef.bots.search.judging.searcher.SAFE_DEPTH", 1)
    state = after(loaded("chess"), "move e2 e3", "move e7 e5", "move d1 h5", "move a7 a5")
    assert searched(state, seed=seed, worth=0.2, time_left=lambda: 0) == "move h5 e5"


def test_only_two_sides_without_chance_or_secrets_qualify():
    assert sides_of(model_of(loaded("chess"))) == [0, 1]
    assert sides_of(model_of(native(SMALL_GAMES["teams"]))) == [0, 1, 1, 0]
    assert not sides_of(model_of(native(SMALL_GAMES["plain"] + "    players: [a, b, c]")))
    assert not any(sides_of(model_of(loaded(name, 2))) for name in ("pig", "fog_fleet", "goofspiel"))


@pytest.mark.parametrize(
    "ending",
    [
        "end: [{when: turns == 30, winner: players if total % 2 else nobody}]",
        "end: [{when: turns == 30, winner: me}]\n        payoff: total % 7",
        "end: [{when: total < 0, winner: me}]",
    ],
    ids=["partners", "not opposed", "endless"],
)
def test_learning_gives_up_at_once_without_a_contest(ending):
    game = native(f"""
        state: {{total: int}}
        actions: {{add: {{with: n in 1..9, do: total += n}}}}
        turn: [{{choose: add}}]
        {ending}
    """)
    shares = []
    assert learning.learn(simulator_of(game), [0, 1], shares.append) == b""
    assert max(shares) < 0.1


def test_the_tree_search_keeps_a_game_that_suits_it():
    game, shares = loaded("hex"), []
    assert learning.learn(simulator_of(game), [0, 1], shares.append) == b""
    assert max(shares) < 0.4


def fleeing(state):
    """The lone king takes the rook if it can, and otherwise keeps to the middle."""

    def distance(move):
        to = move.words[-2:]
        return -9 if to in state.view("black")["board"] else abs(ord(to[0]) - 100.5) + abs(int(to[1]) - 4.5)

    return min(state.moves(), key=distance)


def test_it_learns_that_a_rook_mates_and_keeps_it():
    state = loaded("rook_ending").start()
    bot = seated("mcts:300", state)
    while not state.result:
        state = state.play(ask(bot, state)[0])
        state = state if state.result else state.play(fleeing(state))
    assert state.result.reason == "checkmate"


def test_a_seed_repeats_its_moves_in_a_resumed_game():
    state = loaded("rook_ending").start()
    bot = seated("mcts:200", state)
    for seed in range(4):
        bot.rng.seed(seed)
        fresh = seated("mcts:200", state)
        fresh.rng.seed(seed)
        move = ask(bot, state)[0]
        assert ask(fresh, state)[0] == move
        state = state.play(move)
        state = state.play(state.moves()[0])


def test_work_follows_the_number_of_simulations():
    game = loaded("rook_ending")
    simulator, work = simulator_of(game), []
    judge = judge_for(game, simulator)
    simulator.rules.worlds[: len(simulator.model.start)] = simulator.model.start
    for simulations in (200, 800):
        simulator.attempt(lambda: judge.search(0, SearchBudget(simulations), float("inf")))  # noqa: B023
        work.append(simulator.rules.work)
    assert work[1] == pytest.approx(4 * work[0], rel=0.05)


def test_a_long_search_can_be_interrupted():
    state = loaded("rook_ending").start()
    choice("mcts:200", state)
    with interrupted():
        choice("mcts:100000000", state)


def test_learning_is_repeatable(monkeypatch):
    monkeypatch.setattr(learning, "RANDOM_WORK", 40_000_000)
    monkeypatch.setattr(learning, "PLAY_WORK", 200_000_000)
    judgements = []
    for _ in range(2):
        learner = learning.Learner(simulator_of(loaded("breakthrough")), [0, 1], lambda share: None)
        assert learner.is_promising()
        learner.practise(learner.learn_from_random_games(), 2)
        judgements.append(learner.judgement)
        white, black = learner.searcher.evaluation.pieces[:2]
        assert white.worth > 0 > black.worth
    assert judgements[0] == judgements[1] == Judgement.from_bytes(judgements[0].to_bytes())
