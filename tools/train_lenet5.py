#!/usr/bin/python3
"""Trains LeNet-5 on an IDX data set and writes the weights that `laggard run --weights` reads.

docs/lenet5.md has examples and the format of the weights.
"""

import argparse
import gzip
import math
import os
import struct
import sys
import zlib
from dataclasses import dataclass
from pathlib import Path

try:
    import numpy as np
    import torch
    from numpy.typing import NDArray
    from torch import nn
except ImportError as missing:
    sys.exit(f"{sys.executable} lacks {missing.name}; on Debian: apt install python3-torch")

FASHION_MNIST = Path("/usr/share/datasets/fashion-mnist")
CLASSES = 10
BATCH_SIZE = 64
LEARNING_RATE = 2e-3

WEIGHTS_MAGIC = b"LGLENET5"
WEIGHTS_VERSION = 1
# An activation's position here is its number in the weights file.
ACTIVATIONS = {"tanh": nn.Tanh, "relu": nn.ReLU}

GZIP_MAGIC = b"\x1f\x8b"
IDX_BYTES_MAGIC = b"\0\0\x08"


class InputError(Exception):
    """An option or a file is wrong. The message names the cause."""


@dataclass(frozen=True)
class Examples:
    images: NDArray[np.uint8]
    labels: NDArray[np.uint8]

    def __len__(self) -> int:
        return len(self.labels)

    def __getitem__(self, rows: slice | NDArray[np.int64]) -> "Examples":
        return Examples(self.images[rows], self.labels[rows])

    def inputs(self) -> torch.Tensor:
        """The images as the network takes them: in [0, 1], zero-padded to 32x32."""
        margin = (32 - self.images.shape[-1]) // 2
        return nn.functional.pad(torch.tensor(self.images)[:, None] / 255, [margin] * 4)

    def targets(self) -> torch.Tensor:
        return torch.tensor(self.labels).long()


def read_idx(path: Path) -> NDArray[np.uint8]:
    try:
        data = path.read_bytes()
        if data.startswith(GZIP_MAGIC):
            data = gzip.decompress(data)
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise InputError(f"{path} is a damaged gzip file ({error}); fetch it again") from error
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from error

    if len(data) < 4 or not data.startswith(IDX_BYTES_MAGIC):
        raise InputError(f"{path} is not an IDX file of unsigned bytes, as MNIST's are")
    rank = data[3]
    start = 4 + 4 * rank
    if len(data) < start:
        raise InputError(f"{path} is cut off inside its header; fetch it again")
    shape = struct.unpack_from(f">{rank}I", data, 4)
    if len(data) - start != math.prod(shape):
        raise InputError(
            f"{path} holds {len(data) - start} values, but its shape {shape} needs "
            f"{math.prod(shape)}; fetch it again"
        )
    return np.frombuffer(data, np.uint8, offset=start).reshape(shape)


def read_examples(images_path: Path, labels_path: Path) -> Examples:
    images, labels = read_idx(images_path), read_idx(labels_path)
    if images.shape[1:] not in [(28, 28), (32, 32)] or len(images) == 0:
        raise InputError(f"{images_path} has shape {images.shape}; expected 28x28 or 32x32 images")
    if labels.shape != (len(images),):
        raise InputError(
            f"{labels_path} has shape {labels.shape}; expected a label for each of the "
            f"{len(images)} images in {images_path}"
        )
    if labels.max() >= CLASSES:
        raise InputError(
            f"{labels_path} has the label {labels.max()}; LeNet-5's classes are 0 to {CLASSES - 1}"
        )
    return Examples(images, labels)


def fashion_mnist(part: str) -> Examples:
    if not FASHION_MNIST.is_dir():
        raise InputError(f"no {FASHION_MNIST}; apt install dataset-fashion-mnist, or pass --train")
    return read_examples(
        FASHION_MNIST / f"{part}-images-idx3-ubyte.gz",
        FASHION_MNIST / f"{part}-labels-idx1-ubyte.gz",
    )


def training_and_test(options: argparse.Namespace) -> tuple[Examples, Examples]:
    training = read_examples(*options.train) if options.train else fashion_mnist("train")
    if options.hold_out:
        if options.hold_out >= len(training):
            raise InputError(
                f"--hold-out {options.hold_out} leaves none of {len(training)} images to train on"
            )
        return training[: -options.hold_out], training[-options.hold_out :]
    if options.test:
        return training, read_examples(*options.test)
    if options.train:
        raise InputError("--train needs images to test on; add --test or --hold-out")
    return training, fashion_mnist("t10k")


def lenet5(activation: str) -> nn.Module:
    activate = ACTIVATIONS[activation]
    return nn.Sequential(
        *(nn.Conv2d(1, 6, 5), activate(), nn.AvgPool2d(2)),
        *(nn.Conv2d(6, 16, 5), activate(), nn.AvgPool2d(2)),
        nn.Flatten(),
        *(nn.Linear(400, 120), activate()),
        *(nn.Linear(120, 84), activate()),
        nn.Linear(84, CLASSES),
    )


def train(network: nn.Module, examples: Examples, epochs: int) -> None:
    optimizer = torch.optim.Adam(network.parameters(), LEARNING_RATE)
    schedule = torch.optim.lr_scheduler.CosineAnnealingLR(optimizer, epochs)
    for epoch in range(1, epochs + 1):
        total_loss = 0.0
        for rows in torch.randperm(len(examples)).split(BATCH_SIZE):
            batch = examples[rows.numpy()]
            loss = nn.functional.cross_entropy(network(batch.inputs()), batch.targets())
            optimizer.zero_grad()
            loss.backward()
            optimizer.step()
            total_loss += loss.item() * len(batch)
        schedule.step()
        print(f"epoch {epoch} of {epochs}: loss {total_loss / len(examples):.4f}", file=sys.stderr)


def train_parity(network: nn.Module, examples: Examples, epochs: int, group: int) -> None:
    """Teaches a trained network to give, for a sum of images, the sum of its logits for each."""
    inputs = examples.inputs()
    with torch.no_grad():
        logits = torch.cat([network(batch) for batch in inputs.split(BATCH_SIZE)])
        network[0].weight /= group
    optimizer = torch.optim.Adam(network.parameters(), LEARNING_RATE)
    schedule = torch.optim.lr_scheduler.CosineAnnealingLR(optimizer, epochs)
    for epoch in range(1, epochs + 1):
        for rows in torch.randint(len(inputs), (len(inputs), group)).split(BATCH_SIZE):
            loss = nn.functional.mse_loss(network(inputs[rows].sum(1)), logits[rows].mean(1))
            optimizer.zero_grad()
            loss.backward()
            optimizer.step()
        schedule.step()
        print(f"epoch {epoch} of {epochs}: loss {loss.item():.4f}", file=sys.stderr)
    with torch.no_grad():
        for tensor in network[-1].parameters():
            tensor *= group


def accuracy(network: nn.Module, examples: Examples) -> float:
    correct = 0
    with torch.no_grad():
        for first in range(0, len(examples), BATCH_SIZE):
            batch = examples[first : first + BATCH_SIZE]
            correct += int((network(batch.inputs()).argmax(1) == batch.targets()).sum())
    return correct / len(examples)


def check_outputs(options: argparse.Namespace) -> None:
    """Finds a bad destination before the training has been paid for."""
    taken = {path.resolve() for path in options.train + options.test}
    taken |= {options.parity_of.resolve()} if options.parity_of else set()
    for path in [options.output, *options.export]:
        if path.resolve() in taken:
            raise InputError(f"{path} is named twice; give each output a file of its own")
        if path.exists() and not path.is_file():
            raise InputError(f"cannot write {path}: it is not a regular file")
        if not (path.parent.is_dir() and os.access(path.parent, os.W_OK)):
            raise InputError(f"cannot write {path}: {path.parent} is not a writable directory")
        taken.add(path.resolve())


def write_atomically(path: Path, data: bytes) -> None:
    temporary = path.with_name(f".{path.name}.{os.getpid()}.tmp")
    try:
        temporary.write_bytes(data)
        temporary.replace(path)
    except OSError as error:
        sys.exit(f"error: cannot write {path}: {error.strerror}")
    finally:
        temporary.unlink(missing_ok=True)


def read_weights(path: Path) -> tuple[nn.Module, str]:
    """The network, and the name of its activation."""
    try:
        data = path.read_bytes()
        magic, version, number = struct.unpack_from("<8sII", data)
        if (magic, version) != (WEIGHTS_MAGIC, WEIGHTS_VERSION):
            raise ValueError("it starts with something else")
        activation = [*ACTIVATIONS][number]
        network = lenet5(activation)
        values = torch.tensor(np.frombuffer(data, "<f4", offset=16))
        nn.utils.vector_to_parameters(values, network.parameters())
    except (OSError, struct.error, ValueError, IndexError, RuntimeError) as error:
        raise InputError(f"cannot read {path} as a weights file: {error}") from error
    return network, activation


def write_weights(path: Path, network: nn.Module, activation: str) -> None:
    header = struct.pack("<8sII", WEIGHTS_MAGIC, WEIGHTS_VERSION, [*ACTIVATIONS].index(activation))
    values = torch.cat([tensor.detach().flatten() for tensor in network.parameters()])
    write_atomically(path, header + values.numpy().astype("<f4").tobytes())


def write_idx(path: Path, values: NDArray[np.uint8]) -> None:
    header = IDX_BYTES_MAGIC + struct.pack(f">B{values.ndim}I", values.ndim, *values.shape)
    data = header + values.tobytes()
    # Without a time stamp, the same images always give the same bytes.
    write_atomically(path, gzip.compress(data, mtime=0) if path.suffix == ".gz" else data)


def count(text: str) -> int:
    if not text.isdecimal() or int(text) == 0:
        raise argparse.ArgumentTypeError(f"expected a whole number from 1 up, not '{text}'")
    return int(text)


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    source = parser.add_mutually_exclusive_group()

    def add_files(group: argparse._ActionsContainer, flag: str, text: str) -> None:
        names = ("IMAGES", "LABELS")
        group.add_argument(flag, nargs=2, type=Path, default=[], metavar=names, help=text)

    add_files(parser, "--train", "IDX files, gzipped or not (default: Debian's Fashion-MNIST)")
    add_files(source, "--test", "IDX files to measure the accuracy on")
    source.add_argument(
        "--hold-out", type=count, metavar="N", help="test on the last N training images instead"
    )
    parser.add_argument("--output", type=Path, required=True, help="where the weights go")
    add_files(parser, "--export", "also write the test set as IDX, gzipped if a name ends in .gz")
    parser.add_argument(
        "--export-count", type=count, metavar="N", help="export only the first N test images"
    )
    parser.add_argument("--activation", choices=ACTIVATIONS, default="tanh", help="default: tanh")
    parser.add_argument(
        "--parity-of", type=Path, metavar="WEIGHTS", help="train a parity model for this network"
    )
    parser.add_argument("--group", type=count, default=4, help="images a parity sum; default: 4")
    parser.add_argument("--epochs", type=count, default=8, help="default: 8")
    parser.add_argument("--seed", type=int, default=1, help="default: 1")

    options = parser.parse_args()
    if options.export_count and not options.export:
        parser.error("--export-count needs --export")
    return options


def main() -> None:
    options = parse_options()
    check_outputs(options)
    training, test = training_and_test(options)

    # Sums round differently on more threads, and a seed should fix the weights.
    torch.set_num_threads(1)
    torch.manual_seed(options.seed % 2**64)
    if options.parity_of:
        network, activation = read_weights(options.parity_of)
        train_parity(network, training, options.epochs, options.group)
        return write_weights(options.output, network, activation)
    network = lenet5(options.activation)
    train(network, training, options.epochs)

    write_weights(options.output, network, options.activation)
    if options.export:
        exported = test[: options.export_count]
        write_idx(options.export[0], exported.images)
        write_idx(options.export[1], exported.labels)
    print(f"accuracy {accuracy(network, test):.2%} on {len(test)} test images")


if __name__ == "__main__":
    try:
        main()
    except InputError as error:
        print(f"error: {error}", file=sys.stderr)
        sys.exit(2)
    except KeyboardInterrupt:
        sys.exit(130)
