"""Moves, phases, chance, ends and secrets."""

from fractions import Fraction

import pytest

import gamedef
from tests.support import after, game_of, words

THREE = "players: [red, blue, green]\n"
LOG = "state: {log: {type: list of player, max: 40}, n: int}\n"


def test_moves_go_by_action_as_declared_then_by_parameters(engine):
    game = game_of(
        """
        actions:
          pair: {with: "a in [2, 1, none, 2], b in {true, false} if a == 1 or b"}
          stop: {}
          low:
            with: [x in -1..1, y in x..0]
            when: [x < 1, x + y != 0]
        turn: [{choose: [low, stop, pair]}]
        """,
        engine=engine,
    )
    state = game.start()
    assert words(state) == ["pair 2 true", "pair 1 false", "pair 1 true", "stop", "low -1 -1", "low -1 0"]
    assert (state.moves()[0].action, state.moves()[0].args) == ("pair", (2, True))
    assert state.chances() == []


def test_every_way_to_bind_is_equally_likely(engine):
    game = game_of(
        """
        components: {dice: {coin: [heads x2, tails]}}
        actions:
          toss: {with: "side in coin, n in [1, 1, 2] if side == heads or n == 2"}
          drop: {}
        turn: [{chance: [toss, drop]}]
        """,
        engine=engine,
    )
    state = game.start()
    assert state.to_move == gamedef.CHANCE
    eighths = {"toss heads 1": 4, "toss heads 2": 2, "toss tails 2": 1, "drop": 1}
    assert {str(move): odds for move, odds in state.chances()} == {m: Fraction(n, 8) for m, n in eighths.items()}


def test_ensure_judges_the_state_after_the_effect_and_undoes_it(engine):
    game = game_of(
        """
        state: {n: int}
        actions:
          add: {with: x in 1..4, do: n += x, ensure: n % 2 == 0 and last.x == none}
        turn: [{choose: add}]
        """,
        engine=engine,
    )
    assert words(game.start()) == ["add 2", "add 4"]
    assert game.start().eval("[n, 1 if can(add) else 0, n]") == [0, 1, 0]
    assert after(game, "add 4").eval("n") == 4


def test_by_goes_in_seat_order_from_the_active_player_and_is_worked_out_once(engine):
    text = """turn:
      - choose: go
      - by: players - log
        when: me != red or turns == 2
        times: 2 if me == blue else 1
        phases: [{do: log += me}]
      - {do: "log = []", when: turns == 1}
    """
    assert after(game_of(THREE + LOG + text, engine=engine), "go", "go").eval("log") == ["blue", "blue", "green", "red"]


def test_times_is_worked_out_once_and_while_before_each_round(engine):
    text = """setup:
      - {do: n = 2}
      - {times: n, do: n += 10}
      - {times: -n, do: n = 0}
      - {while: n < 25, do: n += 2}
      - {while: n < 0, do: n = 0}
    """
    assert game_of(LOG + text, engine=engine).start().eval("n") == 26


def test_next_gives_extra_turns_and_skipped_turns_count(engine):
    text = """setup: [{do: next = green}]
actions: {again: {do: next = me}, go: {}}
turn: [{when: me != red, choose: [again, go]}, {do: log += me}]
    """
    state = after(game_of(THREE + LOG + text, engine=engine), "again", "go")
    assert (state.to_move, state.eval("turns"), state.eval("log")) == ("blue", 4, ["green", "green", "red"])


def test_last_and_played_change_after_the_effect_and_clear_with_the_turn(engine):
    game = game_of(
        """
        state: {seen: {type: list of 0..9, max: 9}, fresh: {type: int, start: 5, lasts: turn}}
        actions:
          pick: {with: x in 1..3, do: [seen += count(set(last.x)), next = me]}
          roll: {with: x in 7..8, do: fresh += 1}
          rest: {}
        turn: [{choose: pick}, {chance: roll}, {choose: rest, by: other}, {choose: pick}]
        """,
        engine=engine,
    )
    state = after(game, "pick 2", "roll 8")
    assert [state.eval(e) for e in ("last.x", "played(pick)", "played(roll)", "fresh")] == [8, True, False, 6]
    state = state.play("rest")
    assert [state.eval(e) for e in ("last.x", "played(rest, blue)", "played(rest, red)")] == [8, True, False]
    state = state.play("pick 1")
    assert [state.eval(e) for e in ("seen", "last.x", "played(pick)", "fresh")] == [[0, 1], None, False, 5]


def test_a_parameter_may_range_over_its_own_last(engine):
    game = game_of(
        """
        board: {grid: square, size: [3, 1]}
        actions:
          walk: {with: "to in (around(last.to) if last.to else a1)"}
          bid: {with: "n in (last.n + 1 if last.n else 1)..3"}
        turn: [{choose: [walk, bid], times: 9}]
        """,
        engine=engine,
    )
    assert words(after(game, "walk a1", "walk b1", "bid 2")) == ["walk a1", "walk c1", "bid 3"]


def test_an_effect_may_ask_whether_its_own_action_is_still_legal(engine):
    text = "state: {n: int, more: bool}\nactions: {go: {when: n < 2, do: [n += 1, more = can(go)]}, rest: {}}\n"
    game = game_of(text + "turn: [{choose: [go, rest]}]", engine=engine)
    assert [after(game, *["go"] * n).eval("more") for n in (1, 2)] == [True, False]


def test_procedures_change_the_state_and_return(engine):
    game = game_of(
        """
        state: {n: int, got: {type: list of int, max: 9}, s: {type: set of 1..9, start: 1..3}}
        define:
          bump(by = 1): |
            n += by
            return n
          again: bump(10)
        actions:
          go:
            do: |
              bump()
              let a = bump
              got += a
              got += again
              for x in s:
                s += x + 3
                if x == 3:
                  return
              n = 0
        """,
        engine=engine,
    )
    state = after(game, "go")
    assert [state.eval(name) for name in ("n", "got", "s")] == [12, [2, 12], [1, 2, 3, 4, 5, 6]]


@pytest.mark.parametrize(
    ("effect", "board"),
    [
        ("put(rock, a1..b1)", {"a1": "rock", "b1": "rock", "d1": "rock", "e1": ["pawn-red"]}),
        ("put(none, cells)", {"e1": ["pawn-red"]}),
        ("clear(cells - a1)", {"a1": "pawn-red"}),
        ("move(a1, e1)", {"b1": "pawn-blue", "d1": "rock", "e1": ["pawn-red", "pawn-red"]}),
        ("move(e1, b1, pawn(me))", {"a1": "pawn-red", "b1": "pawn-red", "d1": "rock"}),
        (
            "out = push(rock, a1..d1)",
            {"a1": "rock", "b1": "pawn-red", "c1": "pawn-blue", "d1": "rock", "e1": ["pawn-red"]},
        ),
        (
            "out = push(rock, b1..a1)",
            {"a1": "pawn-blue", "b1": "rock", "d1": "rock", "e1": ["pawn-red"], "out": "pawn-red"},
        ),
        ("rotate(a1..d1)", {"a1": "rock", "b1": "pawn-red", "c1": "pawn-blue", "e1": ["pawn-red"]}),
    ],
)
def test_board_effects(effect, board, engine):
    game = game_of(
        f"""
        board:
          grid: square
          map: R B . N R
          legend: {{R: {{piece: pawn(red)}}, B: {{piece: pawn(blue)}}, N: {{piece: rock}}}}
          shared: e1
        components: {{pieces: [pawn], neutral: [rock]}}
        state: {{out: piece}}
        actions: {{go: {{do: ["put(rock, none)", "clear(none)", "{effect}"]}}}}
        """,
        engine=engine,
    )
    view = after(game, "go").view(None)
    assert view["board"] | {name: value for name, value in view["state"].items() if value} == board


@pytest.mark.parametrize(
    ("winner", "winners", "draw", "returns"),
    [
        ("other", ("blue",), False, (-1, 1, -1)),
        ("[green, red]", ("red", "green"), False, (1, -1, 1)),
        ("players", (), True, (0, 0, 0)),
        ("draw", (), True, (0, 0, 0)),
        ("everyone", ("red", "blue", "green"), False, (1, 1, 1)),
        ("nobody", (), False, (-1, -1, -1)),
        ("first(log)", (), False, (-1, -1, -1)),
        ("me if n else draw", (), True, (0, 0, 0)),
    ],
)
def test_winners(winner, winners, draw, returns, engine):
    text = f"end:\n  - {{when: n, winner: me}}\n  - name: over\n    when: true\n    winner: {winner}\n"
    state = after(game_of(THREE + LOG + text, engine=engine), "go")
    assert (state.result.winners, state.result.draw, state.result.returns) == (winners, draw, returns)
    assert (state.result.reason, state.to_move, state.moves()) == ("over", None, [])


def test_a_lone_player_wins_rather_than_draws(engine):
    result = after(game_of("players: [solo]\nend: [{when: true, winner: players}]", engine=engine), "go").result
    assert (result.winners, result.draw, result.returns) == (("solo",), False, (1,))


def test_payoff_sees_all_the_players_as_winners_of_a_draw(engine):
    text = "end: [{when: true, winner: draw}]\npayoff: count(winners) * (5 if me == red else -1)"
    assert after(game_of(text, engine=engine), "go").result.returns == (10, -2)


def test_check_tries_only_the_named_rules_with_active_as_me(engine):
    text = """turn: [{check: late, by: other}, {choose: go}, {check: end, by: other}, {choose: go}]
end: [{name: early, when: true, winner: me}, {name: late, when: played(go), winner: nobody}]"""
    game = game_of(text, engine=engine)
    assert game.start().result is None
    assert (after(game, "go").result.reason, after(game, "go").result.winners) == ("early", ("red",))


def test_repeats_counts_turns_that_began_alike(engine):
    text = "state: {n: 0..2}\nactions: {go: {do: n = (n + 1) % 3}}\nend: [{when: %s == 2, winner: draw}]"
    for repeats, length in (("repeats", 4), ("repeats(n)", 12)):
        game = game_of(text.replace("%s", repeats), engine=engine)
        assert after(game, *["go"] * (length - 1)).result is None
        assert after(game, *["go"] * length).result.draw


def test_players_who_sit_out_leave_tables_and_the_map(engine):
    text = """
        players: {names: [red, blue, green], count: 2..3, seats: {2: [green, red]}}
        board: {grid: square, map: R B, legend: {R: {piece: pawn(red)}, B: {piece: pawn(blue)}}}
        components: {pieces: [pawn]}
        tables: {home: {red: a1, blue: b1, green: none}}
        turn: [{choose: go, by: [red, blue]}]
        """
    game = game_of(text, engine=engine)
    state = game.start()
    assert (game.players, state.to_move, state.view(None)["board"]) == (("green", "red"), "red", {"a1": "pawn-red"})
    assert state.eval("home") == ["red", "green"]
    assert game_of(text, players=3, engine=engine).start().eval("occupied") == ["a1", "b1"]


TOGETHER = """
players: [red, blue, green]
state: {log: {type: list of 1..3, max: 9}}
actions:
  take: {with: x in 1..3 if x not in log, do: log += x}
  wait: {}
turn:
  - {choose: %s, by: players, when: me != blue or turns > 1, together: true}
  - choose: wait
"""


def test_together_picks_from_one_state_and_shows_nothing_until_all_have(engine):
    game = game_of(TOGETHER % "take", engine=engine)
    one, two = after(game, "take 1"), after(game, "take 2")
    assert (one.to_move, words(one)) == ("green", ["take 1", "take 2", "take 3"])
    assert one.view("green") == two.view("green")
    assert (one.history("green"), one.history(None), one.history("red")) == (["take ?"], ["take ?"], ["take 1"])
    done = two.play("take 2")
    assert (done.eval("log"), done.history("blue")) == ([2, 2], ["take 2", "take 2"])
    assert done.eval("played(take, green)")
    assert after(done, "wait", "take 3", "take 1", "take 3").eval("log") == [2, 2, 3, 1, 3]


def test_together_hides_the_action_when_there_are_several(engine):
    game = game_of(TOGETHER % "[take, wait]", engine=engine)
    assert after(game, "take 1").history("green") == after(game, "wait").history("green") == ["?"]


def test_views_and_histories_keep_secrets(engine):
    game = game_of(
        """
        state:
          pile: {type: bag of 1..3, start: 1..3, seen_by: nobody}
          hand: {type: 0..3, per: player, seen_by: owner}
        actions:
          burn: {with: c in pile, seen_by: nobody, do: pile -= c}
          deal: {with: c in pile, seen_by: me, do: [pile -= c, "hand[me] = c"]}
          go: {with: "x in 1..hand[me]", seen_by: me}
        setup: [{chance: burn}, {chance: deal, by: blue}, {do: "hand[red] = 1"}]
        turn: [{name: talk, choose: go}]
        """,
        engine=engine,
    )
    state = after(game, "burn 1", "deal 2", "go 1")
    assert state.history() == ["burn 1", "deal 2", "go 1"]
    assert state.history("red") == ["burn ?", "deal ?", "go 1"]
    assert state.history(player="blue") == ["burn ?", "deal 2", "go ?"]
    assert state.history(None) == ["burn ?", "deal ?", "go ?"]
    assert state.view("blue") == {
        "player": "blue",
        "to_move": "blue",
        "me": "blue",
        "phase": "talk",
        "board": {},
        "state": {"pile": {"size": 1}, "hand": {"red": "?", "blue": 2}},
        "moves": ["go 1", "go 2"],
        "result": None,
    }
    assert state.view("red") == after(game, "burn 2", "deal 3", "go 1").view("red")
