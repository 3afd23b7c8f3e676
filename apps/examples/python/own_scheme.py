"""Plots a scheme written in Python against BACC and LeTCC, on a PyTorch model."""

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import torch
from numpy.typing import NDArray
from scipy.interpolate import PchipInterpolator

import laggard

Array = NDArray[np.float64]


class Pchip:
    """LeTCC's encoder, with a decoder that never overshoots."""

    def decode(self, replies: Array, arrived: Array, points: int, workers: int) -> Array:
        beta = -np.cos(np.pi * arrived / (workers - 1))
        alpha = -np.cos(np.pi * (np.arange(points) + 0.5) / points)
        return np.asarray(PchipInterpolator(beta, replies)(alpha.clip(beta[0], beta[-1])))


torch.manual_seed(1)
model = torch.nn.Sequential(torch.nn.Linear(8, 64), torch.nn.Tanh(), torch.nn.Linear(64, 3))
results = laggard.sweep(
    lambda x: model(torch.from_numpy(x)), torch.randn(800, 8), batched=True, points=8,
    scheme=["bacc", "letcc", Pchip()], workers=[16, 32, 64, 128, 256], drop=0.2,
)  # fmt: skip
table = pd.DataFrame(results).pivot(index="workers", columns="series", values="mse")
table.plot(loglog=True, marker="o", ylabel="mean squared error")
plt.savefig("own_scheme.pdf")
print(table)
