#include "round/schemes/curves.hpp"

#include <laggard/codes/bacc.hpp>
#include <laggard/codes/lagrange.hpp>
#include <laggard/codes/letcc.hpp>
#include <laggard/codes/spline.hpp>

#include "core/require.hpp"

namespace laggard {

/// A λ, or the wish to have it chosen.
struct Smoothing {
  double lambda = 0;
  bool automatic = false;
};

template <>
struct Spelling<Smoothing> {
  static Smoothing read(std::string_view text) {
    return text == "auto" ? Smoothing{.automatic = true} : Smoothing{parse_number(text)};
  }
  static SettingValue show(Smoothing field) {
    return field.automatic ? SettingValue("auto") : field.lambda;
  }
};

namespace schemes {

using S = SchemeOptions;

namespace {

/// Inputs are not noisy, so the encoder's automatic λ is 0.
constexpr OwnOption<Smoothing> lambda_enc{"lambda-enc", "L", "Smoothing of LeTCC's encoder"};
constexpr OwnOption<Smoothing> lambda_dec{"lambda-dec", "L",
                                          "Smoothing of LeTCC's decoder; auto cross-validates"};

std::vector<S> along_a_path(const S& plain, const SchemeSearch& /*search*/) {
  S ordered = plain;
  ordered.order = Order::path;
  return {ordered};
}

std::vector<S> letcc_variants(const S& plain, const SchemeSearch& search) {
  const S ordered = along_a_path(plain, search).front();
  S smoothed = ordered;
  lambda_dec.set(smoothed, {.automatic = true});
  if (!search.is_pilot) return {search.noisy_replies ? smoothed : ordered, plain};
  S kriged = ordered;
  kriged.decoder = DecoderKind::kriging;
  return search.noisy_replies ? std::vector{ordered, kriged, smoothed}
                              : std::vector{ordered, kriged};
}

std::shared_ptr<const Code> make_letcc(const S& o) {
  return new_code<Letcc>({o.points, o.task_count(), o.nodes, lambda_enc(o).lambda,
                          lambda_dec(o).lambda, lambda_dec(o).automatic, o.no_estimate});
}

std::string warn_of_smoothed_inputs(const S& o) {
  if (lambda_enc(o).lambda == 0 || o.decoder != DecoderKind::own) return "";
  return "the estimate cannot see the error that lambda-enc adds, so the tolerance stops too early";
}

std::shared_ptr<const Code> make_lagrange(const S& o) {
  require(o.degree.has_value(), "lagrange is for a polynomial f; give its degree with --degree");
  return new_code<Lagrange>({o.points, o.task_count(), *o.degree});
}

}  // namespace

SchemeDescription bacc() {
  return {.name = "bacc",
          .layout = TaskLayout::curve,
          .options = balancing_and<&S::nodes, &S::decoder, &S::no_estimate>(),
          .make_code =
              [](const S& o) {
                return new_code<Bacc>({o.points, o.task_count(), o.nodes, o.no_estimate});
              },
          .preference = 20,
          .variants = along_a_path,
          .error_bound = ErrorBound{4, 2, "log⁴N / N²", "S⁴ / N²"}};
}

SchemeDescription letcc() {
  return {.name = "letcc",
          .layout = TaskLayout::curve,
          .options = balancing_and<&S::nodes, &S::decoder, &S::no_estimate>(),
          .own_options = {lambda_enc, lambda_dec},
          .make_code = make_letcc,
          .preference = 30,
          .variants = letcc_variants,
          .error_bound = ErrorBound{3, 3, "log³N / N³", "S³ / N³"},
          .tolerance_warning = warn_of_smoothed_inputs};
}

SchemeDescription spline() {
  return {.name = "spline",
          .layout = TaskLayout::curve,
          .options = balancing_and<&S::decoder>(),
          .make_code =
              [](const S& o) {
                return new_code<Spline>({o.points, o.task_count()});
              },
          .preference = 40,
          .variants = along_a_path};
}

SchemeDescription lagrange() {
  return {.name = "lagrange",
          .layout = TaskLayout::curve,
          .options = balancing_and<&S::degree>(),
          .make_code = make_lagrange,
          .preference = 60,
          .suits_exact_goals = true,
          .recovery_threshold = [](const S& o, std::size_t inputs) {
            return (inputs - 1) * *o.degree + 1;
          }};
}

}  // namespace schemes
}  // namespace laggard
