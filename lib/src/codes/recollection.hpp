#pragma once

#include <cstddef>
#include <memory>
#include <vector>

#include "numerics/kriging.hpp"

namespace laggard {

/// The replies of earlier rounds, and a kriging model that was fitted to them at some point. It is
/// immutable, and its successors share its numbers.
class Recollection {
 public:
  struct Fit;

  /// The newest first.
  [[nodiscard]] const Observations& replies() const { return replies_; }
  /// Whether it has replies, and these are their widths.
  [[nodiscard]] bool suits(std::size_t input_width, std::size_t reply_width) const;

  /// How a few of a round's replies would have been predicted from the remembered ones alone.
  struct Trial {
    double error = 0;
    double estimate = 0;
  };
  [[nodiscard]] Trial try_on(const Observations& fresh) const;

  /// Predicts from this round's replies and the remembered ones.
  [[nodiscard]] Prediction predict(Observations fresh, const Rows& targets) const;

  /// For each point, roughly the variance of its prediction if its own reply were lost. It is empty
  /// if the remembered replies cannot tell.
  [[nodiscard]] std::vector<double> variances_at(const Rows& points) const;

  /// A successor with copies of `fresh` in front, and no more than `capacity` replies.
  [[nodiscard]] Recollection with(const Observations& fresh, std::size_t capacity) const;

  /// Whether enough has changed since the last fit to pay for another.
  [[nodiscard]] bool needs_fitting() const;
  /// This takes as long as some hundred predictions do.
  [[nodiscard]] std::shared_ptr<const Fit> fit() const;
  /// A successor that uses `fit`, unless that is for replies which have since been forgotten.
  [[nodiscard]] Recollection with(std::shared_ptr<const Fit> fit) const;

 private:
  /// A task followed by its reply, for each row of `replies_`.
  std::vector<std::shared_ptr<const double[]>> storage_;
  Observations replies_;
  /// How many replies were ever recorded.
  std::size_t recorded_ = 0;
  /// The same for all successors, until they start afresh.
  std::shared_ptr<const void> lineage_ = std::make_shared<char>();
  std::shared_ptr<const Fit> fit_;
};

}  // namespace laggard
