// Part of the module that runtime/relaxed_simd.h describes.
//
// With fewer than twelve sums the multipliers wait for their own results, and V8 has fifteen registers. The other three
// hold two rows' weights and one input, or a run's two inputs and one weight. The lean loops have at most eight sums,
// and take the runs that are left over. All give the same bits.
#include "kernels/convolution_shared.h"

namespace kernlet::kernels::KERNLET_TARGET {
namespace {

/// Or Clang would move a constant from the load into the address, where V8 spends an instruction on it.
template <class T>
KERNLET_INLINE T* as_computed(T* address) {
  asm("" : "+r"(address));
  return address;
}

/// The sums of `Rows` rows of a block, from row `first` on, over `Runs` runs. Only a pair may be a part of its block.
template <int Rows, int Runs>
class Sums {
 public:
  KERNLET_INLINE Sums(const ConvProduct& job, const ConvBlock& block, int first, const float* weights,
                      const std::int32_t* runs)
      : job_(job), block_(block), first_(first), runs_(runs), weight_step_(Rows == 2 ? block.rows : Rows) {
    if (job.bias != nullptr && !block.continues) {
      KERNLET_UNROLL
      for (int i = 0; i < kSums; ++i) sums_[i] = Floats(job.bias[block.channels[first + i / kVectors]]);
    } else {
      KERNLET_UNROLL
      for (int i = 0; i < kSums; ++i) sums_[i] = load(result(i));
    }
    KERNLET_UNROLL
    for (int run = 0; run < Runs; ++run) starts_[run] = job.staged + runs[run];
    weights_[0] = weights + first;
    weights_[1] = as_computed(weights_[0] + block.rows) - Rows;
  }

  KERNLET_INLINE void add_tap(std::int32_t offset) {
    if constexpr (Rows <= 2) {
      add_holding_weights(offset);
    } else {
      add_holding_inputs(offset);
    }
    KERNLET_UNROLL
    for (const float*& weights : weights_) weights = as_computed(weights + weight_step_);
  }

  KERNLET_INLINE void write() const {
    float* targets[kSums];
    KERNLET_UNROLL
    for (int i = 0; i < kSums; ++i) targets[i] = result(i);
    KERNLET_UNROLL
    for (int i = 0; i < kSums; ++i) store(targets[i], Floats(sums_[i]));
  }

 private:
  static constexpr int kVectors = Runs * kRunVectors;
  static constexpr int kSums = Rows * kVectors;

  KERNLET_INLINE float* result(int sum) const {
    const std::int32_t run = runs_[sum % kVectors / kRunVectors];
    return as_computed(job_.results + block_.results[first_ + sum / kVectors] + run) + sum % kRunVectors * kLanes;
  }

  KERNLET_INLINE Floats input(std::int32_t offset, int v) const {
    return load(as_computed(bytes_on(starts_[v / kRunVectors], offset)) + v % kRunVectors * kLanes);
  }

  KERNLET_INLINE void add(int row, int v, Floats inputs, Floats weight) {
    sums_[row * kVectors + v] = in_order(multiply_add(inputs, weight, sums_[row * kVectors + v]));
  }

  KERNLET_INLINE void add_holding_weights(std::int32_t offset) {
    Floats held[Rows];
    KERNLET_UNROLL
    for (int row = 0; row < Rows; ++row) held[row] = in_order(Floats(weights_[0][row]));
    KERNLET_UNROLL
    for (int v = 0; v < kVectors; ++v) {
      const Floats inputs = input(offset, v);
      KERNLET_UNROLL
      for (int row = 0; row < Rows; ++row) add(row, v, inputs, held[row]);
    }
  }

  /// A second run goes back through the rows, so one weight serves both.
  KERNLET_INLINE void add_holding_inputs(std::int32_t offset) {
    Floats weight = in_order(Floats(*weights_[0]));
    KERNLET_UNROLL
    for (int run = 0; run < Runs; ++run) {
      const Floats low = input(offset, kRunVectors * run);
      const Floats high = input(offset, kRunVectors * run + 1);
      KERNLET_UNROLL
      for (int turn = 0; turn < Rows; ++turn) {
        const int row = run == 0 ? turn : Rows - 1 - turn;
        if (turn > 0) weight = in_order(Floats(weights_[run][row]));
        add(row, kRunVectors * run, low, weight);
        add(row, kRunVectors * run + 1, high, weight);
      }
    }
  }

  const ConvProduct& job_;
  const ConvBlock& block_;
  int first_;
  const std::int32_t* runs_;
  ptrdiff_t weight_step_;
  const float* starts_[Runs];
  /// Where a second run reads them, V8 must not know that these are equal: it would keep the weights, and spill sums.
  const float* weights_[2];
  Floats::register_type sums_[kSums];
};

template <int Rows, int Runs>
KERNLET_INLINE void multiply_runs(const ConvProduct& job, const ConvBlock& block, const float* weights,
                                  const std::int32_t* runs, int first = 0) {
  Sums<Rows, Runs> sums(job, block, first, weights, runs);
  const std::int32_t* offset = job.offsets + block.first_offset;
  const ptrdiff_t depth = block.taps * job.channels;
  const std::int32_t* const end = offset + depth;
  if constexpr (Rows * Runs * kRunVectors == 12) {
    for (const std::int32_t* const last = offset + (depth & -kTapsAtOnce); offset != last; offset += kTapsAtOnce) {
      KERNLET_UNROLL
      for (int tap = 0; tap < kTapsAtOnce; ++tap) sums.add_tap(offset[tap]);
    }
  }
  for (; offset != end; ++offset) sums.add_tap(*offset);
  sums.write();
}

template <int Rows>
KERNLET_INLINE void multiply_each_run(const ConvProduct& job, const ConvBlock& block, const float* weights,
                                      const std::int32_t* runs, ptrdiff_t count) {
  for (; count > 0; --count, ++runs) multiply_runs<Rows, 1>(job, block, weights, runs);
}

/// Returns how many runs it took, a multiple of three.
[[gnu::flatten, gnu::noinline]] ptrdiff_t multiply_pairs_of_rows(const ConvProduct& job, const ConvBlock& block,
                                                                 const float* weights, const std::int32_t* runs,
                                                                 ptrdiff_t count) {
  ptrdiff_t run = 0;
  for (; run + 3 <= count; run += 3) {
    for (int first = 0; first < block.rows; first += 2) multiply_runs<2, 3>(job, block, weights, runs + run, first);
  }
  return run;
}

}  // namespace

[[clang::export_name("block0"), gnu::flatten]] void multiply_one_row(const ConvProduct& job, const ConvBlock& block,
                                                                     const float* weights, const std::int32_t* runs,
                                                                     ptrdiff_t count) {
  for (; count >= 3; count -= 3, runs += 3) multiply_runs<1, 3>(job, block, weights, runs);
  for (; count > 0; --count, ++runs) multiply_runs<1, 1>(job, block, weights, runs);
}

[[clang::export_name("block1_lean"), gnu::flatten, gnu::noinline]] void multiply_two_rows_leanly(
    const ConvProduct& job, const ConvBlock& block, const float* weights, const std::int32_t* runs, ptrdiff_t count) {
  for (; count >= 2; count -= 2, runs += 2) multiply_runs<2, 2>(job, block, weights, runs);
  if (count > 0) multiply_runs<2, 1>(job, block, weights, runs);
}

[[clang::export_name("block2_lean"), gnu::flatten, gnu::noinline]] void multiply_three_rows_leanly(
    const ConvProduct& job, const ConvBlock& block, const float* weights, const std::int32_t* runs, ptrdiff_t count) {
  multiply_each_run<3>(job, block, weights, runs, count);
}

[[clang::export_name("block3_lean"), gnu::flatten, gnu::noinline]] void multiply_four_rows_leanly(
    const ConvProduct& job, const ConvBlock& block, const float* weights, const std::int32_t* runs, ptrdiff_t count) {
  multiply_each_run<4>(job, block, weights, runs, count);
}

[[clang::export_name("block1")]] void multiply_two_rows(const ConvProduct& job, const ConvBlock& block,
                                                        const float* weights, const std::int32_t* runs,
                                                        ptrdiff_t count) {
  const ptrdiff_t done = multiply_pairs_of_rows(job, block, weights, runs, count);
  if (done < count) multiply_two_rows_leanly(job, block, weights, runs + done, count - done);
}

[[clang::export_name("block2"), gnu::flatten]] void multiply_three_rows(const ConvProduct& job, const ConvBlock& block,
                                                                        const float* weights, const std::int32_t* runs,
                                                                        ptrdiff_t count) {
  for (; count >= 2; count -= 2, runs += 2) multiply_runs<3, 2>(job, block, weights, runs);
  if (count > 0) multiply_three_rows_leanly(job, block, weights, runs, count);
}

[[clang::export_name("block3")]] void multiply_four_rows(const ConvProduct& job, const ConvBlock& block,
                                                         const float* weights, const std::int32_t* runs,
                                                         ptrdiff_t count) {
  const ptrdiff_t done = multiply_pairs_of_rows(job, block, weights, runs, count);
  if (done < count) multiply_four_rows_leanly(job, block, weights, runs + done, count - done);
}

}  // namespace kernlet::kernels::KERNLET_TARGET
