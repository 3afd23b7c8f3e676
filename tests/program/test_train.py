"""train, plan gradient, and sweeps of training."""

import csv
import json
import signal
import time
from pathlib import Path

import numpy as np
import pytest
from scipy import integrate, optimize, special, stats

PAPER = "--workers 8 --compute shifted-exp:1.6s,1.25s --comm shifted-exp:6s,10s"


def expected_seconds(d, s, m, n=8, compute=(1.6, 1.25), comm=(6, 10)):
    """The mean of the (n-s)-th reply: the integral of the chance that over s are still out."""
    a, b = d * compute[1], comm[1] / m

    def still_out(t):
        if np.isclose(a, b):
            return stats.gamma.sf(t, 2, scale=a)
        return (a * np.exp(-t / a) - b * np.exp(-t / b)) / (a - b)

    tail = integrate.quad(lambda t: special.betainc(s + 1, n - s, min(still_out(t), 1)), 0, np.inf)
    return d * compute[0] + comm[0] / m + tail[0]


@pytest.fixture
def table():
    """Two overlapping clouds, in columns of unlike scales."""
    random = np.random.default_rng(3)
    y = np.arange(120) % 2
    x = (random.normal(size=(120, 3)) + 0.8 * y[:, None]) * [1, 50, 0.01] + [0, 900, 2]
    np.savetxt("t.csv", np.c_[x, y], delimiter=",", header="a,b,c,label", comments="")
    return x, y


def test_the_plan_is_the_table_by_quadrature(laggard):
    plan = laggard.json(f"plan gradient {PAPER}")
    assert plan["method"] == "quadrature" and len(plan["table"]) == 36
    for row in plan["table"]:
        expected = expected_seconds(row["d"], row["s"], row["m"])
        assert row["expected_ms"] / 1000 == pytest.approx(expected, abs=1e-6)
    assert [plan["best"][key] for key in "dsm"] == [4, 1, 3]
    assert "21.3697*" in laggard(f"plan gradient {PAPER}").stdout


def test_the_plan_of_plain_exponentials_is_a_harmonic_sum(laggard):
    for row in laggard.json("plan gradient --workers 100 --compute const:0 --comm exp:1ms")[
        "table"
    ]:
        expected = sum(1 / k for k in range(row["s"] + 1, 101)) / row["m"]
        assert row["expected_ms"] == pytest.approx(expected, rel=1e-9)


def test_a_simulated_plan_is_what_training_measures(laggard, table):
    Path("trace.csv").write_text("ms\n" + "\n".join(str(3 + i * i % 17) for i in range(40)))
    model = "--workers 5 --compute pareto:1ms,2 --comm trace:trace.csv --drop 0.1 --deadline 40ms"
    plan = laggard.json(f"plan gradient {model} --rounds 300")
    row = next(row for row in plan["table"] if (row["s"], row["m"]) == (1, 2))
    run = laggard.json(f"train --input t.csv {model} --tolerate 1 --split 2 --iterations 300")
    assert run["iteration_ms"] == pytest.approx(row["expected_ms"], rel=1e-6)
    assert 0 < run["approximate_iterations"] <= row["short_share"] * 300


@pytest.mark.parametrize("s, m", [(0, 1), (1, 3), (7, 1)])
def test_training_measures_the_expected_time(laggard, table, s, m):
    run = laggard.json(f"train --input t.csv {PAPER} --tolerate {s} --split {m} --iterations 4000")
    assert run["time_ms"] / 4e6 == pytest.approx(expected_seconds(s + m, s, m), rel=0.02)


def test_every_exact_scheme_finds_scipys_optimum(laggard, table):
    x, y = table
    scale = x.std(axis=0)

    def objective(w):
        z = (x - x.mean(axis=0)) / scale @ w[:3] + w[3]
        return np.mean(np.logaddexp(0, z) - y * z) + 0.05 * w[:3] @ w[:3]

    best = optimize.minimize(objective, np.zeros(4), tol=1e-12).x
    for scheme in ["uncoded", "tandon", "fractional", "ye-abbe --subsets 11 --split 3"]:
        laggard(
            f"train --input t.csv --holdout 0 --l2 0.1 --iterations 300 --output w.npy"
            f" --scheme {scheme}"
        )
        w = np.load("w.npy").ravel()
        np.testing.assert_allclose(w[:3] * scale, best[:3], atol=1e-5)
        assert w[3] + w[:3] @ x.mean(axis=0) == pytest.approx(best[3], abs=1e-5)


@pytest.mark.parametrize("n, s", [(64, 8), (256, 25)])
@pytest.mark.parametrize("placing", ["", "--contiguous"])
def test_the_default_stays_exact_at_scale(laggard, n, s, placing):
    run = laggard.json(
        f"train --workers {n} --tolerate {s} --split 4 --stragglers {s} {placing} --check"
        " --iterations 20"
    )
    assert 0 < run["gradient_error_max"] < 1e-10 and run["approximate_iterations"] == 0
    assert run["reply_length"] == -(-run["gradient_length"] // 4) and run["auc"] > 0.85


def test_inexact_gradients_are_told(laggard):
    run = laggard.json(
        "train --workers 40 --tolerate 4 --split 4 --construction vandermonde --check"
    )
    assert run["gradient_error_max"] > 1e-6 and run["approximate_iterations"] > 0
    assert "poorly conditioned" in run["warnings"][0]

    run = laggard.json("train --scheme ignore --tolerate 2 --check --record r.csv")
    assert run["approximate_iterations"] == 100 and run["gradient_error_max"] > 1e-3
    assert {row["arrived"] for row in csv.DictReader(Path("r.csv").read_text().splitlines())} == {
        "6"
    }

    run = laggard.json("train --deadline 1us --iterations 3")
    assert run["failed_iterations"] == 3 and run["loss"] == pytest.approx(np.log(2))


def test_mistakes_are_refused_and_spare_an_earlier_result(laggard):
    assert "2/8 < (1+2)/8" in laggard.refusal("train --load 2")
    assert "--tolerate" in laggard.refusal("train --tolerat 2")
    assert "gradient" in laggard.refusal("plan gradint")
    Path("w.csv").write_text("earlier")
    assert "overflowed" in laggard("train --step 1e9 --l2 1 --output w.csv", status=1).stderr
    assert Path("w.csv").read_text() == "earlier"


def test_a_training_cell_is_the_run_of_its_settings(laggard, table):
    Path("s.toml").write_text(
        'command = "train"\ninput = "t.csv"\nscheme = ["uncoded", "ye-abbe"]\nsplit = [2, 8]\n'
        'comm = ["exp:1ms", "exp:9ms"]\noutput = "w.npy"'
    )
    results = laggard.json("sweep s.toml --out out --iterations 30")
    assert [cell["series"] for cell in results["cells"]].count("uncoded (1, 0, 1)") == 2
    assert "2 of 6 cells are left out" in results["study"]["warnings"][0]
    run = laggard.json("train --input t.csv --comm exp:9ms --iterations 30 --output w.npy")
    assert results["cells"][3]["curve"] == run["curve"]
    np.testing.assert_array_equal(np.load("out/w-3.npy"), np.load("w.npy"))
    assert (
        float(list(csv.DictReader(Path("out/results.csv").read_text().splitlines()))[3]["auc"])
        == run["auc"]
    )
    assert "no flag --points" in laggard.refusal("sweep s.toml --out out --points 3")


def test_a_sweeps_verdict_passes_over_runs_that_diverge_or_miss_the_deadline(laggard, table):
    start = 'command = "train"\ninput = "t.csv"\nl2 = 0.1\nholdout = 0\niterations = 20\n'
    Path("s.toml").write_text(start + 'scheme = "uncoded"\nstep = [1e6, 0.1]')
    results = laggard.json("sweep s.toml --out out")
    assert "step 0.1 is the first" in results["study"]["findings"][0]
    assert len(results["cells"][1]["curve"]) == 20

    Path("s.toml").write_text(start + 'tolerate = { best = [1, 6] }\ndeadline = "25ms"')
    assert laggard.json("sweep s.toml --out out")["cells"][0]["code"]["s"] == 6


def test_an_interrupted_training_sweep_resumes(laggard):
    Path("s.toml").write_text('command = "train"\nseed = [1, 2, 3, 4]\niterations = 600')
    process = laggard.start("sweep s.toml --out out --threads 1")
    while not list(Path("out").glob("checkpoints/*.checkpoint")):
        assert process.poll() is None
        time.sleep(0.005)
    process.send_signal(signal.SIGINT)
    process.communicate()
    assert process.returncode == 130
    resumed = laggard("sweep s.toml --out out --json")
    assert "resumed with" in resumed.stderr
    assert json.loads(resumed.stdout) == laggard.json("sweep s.toml --out fresh")


def test_reproduce_gradient_coding(laggard):
    results = laggard.json("reproduce gradient-coding --out out")
    cells = {cell["config"]["scheme"]: cell for cell in results["cells"]}
    assert cells["ye-abbe"]["loss"] == pytest.approx(cells["uncoded"]["loss"], abs=1e-9)
    assert cells["ye-abbe"]["time_ms"] < cells["tandon"]["time_ms"] < cells["uncoded"]["time_ms"]
    errors = {row["n"]: row for row in results["decoding_error"]}
    assert errors[64]["vandermonde"] > 1 and errors[256]["stable"] < 1e-10
    assert len(results["expected_time"]) == 36
