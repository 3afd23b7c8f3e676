#!/usr/bin/env python3
"""Trains a backup or a parity model from your own model and unlabelled inputs, and exports it.

    tools/train_helper.py backup onnx:model.onnx inputs.npy backup.onnx
    tools/train_helper.py parity python:model.py:net inputs.npy parity.onnx --group 4

It needs PyTorch, and uses a GPU if there is one. Keep the inputs apart from those that you test on.
"""

import argparse
import math
import sys
import time
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import nn

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "lib" / "src" / "workloads"))
import model_host

BATCH_SIZE = 64


def network(shape: tuple[int, ...], outputs: int, width: int) -> Any:
    """Six convolutions for images, which are (channels, height, width); else three dense layers."""
    if len(shape) != 3:
        hidden = 16 * width
        return nn.Sequential(
            *(nn.Flatten(), nn.Linear(math.prod(shape), hidden), nn.GELU()),
            *(nn.Linear(hidden, hidden), nn.GELU(), nn.Linear(hidden, outputs)),
        )
    layers, channels = [], shape[0]
    for factor, stride in (1, 1), (2, 2), (2, 1), (4, 2), (4, 1), (8, 2):
        convolution = nn.Conv2d(channels, factor * width, 3, stride, 1, bias=False)
        channels = factor * width
        layers += [convolution, nn.BatchNorm2d(channels), nn.ReLU()]
    return nn.Sequential(
        *layers, nn.AdaptiveAvgPool2d(1), nn.Flatten(), nn.Linear(channels, outputs)
    )


class Standardised(nn.Module):  # type: ignore[misc]
    """Lets a network work near 0 and 1, whatever the units of its inputs and outputs."""

    def __init__(self, inner: Any, x: Any, y: Any) -> None:
        super().__init__()
        self.inner = inner
        axes = (0, 2, 3) if x.ndim == 4 else 0
        spread = x.std(axes, keepdim=True)
        self.register_buffer("x_mean", x.mean(axes, keepdim=True))
        self.register_buffer("x_scale", torch.where(spread > 0, spread, torch.ones_like(spread)))
        self.register_buffer("y_mean", y.mean(0))
        self.register_buffer("y_scale", y.var(0).mean().sqrt())

    def forward(self, x: Any) -> Any:
        y = self.inner((x - self.x_mean) / self.x_scale)
        return y.reshape(-1, *self.y_mean.shape) * self.y_scale + self.y_mean


def variants(x: Any, count: int) -> Any:
    """The images, and copies that are mirrored or shifted. Your model labels each of them anew."""
    shifts = np.random.default_rng(0).integers(-3, 4, (count, 2))
    copies = [np.roll(x[..., :: (-1) ** i], shifts[i], (-2, -1)) for i in range(1, count)]
    return np.concatenate([x, *copies])


def sums(x: Any, y: Any, count: int, group: int) -> tuple[Any, Any]:
    """Sums of random groups of inputs, and the sums of their outputs."""
    rows = torch.randint(len(x), (count, group), device=x.device)
    return x[rows].float().sum(1), y[rows].sum(1)


def train(model: Any, x: Any, y: Any, group: int, seconds: float) -> None:
    optimiser = torch.optim.AdamW(model.parameters(), weight_decay=0.05)
    began = time.monotonic()
    while (done := (time.monotonic() - began) / seconds) < 1:
        optimiser.param_groups[0]["lr"] = 8e-3 * min(20 * done, 1 - done)
        inputs, targets = sums(x, y, BATCH_SIZE, group)
        loss = ((model(inputs) - targets) / model.y_scale).square().mean()
        optimiser.zero_grad()
        loss.backward()
        optimiser.step()
    model.eval()


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("kind", choices=["backup", "parity"])
    parser.add_argument("workload", help="onnx:FILE or python:FILE:NAME")
    parser.add_argument("inputs", type=Path, help="an NPY file with an entry for each input")
    parser.add_argument("output", type=Path, help="the ONNX file to write")
    parser.add_argument("--group", type=int, default=4, help="inputs a parity sum (default: 4)")
    parser.add_argument("--width", type=int, help="its size (default: 8, or 32 for parity)")
    parser.add_argument("--variants", type=int, default=4, help="of each image (default: 4)")
    parser.add_argument("--minutes", type=float, default=5, help="of training (default: 5)")
    options = parser.parse_args()
    if min(options.group, options.variants, options.minutes, options.width or 1) <= 0:
        parser.error("the sizes and the minutes must be above 0")
    if not options.output.parent.is_dir():
        parser.error(f"there is no directory {options.output.parent}")
    return options


def main(options: argparse.Namespace) -> None:
    group = options.group if options.kind == "parity" else 1
    data = np.load(options.inputs)
    if data.ndim < 2 or len(data) < 20:
        raise ValueError(f"{options.inputs} has shape {data.shape}; give 20 or more rows")
    dtype = "float32" if data.dtype == np.float32 else "float64"
    f = model_host.load(options.workload, data.shape[1:], dtype, 0, torch.get_num_threads()).call
    device = "cuda" if torch.cuda.is_available() else "cpu"

    def examples(inputs: Any) -> tuple[Any, Any]:
        parts = np.array_split(inputs, math.ceil(len(inputs) / BATCH_SIZE))
        outputs = np.concatenate([f(part.astype(float)) for part in parts])
        outputs = outputs.reshape(len(outputs), *(outputs.shape[1:] or [1]))
        return torch.tensor(inputs, device=device), torch.tensor(outputs, device=device).float()

    torch.manual_seed(0)
    data = np.random.default_rng(0).permutation(data)
    held_out, rest = np.split(data, [min(len(data) // 10, 500)])
    x, y = examples(variants(rest, options.variants) if data.ndim == 4 else rest)
    width = options.width or (8 if group == 1 else 32)
    model = Standardised(network(x.shape[1:], y[0].numel(), width), *sums(x, y, 1000, group))
    train(model.to(device), x, y, group, 60 * options.minutes)

    with torch.no_grad():
        inputs, targets = sums(*examples(held_out), 1000, group)
        unexplained = (model(inputs) - targets).square().mean() / targets.var(0).mean()
    output = f"sum_of_{group}"  # by this name, Laggard checks what the model is used for
    names = {"input_names": ["x"], "output_names": [output]}
    batch_axes = {"x": {0: "n"}, output: {0: "n"}}
    torch.onnx.export(
        model.cpu(), (inputs[:2].cpu(),), str(options.output), dynamic_axes=batch_axes, **names
    )
    print(f"{options.output} explains {1 - unexplained:.0%} of the variance of held-out outputs")


if __name__ == "__main__":
    try:
        main(parse_options())
    except (model_host.ModelError, OSError, ValueError) as error:
        sys.exit(f"error: {error}")
