"""Small games for tests, written as changes to a plain one."""

import textwrap

import yaml

from gamedef import Game
from gamedef.runtime.game import rebuild

PLAIN = {
    "name": "name: Test",
    "players": "players: [red, blue]",
    "actions": "actions: {go: {}}",
    "turn": "turn: [{choose: go}]",
    "end": "end: [{when: turns >= 50, winner: draw}]",
}


def completed(text):
    """The sections given, and a plain one for each required section that is left out."""
    text = textwrap.dedent(text).strip("\n") + "\n"
    return text + "".join(line + "\n" for key, line in PLAIN.items() if f"\n{key}:" not in "\n" + text)


def loaded_game_of(text, players=None, options=None, engine="interpreter"):
    return rebuild((("test.yaml", completed(text)),), players, options, engine)


def game_of(*arguments, **named):
    return Game(loaded_game_of(*arguments, **named))


def as_yaml(**sections):
    return yaml.safe_dump(sections, sort_keys=False, allow_unicode=True, width=1000)


def after(start, *moves):
    """The state after some moves, from a game or a state."""
    state = start.start() if hasattr(start, "start") else start
    for move in moves:
        state = state.play(move)
    return state


def words(state):
    return [str(move) for move in state.moves()]
