from xml.etree import ElementTree

from gamedef.play.records import Record
from tests.cli.driving import EXAMPLES, run
from tests.render.games import loaded


def texts(path, tag):
    return [element.text for element in ElementTree.parse(path).iter(f"{{http://www.w3.org/2000/svg}}{tag}")]


def save(tmp_path, game, *moves):
    path = tmp_path / "saved.json"
    path.write_bytes(Record(game, dict.fromkeys(game.players, "human"), 1, moves).to_bytes())
    return path


def test_a_game_is_drawn_at_its_start_with_its_settings(tmp_path):
    assert run("draw", "rings", "--set", "pawns=9", "-o", tmp_path / "out.svg").exit_code == 0
    assert "centre, barricade" in texts(tmp_path / "out.svg", "title")
    assert texts(tmp_path / "out.svg", "text").count("× 9") == 2


def test_a_saved_game_is_drawn_as_it_stands(tmp_path):
    assert run("draw", save(tmp_path, loaded("rings"), "insert east"), "-o", tmp_path / "out.svg").exit_code == 0
    assert "c1, pawn-white" in texts(tmp_path / "out.svg", "title")


def test_a_saved_games_secrets_are_not_drawn(tmp_path):
    result = run("draw", save(tmp_path, loaded(EXAMPLES / "kuhn_poker.yaml"), "deal queen", "deal jack"))
    assert result.stdout.startswith("<svg") and "opener" in result.stdout
    assert "queen" not in result.stdout and "jack" not in result.stdout


def test_only_an_svg_file_is_written_over(tmp_path):
    path = save(tmp_path, loaded("rings"))
    before = path.read_bytes()
    result = run("draw", path, "-o", path)
    assert (result.exit_code, path.read_bytes()) == (2, before)
    assert "should end in `.svg`" in result.stderr


def test_bad_input_is_named(tmp_path):
    result = run("draw", save(tmp_path, loaded("rings")), "--players", 2)
    assert result.exit_code == 2 and "has its own players" in result.stderr
    result = run("draw", save(tmp_path, loaded("rings"), "insert up"))
    assert result.exit_code == 1 and "insert up" in result.stderr
    result = run("draw", "rings", "-o", tmp_path / "missing" / "out.svg")
    assert result.exit_code == 1 and "missing" in result.stderr
