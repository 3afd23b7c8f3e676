"""tools/train_lenet5.py, and the program's use of what it writes."""

import gzip
import os
import runpy
import struct
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from numpy.typing import NDArray

torch = pytest.importorskip("torch")

SCRIPT = Path(__file__).resolve().parents[2] / "tools" / "train_lenet5.py"
IMAGES = np.random.default_rng(1).integers(0, 256, (80, 28, 28), dtype=np.uint8)
LABELS = (np.arange(80) % 10).astype(np.uint8)


def idx(values: NDArray[np.uint8]) -> bytes:
    header = struct.pack(f">3sB{values.ndim}I", b"\0\0\x08", values.ndim, *values.shape)
    return header + values.tobytes()


@pytest.fixture(autouse=True)
def data_set(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    (tmp_path / "images.gz").write_bytes(gzip.compress(idx(IMAGES)))
    (tmp_path / "labels").write_bytes(idx(LABELS))
    monkeypatch.chdir(tmp_path)


def train(flags: str) -> subprocess.CompletedProcess[str]:
    arguments = f"--train images.gz labels --hold-out 16 --epochs 2 --output w {flags}".split()
    return subprocess.run([sys.executable, SCRIPT, *arguments], capture_output=True, text=True)


@pytest.mark.parametrize("activation", ["tanh", "relu"])
def test_laggard_gives_the_logits_of_the_trained_network(activation: str) -> None:
    train(f"--activation {activation} --export held.gz held_labels").check_returncode()
    command = (
        "run --workload lenet5 --weights w --input held.gz --scheme bacc --points 1 --workers 2 "
        "--delay const:1ms --output y.npy"
    )
    subprocess.run([os.environ["LAGGARD"], *command.split()], check=True)

    network = runpy.run_path(str(SCRIPT))["lenet5"](activation)
    parameters = torch.tensor(np.fromfile("w", "<f4", offset=16))
    torch.nn.utils.vector_to_parameters(parameters, network.parameters())
    padded = np.pad(IMAGES[-16:, None] / 255, [(0, 0), (0, 0), (2, 2), (2, 2)])
    expected = network(torch.tensor(padded).float()).detach().numpy()
    np.testing.assert_allclose(np.load("y.npy"), expected, rtol=0, atol=1e-4)


def test_a_seed_fixes_every_output() -> None:
    for run in "ab":
        train(f"--output {run} --export {run}.gz {run}.idx --export-count 5").check_returncode()
    assert Path("a").read_bytes() == Path("b").read_bytes()
    assert Path("a.gz").read_bytes() == Path("b.gz").read_bytes()
    assert gzip.decompress(Path("a.gz").read_bytes()) == idx(IMAGES[64:69])
    assert Path("a.idx").read_bytes() == idx(LABELS[64:69])


@pytest.mark.parametrize(
    ("flags", "labels", "cause"),
    [
        pytest.param("", idx(LABELS)[:-1], "holds 79 values", id="cut off"),
        pytest.param("", idx(LABELS[1:]), "a label for each of the 80 images", id="too few"),
        pytest.param("", idx(np.full_like(LABELS, 10)), "has the label 10", id="eleventh class"),
        pytest.param("--hold-out 80", idx(LABELS), "leaves none", id="all held out"),
        pytest.param("--export x labels", idx(LABELS), "named twice", id="input as output"),
    ],
)
def test_bad_input_is_refused_with_its_cause(flags: str, labels: bytes, cause: str) -> None:
    Path("labels").write_bytes(labels)
    result = train(flags)
    assert result.returncode == 2
    assert cause in result.stderr
    assert not Path("w").exists()
