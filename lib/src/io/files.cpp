#include <laggard/io/files.hpp>

#include "io/array.hpp"
#include "io/array_writer.hpp"

namespace laggard {

Matrix read_matrix(const std::filesystem::path& path) { return read_array(path).values; }

void write_matrix(const std::filesystem::path& path, MatrixView values) {
  OutputFile file(path);
  write_array(file, values);
  file.commit();
}

}  // namespace laggard
