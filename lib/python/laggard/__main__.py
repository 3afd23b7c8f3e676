"""Runs the laggard program that the package carries."""

import os
import sys
from pathlib import Path


def main() -> None:
    os.environ.setdefault("LAGGARD_PYTHON", sys.executable)
    os.execv(Path(__file__).parent / "bin" / "laggard", ["laggard", *sys.argv[1:]])


if __name__ == "__main__":
    main()
