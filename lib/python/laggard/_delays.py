"""Delay models that are written in Python."""

import math
from collections.abc import Callable
from datetime import timedelta
from typing import Any

import numpy as np

from laggard import _core, _helpers, _keywords, _methods
from laggard._schemes import OwnParts


class _Draw:
    """A draw depends on its key alone, so that every scheme meets the same stragglers."""

    def __init__(self, model: Callable[..., Any]) -> None:
        self._model = model
        self._wanted = {"rng", "worker", "round"} & set(_methods.parameters_of(model))
        if not self._wanted:
            raise TypeError("a delay model needs a parameter named rng, worker or round")

    def __call__(self, seed: int, round: int, worker: int, ordinal: int) -> float:
        offered: dict[str, object] = {"worker": worker, "round": round}
        if "rng" in self._wanted:
            offered["rng"] = np.random.default_rng([seed, round, worker, ordinal])
        time = self._model(**{key: offered[key] for key in self._wanted})
        if time is None:
            return math.inf
        seconds = time.total_seconds() if isinstance(time, timedelta) else float(time)
        if not seconds >= 0:
            raise _core.InputError(f"a delay is 0 or more seconds, or None if lost, not {time!r}")
        return seconds


def enrol(settings: dict[str, Any]) -> OwnParts:
    """Replaces each delay model among the settings with a name, and returns the models by name."""
    models = _helpers.enrol(settings, sorted(_keywords.DELAY))
    return {name: _Draw(model) for name, model in models.items()}
