"""Sends a large `f` to each Dask worker once, where Dask itself would send it with every task.

A task names its function by the digest of its pickle, so a model that has changed since the last
round is another function. A worker that lacks it says so, gets it, and the task is sent again. That
also serves workers that join or restart. `Client.scatter` would not do: it waits for a worker that
hangs, and Dask drops the copies between rounds.
"""

import contextlib
import hashlib
import math
import pickle
import sys
import threading
import time
import weakref
from collections.abc import Callable
from concurrent.futures import Future, InvalidStateError, ProcessPoolExecutor
from typing import Any

from laggard._snapshot import Keeping, call_and_keep, snapshot

#: From the place of a function in a list, its argument and its keywords.
Submit = Callable[[int, Any, dict[str, Any]], "Future[Any]"]

#: A smaller pickle travels with each task, which costs less than the task itself does.
_LARGE_BYTES = 100_000
#: How many large pickles a worker keeps.
_KEPT = 4
#: How long a task that is sent again waits at its worker for the upload.
_PATIENCE_SECONDS = 0.2

#: For each client: when the upload of a digest to a worker ended, or infinity until it has.
_uploads: "weakref.WeakKeyDictionary[Any, dict[tuple[str, str], float]]" = (
    weakref.WeakKeyDictionary()
)
_uploads_lock = threading.Lock()


def _for_workers() -> tuple[Callable[..., Any], Callable[..., Any]]:
    """Local functions are pickled by value, so the workers do not need Laggard."""

    def state_of(worker: Any) -> Any:
        return vars(worker).setdefault("laggard", {"pickles": {}, "lock": threading.Lock()})

    def store(digest: str, pickled: bytes, dask_worker: Any) -> None:
        pickles = state_of(dask_worker)["pickles"]
        pickles[digest] = pickled
        for oldest in list(pickles)[:-_KEPT]:
            del pickles[oldest]

    def laggard_call(
        digest: str,
        pickled: bytes | None,
        patience: float,
        which: int,
        x: Any,
        keywords: Any,
        _sent: float,
    ) -> Any:
        """Returns the result in a list, or this worker's address if it lacks the function. `_sent`
        keeps Dask from taking a task that is sent again for the earlier one."""
        from distributed import get_worker

        state, until = state_of(get_worker()), time.monotonic() + patience
        while not (pickled := pickled or state["pickles"].get(digest)):
            if time.monotonic() >= until:
                return get_worker().address
            time.sleep(0.002)
        with state["lock"]:
            # Only the latest function stays loaded. Loading one resets the classes that came with
            # it, which an earlier function may share.
            if state.get("digest") != digest:
                state["digest"] = None
                state["f"], state["digest"] = pickle.loads(pickled), digest
            f = state["f"][which]
        return [snapshot(f(x, **keywords))]

    return store, laggard_call


_store, _call = _for_workers()


class _Pickle:
    """A function's pickle, in pieces. Joining them would hold the GIL, and delay other threads."""

    def __init__(self, f: object) -> None:
        self.pieces: list[bytes] = []
        self._hash = hashlib.sha256()
        sys.modules["cloudpickle"].dump(f, self)
        self.digest = self._hash.hexdigest()

    def write(self, piece: Any) -> None:
        self.pieces.append(piece if isinstance(piece, bytes) else memoryview(piece).tobytes("A"))
        self._hash.update(self.pieces[-1])


def is_dask(executor: object) -> bool:
    dask = sys.modules.get("distributed.cfexecutor")
    return dask is not None and isinstance(executor, dask.ClientExecutor)


def submitter(executor: Any, functions: list[Callable[[Any], Any]]) -> Submit:
    """What submits calls of these functions to any executor, for one round, sweep or stream."""
    plain: Callable[..., Future[Any]] = executor.submit
    if isinstance(executor, ProcessPoolExecutor):
        # Pickling is no snapshot there, because PyTorch shares a tensor's memory instead.
        return lambda which, x, keywords: plain(call_and_keep, functions[which], x, **keywords)
    if not is_dask(executor):
        kept = [Keeping(f) for f in functions]
        return lambda which, x, keywords: plain(kept[which], x, **keywords)
    # Even a small f is pickled here, because Dask would reuse its pickle from an earlier round.
    pickled = _Pickle(functions)
    small = b"".join(pickled.pieces) if sum(map(len, pickled.pieces)) < _LARGE_BYTES else None

    def submit(call_of: tuple[Any, ...], answer: "Future[Any]", patience: float) -> "Future[Any]":
        def settle(call: "Future[Any]") -> None:
            with contextlib.suppress(InvalidStateError):  # the answer was cancelled meanwhile
                try:
                    if (raised := call.exception()) is not None:
                        _release_task(raised)
                        answer.set_exception(raised)
                    elif isinstance(found := call.result(), list):
                        answer.set_result(found[0])
                    else:
                        _upload(executor._client, found, pickled, sent)
                        if not answer.cancelled():
                            submit(call_of, answer, _PATIENCE_SECONDS)
                except Exception as error:
                    answer.set_exception(error)

        sent = time.monotonic()
        call = executor.submit(_call, pickled.digest, small, patience, *call_of, sent)
        answer.add_done_callback(lambda _: call.cancel())
        call.add_done_callback(settle)
        return answer

    return lambda *call_of: submit(call_of, Future(), 0)


def _release_task(raised: BaseException) -> None:
    """Dask keeps a task's exception while its own future for the task lives, and its executor
    leaves that future in the first frame of the traceback. So neither would ever be freed."""
    if raised.__traceback__ is None:
        return
    for held in raised.__traceback__.tb_frame.f_locals.values():
        if isinstance(held, sys.modules["distributed"].Future):
            held.release()


def _upload(client: Any, address: str, pickled: _Pickle, sent: float) -> None:
    """For a task that was `sent` and found no function. An upload that ended later serves it."""
    key = (pickled.digest, address)

    def send() -> None:
        with contextlib.suppress(Exception):  # if the worker is gone, the task goes elsewhere
            client.run(_store, pickled.digest, b"".join(pickled.pieces), workers=[address])
        with _uploads_lock:
            uploads[key] = time.monotonic()

    with _uploads_lock:
        uploads = _uploads.setdefault(client, {})
        if uploads.get(key, -math.inf) > sent:
            return
        for old in [old for old, ended in uploads.items() if ended < sent - 600]:
            del uploads[old]
        uploads[key] = math.inf
    threading.Thread(target=send, name="laggard-upload", daemon=True).start()
