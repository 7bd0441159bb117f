import codecs
import os
from pathlib import Path

import pytest

from gamedef.dsl.diagnostics import Mistake
from gamedef.dsl.reading.document import document_from_files, read_document
from gamedef.dsl.reading.files import decode
from gamedef.dsl.reading.library import shipped
from tests.dsl.reading.support import GAME, attempt, clean, data, edited, only_mistake, plain

ACCENTED = edited("red, blue", "pèlerin, blue")
SAVED_AS = {
    "utf-8 with a mark": codecs.BOM_UTF8 + ACCENTED.encode(),
    "utf-16": ACCENTED.encode("utf-16"),
    "utf-16 big-endian": codecs.BOM_UTF16_BE + ACCENTED.encode("utf-16-be"),
    "utf-16 with no mark": ACCENTED.encode("utf-16-le"),
    "utf-32": ACCENTED.encode("utf-32"),
    "windows-1252": ACCENTED.encode("cp1252"),
    "crlf": ACCENTED.replace("\n", "\r\n").encode(),
    "cr": ACCENTED.replace("\n", "\r").encode(),
    "no last newline": ACCENTED.rstrip().encode(),
    "trailing spaces": ACCENTED.replace("\n", "  \n").encode(),
    "document markers": f"---\n{ACCENTED}...\n".encode(),
    "closing dashes": f"{ACCENTED}---\n".encode(),
    "decomposed": ACCENTED.replace("è", "e\u0300").encode(),
    "no-break spaces": ACCENTED.replace(" ", "\u00a0").encode(),
    "dos end of file": ACCENTED.encode() + b"\x1a",
}


@pytest.mark.parametrize("form", SAVED_AS)
def test_a_file_reads_the_same_however_it_was_saved(form, tmp_path):
    (tmp_path / "game.yml").write_bytes(SAVED_AS[form])
    read = data(tmp_path / "game.yml")
    assert read["players"] == {"names": ["pèlerin", "blue"]}
    assert read == data(ACCENTED)


@pytest.mark.parametrize(
    ("content", "code", "line"),
    [
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "E003", 1),
        ("name: é\nabout: ".encode() + b"\xe9", "E004", 2),
        (b"name: a\n\nabout: \x81", "E004", 3),
        ("name: a\nab".encode("utf-16")[:-1], "E004", 2),
        (b"#" * (2 << 20), "E020", 1),
    ],
    ids=["picture", "mixed encodings", "no encoding", "cut utf-16", "too large"],
)
def test_unreadable_content(content, code, line, tmp_path):
    (tmp_path / "game.yaml").write_bytes(content)
    diagnostic = only_mistake(tmp_path / "game.yaml")
    assert (diagnostic.code, diagnostic.line) == (code, line)


# Choosing an encoding by how plausible the text looks misreads each of these, in one encoding or another.
UNLIKELY_TEXTS = {
    "short": "name: é",
    "curly quotes": "name: “A”",
    "accented capitals": "extends: rings\nname: ÉÉ",
    "mixed scripts": "extends: rings\nname: aЖb围ש♔é",
    "arabic": "name: " + "شطرنج" * 70,
    "chess pieces": "name: " + "♔♕♖♗" * 40,
    "arrows": "name: x\nabout: " + "→ " * 900,
    "banner": "# " + "*~" * 40 + "\n" + ACCENTED,
    "false declaration": "# encoding: cp1252\nname: é",
}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"])
@pytest.mark.parametrize("kind", UNLIKELY_TEXTS)
def test_the_encoding_does_not_depend_on_what_the_text_says(kind, encoding):
    text = UNLIKELY_TEXTS[kind].encode(encoding, "replace").decode(encoding)
    for padded in (text, text + " "):  # only an even number of bytes can pass for UTF-16
        assert decode(padded.encode(encoding), "game.yaml") == padded


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "cp1252"])
def test_a_large_text_with_one_late_accent(encoding):
    text = "move\n" * 2_200_000 + "é\n"  # the library takes another path from 10 MB on
    is_same = decode(text.encode(encoding), "game.json") == text  # keeps pytest from comparing line by line
    assert is_same


@pytest.mark.parametrize("content", [b"", codecs.BOM_UTF8, codecs.BOM_UTF16_LE, codecs.BOM_UTF32_BE])
def test_an_empty_file_is_empty_text(content):
    assert decode(content, "game.yaml") == ""


def test_a_byte_order_mark_rules_out_windows_1252():
    with pytest.raises(Mistake) as raised:
        decode(codecs.BOM_UTF8 + b"name: \xe9", "game.yaml")
    (diagnostic,) = raised.value.diagnostics
    assert (diagnostic.message, diagnostic.column) == ("this character is not valid UTF-8", 7)


def test_a_folder_is_refused(tmp_path):
    assert "folder" in only_mistake(tmp_path).message


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="needs named pipes")
def test_a_pipe_as_base_is_refused_without_waiting(tmp_path):
    os.mkfifo(tmp_path / "pipe.yaml")
    (tmp_path / "game.yaml").write_text("extends: pipe.yaml\n")
    diagnostic = only_mistake(tmp_path / "game.yaml")
    assert (diagnostic.code, diagnostic.span.text) == ("E002", "pipe.yaml")


@pytest.mark.parametrize(
    "private",
    [b"password: hunter2\nstate: x\nuser: me\n", b"hunter2", b"a: hunter2: [\n", b"name: hunter2", b"\x81hunter2"],
)
def test_a_base_that_is_no_definition_is_never_quoted(private, tmp_path):
    (tmp_path / "private.yaml").write_bytes(private)
    (tmp_path / "game.yaml").write_text("extends: private.yaml\n")
    diagnostic = only_mistake(tmp_path / "game.yaml")
    assert Path(diagnostic.file).name == "game.yaml"
    assert "hunter2" not in str(diagnostic)


def test_a_file_hides_a_shipped_name_only_when_it_is_given_as_a_path(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("rings", "rings.yaml", "mine.yaml"):
        Path(name).write_text(GAME)
    sources = ["rings", "./rings", "rings.yaml", Path("rings"), "mine"]
    assert [read_document(source, []).root.get("name").text for source in sources] == ["Rings", *["Test"] * 4]


@pytest.mark.parametrize("source", ["ring", "Rings", "rings.yaml", "zzz", "", "a\0b", "x" * 5000], ids=range(7))
def test_an_unknown_game_names_the_shipped_ones(source, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(Mistake) as raised:
        read_document(source, [])
    (diagnostic,) = raised.value.diagnostics
    assert diagnostic.code == "E001"
    assert "`totem`" in str(diagnostic)
    assert ("did you mean `rings`" in diagnostic.help) == source.lower().startswith("ring")


def test_rule_examples_are_not_shipped_games():
    assert {"rings", "totem"} <= shipped().keys()
    assert not [name for name in shipped() if "." in name]


def test_bases_are_found_from_the_file_and_kept_with_the_document(tmp_path, monkeypatch):
    (tmp_path / "variants").mkdir()
    (tmp_path / "base.yaml").write_text(GAME)
    (tmp_path / "variants" / "v.yaml").write_text("extends: ../base.yaml\nname: V\n")
    monkeypatch.chdir(tmp_path)
    document = clean(Path("variants/v.yaml"))
    assert [Path(name) for name, _ in document.files] == [Path("variants/v.yaml"), Path("base.yaml")]
    (tmp_path / "base.yaml").unlink()
    assert plain(document_from_files(document.files, []).root) == data(GAME) | {"name": "V"}


def test_a_circle_of_bases_shows_the_chain(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("a.yaml").write_text("extends: b.yaml\n")
    Path("b.yaml").write_text("extends: ./a.yaml\n")
    assert "a.yaml → b.yaml → a.yaml" in only_mistake(Path("a.yaml")).message


def test_the_limits_count_the_bases():
    assert attempt(*["extends: x\n"] * 16, GAME)[1] == []
    assert only_mistake(*["extends: x\n"] * 17, GAME).code == "E132"
    assert only_mistake("extends: x\n" + "#" * 600_000, GAME + "#" * 600_000).code == "E020"
