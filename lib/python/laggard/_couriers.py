"""The threads that fetch jobs and outcomes from a cluster of the core."""

import atexit
import ctypes
import itertools
import os
import threading
import time
from collections.abc import Callable, Mapping
from concurrent.futures import Executor

from laggard import _core
from laggard._function import Problem
from laggard._memories import Memories
from laggard._pool import Pool
from laggard._round import Round

#: Those whose cluster has not finished shutting down.
_running: "set[Couriers]" = set()


class Couriers:
    """One thread submits calls, another hands over outcomes, and a pool cancels calls. So an
    executor that is slow to do either of its jobs delays no answer."""

    def __init__(self, flags: Mapping[str, str], executor: Executor | None) -> None:
        self.native = _core.Cluster(flags)
        self.virtual = flags["clock"] == "virtual"
        threads = 1 if self.virtual else min(32, (os.cpu_count() or 1) + 4)
        self.executor = executor or Pool(int(float(flags.get("threads", threads))))
        #: By their numbers. The core adds each round as it numbers it.
        self.rounds: dict[int, Round] = {}
        self.memories = Memories()
        self._cancellers = Pool(8)
        self._process = os.getpid()
        self._jobs_thread, self._outcomes_thread = (
            threading.Thread(target=fetch, name="laggard", daemon=True)
            for fetch in (self._fetch_jobs, self._fetch_outcomes)
        )
        _running.add(self)
        self._outcomes_thread.start()
        self._jobs_thread.start()

    def new_round(self, problem: Problem, spent: float, on_end: Callable[[], object]) -> Round:
        if os.getpid() != self._process:
            raise RuntimeError("a cluster does not survive a fork; make one in this process")
        if self.virtual and isinstance(self.executor, Pool) and self.executor.is_calling():
            raise RuntimeError("virtual time waits for f, so f cannot wait for the same cluster")
        return Round(problem, spent, self.executor, self._cancellers, on_end)

    def submit(self, round: Round, plan: _core.RoundPlan) -> None:
        round.plan = plan
        if plan.remember:
            round.memory = self.memories.of(round.problem.f, plan.remember)
        memory = round.memory.native if round.memory else None
        # The deadline counts the conversion of the inputs, but not the building of the plan.
        round.began = time.monotonic() - round.spent
        inputs = _core.Matrix(round.problem.rows)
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

    def _fetch_jobs(self) -> None:
        while (jobs := self.native.next_jobs()) is not None:
            self._start(jobs)
            del jobs  # virtual time waits for a job until it is settled or destroyed
        if isinstance(self.executor, Pool):
            self.executor.shutdown()
        self._outcomes_thread.join()
        self._cancellers.shutdown()

    def _start(self, jobs: list[_core.Job]) -> None:
        for number, group in itertools.groupby(jobs, lambda job: job.round):
            if round := self.rounds.get(number):
                round.start(list(group), together=self.virtual)

    def _fetch_outcomes(self) -> None:
        while ended := self.native.next_ended():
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
