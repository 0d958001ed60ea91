#pragma once

// An engine without relaxed SIMD refuses a whole module that uses it. So the loops that gain from its fused
// multiply-add are a second, tiny module, which lies in the first one's data and shares its memory. It is built from
// kernels/relaxed, and may use no stack and no data.
namespace kernlet::runtime {

void link_relaxed_simd(const char* name, const void* functions, unsigned count);

/// If the engine has relaxed SIMD, this thread's calls through `Functions[i]` go to that module from now on, where it
/// exports `name` followed by i.
template <const auto& Functions>
void prefer_relaxed_simd(const char* name) {
  thread_local bool tried = false;
  if (tried) return;
  tried = true;
  link_relaxed_simd(name, Functions, sizeof(Functions) / sizeof(Functions[0]));
}

}  // namespace kernlet::runtime
