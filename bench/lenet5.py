"""The built-in network against PyTorch, and what coding costs beside it."""

from pathlib import Path

import numpy as np
import torch
from torch import nn

from harness import Peer, Subject, check_agreement, faster, race, within

WEIGHTS = Path(__file__).parents[1] / "lib" / "data" / "lenet5.weights"
IMAGES = np.random.default_rng(1).random((64, 1024))


def forward(subject: Subject) -> None:
    network = nn.Sequential(
        *(nn.Conv2d(1, 6, 5), nn.Tanh(), nn.AvgPool2d(2)),
        *(nn.Conv2d(6, 16, 5), nn.Tanh(), nn.AvgPool2d(2), nn.Flatten()),
        *(nn.Linear(400, 120), nn.Tanh(), nn.Linear(120, 84), nn.Tanh(), nn.Linear(84, 10)),
    )
    values = torch.from_numpy(np.fromfile(WEIGHTS, "<f4", offset=16))
    nn.utils.vector_to_parameters(values, network.parameters())
    images = list(torch.from_numpy(IMAGES).float().reshape(-1, 1, 1, 32, 32))
    threads = torch.get_num_threads()
    torch.set_num_threads(1)
    with torch.inference_mode():
        ours, peer = (
            subject.open("lenet5", IMAGES),
            Peer(lambda i: network(images[i % len(images)]).numpy()),
        )
        check_agreement(ours, peer, 1e-4)
        times = race(ours, peer)
    torch.set_num_threads(threads)
    faster("LeNet-5, one image, one thread", times[0], "PyTorch", times[1], 4)


def coding(subject: Subject) -> None:
    schemes = {
        "letcc": "letcc given own",
        "bacc": "bacc given own",
        "kriging": "kriging given own",
        "letcc --order path": "letcc path own",
        "letcc --order path --decoder kriging": "letcc path kriging",
    }
    entrants = [subject.open("coding", words) for words in schemes.values()]
    f, *times = race(subject.open("lenet5", IMAGES), *entrants, turns=5)
    for flags, time in zip(schemes, times, strict=True):
        within(f"coding 20 images, `{flags}`", time, "LeNet-5 on them", 20 * f)
