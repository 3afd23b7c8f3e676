// Applies one layer of a network to the rows of an Eigen matrix, on a cluster that loses replies.
#include <iostream>

#include <laggard/codes/letcc.hpp>
#include <laggard/eigen.hpp>
#include <laggard/round/compute.hpp>

int main() {
  const Eigen::MatrixXd weights = Eigen::MatrixXd::Random(3, 5);
  const Eigen::MatrixXd inputs = Eigen::MatrixXd::Random(8, 5);
  const laggard::Function layer =
      laggard::eigen_function([weights](const Eigen::VectorXd& x) -> Eigen::VectorXd {
        return (weights * x).array().tanh();
      });

  laggard::Cluster cluster({.workers = 200,
                            .delay = laggard::parse_delay("exp:5ms"),
                            .faults = {.drop = 0.1},
                            .clock = laggard::Clock::virtual_time});
  const laggard::Letcc code({.points = 8, .workers = 200});
  const auto outcome = laggard::compute(cluster, code, layer, laggard::from_eigen(inputs));

  const Eigen::MatrixXd outputs = laggard::to_eigen(outcome.outputs);
  const Eigen::MatrixXd exact = (inputs * weights.transpose()).array().tanh();
  const double error = (outputs - exact).cwiseAbs().maxCoeff();
  std::cout << outputs << "\nThe largest error is " << error << '\n';
  return error < 1e-2 ? 0 : 1;
}
