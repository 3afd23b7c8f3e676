"""Rounds on a cluster of worker actors."""

import asyncio
import itertools
import math
import os
import threading
import weakref
from collections.abc import Mapping
from concurrent.futures import Executor
from typing import Any

from numpy.typing import ArrayLike

from laggard import _core, _keywords, _schemes
from laggard._codes import Code
from laggard._function import F, Metric, Problem, interruptibly
from laggard._outcome import Outcome
from laggard._pool import Pool
from laggard._round import Round


class _Couriers:
    """The two threads that fetch from the core, so that a slow executor delays no answer."""

    def __init__(self, flags: Mapping[str, str], executor: Executor | None) -> None:
        self.native = _core.Cluster(flags)
        self.virtual = flags["clock"] == "virtual"
        threads = 1 if self.virtual else min(32, (os.cpu_count() or 1) + 4)
        self.executor = executor or Pool(int(float(flags.get("threads", threads))))
        self.rounds: dict[int, Round] = {}
        self.lock = threading.Lock()
        self.closed = False
        self.process = os.getpid()
        self._submitting = False
        self._threads = [
            threading.Thread(target=fetch, name="laggard", daemon=True)
            for fetch in (self._fetch_jobs, self._fetch_outcomes)
        ]
        for thread in self._threads:
            thread.start()

    def close(self) -> None:
        if os.getpid() != self.process:
            return  # a forked child has none of the threads
        with self.lock:
            self.closed = True
            # An executor's submit may block for long.
            awaited = self._threads[1:] if self._submitting else self._threads
        self.native.close()
        for thread in awaited:
            if thread is not threading.current_thread():
                thread.join()
        if isinstance(self.executor, Pool):
            self.executor.shutdown()

    def _fetch_jobs(self) -> None:
        while (jobs := self.native.next_jobs()) is not None and self._go_on(submitting=True):
            self._start(jobs)
            del jobs  # virtual time waits for a job until it is settled, or gone
            if not self._go_on(submitting=False):
                return

    def _go_on(self, submitting: bool) -> bool:
        with self.lock:
            self._submitting = submitting
            return not self.closed

    def _start(self, jobs: list[_core.Job]) -> None:
        for number, group in itertools.groupby(jobs, lambda job: job.round):
            if round := self.rounds.get(number):
                round.start(list(group), together=self.virtual)

    def _fetch_outcomes(self) -> None:
        while ended := self.native.next_ended():
            self.rounds.pop(ended.round).end(ended)


class Cluster:
    """Worker actors for any number of rounds, each of which meets new delay draws.

    It takes the keywords of `run`. Those of a scheme or a stop rule are defaults for its rounds.
    Close it, or use it in a `with`; it leaves an `executor` open. Any thread may use it.
    """

    def __init__(self, *, executor: Executor | None = None, **settings: object) -> None:
        _keywords.check(settings, _keywords.CLUSTER | _keywords.ROUND, "Cluster")
        settings = _with_workers(settings)
        self._defaults = {key: settings.pop(key) for key in _keywords.ROUND & set(settings)}
        real = {"clock": "wall", "delay": "const:0"} if executor else {"clock": "virtual"}
        self._flags = {**real, **_keywords.as_flags(settings)}
        if executor and self._flags["clock"] != "wall":
            raise _core.InputError("an executor's stragglers are real, so its clock is the wall's")
        self._couriers = _Couriers(self._flags, executor)
        self._submitted = 0
        self._close = weakref.finalize(self, self._couriers.close)

    def run(
        self,
        f: F,
        x: ArrayLike,
        *,
        batched: bool = False,
        labels: ArrayLike | None = None,
        metric: Metric | None = None,
        **settings: object,
    ) -> Outcome:
        """One round, as `laggard.run`, but with only the keywords of a scheme and a stop rule."""
        problem = Problem.of(f, x, batched, labels, metric)
        round = self._submit(problem, settings)
        try:
            outcome = round.future.result()
        finally:
            round.future.cancel()
        return _scored(outcome, round, problem)

    async def run_async(
        self,
        f: F,
        x: ArrayLike,
        *,
        batched: bool = False,
        labels: ArrayLike | None = None,
        metric: Metric | None = None,
        **settings: object,
    ) -> Outcome:
        """The same for asyncio. Cancelling it ends the round."""
        problem = Problem.of(f, x, batched, labels, metric)
        if {**self._defaults, **_keywords.stated(settings)}.get("scheme") == "auto":
            round = await asyncio.to_thread(self._submit, problem, settings)
        else:
            round = self._submit(problem, settings)
        outcome = await asyncio.wrap_future(round.future)
        if labels is None and metric is None:
            return outcome
        return await asyncio.to_thread(_scored, outcome, round, problem)

    def close(self) -> None:
        """Ends the rounds in flight with what they have. It does not wait for stragglers."""
        self._close()

    def __enter__(self) -> "Cluster":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _submit(self, problem: Problem, settings: dict[str, object]) -> Round:
        _keywords.check(settings, _keywords.ROUND, "a cluster's round")
        settings = {"points": len(problem.rows), **self._defaults, **_keywords.stated(settings)}
        own: _schemes.OwnSchemes = {}
        scheme = _schemes.enrol(settings.pop("scheme", "letcc"), problem.shapes, own)
        flags = {**self._flags, **_keywords.as_flags(settings), "scheme": scheme}
        _keywords.warn_of_ignored(flags)
        if scheme == "auto":
            with problem.workload() as workload:
                flags |= interruptibly(lambda stop: _core.pick(flags, workload, stop))

        couriers = self._couriers
        if os.getpid() != couriers.process:
            raise RuntimeError("a cluster does not survive a fork; make one in this process")
        if (
            couriers.virtual
            and isinstance(couriers.executor, Pool)
            and couriers.executor.is_calling()
        ):
            raise RuntimeError("virtual time waits for f, so f cannot wait for the same cluster")
        round = Round(problem, couriers.executor, self)
        with couriers.lock:
            if couriers.closed:
                raise RuntimeError("the cluster is closed")
            number = self._submitted
            couriers.rounds[number] = round
            try:
                couriers.native.submit(number, flags, own, problem.rows, round.stop)
            except Exception:
                del couriers.rounds[number]
                raise
            self._submitted += 1
        return round


def _scored(outcome: Outcome, round: Round, problem: Problem) -> Outcome:
    if (problem.labels is not None or problem.metric) and len(outcome.arrived) > 0:
        with problem.workload() as workload:
            scores = _core.score(round.decoding, workload)
        outcome.scores.update({key: one for key, one in scores.items() if not math.isnan(one)})
    return outcome


def _with_workers(given: Mapping[str, Any]) -> dict[str, Any]:
    """The stated keywords, with the workers of a scheme that is a Code unless they name others."""
    settings = _keywords.stated(given)
    if isinstance(settings.get("scheme"), Code):
        settings.setdefault("workers", settings["scheme"].workers)
    return settings


def _cluster_for(given: Mapping[str, Any], caller: str) -> tuple[Cluster, dict[str, Any]]:
    """A cluster for one round, and the keywords that are left for that round."""
    own = _keywords.CLUSTER | {"executor"}
    _keywords.check(given, own | _keywords.ROUND | {"batched", "labels", "metric"}, caller)
    settings = _with_workers(given)
    return Cluster(**{key: settings.pop(key) for key in own & set(settings)}), settings


def run(f: F, x: ArrayLike, **settings: Any) -> Outcome:
    """Computes `f` on each entry of `x` in one round, and answers from the replies that make it.

    A worker whose `f` raises, or returns NaN or an odd shape, is a straggler, and is listed in the
    outcome's `failed`. If no worker replies and some raised, the first exception is raised here.

    Args:
        f: From one coded input to a number or an array. It runs on other threads.
        x: The inputs, along the first axis. If they are float32, so is what `f` gets.
        **settings: The flags of `laggard run` for the scheme, the stragglers and stopping, with
            `clock`, `seed` and `threads`; and those below.

    Keyword Args:
        scheme: A name, a `Code`, or an object with `encode`, `decode` or both.
        batched: `f` takes and returns arrays with an entry for each input. On the virtual clock it
            then gets one call for all the tasks that start together.
        executor: A `concurrent.futures.Executor` to run `f` on. The clock is then the wall's, and
            by default no delay is injected.
        labels, metric: Fill in the outcome's `scores`, which takes the exact `f` of each input.
            `metric(outputs, targets)` gets the labels, or without them the exact outputs.
    """
    cluster, rest = _cluster_for(settings, "run")
    with cluster:
        return cluster.run(f, x, **rest)


async def run_async(f: F, x: ArrayLike, **settings: Any) -> Outcome:
    """`run` for asyncio. Cancelling it ends the round."""
    cluster, rest = _cluster_for(settings, "run_async")
    with cluster:
        return await cluster.run_async(f, x, **rest)
