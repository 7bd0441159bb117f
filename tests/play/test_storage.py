import json
import os

import pytest

from gamedef.errors import RecordError, UsageError
from gamedef.play.storage import SaveFile


def test_a_file_that_holds_anything_is_replaced_only_when_told(tmp_path):
    path = tmp_path / "notes"
    path.write_text("mine")
    with pytest.raises(UsageError, match="exists already"):
        SaveFile.at(path)
    assert path.read_text() == "mine"
    SaveFile.at(path, replace=True).write(b"game")
    assert path.read_text() == "game"


def test_a_folder_is_never_replaced(tmp_path):
    with pytest.raises(UsageError, match="not an ordinary file"):
        SaveFile.at(tmp_path, replace=True)


def test_fresh_files_differ_and_stay_in_their_folder(tmp_path):
    paths = {SaveFile.fresh("../Mont/St Michel", tmp_path).path for _ in range(3)}
    assert len(paths) == 3
    assert all(path.parent == tmp_path and path.name.startswith("mont-st-michel-") for path in paths)


def test_a_failed_write_leaves_the_old_file_and_no_litter(tmp_path, monkeypatch):
    file = SaveFile.at(tmp_path / "s.json")
    file.write(b"old")

    def full(descriptor):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(RecordError, match="No space left"):
        file.write(b"new")
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [("s.json", "old")]


def test_two_games_never_write_over_each_other(tmp_path):
    first, second = SaveFile.at(tmp_path / "s.json"), SaveFile.at(tmp_path / "s.json")
    first.write(b"first")
    for _ in range(2):
        with pytest.raises(RecordError, match="something else has changed it"):
            second.write(b"second")
    assert first.path.read_text() == "first"


def test_a_link_and_the_permissions_are_kept(tmp_path):
    (tmp_path / "real").touch(0o600)
    (tmp_path / "link").symlink_to("real")
    SaveFile.at(tmp_path / "link").write(b"game")
    assert (tmp_path / "link").is_symlink() and (tmp_path / "real").read_text() == "game"
    assert (tmp_path / "real").stat().st_mode & 0o777 == 0o600


def test_the_file_is_whole_after_every_write_of_an_append(tmp_path, monkeypatch):
    file, seen = SaveFile.at(tmp_path / "s.json"), []
    moves = [f"go {'三' * (number % 40)}" for number in range(300)]
    fields = {"about": '"moves": ["a"]', "moves": moves[:200], "after": [1]}
    file.write(json.dumps(fields, indent=2).encode(), leave_room=True)
    monkeypatch.setattr(os, "fsync", lambda descriptor: seen.append(file.path.read_bytes()))
    before = file.path.read_bytes()
    assert file.append(moves[200:]) and len(seen) > 10
    for after in seen:
        assert len({at // 512 for at, (old, new) in enumerate(zip(before, after, strict=True)) if old != new}) == 1
        found, before = json.loads(after), after
        assert found == fields | {"moves": moves[: len(found["moves"])]}
    assert found["moves"] == moves


@pytest.mark.parametrize("moves", [["x" * 600], ["go 1"] * 1000])
def test_moves_that_do_not_fit_are_not_appended(tmp_path, moves):
    file = SaveFile.at(tmp_path / "s.json")
    file.write(b'{"moves": ["a"]}', leave_room=True)
    assert not file.append(moves)
    assert json.loads(file.path.read_bytes()) == {"moves": ["a"]}


def test_nothing_is_appended_to_a_file_that_was_changed_or_deleted(tmp_path):
    file = SaveFile.at(tmp_path / "s.json")
    file.write(b'{"moves": ["a"]}', leave_room=True)
    file.path.write_text("mine")
    with pytest.raises(RecordError, match="something else has changed it"):
        file.append(["b"])
    assert file.path.read_text() == "mine"
    file = SaveFile(file.path)
    file.write(b'{"moves": ["a"]}', leave_room=True)
    file.path.unlink()
    assert not file.append(["b"])
