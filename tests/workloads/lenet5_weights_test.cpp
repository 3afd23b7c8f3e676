#include "workloads/lenet5_weights.hpp"

#include <string>

#include <laggard/workloads/lenet5.hpp>

#include "support/catch.hpp"

using namespace laggard;
using namespace std::string_literals;

namespace {

/// A ReLU network of zeros whose last bias is 1.5. It is spelt out, so that it stays version 1
/// whatever becomes of the embedded file.
std::string version_1() {
  return "LGLENET5\1\0\0\0\1\0\0\0"s + std::string(4 * 61'705, '\0') + "\0\0\xc0\x3f"s;
}

auto parse(const std::string& bytes) { return parse_lenet5_weights(bytes, "my.weights"); }

auto parse_with(std::size_t offset, const std::string& patch) {
  return parse(version_1().replace(offset, patch.size(), patch));
}

}  // namespace

TEST_CASE("weights of version 1 open") {
  const auto weights = parse(version_1());
  CHECK(weights->activation == Activation::relu);
  CHECK(weights->dense3.biases[9] == 1.5F);
}

TEST_CASE("weights are read from a path") {
  const std::vector<double> grey(Lenet5::input_width, 0.5);
  CHECK(Lenet5(LAGGARD_TESTS_DIR "/../lib/data/lenet5.weights")(grey) == Lenet5()(grey));
  CHECK_REFUSED(Lenet5("absent.weights"), "absent.weights");
}

TEST_CASE("broken weights are refused with the cause") {
  CHECK_REFUSED(parse_with(8, "\2"), "my.weights has format version 2");
  CHECK_REFUSED(parse_with(12, "\2"), "unknown activation 2");
  CHECK_REFUSED(parse_with(20, "\0\0\xc0\x7f"s), "byte 20: a weight is nan");
  CHECK_REFUSED(parse_with(246'836, "\0\0\x80\xff"s), "byte 246836: a weight is -inf");
  CHECK_REFUSED(parse(version_1() + '\0'), "has 246841 bytes");
  for (const std::size_t size : {8, 15, 16, 1000, 246'839}) {
    CHECK_REFUSED(parse(version_1().substr(0, size)), "cut off after " + std::to_string(size));
  }
}

TEST_CASE("other files are not taken for weights") {
  CHECK_REFUSED(parse(""), "not a LeNet-5 weights file");
  CHECK_REFUSED(parse("0.5,0.25\n"), "not a LeNet-5 weights file");
  CHECK_REFUSED(parse("PK\x03\x04 model/data.pkl"), "PyTorch checkpoint");
  CHECK_REFUSED(parse("\x80\x02\x8a\x0a"), "PyTorch checkpoint");
}
