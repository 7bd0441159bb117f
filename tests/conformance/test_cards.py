import pytest

from gamedef import RuleFault
from tests.support import after, game_of, words

PACK = """\
types: {gem: [ruby, pearl]}
options: {base: 2}
tables: {bonus: {money: 10, deed: 20}}
components:
  cards:
    card:
      copper: {copies: 3, worth: 1, sort: money, ruby: 1}
      Throne Room: {cost: base + 2, sort: deed, attack: true, gives: [copper x2, curse], pearl: 3, about: Twice.}
      curse: {copies: 0, worth: -1, gives: curse, needs: {ruby, pearl}, extra: "bonus[deed]"}
"""


@pytest.mark.parametrize(
    ("expression", "values"),
    [
        ("c.cost", [0, 4, 0]),
        ("c.worth", [1, 0, -1]),
        ("c.sort", ["money", "deed", None]),
        ("c.attack", [False, True, False]),
        ("c.gives", [[], ["copper", "copper", "curse"], ["curse"]]),
        ("c.needs", [[], [], ["ruby", "pearl"]]),
        ("c.extra", [0, 0, 20]),
        ("list(c[g] for g in gem)", [[1, 0], [0, 3], [0, 0]]),
        ("c[pearl]", [0, 3, 0]),
    ],
)
def test_an_attribute_of_each_card(expression, values):
    start = game_of(PACK + f"define:\n  of(c): {expression}").start()
    assert [start.eval(f"of({card})") for card in ("copper", "throne_room", "curse")] == values


def test_attributes_in_play(engine):
    rules = """\
state: {total: int, held: card, favourite: gem, got: {type: list of card, max: 9}}
actions:
  take:
    with: c in card | {curse}, g in gem if c.attack or c.sort != deed
    do: ["total += 100 * c.cost + 10 * c[g] + c.worth", got += c.gives, held = c, favourite = g]
  use: {do: "total += held[favourite]"}
turn: [{choose: [take, use]}]
"""
    game = game_of(PACK + rules, engine=engine)
    state = after(game, "take throne_room pearl", "use", "take copper ruby", "take curse ruby")
    assert state.eval("total") == 430 + 3 + 11 - 1
    assert state.eval("got") == ["copper", "copper", "curse", "curse"] and state.eval("held") == "curse"
    with pytest.raises(RuleFault, match="none"):
        after(game, "use")


def test_the_pack_is_a_bag_of_its_copies_in_the_order_written(engine):
    start = game_of(PACK + "actions: {deal: {with: c in card}}\nturn: [{chance: deal}]", engine=engine).start()
    assert [(str(move), 4 * odds) for move, odds in start.chances()] == [("deal copper", 3), ("deal throne_room", 1)]
    assert start.eval("copper < throne_room") and start.eval("sort") == ["money", "deed"]


def test_a_card_s_effect_is_the_routine_of_its_word(engine):
    rules = "state: {n: int}\nactions: {play: {with: c in card}}\nroutines: {throne_room: {do: n += 2}}\n"
    game = game_of(PACK + rules + "turn: [{choose: play}, {run: last.c}]", engine=engine)
    assert after(game, "play throne_room", "play copper").eval("n") == 2


def test_a_name_may_be_or_begin_with_a_number(engine):
    pack = "components: {cards: {card: {7: {heads: 1}, 11: {heads: 5}, 2nd Wind: {}, skip: {}}}}\n"
    start = game_of(pack + "actions: {go: {with: c in card if c != 7}}", engine=engine).start()
    assert words(start) == ["go 11", "go 2nd_wind", "go skip"]
    assert after(start, "go 11").history() == ["go 11"] and start.eval("list(c.heads for c in card)") == [1, 5, 0, 0]


def test_a_pack_of_combinations_keeps_its_meaning():
    pack = "components: {cards: {card: {Rank: [a, b], rank: 1..2, csv: [c, d], copies: 2}, one: first(card).csv}}"
    start = game_of(pack).start()
    assert (start.eval("count(card)"), start.eval("card(b, 2, d).Rank"), start.eval("one")) == (16, "b", ["c"])


@pytest.mark.parametrize(
    ("written", "value"),
    [
        ("[a1 x3, b1, a2 ×2, b2 x0]", ["a1", "a1", "a1", "b1", "a2", "a2"]),
        ("a1 x2", ["a1", "a1"]),
        ("[1..2 x2, 3]", [1, 2, 1, 2, 3]),
        ('["{a1, b1} x2", "{a2}"]', [["a1", "b1"], ["a1", "b1"], ["a2"]]),
        ("[a1 if false else x1, x1 x2]", ["x1", "x1", "x1"]),
        ("[a1 == x1]", [False]),
    ],
)
def test_an_item_repeats_unless_it_is_an_expression(written, value):
    game = game_of(f"board: {{grid: square, size: [24, 2]}}\ntables:\n  t:\n    1: {written}")
    assert game.start().eval("t[1]") == value


def test_an_item_repeats_in_a_start(engine):
    rules = "state: {deck: {type: bag of card, per: player, start: [curse x2, copper x7]}}\n"
    rules += 'actions: {go: {do: "deck[me] -= curse"}}'
    state = after(game_of(PACK + rules, engine=engine), "go")
    assert state.view(None)["state"]["deck"] == {
        "red": ["copper"] * 7 + ["curse"],
        "blue": ["copper"] * 7 + ["curse"] * 2,
    }
