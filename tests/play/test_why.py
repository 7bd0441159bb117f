import pytest

from gamedef.cli.move_input import parse_attempt
from gamedef.play.why import why_not
from gamedef.runtime.game import load_game
from tests.cli.driving import FIXTURES


def reason(state, words, reveal=False):
    attempt = parse_attempt(state, words)
    return why_not(state, attempt, reveal)


@pytest.fixture(scope="module")
def state():
    return load_game(FIXTURES / "words.yaml").start().play("place a1").play("add 5").play("drop pawn-ann a12")


@pytest.mark.parametrize(
    ("words", "message", "line"),
    [
        ("place a1", "`a1` is not in `empty`", 13),
        ("place b12", "`b12` is in `row(12)`", 13),
        ("play 7-clubs", "`c.suit == hearts or c.rank == queen` does not hold", 20),
        ("add 13", "`13` is not in `-3..12`", 26),
        ("add 1", "`n != 1` does not hold", 27),
        ("add 5", "`n != total` does not hold", 14),
        ("drop pawn-bob b12", "after it, `count(occupied & row(12)) < 2` does not hold", 24),
    ],
)
def test_the_narrowest_part_is_blamed(state, words, message, line):
    found = reason(state, words)
    assert (found.message, found.span.line) == (message, line)


def test_notes_give_the_values_and_the_way_there(state):
    assert reason(state, "place b12").notes == ("`row(12)` is {a12, b12}", "it is part of `open` (words.yaml:17)")
    assert reason(state, "add 5").notes == ("`n` is 5", "`total` is 5", "it is part of `fair(n)` (words.yaml:27)")


def test_an_action_of_another_phase(state):
    assert reason(state, "never").message.startswith("`never` is not on offer now")


def test_nothing_forbids_a_legal_move(state):
    assert [why_not(state, move) for move in state.moves()] == [None] * len(state.moves())


def test_a_secret_stays_one_unless_revealed(tmp_path):
    (tmp_path / "guess.yaml").write_text(
        "name: Guess\nplayers: [ann]\nstate: {code: {type: 1..9, start: 7, seen_by: nobody}}\n"
        "actions:\n  guess:\n    with: n in 1..9\n    when: n < code\n"
        "turn: [{choose: guess}]\nend: [{when: true, winner: me}]\n"
    )
    state = load_game(tmp_path / "guess.yaml").start()
    hidden = reason(state, "guess 9")
    assert (hidden.message, hidden.notes) == ("the reason depends on a secret", ())
    assert "`code` is 7" in reason(state, "guess 9", reveal=True).notes
