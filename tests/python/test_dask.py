"""Dask's executor, with a scheduler on loopback."""

import gc
import os
import signal
import subprocess
import sys
import textwrap
import time
import weakref

import distributed
import numpy as np
import pytest

import laggard as lg

LOOPBACK = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"}


def large_model():
    """Its class is local, so Dask sends it by value. Each copy of it tells itself apart."""

    class Model:
        def __init__(self):
            self.weights = np.ones(100_000)

        def __setstate__(self, state):
            vars(self).update(state, copy=int.from_bytes(os.urandom(4), "big"))

        def __call__(self, x):
            return [x * self.weights[0], self.copy]

    return Model()


@pytest.fixture
def client():
    with (
        distributed.LocalCluster(n_workers=2, threads_per_worker=2, **LOOPBACK) as dask,
        distributed.Client(dask) as client,
    ):
        yield client


def test_a_call_that_raised_is_forgotten_with_its_input(client):
    class Thing:
        pass

    def new():
        alive.add(thing := Thing())
        return thing

    def f(_):
        raise KeyError("no such user")

    alive = weakref.WeakSet()
    with lg.Cluster(executor=client.get_executor(pure=False), workers=4) as cluster:
        with cluster.stream(f, scheme="uncoded", deadline="1min") as stream:
            assert all(type(stream.submit(new()).exception()) is KeyError for _ in range(5))
        with pytest.raises(KeyError, match="no such user") as raised:
            cluster.run(f, [new()], scheme="uncoded", deadline="1min")
        assert raised.traceback[-1].name == "f"
        del raised
        until = time.monotonic() + 30
        while (alive or client.futures) and time.monotonic() < until:
            gc.collect()
            time.sleep(0.01)
        assert (len(alive), len(client.futures)) == (0, 0)


def test_a_large_f_goes_to_each_worker_once_and_again_when_it_changes(client, monkeypatch):
    model, x = large_model(), np.arange(40.0)
    options = {"scheme": "uncoded", "workers": 40, "deadline": "1min"}

    def copies_used(factor):
        outcome = lg.run(model, x, executor=client.get_executor(pure=False), **options)
        np.testing.assert_array_equal(outcome.outputs[:, 0], factor * x)
        return set(outcome.outputs[:, 1])

    def run(*arguments, workers):
        uploads.extend(workers)
        return distributed.Client.run(client, *arguments, workers=workers)

    uploads = []
    monkeypatch.setattr(client, "run", run)
    first = copies_used(1) | copies_used(1)
    assert len(first) <= 2 and len(uploads) == len(set(uploads)) <= 2
    model.weights[0] = 3
    assert not first & copies_used(3)
    client.restart()
    assert len(copies_used(3)) <= 2 and len(uploads) <= 6
    # Tasks go to the scheduler by this stream. With the model, one round's would be 40 times it.
    assert client.scheduler_comm.byte_count < 10 * model.weights.nbytes


@pytest.mark.parametrize("size", [10, 100_000])
def test_every_round_sees_the_model_as_it_is_then(client, size):
    class Model:
        factor = 1
        weights = np.ones(size)

    model, executor = Model(), client.get_executor(pure=False)

    def f(x):
        return x * model.factor * model.weights[0]

    with lg.Cluster(executor=executor, workers=8, scheme="uncoded", deadline="1min") as cluster:
        for Model.factor in (1, 2, 1, 2, 1):
            assert list(cluster.run(f, np.ones(8)).outputs) == [Model.factor] * 8


def test_a_worker_that_hangs_does_not_keep_a_large_f_from_the_others(client):
    victim = min(client.run(os.getpid).values())
    os.kill(victim, signal.SIGSTOP)
    try:
        executor = client.get_executor(pure=False)
        options = {"scheme": "replicate", "workers": 12, "wait_for": 1, "deadline": "25s"}
        outcome = lg.run(large_model(), [5], executor=executor, **options)
    finally:
        os.kill(victim, signal.SIGCONT)
    assert outcome.outputs[0, 0] == 5


def test_run_async_shares_a_loop_with_the_client_and_leaves_a_straggler_behind():
    script = f"""
        import asyncio, logging, os, time, distributed, laggard

        def f(x):
            time.sleep(600 * x)
            return x + 1

        async def main():
            client = await distributed.Client(
                asynchronous=True, processes=False, n_workers=1, threads_per_worker=2,
                protocol="tcp", silence_logs=logging.CRITICAL, **{LOOPBACK})
            outcome = await laggard.run_async(
                f, [0, 1], scheme="uncoded", wait_for=1, deadline="1min",
                executor=client.get_executor(pure=False))
            print(outcome.outputs, flush=True)
            os._exit(0)

        asyncio.run(main())
    """
    command = [sys.executable, "-c", textwrap.dedent(script)]
    result = subprocess.run(command, capture_output=True, text=True, timeout=90, check=False)
    assert result.stdout == "[ 1. nan]\n", result.stderr


def test_a_stream_hedges_a_call_that_stalls(client, tmp_path):
    def f(x):
        if x == 3 and not (tmp_path / "stalled").exists():
            (tmp_path / "stalled").touch()
            distributed.Event("over").wait()
        return 2 * x

    with (
        lg.Cluster(executor=client.get_executor(pure=False), workers=4) as cluster,
        cluster.stream(f, hedge_after="200ms", deadline="1min") as stream,
    ):
        outputs = [stream.submit(x).result().output for x in range(10)]
    distributed.Event("over").set()
    assert outputs == list(range(0, 20, 2)) and (tmp_path / "stalled").exists()


def test_training_sends_each_subset_to_its_own_workers(client):
    def gradient(w, x):
        return w - x.mean(axis=0)

    x = np.arange(40.0).reshape(20, 2)
    options = {"weights": np.zeros(2), "step": 0.5, "iterations": 5, "workers": 4}
    training = lg.train(gradient, x, executor=client.get_executor(pure=False), **options)
    np.testing.assert_allclose(training.weights, x.mean(axis=0) * (1 - 0.5**5))


@pytest.mark.parametrize("pause", [0, 0.5], ids=["one", "all"])
def test_training_goes_on_when_workers_die_with_their_subsets(client, tmp_path, pause):
    def gradient(w, x):
        if w[0] > 10 and not (tmp_path / "died").exists():
            time.sleep(pause)
            (tmp_path / "died").touch()
            os._exit(1)
        return w - x.mean(axis=0)

    x = np.arange(40.0).reshape(20, 2)
    options = {"weights": np.zeros(2), "step": 0.5, "iterations": 5, "workers": 4}
    training = lg.train(
        gradient, x, scheme="uncoded", executor=client.get_executor(pure=False), **options
    )
    assert (tmp_path / "died").exists()
    np.testing.assert_allclose(training.weights, x.mean(axis=0) * (1 - 0.5**5))
