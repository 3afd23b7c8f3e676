"""What a cluster remembers of earlier rounds, for each `f` apart."""

import math
import threading
from collections.abc import Hashable

from laggard import _core, _keywords
from laggard._function import identity

_KEPT = 16
_ROUNDS_TO_JUDGE = 10


class Memory:
    """The replies of one `f`, and whether decoding from them is worth its time."""

    def __init__(self, f: object, capacity: int) -> None:
        self.native = _core.Memory(capacity)
        self.rounds = 0
        self._f = f  # so that no other function gets its id
        self._decodings = self._guesses = 0
        self._decoding_seconds, self._call_seconds = 0.0, math.inf

    def account(self, guesses: int, decoding_seconds: float, call_seconds: float) -> None:
        """Takes a round's figures. A call is timed with its waits, so the quickest one counts."""
        self._call_seconds = min(self._call_seconds, call_seconds)
        if guesses == 0:
            return
        self._decodings += 1
        self._guesses += guesses
        self._decoding_seconds += decoding_seconds
        too_slow = self._decoding_seconds > self._guesses * self._call_seconds
        if too_slow and self._decodings == _ROUNDS_TO_JUDGE:
            _keywords.warn(
                "decoding takes longer than computing the missing inputs here would, so"
                " remembering pays only for a slower f than this one"
            )


class Memories:
    """Those of the functions that were used last. Any thread may use it."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._all: dict[tuple[Hashable, int], Memory] = {}

    def of(self, f: object, capacity: int) -> Memory:
        key = identity(f), capacity
        with self._lock:
            memory = self._all.pop(key) if key in self._all else Memory(f, capacity)
            self._all[key] = memory
            memory.rounds += 1
            dropped = self._all.pop(next(iter(self._all))) if len(self._all) > _KEPT else None
        if dropped and dropped.rounds == 1:
            _keywords.warn(
                "remember goes by the function object, and these rounds each have another;"
                " make a lambda or a partial once, outside the loop"
            )
        return memory

    def forget(self, f: object | None) -> None:
        """Rounds that are in flight record into a memory that no later round will see."""
        with self._lock:
            before = self._all
            self._all = after = {
                key: memory
                for key, memory in before.items()
                if f is not None and key[0] != identity(f)
            }
        if after and len(after) == len(before):
            _keywords.warn(f"nothing is remembered of {f!r}; pass the function that you ran")
