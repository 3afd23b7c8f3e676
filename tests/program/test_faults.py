"""Full disks, closed pipes, unwritable paths, and headers that claim too much."""

import gzip
import io
import os
import resource
import struct
from pathlib import Path

import numpy as np
import pytest

RUN = "run --workload xsinx --points 4 --workers 12 --rounds 30"
TRAIN = "train --input table.csv --workers 4 --iterations 5"
ENCODE = "encode --workers 12 --input x.npy"

# Each ends in the flag that takes the file's name.
FILE_WRITERS = [
    (f"{RUN} --output", "y.npy"),
    (f"{RUN} --output", "y.csv"),
    (f"{RUN} --record", "rounds.csv"),
    (f"{RUN} --trace-out", "trace.json"),
    (f"{TRAIN} --output", "weights.npy"),
    (f"{TRAIN} --record", "iterations.csv"),
    (f"{TRAIN} --trace-out", "trace.json"),
    (f"{ENCODE} --output", "coded.npy"),
    ("decode --points 2 --input x.npy --output", "y.npy"),
]
DIRECTORY_WRITERS = [
    "sweep scenario.toml --out",
    "scale --workload xsinx --points 8 --threads 1 --workers 2 --out",
    "plan round --points 2 --max-workers 4 --delay exp:1ms --target-p99 50ms --out",
]
RESULTS = ["report.html", "results.csv", "results.json"]
EARLIER = "an earlier result"


def named(value):
    return " ".join(value.split()[:1] + value.split()[1:][-1:])


each_file_writer = pytest.mark.parametrize(("command", "name"), FILE_WRITERS, ids=named)
each_directory_writer = pytest.mark.parametrize("command", DIRECTORY_WRITERS, ids=named)


@pytest.fixture(autouse=True)
def inputs(laggard):
    np.save("x.npy", np.arange(8.0).reshape(4, 2))
    rows = (f"{i % 7},{i % 5},{i % 2}\n" for i in range(60))
    Path("table.csv").write_text("a,b,label\n" + "".join(rows))
    Path("scenario.toml").write_text(
        'workload = "xsinx"\npoints = 4\nworkers = [8, 12]\nrounds = 10\n'
    )


@pytest.fixture
def closed_pipe():
    reading, writing = os.pipe()
    os.close(reading)
    yield writing
    os.close(writing)


def ulimit(kind, size):
    return lambda: resource.setrlimit(kind, (size, size))


def error_of(laggard, arguments, status=1, **options):
    process = laggard.start(arguments, **options)
    _, errors = process.communicate(timeout=600)
    assert process.returncode == status, errors
    return errors.splitlines()[-1]


def leave_earlier(*names):
    Path("out").mkdir()
    for name in names:
        Path("out", name).write_text(EARLIER)


def assert_only_earlier(*names):
    files = {path.name: path.read_text() for path in Path("out").iterdir() if path.is_file()}
    assert files == dict.fromkeys(names, EARLIER)
    assert not list(Path().rglob("*.tmp"))


@each_file_writer
def test_a_disk_that_fills_up_leaves_the_earlier_file(laggard, command, name):
    leave_earlier(name)
    error = error_of(laggard, f"{command} out/{name}", preexec_fn=ulimit(resource.RLIMIT_FSIZE, 99))
    assert error == f"laggard: error: cannot write out/{name}: File too large"
    assert_only_earlier(name)


@each_directory_writer
@pytest.mark.parametrize("room", [99, 100_000], ids=["for nothing", "for all but the report"])
def test_a_disk_that_fills_up_leaves_all_the_earlier_results(laggard, command, room):
    leave_earlier(*RESULTS)
    error = error_of(laggard, f"{command} out", preexec_fn=ulimit(resource.RLIMIT_FSIZE, room))
    assert "cannot write out/" in error and error.endswith("File too large")
    assert_only_earlier(*RESULTS)


@each_file_writer
def test_a_full_device_is_reported(laggard, command, name):
    Path(name).symlink_to("/dev/full")
    error = error_of(laggard, f"{command} {name}")
    assert error.endswith(f"cannot write {name}: No space left on device")


@each_file_writer
def test_a_closed_pipe_is_reported(laggard, closed_pipe, command, name):
    Path(name).symlink_to(f"/dev/fd/{closed_pipe}")
    error = error_of(laggard, f"{command} {name}", pass_fds=[closed_pipe])
    assert error.endswith(f"cannot write {name}: Broken pipe")


@pytest.mark.parametrize(
    "command",
    [f"{RUN} --record r.csv", f"{TRAIN} --json", f"{ENCODE} --output c.npy --json", "run --help"]
    + [f"{command} out" for command in DIRECTORY_WRITERS],
    ids=named,
)
def test_a_standard_output_that_takes_nothing_is_reported(laggard, closed_pipe, command):
    error = error_of(laggard, command, stdout=closed_pipe)
    assert error.endswith("cannot write to standard output: Broken pipe")
    with open("/dev/full", "w") as full:
        error = error_of(laggard, command, stdout=full)
    assert error.endswith("cannot write to standard output: No space left on device")
    assert not list(Path().rglob("*.tmp"))


@each_file_writer
def test_an_unwritable_file_is_refused_before_the_work(laggard, command, name):
    Path("out", name).mkdir(parents=True)
    assert "it is a directory" in laggard.refusal(f"{command} out/{name}")
    assert "its directory does not exist" in laggard.refusal(f"{command} nowhere/{name}")
    assert f"cannot write x.npy/{name}" in laggard.refusal(f"{command} x.npy/{name}")


@each_directory_writer
def test_an_unwritable_directory_is_refused_before_the_work(laggard, command):
    assert "cannot make the directory 'x.npy/out'" in laggard.refusal(f"{command} x.npy/out")
    leave_earlier("results.json")
    Path("out/report.html").mkdir()
    assert "cannot write out/report.html" in laggard.refusal(f"{command} out")
    assert_only_earlier("results.json")


def npy_claiming(*shape):
    file = io.BytesIO()
    header = {"descr": "<f8", "fortran_order": False, "shape": shape}
    np.lib.format.write_array_header_1_0(file, header)
    return file.getvalue() + bytes(64)


def idx_claiming(*shape):
    return struct.pack(f">4B{len(shape)}I", 0, 0, 8, len(shape), *shape) + bytes(64)


HUGE = {
    "npy": (npy_claiming(10**6, 10**6), "cut off"),
    "npy whose size wraps around": (npy_claiming(2**61 + 1, 8), "cut off"),
    "npy with a long header": (b"\x93NUMPY\2\0\xff\xff\xff\xff{", "cut off"),
    "idx": (idx_claiming(2**32 - 1, 28, 28), "cut off"),
    "gzipped npy": (gzip.compress(npy_claiming(10**6, 10**6)), "cut off"),
    "gzip with a false length": (gzip.compress(b"1,2\n")[:-4] + b"\xff" * 4, "damaged"),
    "gzip that holds too much": (gzip.compress(bytes(2**20)) * 2000, "--max-memory"),
}


def refusal_in_little_memory(laggard, arguments):
    return error_of(laggard, arguments, status=2, preexec_fn=ulimit(resource.RLIMIT_AS, 400 << 20))


@pytest.mark.parametrize("kind", HUGE)
@pytest.mark.parametrize(
    "command",
    [
        "run --workload xsinx --input ",
        "run --workload lenet5 --input ",
        "run --workload xsinx --delay trace:",
        "encode --workers 12 --output c.npy --input ",
        "train --labels x.npy --input ",
    ],
    ids=["run", "lenet5", "trace", "encode", "train"],
)
def test_a_huge_claim_is_refused_and_never_allocated(laggard, command, kind):
    content, cause = HUGE[kind]
    Path("huge").write_bytes(content)
    error = refusal_in_little_memory(laggard, f"{command}huge")
    assert "huge" in error and cause in error


def test_a_huge_libsvm_index_is_refused_and_never_allocated(laggard):
    Path("huge").write_text("+1 1:1\n-1 2000000000:1\n")
    error = refusal_in_little_memory(laggard, "train --input huge")
    assert "huge, line 2" in error and "--max-memory" in error
