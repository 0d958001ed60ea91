#pragma once

#include "kernels/convolution.h"
#include "kernels/elementwise.h"
#include "kernels/gradients.h"
#include "kernels/max_pool.h"
#include "kernels/poisson.h"
#include "kernels/recode.h"
#include "kernels/resample.h"
#include "kernels/sample.h"

// Kernels take plain structs, and neither allocate nor throw. Each file here is compiled once for each instruction
// set, so none may use a standard container or a shared inline function: the linker could keep its AVX2 body for all.
namespace kernlet::kernels {

struct Table {
  const char* name;
  const ConvolutionKernels* convolution;
  const ElementwiseKernels* elementwise;
  const GradientKernels* gradients;
  const MaxPoolKernels* max_pool;
  const PoissonKernels* poisson;
  const RecodeKernels* recode;
  const ResampleKernels* resample;
  const SampleKernels* sample;
};

// clang-format off
namespace sse2 { extern const Table kTable; }
namespace avx2 { extern const Table kTable; }
namespace avx512 { void multiply(const ConvProduct& job); }
namespace avx512 { void multiply_into(const DirectBox* boxes, int box_count, int phase_count, float bias); }
namespace neon { extern const Table kTable; }
namespace simd128 { extern const Table kTable; }
// clang-format on

}  // namespace kernlet::kernels
