#pragma once

#include <cstddef>
#include <numeric>
#include <vector>

#include <laggard/codes/code.hpp>

/// 0 to `count` - 1.
inline std::vector<std::size_t> first(std::size_t count) {
  std::vector<std::size_t> all(count);
  std::iota(all.begin(), all.end(), 0);
  return all;
}

/// `f` of each entry of the given rows.
template <class F>
laggard::Matrix apply_to_rows(const F& f, laggard::MatrixView matrix,
                              const std::vector<std::size_t>& rows) {
  laggard::Matrix out(rows.size(), matrix.cols());
  for (std::size_t i = 0; i < rows.size(); ++i) {
    for (std::size_t c = 0; c < matrix.cols(); ++c) out(i, c) = f(matrix(rows[i], c));
  }
  return out;
}

/// A round without a runtime: only the workers in `arrived` reply.
template <class F>
laggard::Decoding round_trip(const laggard::Code& code, const F& f, laggard::MatrixView inputs,
                             const std::vector<std::size_t>& arrived) {
  const laggard::Encoding encoding = code.encode(inputs);
  return encoding.decode(apply_to_rows(f, encoding.tasks, arrived), arrived);
}
