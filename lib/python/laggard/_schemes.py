"""A researcher's own scheme: any object with `encode`, `decode` or both."""

import inspect
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from laggard import _core
from laggard._arrays import Rows, Shapes, flatten, squeezed, widen
from laggard._numbers import ma

Half = Callable[..., Rows] | None
OwnSchemes = dict[str, tuple[Mapping[str, str], Half, Half]]


class Named:
    """A scheme and its options: the part of a Code that lets it serve as a scheme."""

    _scheme: object
    _sizes: dict[str, str]
    _flags: dict[str, str]


def _call(function: Callable[..., object], *arguments: object, **offered: object) -> object:
    """Passes those of `offered` that the function has a parameter for."""
    parameters = inspect.signature(function).parameters
    takes_all = any(one.kind is one.VAR_KEYWORD for one in parameters.values())
    wanted = list(offered) if takes_all else list(parameters)[len(arguments) :]
    return function(*arguments, **{key: offered[key] for key in wanted if key in offered})


def _encoder(scheme: Any, shapes: Shapes) -> Half:
    def encode(inputs: _core.Matrix, workers: int) -> Rows:
        x = shapes.inputs.restore(inputs)
        return shapes.flatten_coded(_call(scheme.encode, x, points=len(x), workers=workers))

    return encode if hasattr(scheme, "encode") else None


def _decoder(scheme: Any, shapes: Shapes) -> Half:
    def decode(
        replies: _core.Matrix, arrived: list[int], inputs: _core.Matrix, tasks: _core.Matrix
    ) -> Rows:
        x, coded = shapes.inputs.restore(inputs), shapes.restore_coded(tasks)
        values = shapes.restore_outputs(replies)
        outputs = _call(
            scheme.decode,
            values,
            np.array(arrived),
            points=len(x),
            workers=len(coded),
            inputs=x,
            coded=coded,
        )
        if ma.isMaskedArray(outputs):
            outputs = ma.filled(ma.array(outputs, dtype=float), np.nan)
        rows, layout = flatten(outputs, "the decoded outputs")
        if layout.size != values[0].size:
            return rows  # for the core to refuse
        if squeezed(layout.shape) not in (squeezed(values.shape[1:]), (layout.size,)):
            raise _core.InputError(
                f"decode returned outputs of shape {layout.shape}, not {values.shape[1:]}"
            )
        return widen(rows, np.asarray(replies).shape[1])

    return decode if hasattr(scheme, "decode") else None


def wants_inputs(scheme: object) -> bool:
    if isinstance(scheme, Named):
        return wants_inputs(scheme._scheme)
    if (decode := getattr(scheme, "decode", None)) is None:
        return False
    return not {"inputs", "coded"}.isdisjoint(inspect.signature(decode).parameters)


def never_blends(scheme: object, flags: Mapping[str, str]) -> bool:
    """Whether it only copies inputs and picks among replies, with these options."""
    if isinstance(scheme, Named):
        return never_blends(scheme._scheme, {**flags, **scheme._flags})
    return isinstance(scheme, str) and _core.never_blends(scheme, flags.get("decoder", "own"))


def enrol(scheme: object, shapes: Shapes, own: OwnSchemes) -> str:
    """The name by which the core knows a scheme, which is added to `own` if it is not built in."""
    if isinstance(scheme, str):
        return scheme
    if isinstance(scheme, type):
        raise TypeError(f"the scheme is a class; pass {scheme.__name__}()")
    if isinstance(scheme, Named) and not isinstance(scheme._scheme, str):
        return enrol(scheme._scheme, shapes, own)
    if isinstance(scheme, Named):
        options = [f"{key} {value}" for key, value in scheme._flags.items() if key != "scheme"]
        name, parts = ", ".join([scheme._flags["scheme"], *options]), (scheme._flags, None, None)
        return _add(name, parts, own)
    if not hasattr(scheme, "encode") and not hasattr(scheme, "decode"):
        raise TypeError(f"a scheme is a name, or an object with encode or decode, not {scheme!r}")
    base = getattr(scheme, "base", _core.default_scheme)
    if not isinstance(base._scheme if isinstance(base, Named) else base, str):
        raise TypeError("a scheme's base must be a built-in one: its name, or its laggard.code")
    flags = base._flags if isinstance(base, Named) else {"scheme": base}
    name = str(getattr(scheme, "name", type(scheme).__name__))
    return _add(name, (flags, _encoder(scheme, shapes), _decoder(scheme, shapes)), own)


def _add(name: str, parts: tuple[Mapping[str, str], Half, Half], own: OwnSchemes) -> str:
    taken = {*own, *_core.scheme_names()}
    numbered = (f"{name} ({number})" for number in range(2, len(taken) + 3))
    name = next(one for one in (name, *numbered) if one not in taken)
    own[name] = parts
    return name
