#include <laggard/codes/adapters.hpp>

#include <algorithm>
#include <vector>

#include "codes/sites.hpp"
#include "core/require.hpp"
#include "numerics/geometry.hpp"
#include "numerics/input_space.hpp"

namespace laggard {
namespace {

const Code& checked(const std::shared_ptr<const Code>& code) {
  require(code != nullptr, "there is no code to adapt");
  check_pairwise(code->points());
  return *code;
}

template <class T>
std::vector<T> picked(const std::vector<T>& values, const std::vector<std::size_t>& indices) {
  std::vector<T> out;
  for (std::size_t i = 0; i < values.size(); ++i) out.push_back(values[indices[i]]);
  return out;
}

/// The coordinates of the `chosen` of `rows`, which start with the inputs. Those come for free.
Matrix place(MatrixView inputs, const Rows& rows, const std::vector<std::size_t>& chosen) {
  const InputSpace space(inputs, kriging_emphasis);
  const auto first_task = std::ranges::lower_bound(chosen, inputs.rows());
  const Matrix tasks = space.coordinates(rows.pick({first_task, chosen.end()}));
  Rows places = Rows(space.batch()).pick({chosen.begin(), first_task});
  for (std::size_t i = 0; i < tasks.rows(); ++i) places.starts.push_back(tasks.row(i).data());
  return places.to_matrix();
}

class ReorderingDecoder final : public Decoder {
 public:
  ReorderingDecoder(std::shared_ptr<const Decoder> decoder, const std::vector<std::size_t>& path)
      : decoder_(std::move(decoder)), step_of_(path.size()) {
    for (std::size_t step = 0; step < path.size(); ++step) step_of_[path[step]] = step;
  }

  [[nodiscard]] Decoding decode(std::span<const Reply> replies) const override {
    const Decoding along_path = decoder_->decode(replies);
    return {Rows(along_path.outputs).pick(step_of_).to_matrix(),
            picked(along_path.status, step_of_), picked(along_path.estimated_errors, step_of_)};
  }

 private:
  std::shared_ptr<const Decoder> decoder_;
  std::vector<std::size_t> step_of_;
};

}  // namespace

Ordered::Ordered(std::shared_ptr<const Code> code)
    : Code(checked(code).points(), checked(code).workers()), code_(std::move(code)) {}

Encoding Ordered::encode_batch(MatrixView inputs) const {
  const std::vector<std::size_t> path = short_path(InputSpace(inputs, 0).batch());
  Encoding encoding = code_->encode(Rows(inputs).pick(path).to_matrix());
  encoding.decoder = std::make_shared<ReorderingDecoder>(std::move(encoding.decoder), path);
  return encoding;
}

Kriged::Kriged(std::shared_ptr<const Code> code)
    : Code(checked(code).points(), checked(code).workers()), code_(std::move(code)) {}

Encoding Kriged::encode_batch(MatrixView inputs) const {
  Matrix tasks = code_->encode(inputs).tasks;
  require(tasks.cols() == inputs.cols(), "kriging needs tasks of the same width as the inputs");
  Rows rows(inputs);
  for (std::size_t task = 0; task < tasks.rows(); ++task)
    rows.starts.push_back(tasks.row(task).data());

  const DistinctRows distinct = distinct_rows(rows);
  const auto first_task = distinct.kind_of.begin() + static_cast<std::ptrdiff_t>(inputs.rows());
  Sites sites{place(inputs, rows, distinct.firsts),
              {distinct.kind_of.begin(), first_task},
              {first_task, distinct.kind_of.end()}};
  return decoded_by_kriging(std::move(tasks), std::move(sites));
}

}  // namespace laggard
