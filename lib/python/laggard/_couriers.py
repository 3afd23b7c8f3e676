"""The threads that fetch jobs and outcomes from a cluster of the core."""

import atexit
import ctypes
import itertools
import os
import threading
import time
from collections.abc import Callable, Mapping
from concurrent.futures import Executor, Future
from typing import TYPE_CHECKING, Any

from laggard import _core, _dask
from laggard._cancelling import Canceller
from laggard._function import Problem
from laggard._memories import Memories
from laggard._pool import Pool
from laggard._round import Round
from laggard._schemes import OwnParts

if TYPE_CHECKING:
    from laggard._stream import Stream

#: Those whose cluster has not finished shutting down.
_running: "set[Couriers]" = set()


class Couriers:
    """One thread submits calls, another hands over outcomes, and a pool cancels calls. So an
    executor that is slow to do either of its jobs delays no answer."""

    def __init__(
        self, flags: Mapping[str, str], executor: Executor | None, delays: OwnParts
    ) -> None:
        self.native = _core.Cluster(flags, executor is not None, delays)
        self.virtual = flags["clock"] == "virtual"
        threads = 1 if self.virtual else min(32, (os.cpu_count() or 1) + 4)
        self.executor = executor or Pool(int(float(flags.get("threads", threads))))
        #: By their numbers. The core adds each round as it numbers it.
        self.rounds: dict[int, Round] = {}
        self.memories = Memories()
        #: The stream that has the workers, and its calls that are with the executor, by number.
        self.stream: Stream | None = None
        self.cancellable: dict[int, tuple[Future[Any], _core.StreamCall]] = {}
        #: What its calls have raised, by message, for as long as an answer may name that.
        self.errors: dict[str, BaseException] = {}
        self._delivering = threading.local()
        self._canceller = Canceller(self.executor)
        self._process = os.getpid()
        self._jobs_thread, self._outcomes_thread = (
            threading.Thread(target=fetch, name="laggard", daemon=True)
            for fetch in (self._fetch_jobs, self._fetch_outcomes)
        )
        _running.add(self)
        self._outcomes_thread.start()
        self._jobs_thread.start()

    def check_caller(self) -> None:
        if os.getpid() != self._process:
            raise RuntimeError("a cluster does not survive a fork; make one in this process")
        if self.virtual and isinstance(self.executor, Pool) and self.executor.is_calling():
            raise RuntimeError("virtual time waits for f, so f cannot wait for the same cluster")

    def check_free(self) -> None:
        self.check_caller()
        if self.stream is not None:
            raise _core.InputError(
                "a stream has this cluster's workers; close it first, or make another Cluster"
            )

    def new_round(self, problem: Problem, spent: float, on_end: Callable[[], object]) -> Round:
        self.check_free()
        return Round(problem, spent, self.executor, self._canceller, on_end)

    def release(self, stream: "Stream") -> None:
        if self.stream is stream:
            self.stream = None

    def submit(self, round: Round, plan: _core.RoundPlan) -> None:
        self.check_free()
        round.plan = plan
        if plan.remember:
            round.memory = self.memories.of(round.problem.f, plan.remember)
        memory = round.memory.native if round.memory else None
        # The deadline counts the conversion of the inputs, but not the building of the plan.
        round.began = time.monotonic() - round.spent
        inputs = _core.Matrix(round.problem.values)
        waited = time.monotonic() - round.began
        self.native.submit(plan, memory, inputs, waited, round.stop, self.rounds, round)

    def close(self, seconds: float = 0) -> None:
        """Starts the shutdown, and waits for the threads for so long at most."""
        if os.getpid() != self._process:
            return
        self.native.close()
        until = time.monotonic() + seconds
        for thread in (self._outcomes_thread, self._jobs_thread) if seconds else ():
            if thread.is_alive() and thread is not threading.current_thread():
                thread.join(max(until - time.monotonic(), 0))

    def do(self, work: list[_core.Job] | _core.StreamCall | int | str) -> None:
        """Starts a round's jobs or a stream's call, cancels the call of that number, or frees the
        exception of that message."""
        if isinstance(work, list):
            self._start(work)
        elif isinstance(work, int):
            self._cancel(work)
        elif isinstance(work, str):
            self.errors.pop(work, None)
        elif stream := self.stream:
            stream._start(work)

    def deliver(self, answered: _core.Answered) -> None:
        assert self.stream
        outer, self._delivering.now = self.is_delivering(), True
        try:
            self.stream._end(answered)
        finally:
            self._delivering.now = outer

    def is_delivering(self) -> bool:
        """Whether this thread is inside a callback of a request's future."""
        return getattr(self._delivering, "now", False)

    def _cancel(self, number: int) -> None:
        """Dask would take the worker of a cancelled call for idle while that is still running, and
        queue the next calls behind it. So there a call is left to finish."""
        future, call = self.cancellable.pop(number, (None, None))
        if future is None or call is None or _dask.is_dask(self.executor):
            return
        self._canceller.cancel([future])
        if isinstance(self.executor, Pool):  # another thread has taken the call's place
            for answered in call.fail("it was cancelled"):
                self.deliver(answered)

    def _fetch_jobs(self) -> None:
        while (work := self.native.next_work()) is not None:
            self.do(work)
            del work  # virtual time waits for a job until it is settled or destroyed
        if isinstance(self.executor, Pool):
            self.executor.shutdown()
        self._outcomes_thread.join()
        self._canceller.shutdown()

    def _start(self, jobs: list[_core.Job]) -> None:
        for number, group in itertools.groupby(jobs, lambda job: job.round):
            if round := self.rounds.get(number):
                round.start(list(group), together=self.virtual)

    def _fetch_outcomes(self) -> None:
        while ended := self.native.next_result():
            if isinstance(ended, _core.Answered):
                self.deliver(ended)
            else:
                self.rounds.pop(ended.round).end(ended)
            del ended
        _running.discard(self)


@atexit.register
def _close_all() -> None:
    """A thread of the core inside a scheme's `encode` or `decode` gets a second to leave it."""
    try:
        until = time.monotonic() + 1
        for couriers in list(_running):
            couriers.close(max(until - time.monotonic(), 0))
    finally:
        if _running:
            _forget_all()
            _core.skip_native_teardown()


def _forget_all() -> None:
    """Destroying these would wait for threads that are stuck, or that a fork has left behind."""
    for couriers in list(_running):
        ctypes.pythonapi.Py_IncRef(ctypes.py_object(couriers))
    _running.clear()


os.register_at_fork(after_in_child=_forget_all)
