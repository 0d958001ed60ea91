#pragma once

#include "ops/pool/kernels/shared.h"

// Ways to spread an input row into a vector for each place in kLanes windows, one to a lane.
namespace kernlet::kernels::KERNLET_TARGET {

inline constexpr int kSide = SmallWindows::kSide;

/// Any windows: a quad from each, transposed, with -inf for the cells outside.
struct ScatteredWindows {
  static constexpr int kPlaces = kSide;
  static constexpr bool kSkipsCells = true;
  static constexpr bool kSwapsPairs = false;

  KERNLET_INLINE ScatteredWindows(const SmallWindows& job, ptrdiff_t column) {
    KERNLET_UNROLL
    for (int lane = 0; lane < kLanes; ++lane) starts[lane] = job.plane + job.starts[column + lane];
    KERNLET_UNROLL
    for (int i = 0; i < kSide; ++i) limits[i] = load(job.limits + i * job.columns + column);
  }

  /// Returns the sum of what it read.
  KERNLET_INLINE Floats spread(ptrdiff_t row_start, Floats* places) const {
    KERNLET_UNROLL
    for (int i = 0; i < kSide; ++i) places[i] = load_quads(starts[i] + row_start, starts[i + kLanes - 4] + row_start);
    const Floats sum = (places[0] + places[1]) + (places[2] + places[3]);
    transpose_quads(places);
    KERNLET_UNROLL
    for (int i = 0; i < kSide; ++i) places[i] = keep_min(places[i], limits[i]);
    return sum;
  }

  const float* starts[kLanes];
  Floats limits[kSide];
};

/// A chain with a stride of 2.
struct OverlappingPairs {
  static constexpr int kPlaces = 3;
  static constexpr bool kSkipsCells = false;
  /// The lanes are in the order of `swap_middle_pairs`.
  static constexpr bool kSwapsPairs = true;

  KERNLET_INLINE Floats spread(ptrdiff_t row_start, Floats* places) const {
    const float* const cells = start + row_start;
    const Floats low = in_register(load(cells));
    const Floats high = in_register(load(cells + kLanes));
    places[0] = shuffle_quads<0, 2, 0, 2>(low, high);
    places[1] = shuffle_quads<1, 3, 1, 3>(low, high);
    places[2] = shuffle_quads<1, 3, 1, 3>(load(cells + 1), load(cells + kLanes + 1));
    return (low + high) + places[2];
  }

  const float* start;
};

/// A chain with a stride of 3.
struct OverlappingTriples {
  static constexpr int kPlaces = kSide;
  static constexpr bool kSkipsCells = false;
  static constexpr bool kSwapsPairs = false;

  KERNLET_INLINE Floats spread(ptrdiff_t row_start, Floats* places) const {
    const auto quads = [&](int cell) { return load_quads(start + row_start + cell, start + row_start + cell + 12); };
    const Floats low = quads(0);
    const Floats middle = quads(4);
    const Floats high = quads(8);
    const Floats early = shuffle_quads<1, 2, 0, 1>(low, middle);
    const Floats late = shuffle_quads<2, 3, 1, 2>(middle, high);
    places[0] = shuffle_quads<0, 3, 0, 2>(low, late);
    places[1] = shuffle_quads<0, 2, 1, 3>(early, late);
    places[2] = shuffle_quads<1, 3, 0, 3>(early, high);
    places[3] = shuffle_quads<1, 2, 0, 3>(places[0], quads(9));
    return (low + middle) + (high + places[3]);
  }

  const float* start;
};

}  // namespace kernlet::kernels::KERNLET_TARGET
