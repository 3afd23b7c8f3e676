#pragma once

#include <laggard/core/duration.hpp>
#include <laggard/round/scheme.hpp>

namespace laggard {

/// A policy that sends each task once, and one backup copy of each that has no reply `after` that
/// long, or has failed. Backups go to idle workers far from the first. Plain hedging is
///
///     Scheme(Replication({.points = 20, .workers = 100, .copies = 1}), hedge(10ms))
[[nodiscard]] Scheme::PolicyFactory hedge(Duration after);

}  // namespace laggard
