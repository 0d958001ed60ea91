#pragma once

#include <cstddef>
#include <cstdint>

namespace kernlet::kernels {

/// The conversions that images and masks go through.
struct ConvertKernels {
  void (*bytes_to_floats)(const std::uint8_t* source, float* target, std::ptrdiff_t count);
  void (*floats_to_bytes)(const float* source, std::uint8_t* target, std::ptrdiff_t count);
  void (*floats_to_bools)(const float* source, std::uint8_t* target, std::ptrdiff_t count);
  /// The two may be the same array.
  void (*bytes_to_bools)(const std::uint8_t* source, std::uint8_t* target, std::ptrdiff_t count);
};

}  // namespace kernlet::kernels
