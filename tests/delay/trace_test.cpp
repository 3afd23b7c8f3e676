#include "delay/trace.hpp"

#include <cmath>
#include <numeric>
#include <set>

#include <laggard/io/files.hpp>

#include "io/contents.hpp"
#include "support/catch.hpp"
#include "support/scratch.hpp"

using namespace laggard;
using namespace std::chrono_literals;

namespace {

const double lost = std::nan("");

/// The milliseconds in a trace file of this text.
std::string read_ms(const std::string& text, const TraceOptions& options = {}) {
  const Scratch scratch;
  Trace trace = read_trace(scratch.write("trace.csv", text), options);
  for (double& value : trace.seconds.values()) value *= 1000;
  return show(trace.seconds);
}

/// 0 s, 1 s, 2 s and so on, so that a draw tells its row.
Trace ramp(std::size_t rows) {
  Trace trace{"ramp", Matrix(rows, 1)};
  std::iota(trace.seconds.values().begin(), trace.seconds.values().end(), 0);
  return trace;
}

}  // namespace

TEST_CASE("a trace's unit comes from its header, its cells or an option") {
  for (const std::string header : {"ms", "latency_ms", "Latency (ms)", "latencyMs", "time_ms",
                                   "response time (ms)", "min_latency_msec", "latency\n[ms]"}) {
    CAPTURE(header);
    CHECK(read_ms(header + "\n12\n7\n") == "12; 7");
  }
  CHECK(read_ms("seconds\n0.5\n") == "500");
  CHECK(read_ms("rtt (µs)\n500\n") == "0.5");
  CHECK(read_ms("12ms\n1.5 s\n") == "12; 1500");
  CHECK(read_ms("1\n2\n3\n", {.unit = "ms"}) == "1; 2; 3");
  CHECK(read_ms("latency_min\n2\n", {.unit = "ms"}) == "2");

  CHECK_REFUSED(read_ms("latency\n12\n"), "--trace-unit");
  CHECK_REFUSED(read_ms("tokens_per_s\n12\n"), "--trace-unit");
  CHECK_REFUSED(read_ms("latency_s\n12\n", {.unit = "ms"}), "contradicts --trace-unit ms");
  CHECK_REFUSED(read_ms("latency_s\n1\n12ms\n"), "'12ms' contradicts 'latency_s'");
  CHECK_REFUSED(read_ms("12\n", {.unit = "ticks"}), "unknown unit");
}

TEST_CASE("ids, time stamps and text are never taken for workers") {
  for (const std::string file : {
           "request,latency_ms\n5,12\n3,7\n9,30\n",
           ",latency_ms\n0,12\n1,7\n2,30\n",
           "k,ms\n1,12\n2,7\n3,30\n",
           "id,time_ms\n1,12\n2,7\n3,30\n",
           "time_s,latency_ms\n0.1,12\n0.4,7\n0.5,30\n",
           "when,ms\n1700000000,12\n1700000007,7\n1700000009,30\n",
           "day;region;ms;error\n02.01.2024;eu;12;\n03.01.2024;us;7;\n04.01.2024;eu;30,0;\n",
           "round,worker,end_to_end_latency_ms\n0,0,12\n0,1,7\n1,0,30\n",
           "0,12ms\n1,7ms\n2,30ms\n",
       }) {
    CAPTURE(file);
    CHECK(read_ms(file) == "12; 7; 30");
  }
  CHECK(read_ms("round,worker 1,worker 2\n0,1,5\n1,2,6\n2,3,7\n", {.unit = "ms"}) ==
        "1 5; 2 6; 3 7");
  CHECK(read_ms("round,0,1\n0,9,5\n1,2,6\n", {.unit = "ms"}) == "9 5; 2 6");
}

TEST_CASE("a choice of columns that is in doubt is the user's") {
  const std::string file = "latency_ms,tokens\n12,150\n7,90\n";
  CHECK_REFUSED(read_ms(file), "--trace-column");
  CHECK_REFUSED(read_ms("request,timestamp\n1,5\n"), "--trace-column");
  CHECK_REFUSED(read_ms("1,21\n2,22\n3,23\n", {.unit = "ms"}), "--trace-column");
  CHECK(read_ms(file, {.column = "Latency_MS"}) == "12; 7");
  CHECK(read_ms(file, {.column = "2", .unit = "ms"}) == "150; 90");
  CHECK_REFUSED(read_ms(file, {.column = "3"}), "it has 'latency_ms' and 'tokens'");
}

TEST_CASE("an empty cell of a trace is a lost reply") {
  CHECK(read_ms("ms\n1\n\n\"\"\nNA\n2\n\n") == "1; nan; nan; nan; 2");
  CHECK(read_ms("request,ms\n0,1\n,\n1,\n") == "1; nan");
  CHECK(read_ms("w0_ms,w1_ms\n1,\n,\n2,\n,\n") == "1 nan; nan nan; 2 nan");
  CHECK_REFUSED(read_ms("ms\n1\n-1\n"), "line 3, column 1 ('ms'): '-1' is negative");
  CHECK_REFUSED(read_ms("ms\n1\ntimeout\n"), "a lost reply is an empty cell");
}

TEST_CASE("an NPY trace needs a unit") {
  const Scratch scratch;
  write_matrix(scratch / "t.npy", Matrix{{500, lost}, {250, 125}});
  CHECK(show(read_trace(scratch / "t.npy", {.unit = "ms"}).seconds) == "0.5 nan; 0.25 0.125");
  CHECK(show(read_trace(scratch / "t.npy", {.column = "2", .unit = "s"}).seconds) == "nan; 125");
  CHECK_REFUSED(read_trace(scratch / "t.npy", {}), "--trace-unit");
  write_matrix(scratch / "t.npy", Matrix{{-1}});
  CHECK_REFUSED(read_trace(scratch / "t.npy", {.unit = "s"}), "negative");
}

TEST_CASE("one column is sampled by the draw's key") {
  const Delay delay = replay(ramp(10), 1);
  std::set<Duration> seen;
  for (std::size_t worker = 0; worker < 200; ++worker) {
    const DrawKey key{.seed = 3, .round = 1, .worker = worker};
    CHECK(delay->draw(key).time == std::chrono::seconds(key.stream().below(10)));
    seen.insert(delay->draw(key).time);
  }
  CHECK(seen.size() == 10);
}

TEST_CASE("the workers of a block take consecutive samples, circularly") {
  const Delay delay = replay(ramp(5), 4);
  std::set<Duration> starts;
  for (std::size_t first = 0; first < 200; first += 4) {
    const Duration start = delay->draw({.worker = first}).time;
    starts.insert(start);
    for (std::size_t i = 1; i < 4; ++i) {
      CHECK(delay->draw({.worker = first + i}).time == (start + std::chrono::seconds(i)) % 5s);
    }
  }
  CHECK(starts.size() == 5);
  CHECK_REFUSED(replay(ramp(5), 0), "at least 1");
}

TEST_CASE("a table is replayed as it stands") {
  const Trace table{"table", Matrix{{1, 2}, {9, lost}}};
  const Delay delay = replay(table, 1);
  CHECK(delay->draw({.seed = 7, .round = 0, .worker = 1}).time == 2s);
  CHECK(delay->draw({.round = 2, .worker = 0, .ordinal = 1}).time == 9s);
  CHECK_FALSE(delay->draw({.round = 1, .worker = 0}).lost);

  const Draw lost_reply = delay->draw({.round = 1, .worker = 1});
  CHECK(lost_reply.lost);
  CHECK(lost_reply.time == 2s);

  CHECK_NOTHROW(delay->check_workers(2));
  CHECK_REFUSED(delay->check_workers(3),
                "--workers 2, or sample from one column with --trace-column");
  CHECK_REFUSED(replay(table, 2), "--trace-column");
  CHECK_REFUSED(replay({"void", Matrix{{lost}}}, 1), "every reply");
}
