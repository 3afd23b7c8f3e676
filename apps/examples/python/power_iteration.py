"""Power iteration with stragglers, on a matrix that is encoded once and kept by the workers.

The matrix is cut into 20 blocks of rows, and 25 workers each keep a block or a blend of blocks. A
step sends only the vector, and any 20 of the products give the whole product exactly.
"""

from typing import Any

import numpy as np

import laggard

BLOCKS, WORKERS, STEPS = 20, 25, 50

data = np.random.default_rng(1).uniform(size=(600, 50))
matrix = data @ data.T
blocks = matrix.reshape(BLOCKS, -1, len(matrix))

code = laggard.code("mds", points=BLOCKS, workers=WORKERS, degree=1)
kept = code.encode(blocks)  # on a real cluster, worker n loads kept[n] once


def multiply(task: tuple[int, Any]) -> Any:
    worker, vector = task
    return kept[worker] @ vector


def power_iteration(workers: int) -> tuple[float, float]:
    """The first 20 workers keep the plain blocks, so with only those there is no code."""
    vector, seconds = np.ones(len(matrix)), 0.0
    with laggard.Cluster(workers=workers, delay="pareto:5ms,1.5", deadline="1h") as cluster:
        for _ in range(STEPS):
            tasks = [(worker, vector / np.linalg.norm(vector)) for worker in range(workers)]
            outcome = cluster.run(multiply, tasks, scheme="uncoded", wait_for=BLOCKS)
            vector = code.decode(outcome.outputs[outcome.arrived], outcome.arrived).ravel()
            seconds += outcome.latency
    return float(np.linalg.norm(vector)), seconds


exact = np.linalg.eigvalsh(matrix)[-1]
for name, workers in ("mds", WORKERS), ("uncoded", BLOCKS):
    eigenvalue, seconds = power_iteration(workers)
    print(f"{name:8} {seconds:.2f} s, relative error {abs(eigenvalue / exact - 1):.1e}")
