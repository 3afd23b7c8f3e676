#include <laggard/round/backup.hpp>

#include <algorithm>
#include <memory>
#include <vector>

#include <laggard/codes/backup_code.hpp>

#include "core/require.hpp"
#include "round/scatter.hpp"
#include "round/second_try.hpp"

namespace laggard {
namespace {

/// The spare workers take consecutive inputs, going round the batch. The code lists the batch twice
/// for the helper, so that each worker's share is one range of tasks.
class Upfront final : public Policy {
 public:
  Upfront(std::size_t spares, double cost) : spares_(spares), cost_(cost) {}

  void on_start(Control& round) override {
    const std::size_t inputs = round.tasks() / 3;
    const auto each =
        static_cast<std::size_t>(std::min(1 / cost_ + 1e-9, static_cast<double>(inputs)));
    const std::vector<std::size_t> spares = send_inputs(round, inputs, spares_);
    for (std::size_t i = 0; i < spares.size(); ++i)
      round.dispatch({inputs + i * each % inputs, each}, spares[i]);
  }

 private:
  std::size_t spares_;
  double cost_;
};

}  // namespace

Scheme backup(const BackupOptions& options) {
  require(options.workers >= options.points,
          "backup needs a worker for each input, but there are {} points and {} workers",
          options.points, options.workers);
  require(
      options.cost <= 1,
      "a backup must be cheaper than f, but a call costs {} calls of f; use a smaller one, or if "
      "that was measured wrongly, give --backup-cost",
      options.cost);
  const std::size_t spares = options.workers - options.points;
  const double cost = options.cost;
  if (!options.upfront) return {BackupCode({options.points, cost}), second_try(spares, cost)};
  return {BackupCode({options.points, cost, 2}),
          [=] { return std::make_unique<Upfront>(spares, cost); }};
}

}  // namespace laggard
