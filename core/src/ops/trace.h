#pragma once

#include <kernlet/trace.h>

#include "base/operator.h"

// What the families' trace.cpp files share.
namespace kernlet::trace {

inline double element(const Tensor& tensor, std::int64_t index) { return element_of(tensor, index).real(); }

/// The element of a result that a trace is about.
inline double traced_element(const Tensor& output, std::int64_t index) {
  require_values(output);
  require(index >= 0 && index < output.numel(), "expected an index below ", output.numel(), " for a result of shape ",
          output.sizes(), ", got ", index);
  return element(output, index);
}

}  // namespace kernlet::trace
