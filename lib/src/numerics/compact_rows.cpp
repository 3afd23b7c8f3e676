#include "numerics/compact_rows.hpp"

#include <algorithm>
#include <limits>

namespace laggard {
namespace {

template <class Element>
bool holds(std::span<const double> values) {
  return std::ranges::all_of(values, [](double value) {
    using Limits = std::numeric_limits<Element>;
    return value >= Limits::lowest() && value <= Limits::max() &&
           static_cast<Element>(value) == value;
  });
}

}  // namespace

CompactRows::CompactRows(std::size_t rows, std::size_t cols, std::string_view what,
                         MemoryBudget budget, const ReadRow& read)
    : rows_(rows), cols_(cols) {
  budget = budget.holding(bytes_of(cols, sizeof(double)));
  budget.check(what, 0);
  std::vector<double> row(cols);
  for (std::size_t i = 0; i < rows && element_size() < sizeof(double); ++i) {
    read(i, row);
    if (element_size() == 1 && !holds<std::uint8_t>(row)) values_ = std::vector<float>();
    if (element_size() > 1 && !holds<float>(row)) values_ = std::vector<double>();
  }
  budget.check(what, bytes());

  const auto fill = [&]<class Element>(std::vector<Element>& values) {
    values.resize(rows * cols);
    for (std::size_t i = 0; i < rows; ++i) {
      read(i, row);
      std::ranges::transform(row, values.data() + i * cols,
                             [](double value) { return static_cast<Element>(value); });
    }
  };
  std::visit(fill, values_);
}

std::size_t CompactRows::element_size() const {
  return std::visit([](const auto& values) { return sizeof values.front(); }, values_);
}

double CompactRows::bytes() const {
  return static_cast<double>(rows_) * static_cast<double>(cols_ * element_size());
}

CompactRows CompactRows::pick(std::span<const std::size_t> rows) const {
  const auto copy = [&]<class Element>(const std::vector<Element>& all) -> Storage {
    std::vector<Element> some(rows.size() * cols_);
    for (std::size_t i = 0; i < rows.size(); ++i) {
      std::copy_n(all.data() + rows[i] * cols_, cols_, some.data() + i * cols_);
    }
    return some;
  };
  CompactRows picked;
  picked.rows_ = rows.size();
  picked.cols_ = cols_;
  picked.values_ = std::visit(copy, values_);
  return picked;
}

}  // namespace laggard
