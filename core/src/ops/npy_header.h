#pragma once

#include <kernlet/tensor.h>

#include <string_view>

#include "runtime/call.h"

namespace kernlet::npy {

inline constexpr runtime::Call kRead("read_npy");

struct Header {
  /// NumPy's name of the element type, such as "<f4".
  std::string_view descr;
  bool fortran_order = false;
  Shape shape;
};

/// Reads the Python dictionary of a .npy file. The result points into `text`.
Header parse_header(std::string_view text);

}  // namespace kernlet::npy
