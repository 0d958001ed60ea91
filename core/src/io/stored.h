#pragma once

#include <span>

#include "base/checks.h"

namespace kernlet {

/// An element type as files hold it.
enum class Stored : std::uint8_t {
  kBool,
  kInt8,
  kUInt8,
  kInt16,
  kUInt16,
  kInt32,
  kUInt32,
  kInt64,
  kUInt64,
  kFloat16,
  kBFloat16,
  kFloat32,
  kFloat64,
  kFloat8E4M3,
  kFloat8E5M2,
  kFloat8E4M3Fnuz,
  kFloat8E5M2Fnuz,
  kFloat8E8M0,
};

std::int64_t stored_size(Stored type);

/// Copies `bytes`, which must fit `shape` exactly and need no alignment, into the narrowest dtype that holds every
/// value: the small integers as int32, uint32 and uint64 as int64, and the small floats as float32.
Tensor read_stored(Stored type, Shape shape, std::span<const std::uint8_t> bytes);

/// Some of a file's elements, as PyTorch's strided tensors pick them. The offset and strides count elements, and are
/// not negative.
struct StoredView {
  Stored type = Stored::kUInt8;
  bool big_endian = false;
  Shape shape;
  Shape strides;
  std::int64_t offset = 0;
};

/// The same for a view, which must lie within `bytes`.
Tensor read_stored(const StoredView& view, std::span<const std::uint8_t> bytes);

/// The strides of elements with no gaps between them.
Shape dense_strides(const Shape& shape, bool fortran_order = false);

}  // namespace kernlet
