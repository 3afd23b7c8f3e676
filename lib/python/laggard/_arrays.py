"""Arrays of any trailing shape, to and from the rows of doubles that the core works on."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from laggard._core import InputError

Array = NDArray[Any]
Rows = NDArray[np.float64]


def to_array(values: object, what: str) -> Array:
    """A tensor that is on a device or tracks gradients is taken too."""
    if hasattr(values, "detach"):
        values = values.detach().cpu()
    try:
        array = np.asarray(values)
    except ValueError as error:
        raise InputError(f"{what} must all have one shape") from error
    if array.dtype.kind not in "biuf":
        raise InputError(f"{what} must be real numbers, not {array.dtype}")
    return array


@dataclass(frozen=True)
class Layout:
    """What one row is as an array."""

    shape: tuple[int, ...]
    single: bool = False

    @property
    def size(self) -> int:
        return math.prod(self.shape)

    def restore(self, rows: object) -> Array:
        """A view, if it is float64."""
        array = np.asarray(rows)
        return (array.astype(np.float32) if self.single else array).reshape(len(array), *self.shape)


def flatten(values: object, what: str) -> tuple[Rows, Layout]:
    """A row for each entry of the first axis. C-contiguous float64 is not copied."""
    array = to_array(values, what)
    if array.ndim == 0:
        raise InputError(f"{what} need a first axis, with an entry for each")
    layout = Layout(array.shape[1:], single=array.dtype == np.float32)
    rows = np.require(array, np.float64, ["C", "A"]).reshape(len(array), layout.size)
    return rows, layout


def to_indices(values: object, what: str) -> list[int]:
    array = to_array(list(values) if isinstance(values, range | set) else values, what)
    if array.ndim != 1 or (array.size > 0 and (array.dtype.kind not in "iu" or array.min() < 0)):
        raise InputError(
            f"{what} must be a list of whole numbers from 0; for a mask, see np.flatnonzero"
        )
    return list(array.tolist())


class Shapes:
    """The layouts of an experiment's rows. Those of what `f` and `encode` return are learnt."""

    def __init__(self, inputs: Layout) -> None:
        self.inputs = inputs
        self.coded = {inputs.size: inputs}
        self.outputs: dict[int, Layout] = {}
        self._kept_outputs: dict[int, Layout] = {}

    def for_one_round(self) -> "Shapes":
        """Shapes with outputs of their own. These learn the latest, for a scheme that is kept."""
        shapes = Shapes(self.inputs)
        shapes.coded, shapes._kept_outputs = self.coded, self.outputs
        return shapes

    def restore_coded(self, rows: object) -> Array:
        return self._restore(self.coded, rows)

    def restore_outputs(self, rows: object) -> Array:
        return self._restore(self.outputs, rows)

    def flatten_coded(self, values: object) -> Rows:
        rows, layout = flatten(values, "the coded inputs")
        known = self.coded.setdefault(layout.size, Layout(layout.shape, self.inputs.single))
        if known.shape != layout.shape:
            raise InputError(f"encode returned inputs of shape {layout.shape}, not {known.shape}")
        return rows

    def flatten_outputs(self, values: object) -> Rows:
        rows, layout = flatten(values, "the results of f")
        self._kept_outputs[layout.size] = self.outputs.setdefault(layout.size, layout)
        return rows

    @staticmethod
    def _restore(known: dict[int, Layout], rows: object) -> Array:
        array = np.asarray(rows)
        return known[array.shape[1]].restore(array) if array.shape[1] in known else array
