"""A Code that is given as a scheme."""

import numpy as np
import pytest

import laggard as lg

SCHEMES = [name for name in lg._core.scheme_names() if name not in ("auto", "backup", "parity")]
OPTIONS = {
    "uncoded": {"decoder": "kriging"},
    "bacc": {"placement": "spread"},
    "letcc": {"order": "path", "lambda_dec": 1e-6},
    "lagrange": {"degree": 2},
}


@pytest.mark.filterwarnings("ignore:.*takes no notice")
@pytest.mark.parametrize("name", SCHEMES)
@pytest.mark.parametrize(
    "how",
    [
        {"workers": 24, "drop": 0.2, "hedge_after": "2ms", "deadline": "9ms"},
        {
            "workers": 8,
            "tasks": 64,
            "balance": "dynamic",
            "delay": "const:1ms",
            "deadline": "4.5ms",
        },
        {"workers": 3, "tasks": 24, "grain": 2, "noise": 0.1, "tolerance": 0.5},
    ],
)
def test_a_code_answers_as_its_name_does(name, how):
    x, options = np.linspace(-3, 3, 8), OPTIONS.get(name, {})
    code = lg.code(name, points=8, workers=24, **options)
    named = lg.run(np.square, x, scheme=name, **options, **how)
    given = lg.run(np.square, x, scheme=code, **how)
    np.testing.assert_array_equal(given.outputs, named.outputs)
    assert (given.timeline, given.stop_reason) == (named.timeline, named.stop_reason)

    cells = lg.sweep(np.square, x, scheme=[name, code], rounds=3, **options, **how)
    assert len({(cell["mse"], cell["latency_mean_ms"]) for cell in cells}) == 1 < len(cells)


def test_a_code_brings_the_workers_that_it_was_made_for():
    code = lg.code("hedge", points=4, workers=16)
    named = lg.run(abs, range(4), scheme="hedge", workers=16, drop=0.5)
    assert lg.run(abs, range(4), scheme=code, drop=0.5).timeline == named.timeline


@pytest.mark.filterwarnings("error")
def test_a_codes_sizes_bring_no_warning_that_its_caller_could_not_act_on():
    code = lg.code("hedge", points=4, workers=8)
    with lg.Cluster(workers=8) as cluster, cluster.stream(abs, scheme=code) as stream:
        assert stream.submit(-3).result().output == 3
    goal = {"target_mse": 0.01, "target_p99": "1s", "max_workers": 8, "coding_time": "0s"}
    assert lg.plan("xsinx", schemes=[code], points=4, **goal).met


@pytest.mark.parametrize(
    "wrapping", [{"placement": "spread"}, {"order": "path"}, {"decoder": "kriging"}]
)
@pytest.mark.parametrize("method", ["encode", "decode"])
def test_half_a_scheme_of_your_own_agrees_with_a_wrapped_base(wrapping, method):
    plain = lg.code("letcc", points=8, workers=30)
    methods = {
        "encode": lambda self, x: plain.encode(x),
        "decode": lambda self, replies, arrived: plain.decode(replies, arrived),
    }
    mine = type("Mine", (), {"base": lg.code("letcc", **wrapping), method: methods[method]})()
    x, how = np.random.default_rng(1).normal(size=8), {"workers": 30, "drop": 0.2}
    same_options = {} if method == "decode" and "decoder" in wrapping else wrapping
    expected = lg.run(np.sin, x, scheme="letcc", **same_options, **how).outputs
    np.testing.assert_allclose(lg.run(np.sin, x, scheme=mine, **how).outputs, expected)


def test_a_kept_scheme_of_your_own_gets_each_rounds_shapes():
    class Mine:
        base = "replicate"

        def decode(self, replies, arrived, points):
            seen.append(replies.shape[1:])
            return replies[:points]

    seen, shape, mine = [], [2, 3], Mine()

    def f(x):
        return np.full(shape, x)

    with lg.Cluster(workers=4, scheme=mine) as cluster:
        first = cluster.run(f, [1, 2]).outputs
        shape.reverse()
        second = cluster.run(f, [1, 2]).outputs
    assert seen == [first.shape[1:], second.shape[1:]] == [(2, 3), (3, 2)]
