"""The files that a release wrote keep opening, and keep their meaning. See README.md."""

import csv
import json
import re
import shutil
from pathlib import Path

import numpy as np
import pytest

SCHEMES = ["replicate", "bacc", "letcc", "kriging", "spline"]
ERRORS = ["mse", "mse_median", "mse_p99"]
LATENCIES = [f"latency_{name}_ms" for name in ["mean", "p50", "p90", "p99", "max"]]
COUNTS = ["arrived_mean", "answered_share", "exact_share", "tasks_mean", "worker_ms_mean"]


@pytest.fixture(autouse=True)
def stored(laggard):
    shutil.copytree(Path(__file__).parent / "data", laggard.directory, dirs_exist_ok=True)


def results(directory):
    return json.loads(Path(directory, "results.json").read_text())


def close(value):
    """The last digits of an error differ between processors."""
    return pytest.approx(value, rel=1e-6, abs=1e-12)


def assert_holds(new, old, path=""):
    """All that is in `old` is in `new`, whose objects may have more keys."""
    if isinstance(old, dict):
        for key in old:
            assert key in new, f"{path}.{key} has gone"
            assert_holds(new[key], old[key], f"{path}.{key}")
    elif isinstance(old, list):
        assert len(new) == len(old), path
        for i, (new_item, old_item) in enumerate(zip(new, old, strict=True)):
            assert_holds(new_item, old_item, f"{path}[{i}]")
    else:
        assert new == (close(old) if isinstance(old, float) else old), path


def settings_of(cell):
    """Without the memory limit, which is the host's."""
    return {key: value for key, value in cell["config"].items() if key != "max_memory"}


def assert_is_the_released_sweep(directory):
    with Path(directory, "results.csv").open() as file:
        rows = list(csv.DictReader(file))
    cells = zip(results("sweep")["cells"], results(directory)["cells"], rows, strict=True)
    for old, new, row in cells:
        where = f"cell {old['id']} ({old['scheme']})"
        assert_holds(new["config"], settings_of(old), where)
        assert_holds(new, {key: old[key] for key in ["id", "series", "at", "rounds"]}, where)
        for name in ERRORS + LATENCIES + COUNTS:
            then, now = old["metrics"][name], new["metrics"][name]["value"]
            assert float(row[name]) == close(now), f"{where}: {name}"
            if old["scheme"] != "kriging":
                assert now == close(then["value"]), f"{where}: {name}"
            elif name in ["mse", "latency_mean_ms"]:
                # Kriging may improve, and a change to it moves each cell by chance as well.
                assert now <= then["high"] or now == close(then["high"]), f"{where}: {name}"


@pytest.mark.parametrize("directory", ["sweep", "train", "plan", "scale"])
def test_a_report_embeds_the_stored_results(laggard, directory):
    before = results(directory)
    laggard(f"report {directory}")
    page = Path(directory, "report.html").read_text()
    embedded = re.search(r'<script [^>]*id="results">(.*?)</script>', page, re.DOTALL)
    assert_holds(json.loads(embedded[1]), before)
    assert results(directory) == before


def test_the_sweep_gives_what_it_gave(laggard):
    assert "resumed" not in laggard("sweep sweep.toml --out out").stderr
    assert_is_the_released_sweep("out")


def test_the_killed_sweep_resumes(laggard):
    # Each of the two checkpoints holds three runs.
    assert "resumed with 6 finished runs" in laggard("sweep sweep.toml --out killed").stderr
    assert_is_the_released_sweep("killed")
    assert not Path("killed/checkpoints").exists()


def test_the_training_gives_what_it_gave(laggard):
    laggard("sweep train.toml --out out")
    old = [{**cell, "config": settings_of(cell)} for cell in results("train")["cells"]]
    for cell in old:
        del cell["warnings"]
    assert_holds(results("out")["cells"], old)


def logits(laggard, weights):
    np.save("images.npy", np.sin(np.outer([0.01, 0.07, 0.2, 1.0], np.arange(1024))) ** 2)
    laggard(
        f"run --workload lenet5 --weights {weights} --input images.npy --output logits.npy"
        " --scheme uncoded --points 4 --workers 4"
    )
    return np.load("logits.npy")


def test_the_weights_give_the_logits_that_they_gave(laggard):
    then = np.loadtxt("lenet5-logits.csv", delimiter=",")
    np.testing.assert_allclose(logits(laggard, "lenet5.weights"), then, atol=1e-3)

    # They equal the built-in weights, so only a change shows that the file is what counts. Its
    # last number is the last class's bias.
    weights = Path("lenet5.weights").read_bytes()
    bias = np.frombuffer(weights[-4:], "<f4") + np.float32(1)
    Path("biased.weights").write_bytes(weights[:-4] + bias.tobytes())
    then[:, -1] += 1
    np.testing.assert_allclose(logits(laggard, "biased.weights"), then, atol=1e-3)


@pytest.mark.parametrize("scheme", SCHEMES)
def test_stored_replies_decode_as_they_did(laggard, scheme):
    inputs = "--inputs coding/x.npy" if scheme == "kriging" else ""
    replies = f"coding/{scheme}-replies.npy"
    laggard(f"decode --scheme {scheme} --points 8 --input {replies} {inputs} --output y.npy")
    np.testing.assert_allclose(np.load("y.npy"), np.load(f"coding/{scheme}-y.npy"), atol=1e-9)


@pytest.mark.parametrize("scheme", SCHEMES)
def test_encoding_gives_the_tasks_of_the_stored_replies(laggard, scheme):
    laggard(f"encode --scheme {scheme} --workers 21 --input coding/x.npy --output coded.npy")
    replies = np.load(f"coding/{scheme}-replies.npy")
    arrived = np.isfinite(replies)
    np.testing.assert_allclose(np.sin(np.load("coded.npy"))[arrived], replies[arrived], atol=1e-9)
