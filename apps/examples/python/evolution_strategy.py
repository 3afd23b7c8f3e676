"""An evolution strategy fits a predator-prey model to observations, on workers with a heavy tail.

Each candidate is one solution of the ODE, which usually takes about a second and now and then
minutes. Waiting for the whole population makes each generation as slow as its slowest worker. With
a deadline, kriging fills in the late candidates from the others and from earlier generations.
"""

from typing import Any

import numpy as np
from scipy.integrate import odeint

import laggard

POPULATION, PARENTS, GOAL = 20, 5, 1e-3
TRUTH = np.log([1.1, 0.4, 0.1, 0.4])
TIMES = np.linspace(0, 8, 9)


def simulate(log_rates: Any) -> Any:
    """The logarithms of the two populations over time, under the Lotka-Volterra equations."""
    birth, predation, growth, death = np.exp(log_rates)

    def slope(logs: Any, _: float) -> list[float]:
        prey, predators = np.exp(logs)
        return [birth - predation * predators, growth * prey - death]

    return odeint(slope, np.log([5, 3]), TIMES)


OBSERVED = simulate(TRUTH)


def optimise(seed: int, **settings: Any) -> tuple[int, float]:
    """The generations and the seconds until every rate is within 0.1% of the truth."""
    random = np.random.default_rng(seed)
    mean, covariance, seconds = TRUTH + random.uniform(-0.5, 0.5, 4), 0.1 * np.eye(4), 0.0
    with laggard.Cluster(delay="pareto:1s,1.5", seed=seed, **settings) as cluster:
        for generation in range(1, 301):
            candidates = random.multivariate_normal(mean, covariance, POPULATION)
            outcome = cluster.run(simulate, candidates)
            seconds += outcome.latency
            misfits = ((outcome.outputs - OBSERVED) ** 2).sum(axis=(1, 2))
            steps = candidates[np.argsort(misfits)[:PARENTS]] - mean  # NaN sorts last
            mean = mean + steps.mean(axis=0)
            covariance = 0.8 * covariance + 0.2 * steps.T @ steps / PARENTS
            if np.abs(mean - TRUTH).max() < GOAL:
                return generation, seconds
    raise RuntimeError("the search is stuck")


WAYS: dict[str, dict[str, Any]] = {
    "wait for everyone": {"scheme": "uncoded", "deadline": "24h"},
    "drop the late": {"scheme": "replicate", "deadline": "1.5s"},
    "fill them in": {"scheme": "kriging", "deadline": "1.5s", "remember": 200},
}
for name, settings in WAYS.items():
    generations, seconds = optimise(seed=10, workers=POPULATION, **settings)
    print(f"{name:18} {generations:3} generations, {seconds:4.0f} s")
