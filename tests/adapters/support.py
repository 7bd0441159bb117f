import random
import textwrap

import numpy as np

import gamedef
from gamedef.dsl.reading.library import shipped
from gamedef.game import unwrap_game

SHIPPED = list(shipped())

# Ann may peek at a hidden coin. It is shown to her for one move, by a variable and never by a move's words.
PEEK = """
name: Peek
players: [ann, bob]
types: {side: [heads, tails]}
state:
  coin: {type: side, seen_by: nobody}
  glimpse: {type: side, per: player, seen_by: owner}
actions:
  toss: {with: s in side, seen_by: nobody, do: coin = s}
  peek: {do: "glimpse[me] = coin"}
  forget: {do: "glimpse[me] = none"}
  guess: {with: g in side}
setup: [chance: toss]
turn: [choose: peek, choose: forget, choose: guess]
end: [{when: true, winner: me if last.g == coin else other}]
"""


def after(game, *moves):
    """For a game of OpenSpiel's."""
    state = game.new_initial_state()
    for move in moves:
        state.apply_action(state.string_to_action(move))
    return state


def written(folder, text):
    path = folder / "game.yaml"
    path.write_text(textwrap.dedent(text), encoding="utf-8")
    return path


def random_states(game, games, max_moves):
    rng = random.Random(0)
    for _ in range(games):
        state = unwrap_game(game).start()
        for _ in range(max_moves):
            yield state
            if state.result:
                break
            state = state.play(rng.choice(state.moves()))


def random_actions(masks, rng):
    counts = masks.sum(axis=1)
    return np.nonzero(masks)[1][counts.cumsum() - counts + rng.integers(counts)]


def transcript(game, size, steps, **settings):
    """All that a batch gives at each step of random play, and last any error."""
    found, rng = [], np.random.default_rng(0)
    try:
        batch, results = gamedef.Batch(game, size, **settings), ()
        for _ in range(steps):
            found.append([each.tobytes() for each in (batch.observations, batch.masks, batch.to_move, *results)])
            results = batch.step(random_actions(batch.masks, rng))
    except gamedef.GamedefError as error:
        found.append(str(error))
    return found
