"""run, Cluster and their asyncio forms."""

import asyncio
import gc
import signal
import subprocess
import sys
import threading
import traceback
from concurrent.futures import CancelledError, ThreadPoolExecutor
from datetime import timedelta

import numpy as np
import pytest

import laggard as lg

X = np.linspace(-3, 3, 24).reshape(8, 3)


def xsinx(x):
    return x * np.sin(x)


@pytest.mark.parametrize("scheme", ["hedge", "letcc", "kriging"])
def test_rounds_are_the_programs_for_the_same_seed(laggard, scheme):
    np.save("x.npy", X)
    figures = laggard.json(
        f"run --workload xsinx --input x.npy --output y.npy --points 8 --rounds 3 --scheme {scheme}"
        " --workers 30 --delay pareto:5ms,1.5 --drop 0.2 --deadline 12ms --seed 7"
    )
    with lg.Cluster(workers=30, delay="pareto:5ms,1.5", drop=0.2, seed=7, scheme=scheme) as cluster:
        outcomes = [cluster.run(xsinx, X, deadline=timedelta(milliseconds=12)) for _ in range(3)]
    outputs = np.concatenate([outcome.outputs for outcome in outcomes])
    np.testing.assert_allclose(outputs, np.load("y.npy"), atol=1e-7)
    assert np.mean([len(one.arrived) for one in outcomes]) == pytest.approx(figures["arrived_mean"])
    mean_latency = np.mean([one.latency for one in outcomes])
    assert 1000 * mean_latency == pytest.approx(figures["latency_ms"]["mean"])


def test_a_batched_f_gets_one_call_and_keeps_shapes_and_dtype():
    calls = []

    def f(batch):
        calls.append((batch.shape, batch.dtype))
        return batch.sum(axis=2)

    outcome = lg.run(f, np.ones((4, 2, 3), np.float32), batched=True, workers=50)
    assert calls == [((50, 2, 3), np.float32)]
    assert outcome.outputs.dtype == np.float32
    np.testing.assert_allclose(outcome.outputs, np.full((4, 2), 3), rtol=1e-6)


@pytest.mark.parametrize("clock", ["virtual", "wall"])
def test_more_inputs_than_workers_go_in_batches(clock):
    outcome = lg.run(
        np.exp,
        X,
        scheme="uncoded",
        workers=2,
        grain=3,
        balance="dynamic",
        clock=clock,
        deadline="1min",
    )
    np.testing.assert_array_equal(outcome.outputs, np.exp(X))


def test_an_exception_makes_a_straggler_and_all_of_them_are_raised():
    def picky(x):
        if x > 2:
            raise KeyError(x)
        return x

    outcome = lg.run(picky, [1, 2, 3], scheme="uncoded", workers=3)
    assert outcome.status == ["exact", "exact", "missing"]
    assert [(one.task, type(one.exception)) for one in outcome.failed] == [(2, KeyError)]
    with pytest.raises(KeyError) as caught:
        lg.run(picky, [5, 6], deadline="20ms")
    assert "picky" in "".join(traceback.format_tb(caught.tb))
    with pytest.raises(lg.InputError, match="real numbers"):
        lg.run(lambda x: None, X)


def test_a_round_with_no_reply_has_no_answer():
    outcome = lg.run(np.sin, X, drop=1)
    assert np.isnan(outcome.outputs).all() and outcome.status == ["missing"] * 8


def test_an_outcome_says_how_much_work_it_took():
    assert lg.run(np.sin, X, scheme="replicate", workers=10).work_per_input == 10 / 8
    assert lg.run(np.sin, X, scheme="uncoded", workers=2, grain=3).work_per_input == 1


def test_labels_and_a_metric_score_a_round():
    labels = [2] * 6 + [0] * 2
    outcome = lg.run(np.exp, X, scheme="uncoded", labels=labels, metric=lambda y, t: t.sum())
    assert outcome.scores == {"mse": 0, "agreement": 1, "accuracy": 0.75, "metric": 12}


def test_stuck_stragglers_hold_up_neither_their_round_nor_the_next():
    release = threading.Event()

    def f(x):
        return release.wait() if x > 0 else x

    with lg.Cluster(
        workers=2, delay="const:0", clock="wall", threads=2, scheme="uncoded"
    ) as cluster:
        for _ in range(5):
            outcome = cluster.run(f, [-1, 1], wait_for=1, deadline="1min")
            assert outcome.status == ["exact", "missing"]
    release.set()


def test_rounds_can_be_awaited_together_and_cancelled():
    release = threading.Event()

    async def main():
        with lg.Cluster(workers=8, clock="wall", scheme="uncoded", deadline="1h") as cluster:
            stuck = asyncio.create_task(cluster.run_async(lambda x: release.wait(), [1]))
            await asyncio.sleep(0)
            stuck.cancel()
            outcomes = await asyncio.gather(*(cluster.run_async(np.sin, X + i) for i in range(3)))
            return stuck.cancelled(), outcomes, await lg.run_async(np.cos, X, scheme="replicate")

    cancelled, outcomes, last = asyncio.run(main())
    release.set()
    assert cancelled
    for i, outcome in enumerate(outcomes):
        np.testing.assert_array_equal(outcome.outputs, np.sin(X + i))
    np.testing.assert_array_equal(last.outputs, np.cos(X))


def test_what_would_hang_is_an_error():
    with lg.Cluster(workers=2) as cluster, pytest.raises(RuntimeError, match="same cluster"):
        cluster.run(lambda x: cluster.run(np.sin, [x]), [1])
    with pytest.raises(RuntimeError, match="StopIteration"):
        asyncio.run(lg.run_async(lambda x: next(iter([])), [1]))


def test_an_executor_that_blocks_does_not_hold_up_the_answer():
    release = threading.Event()

    class Blocked(ThreadPoolExecutor):
        def submit(self, *call):
            release.wait()
            return super().submit(*call)

    assert lg.run(np.sin, X, executor=Blocked(), deadline="20ms").stop_reason == "deadline"
    release.set()


def test_a_forgotten_cluster_takes_its_threads_with_it():
    before = set(threading.enumerate())
    cluster = lg.Cluster()
    # A pool of another test may be starting a thread just now.
    threads = {one for one in set(threading.enumerate()) - before if one.name == "laggard"}
    cluster.run(np.sin, X)
    del cluster
    gc.collect()
    for thread in threads:
        thread.join(60)
    assert len(threads) == 2 and not any(thread.is_alive() for thread in threads)


def python(script):
    start = "import laggard, numpy, sys, time\n"
    command = [sys.executable, "-u", "-c", start + script]
    return subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True)


@pytest.mark.parametrize("library", ["numpy", "torch"])
def test_the_interpreter_exits_cleanly_under_running_stragglers(library):
    pytest.importorskip(library)
    process = python(
        f"from {library} import ones\n"
        "def f(x):\n"
        "    while True: ones((99, 99)) @ ones((99, 99))\n"
        "cluster = laggard.Cluster(clock='wall', workers=4)\n"
        "print(cluster.run(f, [1, 2], deadline='50ms').stop_reason)"
    )
    assert process.communicate(timeout=60) == ("deadline\n", "") and process.returncode == 0


@pytest.mark.parametrize(
    "call",
    [
        "run(lambda x: print('in') or time.sleep(600), [1], workers=1, deadline='1h')",
        "run(lambda x: print() or time.sleep(600), [1], workers=1, deadline='1h', clock='wall')",
        "sweep(lambda x: x > 1 and print('in') or x, [1, 2], rounds=100_000, scheme='uncoded')",
    ],
)
def test_ctrl_c_interrupts(call):
    process = python(f"try: laggard.{call}\nexcept KeyboardInterrupt: sys.exit(42)")
    process.stdout.readline()
    process.send_signal(signal.SIGINT)
    assert process.communicate(timeout=60)[1] == "" and process.returncode == 42


def test_none_stands_for_the_default():
    assert lg.run(np.sin, np.arange(30), scheme=None, points=None).outputs.shape == (30,)
    code = lg.code("letcc", workers=24)
    assert len(lg.run(np.sin, X, scheme=code, workers=None).arrived) == 24
    with lg.Cluster(deadline="3ms") as cluster:
        assert cluster.run(np.sin, X, deadline=None).stop_reason == "deadline"


def test_an_outcome_can_be_found_in_a_list():
    outcomes = [lg.run(np.sin, X) for _ in range(2)]
    assert outcomes.index(outcomes[1]) == 1


def test_a_warning_points_at_the_callers_line():
    with pytest.warns(UserWarning) as caught, lg.Cluster() as cluster:
        lg.run(np.sin, X, scheme="bacc", lambda_dec=1)
        cluster.run(np.sin, X, scheme="bacc", lambda_dec=1)
        lg.code("bacc", lambda_dec=1)
    assert [warning.filename for warning in caught] == [__file__] * 3


def test_mistakes_are_named():
    with pytest.raises(TypeError, match="did you mean deadline"):
        lg.run(np.sin, X, dedline="1s")
    with pytest.raises(lg.InputError, match="unit"):
        lg.run(np.sin, X, deadline=0.02)
    with pytest.warns(UserWarning, match="bacc takes no notice of lambda_dec"):
        lg.run(np.sin, X, scheme="bacc", lambda_dec=1)
    with lg.Cluster() as cluster:
        with pytest.raises(lg.InputError, match="wait-for"):
            cluster.run(np.sin, X, wait_for=1000)
        assert cluster.run(np.sin, X).stop_reason == "all"
    with pytest.raises(RuntimeError, match="closed"):
        cluster.run(np.sin, X)


def test_a_cancellation_that_f_raises_is_not_taken_for_the_callers_and_is_not_lost():
    def f(_):
        raise CancelledError("the upstream call timed out")

    with pytest.raises(RuntimeError, match="cancelled the call") as raised:
        lg.run(f, [1.0], scheme="uncoded")
    assert raised.value.__cause__.args == ("the upstream call timed out",)
