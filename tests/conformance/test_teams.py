import pytest

from tests.support import after, game_of

FOUR = "players: {names: [a, b, c, d], count: 3..4, default: 4, teams: {odd: [a, c], even: [b, d]}}\n"


def test_teams_are_words_with_members(engine):
    rules = "state: {score: {type: int, per: team}}\nactions: {go: {do: 'score[me.team] += count(me.team.members)'}}"
    state = after(game_of(FOUR + rules, players=3, engine=engine), "go", "go", "go")
    assert state.view(None)["state"] == {"score": {"odd": 4, "even": 1}}
    assert (state.eval("team"), state.eval("even.members"), state.eval("d.team")) == (["odd", "even"], ["b"], "even")


@pytest.mark.parametrize(
    ("winner", "winners", "returns"),
    [("other.team", ("b", "d"), (-1, 1, -1, 1)), ("{odd}", ("a", "c"), (1, -1, 1, -1)), ("team", (), (0, 0, 0, 0))],
)
def test_a_team_wins_for_its_members(engine, winner, winners, returns):
    result = after(game_of(f"{FOUR}end: [{{when: true, winner: {winner}}}]", engine=engine), "go").result
    assert (result.winners, result.returns, result.draw) == (winners, returns, not winners)


def test_the_only_team_s_win_is_no_draw(engine):
    game = game_of("players: {names: [a, b], teams: {us: [a, b]}}\nend: [{when: true, winner: us}]", engine=engine)
    result = after(game, "go").result
    assert (result.winners, result.draw, result.returns) == (("a", "b"), False, (1, 1))


def test_a_phase_is_by_a_team(engine):
    state = game_of(f"{FOUR}turn: [{{choose: go, by: other.team}}]", engine=engine).start()
    assert [after(state, *["go"] * count).to_move for count in range(4)] == ["b", "d", "c", "a"]
