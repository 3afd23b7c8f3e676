"""plan round: its picks against closed forms, and its commands on other seeds."""

import csv
import json
import shlex
import signal
import time
from pathlib import Path

import pytest

PLAN = "plan round --coding-time 0.2ms"
SMOOTH = f"{PLAN} --workload xsinx --points 8 --delay pareto:5ms,1.5 --drop 0.1 --max-workers 24"


def runs(laggard, candidate, seeds=range(2, 7)):
    return [laggard.json(f"run {' '.join(candidate['args'])} --seed {seed}") for seed in seeds]


@pytest.mark.parametrize(("drop", "target", "copies"), [(0.5, 0.9, 4), (0.2, 0.98, 3)])
def test_replication_gets_the_copies_that_the_drop_rate_needs(laggard, drop, target, copies):
    assert drop**copies < 1 - target < drop ** (copies - 1)
    plan = laggard.json(
        f"{PLAN} --points 1 --delay const:5ms --drop {drop} --target-answered {target} "
        "--target-p99 20ms"
    )
    assert (plan["best"]["scheme"], plan["best"]["workers"]) == ("replicate", copies)
    assert plan["best"]["cost"] == pytest.approx(5 * copies)
    assert not plan["best_hedge"]["confirmed"]


@pytest.mark.parametrize(("p99", "tasks"), [("20ms", 1.05), ("7ms", 2)])
def test_a_hedge_waits_if_there_is_time(laggard, p99, tasks):
    plan = laggard.json(f"{PLAN} --delay const:5ms --drop 0.05 --target-p99 {p99}")
    assert plan["config"]["target_answered"] == 0.99
    assert plan["best_hedge"]["cost"] == pytest.approx(20 * 5 * tasks, rel=0.02)
    assert plan["best_code"]["cost"] == pytest.approx(20 * 5 * 2, rel=0.1)
    assert {point["scheme"] for point in plan["frontier"]} <= {"uncoded", "hedge", "replicate"}


def test_without_stragglers_nothing_beats_uncoded(laggard):
    best = laggard.json(f"{PLAN} --delay const:5ms --target-p99 20ms")["best"]
    assert (best["scheme"], best["workers"]) == ("uncoded", 20)


def test_the_command_meets_the_goal_on_other_seeds(laggard):
    plan = laggard.json(f"{SMOOTH} --target-mse 0.05 --target-p99 20ms")
    assert plan["met"] and plan["nearest"] is None
    assert plan["best"]["cost"] == min(plan[f"best_{kind}"]["cost"] for kind in ("hedge", "code"))
    for run in runs(laggard, plan["best"]):
        assert run["mse"] <= 0.05
        assert run["latency_ms"]["p99"] <= 19


def test_a_budget_buys_speed(laggard):
    picks = {
        budget: laggard.json(f"{PLAN} --points 8 --delay exp:5ms --budget {budget}ms")["best"]
        for budget in (50, 150)
    }
    assert picks[150]["latency_p99_ms"] < picks[50]["latency_p99_ms"]
    for budget, pick in picks.items():
        for run in runs(laggard, pick, seeds=[2, 3]):
            assert run["worker_ms_mean"] <= budget
            assert run["answered_share"] >= 0.99


def test_prices_make_the_cost_money_an_answer(laggard):
    plan = laggard.json(f"{PLAN} --delay const:1s --target-p99 2s --price-hour 3.6 --budget 0.002")
    assert plan["best"]["cost"] == pytest.approx(0.001)
    assert "--price-hour" in plan["best"]["args"]


@pytest.mark.parametrize(
    ("workers", "more"), [(22, "--target-p99 8ms --price-hour 1"), (23, ""), (25, "--price-hour 1")]
)
def test_a_share_of_work_holds_exactly_at_its_boundary(laggard, workers, more):
    # With every spare worker lost, only that many can carry 20 points. mds needs no more.
    question = (
        f"{PLAN} --workload expr:x+9 --degree 1 --delay const:5ms --stragglers {workers - 20} "
        f"--target-answered 1 {more}"
    )
    plan = laggard.json(f"{question} --budget {5 * workers}%")
    assert plan["config"]["budget"] == f"{5 * workers}%"
    assert plan["best_code"]["confirmed"]
    assert plan["best_code"]["work_per_input"] == workers / 20
    assert not laggard.json(f"{question} --budget {5 * workers - 0.01}%")["best_code"]["confirmed"]


def test_a_share_of_work_buys_speed_and_holds_on_other_seeds(laggard):
    question = f"{PLAN} --delay pareto:5ms,1.5"
    picks = {share: laggard.json(f"{question} --budget {share}%")["best"] for share in (100, 125)}
    assert picks[125]["latency_p99_ms"] < picks[100]["latency_p99_ms"]
    for share, pick in picks.items():
        for run in runs(laggard, pick, seeds=[2, 3]):
            assert run["work_per_input"] <= share / 100


def test_a_share_of_work_is_shown_as_one(laggard):
    text = laggard(f"{PLAN} --delay const:5ms --price-hour 1 --budget 112.5% --out plan").stdout
    assert "at most 112.5% work." in text and "at 100% work," in text
    sections = json.loads(Path("plan/results.json").read_text())["study"]["sections"]
    plots = {figure["title"]: figure["content"] for figure in sections[-1]["figures"]}
    assert [rule["at"] for rule in plots["Latency against work"]["rules"]] == [112.5]
    assert plots["Latency against cost"]["rules"] == []


def test_rounds_with_no_answer_count_against_an_mse(laggard):
    best = laggard.json(
        f"{PLAN} --workload xsinx --points 1 --delay const:5ms --drop 0.3 --target-mse 100 "
        "--target-p99 20ms"
    )["best"]
    assert 0.3 ** best["workers"] < 0.01


def test_a_trace_is_planned_for(laggard):
    Path("trace.csv").write_text("latency_s\n" + "1\n" * 45 + "60\n" * 5)
    plan = laggard.json(f"{PLAN} --delay trace:trace.csv --target-answered 0.98 --target-p99 3s")
    assert plan["best"]["scheme"] == "hedge"
    assert "thin tail" in plan["warnings"][0]
    assert all(run["answered_share"] >= 0.98 for run in runs(laggard, plan["best"]))


def test_the_plan_is_the_same_at_any_thread_count(laggard):
    question = f"{PLAN} --points 4 --drop 0.1 --target-answered 0.95 --target-p99 20ms"
    assert laggard(f"{question} --threads 1").stdout == laggard(f"{question} --threads 3").stdout


@pytest.mark.parametrize(
    ("question", "reason"),
    [
        ("--drop 0.5 --max-workers 40 --target-p99 20ms", "fall short"),
        ("--target-p99 4ms", "no reply comes in time"),
        ("--target-p99 1us", "no reply comes in time"),
        ("--budget 50ms", "over the budget"),
    ],
)
def test_a_goal_out_of_reach_gets_the_nearest(laggard, question, reason):
    question = f"{PLAN} --delay const:5ms {question}"
    plan = laggard.json(question)
    assert not plan["met"] and plan["best"] is None
    assert plan["nearest"]["answered_share"] > 0.5
    text = laggard(question).stdout
    assert "Nothing meets the goal" in text and reason in text


def test_the_nearest_to_a_tiny_mse_still_answers(laggard):
    nearest = laggard.json(f"{SMOOTH} --target-mse 1e-12 --target-p99 8ms")["nearest"]
    assert nearest["failed_rounds"] == 0
    assert nearest["latency_p99_ms"] <= 8


def test_the_text_and_the_report_hold_the_same_command(laggard):
    text = laggard(f"{PLAN} --drop 0.05 --target-p99 50ms --out plan").stdout
    results = json.loads(Path("plan/results.json").read_text())
    assert shlex.join(["laggard", "run", *results["best"]["args"]]) in text
    with open("plan/results.csv") as file:
        assert len(list(csv.DictReader(file))) == len(results["frontier"])
    laggard("report plan --out again")
    assert Path("again/report.html").read_text() == Path("plan/report.html").read_text()


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("", "--target-p99 or --budget"),
        ("--workload xsinx --target-p99 20ms", "how good"),
        ("--target-mse 0.1 --target-p99 20ms", "--workload"),
        ("--workload xsinx --target-agreement 0.9 --target-p99 20ms", "no classifier"),
        ("--target-answered 99 --target-p99 20ms", "is a share"),
        ("--budget 100", "such as 400ms"),
        ("--budget 100ms --price-hour 1", "has no unit"),
        ("--budget 1.25", "such as 125%"),
        ("--budget 25%", "100% or more, not 25%"),
        ("--budget 99.9% --price-hour 1", "100% or more"),
        ("--budget much%", "not a finite number"),
        ("--target-p99 20ms --max-workers 5", "too few"),
        ("--target-p99 20ms --drop 1", "no reply ever comes"),
        ("--target-p99 20ms --delay trace:absent.csv", "absent.csv"),
    ],
)
def test_refusals(laggard, flags, message):
    assert message in laggard.refusal(f"plan round {flags}")


def test_ctrl_c_ends_the_search(laggard):
    process = laggard.start(
        "plan round --workload lenet5 --points 200 --target-mse 0.1 --target-p99 1s"
    )
    time.sleep(1)
    process.send_signal(signal.SIGINT)
    out, err = process.communicate(timeout=60)
    assert (process.returncode, out) == (130, "")
    assert "interrupted" in err
