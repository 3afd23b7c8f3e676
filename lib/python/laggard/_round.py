"""One round in flight: its jobs on their way through an executor, and the outcome to come."""

import threading
from collections.abc import Callable
from concurrent.futures import Executor, Future
from typing import Any

import numpy as np

from laggard import _core
from laggard._function import Problem
from laggard._outcome import Failure, Outcome, TaskRecord
from laggard._pool import Pool


class Round:
    def __init__(self, problem: Problem, executor: Executor | Pool, owner: object) -> None:
        self.stop = stop = _core.Stop()
        self.future: Future[Outcome] = Future()
        self.future.add_done_callback(lambda _: stop.request())
        self._problem = problem
        self._executor = executor
        self._owner = owner  # a cluster with a round in flight is not garbage
        self._lock = threading.Lock()
        self._ended = False
        self._jobs: list[_core.Job] = []
        self._calls: list[list[Future[Any]]] = []
        self._exceptions: dict[tuple[int, int], BaseException] = {}

    def start(self, jobs: list[_core.Job], together: bool) -> None:
        """Hands jobs to the executor; `together`, in one call of a batched `f`."""
        for group in [jobs] if together and self._problem.batched else [[job] for job in jobs]:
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
            self._ended = True
        # The actors are free again, whether or not the executor can take a call back.
        for job in self._jobs:
            job.fail("the round has ended")
        if self.future.set_running_or_notify_cancel():
            try:
                self.future.set_result(self._outcome(ended.take()))
            except BaseException as error:
                self.future.set_exception(error)
        for calls in self._calls:
            self._drop(calls)
        self._jobs, self._calls, self._owner = [], [], None

    def _submit(self, jobs: list[_core.Job]) -> None:
        inputs = [np.asarray(job.inputs()) for job in jobs]
        ends = np.cumsum([len(rows) for rows in inputs])
        arguments = self._problem.arguments(np.concatenate(inputs))
        calls = [self._executor.submit(self._problem.f, x) for x in arguments]
        with self._lock:
            self._calls.append(calls)
            too_late = self._ended

        def settle() -> None:
            try:
                for call in calls:
                    if (error := call.exception()) is not None:
                        return self._fail(jobs, error)
                rows = self._problem.to_rows([call.result() for call in calls], ends[-1])
                for job, reply in zip(jobs, np.split(rows, ends[:-1]), strict=True):
                    job.reply(reply)
            except BaseException as odd:
                self._fail(jobs, odd)

        _after_all(calls, lambda: None if self._ended else settle())
        if too_late:
            self._drop(calls)

    def _fail(self, jobs: list[_core.Job], error: BaseException) -> None:
        for job in jobs:
            for i in range(len(np.asarray(job.inputs()))):
                self._exceptions[job.task + i, job.worker] = error
            job.fail(ascii(error))

    def _drop(self, calls: "list[Future[Any]]") -> None:
        # Emptying the list breaks its cycle with their callbacks, which holds the arrays.
        while calls:
            call = calls.pop()
            if not call.cancel() and isinstance(self._executor, Pool):
                self._executor.abandon(call)

    def _outcome(self, found: dict[str, Any]) -> Outcome:
        failed = [
            Failure(task, worker, message, self._exceptions.get((task, worker)))
            for task, worker, message in found.pop("failed")
        ]
        arrived = np.array(found.pop("arrived"), dtype=int)
        raised = [failure.exception for failure in failed if failure.exception is not None]
        if raised and len(arrived) == 0:
            # A future cannot carry these two kinds.
            if isinstance(raised[0], StopIteration) or not raised[0]:
                raise RuntimeError(f"f raised {raised[0]!r}") from raised[0]
            raise raised[0]
        self.decoding: _core.Decoding = found.pop("decoding")
        outputs = self._problem.shapes.restore_outputs(self.decoding.outputs)
        return Outcome(
            outputs=outputs if outputs.size > 0 else self._no_answer(len(outputs)),
            status=self.decoding.status,
            estimated_errors=np.array(self.decoding.estimated_errors),
            arrived=arrived,
            failed=failed,
            timeline=[TaskRecord(*task) for task in found.pop("timeline")],
            scores={},
            **found,
        )

    def _no_answer(self, count: int) -> Any:
        """In the shape of a reply that came too late, if there was one."""
        shapes = [layout.shape for layout in list(self._problem.shapes.outputs.values())]
        return np.full((count, *(shapes[0] if shapes else ())), np.nan)


def _after_all(calls: "list[Future[Any]]", then: Callable[[], None]) -> None:
    last = iter(range(len(calls) - 1, -1, -1))
    for call in list(calls):
        call.add_done_callback(lambda _: then() if next(last) == 0 else None)
