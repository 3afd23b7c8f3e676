"""Encoding and decoding, against SciPy and NumPy."""

from dataclasses import dataclass

import numpy as np
from scipy.interpolate import CubicSpline, make_smoothing_spline

from harness import Array, Ours, Peer, Subject, check_agreement, faster, race, within

SHAPES = {"A": (100, 20, 10), "B": (256, 32, 1024), "C": (1024, 64, 16384), "D": (4096, 256, 10)}
LAMBDA = 1e-9


@dataclass
class Problem:
    workers: int
    points: int
    width: int

    def __post_init__(self) -> None:
        random = np.random.default_rng(1)
        # Compute the nodes as sines, so that coinciding nodes are bitwise equal.
        self.alpha = np.sin(np.pi / 2 * (np.arange(1 - self.points, self.points, 2) / self.points))
        self.beta = np.sin(
            np.pi / 2 * (np.arange(1 - self.workers, self.workers, 2) / (self.workers - 1))
        )
        count = round(0.9 * self.workers)
        self.survivors = np.sort([random.permutation(self.workers)[:count] for _ in range(256)])
        self.replies = random.normal(size=(count, self.width))
        self.inputs = random.normal(size=(self.points, self.width))

    def knots(self, i: int) -> Array:
        return np.asarray(self.beta[self.survivors[i % len(self.survivors)]])

    def decoder(self, subject: Subject, scheme: str, lam: float = 0) -> Ours:
        sizes = self.points, self.workers
        return subject.open("decode", scheme, *sizes, lam, self.replies, self.survivors)

    def checked_decoder(self, subject: Subject, scheme: str) -> Ours:
        sizes = self.points, self.workers
        return subject.open("checked-decode", scheme, *sizes, self.replies, self.survivors)

    def encoder(self, subject: Subject, scheme: str) -> Ours:
        return subject.open("encode", scheme, self.points, self.workers, self.inputs)


def berrut_weights(knots: Array, points: Array) -> Array:
    gaps = points[:, None] - knots
    gaps[gaps == 0] = 1e-200
    weights = np.reciprocal(gaps, out=gaps)
    weights[:, 1::2] *= -1
    weights /= weights.sum(axis=1, keepdims=True)
    return np.asarray(weights)


def spline_weights(knots: Array, points: Array) -> Array:
    spline = CubicSpline(knots, np.eye(len(knots)), bc_type="natural")
    inside = points.clip(knots[0], knots[-1])
    return np.asarray(spline(inside) + spline(inside, 1) * (points - inside)[:, None])


def letcc_decode(subject: Subject, shape: str) -> None:
    p = Problem(*SHAPES[shape])

    def smoothing(lam: float) -> Peer:
        scaled = lam * len(p.replies)
        return Peer(lambda i: make_smoothing_spline(p.knots(i), p.replies, lam=scaled)(p.alpha))

    cubic = Peer(lambda i: CubicSpline(p.knots(i), p.replies, bc_type="natural")(p.alpha))
    ours, checked = p.decoder(subject, "letcc"), p.checked_decoder(subject, "letcc")
    check_agreement(ours, cubic)
    check_agreement(checked, cubic)
    smooth, reading = p.decoder(subject, "letcc", LAMBDA), subject.open("read", p.replies)
    # With thousands of knots SciPy's smoothing spline is too imprecise to compare with.
    if p.workers <= 256:
        check_agreement(smooth, smoothing(LAMBDA), 1e-4)
    times = race(ours, cubic, smoothing(0), checked, smooth, smoothing(LAMBDA), reading, turns=5)
    best = min(times[1:3])
    name = "CubicSpline" if best == times[1] else "make_smoothing_spline"
    faster(f"LeTCC decode, {shape}", times[0], name, best, 10 if shape in "AD" else 50)
    faster("… checked, with its error estimate", times[3], "the same", best)
    faster("… at λ > 0", times[4], "make_smoothing_spline", times[5])
    if shape == "C":
        within("LeTCC decode, C", times[0], "reading the replies once", times[6], 1.5)


def bacc_decode(subject: Subject, shape: str) -> None:
    p = Problem(*SHAPES[shape])
    peer = Peer(lambda i: berrut_weights(p.knots(i), p.alpha) @ p.replies)
    ours, checked = p.decoder(subject, "bacc"), p.checked_decoder(subject, "bacc")
    check_agreement(ours, peer)
    check_agreement(checked, peer)
    times = race(ours, peer, checked)
    faster(f"BACC decode, {shape}", times[0], "NumPy", times[1], 3 if shape in "AD" else 1.2)
    faster("… checked, with its error estimate", times[2], "the same", times[1])


def encode(subject: Subject, shape: str, scheme: str) -> None:
    p = Problem(*SHAPES[shape])
    weights = (berrut_weights if scheme == "BACC" else spline_weights)(p.alpha, p.beta)
    ours, peer = p.encoder(subject, scheme.lower()), Peer(lambda _: weights @ p.inputs)
    check_agreement(ours, peer)
    times = race(ours, peer)
    faster(f"{scheme} encode, {shape}", times[0], "a stored matrix in OpenBLAS", times[1], 1)


def growth(subject: Subject, scheme: str, axis: str) -> None:
    sizes = {
        "workers": [(500, 32, 256), (5000, 32, 256)],
        "width": [(256, 32, 200), (256, 32, 2000)],
    }
    small, large = race(*(Problem(*one).decoder(subject, scheme.lower()) for one in sizes[axis]))
    within(f"{scheme} decode, ten times the {axis}", large, "a tenth", small, 12)
