// A code and a delay model of one's own: one parity worker, against one worker that hangs.
#include <cmath>
#include <iostream>
#include <memory>

#include <laggard/round/compute.hpp>

using namespace std::chrono_literals;

namespace {

/// In each round, the next worker hangs.
class RotatingHang final : public laggard::DelayModel {
 public:
  [[nodiscard]] laggard::Draw draw(const laggard::DrawKey& key) const override {
    return {.time = key.worker == key.round % 3 ? 1h : 5ms};
  }
};

/// For a linear f of one number: two inputs and their sum, any two of which give both outputs.
class Parity final : public laggard::Code {
 public:
  Parity() : Code(2, 3) {}

 private:
  class Decoder final : public laggard::Decoder {
   public:
    [[nodiscard]] laggard::Decoding decode(std::span<const laggard::Reply> replies) const override {
      laggard::Matrix y(3, 1, NAN);
      for (const laggard::Reply& reply : replies) y(reply.task, 0) = reply.values[0];
      laggard::Decoding decoding{laggard::Matrix(2, 1)};
      for (std::size_t k = 0; k < 2; ++k) {
        const double value = std::isnan(y(k, 0)) ? y(2, 0) - y(1 - k, 0) : y(k, 0);
        decoding.outputs(k, 0) = value;
        decoding.status.push_back(std::isnan(value) ? laggard::Status::missing
                                                    : laggard::Status::exact);
      }
      return decoding;
    }
  };

  [[nodiscard]] laggard::Encoding encode_batch(laggard::MatrixView x) const override {
    return {.tasks = {{x(0, 0)}, {x(1, 0)}, {x(0, 0) + x(1, 0)}},
            .decoder = std::make_shared<Decoder>(),
            .quorum = {.replies = 2}};
  }
};

}  // namespace

int main() {
  laggard::Cluster cluster({.workers = 3,
                            .delay = std::make_shared<RotatingHang>(),
                            .clock = laggard::Clock::virtual_time});
  const auto triple = [](double x) { return 3 * x; };
  for (int round = 0; round < 3; ++round) {
    const laggard::Outcome outcome = laggard::compute(cluster, Parity(), triple, {{1}, {2}});
    std::cout << outcome.outputs(0, 0) << " and " << outcome.outputs(1, 0) << '\n';
    if (outcome.outputs(0, 0) != 3 || outcome.outputs(1, 0) != 6 || outcome.latency != 5ms)
      return 1;
  }
}
