"""What the runtime adds, against a bare loop, asyncio and Dask."""

import asyncio
import subprocess
import sys
from pathlib import Path

import distributed
import numpy as np

from harness import Peer, Subject, check_agreement, faster, race, row, within

TASKS = 1000


def twice(x: float) -> float:
    return 2 * x


async def gather_in_asyncio() -> list[float]:
    async def work(x: float) -> float:
        return twice(x)

    return await asyncio.gather(*map(work, range(TASKS)))


def cost_of_a_task(subject: Subject) -> None:
    ours, bare = subject.open("rounds", TASKS, 1), subject.open("bare-loop", TASKS)
    loop = asyncio.new_event_loop()
    coroutines = Peer(lambda _: loop.run_until_complete(gather_in_asyncio()))
    check_agreement(ours, bare)
    check_agreement(ours, coroutines)
    times = [time / TASKS for time in race(ours, bare, coroutines, turns=11)]
    within("a task, of 1,000 on the wall clock", times[0], "bare Asio and TBB", times[1], 3)
    faster("… the same", times[0], "asyncio", times[2])

    on_loopback = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"}
    with distributed.LocalCluster(**on_loopback) as dask, distributed.Client(dask) as client:
        futures = Peer(lambda _: client.gather(client.map(twice, range(TASKS), pure=False)))
        check_agreement(ours, futures)
        times = [time / TASKS for time in race(ours, futures, turns=1)]
    faster("… the same", times[0], "Dask", times[1])


def overshoot(subject: Subject, busy: bool) -> None:
    entrants = [subject.open(name, int(busy)) for name in ("deadline", "bare-timer")]
    samples = [[entrant.sample(25) for entrant in entrants] for _ in range(80)]
    ours, bare = np.quantile(samples, 0.99, axis=(0, 2))
    what = f"deadline overshoot, p99, {'every core busy' if busy else 'idle pool'}"
    within(what, ours, "a bare Asio timer", bare, 1.5)


def growth(subject: Subject) -> None:
    for axis, sizes in {
        "workers": [(1000, 1), (10_000, 1)],
        "rounds": [(100, 50), (100, 500)],
    }.items():
        small, large = race(*(subject.open("rounds", *size) for size in sizes))
        within(f"the runtime, ten times the {axis}", large, "a tenth", small, 12)


def memory(subject: Subject) -> None:
    def peak(workers: int, rounds: int) -> float:
        with Subject(subject.program, subject.scratch) as fresh:
            fresh.open("rounds", workers, rounds).seconds(1)
            return int(fresh.ask("memory")) / 1e6

    few, many = peak(100, 2000), peak(100, 20_000)
    ratio = f"{many / few:.2f}x as much"
    row(
        "memory, ten times the rounds",
        f"{many:.1f} MB",
        f"a tenth {few:.1f} MB",
        ratio,
        "flat",
        many < 1.1 * few,
    )
    crowd = peak(100_000, 5)
    row("memory, 100,000 actors", f"{crowd:.0f} MB", "", "", "under 100 MB", crowd < 100)
    command = "run --workload xsinx --workers 100000 --rounds 8 --clock wall --deadline 10s"
    whole = peak_of(str(Path(subject.program).with_name("laggard")), *command.split())
    row("… in `laggard run`, with LeTCC", f"{whole:.0f} MB", "", "", "under 100 MB", whole < 100)


def peak_of(*command: str) -> float:
    """A command's peak memory in MB.

    A child's peak starts at its parent's size, so a small intermediate process launches it.
    """
    script = """import resource, subprocess, sys
subprocess.run(sys.argv[1:], capture_output=True, check=True)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"""
    return int(subprocess.check_output([sys.executable, "-S", "-c", script, *command])) * 1024 / 1e6
