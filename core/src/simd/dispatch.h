#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "simd/builds.h"

// The one place where kernels are chosen: the build by the processor, and the variant by the operator's shapes.
namespace kernlet {

/// The best that this processor runs, unless a test chose another.
Build current_build();

/// A family's kernels, for this processor.
template <class Kernels>
const Kernels& dispatch() {
#ifdef __x86_64__
  const Build build = current_build();
  if constexpr (requires { Kernels::kHasAvx512; }) {
    if (build == Build::kAvx512) return kernels_of<Kernels, Build::kAvx512>();
  }
  if (build != Build::kBaseline) return kernels_of<Kernels, Build::kAvx2>();
#endif
  return kernels_of<Kernels, Build::kBaseline>();
}

/// The names ("sse2", "avx2", "avx512", "neon", "simd128", "relaxed") of the builds that this processor runs, best
/// last.
std::vector<std::string_view> supported_instruction_sets();

/// For tests and benchmarks. `name` is one of `supported_instruction_sets()`.
void use_instruction_set(std::string_view name);

/// The kernels among which an operator chooses. Those that have only one are vectorised or else take their fallback.
enum class Variant : std::uint8_t {
  /// Plain loops, for any shape and dtype.
  kFallback,
  kConvGemm,
  kConvDirect,
  kConvWinograd,
  kConvLinear,
  kConvPointwise,
  kConvDepthwise,
  kConvDepthwiseStrided,
  kMatmulGemm,
  kMatmulThin,
  kPool2x2,
  kPool4x4,
  kPoolWide,
  kPoolNarrow,
  kPoolSmallPlanes,
  kCount,
};

std::string_view name_of(Variant variant);

/// Whether to use a variant that can do the job. That is `is_fastest`, unless a test has forced one.
bool prefers(Variant variant, bool is_fastest);

/// False if a test has forced the fallback.
bool uses_kernels();

/// For tests: every call takes this variant where it can. kCount gives the choice back to the operators.
void force_variant(Variant variant);

/// Says which variant does the job, where no call of `prefers` has said so.
void note_variant(Variant variant);

/// For tests: whether a call has taken the forced variant since it was forced.
bool forced_variant_was_taken();

}  // namespace kernlet
