"""One round in flight: its jobs on their way through an executor, and the outcome to come."""

import asyncio
import itertools
import math
import threading
import time
from collections.abc import Callable
from concurrent.futures import CancelledError, Executor, Future
from typing import Any

import numpy as np

from laggard import _core, _dask, _keywords
from laggard._cancelling import Canceller
from laggard._function import Problem
from laggard._memories import Memory
from laggard._numbers import MaskedError, ma
from laggard._outcome import Failure, Outcome, TaskRecord
from laggard._passing import Results
from laggard._pool import Pool


class Round:
    """`on_end` is called on another thread when the round is over, and `outcome` is ready."""

    def __init__(
        self,
        problem: Problem,
        spent: float,
        executor: Executor | Pool,
        canceller: Canceller,
        on_end: Callable[[], object],
    ) -> None:
        self.stop = _core.Stop()
        self.problem = problem
        #: The seconds that converting the inputs took, and the time from which the deadline counts.
        self.spent, self.began = spent, 0.0
        self._executor = executor
        self._cancel = canceller.cancel
        self._on_end = on_end
        self._submit_call: _dask.Submit | None = None
        self._lock = threading.Lock()
        self._ended: _core.Ended | None = None
        self._jobs: list[_core.Job] = []
        self._calls: list[list[Future[Any]]] = []
        self._exceptions: dict[tuple[int, int], BaseException] = {}
        self._results = Results()
        self.plan: _core.RoundPlan
        self.memory: Memory | None = None
        #: The width of a reply of `f`, and of one of the second model.
        self._widths: dict[bool, int] = {}
        self._call_seconds = math.inf
        #: The core's answer, once there is an outcome, unless the outputs are more than it knows.
        self.decoding: _core.Decoding | None = None

    def start(self, jobs: list[_core.Job], together: bool) -> None:
        """Hands jobs to the executor; `together`, in one call of a batched `f`."""
        groups = [[job] for job in jobs]
        if together and self.problem.batched:
            groups = [[job for job in jobs if job.for_helper == role] for role in (False, True)]
        for group in filter(None, groups):
            with self._lock:
                if self._ended:
                    return
                self._jobs += group
            try:
                self._submit(group)
            except Exception as error:
                self._fail(group, error)

    def end(self, ended: _core.Ended) -> None:
        with self._lock:
            self._ended = ended
        # The actors are free again, whether or not the executor can take a call back.
        for job in self._jobs:
            job.fail("the round has ended")
        # Emptying the lists breaks their cycles with the callbacks, which hold the arrays.
        unfinished = [call for calls in self._calls for call in calls if not call.done()]
        for calls in self._calls:
            calls.clear()
        self._jobs, self._calls = [], []
        self._cancel(unfinished)
        self._on_end()

    def _submit(self, jobs: list[_core.Job]) -> None:
        sizes = [job.size for job in jobs]
        arguments = self.problem.arguments(self.problem.shapes.gather(jobs))
        if self._submit_call is None:
            helper = [self.problem.helpers[self.plan.helper]] if self.plan.helper else []
            self._submit_call = _dask.submitter(self._executor, [self.problem.f, *helper])
        submitted = time.monotonic()
        workers = [job.worker for job, size in zip(jobs, sizes, strict=True) for _ in range(size)]
        for_helper, keywords = jobs[0].for_helper, self.problem.keywords(workers, len(arguments))
        pairs = zip(arguments, keywords, strict=True)
        calls = [self._submit_call(for_helper, x, {} if for_helper else more) for x, more in pairs]
        with self._lock:
            self._calls.append(calls)
            too_late = self._ended is not None

        def settle() -> None:
            try:
                for call in calls:
                    if (error := call.exception()) is not None:
                        return self._fail(jobs, error)
                seconds = (time.monotonic() - submitted) / sum(sizes)
                self._call_seconds = min(self._call_seconds, seconds)
                self._reply(jobs, sizes, [call.result() for call in calls])
            except BaseException as odd:
                self._fail(jobs, odd)

        _after_all(calls, lambda: None if self._ended else settle())
        if too_late:
            self._cancel(calls)

    def _reply(self, jobs: list[_core.Job], sizes: list[int], results: list[Any]) -> None:
        """A masked value in a batch's results costs only the job that it belongs to."""
        problem = self.problem
        if problem.passes or (problem.batched and ma.is_masked(results[0])):
            each = problem.to_each(results, sum(sizes))
        else:
            rows = problem.to_rows(results, sum(sizes))
            self._widths.setdefault(jobs[0].for_helper, rows.shape[1])
            for job, reply in zip(jobs, np.split(rows, np.cumsum(sizes)[:-1]), strict=True):
                job.reply(reply)
            return
        for job, size, end in zip(jobs, sizes, itertools.accumulate(sizes), strict=True):
            tasks, own = range(job.task, job.task + size), each[end - size : end]
            try:
                job.reply(
                    self._results.add(tasks, own)
                    if problem.passes
                    else problem.shapes.flatten_outputs(own)
                )
            except MaskedError as error:
                self._fail([job], error)

    def _fail(self, jobs: list[_core.Job], error: BaseException) -> None:
        if isinstance(error, CancelledError | asyncio.CancelledError):
            # Raised as it is, it would look as if the caller had been cancelled.
            cause = error
            error = RuntimeError("the executor cancelled the call; has it been shut down?")
            error.__cause__ = cause
        for job in jobs:
            for i in range(job.size):
                self._exceptions[job.task + i, job.worker] = error
            job.fail(ascii(error))

    def outcome(self) -> Outcome:
        assert self._ended
        found = self._ended.take()
        failed = [
            Failure(
                task,
                worker,
                self.problem.shapes.explain(message),
                self._exceptions.get((task, worker)),
            )
            for task, worker, message in found.pop("failed")
        ]
        worker_of = dict(found.pop("arrived"))
        arrived = np.array(list(worker_of), dtype=int)
        if len(set(self._widths.values())) > 1:
            raise _core.InputError(f"{self.plan.helper} must return results of the same shape as f")
        raised = [failure.exception for failure in failed if failure.exception is not None]
        if self.plan.helper:
            raised = self._raised_by_f(failed, arrived)
        if raised and (len(arrived) == 0 or self.plan.helper):
            # An asyncio future cannot carry a StopIteration, or an exception that is falsy.
            if isinstance(raised[0], StopIteration) or not raised[0]:
                raise RuntimeError(f"f raised {raised[0]!r}") from raised[0]
            raise raised[0]
        self.decoding = decoding = found.pop("decoding")
        timeline = [TaskRecord(*task) for task in found.pop("timeline")]
        points, estimates = len(decoding.status), decoding.estimated_errors
        if self.problem.passes and len(arrived) > 0:
            answer = self._results.answer(arrived.tolist(), points, estimates)
            outputs, status, estimates = answer.outputs, answer.status, answer.estimated_errors
            failed += [Failure(n, worker_of[n], why, None) for n, why in answer.rejected.items()]
            arrived = arrived[~np.isin(arrived, list(answer.rejected))]
            if not answer.known_to_the_core:
                self.decoding, found["estimated_mse"] = None, float(np.mean(estimates))
        else:
            outputs, status = self.problem.shapes.restore_outputs(decoding.outputs), decoding.status
        if self.plan.replies_on_trust:
            _keywords.warn_if_on_trust(arrived, points)
        decoding_seconds = found.pop("decoding_time")
        if self.memory:
            self.memory.account(status.count("approximate"), decoding_seconds, self._call_seconds)
        if found["clock"] == "wall":
            found["latency"] = time.monotonic() - self.began
        return Outcome(
            outputs=outputs if len(arrived) > 0 else self._no_answer(points),
            status=status,
            estimated_errors=np.array(estimates),
            arrived=arrived,
            failed=failed,
            timeline=timeline,
            scores={},
            **found,
        )

    def _raised_by_f(self, failed: list[Failure], arrived: Any) -> list[BaseException]:
        """Nothing if `f` ever replied. One model must not hide that the other is broken."""
        points = len(self.problem.values)
        raised = [(one.task, one.exception) for one in failed if one.exception is not None]
        of_helper = [error for task, error in raised if task >= points]
        if of_helper and not (arrived >= points).any():
            _keywords.warn(f"every call of {self.plan.helper} failed: {of_helper[0]!r}")
        return (
            [] if (arrived < points).any() else [error for task, error in raised if task < points]
        )

    def _no_answer(self, count: int) -> Any:
        """In the shape of a reply that came too late, if there was one."""
        shapes = [layout.shape for layout in list(self.problem.shapes.outputs.values())]
        return np.full((count, *(shapes[0] if shapes else self._results.shape)), np.nan)


def _after_all(calls: "list[Future[Any]]", then: Callable[[], None]) -> None:
    last = iter(range(len(calls) - 1, -1, -1))
    for call in list(calls):
        call.add_done_callback(lambda _: then() if next(last) == 0 else None)
