"""Runs a convolutional network on 16 images, though a fifth of 64 workers never reply."""

import numpy as np
import torch

import laggard

torch.manual_seed(1)
model = torch.nn.Sequential(
    torch.nn.Conv2d(3, 4, 5), torch.nn.Tanh(), torch.nn.Flatten(), torch.nn.Linear(4 * 12 * 12, 10)
)
images = torch.rand(16, 3, 16, 16)

outcome = laggard.run(
    lambda batch: model(torch.from_numpy(batch)),
    images,
    batched=True,
    scheme="letcc",
    workers=64,
    delay="pareto:5ms,1.5",
    drop=0.2,
    deadline="30ms",
)

exact = model(images).detach().numpy()
print(outcome)
print(f"relative error {np.linalg.norm(outcome.outputs - exact) / np.linalg.norm(exact):.3f}")
