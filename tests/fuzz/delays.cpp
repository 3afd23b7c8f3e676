// Delay specs.
#include <unistd.h>

#include <cstdio>

#include <laggard/delay/delay.hpp>

#include "delay/trace.hpp"
#include "fuzz/target.hpp"

namespace laggard::fuzz {
namespace {

/// The path of a nameless file that holds `content` until the next call.
std::string scratch_file(std::string_view content) {
  static const int file = fileno(std::tmpfile());
  expect(ftruncate(file, 0) == 0 && pwrite(file, content.data(), content.size(), 0) >= 0,
         "the scratch file can be written");
  return "/dev/fd/" + std::to_string(file);
}

/// What follows "trace:" is taken as the file's content, so that no other file is ever opened.
void read_as_delay(std::string_view spec) {
  const auto content = trace_file(spec);
  const TraceOptions options{.unit = spec.size() % 2 == 0 ? "ms" : "",
                             .block = 1 + spec.size() % 3};
  const Delay delay =
      content ? parse_delay("trace:" + scratch_file(*content), options) : parse_delay(spec);

  constexpr std::size_t workers = 2;
  delay->check_workers(workers);
  for (std::size_t i = 0; i < 8; ++i) {
    const Duration time = delay->draw({.round = i / workers, .worker = i % workers}).time;
    expect(time >= Duration::zero() && time <= 2 * max_duration, "a draw is a time in range");
  }
}

}  // namespace

Target delay_target() {
  return {"delay",
          read_as_delay,
          {"const:5ms", "uniform:1us, 9 min", "exp:1e3ns", "shifted-exp:0,2h", "lognormal:1s,0.5",
           "pareto:5ms,1.5", "weibull:2ms,0.7", "trace:id,latency_ms\n1,5\n2,\n3,7.5\n",
           "trace:worker 0 (s),worker 1 (s)\n1,2\ntimeout,4\n", "trace:5ms\n1.5 s\n"}};
}

}  // namespace laggard::fuzz
