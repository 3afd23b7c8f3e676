#include "workloads/expression.hpp"

#include <memory>
#include <numbers>

#include <muParser.h>

#include "core/require.hpp"

namespace laggard {
namespace {

class Evaluator {
 public:
  explicit Evaluator(const std::string& text) : text_(text) {
    parser_.DefineVar("x", &x_);
    parser_.DefineConst("pi", std::numbers::pi);
    parser_.DefineConst("e", std::numbers::e);
    parser_.SetExpr(text);
    parser_.Eval();  // the first evaluation parses
    require(parser_.GetNumResults() == 1,
            "the expression '{}' has several values; a decimal mark is a point", text);
  }
  Evaluator(const Evaluator&) = delete;
  Evaluator& operator=(const Evaluator&) = delete;

  [[nodiscard]] const std::string& text() const { return text_; }

  double operator()(double x) {
    x_ = x;
    return parser_.Eval();
  }

 private:
  std::string text_;
  double x_ = 0;
  mu::Parser parser_;
};

/// A parser has state, so each thread keeps its own.
Evaluator& evaluator_of(const std::string& text) {
  thread_local std::unique_ptr<Evaluator> evaluator;
  if (!evaluator || evaluator->text() != text) evaluator = std::make_unique<Evaluator>(text);
  return *evaluator;
}

}  // namespace

Function parse_expression(const std::string& text) {
  try {
    evaluator_of(text);
  } catch (const mu::Parser::exception_type& error) {
    refuse("the expression '{}' in x cannot be read: {}", text, error.GetMsg());
  }
  return [text](double x) { return evaluator_of(text)(x); };
}

}  // namespace laggard
