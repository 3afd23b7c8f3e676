"""The arrays of NumPy, PyTorch, pandas and JAX as plain NumPy arrays, with no value changed."""

import functools
import importlib
import sys
from typing import Any, cast

import numpy as np
from numpy.typing import NDArray

from laggard._core import InputError

Array = NDArray[Any]

#: `numpy.ma` has no type annotations.
ma: Any = np.ma

_PASSING_SCHEMES = 'the schemes "uncoded", "replicate" and "hedge" pass any value through'


class MaskedError(InputError):
    """A value is masked, which means that it is missing."""


def is_tensor(value: object) -> bool:
    return hasattr(value, "detach") and hasattr(value, "cpu")


def is_pandas(value: object) -> bool:
    return hasattr(value, "isna") and hasattr(value, "to_numpy")


def from_arrow(values: Any) -> Any:
    """An Arrow table, or an array with nulls, as that of pandas. NumPy would round their ids."""
    is_arrow = hasattr(values, "to_pylist")
    if is_arrow and (hasattr(values, "num_columns") or values.null_count > 0):
        return values.to_pandas(types_mapper=importlib.import_module("pandas").ArrowDtype)
    return values


def to_array(values: object, what: str) -> Array:
    """Booleans, integers or floats. One that NumPy lacks, such as bfloat16, becomes float32."""
    array = to_masked_array(values, what)
    if ma.is_masked(array):
        place = np.argwhere(np.atleast_1d(ma.getmaskarray(array)))[0][0]
        raise MaskedError(f"{what} hold a masked or missing value, in entry {place}")
    return np.asarray(array)


def to_masked_array(values: Any, what: str) -> Array:
    """As `to_array`, but the result may have a mask, which also stands for the NA of pandas."""
    values = from_arrow(values)
    if is_tensor(values):
        array = _from_tensor(values)
    elif is_pandas(values):
        array = _from_pandas(values, what)
    elif isinstance(values, list | tuple):
        array = _from_list(values, what)
    else:
        array = values if ma.isMaskedArray(values) else _from_anything(values, what)
    if array.dtype.type.__module__ == "ml_dtypes":
        array = array.astype(np.float32)
    if array.dtype.kind not in "biuf":
        raise InputError(f"{what} must be real numbers, not {array.dtype}; {_PASSING_SCHEMES}")
    return array


def fits_float64(array: Array) -> bool:
    """False if it has an integer that float64 would round."""
    if array.dtype.kind not in "iu" or array.itemsize < 8:
        return True
    large = array[(array > 2**53) | (array < -(2**53))]
    return all(int(float(value)) == value for value in np.asarray(large).tolist())


def check_fits_float64(array: Array, what: str) -> None:
    if not fits_float64(array):
        raise InputError(
            f"{what} hold an integer that is too large for float64, in which codes work;"
            f" {_PASSING_SCHEMES}"
        )


def precision_of(values: object, array: Array) -> Any:
    """The floating-point dtype of `values`, whose plain form is `array`: one of NumPy's, or a
    narrow one of PyTorch's or JAX's. It is float64 for integers."""
    if array.dtype.kind != "f" or array.itemsize >= 8:
        return np.dtype(np.float64)
    parts = values if isinstance(values, list | tuple) else [values]
    dtypes = {getattr(part, "dtype", None) for part in parts}
    if len(dtypes) == 1 and _name_of(*dtypes).startswith(("bfloat", "float8")):
        return dtypes.pop()
    return np.dtype(f"f{array.itemsize}")


def rounding_of(dtype: Any) -> float:
    """The largest relative error of rounding to it."""
    bits = {"float64": 53, "float32": 24, "float16": 11, "bfloat16": 8}
    return 2.0 ** -bits.get(_name_of(dtype), 3)


def to_precision(array: Array, dtype: Any) -> Any:
    """A tensor, if only PyTorch has that dtype."""
    if isinstance(dtype, np.dtype):
        return array.astype(dtype, copy=False)
    return sys.modules["torch"].tensor(array, dtype=dtype)


@functools.cache
def _name_of(dtype: object) -> str:
    return str(dtype).removeprefix("torch.")


def _from_anything(values: object, what: str) -> Array:
    try:
        return np.asarray(values)
    except ValueError as error:
        raise InputError(f"{what} must all have one shape; {_PASSING_SCHEMES}") from error


def _from_tensor(tensor: Any) -> Array:
    tensor = tensor.detach().cpu()
    narrow = _name_of(tensor.dtype).startswith(("bfloat", "float8"))
    return np.asarray(tensor.float() if narrow else tensor)


def _from_list(values: list[Any] | tuple[Any, ...], what: str) -> Array:
    kinds = set(map(type, values))
    if kinds <= {float} or kinds <= {bool}:
        return np.array(values)
    if kinds == {int} and (array := np.array(values)).dtype.kind in "iu":
        return array
    return _stack([to_masked_array(value, what) for value in values], what)


def _from_pandas(values: Any, what: str) -> Array:
    if values.ndim == 1:
        dtype = getattr(values.dtype, "numpy_dtype", None)  # that of a nullable or Arrow column
        if dtype is None or dtype.kind not in "biuf":
            return np.asarray(values)
        plain = values.to_numpy(dtype, na_value=dtype.type(0))
        return _masked(plain, np.asarray(values.isna()))
    dtypes = set(values.dtypes)
    if len(dtypes) <= 1 and all(isinstance(dtype, np.dtype) for dtype in dtypes):
        return np.asarray(values)
    columns = [to_masked_array(one, f"{what} in column {name!r}") for name, one in values.items()]
    return _stack(columns, what).T


def _masked(values: Array, mask: object) -> Array:
    return cast(Array, ma.array(values, mask=mask))


def _stack(arrays: list[Array], what: str) -> Array:
    stacked = _from_anything([np.asarray(array) for array in arrays], what)
    if stacked.dtype.kind == "f":
        for array in arrays:
            check_fits_float64(array, what)
    if any(map(ma.isMaskedArray, arrays)):
        return _masked(stacked, [ma.getmaskarray(array) for array in arrays])
    return stacked
