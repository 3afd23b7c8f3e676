"""Which worker gets which task: under load, and under bursts of losses."""

import numpy as np
import pytest


@pytest.mark.parametrize("scheme", ["uncoded", "hedge --hedge-after 1s"])
def test_overlapping_rounds_use_idle_workers(laggard, scheme):
    figures = laggard.json(
        f"run --workload xsinx --scheme {scheme} --points 1 --workers 16 --delay const:10ms"
        " --rate 200 --rounds 1000"
    )
    assert (figures["failed_rounds"], figures["latency_ms"]["max"]) == (0, 10)


@pytest.mark.parametrize("scheme", ["bacc", "letcc", "spline"])
def test_spreading_a_curve_withstands_bursts_and_is_free_without_them(laggard, scheme):
    def mse(placement, losses):
        flags = f"--workload xsinx --points 8 --workers 128 --scheme {scheme} --rounds 200"
        return laggard.json(f"run {flags} --placement {placement} {losses}")["mse"]

    burst = "--stragglers 24 --contiguous"
    assert mse("spread", burst) < mse("given", burst) / 20
    assert mse("spread", "--drop 0") == mse("given", "--drop 0")


def test_files_are_coded_with_the_same_placement(laggard):
    x = np.linspace(-1, 1, 6)[:, None] ** 2
    np.save("x.npy", x)
    flags = "--scheme letcc --placement spread --workers 60"
    laggard(f"encode {flags} --input x.npy --output coded.npy")
    replies = np.sin(np.load("coded.npy"))
    replies[20:40] = np.nan
    np.save("replies.npy", replies)
    laggard(f"decode {flags} --points 6 --input replies.npy --output y.npy")
    np.testing.assert_allclose(np.load("y.npy"), np.sin(x), atol=1e-3)


def test_a_scheme_with_no_curve_says_that_it_has_no_placement(laggard):
    result = laggard("run --scheme replicate --placement spread --rounds 1")
    assert "replicate takes no notice of --placement" in result.stderr
