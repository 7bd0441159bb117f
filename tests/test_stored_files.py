"""What users stored with an earlier release still opens. That release wrote both the files and what is expected."""

import hashlib
import json
import pickle
import shutil
from pathlib import Path

import pyspiel
import pytest

import gamedef
from gamedef.adapters import openspiel, pettingzoo
from gamedef.bots.seats import bot_factory
from gamedef.play.match import Match
from gamedef.play.records import read_record
from tests.web.serving import Link, serving

STORED = Path(__file__).parent / "fixtures" / "format_1"
EXPECTED = json.loads((STORED / "expected.json").read_text("utf-8"))
SHIPPED = json.loads((STORED / "shipped_games.json").read_text("utf-8"))


def unpickled(name):
    return pickle.loads((STORED / f"{name}.pickle").read_bytes())


@pytest.mark.parametrize("name", EXPECTED["states"])
def test_a_pickled_state(name):
    state, expected = unpickled("states")[name], EXPECTED["states"][name]
    assert isinstance(state, gamedef.State)
    assert state.history() == expected["history"]
    assert list(map(str, state.moves())) == expected["moves"]
    assert [state.view(view["player"]) for view in expected["views"]] == expected["views"]
    assert state.play(state.moves()[0]).history() == [*expected["history"], expected["moves"][0]]


def test_a_pickled_move_and_result():
    move, result = unpickled("move_and_result")
    state = gamedef.load("tic_tac_toe").start()
    assert (move.action, move.args) == ("place", ("b2",))
    assert move in state.moves() and state.play(move).history() == ["place b2"]
    for cell in ["a1", "b1", "a2", "b2", "a3"]:
        state = state.play(f"place {cell}")
    assert result == state.result and result.returns == (1, -1)


def test_new_pickles_name_only_the_public_modules():
    game = gamedef.load("tic_tac_toe")
    state = game.start()
    move = state.moves()[0]
    while not state.result:
        state = state.play(state.moves()[0])
    lines = pickle.dumps((game, state, move, state.result), protocol=0).split(b"\n")
    named = {line.rpartition(b"cgamedef.")[2] for line in lines if b"cgamedef." in line}
    assert named == {b"game", b"state"}


def test_an_openspiel_state():
    _, serialised = pyspiel.deserialize_game_and_state((STORED / "openspiel_state.txt").read_text("utf-8"))
    for state in serialised, unpickled("openspiel_state"):
        information = [state.information_state_string(seat) for seat in (0, 1)]
        found = {"history": state.history(), "legal": state.legal_actions(), "information": information}
        assert found == EXPECTED["openspiel"]
        assert state.child(state.legal_actions()[0]).is_terminal()


def test_a_pickled_environment_rolls_the_same_dice():
    environment = unpickled("pettingzoo")
    for agent, observation in EXPECTED["pettingzoo"]:
        environment.step(0)
        assert (environment.agent_selection, environment.last()[0]["observation"].tolist()) == (agent, observation)


def test_a_browser_table(tmp_path):
    (tmp_path / "tables").mkdir()
    name = json.loads((STORED / "table.json").read_text("utf-8"))["sheet"]["table"]
    shutil.copy(STORED / "table.json", tmp_path / "tables" / f"{name}.json")
    with serving(tmp_path) as site:
        expected = EXPECTED["table"]
        link = Link(site, expected["token"])
        scene = link.look()
        assert (scene["to_move"], scene["revision"]) == (expected["to_move"], expected["revision"])
        assert link.moves() == expected["moves"]
        link.play("bet")
        assert link.moves() == [*expected["moves"], "bet"]


def test_a_browser_table_of_format_2(tmp_path):
    """A game of pig, whose last three steps were appended to the file."""
    shutil.copytree(STORED.with_name("format_2"), tmp_path / "tables", ignore=shutil.ignore_patterns("saved*"))
    with serving(tmp_path) as site:
        link = Link(site, "5p8KP3VvG4wOszPwdlAiYg")
        assert (link.look()["to_move"], link.look()["revision"]) == ("red", 4)
        assert link.moves() == ["throw", "roll 2", "throw", "roll 1", "hold", "throw", "roll 5"]


@pytest.mark.parametrize(
    ("name", "ending", "humans", "note"),
    [
        ("saved_conceded", "Game over: ann wins (bob resigned).", ["ann", "bob"], (3, "bob resigns")),
        ("saved_bot_seated", "", ["ann", "cy"], (1, "bob resigns, and a bot takes the seat")),
    ],
)
def test_a_saved_game_of_format_2(name, ending, humans, note):
    path = STORED.with_name("format_2") / f"{name}.json"
    match = Match(read_record(path), bot_factory)
    assert (match.ending()[0] if match.is_over else "", match.humans, match.notes(), match.state.eval("total")) == (
        ending,
        humans,
        [note],
        6,
    )


@pytest.mark.parametrize("name", SHIPPED)
def test_a_shipped_game_keeps_its_action_numbers_and_features(name):
    environment = pettingzoo.env(name)
    agent = environment.possible_agents[0]
    actions = int(environment.action_space(agent).n)
    words = "\n".join(map(environment.action_to_string, range(actions)))
    assert SHIPPED[name] == {
        "players": environment.possible_agents,
        "actions": actions,
        "chance_outcomes": openspiel.load(name).max_chance_outcomes(),
        "action_words_sha256": hashlib.sha256(words.encode()).hexdigest(),
        "shape": list(environment.observation_space(agent)["observation"].shape),
        "features": list(environment.feature_names),
    }
