from collections import Counter
from random import Random

import pytest

from gamedef.bots.mcts import NO_WORLD
from gamedef.bots.search.hosts.native import NativeHost
from gamedef.bots.search.model import to_bytes
from gamedef.play.briefing import ask
from gamedef.runtime.game import CHANCE, GameState
from gamedef.runtime.moves import Move, oldest_first
from tests.bots.support import choice, interrupted, loaded, match_of, played_out, seated, wins_against_random
from tests.support import after, loaded_game_of

pytestmark = pytest.mark.usefixtures("search_only")


def worlds_of(bot):
    rules, layout = bot._belief.simulator.rules, bot._belief.simulator.model.layout
    starts = rules.world_starts[: rules.world_count + 1]
    handles = [to_bytes(rules.worlds[start:end]) for start, end in zip(starts, starts[1:], strict=False)]
    return [GameState(bot.game, None, layout.decode(handle)) for handle in handles]


def bot_input(state, *extra):
    """What a built-in bot is given, with extra moves at the end of its history."""
    viewpoint = state.viewpoint(state.me)
    return viewpoint.redact(state.legal), [*viewpoint.history(oldest_first(state.latest)), *extra]


def believed(state, expression, who="mcts:20000"):
    bot = seated(who, state)
    assert not ask(bot, state)[1]
    values = Counter(str(world.eval(expression)) for world in worlds_of(bot))
    return {value: times / values.total() for value, times in values.items()}


def choices_in_random_game(game, seed):
    match = match_of(game, ["random"] * len(game.players), seed)
    played_out(match)
    return [s for s in match.states_from(0) if s.to_move not in (None, CHANCE) and len(s.moves()) > 1]


def test_states_that_look_alike_give_the_same_move():
    game = loaded("crazy_eights", 2)
    own = ["2-clubs", "5-clubs", "8-hearts", "9-clubs", "3-spades", "king-hearts", "4-hearts"]
    hands = [[f"{rank}-{suit}" for rank in (2, 6, 7, 8, 10, "jack", "queen")] for suit in ("diamonds", "spades")]
    states = [
        after(game, *(f"deal {card}" for pair in zip(own, hand, strict=True) for card in pair), "turn_up 3-clubs")
        for hand in hands
    ]
    assert states[0] != states[1] and states[0].view("red") == states[1].view("red")
    moves = [[choice("mcts:30", state, seed) for seed in range(12)] for state in states]
    assert moves[0] == moves[1] and len(set(moves[0])) > 1


@pytest.mark.parametrize("players", [2, 5])
def test_it_finds_worlds_in_crazy_eights(players):
    game = loaded("crazy_eights", players)
    remarks = [remark for seed in range(4) for remark in played_out(match_of(game, ["mcts:20"] * players, seed))]
    assert len(remarks) > 50 and remarks.count("") >= 0.95 * len(remarks)


@pytest.mark.parametrize("earlier_views", [True, False])
@pytest.mark.parametrize(
    ("name", "players", "options"),
    [
        ("crazy_eights", 2, {}),
        ("crazy_eights", 5, {}),
        ("liars_dice", 3, {"dice": 4}),
        ("masks", None, {}),
        ("boats", None, {}),
        ("follow_suit", None, {}),
        ("stacked", None, {}),
    ],
)
def test_joining_in_mid_game_it_finds_worlds_that_look_right(name, players, options, earlier_views):
    states = choices_in_random_game(loaded(name, players, **options), 2)
    for state in states[len(states) // 3], states[-1]:
        bot, view = seated("mcts:20", state), state.view(state.to_move)
        if earlier_views:
            assert not ask(bot, state)[1]
        else:
            bot.choose(*bot_input(state))
            assert not bot.remark
        worlds = worlds_of(bot)
        assert worlds and all(world.view(state.to_move) == view for world in worlds)


@pytest.mark.parametrize("engine", ["native", "interpreter"])
def test_worlds_are_weighted_by_the_odds_of_what_chance_showed(engine):
    game = loaded_game_of(
        """
        state: {car: {type: 1..3, seen_by: nobody}, open: 0..3, taken: 0..3}
        actions:
          park: {with: door in 1..3, seen_by: nobody, do: car = door}
          show: {with: door in 2..3 if door != car, do: open = door}
          take: {with: door in 1..3 if door != open, do: taken = door}
        turn: [{chance: park}, {chance: show}, {choose: take}]
        end: [{when: true, winner: red if taken == car else blue}]
        """,
        engine=engine,
    )
    state = after(game, "park 1", "show 3")  # Monty Hall, with the first door held
    if engine == "native":
        assert believed(state, "car") == pytest.approx({"1": 1 / 3, "2": 2 / 3}, abs=0.05)
        assert choice("mcts:5000", state) == "take 2"
    else:
        assert set(believed(state, "car", "mcts:1500")) <= {"1", "2"}


def test_repaired_worlds_come_in_proportion():
    game = loaded_game_of(
        """
        components: {dice: {die: [1 x6, 2 x3, 3]}}
        state: {cup: {type: bag of die, seen_by: nobody}, total: int}
        actions:
          roll: {with: d in die, seen_by: nobody, do: cup += d}
          go: {with: n in 1..2}
        setup: [{chance: roll, times: 4}, {do: total = sum(cup)}]
        """,
        engine="native",
    )
    state = after(game, "roll 3", "roll 3", "roll 2", "roll 2")
    # Ten is 3 3 2 2, in 6 orders of weight 9, or 3 3 3 1, in 4 orders of weight 6.
    assert believed(state, "count(cup, 3)") == pytest.approx({"2": 54 / 78, "3": 24 / 78}, abs=0.1)


def test_worlds_fit_earlier_views_and_earlier_legal_moves():
    game = loaded_game_of(
        """
        state: {secret: {type: 1..12, seen_by: nobody}, even: {type: bool, lasts: turn}}
        actions:
          hide: {with: n in 1..12, seen_by: nobody, do: secret = n}
          go: {with: n in 1..3 if n < 3 or turns == 1 and secret % 3 == 0}
        setup: [{chance: hide}]
        turn: [{when: turns == 2, do: even = secret % 2 == 0}, {choose: go}]
        """,
        engine="native",
    )
    assert set(believed(after(game, "hide 6", "go 1", "go 1"), "secret")) == {"6", "12"}


def test_hidden_lists_and_picks_of_several_actions():
    game = loaded_game_of(
        """
        players: [red, blue, green]
        board: {grid: square, size: [2, 1], shared: cells}
        components: {pieces: [chip]}
        state:
          notes: {type: list of 1..3, max: 9, per: player, seen_by: owner}
          told: {type: list of 1..3, max: 30}
        actions:
          write: {with: n in 1..3, seen_by: me, do: "notes[me] += n"}
          tell: {with: at in cells, when: "notes[me]", do: ["told += top(notes[me])", "put(chip(me), at)"]}
        turn: [{choose: [write, tell], by: players, together: true}]
        end: [{when: turns >= 8, winner: "best(sum(notes[p]) % 4 for p in players)"}]
        """,
        engine="native",
    )
    for seed in range(4):
        match = match_of(game, ["mcts:30", "random", "mcts:30"], seed)
        assert not any(played_out(match))
        resumed = match_of(game, ["mcts:30", "random", "mcts:30"], seed, match.state.history()[:14])
        played_out(resumed)
        assert resumed.state.history() == match.state.history()


@pytest.mark.parametrize(("name", "moves"), [("kuhn_poker", ["deal king", "deal jack"]), ("tic_tac_toe", [])])
@pytest.mark.parametrize("nonsense", ["fly away", "first"])
def test_with_no_world_it_plays_a_legal_move_and_says_so(name, moves, nonsense, monkeypatch):
    monkeypatch.setattr(NativeHost, "rescue_work", 1_000_000)
    state = after(loaded(name), *moves)
    bot = seated("mcts:20", state)
    first = state.moves()[0]
    action = next(action for action in state.game.program.actions if action.parameters)
    never_legal = Move(action, (action.index, 99), nonsense)
    extra = [never_legal] if nonsense != "first" else [first] * 2
    assert bot.choose(*bot_input(state, *extra)) in state.moves()
    assert bot.remark == NO_WORLD


def test_a_signal_ends_a_hopeless_repair(monkeypatch):
    state = after(loaded("kuhn_poker"), "deal king", "deal jack")
    choice("mcts:1", state)
    monkeypatch.setattr(NativeHost, "rescue_work", 1 << 60)
    with interrupted():
        seated("mcts:1", state).choose(*bot_input(state, after(state, "bet").find("call")))


def test_one_bot_can_be_asked_about_unrelated_states():
    game = loaded("crazy_eights", 2)
    states = [s for seed in (1, 2) for s in choices_in_random_game(game, seed)[:30:4] if s.to_move == "red"]
    Random(1).shuffle(states)
    bot = seated("mcts:20", states[0])
    for state in states:
        assert not ask(bot, state)[1]
        assert worlds_of(bot)[0].view("red") == state.view("red")


@pytest.mark.parametrize("name", ["masks", "boats"])
def test_it_beats_random_with_hidden_pieces(name):
    assert wins_against_random("mcts:200", loaded(name), 10) >= 8


def test_even_one_simulation_takes_a_win_in_every_world():
    state = after(loaded("liars_dice"), "roll 2", "roll 3", "bid 2 1")  # blue's own die shows that red lies
    assert {choice("mcts:1", state, seed) for seed in range(5)} == {"challenge"}


def test_it_calls_with_the_king_and_folds_the_jack():
    game = loaded("kuhn_poker")
    assert choice("mcts:500", after(game, "deal queen", "deal king", "bet")) == "call"
    assert choice("mcts:500", after(game, "deal queen", "deal jack", "bet")) == "fold"
