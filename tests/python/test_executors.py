"""Real worker processes, all on loopback."""

import multiprocessing
import os
import shutil
import signal
import subprocess
import sys
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import distributed
import numpy as np
import pytest

import laggard as lg

X = np.linspace(0, 1, 4)


def test_a_process_pool_computes_and_its_latencies_replay(laggard):
    with ProcessPoolExecutor(2, multiprocessing.get_context("spawn")) as pool:
        outcome = lg.run(np.sin, X, executor=pool, workers=20, deadline="1min")
        with pytest.raises(Exception, match=r"[Pp]ickle|local"):
            lg.run(lambda x: x, X, executor=pool, workers=2, deadline="1min")
    np.testing.assert_allclose(outcome.outputs, np.sin(X), atol=1e-3)
    assert (outcome.clock, len(outcome.arrived)) == ("wall", 20)

    lg.save_trace("t.csv", outcome)
    took = [task.ended - task.started for task in outcome.timeline]
    replay = laggard.json("run --workload xsinx --delay trace:t.csv --deadline 1h --workers 500")
    assert replay["latency_ms"]["max"] == pytest.approx(1000 * max(took), abs=1e-5)


def test_an_executor_that_is_shut_down_is_told():
    pool = ProcessPoolExecutor(1)
    pool.shutdown()
    with pytest.raises(RuntimeError, match="shutdown"):
        lg.run(np.sin, X, executor=pool, deadline="1min")


@pytest.mark.parametrize("blow", [signal.SIGSTOP, signal.SIGKILL], ids=["stopped", "killed"])
def test_a_round_outlives_a_dask_worker(blow):
    addresses = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"}
    with (
        distributed.LocalCluster(n_workers=2, threads_per_worker=1, **addresses) as dask,
        distributed.Client(dask) as client,
        lg.Cluster(executor=client.get_executor(pure=False), workers=24) as cluster,
    ):
        victim = min(client.run(os.getpid).values())

        def f(x, strike=True):
            if strike and os.getpid() == victim:
                os.kill(victim, blow)
            return 2 * x + 1

        try:
            first = cluster.run(f, X, deadline="3s")
            assert process_state(victim) in ("T" if blow == signal.SIGSTOP else "ZX")
            second = cluster.run(lambda x: f(x, strike=False), X, deadline="3s")
        finally:
            if process_state(victim) == "T":
                os.kill(victim, signal.SIGKILL)

    # Dask sends a dead worker's tasks elsewhere, but waits for a stopped one.
    if blow == signal.SIGSTOP:
        assert first.stop_reason == "deadline" and len(first.arrived) < 24
    for outcome in (first, second):
        np.testing.assert_allclose(outcome.outputs, 2 * X + 1, atol=0.5)


def process_state(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[0]
    except FileNotFoundError:
        return "X"


def test_mpi_ranks_compute(tmp_path):
    script = tmp_path / "mpi.py"
    script.write_text(
        "import laggard\n"
        "from mpi4py import MPI\n"
        "from mpi4py.futures import MPIPoolExecutor\n"
        "def f(x): return [x * x, MPI.COMM_WORLD.rank]\n"
        "if __name__ == '__main__':\n"
        "    with MPIPoolExecutor() as pool:\n"
        "        done = laggard.run(f, range(8), executor=pool, scheme='uncoded', deadline='1h')\n"
        "    y = done.outputs\n"
        "    print(int(y[:, 0].sum()), y[:, 1].min() > 0)\n"
    )
    open_mpi_on_loopback = {
        "OMPI_ALLOW_RUN_AS_ROOT": "1",
        "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": "1",
        "OMPI_MCA_rmaps_base_oversubscribe": "1",
        "OMPI_MCA_btl": "self,vader",
        "OMPI_MCA_oob_tcp_if_include": "lo",
    }
    result = subprocess.run(
        [shutil.which("mpiexec"), "-n", "3", sys.executable, "-m", "mpi4py.futures", script],
        env={**os.environ, **open_mpi_on_loopback},
        capture_output=True,
        text=True,
        timeout=120,
        check=False,
    )
    assert result.stdout == "140 True\n", result.stderr
