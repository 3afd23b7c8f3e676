"""Keywords as the text of flags, so that the program's own table reads and checks them."""

import difflib
import inspect
import os
import warnings
from collections.abc import Collection, Mapping
from datetime import timedelta
from typing import Any

import numpy as np

from laggard import _core


def _in_groups(*groups: str) -> set[str]:
    return {key for key, group in _core.setting_groups().items() if group in groups}


CODE = _in_groups("Scheme") - {"tasks", "balance", "grain", "hedge_after"}
ROUND = (_in_groups("Scheme", "Stopping") | {"uneven", "max_memory"}) - {"workers"}
CLUSTER = (_in_groups("Stragglers") | {"workers", "clock", "seed", "threads"}) - {"noise", "uneven"}
SWEEP = set(_core.setting_groups()) - {"workload"} | {
    "name",
    "description",
    "plot",
    "trace_resamples",
}
PLAN = set(_core.plan_keys()) - {"workload"}


def to_text(value: object) -> str:
    if isinstance(value, bool | np.bool_):
        return "true" if value else "false"
    if isinstance(value, timedelta):
        return f"{value // timedelta(microseconds=1)}us"
    return str(os.fspath(value) if isinstance(value, os.PathLike) else value)


def check(given: Mapping[str, object], known: Collection[str], caller: str) -> None:
    for key in given:
        if key not in known:
            close = difflib.get_close_matches(key, known, n=1, cutoff=0.75)
            hint = f"; did you mean {close[0]}?" if close else ""
            raise TypeError(f"{caller} has no keyword {key}{hint}")


def stated(given: Mapping[str, Any]) -> dict[str, Any]:
    """Without the keywords that are None, which stands for the default."""
    return {key: value for key, value in given.items() if value is not None}


def as_flags(given: Mapping[str, object]) -> dict[str, str]:
    return {key: to_text(value) for key, value in stated(given).items()}


def warn_of_ignored(flags: Mapping[str, str]) -> None:
    scheme = flags["scheme"]
    for key in flags:
        if _core.ignores(scheme, key):
            warnings.warn(f"{scheme} takes no notice of {key}", stacklevel=_callers_level())


def _callers_level() -> int:
    """The `stacklevel` of the nearest frame outside this package."""
    frame, level = inspect.currentframe(), 0
    while frame and frame.f_globals.get("__package__") == __package__:
        frame, level = frame.f_back, level + 1
    return level
