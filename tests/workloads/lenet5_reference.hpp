#pragma once

#include <span>
#include <string_view>
#include <vector>

/// LeNet-5 as a textbook has it, in double precision, straight from the bytes of a weights file.
/// It shares neither code nor memory layout with the library's.
std::vector<double> reference_lenet5(std::string_view weights_file, std::span<const double> image);
