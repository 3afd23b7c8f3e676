"""Kriging from earlier rounds' replies, against scikit-learn's Gaussian process."""

import numpy as np
from sklearn.gaussian_process import GaussianProcessRegressor
from sklearn.gaussian_process.kernels import Matern

from harness import Array, Peer, Subject, check_agreement, faster, race

LOW = np.array([0.05, 100, 63_070, 990, 63.1, 700, 1_120, 9_855])
HIGH = np.array([0.15, 50_000, 115_600, 1_110, 116, 820, 1_680, 12_045])
REMEMBERED, POINTS, REPLIES, BATCHES = 500, 20, 18, 5000


def borehole(x: Array) -> Array:
    r_w, r, t_u, h_u, t_l, h_l, length, k_w = x.T
    log_radii = np.log(r / r_w)
    resistance = 1 + 2 * length * t_u / (log_radii * r_w**2 * k_w) + t_u / t_l
    return np.asarray(2 * np.pi * t_u * (h_u - h_l) / (log_radii * resistance))[:, None]


def remembering(subject: Subject) -> None:
    unit = np.random.default_rng(1).uniform(size=(REMEMBERED + POINTS * BATCHES, len(LOW)))
    x = LOW + unit * (HIGH - LOW)
    y = borehole(x)
    trial = GaussianProcessRegressor(Matern(np.ones(len(LOW)), nu=2.5), normalize_y=True)
    kernel = trial.fit(unit[:128], y[:128]).kernel_

    def decode(i: int) -> Array:
        first = REMEMBERED + POINTS * (i % BATCHES)
        known, lost = np.r_[:REMEMBERED, first : first + REPLIES], first + np.r_[REPLIES:POINTS]
        process = GaussianProcessRegressor(kernel, optimizer=None, normalize_y=True)
        guesses, _ = process.fit(unit[known], y[known]).predict(unit[lost], return_std=True)
        return np.append(y[first : first + REPLIES, 0], guesses)

    ours, learning = (subject.open("remembering", REMEMBERED, flag, x, y) for flag in (0, 1))
    peer = Peer(decode)
    check_agreement(ours, peer, 1e-2)
    times = race(ours, peer)
    faster("kriging from 500 earlier replies", times[0], "scikit-learn, fixed kernel", times[1], 10)
    # The kernel is fitted again every 28 rounds, so it takes many rounds to show the mean.
    faster("… with choosing copies, and refitting", learning.seconds(280), "the same", times[1])
