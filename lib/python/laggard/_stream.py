"""Single requests on a cluster of worker actors."""

import asyncio
import itertools
import math
import threading
from collections.abc import Callable, Iterable
from concurrent.futures import Future, InvalidStateError
from dataclasses import dataclass
from datetime import timedelta
from typing import Any

from laggard import _core, _dask, _keywords
from laggard._couriers import Couriers
from laggard._outcome import Answer
from laggard._snapshot import snapshot
from laggard._stream_scheme import StreamScheme


@dataclass(frozen=True)
class StreamStats:
    """A stream's counts since it was opened. Times are in seconds.

    Attributes:
        open, refused, exact, approximate, missing, cancelled: Each request is in one of these.
        busy_workers: Those that are in a call now, also one that hangs after its request ended.
        failures: Calls that failed, whether or not another answered their request.
        work: The cost of the calls started, in calls of `f`.
        worker_time: For how long calls have occupied workers.
        hedge_after: How long a hedge waits now.
        p50, p90, p99, p999: Percentiles of the latency of the last 10,000 to 20,000 requests.
    """

    open: int = 0
    refused: int = 0
    exact: int = 0
    approximate: int = 0
    missing: int = 0
    cancelled: int = 0
    busy_workers: int = 0
    failures: int = 0
    work: float = 0
    worker_time: float = 0
    hedge_after: float | None = None
    p50: float = 0
    p90: float = 0
    p99: float = 0
    p999: float = 0

    @property
    def work_per_input(self) -> float:
        taken = self.open + self.exact + self.approximate + self.missing + self.cancelled
        return self.work / taken if taken else math.nan


class _Request(Future[Answer]):
    """If the scheme never blends, the input and the result stay here, and the core has its key."""

    def __init__(self) -> None:
        super().__init__()
        self.stop = _core.Stop()
        self.x: Any = None
        self.results: list[Any] = []

    def cancel(self) -> bool:
        cancelled = super().cancel()
        if cancelled:
            self.stop.request()
        return cancelled


class Stream:
    """Takes one input at a time, and answers each by its own deadline. `Cluster.stream` makes it.

    Close it, or use it in a `with`. Any thread may use it.
    """

    def __init__(self, cluster: object, couriers: Couriers, scheme: StreamScheme) -> None:
        self._cluster = cluster  # which would close if it were dropped
        self._couriers, self._scheme = couriers, scheme
        self._submit_call = _dask.submitter(couriers.executor, scheme.functions)
        self._keys = itertools.count()
        self._requests: dict[int, _Request] = {}
        self._opening = threading.Lock()
        self._closed = False
        self._drained = threading.Event()
        # A code is built for the precision of its inputs, so it waits for the first.
        self._native = scheme.open(couriers.native) if scheme.passes else None

    def submit(self, x: Any, *, deadline: str | timedelta | None = None) -> "Future[Answer]":
        """Sends one input. Cancelling the future ends the request.

        The future gives an `Answer`, also when that is missing at the deadline. If it is missing
        and `f` raised, the future raises the same.

        Raises:
            QueueFull: `max_queue` requests are waiting already.
        """
        self._couriers.check_caller()
        if self._closed:
            raise RuntimeError("the stream is closed")
        request, key, row = _Request(), next(self._keys), None
        if self._scheme.passes:
            request.x = snapshot(x)
        else:
            with self._opening:
                row = self._scheme.to_row(x)
                self._native = self._native or self._scheme.open(self._couriers.native)
        assert self._native
        text = "" if deadline is None else _keywords.to_text(deadline)
        self._requests[key] = request
        try:
            work = self._native.submit(key, row, text, request.stop)
        except Exception:
            self._forget(key)
            raise
        for item in work:
            self._couriers.do(item)
        return request

    async def submit_async(self, x: Any, *, deadline: str | timedelta | None = None) -> Answer:
        """The same for asyncio. Cancelling it ends the request."""
        return await asyncio.wrap_future(self.submit(x, deadline=deadline))

    def stats(self) -> StreamStats:
        """The counts and percentiles as they are now."""
        return StreamStats(**self._native.stats()) if self._native else StreamStats()

    def close(self, *, wait: bool = True) -> None:
        """Takes no more requests, and returns once every open one has its answer. In a callback
        of a request's future, it returns at once.

        Args:
            wait: Lets them go on to their usual ends, which their deadlines bound. Otherwise they
                end now, with what has been decoded.
        """
        if self._native and wait:
            self._native.close()
        else:
            self._shut_down()
        self._closed = True
        self._forget(-1)
        # A future's callback may close the stream, and cannot wait for its own thread.
        if not self._couriers.is_delivering():
            try:
                self._drained.wait()
            finally:
                self._shut_down()  # Ctrl-C ends the open requests

    def __enter__(self) -> "Stream":
        return self

    def __exit__(self, error: object, *_: object) -> None:
        self.close(wait=error is None)

    async def __aenter__(self) -> "Stream":
        return self

    async def __aexit__(self, error: object, *_: object) -> None:
        await asyncio.to_thread(self.close, wait=error is None)

    def _shut_down(self) -> None:
        if self._native:
            self._native.shutdown()

    def _forget(self, key: int) -> None:
        self._requests.pop(key, None)
        if self._closed and not self._requests:
            self._shut_down()  # cancels the calls that are still running
            self._couriers.release(self)
            self._drained.set()

    # The couriers call these two.

    def _start(self, call: _core.StreamCall) -> None:
        number, key, for_helper, worker = call.describe()
        request = self._requests.get(int(key)) if self._scheme.passes else None
        try:
            if not self._scheme.passes:
                x = self._scheme.to_argument(call.inputs())
            elif request is None or call.is_needless():
                return self._deliver(call.fail("its request has ended"))
            else:
                # `f` may write to its argument, which another copy must not see.
                x = snapshot(request.x) if self._scheme.copies else request.x
            keywords = {"worker": worker} if self._scheme.needs_worker and not for_helper else {}
            future = self._submit_call(for_helper, x, keywords)
        except Exception as error:
            return self._fail(call, number, error)

        def settle(done: "Future[Any]") -> None:
            self._couriers.cancellable.pop(number, None)
            try:
                if done.cancelled():
                    raise RuntimeError("the executor cancelled the call; has it been shut down?")
                result, row = done.result(), None
                if request is None:
                    row = self._scheme.to_reply(result)
                else:
                    request.results.append(result)
            except BaseException as error:
                return self._fail(call, number, error)
            self._deliver(call.reply(row))

        self._couriers.cancellable[number] = future, call
        future.add_done_callback(settle)
        if call.is_needless():
            self._couriers.do(number)

    def _end(self, answered: _core.Answered) -> None:
        key = answered.key
        request = self._requests[key]
        settle: Callable[[Any], None]
        try:
            settle, value = request.set_result, self._answer_to(request, answered)
        except BaseException as error:
            # An asyncio future cannot carry a StopIteration, or an exception that is falsy.
            odd = isinstance(error, StopIteration) or not error
            settle = request.set_exception
            value = RuntimeError(f"f raised {error!r}") if odd else error
        request.x, request.results = None, []
        try:
            settle(value)
        except InvalidStateError:
            request.set_running_or_notify_cancel()
        finally:
            self._forget(key)

    def _answer_to(self, request: _Request, answered: _core.Answered) -> Any:
        fields = answered.fields(self._couriers.errors)
        status, latency, estimated_error, stop_reason, service_time, raised = fields
        if status == "missing" and raised is not None:
            raise raised
        if status == "missing":
            output = None
        elif self._scheme.passes:
            output = request.results[0]
        else:
            output = self._scheme.to_output(answered.output())
        return Answer(output, status, latency, estimated_error, stop_reason, service_time)

    def _fail(self, call: _core.StreamCall, number: int, error: BaseException) -> None:
        message = f"{error!a}, in call {number}"
        self._couriers.errors[message] = error
        self._deliver(call.fail(message))

    def _deliver(self, answers: Iterable[_core.Answered]) -> None:
        for answered in answers:
            self._couriers.deliver(answered)
