#pragma once

#include <kernlet/tensor.h>

namespace kernlet::runtime {

/// Converts `count` elements of `source`, from `first` on, as Tensor::to does. The two dtypes differ.
void convert_elements(const Tensor& source, std::int64_t first, std::int64_t count, void* target, DType dtype);

}  // namespace kernlet::runtime
