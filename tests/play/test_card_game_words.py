"""What players are told of selections, routines, teams and changing audiences."""

from itertools import accumulate, product

from gamedef.bots.seats import bot_factory
from gamedef.play.match import Match
from gamedef.play.records import Record
from gamedef.play.results import outcome
from gamedef.play.rulebook import rulebook
from gamedef.runtime.game import GameState
from tests.cli.driving import FIXTURES, run
from tests.play.test_narration import states, told, traced
from tests.support import completed, loaded_game_of

CHOOSING = FIXTURES / "choosing.yaml"


def line_of(text, *moves):
    return [None, *accumulate(moves, GameState.play, initial=loaded_game_of(text).start())]


def test_selections_are_lists_and_hidden_parts_are_question_marks():
    line = states(CHOOSING, "give cy 3-clubs", "burn", "pass 5-hearts 2-clubs 3-clubs")
    rest = ["bob: burn nothing", "cy: pass 2-clubs, 3-clubs and 5-hearts"]
    assert told(line, "cy") == ["ann: give cy 3-clubs", *rest]
    assert told(line, "di") == ["ann: give cy ?", *rest]
    assert told(line, None) == ["ann: give cy ?", rest[0], "cy: pass ?, ? and ?"]


def test_says_tells_what_is_seen_and_how_many_are_not():
    text = """
        actions:
          go:
            with: n in 1..2, xs in some(1..5, 1..2)
            seen_by: {xs: me}
            says: '{me} hides {xs} ({count(xs)}, {sum(xs) ? some sum}, {n + count(xs)}, {x for x in xs}) at {n}.'
    """
    line = line_of(text, "go 1 4 2")
    assert told(line, "red") == ["red hides 2 and 4 (2, 6, 3, 2 and 4) at 1."]
    assert told(line, "blue") == ["red hides ? (2, some sum, 3, ?) at 1."]


SHOWDOWN = """
    state:
      hole: {type: [jack, king], per: player, seen_by: players if open else owner}
      open: bool
    actions:
      deal: {with: "c in {jack, king}", seen_by: me, do: "hole[me] = c"}
      show: {do: open = true}
      flash:
      hide: {do: open = false}
    setup: [{chance: deal, by: players}]
    turn:
      - choose: [show, flash, hide]
      - when: played(flash)
        phases:
          - {name: up, do: open = true}
          - {name: look, when: "hole[red] == king", do: next = red}
          - do: [open = false, next = blue]
"""


def test_a_secret_that_is_turned_up_is_told():
    line = line_of(SHOWDOWN, "deal king", "deal jack", "show", "show", "hide")[3:]
    assert told(line, "blue") == ["red: show", "red's hole is king", "blue: show", "red: hide"]
    assert told(line, None)[1] == "red's hole is king, and blue's hole is jack"
    changes = [text.strip() for text in traced(line, "blue") if "hole" in text]
    assert changes == ["hole[red] ? → king", "hole[red] king → ?"]


def test_a_secret_that_no_state_shows_stays_one():
    one, other = (line_of(SHOWDOWN, f"deal {card}", "deal jack", "flash") for card in ("jack", "king"))
    assert (told(one, "blue"), traced(one, "blue")) == (told(other, "blue"), traced(other, "blue"))
    assert traced(one[3:], "red") != traced(other[3:], "red")


def test_a_new_secret_is_not_shown_by_an_audience_that_is_about_to_close():
    text = """
        state:
          pool: {type: 1..2, seen_by: nobody}
          hole: {type: 1..2, start: 1, seen_by: "players if open else {}"}
          open: {type: bool, start: true}
        actions: {mix: {with: n in 1..2, seen_by: nobody, do: pool = n}, go: {}}
        setup: [{chance: mix}]
        turn: [{choose: go}, {name: redeal, do: hole = pool}, {name: cover, do: open = false}]
    """
    one, two = (line_of(text, f"mix {n}", "go") for n in (1, 2))
    assert (told(one, "red"), traced(one, "red")) == (told(two, "red"), traced(two, "red"))
    assert "    hole 1 → ?" in traced(one, "red")


def test_what_a_move_or_a_phase_has_told_is_not_told_again():
    text = """
        board: {grid: square, size: [3, 1]}
        components: {pieces: [man]}
        state:
          rank: {type: 1..9, per: cell, seen_by: players if c in shown else c.owner}
          shown: set of cell
        actions:
          put_out: {with: "r in 1..9, at in empty", seen_by: {r: me}, do: ["put(man(me), at)", "rank[at] = r"]}
          walk: {with: "from in mine, to in empty", do: ["move(from, to)", "rank[to] = rank[from]"]}
          spy: {with: at in theirs, do: shown |= at}
          ask: {with: at in theirs, do: shown |= at}
        turn:
          - choose: [put_out, walk, spy, ask]
          - {when: played(ask), says: "It is a {rank[last.at]}."}
    """
    line = line_of(text, "put_out 7 a1", "put_out 4 b1", "walk a1 c1", "spy c1", "ask b1")
    assert told(line, "red") == [
        "red: put out 7 a1",
        "blue: put out ? b1",
        "red: walk a1 c1",
        "blue: spy c1",
        "red: ask b1",
        "It is a 4.",
    ]
    assert told(line, "blue")[3:5] == ["blue: spy c1", "the rank on c1 is 7"]


ROUTINES = """\
types: {spell: [grow, rest]}
state:
  size: int
  secret: {type: spell, seen_by: nobody}
actions:
  hide: {with: h in spell, seen_by: nobody, do: secret = h}
  cast: {with: s in spell}
  wait:
routines:
  prepare: {chance: hide}
  add(n): {says: "{me} adds {n}.", about: The size goes up., do: size += n}
  grow: [{choose: wait}, {run: add(2)}]
setup: [{run: prepare}]
turn:
  - choose: cast
  - {run: last.s, times: 2}
"""


def test_a_trace_names_the_routines_and_none_of_their_workings():
    line = line_of(ROUTINES, "hide rest", "cast grow", "wait", "wait", "cast rest")
    assert traced(line[2:5], "blue") == [
        "red: cast grow",
        "  run  routine grow (test.yaml:16) for red",
        "  run  wait (test.yaml:12) for red",
        "red: wait",
        "  run  routine add(2) (test.yaml:12) for red",
        "  run  do (test.yaml:11) for red",
        "    size 0 → 2",
        "  run  routine grow (test.yaml:16) for red",
        "  run  wait (test.yaml:12) for red",
    ]
    assert "  skip `last.s` (test.yaml:16): it is rest, which has no routine" in traced(line[-2:], "red")
    assert told(line[:5], None) == ["hide: ?", "red: cast grow", "red: wait", "red adds 2."]


def test_a_trace_does_not_name_a_routine_that_a_secret_chose():
    text = ROUTINES.replace("run: last.s", "run: secret").replace("{choose: wait}, {run: add(2)}", "{do: size += 0}")
    grow, rest = (line_of(text, f"hide {word}", "cast rest") for word in ("grow", "rest"))
    assert traced(grow, "red") == traced(rest, "red")
    assert "  run  routine grow (test.yaml:16) for red" in traced(grow, "red", reveal=True)


def test_the_rules_tell_routines_and_teams(tmp_path):
    sections = {section.title: section.items for section in rulebook(loaded_game_of(ROUTINES))}
    assert sections["Each turn"] == [("", "Choose: cast."), ("", "Routine: grow (several times).")]
    assert sections["Routines"] == [
        ("prepare", "By chance: hide."),
        ("add", "The size goes up."),
        ("grow", "Choose: wait. Routine: add 2."),
    ]
    (tmp_path / "spells.yaml").write_text(completed(ROUTINES))
    code = " ".join(
        (run("rules", "--code", tmp_path / "spells.yaml").stdout + run("rules", "--code", CHOOSING).stdout).split()
    )
    for wanted in (
        "2 times, run last.s",
        "add(n) - size += n",
        "secret seen by nobody",
        "team odd ann, cy",
        "gift is seen by {me, who}",
    ):
        assert wanted in code
    assert "The teams are odd (ann and cy) and even (bob and di)." in " ".join(run("rules", CHOOSING).stdout.split())


def test_a_result_names_the_team_and_gives_its_score():
    end = states(CHOOSING, "burn", "take red white")[-1]
    assert outcome(end) == "Game over: bob and di win for even (bank is low). Scores: odd 0, even 2."
    alone = "players: {names: [a, b, c], teams: {x: [a, b], y: [c]}}\nend: [{when: true, winner: me}]"
    assert outcome(line_of(alone, "go")[-1]) == "Game over: a wins."


def test_a_bot_takes_the_seat_of_a_partner_who_resigns():
    for (teams, goes_on), winner in product([("x: [a, b]", True), ("x: [a], y: [b]", False)], ["me.team", "team"]):
        game = loaded_game_of(
            f"players: {{names: [a, b], teams: {{{teams}}}}}\nend: [{{when: true, winner: {winner}}}]"
        )
        match = Match(Record(game, dict.fromkeys(game.players, "human"), 1), bot_factory)
        match.resign("a")
        assert match.is_over != goes_on


def test_a_saved_game_replays_with_its_selections_in_any_order(tmp_path):
    run(
        "play",
        CHOOSING,
        "--seat",
        "all=human",
        "--save",
        path := tmp_path / "s.json",
        typed=["burn", "ks 2c 3c", "r w"],
    )
    path.write_text(path.read_text().replace("take white red", "take red white"))
    assert run("replay", path).stdout.splitlines()[3:6] == [
        "ann: burn nothing",
        "bob: pass 2-clubs, 3-clubs and king-spades",
        "cy: take white and red",
    ]
