"""encode and decode, against SciPy and NumPy."""

from pathlib import Path

import numpy as np
import pytest
from scipy.interpolate import CubicSpline, make_smoothing_spline

K, N = 9, 40
ALPHA = np.cos((2 * np.arange(K) + 1) * np.pi / (2 * K))
BETA = np.cos(np.arange(N) * np.pi / (N - 1))


def berrut(knots, values, points):
    shares = (-1.0) ** np.arange(len(knots)) / (points[:, None] - knots)
    return shares @ values / shares.sum(axis=1, keepdims=True)


def spline(lam):
    def fit(knots, values, points):
        knots, values = knots[::-1], values[::-1]
        inside = np.clip(points, knots[0], knots[-1])
        columns = []
        for y in values.T:
            if lam == 0:
                curve = CubicSpline(knots, y, bc_type="natural")
            else:
                curve = make_smoothing_spline(knots, y, lam=len(knots) * lam)
            columns.append(curve(inside) + curve(inside, 1) * (points - inside))
        return np.transpose(columns)

    return fit


@pytest.mark.parametrize(
    ("flags", "encoder", "decoder"),
    [
        ("--scheme bacc", berrut, berrut),
        ("--scheme letcc", spline(0), spline(0)),
        ("--scheme letcc --lambda-enc 1e-4 --lambda-dec 1e-6", spline(1e-4), spline(1e-6)),
    ],
)
@pytest.mark.parametrize("lost", [[], [0, 1, 2, 17, 18, 30, 39]])
def test_a_round_trip_matches_the_oracle(laggard, flags, encoder, decoder, lost):
    x = np.random.default_rng(1).normal(size=(K, 2, 3))
    np.save("x.npy", np.asfortranarray(x))
    laggard(f"encode {flags} --workers {N} --input x.npy --output coded.npy")
    coded = np.load("coded.npy")
    assert coded.shape == (N, 2, 3)
    coded = coded.reshape(N, 6)
    np.testing.assert_allclose(coded, encoder(ALPHA, x.reshape(K, 6), BETA), rtol=0, atol=1e-9)

    replies = np.tanh(coded[:, :4])
    replies[lost] = np.nan
    np.save("replies.npy", replies)
    summary = laggard.json(f"decode {flags} --points {K} --input replies.npy --output y.npy")
    arrived = np.setdiff1d(np.arange(N), lost)
    assert summary["arrived"] == list(arrived)
    expected = decoder(BETA[arrived], replies[arrived], ALPHA)
    np.testing.assert_allclose(np.load("y.npy"), expected, rtol=0, atol=1e-9)


def test_an_empty_csv_row_is_a_missing_reply(laggard):
    Path("replies.csv").write_text("a;b\n1,5;0\n;\n3,5;4\n")
    laggard("decode --nodes equispaced --points 2 --input replies.csv --output y.csv")
    np.testing.assert_allclose(np.loadtxt("y.csv", delimiter=","), [[2, 1], [3, 3]])


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("encode --input x.npy", "needs --output"),
        ("encode --input x.npy --output y.npy --points 5", "--points is 5, but x.npy has 4 rows"),
        ("encode --input x.npy --output x.npy", "would overwrite"),
        ("encode --input x.npy --output y.xlsx", "y.xlsx"),
        ("encode --input x.npy --output nowhere/y.npy", "nowhere"),
        ("encode --input nan.npy --output y.npy", "NaN"),
        ("encode --input cut.npy --output y.npy", "cut.npy"),
        ("encode --input x.npy --output y.npy --workers 1e6 --max-memory 1MB", "--max-memory"),
        ("decode --input x.npy --output y.npy", "needs --points"),
        ("decode --input nan.npy --output y.npy --points 2", "every reply is missing"),
        ("decode --input x.npy --output y.npy --points 2 --workers 9", "x.npy has 4 rows"),
    ],
)
def test_a_refusal_names_its_cause_and_keeps_the_old_output(laggard, arguments, cause):
    np.save("x.npy", np.ones((4, 3)))
    np.save("nan.npy", np.full((4, 3), np.nan))
    Path("cut.npy").write_bytes(Path("x.npy").read_bytes()[:-5])
    Path("y.npy").write_text("earlier")
    before = {path: path.read_bytes() for path in Path().iterdir()}
    assert cause in laggard.refusal(arguments)
    assert {path: path.read_bytes() for path in Path().iterdir()} == before
