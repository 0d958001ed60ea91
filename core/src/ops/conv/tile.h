#pragma once

#include <array>
#include <vector>

#include "base/buffer.h"
#include "ops/conv/input_reader.h"
#include "ops/conv/plan.h"

namespace kernlet::conv {

/// One thread's scratch, and the tile packed in it.
class Tile {
 public:
  Tile(const Plan& plan, const Operands& operands);

  /// `index` counts a group's tiles.
  void pack_input(std::int64_t group, std::int64_t index);
  /// Chooses which of the packed rows to compute. A direct plan must take all. Returns false if the tile ends before
  /// them.
  bool select_rows(std::int64_t first, std::int64_t count);
  /// Adds a KC block of the input channels to an MC block's results. The last KC block writes them to the output.
  void multiply(std::int64_t mc_block, std::int64_t first_channel, const float* packed_weights);

 private:
  /// Adds a KC block's products to the results.
  void add_products(const kernels::ConvProduct& product);
  /// Counts one more partial sum in the results, and carries them into the totals when they have had enough.
  void count_partial_sum();

  void list_nr_panels();
  void list_outputs();
  kernels::ConvPhase no_taps() const { return {scratch_.data(), nullptr, nullptr, 0}; }
  kernels::ConvPhase phase_of(std::int64_t phase, std::int64_t channel, const float* packed_weights) const;
  /// All the tile's cells in one channel of the output.
  kernels::BoxCopy cells_in(float* output) const;
  /// Runs the epilogue on the tile's cells in `channels` channels, of which `output` is the first.
  void finish(float* output, std::int64_t channels) const;
  void fill(float* output, float bias) const;
  void write_results(float* output, std::int64_t channel) const;
  /// These compute one channel of a direct plan: straight into the output, or a move at a time through scratch.
  void multiply_into(float* output, std::int64_t channel, const float* packed_weights, float bias) const;
  void multiply_and_write(float* output, std::int64_t channel, const float* packed_weights, float bias) const;

  /// A box to move from a channel's results to its output.
  struct Move {
    kernels::BoxCopy box;
    /// They take turns along a row.
    int phase_count;
    std::array<std::int64_t, kMostInterleaved> phases;
    /// The first position of each phase.
    std::array<std::int64_t, kMostInterleaved> positions;
    std::int64_t target;
  };
  using Sources = std::array<const float*, kMostInterleaved>;

  void write(const Move& move, const Sources& sources, float* output) const;

  const Plan& plan_;
  const kernels::ConvKernels& kernels_;
  InputReader input_;
  const Operands& operands_;
  const float* bias_;
  float* output_;
  Buffer<float> scratch_;
  float* results_;
  /// One for each result if the plan has long sums, and otherwise none.
  std::vector<double> totals_;
  std::int64_t partial_sums_ = 0;

  std::int64_t group_ = 0;
  Span images_{};
  Span packed_rows_{};
  Span rows_{};
  Span columns_{};
  /// The cells that each input phase last wrote. All others hold zeros.
  SmallVector<std::array<Span, 2>, 4> written_;
  Indices nr_panels_;
  SmallVector<Move, 4> moves_;
};

}  // namespace kernlet::conv
