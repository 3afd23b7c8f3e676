"""The user's `f` and inputs, as an experiment in the core takes them."""

import contextlib
import queue
import threading
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any, TypeVar

import numpy as np
from numpy.typing import ArrayLike

from laggard import _core
from laggard._arrays import Array, Rows, Shapes, flatten, to_array

F = Callable[[Any], Any]
Metric = Callable[[Array, Array], float]
T = TypeVar("T")


@dataclass
class Problem:
    """A function, its inputs, and how to judge an answer."""

    f: F
    rows: Rows
    shapes: Shapes
    batched: bool
    labels: Array | None
    metric: Metric | None
    _raised: Exception | None = None

    @classmethod
    def of(
        cls, f: F, x: ArrayLike, batched: bool, labels: ArrayLike | None, metric: Metric | None
    ) -> "Problem":
        if not callable(f):
            raise TypeError(f"f must be callable, not {f!r}")
        rows, layout = flatten(x, "the inputs")
        if rows.size == 0 or not np.isfinite(rows).all():
            raise _core.InputError("the inputs must be finite numbers, and at least one")
        targets = None if labels is None else np.asarray(labels)
        if targets is not None and targets.shape[:1] != (len(rows),):
            raise _core.InputError(
                f"the labels have shape {targets.shape}, but x has length {len(rows)}"
            )
        return cls(f, rows, Shapes(layout), batched, targets, metric)

    @property
    def name(self) -> str:
        return str(getattr(self.f, "__name__", type(self.f).__name__))

    def to_rows(self, results: list[object], count: int) -> Rows:
        """What the calls of `f` for `count` inputs returned."""
        arrays = [to_array(result, "the results of f") for result in results]
        rows = self.shapes.flatten_outputs(arrays[0] if self.batched else arrays)
        if len(rows) != count:
            raise _core.InputError(
                f"a batched f must return a result for each input: {count}, not {len(rows)}"
            )
        return rows

    def arguments(self, rows: object) -> list[Any]:
        """One for each call of `f`."""
        x = self.shapes.restore_coded(rows)
        return [x] if self.batched else list(x)

    def __call__(self, rows: object) -> Rows:
        try:
            return self.to_rows([self.f(x) for x in self.arguments(rows)], len(np.asarray(rows)))
        except Exception as error:
            self._raised = error
            raise

    @contextlib.contextmanager
    def workload(self, *, wall: bool = False, classifier: bool = False) -> Iterator[_core.Workload]:
        width = self(self.rows[:1].copy()).shape[1]
        classes = self._classes(width)
        native = _core.Workload(
            "the given inputs",
            self,
            self.batched and not wall,
            self.rows,
            width,
            classifier or bool(classes),
            classes,
            self._measure if self.metric else None,
        )
        try:
            yield native
        except RuntimeError as error:
            # The core keeps only the text of what f raised on a true input.
            if self._raised is not None and str(error).startswith(type(self._raised).__name__):
                raise self._raised from None
            raise
        finally:
            native.close()

    def _classes(self, width: int) -> list[int]:
        """The labels, if each is the place of one of `width` outputs."""
        labels = self.labels
        if labels is None:
            return []
        if width > 1 and labels.ndim == 1 and np.isin(labels, np.arange(width)).all():
            return [int(label) for label in labels]
        if self.metric is None:
            raise _core.InputError(
                "these labels need a metric: for an accuracy, f must give a score for each of"
                " two or more classes, and the labels be their places"
            )
        return []

    def _measure(self, outputs: _core.Matrix, exact: _core.Matrix, rows: list[int]) -> float:
        assert self.metric
        restore = self.shapes.restore_outputs
        targets = self.labels[rows] if self.labels is not None and rows else restore(exact)
        return float(self.metric(restore(outputs), targets))


def interruptibly(work: Callable[[_core.Stop], T]) -> T:
    """Runs it on another thread, so that this one is free for Ctrl-C."""
    stop = _core.Stop()
    # Ctrl-C can leave the lock of a Future held for good, which cannot happen to this queue.
    ended: queue.SimpleQueue[tuple[T] | BaseException] = queue.SimpleQueue()

    def settle() -> None:
        try:
            ended.put((work(stop),))
        except BaseException as error:
            ended.put(error)

    thread = threading.Thread(target=settle, name="laggard-experiment")
    thread.start()
    try:
        if isinstance(result := ended.get(), BaseException):
            raise result
        return result[0]
    finally:
        stop.request()
        thread.join()
