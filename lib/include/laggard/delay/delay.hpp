#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

#include <laggard/core/duration.hpp>
#include <laggard/core/random.hpp>

namespace laggard {

/// Identifies one random draw. Schemes that run with the same seed ask for the same keys, and so
/// face the same stragglers.
struct DrawKey {
  std::uint64_t seed = 0;
  std::uint64_t round = 0;
  std::size_t worker = 0;
  /// How many tasks of this round the worker was given before this one.
  std::size_t ordinal = 0;

  /// The random stream that this draw uses.
  [[nodiscard]] RandomStream stream() const;
};

struct Draw {
  /// How long a task of cost 1 occupies the worker.
  Duration time{};
  /// Whether the reply is lost.
  bool lost = false;
};

/// How long workers take. A model is immutable, and a draw depends on its key alone.
class DelayModel {
 public:
  virtual ~DelayModel() = default;

  [[nodiscard]] virtual Draw draw(const DrawKey& key) const = 0;

  /// Throws InputError if the model cannot serve a cluster of this size.
  virtual void check_workers(std::size_t /*workers*/) const {}
};

using Delay = std::shared_ptr<const DelayModel>;

/// How `trace:FILE` reads and replays its file. The output of k6, JMeter, hey, vegeta, hyperfine
/// and ApacheBench is recognised, and needs none of these.
struct TraceOptions {
  /// The column or JSON key to sample from, by name or by position from 1, or a difference such as
  /// "stop-start". If empty, every column except ids, time stamps, statuses and sizes is used. A
  /// single such column is sampled from; several are read as one column per worker.
  std::string column;
  /// The unit of the numbers (ns, us, ms, s, min or h), if the header does not give it.
  std::string unit;
  /// Neighbouring workers get this many consecutive samples, which keeps the trace's correlation.
  std::size_t block = 1;
  /// The rows to use, as conditions that must all hold: "label=home,login,method!=POST".
  std::string where;
  /// The rows that succeeded, in the same form: "status=2xx". The others are lost replies.
  std::string ok;
};

/// The model that `spec` describes: const:5ms, uniform:1ms,9ms, exp:MEAN, shifted-exp:SHIFT,MEAN,
/// lognormal:MEDIAN,SIGMA, pareto:MIN,SHAPE, weibull:SCALE,SHAPE or trace:FILE. Throws InputError.
[[nodiscard]] Delay parse_delay(std::string_view spec, const TraceOptions& trace = {});

}  // namespace laggard
