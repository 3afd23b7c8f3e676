#include "codes/recollection.hpp"

#include <algorithm>
#include <tuple>
#include <utility>

#include "numerics/geometry.hpp"
#include "numerics/precision.hpp"

namespace laggard {
namespace {

/// A model is fitted to so many of the newest replies, and predicts from so many of the nearest.
constexpr std::size_t fitted_replies = 128;
constexpr std::size_t nearest_replies = 128;

using Box = std::vector<ColumnRange>;

Box box_of_newest(const Observations& replies) {
  return column_ranges(replies.sites.head(fitted_replies));
}

/// Whether the box around both is over `factor` times as wide as either, in some column. Of very
/// many columns, such as pixels, a few always differ by chance.
bool has_drifted(const Box& before, const Box& now, double factor) {
  std::size_t drifted = 0;
  for (std::size_t c = 0; c < now.size(); ++c) {
    const double both = std::max(before[c].high, now[c].high) - std::min(before[c].low, now[c].low);
    const double least = std::min(before[c].high - before[c].low, now[c].high - now[c].low);
    if (both > factor * least) ++drifted;
  }
  return drifted > (now.size() > 32 ? now.size() / 8 : 0);
}

/// For what every round asks. More replies took longer, and ranked the inputs no better.
Prediction predict_roughly(const KrigingModel& model, const Observations& replies,
                           const Rows& targets) {
  return model.predict(replies.head(512), targets, 16);
}

}  // namespace

struct Recollection::Fit {
  KrigingModel model;
  Box box;
  std::size_t recorded;
  std::shared_ptr<const void> lineage;
};

bool Recollection::suits(std::size_t input_width, std::size_t reply_width) const {
  return replies_.size() > 0 && replies_.sites.width == input_width &&
         replies_.values.width == reply_width;
}

Recollection::Trial Recollection::try_on(const Observations& fresh) const {
  if (!fit_) return {};
  const Observations some = fresh.head(6);
  const Prediction guess = predict_roughly(fit_->model, replies_, some.sites);
  Trial trial;
  const auto count = static_cast<double>(some.size());
  for (std::size_t i = 0; i < some.size(); ++i) {
    trial.error += squared_distance(guess.values.row(i), some.values.row(i)) / count /
                   static_cast<double>(some.values.width);
    trial.estimate += guess.variances[i] / count;
  }
  return trial;
}

Prediction Recollection::predict(Observations fresh, const Rows& targets) const {
  Observations known = std::move(fresh);
  known.append(replies_);
  if (fit_ && !has_drifted(fit_->box, box_of_newest(known), 4))
    return fit_->model.predict(known, targets, nearest_replies);

  known = known.pick(distinct_rows(known.sites).firsts);
  return KrigingModel::validated(known, fitted_replies, nearest_replies)
      .predict(known, targets, nearest_replies);
}

std::vector<double> Recollection::variances_at(const Rows& points) const {
  if (!fit_ || points.width != replies_.sites.width) return {};
  return predict_roughly(fit_->model, replies_, points).variances;
}

Recollection Recollection::with(const Observations& fresh, std::size_t capacity) const {
  const std::size_t input_width = fresh.sites.width;
  const std::size_t reply_width = fresh.values.width;
  const bool continues = suits(input_width, reply_width);
  Rows sites = fresh.sites;
  if (continues) sites.append(replies_.sites);
  std::vector<std::size_t> kept = distinct_rows(sites).firsts;
  kept.resize(std::min(kept.size(), capacity));

  Recollection next;
  if (continues)
    std::tie(next.recorded_, next.lineage_, next.fit_) = std::tie(recorded_, lineage_, fit_);
  next.replies_.sites.width = input_width;
  next.replies_.values.width = reply_width;
  for (const std::size_t i : kept) {
    if (i < fresh.size()) {
      const auto numbers = std::make_shared<double[]>(input_width + reply_width);
      std::ranges::copy(fresh.sites.row(i), numbers.get());
      std::ranges::copy(fresh.values.row(i), numbers.get() + input_width);
      next.storage_.push_back(numbers);
      ++next.recorded_;
    } else {
      next.storage_.push_back(storage_[i - fresh.size()]);
    }
    next.replies_.sites.starts.push_back(next.storage_.back().get());
    next.replies_.values.starts.push_back(next.storage_.back().get() + input_width);
  }
  return next;
}

bool Recollection::needs_fitting() const {
  if (!fit_) return replies_.size() > 0;
  constexpr std::size_t longest_wait = 500;
  return recorded_ - fit_->recorded >= std::min(fit_->recorded / 2 + 1, longest_wait) ||
         has_drifted(fit_->box, box_of_newest(replies_), 2);
}

std::shared_ptr<const Recollection::Fit> Recollection::fit() const {
  return std::make_shared<Fit>(
      Fit{KrigingModel::validated(replies_, fitted_replies, nearest_replies),
          box_of_newest(replies_), recorded_, lineage_});
}

Recollection Recollection::with(std::shared_ptr<const Fit> fit) const {
  Recollection next = *this;
  if (fit->lineage == lineage_) next.fit_ = std::move(fit);
  return next;
}

}  // namespace laggard
