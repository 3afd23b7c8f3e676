// The table of schemes, in the order in which help lists them. A new scheme needs a function that
// describes it, and a row here.
#include <array>

#include "round/schemes.hpp"
#include "round/schemes/automatic.hpp"
#include "round/schemes/copies.hpp"
#include "round/schemes/curves.hpp"

namespace laggard {

std::span<const SchemeDescription> built_in_schemes() {
  static const std::array table{
      schemes::uncoded(),    // The inputs themselves.
      schemes::replicate(),  // Copies, sent at once.
      schemes::hedged(),     // Copies, sent when a reply is late.
      schemes::bacc(),       // Berrut's rational curve.
      schemes::letcc(),      // Cubic smoothing splines.
      schemes::kriging(),    // Copies, and a prediction for what is missing.
      schemes::spline(),     // A spline of degree 7.
      schemes::lagrange(),   // Exact for a polynomial f.
      schemes::automatic(),  // Whichever does best in a pilot.
  };
  return table;
}

}  // namespace laggard
