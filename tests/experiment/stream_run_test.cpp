#include "experiment/stream/stream_run.hpp"

#include <stop_token>

#include "support/catch.hpp"

using namespace laggard;

TEST_CASE("a stream that ends early keeps its figures, or the error that ended it") {
  StreamSettings settings;
  settings.workload = "xsinx";
  settings.requests = 5000;
  PlanMaker maker;
  const StreamPlan plan = make_stream_plan(settings, maker);
  // Requests are submitted 256 at a time.
  const std::size_t last = GENERATE(0, 100, 255, 256, 1000);
  CAPTURE(last);

  std::stop_source stop;
  std::size_t seen = 0;
  const auto stop_there = [&](const Answer&, const RequestScore&) {
    if (seen++ == last) stop.request_stop();
  };
  const StreamFigures figures = run_stream(plan, {stop.get_token(), stop_there});
  CHECK(figures.requests.value == static_cast<double>(seen));
  CHECK(seen > last);
  CHECK(seen <= last + 2);

  const auto fail_there = [&](const Answer&, const RequestScore& score) {
    if (score.request == last) throw InputError("the disk is full");
  };
  CHECK_REFUSED(run_stream(plan, {{}, fail_there}), "the disk is full");
}
