#pragma once

#include <cstddef>
#include <optional>

#include <laggard/round/scheme.hpp>

namespace laggard {

/// A policy that sends each input once, and spends at most `spares` calls of `f` on a second try of
/// the late ones. It does so as soon as that pays for all of them, or else halfway to the deadline.
///
/// With a `backup_cost`, the second half of the tasks are the inputs again, for a cheaper model.
[[nodiscard]] Scheme::PolicyFactory second_try(std::size_t spares,
                                               std::optional<double> backup_cost);

}  // namespace laggard
