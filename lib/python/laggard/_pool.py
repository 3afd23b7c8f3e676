"""The default place for `f` to run."""

import queue
import threading
from collections.abc import Callable
from concurrent.futures import Future
from typing import Any

Call = tuple["Future[Any]", Callable[[Any], Any], Any]


class Pool:
    """As a ThreadPoolExecutor, but a straggler holds up neither later calls nor the exit."""

    def __init__(self, threads: int) -> None:
        self._most = threads
        self._calls: queue.SimpleQueue[Call | None] = queue.SimpleQueue()
        self._lock = threading.Lock()
        self._threads = 0
        self._running: set[Future[Any]] = set()

    def submit(self, f: Callable[[Any], Any], x: Any, /) -> "Future[Any]":
        future: Future[Any] = Future()
        self._calls.put((future, f, x))
        self._staff()
        return future

    def abandon(self, future: "Future[Any]") -> None:
        """If it is running, its thread is replaced now, and ends with it."""
        with self._lock:
            if future not in self._running:
                return
            self._running.remove(future)
            self._threads -= 1
        self._staff()

    def shutdown(self) -> None:
        self._most = 0
        self._calls.put(None)

    def _staff(self) -> None:
        with self._lock:
            if self._threads >= min(self._most, len(self._running) + self._calls.qsize()):
                return
            self._threads += 1
        threading.Thread(target=self._work, name="laggard-f", daemon=True).start()

    def _work(self) -> None:
        while call := self._calls.get():
            if not self._run(*call):
                return
            del call
        self._calls.put(None)

    def _run(self, future: "Future[Any]", f: Callable[[Any], Any], x: Any) -> bool:
        """False if the call was abandoned meanwhile."""
        with self._lock:
            if not future.set_running_or_notify_cancel():
                return True
            self._running.add(future)
        self._staff()
        error: BaseException | None = None
        try:
            result = f(x)
        except BaseException as raised:
            error = raised
        with self._lock:
            wanted = future in self._running
            self._running.discard(future)
        if wanted and error:
            future.set_exception(error)
        elif wanted:
            future.set_result(result)
        return wanted
