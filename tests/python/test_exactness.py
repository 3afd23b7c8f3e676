"""Whatever is marked exact is within the bound of docs/schemes.md, and estimates are not naive."""

import os
from collections import Counter

import numpy as np
import pytest

import laggard as lg

SCHEMES = [
    ("uncoded", {}),
    ("replicate", {}),
    ("replicate", {"decoder": "kriging"}),
    ("hedge", {}),
    ("kriging", {}),
    ("bacc", {"nodes": "systematic"}),
    ("letcc", {"nodes": "systematic", "order": "path"}),
    ("letcc", {"nodes": "systematic", "decoder": "kriging", "placement": "spread"}),
    ("letcc", {}),
    ("spline", {}),
    *[("lagrange", {})] * 6,
    *[("lagrange", {"order": "path", "placement": "spread"})] * 2,
    *[("mds", {})] * 6,
]


def bfloat16(values):
    mantissa, exponent = np.frexp(np.asarray(values, float))
    return np.ldexp(np.round(mantissa * 256) / 256, exponent)


def six_digits(values):
    return np.vectorize(lambda value: float(f"{value:.6g}"))(values)


def to(dtype):
    return lambda values: np.asarray(values).astype(dtype)


#: The inputs' dtype, what becomes of a coded input, what becomes of a reply, and the bound.
PRECISIONS = {
    "float64": (np.float64, to(float), to(float), 1e-8),
    "float32": (np.float32, to(np.float32), to(np.float32), 1e-4),
    "float32 inputs only": (np.float32, to(float), to(float), 1e-4),
    "float32 inside f": (np.float64, to(np.float32), to(float), 1e-4),
    "float16": (np.float16, to(np.float16), to(np.float16), 1e-4),
    "bfloat16": (np.float64, bfloat16, bfloat16, 1e-4),
    "text": (np.float64, to(float), six_digits, 1e-4),
}


def random_inputs(rng):
    x = rng.uniform(-1, 1, (rng.choice([1, 2, 3, 8, 20]), rng.choice([1, 1, 4])))
    some = rng.random(x.shape) < rng.choice([0.1, 0.5, 0.9])
    kind = rng.integers(7)
    if kind == 0:
        x[some] *= 10.0 ** rng.integers(1, 9)  # outliers, be they few or most
    elif kind == 1:
        x *= 10.0 ** rng.integers(-6, 7, x.shape[1])  # a unit for each column
    elif kind == 2:
        x += 10.0 ** rng.integers(1, 10)  # as time stamps are
    elif kind == 3:
        x[some] = 0
    elif kind == 4:
        x *= 10.0 ** rng.choice([-30, -4, 4, 30])
    return x


def own_scale(truth):
    size = np.abs(truth)
    return np.maximum(size, np.minimum(size.max(axis=1, keepdims=True), np.median(size, axis=0)))


def exact_outputs_of_one_round(seed):
    rng = np.random.default_rng(seed)
    scheme, options = SCHEMES[rng.integers(len(SCHEMES))]
    precision = rng.choice([*PRECISIONS, "float64"])
    dtype, as_input, as_reply, bound = PRECISIONS[precision]
    degree = int(rng.integers(1, 4)) if scheme != "mds" else int(rng.choice([1, 1, 1, 2]))
    x = random_inputs(rng).astype(dtype)
    # Taking off an offset leaves small differences of large numbers.
    centre = x[0] * (rng.random() < 0.5) * (np.abs(x).min() > 5)

    def f(v):
        v = as_input(v)
        return as_reply((v - centre.astype(v.dtype)) ** degree)

    truth = f(x).astype(float)
    if not np.isfinite(x).all() or not np.isfinite(truth).all():
        return scheme, precision, 0
    if scheme in ("lagrange", "mds"):
        options = {**options, "degree": degree}
    workers = int(len(x) * degree * rng.choice([1.2, 2, 5])) + 1
    outcome = lg.run(
        f, x, batched=True, scheme=scheme, workers=workers, drop=0.2, seed=seed, **options
    )
    exact = np.array(outcome.status) == "exact"
    if exact.any():
        allowed = bound * own_scale(truth) if "degree" in options else np.zeros(truth.shape)
        within = np.abs(outcome.outputs - truth) <= allowed
        assert within[exact].all(), f"seed {seed}: {scheme}, {precision}"
    return scheme, precision, exact.sum()


@pytest.mark.filterwarnings("ignore::RuntimeWarning")
def test_whatever_is_marked_exact_is_within_the_bound():
    exact = Counter()
    for seed in range(int(os.environ.get("LAGGARD_EXACT_SEEDS", 900))):
        scheme, precision, count = exact_outputs_of_one_round(seed)
        exact[scheme] += count
        exact[scheme, precision] += count
    # Marking nothing exact would pass too.
    assert all(exact[scheme] > 0 for scheme, _ in SCHEMES)
    assert exact["lagrange", "float64"] > 100 and exact["lagrange", "float32"] > 10


def test_float32_takes_more_replies_than_float64():
    x = np.random.default_rng(0).uniform(-1, 1, (20, 4)).astype(np.float32)
    double, single = (
        lg.run(np.square, one, scheme="lagrange", degree=2, workers=100, seed=18)
        for one in (x.astype(float), x)
    )
    assert len(single.arrived) > len(double.arrived)
    assert set(double.status) == {"exact"}
    np.testing.assert_allclose(single.outputs, double.outputs, atol=1e-5)
    assert 0.01 < single.estimated_mse / np.mean((single.outputs - double.outputs) ** 2) < 1000


def test_an_outlier_leaves_the_small_outputs_approximate():
    x = np.array([1.5, 1.2, 1e6, 1.8, 1.1, 1.9, 1.3, 1.6])
    outcome = lg.run(lambda v: v**3, x, scheme="lagrange", degree=3, workers=40)
    assert outcome.status == ["approximate"] * 2 + ["exact"] + ["approximate"] * 5


def test_a_zero_is_not_waited_for():
    x = np.linspace(-1, 1, 9)[[4, 0, 1, 2, 3, 5, 6, 7]]
    outcome = lg.run(np.square, x, scheme="lagrange", degree=2, workers=40, drop=0.1)
    assert outcome.status == ["approximate"] + ["exact"] * 7
    assert outcome.stop_reason == "enough" and len(outcome.arrived) < 25
    assert abs(outcome.outputs[0]) < 1e-9


def test_spare_replies_show_a_wrong_degree():
    code = lg.code("lagrange", points=4, workers=12, degree=2)
    x = np.array([1.0, 2, 4, 3])
    coded = code.encode(x)
    assert set(code.decoding(coded**2, range(12)).status) == {"exact"}
    assert "exact" not in code.decoding(coded**3, range(12)).status


def test_a_code_knows_that_it_handed_out_float32():
    code = lg.code("lagrange", points=8, workers=60, degree=2)
    x = np.random.default_rng(1).uniform(1, 2, 8).astype(np.float32)
    bunched = np.arange(16, 46, 2)
    found = code.decoding(code.encode(x).astype(float)[bunched] ** 2 / 3, bunched)
    wrong = np.abs(found.outputs / (x.astype(float) ** 2 / 3) - 1) > 1e-4
    assert wrong.any() and "exact" not in np.array(found.status)[wrong]


@pytest.mark.parametrize("base", ["replicate", "kriging"])
def test_a_base_promises_nothing_for_other_tasks(base):
    class Shifted:
        def encode(self, x, workers):
            return x[np.arange(workers) % len(x)] + 0.01

    Shifted.base = base
    x = np.linspace(0, 1, 10)
    outcome = lg.run(np.sin, x, scheme=Shifted(), workers=20)
    assert set(outcome.status) == {"approximate"}
    np.testing.assert_allclose(outcome.outputs, np.sin(x), atol=0.011)


@pytest.mark.parametrize("scheme", ["replicate", "kriging", "letcc", "bacc"])
@pytest.mark.parametrize("f", [lambda v: np.tanh(10 * (v - 9)), lambda v: np.maximum(v - 9, 0)])
def test_replies_from_a_flat_stretch_give_no_estimate(scheme, f):
    code = lg.code(scheme, points=20, workers=30)
    x = np.linspace(0, 10, 20)
    coded = code.encode(x)
    arrived = np.flatnonzero(coded < 8.5)
    found = code.decoding(f(coded[arrived]), arrived, inputs=x)
    assert found.status[-1] != "exact" and found.estimated_errors[-1] == np.inf
