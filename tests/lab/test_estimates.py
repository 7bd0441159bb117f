"""Intervals and tests, against published worked examples."""

import statistics

import pytest

from gamedef.lab import estimates
from gamedef.lab.estimates import Mean, Share, holm, least_lead, p_value, variance


@pytest.mark.parametrize(
    ("count", "games", "interval"),
    [
        (81, 263, (0.2553, 0.3662)),
        (15, 148, (0.0624, 0.1605)),
        (0, 20, (0, 0.1611)),
        (29, 29, (0.8830, 1)),
    ],
)
def test_wilson_intervals_are_those_of_newcombe_1998(count, games, interval):
    assert Share(count, games).interval == pytest.approx(interval, abs=5e-5)


@pytest.mark.parametrize(("count", "poisson"), [(1, 0.0513), (2, 0.355), (3, 0.818)])
def test_a_rare_count_has_poisson_s_lower_bound_as_in_brown_cai_and_dasgupta(count, poisson):
    assert Share(count, 1000).interval[0] == pytest.approx(poisson / 1000, rel=2e-3)
    assert Share(1000 - count, 1000).interval[1] == pytest.approx(1 - poisson / 1000, abs=2e-6)


def test_a_lead_between_two_is_clopper_and_pearson_s():
    assert least_lead(8, 2, 0, 10, 0.025) == pytest.approx(2 * 0.4439 - 1, abs=2e-4)
    assert least_lead(2, 0, 0, 2, 0.025) == pytest.approx(2 * 0.1581 - 1, abs=2e-4)


def test_a_value_that_no_game_showed_still_widens_the_interval():
    unseen = 0.01828  # Clopper and Pearson's bound for none in 200
    assert Mean(0, 0, 200, (0, 0), 0, 50).interval == pytest.approx((0, 50 * unseen), rel=1e-3)
    assert Mean(7, 0, 200, (7, 7)).interval == pytest.approx((7 - unseen, 7 + unseen), rel=1e-5)
    assert Mean(7, 0, 200, (7, 7), 7, 7).interval == (7, 7)


def test_a_mean_s_interval_is_that_of_the_nist_handbook_for_zarr13():
    assert Mean(9.261460, 0.022789**2, 195).interval == pytest.approx((9.258242, 9.264679), abs=1e-6)
    assert Mean(3, 0, 1).interval is None


def test_fisher_s_test_of_the_lady_tasting_tea_and_of_an_uneven_table():
    assert p_value(Share(3, 4), Share(1, 4)) == pytest.approx(34 / 70)
    assert p_value(Share(1, 10), Share(11, 14)) == pytest.approx(0.002759, abs=1e-6)


def test_welch_s_test_of_wikipedia_s_first_example(monkeypatch):
    samples = (
        [27.5, 21.0, 19.0, 23.6, 17.0, 17.9, 16.9, 20.1, 21.9, 22.6, 23.1, 19.6, 19.0, 21.7, 21.4],
        [27.1, 22.0, 20.8, 23.4, 23.4, 23.5, 25.8, 22.0, 24.8, 20.2, 21.9, 22.1, 22.9, 20.5, 24.4],
    )
    means = [Mean(statistics.mean(sample), statistics.variance(sample), 15) for sample in samples]
    assert p_value(*means) == 1  # too few games to trust it
    monkeypatch.setattr(estimates, "MIN_GAMES_FOR_TEST", 2)
    assert p_value(*means) == pytest.approx(0.02138, abs=1e-5)


def test_holm_s_adjustment_is_that_of_r():
    assert holm([0.01, 0.04, 0.03]) == pytest.approx([0.03, 0.06, 0.06])
    assert holm([0.9, 0.6]) == [1, 1]


def test_variance_is_exact_far_from_zero():
    values = [10**12 + 1, 10**12 + 2, 10**12 + 6]
    assert variance(3, sum(values), sum(value**2 for value in values)) == 7
