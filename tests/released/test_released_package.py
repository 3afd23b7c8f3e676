"""The Python package keeps every name, parameter, attribute and keyword that a release has had."""

import dataclasses
import inspect

import surface


def test_nothing_released_has_gone():
    surface.check("python", surface.python())


def test_no_released_call_needs_another_argument():
    released = surface.pinned("python")
    kinds = ["plain functions", "coroutines", "names"]
    names = {name for kind in kinds for name in surface.items_of(released, kind)}
    for name, function in surface.callables():
        # The package makes the records, so they may gain fields.
        is_record = dataclasses.is_dataclass(function) or hasattr(function, "_fields")
        if name in names and not is_record:
            optional = {one.split("=")[0] for one in surface.items_of(released, f"{name} defaults")}
            needed = surface.items_of(released, f"{name} by name") - optional
            signature = inspect.signature(function)
            signature.bind(**dict.fromkeys(needed | ({"self"} & set(signature.parameters))))
