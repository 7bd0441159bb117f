from gamedef.bots.lessons import lessons_of
from gamedef.bots.mcts import learn
from gamedef.bots.search.model import model_of
from gamedef.bots.search.valuing.network import ValueLesson
from tests.bots.support import loaded


def test_a_bag_at_spades_is_found_to_cost_about_ten_points():
    """By the rules, every tenth bag costs its team 100."""
    game = loaded("spades")
    learn(game)
    lesson = ValueLesson.from_bytes(lessons_of(game)["value"])
    worths = {lesson.carried[at]: lesson.carried[at + 1 : at + 5] for at in range(0, len(lesson.carried), 5)}
    places = {variable.name: offset // 8 for variable, offset in model_of(game).layout.offsets.items()}
    north, east, south, west = (worth * lesson.scale for worth in worths[places["bags"]])
    assert -14 < north == south < -6 and east == west == -north
    assert places["score"] not in worths
