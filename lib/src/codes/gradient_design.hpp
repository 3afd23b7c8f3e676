// What sets one gradient code apart from another.
#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <span>
#include <vector>

#include <laggard/codes/gradient.hpp>

namespace laggard {

/// Each vector is cut into m pieces. A worker's message is the sum, over its subsets and their
/// pieces, of a coefficient times that piece.
struct GradientDesign {
  struct Subset {
    std::vector<std::size_t> holders;
    /// A row per piece, and a column per holder.
    Matrix coefficients;
  };

  std::size_t workers = 0;
  std::size_t pieces = 0;
  std::vector<Subset> subsets;
  /// Weights that combine the messages of the `arrived` workers, in increasing order, into the sum:
  /// a row per piece. Nothing if they are too few for this construction to try.
  std::function<std::optional<Matrix>(std::span<const std::size_t> arrived)> weights;
};

/// The options with their defaults filled in. Throws InputError unless they are feasible.
[[nodiscard]] GradientCode::Options feasible(GradientCode::Options options);

/// How many workers hold each subset: s + m, or more if the load leaves room.
[[nodiscard]] std::size_t holder_count(const GradientCode::Options& options);

/// Neighbours on a ring. With k = n, worker j holds subsets j to j + d - 1.
[[nodiscard]] std::vector<std::size_t> ring_holders(const GradientCode::Options& options,
                                                    std::size_t subset);

// These take feasible options.
[[nodiscard]] GradientDesign stable_design(const GradientCode::Options& options);
[[nodiscard]] GradientDesign vandermonde_design(const GradientCode::Options& options);
[[nodiscard]] GradientDesign fractional_design(const GradientCode::Options& options);

}  // namespace laggard
