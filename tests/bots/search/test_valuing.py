from dataclasses import replace
from functools import cache, partial

import pytest

from gamedef.bots.lessons import lessons_of
from gamedef.bots.search.kernel.playouts import TO_THE_DEAL, TO_THE_TURN
from gamedef.bots.search.scores import find_score
from gamedef.bots.search.simulator import Simulator
from gamedef.bots.search.valuing import cuts
from gamedef.bots.search.valuing.learning import Stage, learn
from gamedef.bots.search.valuing.network import ValueLesson
from gamedef.lab.counting.instrument import instrument
from gamedef.runtime.game import LoadedGame
from tests.bots.support import choice, loaded, match_of, played_out
from tests.support import after, loaded_game_of

SHORT = (Stage(150_000_000, 30_000_000, 30, 0.5),)

# A well pays a point in each later turn. Random players waste so much that their results hide that.
WELLS = """
    state:
      wells: {type: 0..20, per: player}
      points: {type: int, per: player}
      weather: {type: 1..2, seen_by: %s}
    actions:
      blow: {with: n in 1..2, do: weather = n, seen_by: %s}
      dig: {do: "wells[me] += 1"}
      pick: {do: "points[me] += 3 + weather"}
      waste: {with: n in 1..9, do: "points[me] -= n"}
    turn: [{chance: blow}, {do: "points[me] += wells[me]"}, {choose: [dig, pick, waste]}]
    end: [{when: turns == 40, winner: "best(points[p] for p in players)"}]
"""
OPEN_WELLS, SECRET_WELLS = WELLS % ("everyone", "everyone"), WELLS % ("nobody", "nobody")

# The second player scores by matching the first one's colour. Each deal ends with much luck.
DEALS = """
    components: {cards: {card: {rank: 1..3, colour: [rose, teal]}}}
    state:
      shown: card
      points: {type: int, per: player}
      noise: {type: 0..9, seen_by: nobody}
    actions:
      deal: {with: n in 0..9, do: noise = n, seen_by: nobody}
      lead: {with: c in card, do: shown = c}
      follow: {with: c in card, do: "points[me] += 1 if c.colour == shown.colour else 0"}
    turn:
      - {times: 16, chance: deal}
      - {times: 3, phases: [{choose: lead}, {by: other, choose: follow}]}
      - do: points[me] += 1000 * noise if turns > 1 else 0
    end: [{when: turns == 9, winner: "best(points[p] for p in players)"}]
"""


@pytest.fixture(autouse=True)
def short_lessons(monkeypatch):
    monkeypatch.setattr(cuts, "learn", partial(learn, stages=SHORT))


@cache
def game_of(text):
    return loaded_game_of(text, engine="native")


def cut_of(game):
    return game.engine.try_native(lambda native: cuts.cut_for(game, Simulator(game, native)))


def points(game, bots, seed):
    match = match_of(game, bots, seed)
    played_out(match)
    return list(match.state.view(None)["state"]["points"].values())


@pytest.mark.parametrize("text", [OPEN_WELLS, SECRET_WELLS], ids=["open", "secret"])
def test_it_learns_what_pays_only_later(text):
    # Digging for 15 turns gives 19 + 18 + … + 5 = 180, and then picking about 22. Picking alone gives at most 100.
    assert cut_of(game_of(text)).reach == TO_THE_TURN
    assert min(points(game_of(text), ["mcts:200", "mcts:200"], 1)) >= 195


def test_a_bot_too_small_to_learn_does_not_use_what_another_has_learnt():
    untaught, taught = loaded_game_of(OPEN_WELLS, engine="native"), game_of(OPEN_WELLS)
    assert cut_of(taught)
    assert points(taught, ["mcts:20"] * 2, 1) == points(untaught, ["mcts:20"] * 2, 1)
    assert cuts.VALUE not in lessons_of(untaught)


def test_the_lesson_is_the_same_each_time_and_in_the_lab(monkeypatch, tmp_path):
    game = game_of(OPEN_WELLS)
    cut_of(game)
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    counted = LoadedGame(replace(game.definition, program=instrument(game.program).program), "native")
    assert choice("mcts:200", after(counted, "blow 1")) == "dig"
    assert lessons_of(counted)[cuts.VALUE] == lessons_of(game)[cuts.VALUE]


def test_in_a_series_of_deals_the_luck_of_later_ones_hides_no_small_gain():
    game = game_of(DEALS)
    assert cut_of(game).reach == TO_THE_DEAL
    for seed, colour in enumerate(["rose", "teal"] * 3):
        assert choice("mcts:200", after(game, *["deal 7"] * 16, f"lead 2-{colour}"), seed).endswith(colour)


def test_the_playout_policy_learns_how_a_card_should_relate_to_one_on_the_table():
    game = game_of(DEALS)
    policy, shown = cut_of(game).policy, next(each for each in game.program.variables if each.name == "shown")
    pair, labels = policy.comparisons[policy.first_comparison[2]], shown.type.words.labels

    def weight(card, on_table):
        relation = policy.relations[pair.table + (labels.index(on_table) + 1) * pair.values + labels.index(card)]
        return policy.features[pair.first_feature + relation].log_weight

    assert weight("1-rose", "1-rose") > 0.5 > -0.5 > weight("1-rose", "1-teal")


def test_it_keeps_to_playouts_where_they_do_as_well():
    game = game_of(OPEN_WELLS.replace("points[me] -= n", "points[me] -= 0").replace("turns == 40", "turns == 12"))
    assert cut_of(game) is None
    assert lessons_of(game)[cuts.VALUE] == b""


@pytest.mark.parametrize("effect", ["points[me] += 1 // (wells[me] - 3)", "points[me] += 99999999 * turns"])
def test_faults_and_huge_scores_do_not_stop_the_learning(effect):
    game = game_of(OPEN_WELLS.replace("points[me] += 3 + weather", effect))
    assert choice("mcts:200", after(game, "blow 1")) in ("dig", "pick")
    learnt = lessons_of(game)[cuts.VALUE]
    assert not learnt or all(abs(each) < 1e31 for each in memoryview(ValueLesson.from_bytes(learnt).weights).cast("f"))


def test_a_game_that_never_ends_is_not_learnt():
    assert (
        cut_of(game_of(OPEN_WELLS.replace("turns == 40", "weather == 3").replace("wells[me] += 1", "weather = 1")))
        is None
    )


@pytest.mark.parametrize(
    ("name", "sides"),
    [("yacht", [0, 1]), ("gem_traders", [0, 1]), ("spades", [0, 1, 2, 3]), ("backgammon", None), ("rings", None)],
)
def test_a_score_is_found_in_the_payoff_or_the_winner(name, sides):
    score = find_score(loaded(name).program)
    assert (score and score.sides) == sides
