#include "workloads/borehole.hpp"

#include <cmath>
#include <numbers>
#include <utility>

#include "core/require.hpp"
#include "workloads/sources.hpp"

namespace laggard {
namespace {

double borehole_flow(std::span<const double> x) {
  const double radius = x[0];
  const double radius_of_influence = x[1];
  const double upper_transmissivity = x[2];
  const double upper_head = x[3];
  const double lower_transmissivity = x[4];
  const double lower_head = x[5];
  const double length = x[6];
  const double conductivity = x[7];

  const double log_radii = std::log(radius_of_influence / radius);
  const double resistance =
      1 + 2 * length * upper_transmissivity / (log_radii * radius * radius * conductivity) +
      upper_transmissivity / lower_transmissivity;
  return 2 * std::numbers::pi * upper_transmissivity * (upper_head - lower_head) /
         (log_radii * resistance);
}

}  // namespace

Workload borehole(const WorkloadOptions& options) {
  const std::vector<ColumnRange> ranges{{0.05, 0.15},   {100, 50'000},  {63'070, 115'600},
                                        {990, 1'110},   {63.1, 116},    {700, 820},
                                        {1'120, 1'680}, {9'855, 12'045}};
  Source source = numbers(options, ranges, "the usual ranges");
  require(source.width == ranges.size(),
          "{}: borehole takes rows of r_w, r, T_u, H_u, T_l, H_l, L and K_w, not of {} values",
          options.input, source.width);
  return {
      .f = borehole_flow, .output_width = 1, .source = std::move(source), .known_nonlinear = true};
}

}  // namespace laggard
