#pragma once

#include <memory>

#include <laggard/codes/mds.hpp>

#include "codes/exactness.hpp"

namespace laggard {

/// For tasks that are the K inputs, followed by a blend for each row of `weights`.
[[nodiscard]] std::shared_ptr<const Decoder> make_mds_decoder(std::shared_ptr<const Matrix> weights,
                                                              const Conditioning& conditioning,
                                                              Mds::Linearity linearity);

}  // namespace laggard
