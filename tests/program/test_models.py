"""Users' own models as workloads, and as the second models of backup and parity."""

import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import pytest
import tiny_onnx

PYTHON = os.environ.get("LAGGARD_PYTHON", sys.executable)
WEIGHTS = np.random.default_rng(0).normal(size=(24, 5)) / 3
X = np.random.default_rng(1).normal(size=(100, 2, 3, 4)).astype("f4")
Y = np.tanh(X.reshape(100, -1) @ WEIGHTS)
MODEL = """
import os
import numpy as np
from beside import WEIGHTS
print("loading")

def f(x):
    assert x.shape == (2, 3, 4) and x.dtype == np.float32
    return np.tanh(x.ravel() @ WEIGHTS)

def cheap(x):
    return f(x).round(1) + 3

def batch(x):
    with open("sizes", "a") as sizes:
        print(len(x), file=sizes)
    return np.tanh(x.reshape(len(x), 24) @ WEIGHTS)

def marked(x):
    return batch(x)
marked.batched = True

def fails(x):
    return 1 / 0

def crashes(x):
    os._exit(3)

def words(x):
    return "cat"

def narrow(x):
    return f(x)[:2]

def image(x):
    return x

def turned(x):
    return x.T

def mixing(x):
    return x.reshape(len(x), 24) / x.std()
"""
PLAIN = "--input x.npy --scheme uncoded --workers 20 --output out.npy"

needs_onnx = pytest.mark.skipif(
    subprocess.run([PYTHON, "-c", "import onnxruntime"], capture_output=True).returncode != 0,
    reason="./dev test installs ONNX Runtime",
)


@pytest.fixture(autouse=True)
def files(laggard, monkeypatch):
    monkeypatch.setenv("LAGGARD_PYTHON", PYTHON)
    np.save("x.npy", X)
    np.save("y.npy", Y.argmax(1))
    Path("model.py").write_text(MODEL)
    Path("beside.py").write_text(f"import numpy\nWEIGHTS = numpy.array({WEIGHTS.tolist()})")
    tiny_onnx.write("m.onnx", WEIGHTS, ["n", 2, 3, 4])


def batch_sizes():
    return [int(line) for line in Path("sizes").read_text().split()]


@needs_onnx
@pytest.mark.parametrize(
    "shape", [["n", 2, 3, 4], [1, 2, 3, 4], [7, 2, 3, 4], ["n", 2, "h", "w"], [2, 3, 4], None]
)
def test_an_onnx_model_takes_its_inputs_however_it_batches(laggard, shape):
    tiny_onnx.write("m.onnx", WEIGHTS, shape)
    assert laggard.json(f"run --workload onnx:m.onnx {PLAIN} --labels y.npy")["accuracy"] == 1
    np.testing.assert_allclose(np.load("out.npy"), Y, atol=1e-5)


@needs_onnx
def test_a_table_fits_a_model_of_its_size_but_transposed_images_do_not(laggard):
    np.savetxt("x.csv", X.reshape(100, -1), delimiter=",")
    laggard(f"run --workload onnx:m.onnx {PLAIN} --input x.csv")
    np.testing.assert_allclose(np.load("out.npy"), Y, atol=1e-5)
    np.save("x.npy", X.transpose(0, 2, 3, 1))
    said = laggard.refusal(f"run --workload onnx:m.onnx {PLAIN}")
    assert "batches of (n, 2, 3, 4), but one input is (3, 4, 2); transpose" in said


@needs_onnx
def test_blends_are_not_rounded_for_a_model_of_integers(laggard):
    tiny_onnx.write("m.onnx", WEIGHTS, ["n", 24], "uint8")
    np.save("x.npy", np.random.default_rng(0).integers(0, 3, (20, 24)))
    assert laggard.json(f"run --workload onnx:m.onnx {PLAIN}")["exact_share"] == 1
    said = laggard("run --workload onnx:m.onnx --input x.npy --scheme bacc -v").stderr
    assert "takes uint8, which cannot hold this input or blend" in said


@needs_onnx
def test_a_broken_onnx_file_is_named(laggard):
    Path("cut.onnx").write_bytes(Path("m.onnx").read_bytes()[:200])
    assert "cut.onnx: ONNX Runtime cannot load" in laggard.refusal(
        f"run --workload onnx:cut.onnx {PLAIN}"
    )
    tiny_onnx.write("m.onnx", WEIGHTS, ["n", 24], more_inputs=["mask"])
    assert "2 inputs (x, mask)" in laggard.refusal(f"run --workload onnx:m.onnx {PLAIN}")


def test_it_says_how_to_get_what_is_missing(laggard, monkeypatch, tmp_path):
    Path("onnxruntime.py").write_text("raise ImportError('absent')")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    assert "-m pip install onnxruntime" in laggard.refusal(f"run --workload onnx:m.onnx {PLAIN}")
    monkeypatch.setenv("LAGGARD_PYTHON", "./no-python")
    assert "./no-python does not start" in laggard.refusal(f"run --workload onnx:m.onnx {PLAIN}")


@pytest.mark.parametrize("name", ["f", "batch", "marked"])
@pytest.mark.parametrize("clock", ["virtual", "wall"])
def test_a_python_function_gets_inputs_in_their_shape(laggard, name, clock):
    Path("random.py").write_text("raise SystemExit")
    Path("code").mkdir()
    for file in "model.py", "beside.py":
        Path(file).rename(Path("code") / file)
    flags = f"{PLAIN} --clock {clock} --deadline 1min --delay const:0"
    assert laggard.json(f"run --workload python:code/model.py:{name} {flags}")["agreement"] == 1
    np.testing.assert_allclose(np.load("out.npy"), Y, atol=1e-5)


def test_a_function_whose_inputs_affect_each_other_gets_batches_of_one(laggard):
    laggard(f"run --workload python:model.py:mixing {PLAIN}")
    rows = X.reshape(100, 24)
    np.testing.assert_allclose(np.load("out.npy"), rows / rows.std(1)[:, None], atol=1e-5)


def test_calls_are_batched_on_the_virtual_clock(laggard):
    laggard(f"run --workload python:model.py:marked {PLAIN} --stragglers 2")
    assert batch_sizes() == [1] + [18, 20] * 5


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ("python:model.py:fails", "line 24: ZeroDivisionError"),
        ("python:model.py:crashes", "crashed or exited"),
        ("python:model.py:words", "must return real numbers, not 'cat'"),
        ("python:model.py:g", "defines no g"),
        ("python:model.py", "python:FILE:NAME"),
        ("python:none.py:f", "no file none.py"),
        ("python:x.npy:f", "Error"),
        ("python:model.py:image --labels y.npy", "labels give no accuracy"),
        ("python:model.py:f --output model.py", "would overwrite"),
        ("python:model.py:image --scheme backup --backup python:model.py:turned", "(4, 3, 2)"),
        ("python:model.py:f --scheme backup", "name it with --backup"),
        ("python:model.py:f --scheme parity --workers 25", "name it with --parity"),
        ("python:model.py:f --scheme backup --backup python:model.py:narrow", "2 values"),
    ],
)
def test_bad_models_get_clear_errors(laggard, flags, cause):
    assert cause in laggard.refusal(f"run {PLAIN} --workload {flags}")
    assert Path("model.py").read_text() == MODEL


def test_the_model_does_not_outlive_the_program(laggard):
    Path("stuck.py").write_text(
        "import os, time\nopen('id', 'w').write(str(os.getpid()))\ntime.sleep(600)"
    )
    process = laggard.start(f"run --workload python:stuck.py:f {PLAIN}")
    while not (Path("id").exists() and Path("id").read_text()):
        time.sleep(0.01)
    process.send_signal(signal.SIGKILL)
    process.communicate(timeout=60)  # the model holds the pipe for as long as it lives
    assert process.returncode == -signal.SIGKILL


LOSSY = "--workload python:model.py:f --input x.npy --drop 0.1 --delay exp:1ms"
BACKUP = "--backup python:model.py:cheap --backup-cost 0.1"


def test_a_backup_joins_a_comparison_and_wins_it(laggard):
    flags = f"{LOSSY} {BACKUP} --workers 25 --rounds 100 --clock virtual --hedge-after equal-work"
    runs = {run["config"]["scheme"]: run for run in laggard.json(f"compare {flags}")["runs"]}
    backup = runs.pop("backup")
    assert backup["work_per_input"] <= 1.25 + 1e-9 and backup["agreement"] > 0.99
    assert len(runs) == 6 and all(backup["mse"] < run["mse"] for run in runs.values())


def test_auto_and_the_planner_use_a_backup(laggard):
    assert laggard.json(f"run {LOSSY} {BACKUP} --points 8 --workers 10 --scheme auto")["auto"][
        "picked"
    ].startswith("backup")
    goal = "--target-agreement 0.98 --budget 125% --points 8 --max-workers 10 --coding-time 0s"
    best = laggard.json(f"plan round {LOSSY} {BACKUP} {goal}")["best_code"]
    again = laggard.json(f"run {' '.join(best['args'])} --rounds 300")
    assert again["config"]["scheme"] == "backup" and again["agreement"] > 0.975


def test_a_cost_is_measured_if_it_is_not_given(laggard):
    Path("slow.py").write_text("import time\nf = lambda x: time.sleep(0.05) or x\ng = lambda x: x")
    flags = "--workload python:slow.py:f --backup python:slow.py:g --input x.npy --points 2"
    run = laggard.json(f"run {flags} --scheme backup --workers 3 --rounds 1")
    assert 0 < run["config"]["backup_cost"] < 0.5


def test_a_sweep_calls_a_model_once_for_each_input_wherever_it_is_run_from(laggard):
    Path("cases").mkdir()
    Path("cases/s.toml").write_text(
        'workload = "python:../model.py:marked"\ninput = "../x.npy"\nrounds = 20\nworkers = 25\n'
        'scheme = ["uncoded", "replicate", "hedge", "kriging"]\ndrop = [0.1, 0.2]\n'
    )
    laggard("sweep cases/s.toml --out once --threads 2")
    assert sum(batch_sizes()) == 1 + len(X)
    laggard("sweep cases/s.toml --out always --random-f")
    assert sum(batch_sizes()) > 50 * len(X)


def test_scale_runs_a_model(laggard):
    flags = "--workload python:model.py:f --input x.npy --points 8 --rounds 2"
    assert "model.py" in laggard(f"scale {flags} --threads 1,2 --workers 1,2 --grain 1,2").stdout


@pytest.mark.parametrize(("group", "workers"), [(2, 30), (4, 25)])
def test_the_built_in_parity_models_rescue_lost_images(laggard, group, workers):
    run = laggard.json(f"run --scheme parity --group {group} --workers {workers} --drop 0.1")
    assert run["work_per_input"] == workers / 20 and run["approximate_agreement"] > 0.6
    assert not any("chance" in warning for warning in run["warnings"])
    assert "2 or 4" in laggard.refusal("run --scheme parity --group 3")


def test_answers_no_better_than_chance_are_pointed_out(laggard):
    Path("hash.py").write_text("import numpy\nf = lambda x: numpy.sin(1e4 * x.ravel()[:10])")
    run = laggard.json(f"run {LOSSY} --workload python:hash.py:f --scheme bacc --workers 26")
    assert any("no better than chance" in warning for warning in run["warnings"])


@needs_onnx
@pytest.mark.parametrize("kind", ["backup", "parity"])
def test_a_trained_helper_is_better_than_no_code(laggard, kind):
    pytest.importorskip("torch")
    np.save("train.npy", np.random.default_rng(2).normal(size=(4000, 24)) / 3)
    np.save("x.npy", X.reshape(100, 24) / 3)
    Path("flat.py").write_text(
        "import numpy\nfrom beside import WEIGHTS\nf = lambda x: numpy.tanh(x @ WEIGHTS)"
    )
    tool = Path(__file__).parents[2] / "tools" / "train_helper.py"
    training = f"{kind} python:flat.py:f train.npy h.onnx --minutes 0.05 --width 4"
    subprocess.run([sys.executable, tool, *training.split()], check=True)
    flags = f"run {LOSSY} --workload python:flat.py:f --workers 25 --rounds 50 --scheme"
    helped = laggard.json(f"{flags} {kind} --{kind} onnx:h.onnx --{kind}-cost 0.2")
    assert "it is for" in laggard.refusal(f"{flags} parity --parity onnx:h.onnx --group 5")
    assert helped["mse"] < 0.7 * laggard.json(f"{flags} uncoded")["mse"]
