#pragma once

#include <kernlet/tensor.h>

#include <cstdint>
#include <span>
#include <vector>

namespace kernlet {

inline constexpr std::int64_t kMaxNpyHeaderBytes = 1 << 20;

/// Reads what `np.save` writes: format versions 1 to 3, in C or Fortran order and either byte order.
/// float16 becomes float32; int8, int16 and uint16 become int32; uint32 and uint64 become int64.
Tensor read_npy(std::span<const std::uint8_t> bytes);

/// The bytes of a .npy file that `np.load` reads.
std::vector<std::uint8_t> write_npy(const Tensor& input);

}  // namespace kernlet
