#pragma once

#include <kernlet/tensor.h>

#include <array>
#include <memory>

namespace kernlet::test {

enum class Placement : std::uint8_t {
  /// Off any vector boundary, in a heap block that ends with it: AddressSanitizer sees a read past the end.
  kUnaligned,
  /// Read-only, against a page that faults. This also catches gathers and masked loads, which sanitizers do not see.
  kBeforeGuardPage,
  kAfterGuardPage,
};
#ifdef __EMSCRIPTEN__
inline constexpr std::array kPlacements{Placement::kUnaligned};  // No page of a WebAssembly memory can fault.
#else
inline constexpr std::array kPlacements{Placement::kUnaligned, Placement::kBeforeGuardPage, Placement::kAfterGuardPage};
#endif

/// A copy of a tensor in memory that Kernlet does not own, wrapped by `from_blob`.
struct Borrowed {
  Borrowed(const Tensor& source, Placement placement);

  std::shared_ptr<void> memory;
  Tensor tensor;
};

}  // namespace kernlet::test
