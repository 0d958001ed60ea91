#pragma once

namespace kernlet::kernels {

/// What a build can say of itself.
struct BuildKernels {
  const char* name;
  /// False for relaxed SIMD on a processor with no fused multiply-add, where that build would round wrongly.
  bool (*is_exact)();
};

}  // namespace kernlet::kernels
