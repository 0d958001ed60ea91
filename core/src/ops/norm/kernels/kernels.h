#pragma once

#include <cstddef>

namespace kernlet::kernels {

/// output = ((input - centre) * scale + shift) * weight + bias. Those two have a value for each element, or are null.
template <class T>
struct NormRow {
  const T* input;
  T* output;
  std::ptrdiff_t count;
  T centre;
  T scale;
  T shift;
  const T* weight;
  const T* bias;
};

struct NormKernels {
  void (*normalise)(const NormRow<float>&);
};

}  // namespace kernlet::kernels
