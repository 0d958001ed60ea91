#pragma once

#include <kernlet/tensor.h>

#include <map>
#include <string>

namespace kernlet {

/// The format's own limit.
inline constexpr std::int64_t kMaxSafetensorsHeaderBytes = 100'000'000;

struct Safetensors {
  std::map<std::string, Tensor> tensors;
  std::map<std::string, std::string> metadata;
};

/// Copies the tensors out of a whole .safetensors file. F16, BF16 and the F8 types become float32; I8, I16 and U16
/// int32; U32 and U64 int64.
Safetensors read_safetensors(std::span<const std::uint8_t> bytes);

}  // namespace kernlet
