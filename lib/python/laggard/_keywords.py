"""Keywords as the text of flags, so that the program's own table reads and checks them."""

import difflib
import inspect
import os
import warnings
from collections.abc import Collection, Iterable, Mapping
from datetime import timedelta
from typing import Any

import numpy as np

from laggard import _core

CODE = _core.keys["code"]
ROUND = _core.keys["round"]
CLUSTER = _core.keys["cluster"]
STREAM = _core.keys["stream"]
DELAY = _core.keys["delay"]
READ_INPUTS = _core.keys["reads_input"]
READ_REPLIES = _core.keys["reads_reply"]
STREAM_SWEEP = _core.keys["stream_sweep"] - {"workload"} | {"name", "description"}
STREAM_PLAN = _core.keys["stream_plan"] - {"workload"}
SWEEP = _core.keys["sweep"] - {"workload"} | {"name", "description", "plot", "trace_resamples"}
PLAN = _core.keys["plan"] - {"workload"}
TRAIN = _core.keys["train"] | {"name", "description", "plot"}
OWN_TRAIN = TRAIN - _core.keys["logistic"]


def to_text(value: Any) -> str:
    if isinstance(value, str):
        return value
    if isinstance(value, bool | np.bool_):
        return "true" if value else "false"
    if isinstance(value, timedelta):
        return f"{value // timedelta(microseconds=1)}us"
    if isinstance(value, list | tuple | set | range) or np.ndim(value) == 1:
        return ",".join(map(to_text, value))
    return str(os.fspath(value) if isinstance(value, os.PathLike) else value)


def check(given: Mapping[str, object], known: Collection[str], caller: str) -> None:
    for key in given:
        if key not in known:
            close = difflib.get_close_matches(key, known, n=1, cutoff=0.75)
            hint = f"; did you mean {close[0]}?" if close else ""
            raise TypeError(f"{caller} has no keyword {key}{hint}")


def check_names(names: Iterable[str], known: Collection[str]) -> None:
    """For the names of settings and figures in a table."""
    for name in names:
        if name not in known:
            close = difflib.get_close_matches(name, known, n=1)
            raise _core.InputError(f"there is no {name}" + "".join(f"; try {one}" for one in close))


def stated(given: Mapping[str, Any]) -> dict[str, Any]:
    """Without the keywords that are None, which stands for the default."""
    return {key: value for key, value in given.items() if value is not None}


def as_flags(given: Mapping[str, object]) -> dict[str, str]:
    return {key: to_text(value) for key, value in stated(given).items()}


def warn_of_ignored(flags: Mapping[str, str], ignored: Collection[str]) -> None:
    for key in flags:
        if key in ignored:
            warn(f"{flags['scheme']} takes no notice of {key}")


def warn(message: str) -> None:
    warnings.warn(message, stacklevel=_callers_level())


def _callers_level() -> int:
    """The `stacklevel` of the nearest frame outside this package."""
    frame, level = inspect.currentframe(), 0
    while frame and frame.f_globals.get("__package__") == __package__:
        frame, level = frame.f_back, level + 1
    return level


def warn_if_on_trust(arrived: Any, points: int) -> None:
    """For a code that takes `f` for linear. With no spare reply, the outputs that it works out
    from blends rest on that, and so do their estimated errors."""
    if len(arrived) == points and max(arrived) >= points:
        warn("no reply was left over to check that f is linear; if it is, say so with degree=1")
