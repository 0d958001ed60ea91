#pragma once

#include "ops/conv/kernels/kernels.h"

namespace kernlet::kernels {

/// A convolution of each channel on its own. Several small planes lie side by side in scratch whose pitch is a
/// constant, so the rows of a tile need no addresses of their own.
struct DepthwiseKernels {
  static constexpr bool kHasAvx512 = true;
  /// An odd number of cache lines.
  static constexpr std::ptrdiff_t kPitch = 336;
  /// How far a vector may run on past a row.
  static constexpr std::ptrdiff_t kMostLanes = 16;
  /// A tile is one vector wide. Most models' planes are a multiple of this high.
  static constexpr int kTileRows = 7;
  static constexpr int kMostTapsAtOnce = 3;

  /// Taps that read cells below each other, and so share their loads.
  struct Taps {
    std::int32_t count;
    std::int32_t offset;
    std::int32_t weights[kMostTapsAtOnce];
  };

  struct Block {
    const float* packed;
    /// From one channel to the next in the scratch, in the weights and in the output.
    std::ptrdiff_t packed_step;
    std::ptrdiff_t kernel;
    std::ptrdiff_t plane;
    const Taps* taps;
    std::ptrdiff_t tap_groups;
    const float* weights;
    /// May be null.
    const float* bias;
    float* output;
    std::ptrdiff_t channels;
    std::ptrdiff_t rows;
    std::ptrdiff_t columns;
    std::ptrdiff_t pitch;
    Bounds bounds;
  };

  void (*multiply)(const Block&);
  bool (*are_finite)(const float* values, std::ptrdiff_t count);
};

}  // namespace kernlet::kernels
