// The table of schemes.
#include "round/schemes.hpp"

#include <algorithm>
#include <array>

#include <laggard/codes/bacc.hpp>
#include <laggard/codes/letcc.hpp>
#include <laggard/codes/replication.hpp>
#include <laggard/round/hedge.hpp>

#include "core/text.hpp"
#include "delay/percentile.hpp"

namespace laggard {
namespace {

Scheme uncoded(const SchemeOptions& o, const Delay& /*delay*/) {
  return Replication({.points = o.points, .workers = o.workers, .copies = 1});
}

Scheme replicate(const SchemeOptions& o, const Delay& /*delay*/) {
  return Replication({.points = o.points, .workers = o.workers});
}

Scheme hedged(const SchemeOptions& o, const Delay& delay) {
  return {Replication({.points = o.points, .workers = o.workers, .copies = 1}),
          hedge(parse_time_or_percentile(o.hedge_after, delay, o.workers))};
}

Scheme bacc(const SchemeOptions& o, const Delay& /*delay*/) {
  return Bacc({.points = o.points, .workers = o.workers, .nodes = o.nodes});
}

Scheme letcc(const SchemeOptions& o, const Delay& /*delay*/) {
  return Letcc({.points = o.points,
                .workers = o.workers,
                .nodes = o.nodes,
                .lambda_enc = o.lambda_enc,
                .lambda_dec = o.lambda_dec});
}

struct Entry {
  std::string_view name;
  Scheme (*make)(const SchemeOptions&, const Delay&);
  /// The options that it heeds, beyond points and workers.
  std::string_view options;
};

constexpr std::array schemes{
    Entry{"uncoded", uncoded, ""},
    Entry{"replicate", replicate, ""},
    Entry{"hedge", hedged, "hedge-after"},
    Entry{"bacc", bacc, "nodes"},
    Entry{"letcc", letcc, "nodes lambda-enc lambda-dec"},
};

bool lists(const Entry& entry, std::string_view option) {
  return std::ranges::count(split(entry.options, ' '), option) > 0;
}

}  // namespace

Scheme make_scheme(const SchemeOptions& options, const Delay& delay) {
  return find_named(schemes, "scheme", options.scheme).make(options, delay);
}

std::vector<std::string_view> scheme_names() { return names_of(schemes); }

bool is_scheme_option(std::string_view option) {
  return std::ranges::any_of(schemes, [&](const Entry& entry) { return lists(entry, option); });
}

bool ignores(std::string_view scheme, std::string_view option) {
  return is_scheme_option(option) && !lists(find_named(schemes, "scheme", scheme), option);
}

}  // namespace laggard
