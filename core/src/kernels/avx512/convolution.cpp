// The convolution's blocks in 512-bit vectors, each of two runs. Sums are taken in AVX2's order, so its bits result.
#include "kernels/convolution_shared.h"

namespace kernlet::kernels::KERNLET_TARGET {
namespace {

using RunPair = xsimd::batch<float, xsimd::avx512f>;

constexpr int kMostPairs = kRunsAtOnce / 2;

struct Runs {
  ptrdiff_t starts[kRunsAtOnce];
  /// Whether the second run of each pair follows on from the first.
  bool are_adjacent;
};

// The unmasked intrinsics set off a false warning in g++ 12.
constexpr __mmask8 kAll = 0xff;

KERNLET_INLINE RunPair join(Floats low, Floats high) {
  return _mm512_castpd_ps(
      _mm512_maskz_insertf64x4(kAll, _mm512_castpd256_pd512(_mm256_castps_pd(low)), _mm256_castps_pd(high), 1));
}

template <int Half>
KERNLET_INLINE Floats half_of(RunPair pair) {
  return _mm256_castpd_ps(_mm512_maskz_extractf64x4_pd(kAll, _mm512_castps_pd(pair), Half));
}

/// `Blocks` consecutive blocks that read the same cells, over 2 * `Pairs` runs. Joining two distant runs takes a
/// multiplier's turn, so it pays to do it for many rows at once.
template <int Rows, int Blocks, int Pairs>
void multiply_pairs(const ConvProduct& job, const ConvBlock* blocks, const float* weights, const Runs& given) {
  const Runs runs = given;
  constexpr int kRows = Rows * Blocks;
  const auto results = [&](int row) { return job.results + blocks[row / Rows].results[row % Rows]; };
  RunPair::register_type sums[kRows][Pairs];
  KERNLET_UNROLL
  for (int row = 0; row < kRows; ++row) {
    KERNLET_UNROLL
    for (int v = 0; v < Pairs; ++v) {
      sums[row][v] = job.bias != nullptr && !blocks->continues
                         ? RunPair(job.bias[blocks[row / Rows].channels[row % Rows]])
                         : join(load(results(row) + runs.starts[2 * v]), load(results(row) + runs.starts[2 * v + 1]));
    }
  }

  const float* starts[2 * Pairs];
  KERNLET_UNROLL
  for (int run = 0; run < 2 * Pairs; ++run) starts[run] = in_register(job.staged + runs.starts[run]);
  const ptrdiff_t depth = blocks->taps * job.channels;
  const std::int32_t* offset = job.offsets + blocks->first_offset;
  const std::int32_t* const end = offset + depth;
  const auto add_taps = [&](const auto& read_pair) __attribute__((always_inline)) {
    do {
      RunPair::register_type inputs[Pairs];
      KERNLET_UNROLL
      for (int v = 0; v < Pairs; ++v) inputs[v] = read_pair(v);
      KERNLET_UNROLL
      for (int row = 0; row < kRows; ++row) {
        const RunPair weight(weights[row / Rows * Rows * depth + row % Rows]);
        KERNLET_UNROLL
        for (int v = 0; v < Pairs; ++v) sums[row][v] = xsimd::fma(RunPair(inputs[v]), weight, RunPair(sums[row][v]));
      }
      weights += Rows;
    } while (++offset != end);
  };
  if (runs.are_adjacent) {
    add_taps([&](int v) { return RunPair::load_unaligned(bytes_on(starts[2 * v], *offset)); });
  } else {
    add_taps([&](int v) {
      return join(load_staged(starts[2 * v], *offset, 0), load_staged(starts[2 * v + 1], *offset, 0));
    });
  }

  KERNLET_UNROLL
  for (int row = 0; row < kRows; ++row) {
    float* const target = results(row);
    KERNLET_UNROLL
    for (int v = 0; v < Pairs; ++v) {
      store(target + runs.starts[2 * v], half_of<0>(sums[row][v]));
      store(target + runs.starts[2 * v + 1], half_of<1>(sums[row][v]));
    }
  }
}

/// The loops for one number of rows, by their number of pairs.
struct Loops {
  int blocks;
  decltype(&multiply_pairs<1, 1, 1>) by_pairs[kMostPairs];
};

template <int Rows, int Blocks>
constexpr Loops kLoops{
    Blocks, {multiply_pairs<Rows, Blocks, 1>, multiply_pairs<Rows, Blocks, 2>, multiply_pairs<Rows, Blocks, 3>}};

/// Takes as many blocks from `first` on as the registers hold.
const Loops& loops_for(const ConvBlock* first, const ConvBlock* end) {
  const auto are_alike = [&](int count) {
    return end - first >= count && first[count - 1].first_offset == first->first_offset &&
           first[count - 1].rows == first->rows && first[1].rows == first->rows;
  };
  if (first->rows == 4) return are_alike(2) ? kLoops<4, 2> : kLoops<4, 1>;
  if (first->rows == 3) return are_alike(3) ? kLoops<3, 3> : kLoops<3, 1>;
  return first->rows == 2 ? kLoops<2, 1> : kLoops<1, 1>;
}

}  // namespace

void multiply(const ConvProduct& job) {
  for (ptrdiff_t run = 0, count = 0; run < job.run_count; run += count) {
    const ptrdiff_t left = job.run_count - run;
    // Two pairs and two are quicker than three and one.
    count = left > kRunsAtOnce && left <= kRunsAtOnce + 2 ? 4 : lesser<ptrdiff_t>(left, kRunsAtOnce);
    // An odd run is paired with itself.
    Runs runs;
    for (ptrdiff_t i = 0; i < kRunsAtOnce; ++i) runs.starts[i] = job.runs[run + lesser(i, count - 1)];
    runs.are_adjacent = true;
    for (ptrdiff_t i = 0; i < count; i += 2) runs.are_adjacent &= runs.starts[i + 1] == runs.starts[i] + kRunLength;
    const float* weights = job.weights;
    for (const ConvBlock *block = job.blocks, *end = block + job.block_count; block != end;) {
      const Loops& loops = loops_for(block, end);
      loops.by_pairs[(count - 1) / 2](job, block, weights, runs);
      weights += job.channels * block->taps * block->rows * loops.blocks;
      block += loops.blocks;
    }
  }
}

}  // namespace kernlet::kernels::KERNLET_TARGET
