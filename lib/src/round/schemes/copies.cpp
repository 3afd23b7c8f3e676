#include "round/schemes/copies.hpp"

#include <laggard/codes/kriging.hpp>
#include <laggard/codes/replication.hpp>
#include <laggard/round/hedge.hpp>

#include "delay/percentile.hpp"

namespace laggard::schemes {

using S = SchemeOptions;

SchemeDescription uncoded() {
  return {.name = "uncoded",
          .approach = Approach::uncoded,
          .options = field_ids<&S::decoder, &S::balance, &S::grain>(),
          .make_code =
              [](const S& o) {
                return new_code<Replication>({o.points, o.points, 1});
              },
          .suits_exact_goals = true,
          .variants =
              [](const S& plain, const SchemeSearch& search) {
                S kriged = plain;
                kriged.decoder = DecoderKind::kriging;
                return search.only_exact_answers ? std::vector{plain} : std::vector{kriged, plain};
              }};
}

SchemeDescription hedged() {
  SchemeDescription scheme = uncoded();
  scheme.name = "hedge";
  scheme.approach = Approach::hedge;
  scheme.options = field_ids<&S::decoder, &S::hedge_after>();
  scheme.make_policy = [](const S& o, const Delay& delay) {
    return hedge(parse_time_or_percentile(o.hedge_after, delay, o.workers));
  };
  return scheme;
}

SchemeDescription replicate() {
  return {.name = "replicate",
          .options = balancing_and<&S::decoder>(),
          .make_code =
              [](const S& o) {
                return new_code<Replication>({o.points, o.task_count()});
              },
          .preference = 10,
          .suits_exact_goals = true};
}

SchemeDescription kriging() {
  return {.name = "kriging",
          .options = balancing_and<>(),
          .make_code =
              [](const S& o) {
                return new_code<Kriging>({o.points, o.task_count()});
              },
          .preference = 50};
}

}  // namespace laggard::schemes
