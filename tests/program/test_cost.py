"""plan speedup, scale, balancing, prices and Chrome traces."""

import csv
import json
from collections import defaultdict
from pathlib import Path

import pytest

SMALL = "--workload xsinx --points 12 --workers 2 --scheme uncoded --delay const:1ms --rounds 3"


def test_plan_speedup_names_the_peak_and_the_cheapest(laggard):
    plan = laggard.json(
        "plan speedup --parallel 0.9 --workers 10 --worker-overhead 1ms --target-time 200ms"
    )
    assert (plan["amdahl"], plan["gustafson"]) == pytest.approx((100 / 19, 9.1))
    # 100 + 900 / N + N ms.
    assert plan["time_ms"] == pytest.approx(200) and plan["cheapest"]["workers"] == 10
    assert plan["fastest"]["workers"] == 30 and plan["limit"] == pytest.approx(1000 / 160)
    assert "floor is 100 ms" in laggard("plan speedup --parallel 0.9 --target-time 100ms").stdout
    assert "from 0 to 1" in laggard.refusal("plan speedup --parallel 95")


def test_prices_are_the_rates_times_what_was_used(laggard):
    run = laggard.json(f"run {SMALL} --price-hour 36 --price-gb 1e6 --watts 50")
    # An answer takes 1 ms, and 8 bytes each way.
    assert run["modelled_money_per_answer"] == pytest.approx(1e-5 + 16e-3)
    assert run["modelled_joules_per_answer"] == pytest.approx(0.05)
    assert laggard.json(f"run {SMALL}")["modelled_money_per_answer"] is None
    assert "modelled" in laggard(f"run {SMALL} --watts 50").stdout
    training = laggard.json("train --iterations 3 --watts 2")
    assert training["modelled_joules"] == pytest.approx(training["worker_ms"] / 500)


def test_the_wall_clock_breakdown_adds_up_to_the_latency(laggard):
    run = laggard.json(
        "run --points 40 --workers 4 --tasks 60 --balance dynamic --grain 2 --delay exp:300us"
        " --link-latency 100us --clock wall --rounds 10"
    )
    parts = run["breakdown_ms"]
    assert len(parts) == 7 and all(part > 0 for part in parts.values())
    assert sum(parts.values()) == pytest.approx(run["latency_ms"]["mean"], rel=1e-3)


@pytest.mark.parametrize("search", ["grid", "bisect"])
def test_scale_on_the_virtual_clock_is_the_closed_form(laggard, search):
    results = laggard.json(
        "scale --workload xsinx --points 64 --delay const:1ms --link-latency 2ms --workers 2,4"
        f" --clock virtual --rounds 2 --grain 1,2,4,8,16,32,64 --search {search} --out out"
    )
    assert results["best_grain"] == 16
    assert len(results["grains"]) == (7 if search == "grid" else 4)
    strong, weak = results["scalings"]
    # Batches of 16 take 20 ms each.
    assert [row["latency_ms"] for row in strong["measurements"]] == [80, 40, 20]
    assert strong["fit"] == {"contention": 0, "coherence": 0}
    assert [row["speedup"] for row in weak["measurements"]] == [1, 2, 4]


def test_scale_measures_real_work_and_says_what_it_cannot_fit(laggard):
    results = laggard.json("scale --points 16 --threads 2 --workers 2 --rounds 3")
    threads = results["scalings"][0]
    assert (threads["axis"], threads["fit"]["coherence"]) == ("threads", None)
    assert "too few" in results["study"]["findings"][1]
    for row in threads["measurements"]:
        assert 0 < row["utilisation"] <= 1
        assert sum(row["breakdown_ms"].values()) == pytest.approx(row["latency_mean_ms"], rel=0.01)
    assert (
        len(list(csv.DictReader(Path("laggard-scale/results.csv").read_text().splitlines())))
        == 5 + 1 + 4 * 2
    )
    assert "needs a --delay" in laggard.refusal("scale --clock virtual")


@pytest.mark.parametrize("clock", ["virtual", "wall"])
def test_a_trace_has_every_task_in_slices_that_nest(laggard, clock):
    laggard(f"run {SMALL} --link-latency 1ms --in-flight 2 --clock {clock} --trace-out t.json")
    events = json.loads(Path("t.json").read_text())["traceEvents"]
    tracks = defaultdict(list)
    for event in events:
        if event["ph"] == "X":
            start = round(event["ts"] * 1000)
            tracks[event["tid"]].append((start, start + round(event["dur"] * 1000)))
    names = [event["name"] for event in events]
    assert names.count("replied") == names.count("task") == names.count("reply") == 36
    assert names.count("f") == (36 if clock == "wall" else 0)
    for spans in tracks.values():
        assert not any(a < c < b < d for a, b in spans for c, d in spans)


def test_a_scheme_may_have_keys_of_its_own(laggard):
    start = 'workload = "xsinx"\nrounds = 2\nscheme = ["uncoded", "bacc"]\ngrain = [1, 2]\n'
    Path("s.toml").write_text(start + "[for.bacc]\ngrain = 5")
    cells = laggard.json("sweep s.toml --out out")["cells"]
    assert [cell["config"]["grain"] for cell in cells] == [1, 2, 5]
    Path("s.toml").write_text(start + "[for.bacc]\ndrop = 0.1")
    assert "line 6: drop is no option" in laggard.refusal("sweep s.toml --out out")


def test_each_policy_wins_where_it_should(laggard):
    results = laggard.json("reproduce load-balancing --out out --rounds 40")
    mean = {
        (cell["at"]["case"]["text"], cell["scheme"], cell["config"]["balance"]): cell["metrics"][
            "latency_mean_ms"
        ]["value"]
        for cell in results["cells"]
    }

    def order(case, *policies):
        times = [mean[case, "uncoded", policy] for policy in policies]
        return times == sorted(times)

    assert order("uneven tasks", "priority", "dynamic", "static")
    assert order("uneven workers", "communication", "dynamic", "static")
    assert order("unforeseen stragglers", "dynamic", "communication")
    assert all(cell["metrics"]["answered_share"]["value"] == 1 for cell in results["cells"])
