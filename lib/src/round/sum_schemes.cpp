// The table of schemes for gradients.
#include "round/sum_schemes.hpp"

#include <algorithm>
#include <array>

#include "core/require.hpp"
#include "core/text.hpp"

namespace laggard {
namespace {

using enum GradientCode::Construction;

SumScheme ye_abbe(const SumOptions& o) {
  return {GradientCode(
      {o.workers, o.tolerate, o.split, o.subsets.value_or(0), o.load.value_or(0), o.construction})};
}

SumScheme tandon(const SumOptions& o) {
  SumOptions whole = o;
  whole.split = 1;
  return ye_abbe(whole);
}

SumScheme repeat(const SumOptions& o, std::size_t tolerate) {
  return {GradientCode({.workers = o.workers,
                        .tolerate = tolerate,
                        .subsets = o.subsets.value_or(0),
                        .construction = fractional})};
}

SumScheme repeated(const SumOptions& o) { return repeat(o, o.tolerate); }
SumScheme uncoded(const SumOptions& o) { return repeat(o, 0); }

SumScheme ignoring(const SumOptions& o) {
  require(o.tolerate < o.workers, "ignoring {} of {} workers leaves none", o.tolerate, o.workers);
  return {uncoded(o).code, o.tolerate};
}

struct SumEntry {
  std::string_view name;
  SumScheme (*make)(const SumOptions&);
  /// The options that it heeds, beyond workers and subsets.
  std::string_view options;

  [[nodiscard]] bool lists(std::string_view option) const {
    return std::ranges::count(split(options, ' '), option) > 0;
  }
};

constexpr std::array sum_schemes{
    SumEntry{"uncoded", uncoded, ""},
    SumEntry{"ignore", ignoring, "tolerate"},
    SumEntry{"tandon", tandon, "tolerate load construction"},
    SumEntry{"fractional", repeated, "tolerate"},
    SumEntry{"ye-abbe", ye_abbe, "tolerate split load construction"},
};

}  // namespace

SumScheme make_sum_scheme(const SumOptions& options) {
  require(options.subsets != 0U && options.load != 0U, "subsets and load must be 1 or more");
  return find_named(sum_schemes, "scheme", options.scheme).make(options);
}

std::vector<std::string_view> sum_scheme_names() { return names_of(sum_schemes); }

bool is_sum_option(std::string_view option) {
  return std::ranges::any_of(sum_schemes,
                             [&](const SumEntry& entry) { return entry.lists(option); });
}

bool ignores(const SumOptions& options, std::string_view option) {
  return is_sum_option(option) && !find_named(sum_schemes, "scheme", options.scheme).lists(option);
}

}  // namespace laggard
