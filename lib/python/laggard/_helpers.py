"""The second models of `backup` and `parity`. The core knows a function only by a name."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any

import numpy as np

from laggard import _core

#: The schemes that have a second model. Each takes it through the keyword of its own name.
KEYS = tuple(filter(_core.has_helper, _core.scheme_names()))

Helpers = dict[str, Callable[[Any], Any]]


def name_of(f: object) -> str:
    """As a workload. It has no second colon, so it names no file."""
    return "python:" + str(getattr(f, "__name__", type(f).__name__)).replace(":", " ")


def check_named(scheme: object, flags: Mapping[str, str], helpers: Helpers) -> None:
    for key in KEYS:
        if (key in flags or scheme == key) and flags.get(key) not in helpers:
            raise TypeError(f"{key}= must be a function, which is called as f is")


def enrol(settings: dict[str, Any], keys: Iterable[str] = KEYS) -> Helpers:
    """Replaces each function among the settings with a name, and returns the functions by name."""
    helpers: Helpers = {}

    def named(value: object) -> object:
        if callable(value):
            name = name_of(value)
            name += f" ({len(helpers) + 1})" if name in helpers else ""
            helpers[name] = value
            return name
        if isinstance(value, Mapping):
            return {key: named(one) for key, one in value.items()}
        if isinstance(value, list | tuple | np.ndarray):
            return [named(one) for one in value]
        return value

    settings.update({key: named(settings[key]) for key in keys if key in settings})
    return helpers
