#include "kernels/convolution_block.h"
#include "runtime/relaxed_simd.h"

namespace kernlet::kernels::KERNLET_TARGET {
namespace {

// Called through a table so that they stay apart: each needs every register, and V8 optimises a function only
// between calls of it.
constexpr MultiplyBlock* kByRows[] = {multiply_block<1>, multiply_block<2>, multiply_block<3>, multiply_block<4>};

}  // namespace

void multiply(const ConvProduct& job) {
  runtime::prefer_relaxed_simd<kByRows>("block");
  for (ptrdiff_t run = 0, count = 0; run < job.run_count; run += count) {
    const ptrdiff_t left = job.run_count - run;
    count = left <= kRunsAtOnce + 1 ? left : kRunsAtOnce;
    const float* weights = job.weights;
    for (const ConvBlock* block = job.blocks; block != job.blocks + job.block_count; ++block) {
      kByRows[block->rows - 1](job, *block, weights, job.runs + run, count);
      weights += block->rows * block->taps * job.channels;
    }
  }
}

}  // namespace kernlet::kernels::KERNLET_TARGET
