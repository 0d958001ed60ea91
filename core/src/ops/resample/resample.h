#pragma once

#include <kernlet/tensor.h>

#include "kernels/resample.h"
#include "runtime/callback.h"

// Makes each output cell a weighted sum of input cells, one axis after the other: resizing and average pooling.
namespace kernlet::resample {

using Taps = std::vector<kernels::ResampleTap>;

void add_tap(Taps& taps, std::int64_t cell, double weight);

/// `(axis, cell, taps)` appends the taps of one output cell, of which there is at least one. Axis 0 is the height.
using TapsOf = runtime::Callback<int, std::int64_t, Taps&>;

/// Fills `output`, which has the floating dtype and the planes of `input`. No side is above 2^31 - 1.
void resample(const Tensor& input, const Tensor& output, TapsOf taps_of);

}  // namespace kernlet::resample
