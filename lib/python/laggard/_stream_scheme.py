"""A stream's scheme, and the way of its inputs and results to and from the core's rows."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from laggard import _core, _helpers, _keywords, _schemes
from laggard._arrays import Layout, Rows, Shapes, flatten
from laggard._function import F, Problem
from laggard._methods import needs_worker


class StreamScheme:
    """It checks the keywords at once.

    Attributes:
        passes: Whether the core needs no values, so that inputs and results may be anything.
        copies: Whether an input may go to `f` more than once.
        functions: `f`, and then the second model if the scheme has one.
    """

    def __init__(self, f: F, cluster: Mapping[str, str], settings: dict[str, Any]) -> None:
        if not callable(f):
            raise TypeError(f"f must be callable, not {f!r}")
        self._f, self._scheme = f, settings.pop("scheme", _core.default_stream_scheme)
        self._helpers = _helpers.enrol(settings)
        self._flags = {**cluster, **_keywords.as_flags(settings)}
        self._problem: Problem | None = None
        self.needs_worker = needs_worker(f)

        flags, own = self._enrol(Shapes(Layout((-1,))))
        name = flags["scheme"]
        _helpers.check_named(name, flags, self._helpers)
        _keywords.warn_of_ignored({**self._flags, "scheme": name}, _core.check_stream(flags, own))
        self.functions: list[F] = [f, self._helpers[flags[name]]] if name in _helpers.KEYS else [f]
        reads_inputs = not _keywords.READ_INPUTS.isdisjoint(flags)
        self.passes = _schemes.never_blends(self._scheme, flags) and not reads_inputs
        self.copies = not _core.is_uncoded(name)

    def open(self, cluster: _core.Cluster) -> _core.Stream:
        """Unless it `passes`, this must follow the first `to_row`."""
        problem = self._problem
        flags, own = self._enrol(problem.shapes if problem else Shapes(Layout((-1,))))
        if problem is None:
            return cluster.stream(flags, own, 1, 0)
        name = flags["scheme"]
        if name in _helpers.KEYS and f"{name}_cost" not in flags:
            timed = {"scheme": name, name: flags[name], "points": "1"}
            with problem.workload() as workload:
                flags[f"{name}_cost"] = _core.pick(timed, workload, {}, _core.Stop())[
                    f"{name}_cost"
                ]
        return cluster.stream(flags, own, problem.rows.shape[1], problem.input_rounding)

    def to_row(self, x: Any) -> Rows:
        if self._problem is None:
            self._problem = Problem.of(self._f, [x], False, None, None, passes=False)
            self._problem.helpers = self._helpers
        row, layout = flatten([x], "the inputs")
        first = self._problem.shapes.inputs
        if layout.shape != first.shape or layout.precision != first.precision:
            raise _core.InputError(
                f"a code needs inputs of one shape and precision, but this is {layout.precision}"
                f" of shape {layout.shape}, and the first was {first.precision} of {first.shape}"
            )
        return row

    def to_argument(self, row: _core.Matrix) -> Any:
        assert self._problem
        return self._problem.arguments(np.asarray(row))[0]

    def to_reply(self, result: Any) -> Rows:
        assert self._problem
        return self._problem.to_rows([result], 1)

    def to_output(self, row: _core.Matrix) -> Any:
        assert self._problem
        return self._problem.shapes.restore_outputs(row)[0]

    def _enrol(self, shapes: Shapes) -> tuple[dict[str, str], _schemes.OwnParts]:
        own: _schemes.OwnParts = {}
        name = _schemes.enrol(self._scheme, shapes, own, needs_estimate="tolerance" in self._flags)
        flags = {**self._flags, "scheme": name}
        if isinstance(self._scheme, _schemes.Named):
            # A Code was made for a batch and its tasks, which here are a group and its tasks.
            names = {"points": "points", "workers": "tasks"}
            flags = {names[key]: size for key, size in self._scheme._sizes.items()} | flags
        return flags, own
