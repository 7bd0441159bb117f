import numpy as np

from gamedef.adapters.frames import frame_of
from gamedef.runtime.game import load_game
from tests.support import after, loaded_game_of


def test_frames_have_one_size_and_show_no_secret():
    game = load_game("kuhn_poker")
    start, one, another = after(game), after(game, "deal king", "deal jack"), after(game, "deal jack", "deal queen")
    frames = [frame_of(state) for state in (start, one, another, after(one, "bet", "call"))]
    assert len({(frame.shape, frame.dtype) for frame in frames}) == 1
    height, width, colours = frames[0].shape
    assert (height % 16, width % 16, colours, frames[0].dtype) == (0, 0, 3, np.uint8)
    assert [np.array_equal(frames[1], frame) for frame in frames] == [False, True, True, False]


def test_text_shows_without_the_systems_fonts():
    assert not np.array_equal(*(frame_of(loaded_game_of(f"name: {name}").start()) for name in ("One", "Two")))


def test_a_picture_that_outgrows_the_frame_is_shrunk():
    game = loaded_game_of("""
        components: {cards: {card: 1..60}}
        state: {row: set of card}
        actions: {lay: {with: n in 1..500, do: "if n == 77: row = card"}}
        turn: [choose: lay]
        end: [{when: true, winner: draw}]
    """)
    small, large = frame_of(game.start()), frame_of(after(game, "lay 77"))
    assert small.shape == large.shape
    assert (large[:, -100:] == large[0, -1]).all() and (small[:, -100:] != small[0, -1]).any()
