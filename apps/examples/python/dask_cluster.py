"""Real stragglers: runs on a Dask cluster, saves its latencies, and replays them."""

import random
import time

import numpy as np
from distributed import Client, LocalCluster

import laggard


def f(x: float) -> float:
    time.sleep(0.01 * random.paretovariate(1.5))
    return float(np.sin(x))


if __name__ == "__main__":
    x = np.linspace(0, 3, 4)
    with (
        LocalCluster(
            n_workers=2, threads_per_worker=8, host="127.0.0.1", dashboard_address="127.0.0.1:0"
        ) as dask,
        Client(dask) as client,
        laggard.Cluster(executor=client.get_executor(pure=False), workers=16) as cluster,
    ):
        outcome = cluster.run(f, x, scheme="letcc", wait_for=14, deadline="30s")
        print(outcome, f"largest error {abs(outcome.outputs - np.sin(x)).max():.1e}", sep="\n")
        whole_tails = [
            cluster.run(f, np.zeros(16), scheme="uncoded", deadline="30s") for _ in range(3)
        ]
    laggard.save_trace("dask.csv", whole_tails)
    print(
        laggard.run(np.sin, x, workers=1000, wait_for=900, delay="trace:dask.csv", deadline="30s")
    )
