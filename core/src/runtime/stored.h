#pragma once

#include <span>

#include "runtime/call.h"

namespace kernlet::runtime {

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
};

std::int64_t stored_size(Stored type);

/// Copies `bytes`, which must fit `shape` exactly and need no alignment, into the narrowest dtype that holds every
/// value: bool as uint8, the small integers as int32, uint32 and uint64 as int64, and the 16-bit floats as float32.
Tensor read_stored(const Call& call, Stored type, Shape shape, std::span<const std::uint8_t> bytes,
                   bool big_endian = false);

}  // namespace kernlet::runtime
