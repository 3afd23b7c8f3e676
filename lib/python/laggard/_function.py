"""The user's `f` and inputs, as an experiment in the core takes them."""

import contextlib
import functools
import inspect
import queue
import threading
from collections.abc import Callable, Hashable, Iterator
from dataclasses import dataclass, field, replace
from typing import Any, TypeVar

import numpy as np
from numpy.typing import ArrayLike

from laggard import _core
from laggard._arrays import Rows, Shapes, flatten
from laggard._helpers import Helpers
from laggard._methods import needs_worker
from laggard._numbers import Array, ma, rounding_of
from laggard._passing import Entries, Results, entries_of
from laggard._snapshot import call_and_keep

F = Callable[..., Any]
Metric = Callable[[Array, Array], float]
T = TypeVar("T")


@dataclass
class Problem:
    """A function, its inputs, and how to judge an answer.

    Attributes:
        values: A row for each input, in float64 or float32.
        passes: Whether the scheme never blends, so that inputs and results may be anything.
        entries: The inputs, if `values` only stands in for them.
        helpers: The second models that schemes may name.
    """

    f: F
    values: Array
    shapes: Shapes
    batched: bool
    labels: Array | None
    metric: Metric | None
    passes: bool
    entries: Entries | None
    helpers: Helpers = field(default_factory=dict)
    _raised: Exception | None = None

    @classmethod
    def of(
        cls,
        f: F,
        x: Any,
        batched: bool,
        labels: ArrayLike | None,
        metric: Metric | None,
        *,
        passes: bool,
        entries: Entries | None = None,
    ) -> "Problem":
        if not callable(f):
            raise TypeError(f"f must be callable, not {f!r}")
        if passes and entries is None:
            entries = Entries.unless_floats(x, "the inputs")
        given = x if entries is None else entries.rows
        rows, layout = flatten(given, "the inputs", keeps_single=True)
        if rows.size == 0:
            raise _core.InputError("there must be at least one input, with at least one value")
        if not (finite := np.isfinite(rows)).all():
            first = np.argmin(finite.all(axis=1))
            raise _core.InputError(f"the inputs must be finite numbers, but input {first} is not")
        if ma.is_masked(labels):
            raise _core.InputError("the labels hold a masked value")
        targets = None if labels is None else np.asarray(labels)
        if targets is not None and targets.shape[:1] != (len(rows),):
            raise _core.InputError(
                f"the labels have shape {targets.shape}, but x has length {len(rows)}"
            )
        return cls(f, rows, Shapes(layout), batched, targets, metric, passes, entries)

    @functools.cached_property
    def rows(self) -> Rows:
        return self.values.astype(np.float64, copy=False)

    @property
    def input_rounding(self) -> float:
        return rounding_of(self.shapes.inputs.precision)

    def arguments(self, rows: object) -> list[Any]:
        """One for each call of `f`."""
        if self.entries is not None:
            return [self.entries.batch(rows)] if self.batched else self.entries.each(rows)
        x = self.shapes.coded_for_f(rows)
        return [x] if self.batched else list(x)

    def to_rows(self, results: list[Any], count: int) -> Rows:
        """What the calls of `f` for `count` inputs returned."""
        rows = self.shapes.flatten_outputs(results[0] if self.batched else results)
        _check_count(len(rows), count)
        return rows

    def to_each(self, results: list[Any], count: int) -> list[Any]:
        """The same as a result for each input, of any kind."""
        if not self.batched:
            return results
        each = entries_of(results[0], "the results of f")
        _check_count(len(each), count)
        return each

    @functools.cached_property
    def needs_worker(self) -> bool:
        return needs_worker(self.f)

    def keywords(self, workers: list[int] | None, count: int) -> list[dict[str, Any]]:
        """For each of `count` calls of `f`. With no workers, it is computing exact outputs."""
        if not self.needs_worker:
            return [{}] * count
        if workers is None:
            return [{"worker": None}] * count
        return [{"worker": np.array(workers)}] if self.batched else [{"worker": n} for n in workers]

    def results(self, rows: object, worker: int | None = None) -> list[Any]:
        arguments = self.arguments(rows)
        keywords = self.keywords(None if worker is None else [worker], len(arguments))
        return [
            call_and_keep(self.f, x, **more) for x, more in zip(arguments, keywords, strict=True)
        ]

    def exact_outputs(self) -> Array:
        """For results of any kind, as a round that loses nothing would give them."""
        results, tasks = Results(), range(len(self.rows))
        if not np.isfinite(
            results.add(tasks, self.to_each(self.results(self.rows.copy()), len(tasks)))
        ).all():
            raise _core.InputError("f is not finite at an input, so there is no exact output")
        return results.answer(tasks, len(tasks), []).outputs

    def __call__(self, rows: object, worker: int | None = None) -> Rows:
        try:
            return self.to_rows(self.results(rows, worker), len(np.asarray(rows)))
        except Exception as error:
            self._raised = error
            raise

    def native_workload(self, classifier: bool = False) -> _core.Workload:
        first = self(self.rows[:1].copy())[0]
        classes = self._classes(len(first))
        metric = self._measure if self.metric else None
        helpers = {name: replace(self, f=helper) for name, helper in self.helpers.items()}
        classifier = classifier or bool(classes)
        return _core.Workload(self, first.tolist(), classifier, classes, metric, helpers)

    @contextlib.contextmanager
    def workload(self, *, classifier: bool = False) -> Iterator[_core.Workload]:
        native = self.native_workload(classifier)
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


def identity(f: object) -> Hashable:
    """`model.predict` is a new object each time that it is looked up, but the same function."""
    owner = getattr(f, "__self__", None)
    if inspect.ismethod(f):
        return id(owner), id(f.__func__)
    return (id(owner), f.__name__) if inspect.isbuiltin(f) and owner is not None else id(f)


def _check_count(results: int, inputs: int) -> None:
    if results != inputs:
        raise _core.InputError(
            f"a batched f must return a result for each input: {inputs}, not {results}"
        )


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
