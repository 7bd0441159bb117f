"""Ways to declare things that the reference allows, and that the shipped games happen not to use."""

import pytest

from tests.support import after, game_of, words


@pytest.mark.parametrize(
    ("type", "values"),
    [
        ("player", ["red", "blue"]),
        ("players", ["red", "blue"]),
        ("cell", ["a1", "b1"]),
        ("cells", ["a1", "b1"]),
        ("piece", ["pawn-red", "pawn-blue", "rock"]),
        ("kind", ["pawn", "rock"]),
        ("bool", ["false", "true"]),
        ("orthogonal", ["north", "east", "south", "west"]),
        ("[player_]", ["player_"]),
    ],
)
def test_faces_and_attributes_may_be_given_by_a_built_in_name(type, values, engine):
    text = f"""
        players: {{names: [red, blue, green], count: 2..3}}
        board: {{grid: square, size: [2, 1]}}
        components:
          pieces: [pawn]
          neutral: [rock]
          dice: {{die: {type}}}
          cards: {{card: {{shows: {type}, worth: [1]}}}}
        actions: {{roll: {{with: "x in die, c in card if c.shows == x"}}}}
        turn: [{{chance: roll}}]
        """
    assert words(game_of(text, engine=engine).start()) == [f"roll {value} {value}-1" for value in values]


def test_an_option_may_range_over_the_players(engine):
    text = """
        options: {opener: {default: red, values: player}}
        setup: [{do: next = opener}]
        """
    assert game_of(text, options={"opener": "blue"}, engine=engine).start().to_move == "blue"


def test_a_variable_s_list_of_words_is_a_type_of_its_name(engine):
    text = """
        state:
          earlier: set of season
          season: {type: [spring, autumn], start: autumn}
        actions: {go: {do: earlier += season}}
        """
    assert after(game_of(text, engine=engine), "go").eval("earlier") == ["autumn"]


@pytest.mark.parametrize(
    "body",
    [
        "[n += 1, 'put(pawn(me), a1)']",
        "\n    - n += 1\n    - put(pawn(me), a1)",
        "\n    - bump\n    - put(pawn(me), a1)",
    ],
)
def test_a_procedure_may_be_a_list_of_statements_as_a_do_may(body, engine):
    text = f"""
board: {{grid: square, size: [2, 1]}}
components: {{pieces: [pawn]}}
state: {{n: int}}
define:
  bump: n += 1
  both: {body}
actions: {{go: {{do: both}}}}
"""
    assert after(game_of(text, engine=engine), "go").eval("n == 1 and a1.owner == red")
