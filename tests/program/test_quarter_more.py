"""What a quarter more work buys: mds on a matrix, and kriging that remembers on a simulator."""

import csv
import re

import numpy as np
import pytest

SIZES = "--points 20 --workers 25 --seed 7"
BOREHOLE = f"run --workload borehole {SIZES} --drop 0.1 --deadline 100ms"


@pytest.fixture
def matrix():
    values = np.random.default_rng(0).normal(size=(3, 4))
    np.save("a.npy", values)
    return values


def test_matvec_takes_a_matrix_and_mds_gives_its_product(laggard, matrix):
    x = np.random.default_rng(1).normal(size=(50, 4))
    np.save("x.npy", x)
    flags = f"run --workload matvec --weights a.npy {SIZES} --scheme mds --stragglers 3"
    assert laggard.json(f"{flags} --input x.npy --output y.npy")["exact_share"] == 1
    np.testing.assert_allclose(np.load("y.npy"), x @ matrix.T, rtol=0, atol=1e-9)
    np.save("x.npy", x[:, :3])
    assert "a.npy has 4 columns" in laggard.refusal(f"{flags} --input x.npy")


def test_mds_has_the_shortest_tail_at_equal_work(laggard, matrix):
    flags = f"run --workload matvec --weights a.npy {SIZES} --delay pareto:5ms,1.5 --deadline 1h"
    mds, hedge, copies = (
        laggard.json(f"{flags} --rounds 2000 --scheme {scheme}")
        for scheme in ("mds", "hedge --hedge-after equal-work", "replicate")
    )
    assert hedge["work_per_input"] == pytest.approx(1.25, abs=0.01)
    assert mds["work_per_input"] == 1.25 and mds["exact_share"] == 1
    assert 2 * mds["latency_ms"]["p99"] < hedge["latency_ms"]["p99"]
    assert 10 * mds["latency_ms"]["p99"] < copies["latency_ms"]["p99"]


@pytest.mark.parametrize("more", ["", "--link-latency 5ms --drop 0.2 --slow-share 0.3"])
@pytest.mark.parametrize(("workers", "work"), [(20, 1), (30, 1.5), (40, 2), (90, 2)])
def test_a_hedge_of_equal_work_follows_the_workers(laggard, workers, work, more):
    flags = f"run --workload xsinx --scheme hedge --hedge-after equal-work --workers {workers}"
    assert work - 0.05 < laggard.json(f"{flags} {more}")["work_per_input"] <= work


@pytest.mark.parametrize(("formula", "is_linear"), [("3*x+1", True), ("x*x*x*x", False)])
def test_auto_and_the_planner_find_out_whether_f_is_linear(laggard, formula, is_linear):
    flags = f"--workload expr:{formula} --points 20 --delay pareto:5ms,1.5"
    # On a line, kriging would be nearly exact too.
    np.save("x.npy", np.random.default_rng(0).normal(size=(400, 30)))
    run = laggard.json(f"run {flags} --input x.npy --workers 25 --scheme auto --drop 0.05")
    assert run["auto"]["picked"].startswith("mds") == is_linear
    plan = laggard.json(f"plan round {flags} --target-answered 0.99 --budget 125% --coding-time 0s")
    assert ("mds" in plan["best"]["args"]) == is_linear


def test_mds_is_no_worse_than_no_code_on_a_function_known_to_be_nonlinear(laggard):
    mds, plain = (laggard.json(f"{BOREHOLE} --rounds 300 --scheme {s}") for s in ("mds", "uncoded"))
    assert mds["mse"] < 1.5 * plain["mse"]
    assert 0.5 < mds["estimated_mse"] / mds["mse"] < 2


def test_decode_says_when_mds_is_approximate_or_unchecked(laggard):
    np.save("x.npy", np.random.default_rng(0).normal(size=(20, 4)))
    laggard("encode --scheme mds --workers 25 --input x.npy --output coded.npy")
    for lost, said in (3, ""), (5, "no reply is left over"), (8, "8 of 20 outputs are only approx"):
        np.save("r.npy", np.r_[np.full((lost, 4), np.nan), 2 * np.load("coded.npy")[lost:]])
        stderr = laggard("decode --input r.npy --output y.npy").stderr
        assert said in stderr and ("warning" in stderr) == bool(said)


def test_borehole_is_the_published_function(laggard):
    np.save("x.npy", [[0.1, 25050, 89335, 1050, 89.55, 760, 1400, 10950]])
    laggard("run --workload borehole --scheme uncoded --points 1 --input x.npy --output y.npy")
    assert np.load("y.npy").item() == pytest.approx(70.8729, abs=1e-4)


def test_remembering_borehole_is_accurate_calibrated_and_repeatable(laggard):
    flags = f"{BOREHOLE} --scheme kriging --remember 500 --warmup 25 --rounds 200"
    run = laggard.json(f"{flags} --threads 1")
    assert run["rounds"] == 200 and run["mse"] < 0.005
    assert 0.5 < run["estimated_mse"] / run["mse"] < 2
    assert any("longer than computing the missing inputs" in one for one in run["warnings"])
    assert laggard.json(f"{flags} --threads 3")["mse"] == run["mse"]


@pytest.mark.parametrize("overlap", ["--in-flight 4", "--rate 500"])
def test_overlapping_rounds_remember_repeatably(laggard, overlap):
    flags = f"{BOREHOLE} --scheme kriging --remember 60 --rounds 20 {overlap}"
    assert len({laggard.json(f"{flags} --threads {n}")["mse"] for n in (1, 2, 4)}) == 1


def test_a_sweep_remembers_as_a_run_does(laggard, tmp_path):
    (tmp_path / "s.toml").write_text(
        'scheme = ["hedge", "kriging"]\ndecoder = ["kriging", "own"]\nremember = [0, 50]\n'
        'deadline = ["8ms", "12ms"]\n'
    )
    flags = f"--workload borehole {SIZES} --warmup 3 --rounds 5"
    results = laggard.json(f"sweep s.toml {flags} --out out")
    assert len(results["cells"]) == 10 and results["warnings"] == []
    for cell in results["cells"]:
        own = " ".join(f"--{k} {cell['config'][k]}" for k in ("scheme", "decoder", "remember"))
        run = laggard.json(f"run {flags} {own} --deadline {cell['config']['deadline']}")
        assert run["mse"] == cell["metrics"]["mse"]["value"]


def test_a_warmup_only_leaves_out_the_first_rounds(laggard, tmp_path):
    def errors(flags):
        laggard(f"{BOREHOLE} {flags} --record r.csv")
        return [row["mse"] for row in csv.DictReader((tmp_path / "r.csv").open())]

    assert errors("--warmup 3 --rounds 4") == errors("--rounds 7")[3:]


def test_inputs_that_repeat_are_pointed_out(laggard):
    said = laggard("run --scheme kriging --remember 100 --workers 25 --rounds 2").stderr
    assert "the inputs repeat" in said
    assert "repeat" not in laggard(f"{BOREHOLE} --scheme kriging --remember 100 --rounds 2").stderr


def test_the_showcase_has_three_tables_and_writes_nothing(laggard, tmp_path):
    result = laggard("showcase")
    _, product, simulator, network, _ = result.stdout.split("\n\n")
    for table in product, simulator, network:
        rows = dict(re.findall(r"^(\w+).* (\d+)% ", table, re.MULTILINE))
        assert {"uncoded", "replicate", "hedge", "bacc", "letcc"} < set(rows)
        assert max(map(int, rows.values())) <= 126 and "On error, " in table
    assert "On error, mds wins" in product and "remember 500” wins" in simulator
    assert result.stderr == "" and not any(tmp_path.iterdir())
