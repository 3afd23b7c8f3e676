// Codes made of other codes. They combine: Kriged(Ordered(Letcc(...))).
#pragma once

#include <concepts>
#include <memory>
#include <utility>

#include <laggard/codes/code.hpp>

namespace laggard {

/// Encodes each batch along a short path through input space, and undoes the order afterwards. A
/// curve code's curve gets shorter, and `f` along it smoother.
class Ordered final : public Code {
 public:
  explicit Ordered(std::shared_ptr<const Code> code);
  template <std::derived_from<Code> SomeCode>
  explicit Ordered(SomeCode code) : Ordered(std::make_shared<const SomeCode>(std::move(code))) {}

  [[nodiscard]] bool needs_inputs() const override { return true; }

 private:
  [[nodiscard]] Encoding encode_batch(MatrixView inputs) const override;

  std::shared_ptr<const Code> code_;
};

/// Keeps a code's tasks, and decodes as Kriging does: from the coded inputs to the replies.
class Kriged final : public Code {
 public:
  explicit Kriged(std::shared_ptr<const Code> code);
  template <std::derived_from<Code> SomeCode>
  explicit Kriged(SomeCode code) : Kriged(std::make_shared<const SomeCode>(std::move(code))) {}

  [[nodiscard]] bool needs_inputs() const override { return true; }

 private:
  [[nodiscard]] Encoding encode_batch(MatrixView inputs) const override;

  std::shared_ptr<const Code> code_;
};

}  // namespace laggard
