// What a stream of requests measured.
#pragma once

#include <cmath>
#include <cstddef>
#include <span>
#include <string_view>
#include <vector>

#include <laggard/stream/stream.hpp>

#include "core/latency_histogram.hpp"
#include "experiment/run/bootstrap.hpp"

namespace laggard {

/// A figure that does not apply is NaN, and so are the ends of an interval that it lacks. Latencies
/// leave out the refused requests, and count a request with no answer until it was given up.
struct StreamFigures {
  static constexpr Interval none{NAN, NAN, NAN};

  Interval requests = none;
  Interval refused = none;
  Interval latency_mean_ms = none;
  Interval latency_p50_ms = none;
  Interval latency_p90_ms = none;
  Interval latency_p99_ms = none;
  Interval latency_p999_ms = none;
  Interval latency_max_ms = none;
  Interval answered_share = none;
  Interval exact_share = none;
  Interval mse = none;
  Interval agreement = none;
  Interval approximate_agreement = none;
  Interval accuracy = none;
  Interval work_per_input = none;
  /// The share of the time for which the workers were busy.
  Interval utilisation = none;
  /// How long a hedge waited at the end.
  Interval hedge_after_ms = none;
  Interval failed_calls = none;
  Interval modelled_money_per_answer = none;
  Interval modelled_joules_per_answer = none;
  /// The lag-1 autocorrelation of the mean latencies of the run's sections. Near 1, the queue has
  /// not settled, and the intervals are too narrow.
  Interval drift = none;

  struct Entry {
    std::string_view name;
    Interval StreamFigures::*member;
  };
  /// Their names are the keys in JSON and the columns in CSV.
  [[nodiscard]] static std::span<const Entry> entries();
};

/// How one request went. A figure that does not apply is NaN.
struct RequestScore {
  /// Counts from 0 in order of arrival, with the warm-up.
  std::size_t request = 0;
  Duration arrival{};
  bool refused = false;
  double squared_error = NAN;
  double agrees = NAN;
  double correct = NAN;
};

/// Sums up any number of requests in bounded memory.
///
/// Neighbouring requests meet the same queue, so they are far from independent. The intervals come
/// from 20 sections of consecutive requests instead, which are taken as independent: the method of
/// batch means.
class StreamTally {
 public:
  explicit StreamTally(std::size_t requests);

  /// `place` is from 0 to `requests` - 1.
  void add(std::size_t place, const Answer& answer, const RequestScore& score);
  /// Those that follow from the answers alone.
  [[nodiscard]] StreamFigures figures() const;

 private:
  /// A mean in the making.
  struct Ratio {
    double part = 0;
    double whole = 0;

    void add(double value) {
      if (!std::isnan(value)) part += value, whole += 1;
    }
  };
  struct Section {
    LatencyHistogram latencies;
    Ratio latency_ms, answered, exact, squared_error, agrees, approximate_agrees, correct;
  };

  [[nodiscard]] std::vector<Ratio> each(Ratio Section::*ratio) const;
  [[nodiscard]] static Interval mean_of(std::span<const Ratio> sections);
  [[nodiscard]] Interval percentile_of(const LatencyHistogram& all, double share) const;
  [[nodiscard]] double drift() const;

  std::size_t requests_;
  std::vector<Section> sections_;
};

}  // namespace laggard
