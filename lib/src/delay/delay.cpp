// The table of delay models.
#include <laggard/delay/delay.hpp>

#include <array>
#include <cmath>
#include <utility>
#include <vector>

#include "core/purpose.hpp"
#include "core/require.hpp"
#include "core/text.hpp"
#include "core/units.hpp"
#include "delay/trace.hpp"

namespace laggard {
namespace {

/// A model that draws each time independently, by calling `Sampler` on the key's stream.
template <class Sampler>
class Distribution final : public DelayModel {
 public:
  explicit Distribution(Sampler sampler) : sampler_(std::move(sampler)) {}

  [[nodiscard]] Draw draw(const DrawKey& key) const override {
    RandomStream random = key.stream();
    return {.time = sampler_(random)};
  }

 private:
  Sampler sampler_;
};

template <class Sampler>
Delay distribution(Sampler sampler) {
  return std::make_shared<Distribution<Sampler>>(std::move(sampler));
}

using Parameters = std::vector<std::string_view>;

double parse_shape(std::string_view text) {
  const double shape = parse_number(text);
  require(shape > 0, "the shape must be above 0, not {}", shape);
  return shape;
}

Delay constant(const Parameters& p) {
  return distribution([time = parse_duration(p[0])](RandomStream&) { return time; });
}

Delay uniform(const Parameters& p) {
  const Duration low = parse_duration(p[0]);
  const Duration high = parse_duration(p[1]);
  require(low <= high, "the lower end is above the upper one");
  return distribution([=](RandomStream& r) { return low + scaled(high - low, r.uniform()); });
}

Delay shifted_exponential(const Parameters& p) {
  const Duration shift = parse_duration(p[0]);
  const Duration mean = parse_duration(p[1]);
  return distribution([=](RandomStream& r) { return shift + scaled(mean, r.exponential()); });
}

Delay exponential(const Parameters& p) { return shifted_exponential({"0", p[0]}); }

Delay lognormal(const Parameters& p) {
  const Duration median = parse_duration(p[0]);
  const double sigma = parse_number(p[1]);
  require(sigma >= 0, "sigma must be 0 or more, not {}", sigma);
  return distribution(
      [=](RandomStream& r) { return scaled(median, std::exp(sigma * r.normal())); });
}

Delay pareto(const Parameters& p) {
  const Duration least = parse_duration(p[0]);
  const double shape = parse_shape(p[1]);
  require(least > Duration::zero(), "the minimum must be above 0");
  return distribution(
      [=](RandomStream& r) { return scaled(least, std::exp(r.exponential() / shape)); });
}

Delay weibull(const Parameters& p) {
  const Duration scale = parse_duration(p[0]);
  const double shape = parse_shape(p[1]);
  return distribution(
      [=](RandomStream& r) { return scaled(scale, std::pow(r.exponential(), 1 / shape)); });
}

struct Family {
  std::string_view name;
  std::string_view parameters;
  Delay (*make)(const Parameters&);
};

constexpr std::array families{
    Family{"const", "TIME", constant},
    Family{"uniform", "LOW,HIGH", uniform},
    Family{"exp", "MEAN", exponential},
    Family{"shifted-exp", "SHIFT,MEAN", shifted_exponential},
    Family{"lognormal", "MEDIAN,SIGMA", lognormal},
    Family{"pareto", "MIN,SHAPE", pareto},
    Family{"weibull", "SCALE,SHAPE", weibull},
    Family{"trace", "FILE", nullptr},
};

}  // namespace

std::optional<std::string> trace_file(std::string_view spec) {
  const auto [name, rest] = split_spec(spec);
  return name == "trace" && !rest.empty() ? std::optional<std::string>(rest) : std::nullopt;
}

RandomStream DrawKey::stream() const { return {seed, Purpose::delay, round, worker, ordinal}; }

Delay parse_delay(std::string_view spec, const TraceOptions& trace) {
  if (const auto file = trace_file(spec)) return replay(read_trace(*file, trace), trace.block);
  const auto [name, rest] = split_spec(spec);
  const Family family = find_named(families, "delay model", name);
  const Parameters parameters = split(rest, ',');
  require(parameters.size() == split(family.parameters, ',').size(),
          "the delay '{}' should have the form {}:{}", spec, family.name, family.parameters);
  try {
    return family.make(parameters);
  } catch (const InputError& error) {
    refuse("in the delay '{}', {}", spec, error.what());
  }
}

}  // namespace laggard
