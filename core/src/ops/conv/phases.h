#pragma once

#include <kernlet/small_vector.h>

#include "ops/conv/axis.h"

namespace kernlet::conv {

/// One axis of a convolution, recast as stride-1 convolutions over `positions` positions.
///
/// The input is packed as one or more input phases: packed cell `i` of phase `p` holds input cell
/// `input_origins[p] + i * input_stride`, or 0 outside the input. Each output phase computes, at position `q`,
/// the sum over its taps of the weight times packed cell `q + offset`, and that is output cell
/// `first_output + q * output_stride`.
struct ConvPhases {
  struct Tap {
    std::int64_t kernel_index;
    std::int64_t input_phase;
    std::int64_t offset;
  };
  struct Phase {
    std::int64_t first_output;
    std::int64_t first_tap;
    std::int64_t tap_count;
  };

  /// Neighbouring phases, and those of each one's taps that read the same packed cells.
  struct Alike {
    std::int64_t first_phase;
    std::int64_t phases;
    std::int64_t first_tap;
    std::int64_t taps;
  };
  using Groups = SmallVector<Alike, 4>;
  /// With kSharedTaps, phases that differ only in having one tap more share all the others.
  enum class Grouping : std::uint8_t { kNone, kWholePhases, kSharedTaps };

  std::int64_t input = 0;
  std::int64_t output = 0;
  std::int64_t input_stride = 1;
  std::int64_t output_stride = 1;
  /// Position `q` covers the output cells from `q * output_stride - shift` on.
  std::int64_t shift = 0;
  std::int64_t positions = 0;
  /// The largest offset.
  std::int64_t halo = 0;
  SmallVector<std::int64_t, 4> input_origins;
  /// Without those that only ever read padding.
  SmallVector<Tap, 9> taps;
  /// Without those that have no taps.
  SmallVector<Phase, 4> phases;

  /// Whether some output cells belong to no phase, and so hold the bias alone.
  bool has_gaps() const { return std::ssize(phases) < output_stride; }
  /// Of any one phase.
  std::int64_t most_taps() const {
    std::int64_t most = 0;
    for (const Phase& phase : phases) most = std::max(most, phase.tap_count);
    return most;
  }
  /// Gives each offset an input phase of its own, which leaves no halo.
  void separate_offsets();
  /// Covers each tap of each phase once, a phase's first tap before its others.
  Groups grouped(Grouping grouping) const;
};

/// `line_up` spends one more position so that more phases read the same cells.
ConvPhases transposed_phases(ConvAxis axis, bool line_up);

ConvPhases forward_phases(const ConvAxis& axis);

}  // namespace kernlet::conv
