#!/usr/bin/env python3
"""Writes the built-in data of `laggard train`: Fashion-MNIST's T-shirts and shirts at 14x14."""

import argparse
import gzip
import struct
from pathlib import Path

CLASSES = (0, 6)
PER_CLASS = 1000
SIDE = 28


def read_idx(path: Path) -> bytes:
    content = gzip.decompress(path.read_bytes())
    return content[4 + 4 * content[3] :]


def write_idx(path: Path, shape: tuple[int, ...], values: bytes) -> None:
    header = struct.pack(f">4B{len(shape)}I", 0, 0, 8, len(shape), *shape)
    path.write_bytes(gzip.compress(header + values, mtime=0))


def pool(image: bytes) -> bytes:
    """The rounded mean of each square of four pixels."""
    corners = (y * SIDE + x for y in range(0, SIDE, 2) for x in range(0, SIDE, 2))
    return bytes((sum(image[i + j] for j in (0, 1, SIDE, SIDE + 1)) + 2) // 4 for i in corners)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("source", type=Path, help="the directory of Fashion-MNIST")
    parser.add_argument("output", type=Path, help="the directory to write to")
    args = parser.parse_args()

    images = read_idx(args.source / "train-images-idx3-ubyte.gz")
    labels = read_idx(args.source / "train-labels-idx1-ubyte.gz")
    rows: list[int] = []
    for wanted in CLASSES:
        rows += [row for row, label in enumerate(labels) if label == wanted][:PER_CLASS]

    pooled = b"".join(pool(images[row * SIDE**2 : (row + 1) * SIDE**2]) for row in rows)
    write_idx(args.output / "shirts.idx.gz", (len(rows), SIDE // 2, SIDE // 2), pooled)
    write_idx(args.output / "shirt_labels.idx.gz", (len(rows),), bytes(labels[row] for row in rows))


if __name__ == "__main__":
    main()
