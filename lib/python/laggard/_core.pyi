from collections.abc import Callable, Mapping, Sequence
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

_T = TypeVar("_T")
_Rows = NDArray[np.float64]
_Keywords = Mapping[str, str]
_Half = Callable[..., _Rows] | None
_OwnSchemes = Mapping[str, tuple[_Keywords, _Half, _Half]]

version: str
default_scheme: str
keys: dict[str, set[str]]

class InputError(ValueError): ...

class RoundPlan:
    remember: int
    helper: str
    replies_on_trust: int

class Memory:
    def __init__(self, capacity: int, /) -> None: ...

class Matrix:
    def __init__(self, rows: _Rows, /) -> None: ...

class Stop:
    requested: bool
    def request(self) -> None: ...

class Decoding:
    outputs: Matrix
    status: list[str]
    estimated_errors: list[float]

class Encoding:
    tasks: Matrix
    def decode(self, replies: _Rows, arrived: Sequence[int], /) -> Decoding: ...

class Code:
    points: int
    workers: int
    needs_inputs: bool
    def __init__(self, keywords: _Keywords, own: _OwnSchemes, rounding: float, /) -> None: ...
    def encode(self, inputs: _Rows, /) -> Encoding: ...
    def decode(self, replies: _Rows, arrived: Sequence[int], /) -> Decoding: ...

class GradientCode:
    subsets: int
    load: int
    def __init__(self, n: int, s: int, m: int, k: int, d: int, construction: str, /) -> None: ...
    def subsets_of(self, worker: int, /) -> list[int]: ...
    def encode(self, worker: int, held: _Rows, /) -> Matrix: ...
    def decode(
        self, messages: _Rows, arrived: Sequence[int], length: int, /
    ) -> tuple[Matrix, bool, float]: ...

class Job:
    round: int
    task: int
    worker: int
    for_helper: bool
    def inputs(self) -> Matrix: ...
    def reply(self, rows: _Rows, /) -> None: ...
    def fail(self, message: str, /) -> None: ...

class Ended:
    round: int
    def take(self) -> dict[str, Any]: ...

class Cluster:
    def __init__(self, keywords: _Keywords, /) -> None: ...
    def plan(
        self, keywords: _Keywords, own: _OwnSchemes, width: int, rounding: float, /
    ) -> RoundPlan: ...
    def submit(
        self,
        plan: RoundPlan,
        memory: Memory | None,
        inputs: Matrix,
        waited: float,
        stop: Stop,
        rounds: dict[int, _T],
        round: _T,
        /,
    ) -> None: ...
    def next_jobs(self) -> list[Job] | None: ...
    def next_ended(self) -> Ended | None: ...
    def close(self) -> None: ...

class Workload:
    def __init__(
        self,
        name: str,
        f: Callable[[Matrix], _Rows],
        batched: bool,
        inputs: _Rows,
        first_output: Sequence[float],
        classifier: bool,
        labels: Sequence[int],
        metric: Callable[[Matrix, Matrix, list[int]], float] | None,
        input_rounding: float,
        input_shape: Sequence[int],
        helpers: Mapping[str, Callable[[Matrix], _Rows]],
        /,
    ) -> None: ...
    def close(self) -> None: ...

class JobRunner:
    def __init__(self, workload: Workload | None, own: _OwnSchemes, /) -> None: ...
    def run(self, job: Sequence[tuple[_Keywords, int]], /) -> list[bytes]: ...

def set_default_python(program: str, /) -> None: ...
def scheme_names() -> list[str]: ...
def needs_pilot(scheme: str, /) -> bool: ...
def never_blends(scheme: str, decoder: str, /) -> bool: ...
def ignored_keys(scheme: str, decoder: str, own: _OwnSchemes, /) -> set[str]: ...
def can_use_tbb() -> bool: ...
def park_late_threads() -> None: ...
def skip_native_teardown() -> None: ...
def write_file(path: str, text: str, /) -> None: ...
def sweep(
    text: str,
    workload: Workload | None,
    own: _OwnSchemes,
    threads: int,
    stop: Stop,
    directory: str,
    fingerprint: str,
    run_jobs: Callable[..., None] | None,
    /,
) -> list[str]: ...
def plan(
    keywords: _Keywords, workload: Workload | None, own: _OwnSchemes, threads: int, stop: Stop, /
) -> tuple[list[str], str]: ...
def pick(keywords: _Keywords, workload: Workload, stop: Stop, /) -> dict[str, str]: ...
def score(answer: Decoding, workload: Workload, /) -> dict[str, float]: ...
