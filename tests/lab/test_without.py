"""The worth of a move, found by denying it to one seat."""

import pytest

from gamedef.errors import UsageError
from gamedef.runtime.game import load_game
from tests.cli.driving import run
from tests.lab.support import figures, near, written
from tests.lab.test_commands import QUICK, flat
from tests.support import loaded_game_of

# Each player buys one thing, and the dearer wins.
SHOP = """
name: Shop
options: {price: 3}
types: {good: [clay, tin, gold, moon]}
tables: {value: {clay: 1, tin: 2, gold: price, moon: 9}}
state: {held: {type: int, per: player}}
actions: {buy: {with: g in good if g != moon, do: "held[me] = value[g]"}, wait: {when: false}}
turn: [{choose: [buy, wait]}]
end: [{when: turns == 2, winner: "best(held[p] for p in players)"}]
"""


def test_each_value_is_ranked_by_what_a_seat_loses_without_it():
    found = figures(loaded_game_of(SHOP, engine="native"), games=19_999, without_each=("buy",))["without"]
    # Against a random purchase, clay takes 1/6 of the points, tin 1/2 and gold 5/6.
    assert list(found) == ["buy gold", "buy tin", "buy clay"]
    for each, points in zip(found.values(), (1 / 3, 1 / 2, 2 / 3), strict=True):
        assert each["games"] == 20_000 and near(20_000 * each["points"], 20_000, points)
        assert each["low"] < each["points"] < each["high"] and each["worth"] == 0.5 - each["points"]


@pytest.mark.parametrize(
    "phase", ["{choose: [buy, wait]}", "{choose: [buy, wait], by: players, together: true, when: turns == 1}"]
)
def test_both_engines_ban_the_same_moves(phase):
    text = SHOP.replace("{choose: [buy, wait]}", phase)
    found = [
        figures(loaded_game_of(text, engine=each), games=60, without=("buy gold",))
        for each in ("native", "interpreter")
    ]
    assert found[0] == found[1] and found[0]["without"]["buy gold"]["points"] < 0.5


def test_a_seat_with_no_other_move_may_make_it_and_can_still_sees_it(engine):
    text = """
    state: {dodged: bool}
    actions: {jump: {}, dodge: {when: not can(jump), do: dodged = true}, rest: {when: turns > 2}}
    turn: [{choose: [jump, dodge, rest]}]
    end: [{when: dodged, winner: other}, {when: turns == 4, winner: draw}]
    """
    assert figures(loaded_game_of(text, engine=engine), games=20, without=("jump",))["without"]["jump"]["points"] == 0.5


@pytest.mark.parametrize(
    ("kind", "words", "points"),
    [("bag", "pay gold", 0), ("bag", "pay tin tin", 1 / 3), ("bag", "pay tin", 1 / 2), ("set", "pay tin gold", 1 / 4)],
)
def test_a_ban_on_a_selection_takes_those_that_have_its_items(engine, kind, words, points):
    """Red alone chooses, and wins by paying any gold. Blue, when it has the ban, wins whenever red does not."""
    text = f"""
    types: {{good: [gold, tin]}}
    state: {{purse: {{type: {kind} of good, start: [gold, tin, tin]}}, rich: bool}}
    actions: {{pay: {{with: "coins in some(purse, 1..2)", do: rich = gold in coins}}}}
    turn: [{{choose: pay}}]
    end: [{{when: true, winner: red if rich else blue}}]
    """
    blue = 1 / 2 if kind == "bag" else 1 / 3
    (found,) = figures(loaded_game_of(text, engine=engine), games=800, without=(words,))["without"].values()
    assert near(800 * found["points"], 800, (2 * points + blue) / 2)


def test_the_bot_plans_for_its_ban():
    """A gamble wins if the same player then cashes in. Without that, it loses, and the bot must settle for a draw."""
    text = """
    actions: {gamble: {}, settle: {}, cash: {}, fold: {}}
    turn: [{choose: [gamble, settle]}, {when: played(gamble), choose: [cash, fold]}]
    end: [{when: true, winner: red if played(cash) else blue if played(fold) else draw}]
    """
    found = figures(loaded_game_of(text, engine="native"), games=8, seats={"all": "mcts:50"}, without=("cash",))
    assert found["wins"]["red"] == 8 and found["without"]["cash"]["points"] == (0.5 + 0) / 2


def test_bots_with_secrets_and_lessons_keep_to_a_ban():
    found = figures(load_game("kuhn_poker"), games=20, seats={"all": "mcts:200"}, without=("fold",))
    assert found["without"]["fold"]["games"] == 20 and found["at_random"] == {}


def test_in_a_co_operative_game_par_is_from_the_main_games():
    text = """
    actions: {call: {with: n in 1..2}}
    turn: [{choose: call}]
    end: [{when: last.n == 1, winner: everyone}, {when: turns == 2, winner: nobody}]
    """
    found = figures(loaded_game_of(text, engine="native"), games=4_000, without=("call 1",))["without"]["call 1"]
    assert near(4_000 * found["par"], 4_000, 3 / 4) and near(4_000 * found["points"], 4_000, 1 / 2)


def test_a_sweep_says_that_a_move_has_become_stronger(tmp_path):
    flags = "--vary", "price=0,5", "--without", "buy gold", "--without", " buy  moon", "--games", 2_000
    out = flat(run("sweep", written(tmp_path, SHOP), *QUICK, *flags).stdout)
    assert "Stronger? Yes. `buy gold` is worth 1" in out and "Never legal `buy moon`" in out


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"without": ("buy Gold",)}, "did you mean `gold`?"),
        ({"without": ("buy gold tin",)}, "the moves are `buy G`"),
        ({"without_each": ("buy gold",)}, "name only the action"),
        ({"without_each": ("wait",)}, "no parameter"),
    ],
)
def test_wrong_words(settings, message):
    with pytest.raises(UsageError, match=message):
        figures(loaded_game_of(SHOP), **settings)


def test_a_variant_may_lack_the_move():
    games = loaded_game_of(SHOP), loaded_game_of("end: [{when: true, winner: me}]")
    assert [list(each["without"]) for each in figures(*games, games=2, without=("buy",))["variants"]] == [["buy"], []]
