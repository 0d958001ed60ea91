#pragma once

#include "kernels/convolution.h"

// An engine without relaxed SIMD refuses a whole module that uses it. So the convolution's loops that gain from its
// fused multiply-add are a second, tiny module, which lies in the first one's data and shares its memory.
namespace kernlet::runtime {

/// If the engine has relaxed SIMD, makes this thread's calls through these two pointers go to that module.
void prefer_relaxed_simd(kernels::MultiplyBlock* three_rows, kernels::MultiplyBlock* four_rows);

}  // namespace kernlet::runtime
