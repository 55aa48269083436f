#pragma once

#include "grader/problems/problem.hpp"

namespace pmpp {

/// A reference's sum, which keeps what its tolerance depends on.
struct TermSum {
  double value = 0;
  double magnitude = 0;
  double terms = 0;

  void add(double term) {
    value += term;
    magnitude += std::abs(term);
    ++terms;
  }
  /// `term_error` is the relative error that each term may have beyond one rounding.
  Expected expected(double term_error = 0) const {
    return {value, sum_tolerance(terms, magnitude) + term_error * magnitude};
  }
};

}  // namespace pmpp
