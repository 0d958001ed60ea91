#pragma once

#include "ops/conv/kernels/kernels.h"

namespace kernlet::kernels {

/// A 1 x 1 convolution: a matrix product whose results go from the registers straight into the output.
struct PointwiseKernels {
  static constexpr bool kHasAvx512 = true;
  /// The most products that are summed one after another.
  static constexpr std::ptrdiff_t kKC = 256;

  /// A stretch of `count` cells, at least `lanes`, in each of `channels` planes.
  struct Block {
    const float* input;
    /// In NR panels.
    float* packed;
    std::ptrdiff_t channels;
    std::ptrdiff_t count;
    std::ptrdiff_t plane;
  };

  /// Up to `mr` output channels.
  struct Rows {
    /// [channels][mr].
    const float* weights;
    const float* bias;
    float* output;
    std::ptrdiff_t count;
    Bounds bounds;
  };

  std::ptrdiff_t lanes;
  std::ptrdiff_t mr;
  std::ptrdiff_t nr;
  void (*pack)(const Block&);
  void (*multiply)(const Block&, const Rows&);
};

}  // namespace kernlet::kernels
