import textwrap

import pytest

from gamedef.authoring.examples import run_examples
from gamedef.errors import DefinitionError
from tests.cli.driving import FIXTURES, run

GAME = """\
name: Race
players: {names: [red, blue, green], count: 2..3}
options: {goal: 3}
state:
  score: {type: 0..9, per: player}
  card: {type: [ace, king], seen_by: nobody}
actions:
  deal: {with: "c in {ace, king}", seen_by: nobody, do: card = c}
  advance: {with: n in 1..2, do: "score[me] += n"}
  sulk:
  share:
  crash:
setup:
  - chance: deal
turn:
  - choose: [advance, sulk, share, crash]
end:
  - {when: played(sulk), winner: draw}
  - {when: played(share), winner: everyone}
  - {when: played(crash), winner: nobody}
  - when: score[me] >= goal
    winner: best(score[p] for p in players)
"""


@pytest.fixture
def written(tmp_path):
    """Writes a file of one example, beside its game and away from the working folder."""

    def write(example, head="game: race.yaml\nexamples:\n  - "):
        (tmp_path / "race.yaml").write_text(GAME)
        (tmp_path / "race.test.yaml").write_text(head + textwrap.indent(example, "    ").lstrip() + "\n")
        return tmp_path / "race.test.yaml"

    return write


@pytest.mark.parametrize(
    ("example", "codes"),
    [
        ("legal: [deal ace]\nillegal: [advance 1]", []),
        ("given: []\nlegal: advance  1\nillegal: [deal, advance 3, advance -1]", []),
        ("given:\nexpect: [card == none, me == red, turns == 1]", []),
        ("given: next = blue\nplay: advance 2\nexpect:\n  - score[blue] == 2\n  - score[blue]", []),
        ("given: |\n  for p in players:\n    score[p] = 1\nplayers: 3\nexpect: score[green] == 1", []),
        ("options: {goal: 1}\nplay: [deal king, advance 1]\nwinner: red\nillegal: advance 1", []),
        ("players: 3\ngiven:\n  - score[red] = 2\n  - score[green] = 3\nplay: advance 1\nwinner: [green, red]", []),
        ("players: 3\ngiven:\n  - score[red] = 2\n  - score[green] = 3\nplay: advance 1\nwinner: red", ["E806"]),
        ("play: [deal ace, sulk, sulk]\nwinner: draw", ["E803"]),
        ("given: []\nillegal: [advance]", ["E804"]),
        ("expect: [card, false, card == none]\nlegal: [sulk]\nwinner: nobody", ["E805", "E805", "E803", "E806"]),
        ("given: score[red] = 9\nplay: advance 1\nwinner: red", ["E601"]),
        ("given: score[red] -= 1\nwinner: red", ["E601"]),
        ("expect: 1 // score[red]", ["E603"]),
    ],
)
def test_verdicts(written, example, codes):
    (verdict,) = run_examples(written(example))
    assert [failure.code for failure in verdict.failures] == codes


@pytest.mark.parametrize(("move", "outcome"), [("sulk", "draw"), ("share", "everyone"), ("crash", "nobody")])
def test_outcomes_are_told_apart(written, move, outcome):
    for wanted in ("draw", "everyone", "nobody", "red"):
        (verdict,) = run_examples(written(f"play: [deal ace, {move}]\nwinner: {wanted}"))
        assert (not verdict.failures) == (wanted == outcome)


@pytest.mark.parametrize(
    ("example", "code", "place"),
    [
        ("expects: true", "E800", "expects"),
        ("play: deal ace, sulk\nwinner: draw", "E800", "deal ace, sulk"),
        ("players: [red, blue]\nexpect: true", "E800", "players"),
        ("options: {goal: [1]}\nexpect: true", "E800", "goal"),
        ("legal: [[sulk]]", "E800", "[sulk]"),
        ("name: idle\nplay: deal ace\nexpect: []\nlegal:", "E801", "idle"),
        ("illegal: [advanse 1]", "E802", "advanse 1"),
        ("illegal: [deal Ace]", "E802", "deal Ace"),
        ("illegal: [advance one]", "E802", "advance one"),
        ("illegal: [advance 1 2]", "E802", "advance 1 2"),
        ("legal: [advance]", "E802", "advance"),
        ("winner: green", "E802", "green"),
        ("winner: [red, draw]", "E802", "draw"),
        ("expect: scor[red] == 0", "E203", "scor"),
        ("given: goal = 1\nexpect: true", "E333", "goal"),
        ("players: 5\nexpect: true", "E410", "5"),
        ("options: {gaol: 1}\nexpect: true", "E411", "gaol"),
        ("options: {goal: many}\nexpect: true", "E411", "goal"),
        ("expect: true\nexpect: false", "E011", "expect"),
    ],
)
def test_mistakes_have_their_place(written, example, code, place):
    with pytest.raises(DefinitionError) as raised:
        run_examples(written(example))
    (found,) = raised.value.diagnostics
    assert (found.code, found.span.text) == (code, place)
    assert found.file.endswith("race.test.yaml")


@pytest.mark.parametrize(
    ("text", "code"),
    [
        ("", "E800"),
        (GAME, "E800"),
        ("game: race.yaml", "E800"),
        ("game: race.yaml\nexamples: []", "E800"),
        ("game: race.yaml\nexamples: [sulk]", "E800"),
        ("gaem: race.yaml\nexamples: [{expect: true}]", "E800"),
        ("game: rcae.yaml\nexamples: [{expect: true}, {expect: true}]", "E001"),
    ],
)
def test_files_that_are_not_examples(written, text, code):
    with pytest.raises(DefinitionError) as raised:
        run_examples(written("", head=text))
    assert [(found.code, found.file[-14:]) for found in raised.value.diagnostics] == [(code, "race.test.yaml")]


def test_a_failure_shows_the_values_and_the_board(written):
    example = 'name: "two \\e[31m"\nplay: place b2\nexpect: occupied == {a1} or count(empty) == 2'
    result = run("test", written(example, head="game: tic_tac_toe\nexamples:\n  - legal: place a1\n  - "))
    assert result.exit_code == 1
    assert "`occupied` is {b2}" in result.stdout and "`count(empty)` is 8" in result.stdout
    assert "last move" in result.stdout and "\x1b" not in result.output
    assert result.stdout.endswith("1 passed, 1 failed\n")


def test_exit_status(written, tmp_path):
    good, broken = written("expect: true"), tmp_path / "broken.test.yaml"
    broken.write_text("game: rings\n")
    assert run("test", good).exit_code == 0
    both = run("test", broken, good)
    assert both.exit_code == 1 and "E800" in both.stderr and "1 passed" in both.stdout
    assert run("test", tmp_path / "missing.test.yaml").exit_code == 2


@pytest.mark.parametrize(
    ("example", "codes"),
    [
        ("legal: [take red white, take white red, burn]\nplay: pass king-spades 2-clubs 5-hearts", []),
        ("illegal: [take red, take red red, take white blue red black, give bob]", []),
        ("illegal: [take red white, take, give cy]", ["E804"] * 3),
        ("legal: [take black red]", ["E803"]),
        ("play: take red white\nwinner: odd", []),
        ("play: take red white\nwinner: [cy, ann]", []),
        ("play: take red white\nwinner: even", ["E806"]),
        ("play: take red white\nwinner: [odd, even]", ["E806"]),
    ],
)
def test_selections_and_teams(written, example, codes):
    (verdict,) = run_examples(written(example, head=f"game: {FIXTURES / 'choosing.yaml'}\nexamples:\n  - "))
    assert [failure.code for failure in verdict.failures] == codes
