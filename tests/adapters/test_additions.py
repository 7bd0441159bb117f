"""Selections, teams, routines and audiences that change, as the adapters give them."""

import json
import pickle
from itertools import combinations, combinations_with_replacement

import pyspiel
import pytest

import gamedef
from gamedef.adapters import openspiel
from gamedef.adapters.numbering import Numbering
from gamedef.adapters.observations import Encoder
from gamedef.adapters.payoffs import Payoffs, payoffs_of
from gamedef.game import unwrap_game
from tests.bots.support import GAMES
from tests.support import after, game_of, loaded_game_of


@pytest.mark.parametrize(
    ("source", "values", "ways"),
    [
        ("few", range(1, 6), combinations),
        ("many", range(1, 6), combinations_with_replacement),
        ("{4, 2, 9}", [2, 4, 9], combinations),
    ],
)
def test_selections_are_numbered_by_size_and_then_in_order(source, values, ways):
    game = game_of(
        f"""
        state: {{few: {{type: set of 1..5, start: "{{1, 2, 5}}"}}, many: {{type: bag of 1..5, start: "[2, 2, 5]"}}}}
        actions: {{go: {{with: "n in 7..8, items in some({source}, 0..3)"}}}}
        """
    )
    moves = [" ".join(map(str, ["go", n, *items])) for n in (7, 8) for size in range(4) for items in ways(values, size)]
    numbering = Numbering(game)
    assert [str(numbering.move(number)) for number in range(numbering.size)] == moves
    assert numbering.legal(unwrap_game(game).start()) == [moves.index(str(move)) for move in game.start().moves()]


def test_too_many_selections_are_refused():
    game = game_of("state: {hand: set of 1..52}\nactions: {go: {with: 'cards in some(hand, 5)'}}")
    with pytest.raises(gamedef.GamedefError, match=r"`go` has 2,598,960 \(2,598,960 of `cards`\)"):
        Numbering(game)


def features(game, seat, *moves):
    encoder = Encoder(game)
    found = zip(encoder.names(), encoder.observe(after(unwrap_game(game), *moves), seat).tolist(), strict=True)
    return {name: value for name, value in found if value and not name.startswith(("viewer", "me", "phase"))}


def test_a_seen_zero_is_told_from_a_hidden_one():
    game = game_of(
        """
        state:
          debt: {type: 0..9, per: player, seen_by: players if turns > 2 else owner}
          hat: {type: 0..9, per: player, start: 4, seen_by: players - owner}
          will: {type: 0..9, start: 5, seen_by: players if winners else red}
        actions: {go: {do: "debt[blue] = 0", }, owe: {do: "debt[me] = 3"}}
        turn: [{choose: [go, owe]}]
        end: [{when: turns == 3, winner: me}]
        """
    )
    assert features(game, 1, "owe") == {"seen(debt)[blue]": 1, "hat[red]": 4}
    assert features(game, None, "owe") == {}
    shown = {"debt[red]": 3, "seen(debt)[red]": 1, "seen(debt)[blue]": 1}
    assert features(game, 1, "owe", "go") == shown | {"hat[red]": 4}
    assert features(game, None, "owe", "go", "go") == shown | {"will": 5}
    assert [name for name in Encoder(game).names() if name.startswith("seen")] == list(shown)[1:]


def test_last_of_a_selection_is_observed_unless_it_is_hidden():
    game = game_of(
        """
        actions:
          show: {with: "n in 1..2, open in some([1, 1, 3], 2)", seen_by: {n: me}}
          keep: {with: "shut in some(1..3, 2)", seen_by: "{me}"}
          go: {when: last.open or last.shut or last.n}
        turn: [{choose: show}, {choose: keep}, {choose: go}]
        """
    )
    assert features(game, 1, "show 2 1 1", "keep 1 2") == {"last.open[1]": 2}


def test_an_information_state_has_the_seen_parts_of_moves_and_what_is_turned_up():
    game = openspiel.load(GAMES / "ranks.yaml")
    state = game.new_initial_state()
    south = [
        f"deploy {rank} {column}1" for rank, column in zip(["flag", "scout", "guard", "chief"], "abcd", strict=True)
    ]
    for move in [
        *south,
        *(move.replace("1", "5") for move in south),
        "go d1 d2",
        "go b5 b4",
        "go d2 d3",
        "go b4 c4",
        "go d3 c3",
        "go c4 c3",
    ]:
        state.apply_action(next(n for n in state.legal_actions() if state.action_to_string(n) == move))
    lines = state.information_state_string(1).split("\n")
    assert lines[4].startswith("deploy ? d1 ") and "chief" not in "".join(lines[1:4] + lines[9:-1])
    assert json.loads(lines[-1].removeprefix("go c4 c3"))["state"]["rank"] == {"c3": "chief", "c4": "?"}
    assert pickle.loads(pickle.dumps(state)).information_state_string(1) == "\n".join(lines)


def test_openspiel_accepts_a_game_with_all_the_additions():
    game = openspiel.load(GAMES / "partners.yaml")
    assert game.get_type().utility == pyspiel.GameType.Utility.ZERO_SUM
    pyspiel.random_sim_test(game, num_sims=1, serialize=False, verbose=False)


BEST = "best(score[t] for t in team)"


@pytest.mark.parametrize(
    ("players", "winner", "payoff", "expected"),
    [
        (4, BEST, None, (-1, 1, True, False)),
        (4, "me.team", None, (-1, 1, True, False)),
        (4, "us if score[us] > 9 else them", None, (-1, 1, True, False)),
        (4, "best(score[t] for t in team if score[t] > 9)", None, (-1, 1, False, False)),
        (4, "me", None, (-1, 1, False, False)),
        (3, BEST, None, (-1, 1, False, False)),
        (4, BEST, "score[me.team] - score[after(me).team]", (-300, 300, True, False)),
        (4, BEST, "score[me.team]", (0, 300, False, False)),
        (4, BEST, "sum(score[t] for t in team)", (0, 600, False, True)),
    ],
)
def test_payoffs_with_teams_and_an_end_inside_a_routine(players, winner, payoff, expected):
    game = loaded_game_of(
        f"""
        players: {{names: [ann, bob, cy, di], count: 3..4, teams: {{us: [ann, cy], them: [bob, di]}}}}
        state: {{score: {{type: 0..300, per: team}}}}
        actions: {{go: {{with: n in 1..3, do: "score[me.team] += n"}}}}
        routines:
          moves(count): {{times: count, phases: [{{choose: go}}, {{check: end}}]}}
        turn: [{{run: moves(1)}}, {{run: moves(2)}}]
        end: [{{when: turns == 30, winner: "{winner}"}}]
        {f"payoff: '{payoff}'" if payoff else ""}
        """,
        players,
    )
    assert payoffs_of(game.program) == Payoffs(*expected)
