"""What a scheme of your own inherits from its base."""

from types import SimpleNamespace

import numpy as np
import pytest

import laggard as lg

X = np.linspace(1, 2, 4)


def first_copies(replies, arrived, points):
    y = np.full(points, np.nan)
    y[arrived % points] = replies.ravel()
    return lg.Decoding(y, "exact")


def watching(base):
    """A scheme that changes nothing about its base."""
    return SimpleNamespace(base=base, after_round=lambda replies, arrived: None)


def served(scheme, f=np.sqrt, **settings):
    with lg.Cluster(workers=16, clock="virtual", delay="const:1ms") as cluster:
        with cluster.stream(f, scheme=scheme, points=4, **settings) as stream:
            futures = [stream.submit(x) for x in X]
        return [future.result() for future in futures]


@pytest.mark.parametrize(
    "own",
    [{"decode": first_copies}, {"encode": lambda x: x}, {"after_round": lambda *replies: None}],
)
@pytest.mark.parametrize("after", ["2ms", "p90", "equal-work"])
def test_a_base_that_hedges_still_does(own, after):
    how = {"workers": 8, "lost_workers": [0], "delay": "exp:1ms", "hedge_after": after}
    outcome = lg.run(np.sqrt, X, scheme=SimpleNamespace(base="hedge", **own), **how)
    assert outcome.status == ["exact"] * 4
    assert outcome.timeline == lg.run(np.sqrt, X, scheme="hedge", **how).timeline


def test_a_policy_of_your_own_replaces_the_bases():
    class OnlyTheFirst:
        def on_start(self, round):
            round.dispatch(0, 0)

    scheme = SimpleNamespace(base="hedge", make_policy=OnlyTheFirst)
    assert lg.run(np.sqrt, X, scheme=scheme, workers=8).status == ["exact", *["missing"] * 3]


@pytest.mark.filterwarnings("error")
def test_a_base_is_told_the_degree_and_gets_enough_tasks_in_a_stream():
    answers = served(watching("lagrange"), np.square, degree=2)
    assert [answer.status for answer in answers] == ["exact"] * 4
    np.testing.assert_allclose([answer.output for answer in answers], X**2)


@pytest.mark.parametrize("base", ["replicate", "hedge", "kriging"])
def test_a_request_does_not_wait_for_its_group_if_the_base_is_systematic(base):
    cells = lg.sweep(
        np.sqrt,
        X,
        command="stream",
        scheme=[base, watching(base)],
        points=4,
        workers=16,
        delay="const:1ms",
        rate=10,
        max_wait="500ms",
        requests=20,
    )
    assert [cell["latency_mean_ms"] for cell in cells] == pytest.approx([1, 1])


def test_a_stream_refuses_a_defence_of_your_own_as_it_does_a_built_in_one():
    def decode(replies, arrived, points, tolerate_liars):
        return first_copies(replies, arrived, points)

    defended = lg.code("replicate", points=4, workers=12, tolerate_liars=1)
    for scheme in (defended, SimpleNamespace(base=defended, decode=decode)):
        with pytest.raises(lg.InputError, match="no defence against liars"):
            served(scheme, tasks=12)


@pytest.mark.parametrize("base", ["backup", "parity"])
def test_a_scheme_with_a_second_model_is_no_base(base):
    with pytest.raises(lg.InputError, match="cannot be the base"):
        lg.run(np.sqrt, X, scheme=watching(base))
