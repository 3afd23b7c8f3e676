"""A cluster's schemes, each built once for all the rounds that ask for it."""

import inspect
from collections.abc import Hashable

from laggard import _core, _keywords, _schemes
from laggard._function import F, Problem

_KEPT = 64

#: Beside a plan that a pilot picked is its function, so that no other function can get the same id.
Plans = dict[Hashable, tuple[_core.RoundPlan, F | None]]


class PlanRequest:
    """What one round asks for.

    Attributes:
        needs_pilot: Whether `build` will try schemes on `f`, which takes long.
    """

    def __init__(
        self,
        native: _core.Cluster,
        plans: Plans,
        problem: Problem,
        scheme: object,
        flags: dict[str, str],
    ) -> None:
        self._native, self._plans, self._problem = native, plans, problem
        self._own: _schemes.OwnSchemes = {}
        name = _schemes.enrol(scheme, problem.shapes, self._own)
        self._flags = {**flags, "scheme": name}
        _keywords.warn_of_ignored(self._flags, _core.ignored_keys(name, self._own))
        self._picks = _core.needs_pilot(name)
        f = _identity(problem.f) if self._picks else None
        self._key = (frozenset(self._flags.items()), problem.shapes.inputs, f)
        # Methods written in Python are bound to one round's shapes, so their plan is never kept.
        self._keeps = not any(encode or decode for _, encode, decode in self._own.values())
        self._built = plans.get(self._key) if self._keeps else None
        self.needs_pilot = self._picks and self._built is None

    def build(self, stop: _core.Stop) -> _core.RoundPlan:
        if self._built:
            return self._built[0]
        flags, problem, built = self._flags, self._problem, self._plans
        if self._picks:
            with problem.workload() as workload:
                flags = flags | _core.pick(flags, workload, stop)
        plan = self._native.plan(flags, self._own, problem.rows.shape[1])
        if self._keeps and not stop.requested:
            built[self._key] = (plan, problem.f if self._picks else None)
            for oldest in list(built)[:-_KEPT]:
                built.pop(oldest, None)
        return plan


def _identity(f: F) -> Hashable:
    """`model.predict` is a new object each time that it is looked up, but the same function."""
    return (id(f.__self__), id(f.__func__)) if inspect.ismethod(f) else id(f)
