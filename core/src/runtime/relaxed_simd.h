#pragma once

// An engine without relaxed SIMD refuses a whole module that uses it. So the loops that gain from its fused
// multiply-add or its byte shuffle are a second, tiny module, which lies in the first one's data and shares its memory.
// It is built from kernels/relaxed, and may use no stack and no data.
namespace kernlet::runtime {

void link_relaxed_simd(const char* name, const void* functions, unsigned count);

/// If the engine has relaxed SIMD, this thread's calls through `Functions[i]` go to that module from now on, where it
/// exports `name` followed by i. Older V8 runs out of registers sooner, and prefers an export that ends in "_lean".
template <const auto& Functions>
[[gnu::always_inline]] inline void prefer_relaxed_simd([[maybe_unused]] const char* name) {
#ifdef __wasm__
  thread_local bool tried = false;
  if (tried) return;
  tried = true;
  link_relaxed_simd(name, Functions, sizeof(Functions) / sizeof(Functions[0]));
#endif
}

/// The same for one function, which must be called through the result.
template <auto Function>
[[gnu::always_inline]] inline auto relaxed_simd_or(const char* name) {
  static constexpr decltype(Function) kOnly[] = {Function};
  prefer_relaxed_simd<kOnly>(name);
  // Volatile, or the compiler would call the function directly.
  return *static_cast<const volatile decltype(Function)*>(kOnly);
}

}  // namespace kernlet::runtime
