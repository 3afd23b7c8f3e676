// The table of schemes.
#include "round/schemes.hpp"

#include <algorithm>
#include <array>

#include <laggard/codes/adapters.hpp>
#include <laggard/codes/bacc.hpp>
#include <laggard/codes/kriging.hpp>
#include <laggard/codes/lagrange.hpp>
#include <laggard/codes/letcc.hpp>
#include <laggard/codes/replication.hpp>
#include <laggard/codes/spline.hpp>
#include <laggard/round/hedge.hpp>

#include "core/limits.hpp"
#include "core/require.hpp"
#include "core/text.hpp"
#include "delay/percentile.hpp"

namespace laggard {
namespace {

using CodePointer = std::shared_ptr<const Code>;

template <class SomeCode>
CodePointer share(const typename SomeCode::Options& options) {
  return std::make_shared<SomeCode>(options);
}

std::size_t tasks(const SchemeOptions& o) { return o.tasks.value_or(o.workers); }

CodePointer uncoded(const SchemeOptions& o) {
  return share<Replication>({.points = o.points, .workers = o.points, .copies = 1});
}
CodePointer replicate(const SchemeOptions& o) { return share<Replication>({o.points, tasks(o)}); }
CodePointer bacc(const SchemeOptions& o) {
  return share<Bacc>({o.points, tasks(o), o.nodes, o.no_estimate});
}
CodePointer letcc(const SchemeOptions& o) {
  return share<Letcc>({o.points, tasks(o), o.nodes, o.lambda_enc.lambda, o.lambda_dec.lambda,
                       o.lambda_dec.automatic, o.no_estimate});
}
CodePointer kriging(const SchemeOptions& o) { return share<Kriging>({o.points, tasks(o)}); }
CodePointer spline(const SchemeOptions& o) { return share<Spline>({o.points, tasks(o)}); }
CodePointer lagrange(const SchemeOptions& o) {
  require(o.degree.has_value(), "lagrange is for a polynomial f; give its degree with --degree");
  return share<Lagrange>({o.points, tasks(o), *o.degree});
}
CodePointer own(const SchemeOptions& o) {
  const auto found = o.own_codes.find(o.scheme);
  if (found == o.own_codes.end()) refuse_name("scheme", o.scheme, scheme_names());
  return found->second(o.points, tasks(o));
}
CodePointer unsettled(const SchemeOptions& /*options*/) {
  refuse("auto picks a scheme by trying them on f, so it needs a run; name a scheme here");
}

Scheme::PolicyFactory hedging(const SchemeOptions& o, const Delay& delay) {
  return hedge(parse_time_or_percentile(o.hedge_after, delay, o.workers));
}

struct Entry {
  std::string_view name;
  CodePointer (*make_code)(const SchemeOptions&);
  /// The options that it heeds, beyond points and workers.
  std::string_view options;
  Scheme::PolicyFactory (*make_policy)(const SchemeOptions&, const Delay&) = nullptr;
};

constexpr std::array schemes{
    Entry{"uncoded", uncoded, "decoder balance grain"},
    Entry{"replicate", replicate, "decoder tasks balance grain"},
    Entry{"hedge", uncoded, "decoder hedge-after", hedging},
    Entry{"bacc", bacc, "nodes order decoder no-estimate tasks balance grain"},
    Entry{"letcc", letcc,
          "nodes order decoder lambda-enc lambda-dec no-estimate tasks balance grain"},
    Entry{"kriging", kriging, "tasks balance grain"},
    Entry{"spline", spline, "order decoder tasks balance grain"},
    Entry{"lagrange", lagrange, "order degree tasks balance grain"},
    Entry{auto_scheme, unsettled, "degree"},
};

/// Any other name may be that of a caller's own code.
Entry entry_for(std::string_view name) {
  const auto* found = std::ranges::find(schemes, name, &Entry::name);
  return found != schemes.end() ? *found : Entry{name, own, "tasks balance grain"};
}

bool lists(const Entry& entry, std::string_view option) {
  return std::ranges::count(split(entry.options, ' '), option) > 0;
}

}  // namespace

Scheme make_scheme(const SchemeOptions& options, const Delay& delay) {
  const Entry entry = entry_for(options.scheme);
  if (options.tasks && lists(entry, "tasks")) check_count("tasks", *options.tasks);
  CodePointer code = entry.make_code(options);
  if (options.order == Order::path && lists(entry, "order")) code = std::make_shared<Ordered>(code);
  if (options.decoder == DecoderKind::kriging && lists(entry, "decoder"))
    code = std::make_shared<Kriged>(code);
  if (entry.make_policy != nullptr) return {code, entry.make_policy(options, delay)};
  if (options.balance == Balance::Rule::in_turn && options.grain == 1 &&
      code->workers() <= options.workers) {
    return {code};
  }
  const bool is_curve = lists(entry, "order");
  return {code, balance({.rule = options.balance,
                         .grain = options.grain,
                         .interleave = is_curve,
                         .copies_apart = is_curve ? 0 : options.points})};
}

std::vector<std::string_view> scheme_names() { return names_of(schemes); }

bool is_scheme_option(std::string_view option) {
  return std::ranges::any_of(schemes, [&](const Entry& entry) { return lists(entry, option); });
}

bool ignores(std::string_view scheme, std::string_view option) {
  return is_scheme_option(option) && !lists(entry_for(scheme), option);
}

}  // namespace laggard
