import pickle

import numpy as np
import pytest
from gymnasium.utils.env_checker import data_equivalence
from pettingzoo.test import parallel_api_test, parallel_seed_test

import gamedef
from gamedef.adapters.pettingzoo import env, parallel_env
from tests.adapters.support import written

# Bob sits the vote out, and then moves alone. A first vote of 1 from both would divide by 0.
SOME = """
name: Some
players: [ann, bob, cy]
state: {total: 0..9, share: 0..9}
actions:
  vote: {with: n in 1..3, when: me == ann or n < 3, do: total += n}
  nod: {}
turn:
  - {choose: vote, by: "{ann, cy}", together: true}
  - do: share = 6 // (total - 2)
  - {choose: nod, by: "{bob}"}
end: [{when: true, winner: ann if total > 3 else cy}]
"""


def masks(observations):
    return {agent: np.flatnonzero(seen["action_mask"]).tolist() for agent, seen in observations.items()}


@pytest.mark.parametrize(("name", "settings"), [("goofspiel", {}), ("goofspiel", {"players": 3})])
def test_pettingzoos_own_tests(name, settings):
    parallel_api_test(parallel_env(name, **settings))
    parallel_seed_test(lambda: parallel_env(name, **settings))


def test_it_shows_what_the_aec_environment_does():
    together, in_turn = parallel_env("goofspiel", 3, {"ranks": 4}), env("goofspiel", 3, {"ranks": 4})
    observations, _ = together.reset(seed=5)
    in_turn.reset(seed=5)
    for bids in ([3, 0, 1], [2, 1, 0], [1, 3, 2], [0, 2, 3]):
        for agent, bid in zip(in_turn.agents, bids, strict=True):
            assert data_equivalence(observations[agent], in_turn.observe(agent))
            in_turn.step(bid)
        observations, rewards, terminations, *_ = together.step(dict(zip(together.agents, bids, strict=True)))
        assert (rewards, terminations) == (in_turn.rewards, in_turn.terminations)
    assert not together.agents and any(rewards.values())


def test_only_some_players_pick(tmp_path):
    table = parallel_env(written(tmp_path, SOME))
    assert masks(table.reset()[0]) == {"ann": [0, 1, 2], "bob": [], "cy": [0, 1]}
    assert masks(table.step({"ann": 2, "cy": 0})[0]) == {"ann": [], "bob": [3], "cy": []}
    assert table.step({"ann": 0, "bob": 3, "cy": None})[1] == {"ann": 1, "bob": -1, "cy": -1}


def test_a_fault_is_raised_only_for_the_real_picks(tmp_path):
    table = parallel_env(written(tmp_path, SOME))
    table.reset()
    with pytest.raises(gamedef.RuleFault, match="zero"):
        table.step({"ann": 0, "cy": 0})


@pytest.mark.parametrize(
    ("actions", "message"),
    [
        ({"red": 1, "blue": 0}, "`bid 1`, is not legal for blue"),
        ({"red": 1}, "blue has a choice, and was given no action"),
        ({"red": 1, "blue": 13}, "for blue, there is no action 13"),
        ({"red": 1, "blue": 1.0}, "for blue, there is no action 1.0"),
        ({"red": 1, "blue": 1, "green": 1}, "there is no agent 'green'"),
        ([1, 1], "takes a dictionary"),
    ],
)
def test_a_bad_step_changes_nothing(actions, message):
    table = parallel_env("goofspiel")
    table.reset(seed=1)
    table.step({"red": 0, "blue": 0})
    twin = pickle.loads(pickle.dumps(table))
    with pytest.raises(gamedef.GamedefError, match=message):
        table.step(actions)
    assert data_equivalence(table.step({"red": 5, "blue": 4}), twin.step({"red": 5, "blue": 4}))


@pytest.mark.parametrize("max_moves", [1, 2, 3])
def test_truncation_before_among_and_after_the_picks(max_moves):
    table = parallel_env("goofspiel", max_moves=max_moves)
    with pytest.raises(gamedef.GamedefError, match=r"call reset\(\) first"):
        table.step({})
    table.reset()
    observations, _, terminations, truncations, _ = table.step({"red": 0, "blue": 1})
    assert all(truncations.values()) and not any(terminations.values()) and not table.agents
    assert masks(observations) == {"red": [], "blue": []}


def test_a_step_is_drawn_once(capsys):
    table = parallel_env("goofspiel", render_mode="human")
    table.reset()
    table.step({"red": 0, "blue": 1})
    assert capsys.readouterr().out.count("still to come") == 2


def test_it_has_a_state_and_refuses_a_game_of_turns():
    table = parallel_env("goofspiel")
    table.reset(seed=1)
    assert table.state_space.contains(table.state())
    with pytest.raises(ValueError, match="no `together` phase: use `env`"):
        parallel_env("tic_tac_toe")
