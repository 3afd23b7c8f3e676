#include "codes/gradient_design.hpp"

#include <algorithm>
#include <string>

#include "core/limits.hpp"
#include "core/require.hpp"
#include "core/text.hpp"

namespace laggard {
namespace {

using Options = GradientCode::Options;

constexpr std::size_t max_gradient_workers = 4096;

/// For an error message: suggests values of s and m that are feasible with the given load.
std::string alternative_at_this_load(const Options& o) {
  const std::size_t holders = holder_count(o);
  if (holders == 0) return "";
  if (holders >= o.split) return fmt::format(", or tolerate {}", holders - o.split);
  return fmt::format(", or tolerate 0 and split {}", holders);
}

void check_groups(const Options& o) {
  require(o.split == 1, "fractional repetition sends whole vectors, so its split is 1, not {}",
          o.split);
  const auto whole_groups = [&](std::size_t s) { return o.workers % (s + 1) == 0; };
  std::size_t below = o.tolerate;
  std::size_t above = o.tolerate;
  while (!whole_groups(below)) --below;
  while (!whole_groups(above)) ++above;
  require(below == above,
          "fractional repetition needs whole groups of s + 1 = {} among {} workers; the nearest "
          "feasible choices are tolerate {} and {}",
          o.tolerate + 1, o.workers, below, above);
}

}  // namespace

Options feasible(Options o) {
  require(o.workers >= 1 && o.workers <= max_gradient_workers,
          "a gradient code has 1 to {} workers, not {}", max_gradient_workers, o.workers);
  require(o.split >= 1, "split must be 1 or more");
  if (o.subsets == 0) o.subsets = o.workers;
  check_count("subsets", o.subsets);
  require(o.load <= o.subsets, "load is {}, but there {} only {} to hold", o.load,
          is_or_are(o.subsets), counted(o.subsets, "subset"));

  const std::size_t n = o.workers;
  const std::size_t k = o.subsets;
  const auto infeasible = [&](std::size_t d, const std::string& nearest) {
    refuse(
        "no gradient code exists: it needs d/k ≥ (s+m)/n, and {}/{} < ({}+{})/{}; the nearest "
        "feasible choice is {}",
        d, k, o.tolerate, o.split, n, nearest);
  };
  if (o.split > n || o.tolerate > n - o.split) {
    const std::size_t m = std::min(o.split, n);
    infeasible(o.load != 0 ? o.load : k,
               fmt::format("tolerate {} and split {}, at load {}", n - m, m, k));
  }
  const std::size_t least = (k * (o.tolerate + o.split) + n - 1) / n;
  if (o.load == 0) o.load = least;
  if (o.load < least)
    infeasible(o.load, fmt::format("load {}{}", least, alternative_at_this_load(o)));

  if (o.construction == GradientCode::Construction::fractional) check_groups(o);
  check_memory("this gradient code",
               static_cast<double>(k * holder_count(o) * (o.split + 3) * sizeof(double)),
               default_max_memory());
  return o;
}

std::size_t holder_count(const Options& o) { return o.load * o.workers / o.subsets; }

std::vector<std::size_t> ring_holders(const Options& o, std::size_t subset) {
  const std::size_t last = subset * o.workers / o.subsets;
  std::vector<std::size_t> holders(holder_count(o));
  for (std::size_t i = 0; i < holders.size(); ++i) holders[i] = (last + o.workers - i) % o.workers;
  return holders;
}

}  // namespace laggard
