#include "round/accounting.hpp"

#include "support/catch.hpp"

using namespace laggard;

TEST_CASE("work counts each call that was started, at the cost that the code gives it") {
  using enum TaskRecord::Fate;
  const std::vector<TaskRecord> timeline{{.task = 0, .count = 2, .fate = replied},
                                         {.task = 2, .fate = lost},
                                         {.task = 2, .attempt = 1, .fate = late},
                                         {.task = 3, .fate = never_started}};
  CHECK(cost_of(timeline, 1, 1, Cancel::at_stop).work == 4);
  const std::vector<double> costs{1, 0.5, 0.125, 8};
  CHECK(cost_of(timeline, 1, 1, Cancel::at_stop, costs).work == 1.75);
}
