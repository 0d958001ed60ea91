// The convolution's microkernel: the rows of one MR panel times a few NR panels, with every accumulator in a register.
#include "ops/conv/kernels/shared.h"

namespace kernlet::kernels::KERNLET_TARGET {
namespace {

/// Twelve accumulators hide the latency of a fused multiply-add, and leave room for its operands in 15 or 16 registers.
/// Without one, each product needs a register too.
constexpr int kAccumulators = kFusesMultiplyAdd ? 12 : 8;

/// The rows from `first` on of an MR panel, with their addresses worked out once for all NR panels.
template <int Rows>
struct RowSet {
  KERNLET_INLINE RowSet(const ConvProduct& job, const MRPanel& panel, const float* panel_weights, int first)
      : offsets(job.offsets + panel.first_offset),
        end(offsets + panel.taps * job.channels),
        weights(panel_weights + first),
        weight_step(panel.rows),
        has_bias(job.bias != nullptr && !panel.continues) {
    KERNLET_UNROLL
    for (int row = 0; row < Rows; ++row) {
      results[row] = job.results + panel.results[first + row];
      bias[row] = has_bias ? job.bias[panel.channels[first + row]] : 0;
    }
  }

  const std::int32_t* offsets;
  const std::int32_t* end;
  const float* weights;
  ptrdiff_t weight_step;
  bool has_bias;
  float* results[Rows];
  float bias[Rows];
};

template <int Rows, int Panels>
KERNLET_INLINE void microkernel(const RowSet<Rows>& rows, const float* packed_input, const std::int32_t* positions) {
  constexpr int kVectors = Panels * kNRVectors;
  Floats::register_type accumulators[Rows][kVectors];
  KERNLET_UNROLL
  for (int i = 0; i < Rows * kVectors; ++i) accumulators[i / kVectors][i % kVectors] = Floats(0.0F);
  const float* starts[Panels];
  KERNLET_UNROLL
  for (int panel = 0; panel < Panels; ++panel) starts[panel] = in_register(packed_input + positions[panel]);

  const float* weights = rows.weights;
  const auto add_tap = [&](std::int32_t offset) __attribute__((always_inline)) {
    // Whichever side has fewer vectors is held in registers. The other is loaded a vector at a time.
    constexpr bool kHoldsWeights = Rows < kVectors;
    constexpr int kHeld = kHoldsWeights ? Rows : kVectors;
    const auto operand = [&](bool is_weight, int i) __attribute__((always_inline)) {
      return is_weight ? in_order(Floats(weights[i])) : load_packed(starts[i / kNRVectors], offset, i % kNRVectors);
    };
    Floats::register_type held[kHeld];
    KERNLET_UNROLL
    for (int i = 0; i < kHeld; ++i) held[i] = in_register(operand(kHoldsWeights, i));
    KERNLET_UNROLL
    for (int j = 0; j < Rows * kVectors / kHeld; ++j) {
      const Floats passing = operand(!kHoldsWeights, j);
      KERNLET_UNROLL
      for (int i = 0; i < kHeld; ++i) {
        auto& accumulator = kHoldsWeights ? accumulators[i][j] : accumulators[j][i];
        accumulator = in_order(multiply_add(passing, Floats(held[i]), Floats(accumulator)));
      }
    }
    weights += rows.weight_step;
  };
  KERNLET_UNROLL_BY_4
  for (const std::int32_t* offset = rows.offsets; offset != rows.end; ++offset) add_tap(*offset);

  KERNLET_UNROLL
  for (int i = 0; i < Rows * kVectors; ++i) {
    const int row = i / kVectors;
    const int v = i % kVectors;
    float* const result = rows.results[row] + positions[v / kNRVectors] + v % kNRVectors * kLanes;
    store(result, Floats(accumulators[row][v]) + (rows.has_bias ? Floats(rows.bias[row]) : load(result)));
  }
}

/// Multiplies `Rows` rows by `Panels` NR panels at a time, while that many are left.
/// Returns how many it took.
template <int Rows, int Panels>
[[gnu::noinline]] ptrdiff_t multiply_rows(const ConvProduct& job, const MRPanel& panel, const float* weights,
                                          int first_row, const std::int32_t* positions, ptrdiff_t count) {
  const RowSet<Rows> rows(job, panel, weights, first_row);
  const float* const packed_input = job.packed_input;
  ptrdiff_t done = 0;
  for (; done + Panels <= count; done += Panels) microkernel<Rows, Panels>(rows, packed_input, positions + done);
  return done;
}

template <int Rows>
void multiply_panel(const ConvProduct& job, const MRPanel& panel, const float* weights, const std::int32_t* positions,
                    ptrdiff_t count) {
  // Where an NR panel is two vectors, four rows would use only eight accumulators, and three would need a sixteenth
  // register, which V8 keeps for itself. Two rows at a time use twelve accumulators and fit.
  constexpr int kRowsAtOnce = Rows > 2 && kNRVectors == 2 && kFusesMultiplyAdd ? 2 : Rows;
  constexpr int kMost = kAccumulators / kNRVectors / kRowsAtOnce;
  constexpr int kPanels = Rows == 1 ? 6 / kNRVectors : kMost < 3 ? kMost : 3;
  ptrdiff_t done = 0;
  // Four panels go as two and two, since one alone has too few accumulators to hide their latency.
  if (kPanels != 3 || kNRVectors > 1 || count != 4) {
    for (int first = 0; first + kRowsAtOnce <= Rows; first += kRowsAtOnce)
      done = multiply_rows<kRowsAtOnce, kPanels>(job, panel, weights, first, positions, count);
    if constexpr (Rows % kRowsAtOnce != 0) multiply_rows<1, kPanels>(job, panel, weights, Rows - 1, positions, count);
  }
  if constexpr (kPanels > 2 && 2 * Rows * kNRVectors <= kAccumulators) {
    if (count - done >= 2) done += multiply_rows<Rows, 2>(job, panel, weights, 0, positions + done, count - done);
  }
  if (done < count) multiply_rows<Rows, 1>(job, panel, weights, 0, positions + done, count - done);
}

}  // namespace

void multiply(const ConvProduct& job) {
  static constexpr decltype(&multiply_panel<1>) kByRows[] = {multiply_panel<1>, multiply_panel<2>, multiply_panel<3>,
                                                             multiply_panel<4>};
  for (ptrdiff_t first = 0, count = 0; first < job.nr_panel_count; first += count) {
    const ptrdiff_t left = job.nr_panel_count - first;
    count = left <= kNRPanelsAtOnce + 1 ? left : kNRPanelsAtOnce;
    const float* weights = job.weights;
    for (const MRPanel* panel = job.mr_panels; panel != job.mr_panels + job.mr_panel_count; ++panel) {
      kByRows[panel->rows - 1](job, *panel, weights, job.nr_panels + first, count);
      weights += panel->rows * panel->taps * job.channels;
    }
  }
}

}  // namespace kernlet::kernels::KERNLET_TARGET
