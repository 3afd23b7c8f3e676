"""What the schemes beyond BACC and LeTCC promise. Every run is on the virtual clock."""

import csv
from pathlib import Path

import numpy as np
import pytest
from scipy.interpolate import BarycentricInterpolator, make_interp_spline


@pytest.mark.parametrize(("workers", "drop"), [(30, 0.1), (60, 0.4)])
def test_kriging_has_a_fraction_of_the_error_and_knows_it(laggard, workers, drop):
    letcc, replicate, kriging = laggard.json(
        f"compare --schemes letcc,replicate,kriging --workers {workers} --drop {drop}"
        " --clock virtual --delay const:1ms --rounds 200"
    )["runs"]
    assert kriging["mse"] < min(letcc["mse"] / 5, replicate["mse"])
    for run in (letcc, replicate, kriging):
        assert 1 / 1.5 < run["estimated_mse"] / run["mse"] < 1.5


def test_spline_matches_scipy_and_far_outdoes_letcc(laggard):
    alpha, beta = -np.cos((np.arange(6) + 0.5) * np.pi / 6), -np.cos(np.arange(40) * np.pi / 39)
    x = np.random.default_rng(1).normal(size=(6, 2))
    np.save("x.npy", x)
    laggard("encode --scheme spline --workers 40 --input x.npy --output coded.npy")
    coded = np.load("coded.npy")
    np.testing.assert_allclose(coded, BarycentricInterpolator(alpha, x)(beta), rtol=0, atol=1e-9)
    replies = np.sin(coded)
    replies[[3, 4, 20, 33]] = np.nan
    np.save("replies.npy", replies)
    laggard("decode --scheme spline --points 6 --input replies.npy --output y.npy")
    arrived = ~np.isnan(replies[:, 0])
    expected = make_interp_spline(beta[arrived], replies[arrived], k=7)(alpha)
    np.testing.assert_allclose(np.load("y.npy"), expected, rtol=0, atol=1e-9)

    run = "run --workload xsinx --points 8 --workers 256 --drop 0.1 --rounds 500 --scheme"
    assert laggard.json(f"{run} spline")["mse"] < laggard.json(f"{run} letcc")["mse"] / 1000


def test_lagrange_is_exact_on_a_quadratic(laggard):
    x = np.random.default_rng(2).uniform(-3, 3, size=(1600, 8, 4))
    np.save("x.npy", x)
    run = "run --workload quadratic --scheme lagrange --points 8 --drop 0.1 --input x.npy"
    result = laggard.json(f"{run} --workers 24 --output y.npy")
    expected = np.einsum("nij,ni->nj", x, x @ [1, -0.5, 0.25, 2])
    np.testing.assert_allclose(np.load("y.npy"), expected, rtol=0, atol=1e-8)
    assert result["exact_share"] == 1
    assert result["arrived_mean"] == pytest.approx(15, abs=0.1)
    assert "below the recovery threshold of 15" in laggard(f"{run} --workers 14").stderr


@pytest.mark.parametrize("scheme", ["kriging", "letcc", "bacc", "letcc --decoder kriging"])
def test_a_tolerance_does_not_fire_on_the_first_replies(laggard, scheme):
    result = laggard.json(
        f"run --workload xsinx --scheme {scheme} --delay pareto:5ms,1.5 --tolerance 0.1"
        " --record rounds.csv"
    )
    rounds = list(csv.DictReader(Path("rounds.csv").read_text().splitlines()))
    assert sum(row["stop_reason"] == "tolerance" for row in rounds) > 90
    assert min(int(row["arrived"]) for row in rounds) >= 8
    assert result["mse_median"] < 0.15


def test_cross_validation_pays_under_noise(laggard):
    run = "run --workload xsinx --points 8 --workers 400 --noise 0.3 --lambda-dec"
    rough, smoothed = laggard.json(f"{run} 0"), laggard.json(f"{run} auto")
    assert rough["mse"] == pytest.approx(0.3**2 * 0.87, rel=0.2)
    assert smoothed["mse"] < rough["mse"] / 2
    assert smoothed["config"]["lambda_dec"] == "auto"


@pytest.mark.parametrize(
    ("workload", "picked"),
    [("quadratic --points 8 --workers 24", "lagrange"), ("lenet5 --workers 30", "kriging")],
)
def test_auto_says_what_it_picked_and_then_runs_just_that(laggard, workload, picked):
    run = f"run --workload {workload} --drop 0.1 --rounds 50 --scheme"
    result = laggard.json(f"{run} auto")
    assert result["config"]["scheme"] == "auto"
    assert result["auto"]["picked"].split()[0] == picked
    assert result["auto"]["pilot"]["tasks"] > 0
    assert result["mse"] == laggard.json(f"{run} {result['auto']['picked']}")["mse"]


def test_the_pilot_keeps_off_the_scored_rows(laggard):
    np.save("x.npy", np.random.default_rng(3).normal(size=300))
    run = "run --workload xsinx --scheme auto --points 5 --workers 12 --input x.npy"
    assert "unused rows of x.npy" in laggard(f"{run} --rounds 10").stdout
    assert "blends of the rows of x.npy" in laggard(run).stdout


def test_auto_in_a_sweep(laggard):
    Path("s.toml").write_text(
        'workload = "quadratic"\nscheme = "auto"\npoints = 4\nworkers = [5, 12]\ndrop = 0.05'
    )
    cells = laggard.json("sweep s.toml --out out")["cells"]
    assert [cell["picked"].split()[0] for cell in cells] == ["kriging", "lagrange"]


def test_an_expression_is_its_function(laggard):
    x = np.linspace(-2, 2, 12).reshape(6, 2)
    np.save("x.npy", x)
    laggard("run --workload expr:sin(3*x)*exp(-x^2) --scheme kriging --input x.npy --output y.npy")
    np.testing.assert_allclose(np.load("y.npy"), np.sin(3 * x) * np.exp(-(x**2)), atol=1e-15)


def test_a_scheme_that_depends_on_the_data_decodes_with_it(laggard):
    x = np.random.default_rng(4).normal(size=(6, 3))
    np.save("x.npy", x)
    laggard("encode --scheme kriging --workers 15 --input x.npy --output coded.npy")
    replies = np.load("coded.npy") ** 3
    replies[4] = np.nan
    np.save("replies.npy", replies)
    decode = "decode --scheme kriging --input replies.npy --output y.npy"
    assert "--inputs" in laggard.refusal(f"{decode} --points 6")
    assert laggard.json(f"{decode} --inputs x.npy")["status"] == ["exact"] * 6
    np.testing.assert_array_equal(np.load("y.npy"), x**3)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("--workload expr:sin(y)", "cannot be read"),
        ("--workload expr:", "cannot be read"),
        ("--workload expr:1,5*x", "several values"),
        ("--workload expr:log(x)", "not finite at an input"),
        ("--scheme lagrange", "--degree"),
        ("--scheme lagrange --workload quadratic --degree 1", "has degree 2"),
        ("--scheme kriging --points 5000", "at most 4096"),
        ("--tolerance -1", "tolerance"),
        ("--noise -1", "noise"),
    ],
)
def test_refusals(laggard, arguments, cause):
    assert cause in laggard.refusal(f"run {arguments}")


@pytest.mark.parametrize("scheme", ["bacc", "letcc"])
def test_leaving_out_the_estimate_changes_no_answer(laggard, scheme):
    command = f"run --workload xsinx --scheme {scheme} --drop 0.2 --rounds 5"
    usual, bare = laggard.json(command), laggard.json(command + " --no-estimate")
    assert bare["mse"] == usual["mse"] and usual["estimated_mse"] > 0
    assert bare["estimated_mse"] is None
    assert "needs the estimate" in laggard.refusal(command + " --no-estimate --tolerance 1")
