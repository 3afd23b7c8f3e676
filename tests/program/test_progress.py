"""Long commands share one progress bar, and one way to end at Ctrl-C."""

import contextlib
import os
import pty
import signal
import time
from pathlib import Path

ERASE_LINE = "\r\x1b[K"


class Terminal:
    """Runs a command with both of its outputs on one terminal."""

    def __init__(self, laggard, arguments):
        self._ours, theirs = pty.openpty()
        self.process = laggard.start(arguments, stdout=theirs, stderr=theirs)
        os.close(theirs)
        self._read = b""

    def wait_for_bar(self):
        while b" left" not in self._read:
            self._read += os.read(self._ours, 4096)

    def after_last_erasure(self):
        with contextlib.suppress(OSError):  # the end of a terminal's output
            while more := os.read(self._ours, 4096):
                self._read += more
        os.close(self._ours)
        self.process.wait()
        return self._read.decode().rpartition(ERASE_LINE)[2]


def test_the_results_replace_the_bar(laggard):
    terminal = Terminal(laggard, "run --workload xsinx --clock wall --delay const:50ms --rounds 5")
    terminal.wait_for_bar()
    shown = terminal.after_last_erasure()
    assert shown.startswith("xsinx on ")
    assert "too few for a p99" in shown


def test_ctrl_c_replaces_the_bar_with_a_warning_and_leaves_no_results(laggard):
    terminal = Terminal(
        laggard, "scale --workload xsinx --points 4 --delay const:20ms --rounds 9999 --out out"
    )
    terminal.wait_for_bar()
    terminal.process.send_signal(signal.SIGINT)
    shown = terminal.after_last_erasure()
    assert terminal.process.returncode == 130
    assert shown.startswith("laggard: ")
    assert shown.endswith("interrupted before there was a result\r\n")
    assert list(Path("out").iterdir()) == []


def test_ctrl_c_ends_the_search_for_a_stream(laggard):
    process = laggard.start("plan stream --rate 200 --target-p99 40ms --requests 1e9 --out out")
    while not Path("out").exists():
        assert process.poll() is None
        time.sleep(0.01)
    time.sleep(1)
    process.send_signal(signal.SIGINT)
    out, err = process.communicate(timeout=60)
    assert (process.returncode, out) == (130, "")
    assert "interrupted" in err
    assert list(Path("out").iterdir()) == []
