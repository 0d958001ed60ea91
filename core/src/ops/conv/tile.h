#pragma once

#include <array>

#include "ops/conv/plan.h"
#include "runtime/buffer.h"

namespace kernlet::conv {

/// One thread's scratch, and the tile staged in it.
class Tile {
 public:
  Tile(const Plan& plan, const Operands& operands);

  /// `index` counts a group's tiles.
  void stage(std::int64_t group, std::int64_t index);
  /// Chooses which of the staged rows to compute. A direct plan must take all. Returns false if the tile ends before
  /// them.
  bool select_rows(std::int64_t first, std::int64_t count);
  /// Adds a slice of the input channels to a chunk's results. The last slice writes them to the output.
  void multiply(std::int64_t chunk, std::int64_t first_channel, const float* packed_weights) const;

 private:
  /// Positions, or images, [first, first + count).
  struct Span {
    std::int64_t first;
    std::int64_t count;

    bool operator==(const Span&) const = default;
  };

  /// The part of a row or column of `count` cells, `stride` apart from `origin` on, that lies within [0, size).
  static Span clip(std::int64_t origin, std::int64_t stride, std::int64_t count, std::int64_t size);

  void list_runs();
  void list_outputs();
  kernels::ConvPhase no_taps() const { return {scratch_.data(), nullptr, nullptr, 0}; }
  kernels::ConvPhase phase_of(std::int64_t phase, std::int64_t channel, const float* packed_weights) const;
  /// All the tile's cells in one channel of the output.
  kernels::BoxCopy cells_in(float* output) const;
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
  const kernels::ConvolutionKernels& kernels_;
  const float* input_;
  const float* bias_;
  float* output_;
  runtime::Buffer<float> scratch_;
  float* results_;

  std::int64_t group_ = 0;
  Span images_{};
  Span staged_rows_{};
  Span rows_{};
  Span columns_{};
  /// The cells that each input phase last wrote. All others hold zeros.
  runtime::SmallVector<std::array<Span, 2>, 4> written_;
  Indices runs_;
  runtime::SmallVector<Move, 4> moves_;
};

}  // namespace kernlet::conv
