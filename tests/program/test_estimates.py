"""What run marks exact, when a tolerance stops it, and what it says of both."""

import numpy as np
import pytest


def test_an_outlier_spoils_no_answer_that_is_marked_exact(laggard):
    x = np.array([1.5, 1.2, 1e6, 1.8, 1.1, 1.9, 1.3, 1.6])
    np.save("x.npy", x)
    figures = laggard.json(
        "run --workload expr:x^3 --scheme lagrange --degree 3 --points 8 --workers 40 --input x.npy"
    )
    assert figures["exact_share"] == 1 / 8


@pytest.mark.parametrize("scheme", ["kriging", "replicate"])
@pytest.mark.parametrize("f", ["tanh(10*(x-2.5))", "max(0,x-2.6)", "min(x,1.3)"])
def test_a_flat_stretch_does_not_meet_a_tolerance(laggard, scheme, f):
    flags = f"--scheme {scheme} --tolerance 1e-6 --rounds 100 --seed 11"
    assert laggard.json(f"run --workload expr:{f} {flags}")["mse"] < 1e-4


def test_a_run_warns_of_an_estimate_far_below_the_error(laggard):
    def warns(flags):
        figures = laggard.json(f"run --workload xsinx --points 8 --tolerance 0.1 {flags}")
        return any("far above its estimate" in warning for warning in figures["warnings"])

    assert warns("--scheme spline") and not warns("--scheme kriging")


def test_a_run_warns_of_a_tolerance_that_is_out_of_reach(laggard):
    def warns(scheme):
        figures = laggard.json(
            f"run --workload xsinx --scheme {scheme} --tolerance 1e-7 --rounds 9"
        )
        return any("ten times the tolerance" in warning for warning in figures["warnings"])

    assert warns("letcc") and not warns("kriging")
