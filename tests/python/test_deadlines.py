"""Deadlines hold, and rounds stay whole, whatever else is slow, cancelled or interrupted.

What is slow here waits for an event that is set only after the checks, so no test is timed.
"""

import asyncio
import threading
import time
from concurrent.futures import Executor, Future, ThreadPoolExecutor

import numpy as np
import pytest

import laggard as lg

X = np.arange(4.0)


def same(x):
    return x


@pytest.fixture
def gate():
    """Calling it blocks until the test is over."""

    class Gate:
        reached, opened = threading.Event(), threading.Event()

        def __call__(self, *_):
            self.reached.set()
            assert self.opened.wait(120)

    yield Gate()
    Gate.opened.set()


class Stuck:
    base = "replicate"

    def __init__(self, gate, stage):
        self.gate, self.stage = gate, stage

    def encode(self, x, workers):
        if self.stage == "encode":
            self.gate()
        return np.resize(x, workers)

    def decode(self, replies, arrived, points):
        self.gate()
        return np.zeros(points)


def test_run_returns_at_its_deadline_while_its_encoder_is_stuck(gate):
    began = time.monotonic()
    outcome = lg.run(same, X, scheme=Stuck(gate, "encode"), clock="wall", deadline="20ms")
    assert (outcome.stop_reason, outcome.status) == ("deadline", ["missing"] * 4)
    assert 0.02 <= outcome.latency <= time.monotonic() - began


@pytest.mark.parametrize("stage", ["encode", "decode"])
def test_a_round_is_answered_while_another_is_stuck_in_its_code(gate, stage):
    with lg.Cluster(workers=8, clock="wall", delay="const:1ms", deadline="1min") as cluster:
        options = {"scheme": Stuck(gate, stage)}
        other = threading.Thread(target=cluster.run, args=(same, X), kwargs=options)
        other.start()
        assert gate.reached.wait(60)
        assert list(cluster.run(same, X, scheme="uncoded").outputs) == list(X)
        assert other.is_alive()
        gate.opened.set()
        other.join()


def test_an_encoder_that_outlasts_its_rounds_takes_only_two_threads(gate):
    calls = []
    stuck = Stuck(lambda: calls.append(1) or gate(), "encode")
    with lg.Cluster(workers=8, clock="wall", delay="const:0") as cluster:
        for _ in range(20):
            assert cluster.run(same, X, scheme=stuck, deadline="5ms").stop_reason == "deadline"
        assert cluster.run(same, X, scheme="uncoded", deadline="1min").status == ["exact"] * 4
        assert len(calls) <= 2
        gate.opened.set()


def test_an_executor_that_is_slow_to_cancel_delays_no_round(gate):
    class SlowToCancel(Executor):
        def submit(self, f, x):
            future = Future()
            if x < 0:
                future.add_done_callback(gate)
            else:
                future.set_result(f(x))
            return future

    options = {"scheme": "uncoded", "wait_for": 1, "deadline": "1min"}
    assert lg.run(same, [1, -1, -1], executor=SlowToCancel(), workers=3, **options).outputs[0] == 1
    with lg.Cluster(executor=SlowToCancel(), workers=40, **options) as cluster:
        for first in range(12):
            assert cluster.run(same, [-1] * 20 + [first]).outputs[-1] == first
    assert gate.reached.wait(60)


def test_latency_counts_the_time_for_which_the_callers_loop_was_busy():
    async def main():
        pending = asyncio.create_task(lg.run_async(same, X, clock="wall", delay="const:0"))
        await asyncio.sleep(0)
        time.sleep(0.3)
        return await pending

    assert asyncio.run(main()).latency >= 0.3


def test_overlapping_rounds_take_idle_workers():
    everyone = threading.Barrier(8, timeout=60)

    async def main(cluster):
        rounds = (cluster.run_async(lambda x: everyone.wait(), [i]) for i in range(8))
        return await asyncio.gather(*rounds)

    with (
        ThreadPoolExecutor(8) as pool,
        lg.Cluster(executor=pool, workers=8, scheme="uncoded", deadline="2min") as cluster,
    ):
        outcomes = asyncio.run(main(cluster))
    assert sorted(outcome.timeline[0].worker for outcome in outcomes) == list(range(8))


def test_calls_that_the_executor_cancels_do_not_cancel_the_caller():
    class Cancelling(Executor):
        def submit(self, f, x):
            future = Future()
            future.cancel()
            return future

    with pytest.raises(RuntimeError, match="executor cancelled"):
        asyncio.run(lg.run_async(same, X, workers=5, executor=Cancelling(), deadline="1min"))


def test_cancelling_auto_stops_its_pilot(gate):
    calls = []

    def f(x):
        calls.append(x)
        if len(calls) == 50:
            gate()
        return np.sin(x)

    async def main():
        pending = asyncio.create_task(lg.run_async(f, X, scheme="auto", workers=20))
        await asyncio.to_thread(gate.reached.wait, 60)
        pending.cancel()
        await asyncio.wait([pending])
        gate.opened.set()
        return pending.cancelled()

    assert asyncio.run(main())  # which waits for the pilot's thread
    assert len(calls) < 200


def test_a_cluster_runs_a_pilot_once_for_each_function():
    class Model:
        calls = 0

        def predict(self, batch):
            self.calls += 1
            return np.sin(batch)

    first, second = Model(), Model()
    with lg.Cluster(scheme="auto", workers=8) as cluster:
        cluster.run(first.predict, X, batched=True)
        after_pilot = first.calls
        cluster.run(first.predict, X + 1, batched=True)
        cluster.run(second.predict, X, batched=True)
    assert first.calls == after_pilot + 1 and second.calls == after_pilot > 100
