"""Sweeps, plans, and schemes written in Python."""

import html
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy.interpolate import CubicSpline

import laggard as lg

X = np.random.default_rng(2).uniform(-3, 3, (40, 2))
SMALL = {"points": 4, "workers": 24, "drop": 0.2}


def xsinx(x):
    return x * np.sin(x)


def chebyshev(points, workers):
    alpha = -np.cos(np.pi * (np.arange(points) + 0.5) / points)
    return alpha, -np.cos(np.pi * np.arange(workers) / (workers - 1))


def natural_spline(knots, values, at):
    spline = CubicSpline(knots, values, bc_type="natural")
    inside = at.clip(knots[0], knots[-1])
    return spline(inside) + (spline(inside, 1).T * (at - inside)).T


class Encoder:
    def encode(self, x, workers):
        alpha, beta = chebyshev(len(x), workers)
        return natural_spline(alpha, x, beta)


class Decoder:
    def decode(self, replies, arrived, *, points, workers):
        if len(arrived) < 2:
            return np.full((points, *replies.shape[1:]), np.nan)
        alpha, beta = chebyshev(points, workers)
        return natural_spline(beta[arrived], replies, alpha)


class Both(Encoder, Decoder):
    name = "mine"


@pytest.mark.parametrize(
    "scheme", [Encoder(), Decoder(), Both(), lg.code("letcc", workers=24), lg.code(Both())]
)
def test_letcc_written_in_python_is_letcc_wherever_a_name_goes(scheme):
    outcomes = [lg.run(xsinx, X[:4], scheme=one, **SMALL) for one in ("letcc", scheme)]
    np.testing.assert_allclose(outcomes[0].outputs, outcomes[1].outputs, atol=1e-9)

    ours, theirs = lg.sweep(xsinx, X, scheme=["letcc", scheme], **SMALL)
    assert ours["mse"] == pytest.approx(theirs["mse"]) and ours["series"] != theirs["series"]

    codes = [lg.code(one, points=4, workers=24) for one in ("letcc", scheme)]
    answers = [code.decode(xsinx(code.encode(X[:4]))[::2], range(0, 24, 2)) for code in codes]
    np.testing.assert_allclose(*answers, atol=1e-9)


def test_a_schemes_mistakes_reach_the_caller():
    class Short:
        def decode(self, replies, arrived):
            return replies[:1]

    class Broken:
        def encode(self, x):
            raise ZeroDivisionError

    with pytest.raises(lg.InputError, match="1 output of 2 values, instead of 4"):
        lg.run(xsinx, X[:4], scheme=lg.code(Short()))
    with pytest.raises(KeyError):
        lg.sweep(lambda x: {0: 0}[x], [0, 1])
    with pytest.raises(ZeroDivisionError):
        lg.sweep(xsinx, X, scheme=Broken())
    with pytest.raises(TypeError, match="encode or decode"):
        lg.run(xsinx, X, scheme=3)


@pytest.mark.parametrize("batched", [False, True])
def test_a_sweep_is_the_programs_and_goes_into_pandas(laggard, batched):
    np.save("x.npy", X)
    Path("s.toml").write_text(
        'workload = "xsinx"\ninput = "x.npy"\npoints = 4\nworkers = 24\ndrop = 0.2\nseed = 3\n'
        'scheme = ["replicate", "bacc", "auto"]\ndeadline = {from = "4ms", to = "8ms", steps = 2}'
    )
    laggard("sweep s.toml --out out")
    deadline = {"from": "4ms", "to": "8ms", "steps": 2}
    schemes = ["replicate", "bacc", "auto"]
    results = lg.sweep(
        xsinx, X, batched=batched, scheme=schemes, deadline=deadline, seed=3, **SMALL
    )
    columns = ["series", "deadline_ms", "mse", "mse_low", "latency_p99_ms", "arrived_mean"]
    expected = pd.read_csv("out/results.csv")[columns]
    pd.testing.assert_frame_equal(pd.DataFrame(results)[columns], expected, check_dtype=False)

    results.save("saved")
    assert Path("saved/report.html").read_text() in html.unescape(results._repr_html_())
    laggard("report saved")


def test_an_array_of_schemes_is_an_axis_but_threads_cannot_be():
    assert len(lg.sweep(xsinx, X, scheme=np.array(["bacc", "letcc"]))) == 2
    for threads in [-1, [1, 2]]:
        with pytest.raises(lg.InputError, match="threads"):
            lg.sweep(xsinx, X, threads=threads)


def test_a_built_in_workload_can_be_named(laggard):
    expected = laggard.json("run --rounds 5 --drop 0.3")
    assert lg.sweep("lenet5", rounds=5, drop=0.3)[0]["agreement"] == expected["agreement"]


def test_a_batched_f_gets_a_call_a_round_and_one_for_the_truth():
    sizes, settings = [], {"points": 4, "workers": 24, "random_f": True}
    lg.sweep(lambda x: sizes.append(len(x)) or x, X, batched=True, **settings)
    # First for the shape of a result, and last for the timeline in the report.
    assert sizes == [1] + [24, 4] * 11


def test_a_metric_gets_its_rounds_labels_or_the_exact_outputs():
    def metric(outputs, targets):
        return np.mean((outputs - targets) ** 2)

    for labels in [None, xsinx(X)]:
        (cell,) = lg.sweep(xsinx, X, labels=labels, metric=metric, **SMALL)
        assert cell["metric"] == pytest.approx(cell["mse"]) and cell["mse"] > 0
    with pytest.raises(lg.InputError, match="need a metric"):
        lg.sweep(xsinx, X, labels=X[:, 0])


def test_auto_picks_a_scheme_for_a_round():
    outcome = lg.run(xsinx, X[:4], scheme="auto", workers=24, drop=0.1)
    np.testing.assert_allclose(outcome.outputs, xsinx(X[:4]), atol=0.1)


def test_a_plan_gives_keywords_that_meet_its_goal():
    plan = lg.plan(
        xsinx,
        X,
        batched=True,
        schemes=[Decoder()],
        points=4,
        max_workers=12,
        drop=0.1,
        target_mse=0.2,
        target_p99="30ms",
    )
    assert plan.met and "<iframe" in plan._repr_html_()
    assert "laggard.run(f, x, " in repr(plan) and "laggard run" not in repr(plan)
    (cell,) = lg.sweep(xsinx, X, rounds=1000, seed=9, **plan.best)
    assert cell["mse"] <= 0.2 and cell["latency_p99_ms"] <= 30
    assert lg.run(xsinx, X[:4], **plan.best).latency <= 0.03


def test_work_is_a_figure_of_a_sweep_and_a_budget_of_a_plan():
    [cell] = lg.sweep(xsinx, X, scheme="replicate", points=4, workers=5)
    assert cell["work_per_input"] == cell["work_per_input_high"] == 1.25
    assert np.isnan(cell["approximate_agreement"])

    goal = {"points": 4, "target_answered": 0.9, "coding_time": "0.2ms"}
    assert 1 <= lg.plan(xsinx, X, budget="125%", **goal).json["best"]["work_per_input"] <= 1.25
    with pytest.raises(lg.InputError, match="100% or more"):
        lg.plan(xsinx, X, budget="25%", **goal)


def test_an_outcome_scores_its_approximate_answers():
    outcome = lg.run(xsinx, X[:8], scheme="letcc", workers=10, labels=[0] * 8)
    agrees = outcome.outputs.argmax(axis=1) == xsinx(X[:8]).argmax(axis=1)
    approximate = np.array(outcome.status) == "approximate"
    assert outcome.scores["approximate_agreement"] == agrees[approximate].mean()


def test_an_empty_path_saves_to_the_working_directory(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    lg.sweep("xsinx", rounds=2).save("")
    assert Path("report.html").exists()


@pytest.mark.parametrize("how", ["out", "save"])
def test_results_that_cannot_all_be_written_leave_the_earlier_ones(how, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("kept/report.html").mkdir(parents=True)
    Path("kept/results.json").write_text("earlier")
    with pytest.raises(ValueError, match=r"report\.html"):
        lg.sweep("xsinx", rounds=2, out="kept" if how == "out" else None).save("kept")
    assert Path("kept/results.json").read_text() == "earlier"
