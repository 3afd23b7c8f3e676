"""Ctrl-C, forks and the interpreter's exit, each in a process of its own."""

import subprocess
import sys
import textwrap

import pytest


def output_of(script):
    start = "import laggard, numpy as np, os, signal, sys, threading, time\n"
    command = [sys.executable, "-u", "-W", "ignore", "-c", start + textwrap.dedent(script)]
    result = subprocess.run(command, capture_output=True, text=True, timeout=120, check=False)
    return result.returncode, result.stdout, result.stderr


def test_rounds_answer_after_interrupts_at_any_point_of_a_call():
    script = """
        def interrupt(*_):
            raise KeyboardInterrupt

        signal.signal(signal.SIGALRM, interrupt)
        sys.unraisablehook = lambda _: None
        cluster = laggard.Cluster(workers=4, scheme="uncoded", clock="wall", delay="const:0")
        x = np.random.rand(4, 20_000)
        cluster.run(lambda v: v[0], x)
        interrupts = 0
        for microseconds in range(1, 3000, 5):
            try:
                signal.setitimer(signal.ITIMER_REAL, microseconds / 1e6)
                cluster.run(lambda v: v[0], x)
                signal.setitimer(signal.ITIMER_REAL, 0)
            except KeyboardInterrupt:
                interrupts += 1
        print(interrupts > 10, cluster.run(lambda v: v, np.arange(4.0), deadline="1min").outputs)
    """
    assert output_of(script) == (0, "True [0. 1. 2. 3.]\n", "")


def test_a_forked_child_works_and_exits_after_its_parent_used_every_kind_of_thread():
    script = """
        def work():
            laggard.code("bacc", points=20, workers=100).encode(np.ones((20, 20_000)))
            results = laggard.sweep("xsinx", clock="wall", rounds=2, deadline="1min")
            outcome = laggard.run(abs, [-1, 2], scheme="uncoded")
            return results[0]["failed_rounds"], *outcome.outputs.tolist()

        work()
        inherited = laggard.Cluster()
        inherited.run(abs, [1])
        if (child := os.fork()) == 0:
            print(*work())
            try:
                inherited.run(abs, [1])
            except RuntimeError as error:
                print(error)
            del inherited
            sys.exit(7)
        print(os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]), inherited.run(abs, [1]).status)
    """
    refusal = "a cluster does not survive a fork; make one in this process"
    assert output_of(script) == (0, f"0 1 2\n{refusal}\n7 ['exact']\n", "")


def test_the_exit_survives_a_pytorch_call_that_returns_while_the_interpreter_is_dying():
    pytest.importorskip("torch")
    script = """
        import torch
        torch.set_num_threads(1)

        class SlowToDie:
            def __del__(self, sleep=time.sleep):
                sleep(1)

        def f(x):
            a = torch.ones(300, 300)
            while True:
                try:
                    started.set()
                    while True:
                        a @ a
                except SystemExit:
                    pass

        started, sys.keeps_finalising = threading.Event(), SlowToDie()
        laggard.run(lambda x: f(x) if x else started.wait(), [0, 1], scheme="uncoded", threads=2,
                    wait_for=1, clock="wall", deadline="1min")
        sys.exit(3)
    """
    assert output_of(script) == (3, "", "")


@pytest.mark.parametrize("stuck", ["time.sleep(600)", "np.ones(99).sum()"])
def test_the_exit_leaves_an_encoder_behind_that_never_returns(stuck):
    script = f"""
        class SlowToDie:
            def __del__(self, sleep=time.sleep):
                sleep(0.2)

        class Stuck:
            def encode(self, x, workers):
                while True:
                    {stuck}

        sys.keeps_finalising = SlowToDie()
        print(laggard.run(abs, [1], scheme=Stuck(), clock="wall", deadline="200ms").stop_reason)
        sys.exit(3)
    """
    assert output_of(script) == (3, "deadline\n", "")


def test_a_pool_that_breaks_after_its_calls_were_cancelled_lets_the_process_exit():
    script = """
        import multiprocessing
        from concurrent.futures import ProcessPoolExecutor

        fork = multiprocessing.get_context("fork")
        round_ended = fork.Event()

        def f(x):
            round_ended.wait()
            time.sleep(0.3)
            os._exit(1)

        with ProcessPoolExecutor(2, fork) as pool:
            laggard.run(f, [-1] * 20, scheme="uncoded", workers=20, executor=pool, deadline="1s")
            round_ended.set()
            print(type(pool.submit(abs, 1).exception(30)).__name__)
    """
    assert output_of(script) == (0, "BrokenProcessPool\n", "")
