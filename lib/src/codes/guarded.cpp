#include <laggard/codes/guarded.hpp>

#include <algorithm>
#include <utility>

#include "codes/assessing_decoder.hpp"
#include "codes/exactness.hpp"
#include "core/require.hpp"
#include "core/text.hpp"

namespace laggard {
namespace {

class GuardedDecoder final : public AssessingDecoder {
 public:
  GuardedDecoder(std::shared_ptr<const Decoder> decoder, ReplyScreen screen, std::size_t liars)
      : decoder_(std::move(decoder)), screen_(std::move(screen)), liars_(liars) {}

  [[nodiscard]] Assessment assess(std::span<const Reply> replies) const override {
    Screening screening = screen_(replies, liars_);
    std::ranges::sort(screening.suspects);
    std::vector<Reply> trusted(replies.begin(), replies.end());
    std::erase_if(trusted, [&](const Reply& reply) {
      return std::ranges::binary_search(screening.suspects, reply.task);
    });
    require(!trusted.empty(), "a screen must leave at least one reply");

    Assessment assessment = decoder_->assess(trusted);
    withdraw_exactness(assessment, screening.proven);
    if (assessment.advice != Assessment::Advice::wait)
      assessment.advice = screening.settled ? Assessment::Advice::stop : Assessment::Advice::none;
    assessment.suspects = std::move(screening.suspects);
    return assessment;
  }

 private:
  std::shared_ptr<const Decoder> decoder_;
  ReplyScreen screen_;
  std::size_t liars_;
};

/// The fewest replies that can prove every output, which they do if none is false.
std::optional<std::size_t> replies_for_proof(const Encoding& encoding, std::size_t liars) {
  const Quorum& quorum = encoding.quorum;
  if (quorum.originals > 0 && quorum.copy_of.size() == encoding.task_count())
    return quorum.originals * (liars + 1);
  return quorum.replies ? std::optional(*quorum.replies + liars) : std::nullopt;
}

}  // namespace

Guarded::Guarded(std::shared_ptr<const Code> code, std::size_t liars)
    : CodeAdapter(std::move(code)), liars_(liars) {
  require(liars >= 1, "a defence is for 1 liar or more");
  require(liars < (workers() + 1) / 2, "{} of {} could outvote the rest; tolerate fewer than half",
          counted(liars, "liar"), counted(workers(), "task"));
}

Encoding Guarded::encode_batch(MatrixView inputs) const {
  Encoding encoding = inner().encode(inputs);
  require(encoding.screen != nullptr, "this code has no defence against liars");
  encoding.decoder = std::make_shared<GuardedDecoder>(
      std::move(encoding.decoder), std::exchange(encoding.screen, nullptr), liars_);
  // The inner quorum counts on every reply being true, so none of it is kept.
  encoding.quorum = {.replies = replies_for_proof(encoding, liars_), .verify = true};
  return encoding;
}

}  // namespace laggard
