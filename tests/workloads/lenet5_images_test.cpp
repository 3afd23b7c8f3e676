#include "workloads/lenet5_images.hpp"

#include <functional>
#include <numeric>

#include "support/catch.hpp"
#include "support/matrices.hpp"

using namespace laggard;

namespace {

using Shape = std::vector<std::size_t>;

/// Prepares black images whose very first and very last pixels are given.
Matrix prepare(const Shape& shape, double first, double last, std::uint64_t max_memory = 1 << 20) {
  const auto width = std::reduce(shape.begin() + 1, shape.end(), 1UL, std::multiplies());
  Array images{Matrix(shape.front(), width), shape};
  images.values.values().front() = first;
  images.values.values().back() = last;
  return lenet5_inputs(images, "x.npy", max_memory);
}

/// Two inputs with those pixels `margin` away from the corners.
Matrix inputs(std::size_t margin, double first, double last) {
  Matrix expected(2, 1024);
  expected(0, 33 * margin) = first;
  expected(1, 1023 - 33 * margin) = last;
  return expected;
}

}  // namespace

TEST_CASE("28x28 images are padded, and scaled if they are raw") {
  const Shape shape =
      GENERATE(Shape{2, 28, 28}, Shape{2, 784}, Shape{2, 1, 28, 28}, Shape{2, 28, 28, 1});
  CHECK(distance(prepare(shape, 51, 255), inputs(2, 0.2, 1)) == 0);
  CHECK(distance(prepare(shape, 0.2, 1), inputs(2, 0.2, 1)) == 0);
}

TEST_CASE("32x32 images stand as they are unless they are raw") {
  const Shape shape = GENERATE(Shape{2, 32, 32}, Shape{2, 1024});
  CHECK(distance(prepare(shape, 51, 255), inputs(0, 0.2, 1)) == 0);
  CHECK(distance(prepare(shape, -0.3, 1.4), inputs(0, -0.3, 1.4)) == 0);
  CHECK(distance(prepare(shape, 2, 0.5), inputs(0, 2, 0.5)) == 0);
}

TEST_CASE("all the images of a file share one scale") {
  CHECK(distance(prepare({2, 784}, 1, 255), inputs(2, 1.0 / 255, 1)) == 0);
  CHECK(distance(prepare({2, 784}, 1, 1), inputs(2, 1, 1)) == 0);
}

TEST_CASE("28x28 images of an unknown scale are refused") {
  CHECK_REFUSED(prepare({2, 784}, -0.42, 2.82), "x.npy has pixels from -0.42 to 2.82");
  CHECK_REFUSED(prepare({2, 784}, 0.5, 255), "scale them to [0, 1]");
  CHECK_REFUSED(prepare({2, 784}, 0, 256), "scale them to [0, 1]");
}

TEST_CASE("images of another shape are refused") {
  CHECK_REFUSED(prepare({2, 785}, 0, 1), "x.npy has shape (2, 785)");
  CHECK_REFUSED(prepare({2, 16, 64}, 0, 1), "shape (2, 16, 64)");
  CHECK_REFUSED(prepare({2, 32, 32, 3}, 0, 1), "shape (2, 32, 32, 3)");
  CHECK_REFUSED(prepare({784}, 0, 1), "shape (784)");
}

TEST_CASE("padded images respect the memory limit") {
  CHECK_REFUSED(prepare({2, 784}, 0, 1, 16'000), "--max-memory");
}
