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
SumScheme uncoded(const SumOptions& o) { return {.code = repeat(o, 0).code, .is_baseline = true}; }

SumScheme ignoring(const SumOptions& o) {
  require(o.tolerate < o.workers, "ignoring {} of {} workers leaves none", o.tolerate, o.workers);
  return {uncoded(o).code, o.tolerate};
}

struct SumDescription {
  std::string_view name;
  SumScheme (*make)(const SumOptions&);
  /// The fields of SumOptions that it takes, beyond `workers` and `subsets`.
  std::vector<FieldId> options;
};

const auto& sum_schemes() {
  using S = SumOptions;
  static const auto table = std::to_array<SumDescription>({
      {"uncoded", uncoded, {}},
      {"ignore", ignoring, field_ids<&S::tolerate>()},
      {"tandon", tandon, field_ids<&S::tolerate, &S::load, &S::construction>()},
      {"fractional", repeated, field_ids<&S::tolerate>()},
      {"ye-abbe", ye_abbe, field_ids<&S::tolerate, &S::split, &S::load, &S::construction>()},
  });
  return table;
}

}  // namespace

SumScheme make_sum_scheme(const SumOptions& options) {
  require(options.subsets != 0U && options.load != 0U, "subsets and load must be 1 or more");
  return find_named(sum_schemes(), "scheme", options.scheme).make(options);
}

std::vector<std::string_view> sum_scheme_names() { return names_of(sum_schemes()); }

bool ignores(const SumOptions& options, const Setting& setting) {
  if (!setting.has(Trait::scheme_option)) return false;
  return std::ranges::count(find_named(sum_schemes(), "scheme", options.scheme).options,
                            setting.id) == 0;
}

}  // namespace laggard
