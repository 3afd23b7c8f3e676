#pragma once

#include <cmath>
#include <functional>
#include <memory>
#include <utility>

#include <laggard/codes/code.hpp>

namespace laggard::simulation {

/// Each task is an input and each output a reply, untouched, so a stray reply shows.
class EchoCode final : public Code {
 public:
  /// The code and its decoders hold `token`. `on_encode` is called in the middle of each encoding.
  EchoCode(
      std::size_t tasks, Quorum quorum, std::shared_ptr<void> token,
      std::function<void()> on_encode = [] {})
      : Code(tasks, tasks),
        quorum_(std::move(quorum)),
        token_(std::move(token)),
        on_encode_(std::move(on_encode)) {}

 private:
  struct Echo final : Decoder {
    Echo(std::size_t count, std::shared_ptr<void> held) : tasks(count), token(std::move(held)) {}

    [[nodiscard]] Decoding decode(std::span<const Reply> replies) const override {
      Decoding decoding{Matrix(tasks, 1, std::nan("")), std::vector(tasks, Status::missing),
                        std::vector(tasks, 1.0)};
      for (const Reply& reply : replies) {
        decoding.outputs(reply.task, 0) = reply.values.front();
        decoding.status[reply.task] = Status::exact;
        decoding.estimated_errors[reply.task] = 0;
      }
      return decoding;
    }

    std::size_t tasks;
    std::shared_ptr<void> token;
  };

  [[nodiscard]] Encoding encode_batch(MatrixView inputs) const override {
    on_encode_();
    return {Matrix(inputs), std::make_shared<Echo>(inputs.rows(), token_), quorum_};
  }

  Quorum quorum_;
  std::shared_ptr<void> token_;
  std::function<void()> on_encode_;
};

/// An input that no other task of any round has.
inline double stamp(std::size_t round, std::size_t task) {
  return static_cast<double>(round * 1000 + task);
}

inline Matrix stamps(std::size_t round, std::size_t tasks) {
  Matrix inputs(tasks, 1);
  for (std::size_t task = 0; task < tasks; ++task) inputs(task, 0) = stamp(round, task);
  return inputs;
}

/// Whether every output that is not missing is its own task's stamp.
inline bool has_own_stamps(const Decoding& decoding, std::size_t round) {
  for (std::size_t task = 0; task < decoding.status.size(); ++task) {
    if (decoding.status[task] == Status::missing) continue;
    if (decoding.outputs(task, 0) != stamp(round, task)) return false;
  }
  return true;
}

}  // namespace laggard::simulation
