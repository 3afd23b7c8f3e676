#pragma once

#include <string>
#include <string_view>

#include <fmt/format.h>

#include "io/array.hpp"

/// A matrix as "1 2; nan 4", so that a test can state one in a line, gaps and all.
inline std::string show(laggard::MatrixView values) {
  std::string text;
  for (std::size_t i = 0; i < values.rows(); ++i) {
    for (std::size_t j = 0; j < values.cols(); ++j) {
      text += fmt::format("{}{:.12g}", j > 0 ? " " : i > 0 ? "; " : "", values(i, j));
    }
  }
  return text;
}

/// What a file "f" of these bytes reads as.
inline std::string contents(std::string_view bytes, laggard::Gaps gaps = laggard::Gaps::none) {
  return show(laggard::parse_array(bytes, "f", {.gaps = gaps}).values);
}
