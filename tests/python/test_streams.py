"""Streams of single requests. No test depends on how long anything takes."""

import asyncio
import collections
import contextlib
import gc
import itertools
import os
import threading
import time
import weakref
from concurrent.futures import CancelledError, ProcessPoolExecutor, ThreadPoolExecutor

import numpy as np
import pandas as pd
import pytest

import laggard as lg

LONG = {"deadline": "1min"}


@pytest.fixture
def release():
    """An event for calls that hang. It is set when the test ends."""
    event = threading.Event()
    yield event
    event.set()


@pytest.fixture
def cluster():
    pool = ThreadPoolExecutor(4)
    with lg.Cluster(executor=pool, workers=4) as cluster:
        yield cluster
    pool.shutdown(wait=False)


@pytest.mark.parametrize("scheme", ["uncoded", "replicate", "hedge"])
def test_each_request_gets_its_own_answer_whatever_its_kind(cluster, scheme):
    inputs = [2**63 + 1, "text", {"id": 7}, None, *range(200)]
    with cluster.stream(lambda x: [x], scheme=scheme, **LONG) as stream:
        futures = [stream.submit(x) for x in inputs]
    assert [one.result(0).output for one in futures] == [[x] for x in inputs]
    assert {one.result().status for one in futures} == {"exact"}
    stats = stream.stats()
    assert (stats.open, stats.exact, stats.missing) == (0, len(inputs), 0)


def test_many_threads_and_coroutines_share_a_stream(cluster):
    async def ask(stream, first):
        answers = await asyncio.gather(*map(stream.submit_async, range(first, first + 100)))
        return [answer.output for answer in answers]

    with cluster.stream(lambda x: -x, **LONG) as stream, ThreadPoolExecutor(4) as callers:
        outputs = callers.map(lambda first: asyncio.run(ask(stream, first)), range(0, 400, 100))
        assert [y for part in outputs for y in part] == [-x for x in range(400)]


def test_a_request_keeps_its_own_copy_of_the_input(cluster, release):
    def f(x):
        release.wait()
        return x.sum()

    buffer, futures = np.zeros(3), []
    with cluster.stream(f, **LONG) as stream:
        for value in range(8):
            buffer[:] = value
            futures.append(stream.submit(buffer))
        release.set()
    assert [one.result().output for one in futures] == list(range(0, 24, 3))


def test_a_hedge_answers_for_a_call_that_hangs_and_one_that_raises(cluster, release):
    calls = collections.Counter()

    def f(x):
        calls[x] += 1
        if calls[x] == 1 and x == "hangs":
            release.wait()
        if calls[x] == 1 and x == "raises":
            raise OSError
        return x

    with cluster.stream(f, hedge_after="20ms", **LONG) as stream:
        for x in ["hangs", "raises", *range(50)]:
            assert stream.submit(x).result().output == x
    assert (calls["hangs"], calls["raises"], stream.stats().failures) == (2, 2, 1)


@pytest.mark.parametrize("dtype", [np.float64, np.float32])
def test_a_code_answers_exactly_for_a_call_that_hangs(release, dtype):
    a = np.random.default_rng(0).normal(size=(5, 2, 3))
    x = np.random.default_rng(1).normal(size=(4, 2, 3)).astype(dtype)

    def f(row):
        assert row.dtype == dtype
        if np.array_equal(row, x[2]):
            release.wait()
        return np.tensordot(a, row).astype(dtype)

    with (
        lg.Cluster(workers=6, clock="wall", delay="const:0", threads=6) as cluster,
        cluster.stream(f, scheme="mds", points=4, degree=1, **LONG) as stream,
    ):
        answers = [one.result() for one in [stream.submit(row) for row in x]]
        with pytest.raises(lg.InputError, match="one shape"):
            stream.submit(np.zeros(6))
    assert [one.service_time is None for one in answers] == [False, False, True, False]
    assert {one.status for one in answers} == {"exact"}
    outputs = np.array([one.output for one in answers])
    assert outputs.dtype == dtype
    np.testing.assert_allclose(outputs, np.einsum("aij,kij->ka", a, x), atol=1e-4)


def test_a_backup_answers_at_the_deadline_and_says_that_it_is_approximate(cluster, release):
    def f(x):
        release.wait()
        return x

    options = {"scheme": "backup", "backup": lambda x: x + 0.5, "backup_cost": 0.1}
    with cluster.stream(f, **options) as stream:
        answer = stream.submit(2.0, deadline="500ms").result()
    assert (answer.output, answer.status, answer.stop_reason) == (2.5, "approximate", "deadline")


def test_each_request_has_its_own_deadline(cluster, release):
    with cluster.stream(lambda x: release.wait() and x, scheme="uncoded", **LONG) as stream:
        patient, hasty = stream.submit(1), stream.submit(2, deadline="10ms").result()
        assert (hasty.output, hasty.status, hasty.stop_reason) == (None, "missing", "deadline")
        assert hasty.latency >= 0.01 and not patient.done()
        release.set()
    assert patient.result().output == 1


def test_the_future_raises_what_f_raised(cluster):
    with cluster.stream(lambda x: 1 / x, **LONG) as stream:
        with pytest.raises(ZeroDivisionError):
            stream.submit(0).result()
        assert stream.submit(4).result().output == 0.25


@pytest.mark.parametrize("scheme", ["uncoded", "mds", "bacc", "letcc", "spline"])
def test_each_future_raises_what_f_raised_however_many_calls_fail_together(scheme):
    def f(x):
        raise KeyError(float(x))

    sizes = {} if scheme == "uncoded" else {"points": 4, "tasks": 6}
    with (
        lg.Cluster(workers=600, delay="const:10ms") as cluster,
        cluster.stream(f, scheme=scheme, **sizes, **LONG) as stream,
    ):
        futures = [stream.submit(float(x)) for x in range(400)]
    errors = [one.exception() for one in futures]
    assert {type(one) for one in errors} == {KeyError}
    # A mixture lies among the four inputs of its own group.
    spread = 0 if scheme in ("uncoded", "mds") else 3.5
    assert [one.args[0] for one in errors] == pytest.approx(range(400), abs=spread)


def test_a_full_queue_refuses_at_once_and_a_cancelled_request_makes_room(cluster, release):
    seen = []

    def f(x):
        seen.append(x)
        return release.wait()

    with cluster.stream(f, scheme="uncoded", max_queue=2, **LONG) as stream:
        futures = [stream.submit(x) for x in range(6)]
        with pytest.raises(lg.QueueFull, match="max_queue"):
            stream.submit(6)
        assert stream.stats().busy_workers == 4
        assert futures[4].cancel()
        stream.submit(7)
        release.set()
    with pytest.raises(CancelledError):
        futures[4].result()
    assert sorted(seen) == [0, 1, 2, 3, 5, 7] and (
        stream.stats().refused,
        stream.stats().cancelled,
    ) == (1, 1)


def test_a_refused_request_harms_none_that_was_taken():
    futures = []
    with (
        lg.Cluster(workers=4, delay="exp:2ms", clock="wall") as cluster,
        cluster.stream(abs, scheme="uncoded", max_queue=8, **LONG) as stream,
    ):
        # A refused submit may be the first to notice a free worker, and start its next call.
        while len(futures) < 1000:
            with contextlib.suppress(lg.QueueFull):
                futures.append(stream.submit(-len(futures)))
    assert stream.stats().refused > 0
    assert [one.result().output for one in futures] == list(range(1000))


@pytest.mark.parametrize("closed", ["stream", "cluster"])
def test_closing_completes_every_request_once(cluster, release, closed):
    stream, ends = cluster.stream(lambda _: release.wait(), **LONG), []
    futures = [stream.submit(x) for x in range(20)]
    for future in futures:
        future.add_done_callback(ends.append)
    if closed == "cluster":
        cluster.close()
    stream.close(wait=False)
    assert {one.result().stop_reason for one in futures} == {"shutdown"}
    assert collections.Counter(ends) == collections.Counter(futures)
    with pytest.raises(RuntimeError, match="closed"):
        stream.submit(1)


def test_a_callback_that_closes_the_stream_lets_the_other_requests_finish(cluster, release):
    gate, closed = threading.Event(), threading.Event()
    stream = cluster.stream(threading.Event.wait, scheme="uncoded", **LONG)
    first, second = stream.submit(gate), stream.submit(release)
    first.add_done_callback(lambda _: (stream.close(), closed.set()))
    gate.set()
    assert closed.wait(60)
    with pytest.raises(RuntimeError, match="closed"):
        stream.submit(gate)
    release.set()
    assert second.result().status == "exact"
    stream.close()
    assert cluster.run(abs, [-1.0], scheme="uncoded", **LONG).outputs[0] == 1


def test_a_stream_has_the_workers_to_itself_until_it_is_closed(cluster):
    with cluster.stream(abs):
        for other in (lambda: cluster.run(abs, [1.0]), lambda: cluster.stream(abs)):
            with pytest.raises(lg.InputError, match="close it first"):
                other()
    assert cluster.run(abs, [-1.0], scheme="uncoded", **LONG).outputs[0] == 1


@pytest.mark.parametrize("good_calls", [2, 1, 0])
def test_an_open_stream_keeps_no_input_and_no_result(cluster, good_calls):
    class Thing:
        def __init__(self):
            alive.add(self)
            self.calls = itertools.count()

    def f(thing):
        if next(thing.calls) >= good_calls:
            raise OSError
        return Thing()

    def read(future):
        with contextlib.suppress(OSError):
            future.result()

    alive = weakref.WeakSet()
    with cluster.stream(f, scheme="replicate", **LONG) as stream:
        for _ in range(500):
            future = stream.submit(Thing())
            future.add_done_callback(read)
            read(future)
        del future
        # Other threads let go of the last copies, in their own time.
        until = time.monotonic() + 30
        while alive and time.monotonic() < until:
            gc.collect()
            time.sleep(0.01)
        assert len(alive) == 0


def test_measured_calls_become_a_trace_and_a_plan_that_opens_a_stream(tmp_path):
    with (
        lg.Cluster(workers=4, delay="pareto:5ms,1.5") as cluster,
        cluster.stream(abs, scheme="uncoded", **LONG) as stream,
    ):
        answers = [stream.submit(-1).result() for _ in range(2000)]
    lg.save_trace(tmp_path / "calls.csv", answers)
    saved = pd.read_csv(tmp_path / "calls.csv").iloc[:, -1]
    assert saved.median() / saved.min() == pytest.approx(2 ** (1 / 1.5), rel=0.05)

    plan = lg.plan(delay=f"trace:{tmp_path / 'calls.csv'}", rate=200, target_p99="50ms")
    assert plan.best["scheme"] == "hedge"
    with lg.Cluster(**plan.best) as cluster, cluster.stream(abs) as stream:
        assert stream.submit(-3).result().output == 3


def test_a_sweep_of_streams_has_the_figures_of_the_program(laggard):
    grid = {"workers": 8, "rate": [200, 800], "requests": 2000}
    table = pd.DataFrame(lg.sweep("xsinx", command="stream", **grid))
    alone = laggard.json("stream --workload xsinx --workers 8 --rate 800 --requests 2000")
    assert table.latency_p99_ms[1] == alone["latency_ms"]["p99"]
    assert table.latency_p99_ms_low[1] < table.latency_p99_ms[1] < table.latency_p99_ms_high[1]


def process_of(_):
    return os.getpid()


def test_a_pool_of_processes_runs_the_calls():
    with (
        ProcessPoolExecutor(2) as pool,
        lg.Cluster(executor=pool, workers=2) as cluster,
        cluster.stream(process_of, **LONG) as stream,
    ):
        processes = {one.result().output for one in [stream.submit(x) for x in range(50)]}
    assert 1 <= len(processes) <= 2 and os.getpid() not in processes


def test_the_default_hedge_of_rounds_on_an_executor_learns_its_percentile():
    def f(x):
        time.sleep(0.04 + 0.001 * x)
        return x

    with ThreadPoolExecutor(40) as pool, lg.Cluster(executor=pool, workers=40) as cluster:
        rounds = [cluster.run(f, np.arange(20.0), scheme="hedge", **LONG) for _ in range(5)]
    # No call is faster than 40 ms, so no percentile is.
    for outcome in rounds:
        starts = sorted(task.started for task in outcome.timeline if task.fate != "never_started")
        assert all(start >= 0.04 for start in starts[20:])
