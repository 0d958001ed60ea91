#include "multiply_add.h"

#include <cstdint>

namespace {

// The widest vectors that Kernlet's kernels use on this target.
#if defined(__AVX512F__)
constexpr int kLanes = 16;
#elif defined(__AVX2__)
constexpr int kLanes = 8;
#else
constexpr int kLanes = 4;
#endif
using Vector = float __attribute__((vector_size(kLanes * sizeof(float))));

// Enough independent chains to hide the latency, and few enough to stay in registers.
#ifdef __aarch64__
constexpr int kChains = 24;
#else
constexpr int kChains = 12;
#endif

Vector step(Vector chain, Vector factors) {
#ifdef __wasm_relaxed_simd__
  // Fused, as in Kernlet's convolutions. Where additions share the multipliers' ports, that doubles the peak.
  return __builtin_wasm_relaxed_madd_f32x4(factors, factors, chain);
#else
  return chain * factors + factors;
#endif
}

}  // namespace

float multiply_add(double flops, float factor) {
  const Vector factors = Vector{} + factor;
  Vector chains[kChains];
  for (int chain = 0; chain < kChains; ++chain) chains[chain] = factors + static_cast<float>(chain);
  for (auto steps = static_cast<std::int32_t>(flops / (2 * kLanes * kChains)); steps > 0; --steps) {
    for (Vector& chain : chains) chain = step(chain, factors);
  }
  Vector sums{};
  for (const Vector& chain : chains) sums += chain;
  float total = 0;
  for (int lane = 0; lane < kLanes; ++lane) total += sums[lane];
  return total;
}
