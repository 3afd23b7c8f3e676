"""Sends a large `f` to each Dask worker once, where Dask itself would send it with every task.

Workers keep the function under the digest of its pickle, so a model that has changed since the last
round is sent again. `Client.scatter` would not do: it waits for a worker that hangs, and Dask drops
the copies between rounds.
"""

import contextlib
import functools
import hashlib
import pickle
import sys
import threading
import time
import weakref
from collections.abc import Callable
from concurrent.futures import Future, InvalidStateError
from typing import Any

Submit = Callable[[Any], "Future[Any]"]

#: A smaller pickle costs less to send with each task than the task itself does.
_LARGE_BYTES = 100_000
#: How many functions a worker keeps.
_KEPT = 4
#: How long after the upload began a task may wait for it to reach the task's worker.
_UPLOAD_SECONDS = 30

#: For each client and digest, until when the upload may still be under way.
_uploads: "weakref.WeakKeyDictionary[Any, dict[str, float]]" = weakref.WeakKeyDictionary()
_uploads_lock = threading.Lock()


def _for_workers() -> tuple[Callable[..., Any], Callable[..., Any]]:
    """Local functions are pickled by value, so the workers do not need Laggard."""

    def store(digest: str, pickled: bytes, dask_worker: Any) -> None:
        kept = vars(dask_worker).setdefault("laggard_functions", {})
        kept[digest] = kept.pop(digest, {"pickled": pickled, "lock": threading.Lock()})
        for oldest in list(kept)[:-_KEPT]:
            kept.pop(oldest, None)

    def laggard_call(digest: str, patience: float, pickled: bytes | None, x: Any) -> list[Any]:
        """A list of the result, which is empty if this worker does not have the function."""
        from distributed import get_worker

        worker, until = get_worker(), time.monotonic() + patience
        if pickled:
            store(digest, pickled, worker)
        while not (entry := vars(worker).get("laggard_functions", {}).get(digest)):
            if time.monotonic() >= until:
                return []
            time.sleep(0.002)
        with entry["lock"]:
            if "f" not in entry:
                entry["f"] = pickle.loads(entry["pickled"])
                del entry["pickled"]
        return [entry["f"](x)]

    return store, laggard_call


_store, _call = _for_workers()


def submitter(executor: Any, f: Callable[[Any], Any]) -> Submit:
    """What submits `f(x)` to any executor, for one round."""
    plain = functools.partial(executor.submit, f)
    dask = sys.modules.get("distributed.cfexecutor")
    if dask is None or not isinstance(executor, dask.ClientExecutor):
        return plain
    pickled = sys.modules["cloudpickle"].dumps(f)
    if len(pickled) < _LARGE_BYTES:
        return plain
    digest = hashlib.sha256(pickled).hexdigest()
    until = _upload(executor._client, digest, pickled)

    def submit(x: Any) -> "Future[Any]":
        answer: Future[Any] = Future()
        patience = max(until - time.monotonic(), 0)
        # A worker that has joined or restarted since the upload gets the function with a task.
        resend = functools.partial(executor.submit, _call, digest, 0, pickled, x)
        _forward(executor.submit(_call, digest, patience, None, x), answer, resend)
        return answer

    return submit


def _upload(client: Any, digest: str, pickled: bytes) -> float:
    """Starts to send the function to all workers, unless that has been done."""

    def send() -> None:
        with contextlib.suppress(Exception):  # the tasks then carry it, and report any error
            client.run(_store, digest, pickled, on_error="ignore")
        with _uploads_lock:
            if digest in uploads:
                uploads[digest] = 0

    with _uploads_lock:
        uploads = _uploads.setdefault(client, {})
        if digest not in uploads:
            uploads[digest] = time.monotonic() + _UPLOAD_SECONDS
            for oldest in list(uploads)[:-_KEPT]:
                del uploads[oldest]
            threading.Thread(target=send, name="laggard-upload", daemon=True).start()
        return uploads[digest]


def _forward(
    call: "Future[Any]", answer: "Future[Any]", resend: "Callable[[], Future[Any]]"
) -> None:
    """Settles `answer` from `call`, and lets it cancel `call`."""

    def settle(_: object) -> None:
        with contextlib.suppress(InvalidStateError):  # it was cancelled meanwhile
            try:
                if found := call.result():
                    answer.set_result(found[0])
                elif not answer.cancelled():
                    _forward(resend(), answer, resend)
            except Exception as error:
                answer.set_exception(error)

    answer.add_done_callback(lambda _: call.cancel())
    call.add_done_callback(settle)
