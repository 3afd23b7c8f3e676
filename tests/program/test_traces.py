"""Every command reads a load tool's output, and says what it read."""

import re
from pathlib import Path

import numpy as np
import pytest

LATENCIES = np.round(41 + np.random.default_rng(1).exponential(10, 60), 2)
READ = "read 64 samples, median {:.3g} ms, p99 {:.3g} ms, 6.25% lost".format(
    np.median(LATENCIES), np.quantile(LATENCIES, 0.99, method="inverted_cdf")
)
SMALL = "--workload xsinx --points 2 --rounds 3 --clock virtual"
TRACE = "--delay trace:k6.csv"


@pytest.fixture(autouse=True)
def k6_output(laggard):
    """60 replies from "home", 4 fast failures from "login", and a counter beside each."""
    lines = ["metric_name,timestamp,metric_value,name,status"]
    for ms, tags in [*((ms, "home,200") for ms in LATENCIES), *[(0.3, "login,503")] * 4]:
        lines += [f"http_reqs,1700000000,1,{tags}", f"http_req_duration,1700000000,{ms},{tags}"]
    Path("k6.csv").write_text("\n".join(lines) + "\n")


@pytest.mark.parametrize(
    "command",
    [
        f"run {SMALL} {TRACE}",
        f"compare {SMALL} {TRACE} --schemes uncoded,bacc",
        f"sweep s.toml {SMALL} {TRACE} --out out",
        f"scale {SMALL} {TRACE} --workers 8 --threads 1 --scheme bacc --wait-for 2",
        "train --iterations 2 --compute trace:k6.csv",
        "plan gradient --workers 3 --rounds 20 --comm trace:k6.csv",
    ],
    ids=lambda command: command.split()[0],
)
def test_a_command_says_once_what_it_read(laggard, command):
    Path("s.toml").write_text("workers = [4, 6]\ntrace_resamples = 10\n")
    said = laggard(command).stderr
    assert said.count(READ) == 1
    assert "'metric_value', in ms" in said


def test_a_plan_promises_nothing_below_the_real_latency(laggard):
    plan = f"plan round --points 2 --max-workers 8 {TRACE} --target-p99"
    assert not laggard.json(f"{plan} 40ms")["met"]
    result = laggard(f"{plan} 200ms --trace-where name=home")
    assert "read 60 samples" in result.stderr
    assert "--trace-where name=home" in result.stdout


def test_conditions_are_scenario_keys(laggard):
    Path("s.toml").write_text(
        'delay = "trace:k6.csv"\ntrace_resamples = 0\nworkers = 4\n'
        'trace_where = ["name=home", "name=login"]\ntrace_ok = "status=200,503"\n'
    )
    said = laggard(f"sweep s.toml {SMALL} --out out").stderr
    assert re.findall(r"read (\d+) samples.* 0% lost", said) == ["60", "4"]


def test_a_sorted_trace_is_not_taken_for_a_correlated_one(laggard):
    np.savetxt("sorted.csv", np.sort(LATENCIES), header="ms", comments="")
    assert "trace-block" not in laggard(f"run {SMALL} --delay trace:sorted.csv").stderr


def test_a_record_is_a_trace(laggard):
    laggard(f"run {SMALL} --delay const:7ms --record r.csv")
    said = laggard(f"run {SMALL} --delay trace:r.csv --trace-column latency_ms").stderr
    assert "read 3 samples, median 7 ms" in said


def test_deep_json_is_refused(laggard):
    Path("deep").mkdir()
    Path("deep/results.json").write_text('{"x":' + "[" * 200_000 + "]" * 200_000 + "}")
    for command in ["report deep", "run --delay trace:deep/results.json"]:
        assert "more than 64 levels" in laggard.refusal(command)


def own_trace(header, row):
    Path("own.csv").write_text("\n".join([header, *map(row, range(1, 41))]) + "\n")
    return f"run {SMALL} --delay trace:own.csv"


def test_another_time_does_not_win_over_a_start_and_a_stop(laggard):
    run = own_trace("start_s,stop_s,queue_ms", lambda i: f"{100 + i}.0,{100 + i}.25,{i % 7}.5")
    assert "--trace-column 'stop_s-start_s'" in laggard.refusal(run)
    assert "median 250 ms" in laggard(f"{run} --trace-column stop_s-start_s").stderr


def test_failures_are_found_in_capitals_and_in_words(laggard):
    run = own_trace("latency_ms,status", lambda i: f"{i % 9 + 5}.5,{200 if i % 4 else 503}")
    assert "25% lost" in laggard(f"{run} --trace-ok status!=5XX").stderr
    assert "no row has status=5O3" in laggard(f"{run} --trace-ok status!=5O3").stderr
    run = own_trace("latency_ms,result", lambda i: f"{i % 9 + 5}.5,{'ok' if i % 4 else 'timeout'}")
    assert "--trace-ok" in laggard(run).stderr


@pytest.mark.parametrize("header", ["minute,p99_ms", "run,avg_latency_ms", "latency_ms,requests"])
def test_a_summary_of_one_statistic_or_a_histogram_is_refused(laggard, header):
    said = laggard.refusal(own_trace(header, lambda i: f"{i},{i * 37 % 11 + 5}"))
    assert "is a summary" in said or "histogram" in said
