import pytest

from gamedef.runtime.game import load_game
from gamedef.runtime.moves import make_move, min_words, offered_actions, parse_item, usage, word_parameters
from tests.cli.driving import FIXTURES


@pytest.fixture(scope="module")
def state():
    return load_game(FIXTURES / "words.yaml", engine="interpreter").start()


def test_a_move_is_made_again_from_its_words(state):
    for move in state.moves():
        words = move.argument_words.split()
        assert words == [word for argument in move.arguments for word in argument.words]
        assert len(words) >= min_words(move.action)
        assert make_move(move.action, map(parse_item, word_parameters(move.action), words)) == move


def test_a_move_may_lack_its_last_arguments(state):
    move = state.find("drop pawn-bob a12")
    start = make_move(move.action, move.arguments[0].items)
    assert (str(start), start.is_complete, move.is_complete) == ("drop pawn-bob", False, True)
    assert move.begins_with(start) and not start.begins_with(move)
    assert not state.find("drop pawn-ann a12").begins_with(start)


@pytest.mark.parametrize(
    ("word", "item"), [("-3", -3), ("99", 99), ("x", None), ("--3", None), ("٣", None), ("9999999999", None)]
)
def test_a_number_need_not_be_legal_but_must_be_a_number(state, word, item):
    (parameter,) = state.find("add 3").action.parameters
    assert parse_item(parameter, word) == item


def test_the_actions_of_players_and_of_chance(state):
    program = load_game("kuhn_poker").program
    assert list(map(usage, offered_actions(program, chance=False))) == ["check", "bet", "call", "fold"]
    assert [action.name for action in offered_actions(program, chance=True)] == ["deal"]
