// The curves by other methods than the library's.
#pragma once

#include <span>

#include <laggard/core/matrix.hpp>

/// Boost.Math's barycentric rational interpolant of order 0. It needs two knots or more.
laggard::Matrix boost_berrut(std::span<const double> knots, laggard::MatrixView values,
                             std::span<const double> points);

/// Reinsch's pentadiagonal system for the second derivatives, solved with 100 digits.
laggard::Matrix reinsch_spline(std::span<const double> knots, laggard::MatrixView values,
                               double lambda, std::span<const double> points);
