"""Second models, and sweeps that real models can afford."""

import collections
import multiprocessing
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor

import distributed
import numpy as np
import pytest

import laggard as lg

X = np.random.default_rng(0).normal(size=(60, 2, 3))
LOSSY = {"workers": 25, "stragglers": 4, "delay": "exp:1ms"}


def shifted_tanh(x):
    return np.tanh(x) + 5


@pytest.mark.parametrize("batched", [False, True])
def test_a_backup_is_any_callable_and_its_bias_is_removed(batched):
    settings = {"backup": shifted_tanh, "backup_cost": 0.1, "upfront": True, **LOSSY}
    outcome = lg.run(np.tanh, X[:20], scheme="backup", batched=batched, **settings)
    assert "approximate" in outcome.status and outcome.work_per_input == pytest.approx(1.25)
    np.testing.assert_allclose(outcome.outputs, np.tanh(X[:20]), atol=1e-9)


def test_a_parity_model_gets_the_sum_of_a_group():
    def double(x):
        return 2 * x

    outcome = lg.run(double, X[:20], scheme="parity", parity=double, group=2, workers=30, drop=0.2)
    answered = np.array(outcome.status) != "missing"
    assert "approximate" in outcome.status
    np.testing.assert_allclose(outcome.outputs[answered], 2 * X[:20][answered], atol=1e-12)


def test_a_missing_or_misshapen_backup_is_refused():
    with pytest.raises(TypeError, match="backup= must be a function"):
        lg.run(np.tanh, X[:20], scheme="backup", **LOSSY)
    for cost in {}, {"backup_cost": 0.1}:
        with pytest.raises(lg.InputError, match=r"returns 1 value|same shape as f"):
            lg.run(np.tanh, X[:20], scheme="backup", backup=np.sum, **cost, **LOSSY)


def test_one_model_does_not_hide_that_the_other_is_broken():
    settings = {"scheme": "backup", "backup_cost": 0.1, **LOSSY}
    with pytest.raises(ZeroDivisionError):
        lg.run(lambda _: 1 / 0, X[:20], backup=np.tanh, **settings)
    with pytest.warns(UserWarning, match=r"every call of .* failed: ZeroDivisionError"):
        lg.run(np.tanh, X[:20], backup=lambda _: 1 / 0, **settings)


def test_corrected_probabilities_are_still_probabilities():
    def softmax(x, sharpness=3):
        return np.exp(sharpness * x.ravel()) / np.exp(sharpness * x).sum()

    settings = {"backup": lambda x: softmax(x, 1), "backup_cost": 0.1, "upfront": True}
    outcome = lg.run(softmax, X, scheme="backup", workers=90, drop=0.3, **settings)
    assert outcome.status.count("approximate") > 10 and np.nanmin(outcome.outputs) >= 0
    np.testing.assert_allclose(np.nanmax(outcome.outputs.sum(1)), 1)


def test_auto_a_sweep_and_a_plan_take_a_backup():
    def rough(x):
        return np.sin(50 * x)

    given = {"backup": rough, "backup_cost": 0.1, "batched": True, "drop": 0.1}
    outcome = lg.run(rough, X[:20], scheme="auto", workers=25, **given)
    assert max(task.task for task in outcome.timeline) >= 25

    plain, helped = lg.sweep(rough, X, scheme=["uncoded", "backup"], workers=25, **given)
    assert helped["mse"] < plain["mse"] / 10

    goal = {"target_mse": 0.01, "target_p99": "7ms", "budget": "125%", "coding_time": "0s"}
    plan = lg.plan(rough, X, delay="const:5ms", points=8, max_workers=10, **goal, **given)
    assert plan.best["backup"] is rough
    assert lg.run(rough, X[:8], **plan.best).work_per_input <= 1.25 + 1e-9


class Counted:
    def __init__(self, noise=0):
        self.calls, self.noise = collections.Counter(), noise

    def __call__(self, x):
        for row in x.reshape(-1, 6):
            self.calls[row.tobytes()] += 1
        return np.tanh(x) + self.noise * np.random.default_rng().normal(size=x.shape)


GRID = {
    "scheme": ["uncoded", "replicate", "hedge", "letcc", "kriging"],
    "deadline": ["5ms", "10ms"],
    "drop": [0.1, 0.2],
    "workers": 25,
    "rounds": 12,
}


@pytest.mark.parametrize("batched", [False, True])
def test_a_sweep_calls_f_once_for_each_distinct_input(batched):
    once, always = Counted(), Counted()
    results = lg.sweep(once, X, batched=batched, threads=3, **GRID)
    # The first input is called again, to see whether f is random.
    assert sum(once.calls.values()) == len(once.calls) + 1
    unshared = lg.sweep(always, X, batched=batched, random_f=True, **GRID)
    assert sum(always.calls.values()) > 10 * len(always.calls)
    assert [cell["mse"] for cell in results] == [cell["mse"] for cell in unshared]


def test_a_random_f_is_noticed():
    results = lg.sweep(Counted(noise=0.1), X, scheme="uncoded", rounds=30)
    assert results[0]["mse"] == pytest.approx(2 * 0.1**2, rel=0.2)
    assert "two results for one input" in results.json["warnings"][0]


class Nearest:
    def decode(self, replies, arrived, points):
        return replies[np.linspace(0, len(replies) - 1, points).astype(int)]


def same_figures(first, second):
    def figures(results):
        return [(cell["series"], cell["metrics"]) for cell in results.json["cells"]]

    return figures(first) == figures(second)


def test_a_process_pool_gives_the_same_results(tmp_path):
    trace = tmp_path / "t.csv"
    trace.write_text("latency_ms\n" + "\n".join(map(str, np.geomspace(1, 30, 50))))
    grid = {
        **GRID,
        "scheme": ["hedge", "backup", Nearest()],
        "hedge_after": {"best": ["p50", "p90"]},
        "backup": np.sin,
        "backup_cost": 0.13,
        "deadline": {"from": "5ms", "to": "17ms", "steps": 3, "scale": "log"},
        "drop": 0.1,
        "delay": f"trace:{trace}",
        "trace_resamples": 10,
        "batched": True,
    }
    with ProcessPoolExecutor(2, multiprocessing.get_context("fork")) as pool:
        assert same_figures(
            lg.sweep(np.tanh, X, executor=pool, **grid), lg.sweep(np.tanh, X, **grid)
        )


def test_dask_runs_sweeps_and_backups():
    addresses = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"}
    with (
        distributed.LocalCluster(n_workers=1, threads_per_worker=2, **addresses) as dask,
        distributed.Client(dask) as client,
    ):
        executor = client.get_executor(pure=False)
        for f, x in (lambda x: np.tanh(x), X), ("xsinx", None):
            assert same_figures(lg.sweep(f, x, executor=executor, **GRID), lg.sweep(f, x, **GRID))

        def picky(x):
            return np.tanh(x) if x[0, 0] != X[3, 0, 0] else 1 / 0

        settings = {"scheme": "backup", "backup_cost": 0.25, "workers": 25, "deadline": "1min"}
        outcome = lg.run(
            picky, X[:20], backup=lambda x: np.tanh(x) + 5, executor=executor, **settings
        )
    assert outcome.status[3] == "approximate"
    np.testing.assert_allclose(outcome.outputs, np.tanh(X[:20]), atol=1e-9)


class Flaky(ThreadPoolExecutor):
    """It loses the connection after some jobs."""

    def __init__(self, jobs):
        super().__init__(1)
        self.left = jobs

    def submit(self, call, *arguments):
        self.left -= 1
        return super().submit(call, *arguments) if self.left >= 0 else super().submit(self.fail)

    def fail(self):
        raise ConnectionError


def test_a_sweep_resumes_unless_its_function_or_inputs_have_changed(tmp_path):
    def jobs_after_a_failure(f, x):
        with pytest.raises(ConnectionError):
            lg.sweep(np.tanh, X, executor=Flaky(4), out=tmp_path, **GRID)
        executor = Flaky(100)
        assert same_figures(
            lg.sweep(f, x, executor=executor, out=tmp_path, **GRID), lg.sweep(f, x, **GRID)
        )
        for left in tmp_path.glob("checkpoints/*"):
            left.unlink()
        return 100 - executor.left

    def tanh(x):
        return 2 * np.tanh(x)

    assert jobs_after_a_failure(np.tanh, X) == 6
    assert (tmp_path / "report.html").exists()
    assert jobs_after_a_failure(tanh, X) == 10
    assert jobs_after_a_failure(np.tanh, np.concatenate([X[:-1], X[:1]])) == 10
