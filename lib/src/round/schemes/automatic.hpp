#pragma once

#include "core/require.hpp"
#include "round/scheme_description.hpp"

namespace laggard::schemes {

[[nodiscard]] inline SchemeDescription automatic() {
  return {
      .name = "auto",
      .options = field_ids<&SchemeOptions::degree>(),
      .make_code = [](const SchemeOptions&) -> std::shared_ptr<const Code> {
        refuse("auto picks a scheme by trying them on f, so it needs a run; name a scheme here");
      },
      .needs_pilot = true};
}

}  // namespace laggard::schemes
