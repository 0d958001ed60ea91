#pragma once

#include <kernlet/tensor.h>

#include <string_view>

#include "io/stored.h"

namespace kernlet::npy {

struct Header {
  /// NumPy's name of the element type, such as "<f4".
  std::string_view descr;
  bool fortran_order = false;
  Shape shape;
};

/// From NumPy's name without a byte order, such as "f4". Empty for a type that cannot be read.
std::optional<Stored> type_of_code(std::string_view code);
std::string_view code_of(DType dtype);

/// Reads the Python dictionary of a .npy file. The result points into `text`.
Header parse_header(std::string_view text);

}  // namespace kernlet::npy
