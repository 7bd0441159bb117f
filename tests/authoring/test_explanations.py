"""A snapshot of each code's message. On its page, the wrong example gives that code alone, and the right one nothing.

After a change of wording, run with GAMEDEF_SNAPSHOTS=write, and read the difference.
"""

import os
import re
from pathlib import Path

import pytest

from gamedef.authoring import validation
from gamedef.authoring.examples import run_examples
from gamedef.dsl.diagnostics import Diagnostic
from gamedef.errors import DefinitionError
from gamedef.runtime.visibility import Secret
from tests.cli.driving import run
from tests.pages import EXPLANATIONS, ROOT, blocks
from tests.support import completed, loaded_game_of

SNAPSHOTS = Path(__file__).with_name("snapshots")


def validated(files, **settings):
    for name, text in files.items():
        Path(name).write_bytes(text if isinstance(text, bytes) else text.encode())
    return validation.validate(next(iter(files)), **settings).diagnostics


def plain(text, **settings):
    return validated({"game.yaml": completed(text)}, **settings)


def peeking():
    game = loaded_game_of("state: {secret: {type: bool, seen_by: nobody}}")
    with pytest.raises(Secret) as met:
        game.start().viewpoint(0).call(game.definition.expression("secret"), 0)
    return [Diagnostic(met.value.code, met.value.message, met.value.span, met.value.help)]


def defines(lines):
    return plain("state: {n: int}\ndefine:\n" + "".join(f"  {line}\n" for line in lines), static=True)


# For the codes that one short file of text cannot show.
OTHER_CASES = {
    "E003": lambda: validated({"game.yaml": b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR"}),
    "E004": lambda: validated({"game.yaml": "name: Pèlerin ".encode() + b"\xe9t\xe9\n"}),
    "E020": lambda: validated({"game.yaml": "#" * 2**20 + "\n"}),
    "E030": lambda: plain("about: a \x07 bell"),
    "E131": lambda: validated({"a.yaml": "extends: b.yaml\n", "b.yaml": "extends: a.yaml\n"}),
    "E132": lambda: validated({f"{at}.yaml": f"extends: {at + 1}.yaml\n" for at in range(18)}),
    "E410": lambda: plain("about: For two.", players=3),
    "E411": lambda: plain("options: {goal: 3}", options={"gaol": 4}),
    "E502": lambda: defines([*(f"f{at}: f{at + 1}" for at in range(32)), "f32: n"]),
    "E503": lambda: defines(["f(x): x + n", *(f"g{at}: f({at})" for at in range(1100))]),
    "E612": lambda: plain(
        "state: {n: {type: 0..1001, start: 1001}}\nactions:\n  go: {with: 'a in 1..n, b in 1..n if false', do: n -= 1}"
    ),
    "E620": peeking,
}


def diagnostics_of(block, engine, page_blocks):
    for sheet in (other for other in page_blocks if other.language == "csv" and other.heading == block.heading):
        Path("cards.csv").write_text(sheet.text, encoding="utf-8")
    if not block.is_examples:
        return validated({"game.yaml": block.text}, engine=engine)
    Path("game.test.yaml").write_text(block.text, encoding="utf-8")
    try:
        return [failure for verdict in run_examples("game.test.yaml") for failure in verdict.failures]
    except DefinitionError as error:
        return list(error.diagnostics)


def steady(text):
    """Without what changes when a game is added to the library."""
    return re.sub(r"(the shipped games are) .*", r"\1 …", text)


@pytest.mark.parametrize("page", EXPLANATIONS, ids=lambda page: page.stem)
def test_wrong_and_right(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    run("new", "stones.yaml")
    code, examples = page.stem, {block.heading: block for block in blocks(page) if block.language == "yaml"}
    for block in (block for block in blocks(page) if block.file):
        Path(block.file).write_text(block.text, encoding="utf-8")
    engine = "auto" if code in ("E811", "W300") else "interpreter"
    if not code.startswith(("E6", "E8", "W3")):
        monkeypatch.setattr(validation, "INTERPRETED_WORK", 0)
        monkeypatch.setattr(validation, "MIN_WORK", 3_000)
    wrong = OTHER_CASES[code]() if code in OTHER_CASES else diagnostics_of(examples["Wrong"], engine, blocks(page))
    text = steady("\n\n".join(map(str, wrong)) + "\n")
    snapshot = SNAPSHOTS / f"{code}.txt"
    if os.environ.get("GAMEDEF_SNAPSHOTS") == "write":
        snapshot.write_text(text, encoding="utf-8")
    assert [found.code for found in wrong] == [code], text
    assert text == snapshot.read_text(encoding="utf-8")
    if examples:
        assert list(map(str, diagnostics_of(examples["Right"], engine, blocks(page)))) == []


def test_every_code_has_a_page_and_a_snapshot():
    source = "".join(path.read_text(encoding="utf-8") for path in (ROOT / "gamedef").rglob("*.py"))
    codes = set(re.findall(r'"([EW]\d{3})"', source))
    assert codes == {page.stem for page in EXPLANATIONS}
    assert codes == {snapshot.stem for snapshot in SNAPSHOTS.iterdir()}
