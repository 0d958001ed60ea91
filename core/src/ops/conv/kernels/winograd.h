#pragma once

#include "ops/conv/kernels/kernels.h"

// Winograd's F(4x4, 3x3): a tile of 4 x 4 outputs comes from 6 x 6 inputs in 36 multiplications for each pair of
// channels, in place of 144. Both the inputs and the weights are transformed into 36 components, each component is a
// matrix product over the channels, and the products are transformed back. A vector's lanes are channels throughout.
namespace kernlet::kernels {

struct WinogradKernels {
  static constexpr bool kHasAvx512 = true;
  static constexpr int kTile = 4;
  static constexpr int kPatch = 6;
  /// The input channels that are multiplied at a time, and the floats from one tile's to the next one's. That is an odd
  /// number of cache lines, so that fewer channels still use every set of the cache.
  static constexpr std::ptrdiff_t kKC = 64;
  static constexpr std::ptrdiff_t kPitch = 80;
  /// The microkernel takes tiles in pairs.
  static constexpr std::ptrdiff_t kTilesAtOnce = 2;

  /// A rectangle of tiles.
  struct Block {
    std::ptrdiff_t rows;
    std::ptrdiff_t columns;
    /// From one component of the inputs to the next, and of the products.
    std::ptrdiff_t input_step;
    std::ptrdiff_t product_step;
    /// The output channels of an NR panel, which are one of the vector widths below or twice `wide_lanes`.
    std::ptrdiff_t nr;
  };

  struct Inputs {
    /// A plane with its halo for each lane.
    const float* planes;
    std::ptrdiff_t plane;
    std::ptrdiff_t pitch;
    /// Twice as large as the planes.
    float* scratch;
    /// The first tile's first component.
    float* components;
  };

  struct Product {
    /// [channels][9][nr].
    const float* weights;
    std::ptrdiff_t channels;
    const float* components;
    /// For [kPatch][kKC][nr].
    float* scratch;
    /// [36][tiles][nr].
    float* products;
    bool adds;
  };

  struct Outputs {
    /// The first of the `lanes` channels.
    const float* products;
    const float* bias;
    /// The block's first cell, and how much of the block lies within the output.
    float* output;
    std::ptrdiff_t channels;
    std::ptrdiff_t rows;
    std::ptrdiff_t columns;
    std::ptrdiff_t plane;
    std::ptrdiff_t pitch;
    Bounds bounds;
  };

  /// The largest magnitudes among a sample of the products, and of the results.
  struct Peaks {
    float product = 0;
    float result = 0;
  };

  std::ptrdiff_t lanes;
  std::ptrdiff_t wide_lanes;
  void (*transform_inputs)(const Block&, const Inputs&);
  /// Transforms the weights as it goes. That costs as much as three tiles, and spares keeping four times their size.
  void (*multiply)(const Block&, const Product&);
  /// Raises the peaks, and returns whether every result is finite.
  bool (*transform_outputs)(const Block&, const Outputs&, Peaks&);
};

}  // namespace kernlet::kernels
