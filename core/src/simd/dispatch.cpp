#include "simd/dispatch.h"

#include <atomic>

#include "base/checks.h"
#include "simd/kernels/kernels.h"

namespace kernlet {
namespace {

Build best_build() {
#ifdef __x86_64__
  __builtin_cpu_init();
  if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma"))
    return __builtin_cpu_supports("avx512f") ? Build::kAvx512 : Build::kAvx2;
#endif
  return Build::kBaseline;
}

std::atomic<Build>& chosen_build() {
  static std::atomic<Build> build = best_build();
  return build;
}

std::atomic<Variant> forced = Variant::kCount;
std::atomic<bool> forced_was_taken = false;

}  // namespace

Build current_build() { return chosen_build().load(std::memory_order_relaxed); }

std::vector<std::string_view> supported_instruction_sets() {
  std::vector<std::string_view> names{kernels_of<kernels::BuildKernels, Build::kBaseline>().name, "avx2", "avx512"};
  names.resize(static_cast<std::size_t>(best_build()) + 1);
  return names;
}

void use_instruction_set(std::string_view name) {
  const std::vector<std::string_view> names = supported_instruction_sets();
  const auto found = std::ranges::find(names, name);
  if (found == names.end()) throw Error("use_instruction_set", text("this CPU does not run ", name));
  chosen_build() = static_cast<Build>(found - names.begin());
}

std::string_view name_of(Variant variant) {
  static constexpr const char* kNames[] = {
      "fallback",    "conv_gemm",      "conv_direct",       "conv_winograd",
      "conv_linear", "conv_pointwise", "conv_depthwise",    "conv_depthwise_strided",
      "matmul_gemm", "matmul_thin",    "pool_2x2",          "pool_4x4",
      "pool_wide",   "pool_narrow",    "pool_small_planes", "chosen"};
  static_assert(std::size(kNames) == static_cast<std::size_t>(Variant::kCount) + 1);
  return kNames[static_cast<std::size_t>(variant)];
}

bool prefers(Variant variant, bool is_fastest) {
  const Variant wanted = forced.load(std::memory_order_relaxed);
  if (wanted == Variant::kCount) return is_fastest;
  note_variant(variant);
  return wanted == variant;
}

bool uses_kernels() { return !prefers(Variant::kFallback, false); }

void force_variant(Variant variant) {
  forced = variant;
  forced_was_taken = false;
}

void note_variant(Variant variant) {
  if (forced.load(std::memory_order_relaxed) == variant) forced_was_taken = true;
}

bool forced_variant_was_taken() { return forced_was_taken; }

}  // namespace kernlet
