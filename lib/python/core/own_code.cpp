// A code of which Python supplies the encoder, the decoder or both.
#include <algorithm>
#include <cmath>
#include <vector>

#include <laggard/codes/adapters.hpp>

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

/// A built-in decoder for tasks that are not its own encoder's, so that it can promise nothing.
class NeverExact final : public Decoder {
 public:
  explicit NeverExact(std::shared_ptr<const Decoder> decoder) : decoder_(std::move(decoder)) {}

  [[nodiscard]] Decoding decode(std::span<const Reply> replies) const override {
    Decoding decoding = decoder_->decode(replies);
    std::vector<double>& errors = decoding.estimated_errors;
    const bool estimates_some = std::ranges::count(decoding.status, Status::approximate) > 0;
    const double worst = estimates_some && !errors.empty() ? std::ranges::max(errors) : HUGE_VAL;
    for (std::size_t k = 0; k < decoding.status.size(); ++k) {
      if (decoding.status[k] != Status::exact) continue;
      decoding.status[k] = Status::approximate;
      if (!errors.empty()) errors[k] = worst;
    }
    return decoding;
  }

 private:
  std::shared_ptr<const Decoder> decoder_;
};

class OwnCode final : public Code {
 public:
  OwnCode(const SchemeOptions& base, Shared encode, Shared decode)
      : Code(base.points, base.workers), encode_(std::move(encode)), decode_(std::move(decode)) {
    if (!encode_ || !decode_) base_ = description_of(base).make_code(base);
  }

  [[nodiscard]] bool needs_inputs() const override { return base_ && base_->needs_inputs(); }
  [[nodiscard]] TaskLayout layout() const override {
    return base_ ? base_->layout() : Code::layout();
  }

 private:
  [[nodiscard]] Encoding encode_batch(MatrixView inputs) const override {
    Encoding encoding = base_ ? base_->encode(inputs) : Encoding();
    if (encode_) {
      Matrix tasks = call_for_rows(encode_, Matrix(inputs), workers());
      const bool fits = decode_ ? tasks.rows() <= workers() : tasks.rows() == encoding.tasks.rows();
      require(fits, "encode returned {} for {}; give it a parameter `workers`",
              counted(tasks.rows(), "coded input"), counted(workers(), "worker"));
      require(all_finite(tasks.values()), "encode returned NaN or infinity");
      if (!decode_ && !std::ranges::equal(tasks.values(), encoding.tasks.values())) {
        encoding.decoder = std::make_shared<NeverExact>(std::move(encoding.decoder));
      }
      encoding.tasks = std::move(tasks);
    }
    if (decode_) encoding.decoder = std::make_shared<OwnDecoder>(decode_, inputs, encoding.tasks);
    // What is enough for the built-in code may not be for this one.
    encoding.quorum = {};
    return encoding;
  }

  Shared encode_;
  Shared decode_;
  std::shared_ptr<const Code> base_;
};

/// A built-in scheme with some options fixed.
SchemeDescription with_fixed_options(Keywords keywords) {
  SchemeDescription scheme = description_of(to_settings(keywords));
  keywords.erase("scheme");
  scheme.fixed_options = std::move(keywords);
  scheme.variants = nullptr;
  return scheme;
}

/// The base's order, placement and decoder wrap the whole code, and not the base alone. So the
/// Python methods and the base's always agree on which task is which.
SchemeDescription written_in_python(const Keywords& keywords, const py::object& encode,
                                    const py::object& decode) {
  const auto or_null = [](const py::object& f) { return f.is_none() ? nullptr : share(f); };
  const SchemeOptions base = to_settings(keywords);
  SchemeDescription scheme{.options = balancing_and<>()};
  scheme.make_code = [base, encode = or_null(encode),
                      decode = or_null(decode)](const SchemeOptions& options) -> CodePointer {
    SchemeOptions sized = base;
    sized.points = options.points;
    sized.workers = options.task_count();
    sized.input_rounding = options.input_rounding;
    CodePointer code = std::make_shared<OwnCode>(sized, encode, decode);
    // A base that needs the inputs decodes by kriging, which must know the real tasks.
    if (!decode && code->needs_inputs()) code = std::make_shared<Kriged>(code);
    return code;
  };
  if (!encode.is_none() && !decode.is_none()) return scheme;
  scheme.layout = description_of(base).layout;
  if (decode.is_none() && base.decoder != DecoderKind::own &&
      takes<&SchemeOptions::decoder>(base)) {
    scheme.options.push_back(field_id<&SchemeOptions::decoder>);
  }
  if (decode.is_none() && takes<&SchemeOptions::remember>(base))
    scheme.options.push_back(field_id<&SchemeOptions::remember>);
  scheme.fixed_options = with_fixed_options(keywords).fixed_options;
  return scheme;
}

}  // namespace

void add_own_schemes(SchemeOptions& options, const OwnSchemes& schemes) {
  for (const auto& [name, parts] : schemes) {
    const auto& [keywords, encode, decode] = parts;
    SchemeDescription scheme = encode.is_none() && decode.is_none()
                                   ? with_fixed_options(keywords)
                                   : written_in_python(keywords, encode, decode);
    scheme.name = name;
    // The planner always tries it, after the built-in schemes.
    scheme.preference = -1;
    scheme.suits_exact_goals = true;
    options.own_schemes[name] = std::make_shared<const SchemeDescription>(std::move(scheme));
  }
}

}  // namespace laggard::python
