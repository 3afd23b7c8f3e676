"""A 20 MB model on a process pool. Each process loads it once, so a task carries only its input.

MPIPoolExecutor takes the same `initializer`.
"""

import multiprocessing
from concurrent.futures import ProcessPoolExecutor
from typing import Any

import numpy as np

import laggard

weights: Any = None


def load(seed: int) -> None:
    global weights
    weights = np.random.default_rng(seed).normal(size=(2500, 1000)) / 1000


def f(x: Any) -> Any:
    return np.tanh(weights @ x)[:10]


if __name__ == "__main__":
    inputs = np.random.default_rng(1).normal(size=(8, 1000))
    spawn = multiprocessing.get_context("spawn")
    with ProcessPoolExecutor(2, spawn, initializer=load, initargs=(7,)) as pool:
        outcome = laggard.run(f, inputs, executor=pool, workers=40, deadline="1min")
    load(7)
    error = np.abs(outcome.outputs - [f(x) for x in inputs]).max()
    print(f"{len(outcome.arrived)} replies, and the largest error is {error:.1e}")
