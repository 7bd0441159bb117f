"""Cards with data, lists, teams, partial secrets and tables in a picture."""

import io

import pytest
from rich.cells import cell_len
from rich.console import Console

from gamedef.dsl.looks import COLORS
from gamedef.render import drawable_of, picture_of
from gamedef.render.model import Card, Die, Heap, Label
from gamedef.render.svg import board_svg, picture_svg
from gamedef.render.terminal import card_in_full
from tests.render.games import DEALING, MARKET, MARKET_CARDS, played, screen
from tests.render.test_builder import DEAL, last, rows
from tests.render.test_svg import groups, parsed, words

WAITING = {"board": None, "components": None, "actions": {"wait": None}, "turn": [{"choose": "wait"}]}
TABLES = {
    "cost": {"forge": {"red": 3, "blue": 0}, "farm": {"red": 0, "blue": 2}},
    "points": {"forge": 1, "farm": 5},
    "deep": {"forge": {"red": {1: [4, 5]}, "blue": {2: [6]}}},
}


def lines(state, viewer="black", **settings):
    return [" ".join(line.split()) for line in screen(picture_of(state, viewer), **settings).splitlines() if line]


def shown(show, key="show", **more):
    return played(**WAITING, tables=TABLES, display={key: show}, **more)


def in_full(state, name, **settings):
    program = state.game.program
    [pack] = program.cards
    console = Console(file=io.StringIO(), **{"width": 80} | settings)
    console.print(card_in_full(program, pack, pack.index[name]))
    return console.file.getvalue().splitlines()


@pytest.mark.parametrize(
    ("item", "expected"),
    [
        ("points", ["it forge=1 farm=5"]),
        ("cost[farm]", ["it red=0 blue=2"]),
        ("cost", ["it", "forge red=3 blue=0", "farm red=0 blue=2"]),
        ({"with": "k in cost", "value": "cost[k]"}, ["it", "forge red=3 blue=0", "farm red=0 blue=2"]),
        ({"with": "k in deep", "value": "deep[k]"}, ["it", "forge red 1=[4, 5]", "forge blue 2=[6]"]),
        ({"value": "points", "as": "cards"}, ["it", "╭─────╮ ╭────╮", "│forge│ │farm│"]),
    ],
)
def test_a_table_shows_its_values(item, expected):
    assert lines(shown({"it": item}))[: len(expected)] == expected


TWO_SHEETS = {
    "price": {"with": "k in cost", "value": "cost[k][red]"},
    "worth": {"with": "k in cost", "value": "points[k]"},
}


def test_items_with_several_lines_keep_their_titles():
    assert lines(shown(TWO_SHEETS))[:3] == ["price worth", "forge 3 forge 1", "farm 0 farm 5"]
    drawn = words(parsed(picture_svg(picture_of(shown(TWO_SHEETS), None))))
    assert drawn[1:11] == ["price", "forge", "3", "farm", "0", "worth", "forge", "1", "farm", "5"]


def test_each_players_lines_with_one_key_keep_their_own_values():
    state = shown(TWO_SHEETS, "show_each")
    assert lines(state) == ["price worth", "forge farm forge farm", "▸ ● black 3 0 1 5", "○ white 3 0 1 5"]
    assert lines(state, width=33)[1:] == ["price", "forge 3 3", "farm 0 0", "worth", "forge 1 1", "farm 5 5"]


@pytest.mark.parametrize("encoding", ["utf-8", "ascii"])
def test_a_hand_of_13_and_a_market_of_16_are_read_in_80_columns(encoding):
    text = screen(picture_of(played(**MARKET), "black"), encoding=encoding)
    read = [" ".join(line.replace("×", "x").split()) for line in text.splitlines() if line]
    assert max(map(cell_len, text.splitlines())) <= 80
    assert read[:3] == ["market cost sort", "copper x10 0 money", "royal decree x10 4 deed Play another deed twice."]
    assert read[-15:-13] == ["hand cost sort", "1 copper 0 money"]
    assert read[-2] == "13 ware k 5 ware Worth 11 at the end."
    assert all(f"ware {letter} x10" in " ".join(read) for letter in "abcdefghijklmn")
    assert read[-1].endswith("]x13")  # the other hand


def test_a_card_in_full_leaves_nothing_out():
    assert in_full(played(**MARKET), "royal_decree") == [
        "╭──────────────────────────╮",
        "│ royal decree             │",
        "│ cost  4                  │",
        "│ sort  deed               │",
        "│                          │",
        "│ Play another deed twice. │",
        "╰──────────────────────────╯",
    ]


@pytest.mark.parametrize("width", [24, 80])
def test_long_and_odd_text_on_a_card_stays_text_and_fits(width):
    about = "[red]<b>&amp;</b> :smile: \x1b[2J " + "王" * 90 + " word" * 40 + " end"
    odd = {"about": about, **{f"quite_a_long_attribute_{n}": n for n in range(1, 20)}}
    state = played(**MARKET | {"components": {"cards": {"card": MARKET_CARDS | {"copper": odd}}}})
    full, picture = in_full(state, "copper", width=width), picture_of(state, "black")
    assert len(set(map(cell_len, full))) == 1 and cell_len(full[0]) <= width
    assert "".join(full).count("王") == 90 and "[red]<b>&amp;</b>" in "".join(full) and "end" in full[-2]
    text = screen(picture, width)
    assert max(map(cell_len, text.splitlines())) <= width and "\x1b" not in text + "".join(full)
    tooltips = [each.text for each in parsed(picture_svg(picture)).findall(".//{*}title")]
    assert "[red]<b>&amp;</b>" in tooltips[0] and tooltips[0].endswith("word end")


def test_a_drawn_card_has_its_title_attributes_and_text():
    drawn = " ".join(words(parsed(picture_svg(picture_of(played(**MARKET), None)))))
    assert "copper sort money 10 royal decree cost 4, sort deed Play another deed twice. 10" in drawn


def test_a_cards_colour_is_its_look_or_its_sorts():
    looks = {"copper": "brown", "deed": "purple", "cost": "coin"}
    market = rows(picture_of(played(**MARKET, display={"looks": looks}), None))["market"]
    copper, decree, *wares = (heap.top.printed for heap in market)
    assert (copper.color, decree.color) == (COLORS["brown"], COLORS["purple"])
    assert len({ware.color for ware in wares}) == 1 and wares[0].color
    assert decree.attributes[0].heading == Label("cost", "coin")


@pytest.mark.parametrize(("slots", "places"), [("1..count(hand[me])", [1, 2]), ("0..count(hand[me]) - 1", [0, 1])])
def test_every_hand_but_your_own_is_face_up_with_its_places(slots, places):
    hand = {"type": "list of card", "max": 2, "per": "player", "seen_by": "players - owner"}
    actions = {"deal": {"with": "c in deck", "do": "hand[me] += c"}, "lay": {"with": f"i in {slots}"}}
    state = played(*DEAL, **DEALING | {"state": DEALING["state"] | {"hand": hand}, "actions": actions})
    own, other = (rows(player)["hand"] for player in picture_of(state, "black").players)
    assert own == tuple(Card((), place=place) for place in places)
    assert [(card.face[0].text, card.place) for card in other] == list(zip(["king", "10"], places, strict=True))
    assert lines(state).count(f"╰─{places[0]}─╯ ╰─{places[1]}─╯ ╰─{places[0]}─╯ ╰─{places[1]}─╯") == 1


def test_a_hand_turns_up_when_its_audience_grows():
    hand = DEALING["state"]["hand"] | {"seen_by": "players if discards else owner"}
    rules = DEALING | {"state": DEALING["state"] | {"hand": hand}}
    before, later = (picture_of(played(*DEAL, *more, **rules), None) for more in ([], ["lay 7-spades"]))
    assert [bool(card.face) for card in rows(before.players[1])["hand"]] == [False, False]
    assert [card.face[0].text for card in rows(later.players[1])["hand"]] == ["10", "king"]


RANKS = {
    "state": {"rank": {"type": "0..9", "per": "cell", "seen_by": "c.owner"}},
    "actions": {
        "place": {
            "with": "n in 1..9, to in empty",
            "seen_by": {"n": "me"},
            "do": ["put(stone(me), to)", "rank[to] = n"],
        }
    },
}


def test_a_hidden_rank_shows_on_its_piece_for_whoever_sees_it():
    state = played("place 7 b2", "place 9 c4", **RANKS)
    for viewer, ranks in {"black": {"b2": ["7"]}, "white": {"c4": ["9"]}, None: {}}.items():
        picture = picture_of(state, viewer)
        cells = groups(parsed(board_svg(picture))).items()
        on_pieces = {name: words(piece) for name, cell in cells for piece in cell.findall(".//*[@data-piece]")}
        assert on_pieces == {"b2": [], "c4": []} | ranks and not picture.rows
    assert "●7" in screen(picture_of(state, "black")) and "9" not in screen(picture_of(state, "black"))


def test_a_partly_hidden_move_marks_the_cells_that_were_seen():
    feint = {"place": {"with": "open in cells, aims in some(cells, 2)", "seen_by": {"aims": "me"}}}
    state = played("place a1 c3 b2", board={"grid": "square", "size": [3, 3]}, actions=feint)
    assert (last(state, "black"), last(state, "white"), last(state)) == ({"a1", "b2", "c3"}, {"a1"}, {"a1"})


def test_a_team_and_what_it_has_show_on_its_members_seats():
    players = {"names": ["ann", "bob", "cat"], "teams": {"odd": ["ann", "cat"], "even": ["bob"]}}
    state = {"score": {"type": "int", "per": "team"}, "plan": {"type": "1..9", "per": "team", "seen_by": "owner"}}
    actions = {"wait": {"do": ["score[me.team] += 5", "plan[me.team] = 8"]}}
    assert lines(played("wait", **WAITING | {"actions": actions}, players=players, state=state), "cat") == [
        "team score team plan",
        "● ann (odd) 5 8",
        "▸ ▲ bob (even) 0",
        "■ cat (odd) 5 8",
    ]


def test_selected_dice_are_dice():
    rules = {
        "components": {"dice": {"die": "1..6"}},
        "actions": {"throw": {"with": "faces in some(die, 2)"}, "keep": {"with": "kept in some(last.faces, 0..2)"}},
        "turn": [{"chance": "throw"}, {"choose": "keep"}],
    }
    state, dice = played("throw 5 2", **rules), (Die(Label("2")), Die(Label("5")))
    assert rows(picture_of(state, None))["faces"] == dice
    shown = played("throw 5 2", **rules, display={"show": {"thrown": "last.faces"}})
    assert rows(picture_of(shown, None)) == {"thrown": dice}
    assert tuple(drawable_of(state, state.find("keep 2 5"), at) for at in range(2)) == dice


def test_a_supply_is_stacked():
    market = rows(picture_of(played("buy copper", **MARKET), None))["market"]
    assert all(isinstance(each, Heap) for each in market) and [each.count for each in market] == [9] + [10] * 15
