"""Intervals and tests, against published worked examples."""

import statistics

import pytest

from gamedef.lab import estimates
from gamedef.lab.estimates import Mean, Share, holm, p_value, variance


@pytest.mark.parametrize(
    ("count", "games", "interval"),
    [
        (81, 263, (0.2553, 0.3662)),
        (15, 148, (0.0624, 0.1605)),
        (0, 20, (0, 0.1611)),
        (1, 29, (0.0061, 0.1718)),
        (29, 29, (0.8830, 1)),
    ],
)
def test_wilson_intervals_are_those_of_newcombe_1998(count, games, interval):
    assert Share(count, games).interval == pytest.approx(interval, abs=5e-5)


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
