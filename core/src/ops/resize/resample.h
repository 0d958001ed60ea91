#pragma once

#include "base/callback.h"
#include "base/storage.h"

// Makes each output cell a weighted sum of input cells, one axis after the other: resizing and average pooling.
namespace kernlet::resize {

/// Takes an input cell and its weight.
using AddTap = Callback<std::int64_t, double>;

/// `(axis, cell, add_tap)` gives the taps of one output cell. Axis 0 is the height.
using TapsOf = Callback<int, std::int64_t, AddTap>;

/// The taps of an adaptive average: the windows are those of pool::PoolAxis.
void add_area_taps(std::int64_t input, std::int64_t output, std::int64_t cell, AddTap add_tap);

/// Fills `output`, which has the dtype and the planes of `input`. No side is above 2^31 - 1.
/// The dtype is a floating one, or uint8 if each cell has a single tap of weight 1.
void resample(const Tensor& input, const Tensor& output, TapsOf taps_of);

}  // namespace kernlet::resize
