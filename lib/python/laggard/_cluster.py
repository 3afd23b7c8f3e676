"""Rounds on a cluster of worker actors."""

import asyncio
import contextlib
import math
import queue
import time
import weakref
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import Executor
from typing import Any

from numpy.typing import ArrayLike

from laggard import _core, _delays, _helpers, _keywords, _schemes
from laggard._couriers import Couriers
from laggard._function import F, Metric, Problem, interruptibly
from laggard._outcome import Outcome
from laggard._passing import WideEntries
from laggard._plans import PlanRequest, Plans
from laggard._round import Round
from laggard._stream import Stream
from laggard._stream_scheme import StreamScheme

_DEFAULTS = _keywords.ROUND | _keywords.STREAM


class Cluster:
    """Worker actors for any number of rounds, each of which meets new delay draws.

    It takes the keywords of `run` and `stream`. Those of a scheme or a stop rule are defaults for
    its rounds and streams. Close it, or use it in a `with`; it leaves an `executor` open. Any
    thread may use it.
    """

    def __init__(self, *, executor: Executor | None = None, **settings: object) -> None:
        _keywords.check(settings, _keywords.CLUSTER | _DEFAULTS, "Cluster")
        settings = _with_workers(settings)
        self._defaults = {key: settings.pop(key) for key in _DEFAULTS & set(settings)}
        self._delays = _delays.enrol(settings)
        self._guesses_workers = executor is not None and "workers" not in settings
        real = {"clock": "wall", "delay": "const:0"} if executor else {"clock": "virtual"}
        self._flags = {**real, **_keywords.as_flags(settings)}
        if executor and self._flags["clock"] != "wall":
            raise _core.InputError("an executor's stragglers are real, so its clock is the wall's")
        self._couriers = Couriers(self._flags, executor, self._delays)
        self._plans: Plans = {}
        weakref.finalize(self, self._couriers.close)

    def run(
        self,
        f: F,
        x: Any,
        *,
        batched: bool = False,
        labels: ArrayLike | None = None,
        metric: Metric | None = None,
        **settings: object,
    ) -> Outcome:
        """One round, as `laggard.run`, but with only the keywords of a scheme and a stop rule."""
        ended: queue.SimpleQueue[None] = queue.SimpleQueue()
        round, plan = self._prepare(
            f, x, batched, labels, metric, settings, lambda: ended.put(None), blocks=True
        )
        try:
            self._couriers.submit(
                round, interruptibly(plan.build) if plan.needs_pilot else plan.build(round.stop)
            )
            ended.get()
        finally:
            round.stop.request()
        return _scored(round.outcome(), round)

    async def run_async(
        self,
        f: F,
        x: Any,
        *,
        batched: bool = False,
        labels: ArrayLike | None = None,
        metric: Metric | None = None,
        **settings: object,
    ) -> Outcome:
        """The same for asyncio. Cancelling it ends the round."""
        loop, ended = asyncio.get_running_loop(), asyncio.Event()

        def wake() -> None:
            with contextlib.suppress(RuntimeError):  # the loop may have been closed
                loop.call_soon_threadsafe(ended.set)

        round, plan = self._prepare(f, x, batched, labels, metric, settings, wake, blocks=False)
        try:
            if plan.needs_pilot:
                self._couriers.submit(round, await asyncio.to_thread(plan.build, round.stop))
            else:
                self._couriers.submit(round, plan.build(round.stop))
            await ended.wait()
        finally:
            round.stop.request()
        outcome = round.outcome()
        if labels is None and metric is None:
            return outcome
        return await asyncio.to_thread(_scored, outcome, round)

    def stream(self, f: F, **settings: object) -> Stream:
        """Opens a stream of single requests, which has the workers to itself until it is closed.

        Args:
            f: From one input to its result. Under "uncoded", "replicate" and "hedge" both may be
                objects of any kind, and under a code they are numbers or arrays.
            **settings: The flags of `laggard stream` for the scheme, which by default is "hedge",
                and for stopping; with `dispatch` and `max_queue`.
        """
        _keywords.check(settings, _keywords.STREAM, "stream")
        self._couriers.check_free()
        if self._delays:
            raise _core.InputError(
                "an open stream cannot draw from a delay model in Python; save its draws as a"
                ' trace, or use sweep(command="stream")'
            )
        if self._guesses_workers:
            _keywords.warn(
                "give the Cluster workers=, the number of calls that its executor runs at once, or"
                " copies will queue there among first attempts"
            )
        settings = self._defaults_among(_keywords.STREAM) | _keywords.stated(settings)
        stream = Stream(self, self._couriers, StreamScheme(f, self._flags, settings))
        self._couriers.stream = stream
        return stream

    def forget(self, f: F | None = None) -> None:
        """Drops the replies that `remember` has kept of `f`, or of every function. Call it when a
        function starts to give other results, as a model does after training."""
        self._couriers.memories.forget(f)

    def close(self) -> None:
        """Ends the open rounds and requests with what they have. It waits for no straggler."""
        self._couriers.close(seconds=0.1)

    def __enter__(self) -> "Cluster":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _defaults_among(self, keys: set[str]) -> dict[str, object]:
        return {key: value for key, value in self._defaults.items() if key in keys}

    def _prepare(
        self,
        f: F,
        x: Any,
        batched: bool,
        labels: ArrayLike | None,
        metric: Metric | None,
        settings: dict[str, object],
        on_end: Callable[[], object],
        *,
        blocks: bool,
    ) -> tuple[Round, PlanRequest]:
        """A caller that `blocks` cannot change `x` during the round, which so needs no copy."""
        began = time.monotonic()
        _keywords.check(settings, _keywords.ROUND, "a cluster's round")
        settings = self._defaults_among(_keywords.ROUND) | _keywords.stated(settings)
        scheme = settings.pop("scheme", _core.default_scheme)
        helpers = _helpers.enrol(settings)
        flags = self._flags | _keywords.as_flags(settings)
        _helpers.check_named(scheme, flags, helpers)
        passes = _schemes.never_blends(scheme, flags)
        by_index = passes and _keywords.READ_INPUTS.isdisjoint(flags)
        entries = WideEntries.of(x, copies=not blocks) if by_index else None
        problem = Problem.of(f, x, batched, labels, metric, passes=passes, entries=entries)
        problem.helpers = helpers
        flags.setdefault("points", str(len(problem.values)))
        round = self._couriers.new_round(problem, time.monotonic() - began, on_end)
        return round, PlanRequest(
            self._couriers.native, self._plans, problem, scheme, flags, self._delays
        )


def _scored(outcome: Outcome, round: Round) -> Outcome:
    problem = round.problem
    if (problem.labels is None and not problem.metric) or len(outcome.arrived) == 0:
        return outcome
    if round.decoding is not None:
        with problem.workload() as workload:
            scores = _core.score(round.decoding, workload)
        outcome.scores.update({key: one for key, one in scores.items() if not math.isnan(one)})
    elif problem.metric:
        targets = problem.exact_outputs() if problem.labels is None else problem.labels
        outcome.scores["metric"] = float(problem.metric(outcome.outputs, targets))
    else:
        raise _core.InputError("these results are not scores of classes, so labels need a metric")
    return outcome


def _with_workers(given: Mapping[str, Any]) -> dict[str, Any]:
    """The stated keywords. If they give a Code and no workers, those that the Code was made for."""
    settings = _keywords.stated(given)
    scheme = settings.get("scheme")
    if isinstance(scheme, _schemes.Named) and "workers" in scheme._sizes:
        settings.setdefault("workers", scheme._sizes["workers"])
    return settings


@contextlib.contextmanager
def _cluster_for(given: Mapping[str, Any], caller: str) -> Iterator[tuple[Cluster, dict[str, Any]]]:
    """A cluster for one round, and the keywords that are left for that round."""
    own = _keywords.CLUSTER | {"executor"}
    _keywords.check(given, own | _keywords.ROUND | {"batched", "labels", "metric"}, caller)
    settings = _with_workers(given)
    if settings.get("remember"):
        _keywords.warn(f"{caller} makes one round, so it has nothing to remember; use a Cluster")
    cluster = Cluster(**{key: settings.pop(key) for key in own & set(settings)})
    try:
        yield cluster, settings
    finally:
        cluster._couriers.close()  # with no wait, which would come on top of the deadline


def run(f: F, x: Any, **settings: Any) -> Outcome:
    """Computes `f` on each entry of `x` in one round, and answers from the replies that make it.

    A worker whose `f` raises, or returns NaN or an odd shape, is a straggler, and is listed in the
    outcome's `failed`. If no worker replies and some raised, the first exception is raised here.

    Args:
        f: From one coded input to a number or an array. It runs on other threads.
        x: The inputs, along the first axis. `f` gets their precision. Under "uncoded", "replicate"
            and "hedge" they, and the results, may be objects of any kind.
        **settings: The flags of `laggard run` for the scheme, the stragglers and stopping, with
            `clock`, `seed` and `threads`; and those below.

    Keyword Args:
        scheme: A name, a `Code`, or an object with `encode`, `decode` or both.
        backup, parity: The second model of the scheme of that name. It is called as `f` is. Unless
            you give its `backup_cost` or `parity_cost`, a cluster first times both on this host.
        batched: `f` takes and returns arrays with an entry for each input. On the virtual clock it
            then gets one call for all the tasks that start together.
        executor: A `concurrent.futures.Executor` to run `f` on. The clock is then the wall's, and
            by default no delay is injected.
        labels, metric: Fill in the outcome's `scores`, which takes the exact `f` of each input.
            `metric(outputs, targets)` gets the labels, or without them the exact outputs.
    """
    with _cluster_for(settings, "run") as (cluster, rest):
        return cluster.run(f, x, **rest)


async def run_async(f: F, x: Any, **settings: Any) -> Outcome:
    """`run` for asyncio. Cancelling it ends the round."""
    with _cluster_for(settings, "run_async") as (cluster, rest):
        return await cluster.run_async(f, x, **rest)
