"""Limits, switches and units, and a sweep's checkpoints and shown scenario."""

import json
import re
import shutil
import subprocess
import sys
import time
from pathlib import Path

import pytest

SMALL = 'workload = "xsinx"\npoints = 4\nworkers = 8\n'
RUN = "run --workload xsinx --points 4 --workers 8 --rounds 2"


@pytest.mark.parametrize("value", ["false", "0", "no", "OFF"])
def test_a_switch_can_be_turned_off(laggard, value):
    plain = laggard(RUN)
    off = laggard(f"{RUN} --json --json={value} --live={value} --verbose={value}")
    assert (off.stdout, off.stderr) == (plain.stdout, plain.stderr)
    assert laggard.json(f"{RUN} --shared-link={value}")["config"]["shared_link"] is False


def test_a_switch_takes_only_a_truth_value(laggard):
    assert json.loads(laggard(f"{RUN} --json=1 --shared-link=yes").stdout)["config"]["shared_link"]
    for command in [f"{RUN} --json", f"{RUN} --verbose", "train --check", "demo --no-open"]:
        flag = command.split()[-1]
        assert f"{flag} is true or false, not 'maybe'" in laggard.refusal(f"{command}=maybe")


def test_a_switch_that_is_off_replaces_a_scenarios_key(laggard):
    Path("s.toml").write_text('command = "train"\niterations = 2\ncheck = true')
    assert laggard.json("sweep s.toml --out o --check=0")["cells"][0]["config"]["check"] is False


@pytest.mark.parametrize("rate", ["10Mb", "10mb", "10Mbit", "10MBit/s", "10Mbps"])
def test_bits_are_not_read_as_bytes(laggard, rate):
    assert "write 1.25MB for bits" in laggard.refusal(f"{RUN} --bandwidth {rate}")


def test_a_bandwidth_in_bytes(laggard):
    assert laggard.json(f"{RUN} --bandwidth 1.25MB")["config"]["bandwidth"] == 10e6 / 8


DOTTED = ".".join("a" * 50_000)
DEEP = {
    "dotted key": f"{DOTTED} = 1",
    "quoted parts": ".".join(["'#'", '"\\""'] * 25_000) + " = 1",
    "table": f"[{DOTTED}]",
    "array of tables": f"[[{DOTTED}]]",
    "key in an inline table": f"a = {{ {DOTTED} = 1 }}",
    "after a string that ends in quotes": f'a = ["""x"""", \'\\\', {{ {DOTTED} = 1 }}]',
    "inline tables": "a = " + "{a=" * 50_000 + "1" + "}" * 50_000,
    "arrays": "a = " + "[" * 50_000 + "]" * 50_000,
}


@pytest.mark.parametrize("kind", DEEP)
def test_deep_toml_is_refused(laggard, kind):
    Path("s.toml").write_text("# it's deep\n" + DEEP[kind])
    error = laggard.refusal("sweep s.toml --out o")
    assert "s.toml, line 2" in error and "more than 64 deep" in error


def test_dots_and_brackets_in_text_and_lists_are_not_depth(laggard):
    noise = ".[{" * 100
    Path("s.toml").write_text(
        f"{SMALL}rounds = 1 # {noise}\nname = '{noise}'\ndescription = '''\n'{noise}'''\n"
        f"drop = {[i / 1000 for i in range(1, 70)]}"
    )
    assert len(laggard.json("sweep s.toml --out o")["cells"]) == 69


def test_damaged_checkpoints_are_run_again(laggard):
    Path("s.toml").write_text(SMALL + "rounds = 300\ndrop = { from = 0, to = 0.5, steps = 12 }")
    laggard("sweep s.toml --out whole")
    process = laggard.start("sweep s.toml --out out --threads 1")
    while len(list(Path().glob("out/checkpoints/*.checkpoint"))) < 5:
        assert process.poll() is None
        time.sleep(0.001)
    process.kill()
    process.communicate()

    damages = [
        lambda data: data[:8192] + bytes(4096) + data[12288:],
        lambda data: data[:-99] + bytes([data[-99] ^ 1]) + data[-98:],
        lambda data: data[:-8],
        lambda data: b"",
    ]
    for path, damage in zip(Path("out/checkpoints").glob("*.checkpoint"), damages, strict=False):
        path.write_bytes(damage(path.read_bytes()))
    messages = laggard("sweep s.toml --out out").stderr
    assert "4 damaged checkpoints" in messages and "resumed" in messages
    assert Path("out/results.json").read_bytes() == Path("whole/results.json").read_bytes()


def test_zeros_in_a_released_checkpoint_are_noticed(laggard):
    data = Path(__file__).parents[1] / "released" / "data"
    shutil.copytree(data / "killed", "out")
    with next(Path("out/checkpoints").iterdir()).open("r+b") as file:
        file.seek(8192)
        file.write(bytes(4096))
    messages = laggard(f"sweep {data / 'sweep.toml'} --out out").stderr
    assert "1 damaged checkpoint," in messages and "resumed with 3" in messages


CASES = """\
workers = [12, 8]  # before drop, which sorts first
points = 4
drop.from = 0
drop.to = 0.3
drop.steps = 2
scheme = ["hedge", "letcc"]
description = '''two "lines" \\
of text'''
rounds = 50
[[case]]
name = "é"
workload = "xsinx"
rounds = [7, 8]
[[case]]
workload = "quadratic"
wait-for = 4
[for.hedge]
hedge_after = { best = ["p20", "p60"], by = "latency_mean_ms" }
"""


@pytest.mark.parametrize(
    "command",
    [
        "sweep s.toml --rounds 5 --wait-for 3 --seed 18446744073709551615 --noise 1e-3",
        "sweep s.toml --rounds 5 --scheme hedge --contiguous --stragglers 2 --drop 0",
        "sweep s.toml --rounds 5 --hedge-after 2ms --delay trace:t.csv --workers 8 --drop 0.1",
        "reproduce longest-run --rounds 2 --workers 32",
        "reproduce gradient-coding --iterations 2 --scheme ignore --check=false",
    ],
)
def test_the_shown_scenario_is_the_one_that_ran(laggard, command):
    Path("s.toml").write_text(CASES)
    Path("t.csv").write_text("latency_ms\n1\n2\n4\n3\n")
    first = laggard.json(f"{command} --out first")
    words = command.split()
    for cell in first["cells"]:
        assert cell["config"][words[2][2:]] == int(words[3])
    Path(f"{Path(words[1]).stem}.toml").write_text(first["scenario"])
    assert laggard.json(f"sweep {Path(words[1]).stem}.toml --out again") == first
    if words[0] == "reproduce":
        assert laggard(f"{command} --print").stdout == first["scenario"]


def test_a_flags_file_is_found_from_a_shown_scenario_in_another_directory(laggard):
    Path("sub").mkdir()
    Path("sub/s.toml").write_text(SMALL)
    Path("x.csv").write_text("1\n2\n3\n0.5\n")
    first = laggard.json("sweep sub/s.toml --input x.csv --seed 2 --out o")
    assert first["cells"][0]["config"]["input"] == "x.csv"
    Path("sub/s.toml").write_text(first["scenario"])
    again = laggard.json("sweep sub/s.toml --out o")
    assert again["cells"][0]["metrics"] == first["cells"][0]["metrics"]


# A child's peak starts from its parent's size, so a small process has to start the program.
PEAK = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss * 1024)
"""

HUNGRY = {
    "many cells": SMALL + "rounds = 3\nseed = { from = 1, to = 400, steps = 400 }",
    "many pairs": SMALL + "rounds = 1\nlambda_dec = { from = 0, to = 1, steps = 100 }",
    "many workers": 'workload = "xsinx"\nscheme = "bacc"\nrounds = 1\nworkers = 30000\n'
    "seed = [1, 2, 3, 4]",
    "training": 'command = "train"\niterations = 3\nseed = { from = 1, to = 30, steps = 30 }',
}


@pytest.mark.parametrize("kind", HUNGRY)
def test_a_sweep_stays_within_the_least_memory_that_it_accepts(laggard, kind):
    if re.search(rb"__[at]san_init", Path(laggard.path).read_bytes()):
        pytest.skip("a sanitizer multiplies the memory")
    Path("s.toml").write_text(HUNGRY[kind])
    command, limit = "sweep s.toml --out o --threads 4 --max-memory", 20e6
    while "this sweep needs" not in (error := laggard.refusal(f"{command} {limit}")):
        limit *= 1.5
    assert not Path("o").exists()
    limit = 1.01e6 * float(re.search(r"about (\S+) MB", error)[1])
    words = [sys.executable, "-S", "-c", PEAK, laggard.path, *command.split(), str(limit)]
    peak = int(subprocess.run(words, check=True, capture_output=True).stdout)
    assert limit / 3 < peak < limit


@pytest.mark.parametrize(
    "command",
    [
        "scale --workload xsinx --rounds 1e5 --max-memory 100MB",
        "plan round --workload xsinx --target-mse 1e-4 --target-p99 15ms --max-memory 22MB",
        "plan gradient --workers 8 --rounds 1e5 --max-memory 20MB",
    ],
)
def test_other_commands_count_all_their_runs(laggard, command):
    assert re.search(r"the limit of \d+ MB", laggard.refusal(command))
