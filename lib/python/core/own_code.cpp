// A code of which Python supplies the encoder, the decoder or both.
#include <algorithm>
#include <optional>
#include <vector>

#include "bindings.hpp"
#include "core/finite.hpp"
#include "core/require.hpp"
#include "core/text.hpp"

namespace laggard::python {
namespace {

class OwnDecoder final : public Decoder {
 public:
  OwnDecoder(Shared decode, MatrixView inputs, MatrixView tasks)
      : decode_(std::move(decode)), inputs_(inputs), tasks_(tasks) {}

  [[nodiscard]] Decoding decode(std::span<const Reply> replies) const override {
    Matrix values = Matrix::uninitialized(replies.size(), replies.front().values.size());
    std::vector<std::size_t> arrived;
    for (const Reply& reply : replies) {
      std::ranges::copy(reply.values, values.row(arrived.size()).begin());
      arrived.push_back(reply.task);
    }
    const std::size_t width = values.cols();
    Decoding decoding{
        call_for_rows(decode_, std::move(values), arrived, Matrix(inputs_), Matrix(tasks_))};
    require(decoding.outputs.rows() == inputs_.rows() && decoding.outputs.cols() == width,
            "decode returned {} of {}, instead of {} of {}",
            counted(decoding.outputs.rows(), "output"), counted(decoding.outputs.cols(), "value"),
            inputs_.rows(), width);
    for (std::size_t k = 0; k < inputs_.rows(); ++k) {
      decoding.status.push_back(all_finite(decoding.outputs.row(k)) ? Status::approximate
                                                                    : Status::missing);
    }
    return decoding;
  }

 private:
  Shared decode_;
  Matrix inputs_;
  Matrix tasks_;
};

class OwnCode final : public Code {
 public:
  OwnCode(const SchemeOptions& base, Shared encode, Shared decode)
      : Code(base.points, base.workers), encode_(std::move(encode)), decode_(std::move(decode)) {
    if (!encode_ || !decode_) base_ = make_scheme(base);
  }

  [[nodiscard]] bool needs_inputs() const override { return base_ && base_->code().needs_inputs(); }

 private:
  [[nodiscard]] Encoding encode_batch(MatrixView inputs) const override {
    Encoding encoding = base_ ? base_->code().encode(inputs) : Encoding();
    if (encode_) {
      Matrix tasks = call_for_rows(encode_, Matrix(inputs), workers());
      const bool fits = decode_ ? tasks.rows() <= workers() : tasks.rows() == encoding.tasks.rows();
      require(fits, "encode returned {} for {}; give it a parameter `workers`",
              counted(tasks.rows(), "coded input"), counted(workers(), "worker"));
      require(all_finite(tasks.values()), "encode returned NaN or infinity");
      encoding.tasks = std::move(tasks);
    }
    if (decode_) encoding.decoder = std::make_shared<OwnDecoder>(decode_, inputs, encoding.tasks);
    // What is enough for the built-in code may not be for this one.
    if (encode_ || decode_) encoding.quorum = {};
    return encoding;
  }

  Shared encode_;
  Shared decode_;
  std::optional<Scheme> base_;
};

}  // namespace

void add_own_schemes(SchemeOptions& options, const OwnSchemes& schemes) {
  const auto or_null = [](const py::object& f) { return f.is_none() ? nullptr : share(f); };
  for (const auto& [name, parts] : schemes) {
    options.own_codes[name] = [base = SchemeOptions(to_settings(std::get<0>(parts))),
                               encode = or_null(std::get<1>(parts)),
                               decode = or_null(std::get<2>(parts))](std::size_t points,
                                                                     std::size_t tasks) {
      SchemeOptions sized = base;
      sized.points = points;
      sized.workers = tasks;
      return std::make_shared<OwnCode>(sized, encode, decode);
    };
  }
}

}  // namespace laggard::python
