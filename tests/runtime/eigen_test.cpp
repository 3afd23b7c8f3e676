#include <laggard/eigen.hpp>

#include "support/catch.hpp"

using namespace laggard;

TEST_CASE("Eigen matrices convert row for row, in any storage order and type") {
  const Eigen::Matrix<float, 2, 3> columns{{1, 2, 3}, {4, 5, 6}};
  Matrix matrix = from_eigen(columns);
  CHECK(std::ranges::equal(matrix.values(), std::vector{1.0, 2.0, 3.0, 4.0, 5.0, 6.0}));
  CHECK(from_eigen(columns.transpose().array() * 2)(2, 0) == 6);
  CHECK(from_eigen(Eigen::Vector3d(7, 8, 9)).rows() == 3);
  as_eigen(matrix)(0, 1) = -2;
  CHECK(matrix(0, 1) == -2);
  CHECK(to_eigen(matrix)(1, 0) == 4);
}

TEST_CASE("a function of Eigen vectors may return a number, an expression or a matrix") {
  const std::vector<double> input{3, 4};
  const Task task{.input = input};
  CHECK(eigen_function([](const auto& x) { return x.norm(); })(task) == std::vector{5.0});
  CHECK(eigen_function([](const Eigen::VectorXd& x) { return x.array().square(); })(task) ==
        std::vector{9.0, 16.0});
  const auto outer = [](const Eigen::VectorXd& x) -> Eigen::MatrixXd {
    return x * Eigen::RowVector2d(1, 10);
  };
  CHECK(eigen_function(outer)(task) == std::vector{3.0, 30.0, 4.0, 40.0});
}
