import pytest

from gamedef.bots import lessons
from tests.support import loaded_game_of

GAME = "options: {goal: 3}"


@pytest.fixture
def cache(tmp_path, monkeypatch):
    monkeypatch.setattr("platformdirs.user_cache_path", lambda *arguments, **named: tmp_path / "cache")
    return tmp_path / "cache"


def learnt(content, text=GAME, subject="value", **settings):
    """What a fresh loading of the game knows, if learning now would give `content`."""
    return lessons.lesson(loaded_game_of(text, **settings), subject, lambda progress: content)


def test_a_lesson_is_kept_for_the_same_rules_and_code(cache, monkeypatch):
    assert (learnt(b"first"), learnt(b"second")) == (b"first", b"first")
    assert learnt(b"option", options={"goal": 4}) == b"option"
    assert learnt(b"rules", "options: {goal: 3, more: 1}") == b"rules"
    assert learnt(b"subject", subject="other") == b"subject"
    monkeypatch.setattr("gamedef.runtime.fingerprint.FINGERPRINT", "later")
    assert learnt(b"release") == b"release"


@pytest.mark.parametrize("damage", [lambda data: b"", lambda data: data[:-1], lambda data: data[:-1] + b"!"])
def test_a_damaged_lesson_is_learnt_again(cache, damage):
    learnt(b"first")
    (path,) = cache.iterdir()
    path.write_bytes(damage(path.read_bytes()))
    assert (learnt(b"again"), learnt(b"third")) == (b"again", b"again")


def test_a_cache_that_cannot_be_written_is_only_slower(cache):
    cache.write_text("a file in the folder's place")
    assert (learnt(b"first"), learnt(b"second")) == (b"first", b"second")


def test_the_cache_does_not_grow_without_end(cache, monkeypatch):
    monkeypatch.setattr(lessons, "MAX_FOLDER_BYTES", 2_500)
    for goal in range(5):
        learnt(bytes(1_000), options={"goal": goal})
    assert len(list(cache.iterdir())) == 2


def test_progress_is_shown_only_while_learning(cache):
    shares = []
    with lessons.showing(shares.append):
        for _ in range(2):
            lessons.lesson(loaded_game_of(GAME), "value", lambda progress: progress(0.5) or b"")
    assert shares == [0.5, 1]
