#pragma once

#include <span>

#include <laggard/codes/code.hpp>

namespace laggard {

/// The base of a decoder that has advice to give, or to pass on.
class AssessingDecoder : public Decoder {
 public:
  [[nodiscard]] Decoding decode(std::span<const Reply> replies) const final {
    return assess(replies);
  }
  [[nodiscard]] Assessment assess(std::span<const Reply> replies) const override = 0;
};

}  // namespace laggard
