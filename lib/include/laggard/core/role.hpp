#pragma once

#include <cstdint>

namespace laggard {

/// Which function a task is for.
enum class Role : std::uint8_t {
  /// The round's `f`.
  main,
  /// A second model that spare workers run: a cheaper one, or a parity model.
  helper,
};

}  // namespace laggard
