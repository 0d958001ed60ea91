#pragma once

#include <map>
#include <string>
#include <vector>

#include "base/operator.h"

namespace kernlet::test::golden {

/// The parts of a result by their paths in JavaScript, such as ".indices" or ".0". A number is a float64 scalar.
using Results = std::map<std::string, Tensor>;

Results results_of(Slot result);

/// One recorded call. tests/golden/README.md describes the data.
struct Case {
  std::string title;
  const AnyOperator* op;
  Arguments arguments;
  /// None if the call is refused.
  std::optional<Results> results;
  double tolerance = 0;
};

/// Reads <stem>.json and <stem>.bin, but for the cases that only JavaScript can make.
std::vector<Case> read_cases(const std::string& stem);

/// "paddingMode" for "padding_mode".
std::string camel_case(std::string_view name);

}  // namespace kernlet::test::golden
