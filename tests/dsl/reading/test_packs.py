"""Packs with data in variants, with `--set`, and wherever a game is stored or sent."""

import json
import pickle

import pytest

import gamedef
from gamedef.errors import SettingError
from gamedef.lab.variations import variations
from gamedef.play.records import Record, parse_record
from tests.cli.driving import run
from tests.dsl.reading.packs import CARDS, GAME, errors, loaded, pack_of, written
from tests.web.serving import serving

SET = {"card.curse.cost": 5, "card.copper.copies": 0, "card.curse.attack": True, "goal.red.2..3": 4, "open.1": False}
FLAGS = [word for name, value in SET.items() for word in ("--set", f"{name}={value}")]


@pytest.fixture
def base(tmp_path):
    return written(tmp_path)


def variant(base, pack):
    path = base.parent / "variants" / "variant.yaml"
    path.parent.mkdir(exist_ok=True)
    path.write_text(f"extends: ../game.yaml\ncomponents:\n  cards:\n    card: {pack}\n", encoding="utf-8")
    return path


def test_a_variant_changes_single_values_and_keeps_the_spellings(base):
    game = loaded(
        variant(base, "{copper: {cost: 2, sort: null}, kings_épée: null, CURSE: {}, Gold: {cost: 6, sort: Money}}")
    )
    assert [(word, copies, card.title, card.attributes[0]) for word, copies, card in pack_of(game)[0]] == [
        ("copper", 30, "Copper", ("Cost", "2")),
        ("curse", 1, "CURSE", ("Cost", "-1")),
        ("gold", 1, "Gold", ("Cost", "6")),
    ]
    assert game.start().eval("[copper.sort, gold.sort]") == [None, "money"] and not game.definition.document.warnings


def test_a_variant_s_path_is_from_its_own_folder_and_replaces_the_pack(base):
    path = variant(base, "cards.csv")
    path.with_name("cards.csv").write_text("name,cost\nTin,1\n")
    game = loaded(path)
    assert game.start().eval("card") == ["tin"]
    assert pack_of(parse_record(Record(game, dict.fromkeys(game.players, "human"), 1).to_bytes()).game) == pack_of(game)


def test_one_kind_of_pack_replaces_the_other(base):
    assert loaded(variant(base, "{cost: 1..2}")).start().eval("card") == ["1", "2"]
    base.write_text(GAME.replace("cards.csv", "{cost: 1..2, copies: 2}"))
    assert loaded(variant(base, "{tin: {cost: 1}}")).start().eval("card") == ["tin"]


def test_a_mistyped_card_or_attribute_in_a_variant(base):
    warnings = loaded(
        variant(base, "{coper: {cost: 1}, curse: {cots: 1}, curses: {copies: 1}}")
    ).definition.document.warnings
    assert [found.message for found in warnings] == [
        "this adds a new card, `coper`",
        "this adds a new attribute, `cots`",
    ]
    (found,) = errors(variant(base, "{coper: null}"))
    assert (found.code, found.help) == ("E133", "did you mean `copper`?")


@pytest.mark.parametrize(
    ("pack", "reads", "code", "words"),
    [
        ("{a: {cost: 1}, b: {cost: 2}, copies: 2}", "c.cost", "E464", "give each card its own"),
        ("{a: {cost: {b: 1}}}", "c.cost", "E464", "cannot be a mapping"),
        ("{a: {cost: 1, Cost: 2}}", "c.cost", "E463", "heading"),
        ("{a: {cost: 1}, A: {}}", "c.cost", "E463", "name"),
        ("{a: {cost: 1, flavour: so it goes}}", "c.cost", "E1", '{text: "so it goes"}'),
        ("{a: {cost: 1}, b: {cost: true}}", "c.cost", "E301", "cannot mix"),
        ("{a: {cost: a.cost}}", "1", "E206", "depends on itself"),
        ("{a: {cost: spent}}", "c.cost", "E320", "constant"),
        ("{a: {cost: 1}}", "c.cots", "E205", "did you mean `cost`"),
        ("{a: {cost: 1}}", "c.copies", "E205", "count(card, c)"),
        ("{a: {cost: 1}}", "c[1]", "E300", "a word that names an attribute"),
        ("{a: {red: 1, blue: true}}", "c[me]", "E466", "differ in type"),
        ("{a: {red: 1, blue: {text: hi}}}", "c[me]", "E465", "`blue`"),
        ("{a: {cost: [1 x4097]}}", "1", "E500", "4,096"),
    ],
)
def test_mistakes_in_a_mapping(tmp_path, pack, reads, code, words):
    (found,) = errors(
        written(tmp_path, game=GAME.replace("cards.csv", pack).replace("spent += c.cost", f'"spent += {reads}"'))
    )
    assert found.code.startswith(code) and words in str(found), found


def is_set(state):
    values = state.eval("[curse.cost, count(card, copper), goal[red][3], goal[red][1]]")
    return values == [5, 0, 4, 9] and state.eval("curse.attack and not open[1]")


def test_values_are_set_like_options(base):
    game = loaded(base, **SET)
    assert is_set(game.start()) and dict(game.identity.options) == SET
    assert pack_of(game)[0][2][2].attributes == (("Cost", "5"), ("Flavour", "3"), ("Attack", "true"))
    assert loaded(base, **{name: str(SET[name]) for name in reversed(SET)}).identity == game.identity
    assert loaded(base, **{"card.curse.cost": -1, "card.curse.attack": False}).identity == loaded(base).identity
    assert loaded(base, **{"card.curse.cost": 3}).start() != loaded(base).start()


@pytest.mark.parametrize(
    ("name", "value", "words"),
    [
        ("card.coper.cost", 1, "did you mean `card.copper.cost`?"),
        ("card.copper.cots", 1, "did you mean `card.copper.cost`?"),
        ("crad.copper.cost", 1, "did you mean `card.copper.cost`?"),
        ("card.copper", 1, "choose from `copies`, `cost`"),
        ("card.copper.sort", "money", "only a number or a truth value"),
        ("card.copper.flavour", 1, "holds text"),
        ("card.copper.copies", -1, "0..4096"),
        ("card.copper.cost", True, "whole numbers"),
        ("card.copper.cost", 2**31, "whole numbers"),
        ("card.copper.attack", 1, "`false`, `true`"),
        ("goal.red.2", 1, "after `goal.red.`, choose from `1`, `2..3`"),
        ("goal.red", 1, "choose from `1`, `2..3`"),
        ("goal.rde.1", 1, "did you mean `goal.red.1`?"),
        ("open.1.1", 1, "`open.1` has no parts"),
    ],
)
def test_a_wrong_setting(base, name, value, words):
    with pytest.raises(SettingError) as raised:
        loaded(base, **{name: value})
    assert words in str(raised.value) and f"`{name}`" in str(raised.value)


def test_a_sweep_keeps_settings_and_finds_the_game_s_own_value(base):
    games, baseline = variations(
        loaded(base, **{"open.2": False, "goal.green.1": 3}), ["card.curse.copies=0..2", "players=2,3"]
    )
    assert list(games)[baseline] == "card.curse.copies=1 players=2"
    last = games["card.curse.copies=2 players=3"].start()
    assert last.eval("[count(card, curse), goal[green][1]]") == [2, 3] and not last.eval("open[2]")


def test_stored_games_need_no_files(base):
    game = loaded(base, **SET)
    saved = Record(game, dict.fromkeys(game.players, "human"), 1, ["buy curse"]).to_bytes()
    pickled = pickle.dumps(gamedef.load(base, options=SET).start().play("buy curse"))
    base.with_name("cards.csv").unlink()
    assert json.loads(saved)["options"] == SET
    for state in (list(parse_record(saved).states())[-1], pickle.loads(pickled)):
        assert is_set(state) and state.eval("spent") == 5


def test_openspiel_s_text_holds_the_cards_and_settings(base):
    pyspiel = pytest.importorskip("pyspiel")
    from gamedef.adapters import openspiel

    text = str(openspiel.load(base, options=SET))
    base.with_name("cards.csv").unlink()
    state = pyspiel.load_game(text).new_initial_state()
    assert [state.action_to_string(action) for action in state.legal_actions()] == ["buy kings_épée", "buy curse"]


def test_expand_writes_the_settings_in(base):
    printed = base.with_name("printed.yaml")
    printed.write_text(run("expand", base, *FLAGS).stdout, encoding="utf-8")
    faces = [card for *_, card in pack_of(loaded(base, **SET))[0]]
    base.with_name("cards.csv").unlink()
    assert is_set(loaded(printed).start()) and [card for *_, card in pack_of(loaded(printed))[0]] == faces


def test_rule_examples_set_values(base):
    examples = base.with_name("game.test.yaml")
    example = "{name: dear, options: {card.curse.cost: 5}, play: [buy curse], expect: spent == 5}"
    examples.write_text(f"game: game.yaml\nexamples:\n  - {example}\n")
    assert run("test", examples).exit_code == 0
    examples.write_text(examples.read_text().replace("curse.cost", "curse.cots"))
    assert "game.test.yaml:3:28" in run("test", examples).output


def test_a_new_variant_shows_how_to_change_a_card(base):
    path = base.with_name("mine.yaml")
    run("new", path, "--from", base)
    head, _, tail = path.read_text(encoding="utf-8").partition("# components:")
    path.write_text(head + "components:" + tail.replace("\n# ", "\n"), encoding="utf-8")
    assert loaded(path).start().eval("count(card, copper)") == 2


def test_a_served_file_is_watched_and_a_table_keeps_its_settings(base, tmp_path):
    with serving(tmp_path / "data", base) as site:
        table = site.table("game", options={"card.copper.copies": 0})
        table.play("buy curse")
        written(tmp_path, CARDS + "Tin,1,oops!\n")
        assert "(row 5, column C)" in table.until(lambda scene: scene["problem"])["problem"]
        base.with_name("cards.csv").write_text(CARDS + "Tin,1,1\n", encoding="utf-8")
        moves = table.until(lambda scene: "buy tin" in scene["moves"])["moves"]
        assert moves == ["buy kings_épée", "buy curse", "buy tin"] == site.upload(table.save().content).look()["moves"]
