"""The codes alone, for work that is done elsewhere."""

import functools
import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from laggard import _core, _keywords, _schemes
from laggard._arrays import Array, Layout, Shapes, flatten, to_indices


@dataclass(frozen=True, eq=False)
class Decoding:
    """An answer.

    Attributes:
        outputs: An entry for each input. That of a missing one is NaN.
        status: For each input, "exact", "approximate" or "missing".
        estimated_errors: For each input, its mean squared error as the decoder sees it, with no
            ground truth. It is empty for a scheme that has no estimate.
    """

    outputs: Array
    status: list[str]
    estimated_errors: Array


class Code(_schemes.Named):
    """Turns up to `points` inputs into `workers` coded ones, and their replies into outputs.

    An array has an entry for each input, task or reply, of any shape. The result is float32 if the
    argument is, and otherwise float64. Make one with `code`. It also serves as a `scheme`.
    """

    def __init__(self, scheme: object, flags: dict[str, str]) -> None:
        self._scheme = scheme
        self._sizes = {key: flags.pop(key) for key in ("points", "workers") if key in flags}
        self._flags = {
            "scheme": scheme if isinstance(scheme, str) else _core.default_scheme,
            **flags,
        }
        self._built: dict[bool, _core.Code] = {}
        native = self._native(Shapes(Layout(())))
        self.points = native.points
        self.workers = native.workers
        #: Whether `decode` needs the inputs too.
        self.needs_inputs = native.needs_inputs or _schemes.wants_inputs(scheme)

    def encode(self, x: ArrayLike) -> Array:
        """A coded input for each worker."""
        rows, layout = flatten(x, "the inputs")
        shapes = Shapes(layout)
        return shapes.restore_coded(self._native(shapes).encode(rows).tasks)

    def decode(
        self, replies: ArrayLike, arrived: ArrayLike, inputs: ArrayLike | None = None
    ) -> Array:
        """The outputs, where `replies[i]` came from worker `arrived[i]`.

        `inputs` is what was encoded. It is needed if `needs_inputs`, and for a short batch.
        """
        found, shapes = self._decode(replies, arrived, inputs, estimates=False)
        return shapes.restore_outputs(found.outputs)

    def decoding(
        self, replies: ArrayLike, arrived: ArrayLike, inputs: ArrayLike | None = None
    ) -> Decoding:
        """As `decode`, with each output's status and estimated error."""
        found, shapes = self._decode(replies, arrived, inputs, estimates=True)
        return Decoding(
            shapes.restore_outputs(found.outputs), found.status, np.array(found.estimated_errors)
        )

    def _decode(
        self, replies: ArrayLike, arrived: ArrayLike, inputs: ArrayLike | None, estimates: bool
    ) -> tuple[_core.Decoding, Shapes]:
        if inputs is None and self.needs_inputs:
            raise _core.InputError("this scheme's decoder depends on the data; pass inputs=x")
        rows, layout = flatten(np.zeros(self.points) if inputs is None else inputs, "the inputs")
        shapes = Shapes(layout)
        values, workers = shapes.flatten_outputs(replies), to_indices(arrived, "arrived")
        native = self._native(shapes, estimates)
        decode = native.decode if inputs is None else native.encode(rows).decode
        return decode(values, workers), shapes

    def _native(self, shapes: Shapes, estimates: bool = True) -> _core.Code:
        """A built-in scheme is made once. One of the user's is tied to this call's shapes."""
        if estimates in self._built:
            return self._built[estimates]
        own: _schemes.OwnSchemes = {}
        flags = {**self._flags, **self._sizes, "scheme": _schemes.enrol(self._scheme, shapes, own)}
        native = _core.Code(flags if estimates else {**flags, "no_estimate": "true"}, own)
        if not own:
            self._built[estimates] = native
        return native

    def __getstate__(self) -> dict[str, object]:
        return {**vars(self), "_built": {}}

    def __repr__(self) -> str:
        options = {"points": str(self.points), "workers": str(self.workers), **self._flags}
        listed = ", ".join(f"{key}={value}" for key, value in options.items() if key != "scheme")
        return f"<Code {self._scheme!r}: {listed}>"


def code(scheme: object, **options: object) -> Code:
    """A scheme's code, such as `code("letcc", points=20, workers=100, lambda_dec=1e-6)`."""
    _keywords.check(options, _keywords.CODE - {"scheme"}, "code")
    flags = _keywords.as_flags(options)
    if isinstance(scheme, str):
        _keywords.warn_of_ignored({**flags, "scheme": scheme}, _core.ignored_keys(scheme, {}))
    else:
        _keywords.check(options, {"points", "workers"}, "a scheme of your own")
    return Code(scheme, flags)


class Sum(NamedTuple):
    """No entry of `values` is off by over `error_bound` times the largest entry of a summand."""

    values: Array
    exact: bool
    error_bound: float


class GradientCode:
    """Recovers the sum of `subsets` arrays from any `workers - tolerate` workers.

    Each worker holds `load` of them, and sends a message that is `split` times shorter than one.
    By default there is a subset for each worker, and the least load that will do. `construction` is
    "stable", "vandermonde" or "fractional".
    """

    def __init__(
        self,
        workers: int,
        tolerate: int = 0,
        split: int = 1,
        *,
        subsets: int | None = None,
        load: int | None = None,
        construction: str = "stable",
    ) -> None:
        n, s, m, k, d = to_indices([workers, tolerate, split, subsets or 0, load or 0], "the sizes")
        self._native = _core.GradientCode(n, s, m, k, d, construction)
        self.workers, self.tolerate, self.split, self.construction = n, s, m, construction
        self.subsets, self.load = self._native.subsets, self._native.load

    def __reduce__(self) -> tuple[object, ...]:
        options: dict[str, Any] = {
            "subsets": self.subsets,
            "load": self.load,
            "construction": self.construction,
        }
        return functools.partial(GradientCode, **options), (self.workers, self.tolerate, self.split)

    def subsets_of(self, worker: int) -> list[int]:
        """Those that a worker holds."""
        return self._native.subsets_of(*to_indices([worker], "workers"))

    def encode(self, worker: int, held: ArrayLike) -> Array:
        """A worker's message, from the arrays of `subsets_of(worker)` in that order.

        It is float64 whatever they are, since rounding it would spoil the exactness of the sum.
        """
        (worker,) = to_indices([worker], "workers")
        return np.asarray(self._native.encode(worker, flatten(held, "the arrays")[0])).reshape(-1)

    def decode(self, messages: ArrayLike, arrived: ArrayLike, shape: int | Sequence[int]) -> Sum:
        """The sum, of this `shape`, where `messages[i]` came from worker `arrived[i]`.

        With too few messages it is the least-squares one, and not `exact`.
        """
        sizes = to_indices(np.atleast_1d(shape), "shape")
        rows, layout = flatten(messages, "the messages")
        values, exact, bound = self._native.decode(
            rows, to_indices(arrived, "arrived"), math.prod(sizes)
        )
        if layout.single:
            exact, bound = False, math.inf
        return Sum(np.asarray(values).reshape(sizes), exact, bound)
