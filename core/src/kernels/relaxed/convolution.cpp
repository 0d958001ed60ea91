// Part of the module that runtime/relaxed_simd.h describes.
#include "kernels/convolution_block.h"

namespace kernlet::kernels::KERNLET_TARGET {

[[clang::export_name("block2"), gnu::flatten]] void multiply_three_rows(const ConvProduct& job, const ConvBlock& block,
                                                                        const float* weights, const std::int32_t* runs,
                                                                        ptrdiff_t count) {
  multiply_block<3>(job, block, weights, runs, count);
}

[[clang::export_name("block3"), gnu::flatten]] void multiply_four_rows(const ConvProduct& job, const ConvBlock& block,
                                                                       const float* weights, const std::int32_t* runs,
                                                                       ptrdiff_t count) {
  multiply_block<4>(job, block, weights, runs, count);
}

}  // namespace kernlet::kernels::KERNLET_TARGET
