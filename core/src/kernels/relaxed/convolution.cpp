// Part of the module that runtime/relaxed_simd.h describes.
#include "kernels/convolution_block.h"

namespace kernlet::kernels::KERNLET_TARGET {

namespace {

/// Four rows of one run, summed with no broadcasts, which V8 is slow at. A tap's four weights stay in their lanes, and
/// in a copy neighbours swap. The run's four pairs of cells go round, so that each meets both halves of the two.
class CrossedSums {
 public:
  KERNLET_INLINE explicit CrossedSums(Floats bias) {
    KERNLET_UNROLL
    for (int turn = 0; turn < 4; ++turn) {
      straight_[turn] = bias;
      swapped_[turn] = swap(bias);
    }
  }

  KERNLET_INLINE void add_tap(const float* cells, Floats weights) {
    const Floats others = swap(weights);
    const Floats low = load(cells);
    const Floats high = load(cells + 4);
    const auto add = [&](int turn, Floats inputs) {
      straight_[turn] = add_product(straight_[turn], inputs, weights);
      swapped_[turn] = add_product(swapped_[turn], inputs, others);
    };
    add(0, low);
    add(2, high);
    add(3, shuffle_quads<2, 3, 0, 1>(high, low));
    add(1, load(cells + 2));
  }

  /// Vector `half` of a row.
  KERNLET_INLINE Floats of(int row, int half) const {
    // Row 0 or 1 of pair `turn`, then row 2 or 3 of the pair after it.
    const auto pairs = [&](int turn) {
      const Floats even = row % 2 == 0 ? straight_[turn % 4] : swapped_[turn % 4];
      const Floats odd = row % 2 == 0 ? swapped_[turn % 4] : straight_[turn % 4];
      Floats::register_type blended = wasm_i32x4_shuffle(even, odd, 0, 5, 2, 7);
      // Or Clang would merge the shuffles into some that x86 lacks.
      asm("" : "+r"(blended));
      return Floats(blended);
    };
    return row < 2 ? shuffle_quads<0, 1, 0, 1>(pairs(2 * half), pairs(2 * half + 1))
                   : shuffle_quads<2, 3, 2, 3>(pairs(2 * half + 3), pairs(2 * half));
  }

 private:
  KERNLET_INLINE static Floats swap(Floats values) { return shuffle_quads<1, 0, 3, 2>(values, values); }

  Floats::register_type straight_[4];
  Floats::register_type swapped_[4];
};

}  // namespace

[[clang::export_name("block0"), gnu::flatten]] void multiply_one_row(const ConvProduct& job, const ConvBlock& block,
                                                                     const float* weights, const std::int32_t* runs,
                                                                     ptrdiff_t count) {
  multiply_block<1>(job, block, weights, runs, count);
}

[[clang::export_name("block1"), gnu::flatten]] void multiply_two_rows(const ConvProduct& job, const ConvBlock& block,
                                                                      const float* weights, const std::int32_t* runs,
                                                                      ptrdiff_t count) {
  multiply_block<2>(job, block, weights, runs, count);
}

[[clang::export_name("block2"), gnu::flatten]] void multiply_three_rows(const ConvProduct& job, const ConvBlock& block,
                                                                        const float* weights, const std::int32_t* runs,
                                                                        ptrdiff_t count) {
  multiply_block<3>(job, block, weights, runs, count);
}

[[clang::export_name("block3"), gnu::flatten]] void multiply_four_rows(const ConvProduct& job, const ConvBlock& block,
                                                                       const float* weights, const std::int32_t* runs,
                                                                       ptrdiff_t count) {
  const Rowset<4> rows = rowset_of<4>(job, block, weights);
  // Adding to -0 changes nothing.
  const Floats bias = rows.has_bias ? Floats(rows.bias[0], rows.bias[1], rows.bias[2], rows.bias[3]) : Floats(-0.0F);
  const float* const staged = job.staged;
  for (const std::int32_t* const end = runs + count; runs != end; ++runs) {
    const ptrdiff_t run = *runs;
    const float* const start = staged + run;
    CrossedSums sums(bias);
    const std::int32_t* offset = rows.offsets;
    const float* tap_weights = weights;
    for (; offset != rows.unrolled_end; offset += kTapsAtOnce, tap_weights += 4 * kTapsAtOnce) {
      KERNLET_UNROLL
      for (int tap = 0; tap < kTapsAtOnce; ++tap)
        sums.add_tap(bytes_on(start, offset[tap]), load(tap_weights + 4 * tap));
    }
    for (; offset != rows.end; ++offset, tap_weights += 4) sums.add_tap(bytes_on(start, *offset), load(tap_weights));

    Floats totals[8];
    KERNLET_UNROLL
    for (int i = 0; i < 8; ++i) totals[i] = sums.of(i / 2, i % 2);
    const auto result = [&](int i) { return rows.results[i / 2] + run + i % 2 * kLanes; };
    if (!rows.has_bias) {
      KERNLET_UNROLL
      for (int i = 0; i < 8; ++i) totals[i] += load(result(i));
    }
    KERNLET_UNROLL
    for (int i = 0; i < 8; ++i) store(result(i), totals[i]);
  }
}

}  // namespace kernlet::kernels::KERNLET_TARGET
