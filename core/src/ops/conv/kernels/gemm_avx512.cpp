// The microkernel for 512-bit vectors, each of which holds two NR panels. It sums in the order of gemm.cpp, so the two
// give the same bits.
#include "ops/conv/kernels/shared.h"

namespace kernlet::kernels::KERNLET_TARGET {
namespace {

using PanelPair = xsimd::batch<float, xsimd::avx512f>;

constexpr int kMostPairs = kNRPanelsAtOnce / 2;

struct NRPanels {
  ptrdiff_t starts[kNRPanelsAtOnce];
  /// Whether the second NR panel of each pair follows on from the first.
  bool are_adjacent;
};

// The unmasked intrinsics set off a false warning in g++ 12.
constexpr __mmask8 kAll = 0xff;

KERNLET_INLINE PanelPair join(Floats low, Floats high) {
  return _mm512_castpd_ps(
      _mm512_maskz_insertf64x4(kAll, _mm512_castpd256_pd512(_mm256_castps_pd(low)), _mm256_castps_pd(high), 1));
}

template <int Half>
KERNLET_INLINE Floats half_of(PanelPair pair) {
  return _mm256_castpd_ps(_mm512_maskz_extractf64x4_pd(kAll, _mm512_castps_pd(pair), Half));
}

/// `Count` consecutive MR panels that read the same cells, over 2 * `Pairs` NR panels. Joining two distant
/// NR panels uses a port that multiplies too, so each join should serve many rows.
template <int Rows, int Count, int Pairs>
void multiply_pairs(const ConvProduct& job, const MRPanel* mr_panels, const float* weights, const NRPanels& given) {
  const NRPanels nr_panels = given;
  constexpr int kRows = Rows * Count;
  const auto results = [&](int row) { return job.results + mr_panels[row / Rows].results[row % Rows]; };
  PanelPair::register_type accumulators[kRows][Pairs];
  KERNLET_UNROLL
  for (int row = 0; row < kRows; ++row) {
    KERNLET_UNROLL
    for (int v = 0; v < Pairs; ++v) accumulators[row][v] = PanelPair(0.0F);
  }

  const float* starts[2 * Pairs];
  KERNLET_UNROLL
  for (int nr_panel = 0; nr_panel < 2 * Pairs; ++nr_panel)
    starts[nr_panel] = in_register(job.packed_input + nr_panels.starts[nr_panel]);
  const ptrdiff_t depth = mr_panels->taps * job.channels;
  const std::int32_t* offset = job.offsets + mr_panels->first_offset;
  const std::int32_t* const end = offset + depth;
  const auto add_taps = [&](const auto& read_pair) __attribute__((always_inline)) {
    do {
      PanelPair::register_type inputs[Pairs];
      KERNLET_UNROLL
      for (int v = 0; v < Pairs; ++v) inputs[v] = read_pair(v);
      KERNLET_UNROLL
      for (int row = 0; row < kRows; ++row) {
        const PanelPair weight(weights[row / Rows * Rows * depth + row % Rows]);
        KERNLET_UNROLL
        for (int v = 0; v < Pairs; ++v)
          accumulators[row][v] = xsimd::fma(PanelPair(inputs[v]), weight, PanelPair(accumulators[row][v]));
      }
      weights += Rows;
    } while (++offset != end);
  };
  if (nr_panels.are_adjacent) {
    add_taps([&](int v) { return PanelPair::load_unaligned(bytes_on(starts[2 * v], *offset)); });
  } else {
    add_taps([&](int v) {
      return join(load_packed(starts[2 * v], *offset, 0), load_packed(starts[2 * v + 1], *offset, 0));
    });
  }

  const bool has_bias = job.bias != nullptr && !mr_panels->continues;
  KERNLET_UNROLL
  for (int row = 0; row < kRows; ++row) {
    float* const target = results(row);
    KERNLET_UNROLL
    for (int v = 0; v < Pairs; ++v) {
      float* const low = target + nr_panels.starts[2 * v];
      float* const high = target + nr_panels.starts[2 * v + 1];
      const PanelPair total =
          PanelPair(accumulators[row][v]) +
          (has_bias ? PanelPair(job.bias[mr_panels[row / Rows].channels[row % Rows]]) : join(load(low), load(high)));
      store(low, half_of<0>(total));
      store(high, half_of<1>(total));
    }
  }
}

/// The loops for one number of rows, by their number of pairs.
struct Loops {
  int mr_panels;
  decltype(&multiply_pairs<1, 1, 1>) by_pairs[kMostPairs];
};

template <int Rows, int Count>
constexpr Loops kLoops{
    Count, {multiply_pairs<Rows, Count, 1>, multiply_pairs<Rows, Count, 2>, multiply_pairs<Rows, Count, 3>}};

/// Takes as many MR panels from `first` on as the registers hold.
const Loops& loops_for(const MRPanel* first, const MRPanel* end) {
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
  for (ptrdiff_t nr_panel = 0, count = 0; nr_panel < job.nr_panel_count; nr_panel += count) {
    const ptrdiff_t left = job.nr_panel_count - nr_panel;
    // Seven or eight panels are split evenly, so that no step is left with too few accumulators to hide their latency.
    count = left > kNRPanelsAtOnce && left <= kNRPanelsAtOnce + 2 ? 4 : lesser<ptrdiff_t>(left, kNRPanelsAtOnce);
    // An odd NR panel is paired with itself.
    NRPanels nr_panels;
    for (ptrdiff_t i = 0; i < kNRPanelsAtOnce; ++i)
      nr_panels.starts[i] = job.nr_panels[nr_panel + lesser(i, count - 1)];
    nr_panels.are_adjacent = true;
    for (ptrdiff_t i = 0; i < count; i += 2)
      nr_panels.are_adjacent &= nr_panels.starts[i + 1] == nr_panels.starts[i] + kNR;
    const float* weights = job.weights;
    for (const MRPanel *mr_panel = job.mr_panels, *end = mr_panel + job.mr_panel_count; mr_panel != end;) {
      const Loops& loops = loops_for(mr_panel, end);
      loops.by_pairs[(count - 1) / 2](job, mr_panel, weights, nr_panels);
      weights += job.channels * mr_panel->taps * mr_panel->rows * loops.mr_panels;
      mr_panel += loops.mr_panels;
    }
  }
}

}  // namespace kernlet::kernels::KERNLET_TARGET
