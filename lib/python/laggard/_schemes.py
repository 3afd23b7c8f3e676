"""A researcher's own scheme: any object with some of the methods in `METHODS`."""

import copy
import math
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

import numpy as np

from laggard import _core, _keywords, _methods, _policies
from laggard._arrays import Rows, Shapes, flatten, squeezed, to_indices, widen
from laggard._decoding import Decoding
from laggard._methods import offering
from laggard._numbers import ma

METHODS = ("encode", "decode", "enough", "task_costs", "make_policy", "after_round")

Method = Callable[..., Any] | None


class Parts(NamedTuple):
    """A scheme's methods, as the core calls them. Its base does what they do not."""

    base: Mapping[str, str]
    encode: Method = None
    decode: Method = None
    enough: Method = None
    task_costs: Method = None
    make_policy: Method = None
    after_round: Method = None
    #: Gives the parts for one series of rounds.
    for_session: Method = None
    tolerates_liars: bool = False


#: Schemes and delay models, by the names that the core knows them by.
OwnParts = dict[str, Parts | Callable[..., float]]


class Named:
    """A scheme and its options: the part of a Code that lets it serve as a scheme."""

    _scheme: object
    _sizes: dict[str, str]
    _flags: dict[str, str]


class _Decoded(NamedTuple):
    rows: Rows
    #: The width that the rows should have.
    width: int
    exact: list[bool]
    estimated_errors: list[float]
    suspects: list[int]


class _Adapter:
    """Converts between the core's rows and the arrays that a scheme's methods see."""

    def __init__(self, scheme: Any, shapes: Shapes, needs_estimate: bool) -> None:
        self._methods = _methods.found_on(scheme, METHODS, "a scheme")
        self._calls = {name: offering(method) for name, method in self._methods.items()}
        self._shapes, self._needs_estimate = shapes, needs_estimate

    def parts(self, base: Mapping[str, str], for_session: Method) -> Parts:
        methods: dict[str, Any] = {name: getattr(self, name) for name in self._methods}
        tolerates = "tolerate_liars" in _methods.parameters_of(self._methods.get("decode"))
        return Parts(base, **methods, for_session=for_session, tolerates_liars=tolerates)

    def encode(self, inputs: _core.Matrix, workers: int) -> Rows:
        x = self._shapes.inputs.restore(inputs)
        coded = self._calls["encode"](x, points=len(x), workers=workers)
        return self._shapes.flatten_coded(coded, may_be_complex="decode" in self._calls)

    def decode(
        self,
        replies: _core.Matrix,
        arrived: list[int],
        inputs: _core.Matrix,
        tasks: _core.Matrix,
        tolerate_liars: int,
    ) -> _Decoded:
        x, coded = self._shapes.inputs.restore(inputs), self._shapes.restore_coded(tasks)
        values = self._shapes.restore_outputs(replies)
        sizes = {"points": len(x), "workers": len(coded), "tolerate_liars": tolerate_liars}
        found = self._calls["decode"](values, np.array(arrived), inputs=x, coded=coded, **sizes)
        if not isinstance(found, Decoding):
            found = Decoding(found)
        rows, width = self._rows_of(found.outputs, values, np.asarray(replies).shape[1])
        if self._needs_estimate and np.size(found.estimated_errors) == 0:
            raise _core.InputError(
                "a tolerance needs an estimate of the error, which decode does not give; return"
                " laggard.Decoding(outputs, status, estimated_errors)"
            )
        suspects = to_indices(found.suspects, "the suspects")
        if not set(suspects) <= set(arrived):
            raise _core.InputError("the suspects must be among the workers that arrived")
        errors = _estimates(found.estimated_errors, len(x))
        return _Decoded(rows, width, _exact_flags(found.status, len(x)), errors, suspects)

    def _rows_of(self, outputs: Any, replies: Any, width: int) -> tuple[Rows, int]:
        if ma.isMaskedArray(outputs):
            outputs = ma.filled(ma.array(outputs, dtype=float), np.nan)
        rows, layout = flatten(outputs, "the decoded outputs")
        if layout.size != replies[0].size:
            return rows, width  # for the core to refuse
        if squeezed(layout.shape) not in (squeezed(replies.shape[1:]), (layout.size,)):
            raise _core.InputError(
                f"decode returned outputs of shape {layout.shape}, not {replies.shape[1:]}"
            )
        if np.iscomplexobj(replies):
            rows = self._shapes.flatten_outputs(rows.reshape(len(rows), *replies.shape[1:]))
            return rows, rows.shape[1]
        return widen(rows, width), width

    def enough(self, arrived: list[int], points: int, workers: int) -> bool:
        answer = self._calls["enough"](np.array(arrived), points=points, workers=workers)
        if not isinstance(answer, bool | np.bool_):
            raise _core.InputError(f"enough must return True or False, not {answer!r}")
        return bool(answer)

    def task_costs(self, tasks: _core.Matrix, points: int) -> list[float]:
        coded = self._shapes.restore_coded(tasks)
        costs = self._calls["task_costs"](coded, points=points, workers=len(coded))
        return _each(costs, len(coded), "task_costs must return one number, or one for each task")

    def make_policy(self) -> Callable[..., None]:
        return _policies.handler(self._methods["make_policy"](), self._shapes)

    def after_round(
        self, replies: _core.Matrix, arrived: list[int], tasks: _core.Matrix, outputs: _core.Matrix
    ) -> None:
        coded, y = self._shapes.restore_coded(tasks), self._shapes.restore_outputs(outputs)
        values, sizes = (
            self._shapes.restore_outputs(replies),
            {"points": len(y), "workers": len(coded)},
        )
        self._calls["after_round"](values, np.array(arrived), coded=coded, outputs=y, **sizes)


def _each(values: Any, count: int, complaint: str) -> list[float]:
    numbers = np.asarray(values, dtype=float)
    if numbers.shape not in ((), (count,)):
        raise _core.InputError(f"{complaint}: {count}, not shape {numbers.shape}")
    return list(np.broadcast_to(numbers, count).tolist())


def _estimates(errors: Any, points: int) -> list[float]:
    if np.size(errors) == 0:
        return []
    each = _each(errors, points, "the estimated errors must be one number, or one for each input")
    if any(error < 0 for error in each):
        raise _core.InputError("an estimated error is a mean square, so it cannot be negative")
    return [math.inf if math.isnan(error) else error for error in each]


def _exact_flags(status: Any, points: int) -> list[bool]:
    each = [status] * points if isinstance(status, str) else list(status)
    if len(each) != points or not set(each) <= {"exact", "approximate", "missing"}:
        raise _core.InputError(
            'a status is "exact", "approximate" or "missing": one for all inputs, or one for each'
        )
    return [one == "exact" for one in each]


def wants_inputs(scheme: object) -> bool:
    if isinstance(scheme, Named):
        return wants_inputs(scheme._scheme)
    wanted = _methods.parameters_of(getattr(scheme, "decode", None))
    return not {"inputs", "coded"}.isdisjoint(wanted)


def never_blends(scheme: object, flags: Mapping[str, object]) -> bool:
    """Whether it only copies inputs and picks among replies, and needs the values of neither."""
    if isinstance(scheme, Named):
        return never_blends(scheme._scheme, {**flags, **scheme._flags})
    if any(str(flags.get(key) or 0) not in ("0", "0.0") for key in _keywords.READ_REPLIES):
        return False
    return isinstance(scheme, str) and _core.never_blends(scheme, str(flags.get("decoder", "own")))


def enrol(
    scheme: object,
    shapes: Shapes,
    own: OwnParts,
    *,
    needs_estimate: bool = False,
    copies: bool = False,
) -> str:
    """The name by which the core knows a scheme, which is added to `own` if it is not built in.

    Args:
        copies: Each series of rounds learns on a copy of the scheme, and not on the scheme itself.
    """
    if isinstance(scheme, str):
        return scheme
    if isinstance(scheme, type):
        raise TypeError(f"the scheme is a class; pass {scheme.__name__}()")
    if isinstance(scheme, Named) and not isinstance(scheme._scheme, str):
        return enrol(scheme._scheme, shapes, own, needs_estimate=needs_estimate, copies=copies)
    if isinstance(scheme, Named):
        options = [f"{key} {value}" for key, value in scheme._flags.items() if key != "scheme"]
        return _add(", ".join([scheme._flags["scheme"], *options]), Parts(scheme._flags), own)
    if not _methods.found_on(scheme, METHODS, "a scheme"):
        raise TypeError(
            f"a scheme is a name, or an object with encode or decode or another of the methods"
            f" {', '.join(METHODS[2:])}; not {scheme!r}"
        )
    base = getattr(scheme, "base", _core.default_scheme)
    if not isinstance(base._scheme if isinstance(base, Named) else base, str):
        raise TypeError("a scheme's base must be a built-in one: its name, or its laggard.code")
    flags = base._flags if isinstance(base, Named) else {"scheme": base}

    def for_session() -> Parts:
        learner = copy.deepcopy(scheme) if copies else scheme
        return _Adapter(learner, shapes, needs_estimate).parts(flags, None)

    name = str(getattr(scheme, "name", type(scheme).__name__))
    return _add(name, _Adapter(scheme, shapes, needs_estimate).parts(flags, for_session), own)


def _add(name: str, parts: Parts, own: OwnParts) -> str:
    taken = {*own, *_core.scheme_names()}
    numbered = (f"{name} ({number})" for number in range(2, len(taken) + 3))
    name = next(one for one in (name, *numbered) if one not in taken)
    own[name] = parts
    return name
