// The table of schemes, in the order in which help lists them. A scheme with options of its own is
// described in a file of its own, as LeTCC is.
#include <laggard/codes/bacc.hpp>
#include <laggard/codes/kriging.hpp>
#include <laggard/codes/lagrange.hpp>
#include <laggard/codes/mds.hpp>
#include <laggard/codes/replication.hpp>
#include <laggard/codes/spline.hpp>
#include <laggard/round/hedge.hpp>

#include "core/require.hpp"
#include "delay/percentile.hpp"
#include "round/schemes.hpp"
#include "round/schemes/helped.hpp"
#include "round/schemes/letcc.hpp"
#include "round/second_try.hpp"

namespace laggard {
namespace {

using S = SchemeOptions;

template <class SomeCode>
CodePointer make_sized(const S& o) {
  return new_code<SomeCode>({o.points, o.task_count()});
}
CodePointer make_uncoded(const S& o) { return new_code<Replication>({o.points, o.points, 1}); }
CodePointer make_bacc(const S& o) {
  return new_code<Bacc>({o.points, o.task_count(), o.nodes, o.no_estimate});
}
CodePointer make_lagrange(const S& o) {
  require(o.degree.has_value(), "lagrange is for a polynomial f; give its degree with --degree");
  return new_code<Lagrange>({o.points, o.task_count(), *o.degree, o.input_rounding});
}

Mds::Linearity linearity_of(const S& o) {
  using enum Mds::Linearity;
  return o.known_nonlinear || o.degree > 1U ? doubted : o.degree ? known : expected;
}
CodePointer make_mds(const S& o) {
  return new_code<Mds>({o.points, o.task_count(), linearity_of(o), o.input_rounding});
}
CodePointer refuse_without_pilot(const S& /*options*/) {
  refuse(
      "auto picks a scheme by trying several on f, which is only possible in a run; name a scheme "
      "here");
}

Scheme::PolicyFactory make_hedge(const S& o, const Delay& delay) {
  if (o.hedge_after == "equal-work")
    return second_try(o.workers - std::min(o.workers, o.points), {});
  const std::optional<double> percent = parse_percentile(o.hedge_after);
  if (percent && o.real_stragglers) return learned_hedge({*percent});
  return hedge(parse_time_or_percentile(o.hedge_after, delay, o.workers));
}

std::size_t lagrange_threshold(const S& o, std::size_t k) { return (k - 1) * *o.degree + 1; }
std::size_t mds_threshold(const S& /*options*/, std::size_t k) { return k; }

std::vector<S> unless_nonlinear(const S& plain, const SchemeSearch& /*search*/) {
  return linearity_of(plain) == Mds::Linearity::doubted ? std::vector<S>() : std::vector{plain};
}
std::vector<S> along_a_path(const S& plain, const SchemeSearch& /*search*/) {
  return {plain.with(&S::order, Order::path)};
}
std::vector<S> kriged_or_plain(const S& plain, const SchemeSearch& search) {
  if (search.only_exact_answers) return {plain};
  return {plain.with(&S::decoder, DecoderKind::kriging), plain};
}

}  // namespace

std::span<const SchemeDescription> built_in_schemes() {
  static const std::vector<SchemeDescription> table{
      {.name = "uncoded",
       .approach = Approach::uncoded,
       .options = field_ids<&S::decoder, &S::balance, &S::grain>(),
       .make_code = make_uncoded,
       .only_copies = true,
       .variants = kriged_or_plain},
      {.name = "replicate",
       .options = balancing_and<&S::decoder>(),
       .make_code = make_sized<Replication>,
       .defence = Defence::screen,
       .only_copies = true,
       .preference = 10},
      {.name = "hedge",
       .approach = Approach::hedge,
       .options = field_ids<&S::decoder, &S::hedge_after>(),
       .make_code = make_uncoded,
       .make_policy = make_hedge,
       .only_copies = true,
       .variants = kriged_or_plain},
      {.name = "bacc",
       .layout = TaskLayout::curve,
       .options = balancing_and<&S::nodes, &S::decoder, &S::no_estimate>(),
       .make_code = make_bacc,
       .defence = Defence::screen,
       .preference = 20,
       .variants = along_a_path,
       .error_bound = ErrorBound{4, 2, "log⁴N / N²", "S⁴ / N²"}},
      letcc_scheme(),
      {.name = "kriging",
       .options = balancing_and<&S::remember>(),
       .make_code = make_sized<Kriging>,
       .preference = 50},
      {.name = "spline",
       .layout = TaskLayout::curve,
       .options = balancing_and<&S::decoder>(),
       .make_code = make_sized<Spline>,
       .defence = Defence::screen,
       .preference = 40,
       .variants = along_a_path},
      {.name = "lagrange",
       .layout = TaskLayout::curve,
       .options = balancing_and<&S::degree>(),
       .make_code = make_lagrange,
       .defence = Defence::screen,
       .preference = 60,
       .recovery_threshold = lagrange_threshold,
       .broken_assumption = "f is no polynomial of the degree that was given"},
      {.name = "mds",
       .options = balancing_and<&S::decoder, &S::degree>(),
       .make_code = make_mds,
       .defence = Defence::screen,
       .preference = 70,
       .variants = unless_nonlinear,
       .recovery_threshold = mds_threshold,
       .broken_assumption = "f is not linear"},
      backup_scheme(),
      parity_scheme(),
      {.name = "auto",
       .options = field_ids<&S::degree, &S::remember, &S::backup, &S::backup_cost, &S::parity,
                            &S::parity_cost, &S::group>(),
       .make_code = refuse_without_pilot,
       .needs_pilot = true},
  };
  return table;
}

}  // namespace laggard
