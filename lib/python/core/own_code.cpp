// A code of which Python supplies some parts, and a built-in code the others.
#include <algorithm>
#include <vector>

#include "codes/assessing_decoder.hpp"
#include "codes/exactness.hpp"
#include "core/finite.hpp"
#include "core/text.hpp"
#include "own_parts.hpp"

namespace laggard::python {
namespace {

/// Copies of replies, a row each, and their tasks.
std::pair<Matrix, std::vector<std::size_t>> gathered(std::span<const Reply> replies) {
  Matrix values = Matrix::uninitialized(replies.size(), replies.front().values.size());
  std::vector<std::size_t> tasks;
  for (const Reply& reply : replies) {
    std::ranges::copy(reply.values, values.row(tasks.size()).begin());
    tasks.push_back(reply.task);
  }
  return {std::move(values), std::move(tasks)};
}

/// What Python's `decode` gives.
struct Decoded {
  explicit Decoded(const py::object& found)
      : outputs(Borrowed(found.attr("rows"))),
        width(found.attr("width").cast<std::size_t>()),
        exact(found.attr("exact").cast<std::vector<bool>>()),
        estimated_errors(found.attr("estimated_errors").cast<std::vector<double>>()),
        suspects(found.attr("suspects").cast<std::vector<std::size_t>>()) {}

  Matrix outputs;
  /// What that of an output should be.
  std::size_t width;
  std::vector<bool> exact;
  std::vector<double> estimated_errors;
  std::vector<std::size_t> suspects;
};

class OwnDecoder final : public AssessingDecoder {
 public:
  OwnDecoder(Shared decode, MatrixView inputs, MatrixView tasks, std::size_t tolerate_liars)
      : decode_(std::move(decode)), inputs_(inputs), tasks_(tasks), liars_(tolerate_liars) {}

  [[nodiscard]] Assessment assess(std::span<const Reply> replies) const override {
    auto [values, arrived] = gathered(replies);
    auto found = call_python(
        decode_, [](const py::object& result) { return Decoded(result); }, std::move(values),
        arrived, Matrix(inputs_), Matrix(tasks_), liars_);
    require(found.outputs.rows() == inputs_.rows() && found.outputs.cols() == found.width,
            "decode returned {} of {}, instead of {} of {}",
            counted(found.outputs.rows(), "output"), counted(found.outputs.cols(), "value"),
            inputs_.rows(), found.width);
    std::vector<Status> status;
    for (std::size_t k = 0; k < inputs_.rows(); ++k) {
      const Status if_answered = found.exact.at(k) ? Status::exact : Status::approximate;
      status.push_back(all_finite(found.outputs.row(k)) ? if_answered : Status::missing);
    }
    return {{std::move(found.outputs), std::move(status), std::move(found.estimated_errors)},
            Assessment::Advice::none,
            std::move(found.suspects)};
  }

 private:
  Shared decode_;
  Matrix inputs_;
  Matrix tasks_;
  std::size_t liars_;
};

/// A built-in decoder for tasks that are not its own encoder's, so that it can promise nothing.
class NeverExact final : public AssessingDecoder {
 public:
  explicit NeverExact(std::shared_ptr<const Decoder> decoder) : decoder_(std::move(decoder)) {}

  [[nodiscard]] Assessment assess(std::span<const Reply> replies) const override {
    Assessment assessment = decoder_->assess(replies);
    withdraw_exactness(assessment);
    return assessment;
  }

 private:
  std::shared_ptr<const Decoder> decoder_;
};

class OwnCode final : public Code {
 public:
  OwnCode(const SchemeOptions& base, OwnMethods methods)
      : Code(base.points, base.workers), own_(std::move(methods)), liars_(base.tolerate_liars) {
    if (!own_.encode || !own_.decode) base_ = description_of(base).make_code(base);
  }

  [[nodiscard]] bool needs_inputs() const override { return base_ && base_->needs_inputs(); }
  [[nodiscard]] TaskLayout layout() const override {
    return base_ ? base_->layout() : Code::layout();
  }
  /// A task that is sent before its group is encoded could not be given its cost.
  [[nodiscard]] bool is_systematic() const override {
    return !own_.encode && !own_.task_costs && base_->is_systematic();
  }
  [[nodiscard]] std::optional<CurveNodes> nodes() const override {
    return base_ ? base_->nodes() : std::nullopt;
  }
  [[nodiscard]] std::size_t liars_tolerated() const override { return liars_; }

 private:
  [[nodiscard]] Encoding encode_batch(MatrixView inputs) const override {
    Encoding encoding = base_ ? base_->encode(inputs) : Encoding();
    if (own_.encode) replace_tasks(encoding, call_for_rows(own_.encode, Matrix(inputs), workers()));
    if (own_.decode)
      encoding.decoder = std::make_shared<OwnDecoder>(own_.decode, inputs, encoding.tasks, liars_);
    // What is enough for the built-in code may not be for this one.
    if (own_.encode || own_.decode || own_.enough) encoding.quorum = {};
    encoding.screen = nullptr;
    if (own_.enough) {
      encoding.quorum.enough = [enough = own_.enough, points = inputs.rows(),
                                tasks = encoding.task_count()](auto arrived) {
        return call_for<bool>(enough, std::vector(arrived.begin(), arrived.end()), points, tasks);
      };
    }
    if (own_.task_costs) {
      encoding.costs =
          call_for<std::vector<double>>(own_.task_costs, Matrix(encoding.tasks), inputs.rows());
    }
    return encoding;
  }

  void replace_tasks(Encoding& encoding, Matrix tasks) const {
    const bool fits =
        own_.decode ? tasks.rows() <= workers() : tasks.rows() == encoding.tasks.rows();
    require(fits, "encode returned {} for {}; give it a parameter `workers`",
            counted(tasks.rows(), "coded input"), counted(workers(), "worker"));
    require(all_finite(tasks.values()), "encode returned NaN or infinity");
    if (!own_.decode && !std::ranges::equal(tasks.values(), encoding.tasks.values()))
      encoding.decoder = std::make_shared<NeverExact>(std::move(encoding.decoder));
    encoding.tasks = std::move(tasks);
  }

  OwnMethods own_;
  std::size_t liars_;
  CodePointer base_;
};

}  // namespace

CodePointer make_own_code(const SchemeOptions& base, const OwnMethods& methods) {
  return std::make_shared<OwnCode>(base, methods);
}

}  // namespace laggard::python
