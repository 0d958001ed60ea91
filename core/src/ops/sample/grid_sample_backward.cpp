#include <kernlet/threads.h>

#include <utility>
#include <vector>

#include "base/accumulator.h"
#include "base/parallel.h"
#include "ops/backward.h"
#include "ops/sample/cubic_slopes.h"
#include "ops/sample/grid_sample.h"
#include "simd/dispatch.h"

namespace kernlet::nn::functional {
namespace {

using namespace sample;

/// The grid's gradient is a sum over the channels. This many are summed before it goes into accumulators.
constexpr std::int64_t kChannelsAtOnce = 256;

/// Some points of one image, in some of its channels. A gradient that is null is not wanted.
template <class T>
struct Part {
  const T* input;
  const T* grid;
  const T* grad_output;
  /// Any number of points may meet in one pixel, as they do at the edge with border padding.
  Accumulator<T>* grad_input;
  T* grad_grid;
  std::int64_t points;
  std::int64_t channels;
};

/// One axis's taps, and how their weights change with the grid.
template <class T>
struct SlopedTaps : AxisTaps<T> {
  /// For each pixel that the point moves.
  std::array<T, 4> slope{-1, 1};
  /// How far the point moves, in pixels, for each unit of the grid.
  T speed = 0;
};

template <class T>
SlopedTaps<T> sloped_taps(const SampleAxis<T>& axis, T coordinate, Interpolation mode) {
  const T pixel = axis.to_pixels(coordinate);
  // Going backward, PyTorch's kernel for volumes drops the points that only its handling of NaN puts on a pixel.
  // Reflection in an axis of no length ignores the coordinate.
  const bool is_lost = axis.padding == kReflection ? !std::isfinite(pixel) && axis.scale() != 0 : std::isnan(pixel);
  if (axis.in_volume && is_lost) return {};
  SlopedTaps<T> taps{axis.taps(coordinate, mode)};
  taps.speed = axis.scale();
  if (mode == kBicubic) {
    cubic_slopes(pixel - std::floor(pixel), taps.slope.data());
  } else if (axis.padding != kZeros) {
    const T padded = axis.pad(pixel);
    const T from_edge = pixel + (axis.align_corners ? 0 : T(0.5));
    const T turns = from_edge / (4 * axis.scale());
    const bool is_mirrored =
        axis.in_volume ? (from_edge < 0) != axis.flips_oddly(std::abs(from_edge)) : turns - std::floor(turns) > T(0.5);
    if (axis.padding == kReflection && is_mirrored) taps.speed = -taps.speed;
    if (padded <= 0 || padded >= static_cast<T>(axis.size - 1)) taps.speed = 0;
  }
  return taps;
}

template <class T>
void backward_fallback(const Sampling& sampling, const Part<T>& part, std::int64_t point) {
  const Interpolation mode = sampling.options.mode();
  std::array<SlopedTaps<T>, 3> axes;
  axes[2] = {{1, 0, {0}, {1}}};
  for (int axis = 0; axis < sampling.axes; ++axis) {
    axes[axis] = sloped_taps(sampling.axis<T>(axis), part.grid[point * sampling.axes + axis], mode);
  }
  const auto& [x, y, z] = axes;
  // PyTorch multiplies by the gradient last for bilinear images, and otherwise first. Infinities can tell.
  const bool multiplies_last = mode == kBilinear && sampling.axes == 2;
  std::array<T, 3> slopes{};
  for (std::int64_t channel = 0; channel < part.channels; ++channel) {
    const T grad = part.grad_output[channel * sampling.points + point];
    std::array<T, 3> sums{};
    for (int tap = 0; tap < x.count * y.count * z.count; ++tap) {
      const int i = tap % x.count;
      const int j = tap / x.count % y.count;
      const int k = tap / x.count / y.count;
      T value = 0;
      if (std::min({x.index[i], y.index[j], z.index[k]}) != AxisTaps<T>::kOutside) {
        const std::int64_t cell =
            ((channel * sampling.sizes[2] + z.index[k]) * sampling.sizes[1] + y.index[j]) * sampling.sizes[0] +
            x.index[i];
        if (part.grad_input != nullptr) part.grad_input[cell] += x.weight[i] * y.weight[j] * z.weight[k] * grad;
        value = part.input[cell];
      } else if (sampling.axes == 3) {
        continue;
      }
      if (!multiplies_last) value *= grad;
      sums[0] += value * x.slope[i] * y.weight[j] * z.weight[k];
      sums[1] += value * x.weight[i] * y.slope[j] * z.weight[k];
      sums[2] += value * x.weight[i] * y.weight[j] * z.slope[k];
    }
    for (int axis = 0; axis < 3; ++axis) slopes[axis] += multiplies_last ? sums[axis] * grad : sums[axis];
  }
  for (int axis = 0; part.grad_grid != nullptr && axis < sampling.axes; ++axis) {
    part.grad_grid[point * sampling.axes + axis] = slopes[axis] * axes[axis].speed;
  }
}

/// Cuts an image's points into blocks, and runs them.
template <class T>
class Backward {
 public:
  Backward(const Sampling& sampling, const Tensor& grad_output, const Tensor& input, const Tensor& grid)
      : sampling_(sampling), grad_output_(grad_output), input_(input), grid_(grid) {}

  /// Points add to pixels in their own order, so threads can share only images and channels.
  /// `grad_grid` may be given only if each thread takes all the channels.
  void by_channels(std::int64_t part, T* grad_input, T* grad_grid) const {
    const std::int64_t parts = ceil_div(sampling_.channels, part);
    const std::int64_t plane = sampling_.input_plane();
    parallel_workers(sampling_.batch * parts, cost(sampling_.points, part), [&](Ranges& ranges) {
      std::vector<Accumulator<T>> totals;
      for (std::int64_t i = 0, end = 0; ranges.next(i, end);) {
        for (; i < end; ++i) {
          const std::int64_t image = i / parts;
          const std::int64_t first = i % parts * part;
          const std::int64_t channels = std::min(part, sampling_.channels - first);
          totals.assign(static_cast<std::size_t>(channels * plane), 0);
          for (std::int64_t block = 0; block < blocks_; ++block) {
            run({image, block, first, channels}, totals.data(), grad_grid);
          }
          T* target = grad_input + (image * sampling_.channels + first) * plane;
          for (const Accumulator<T>& total : totals) *target++ = rounded<T>(total);
        }
      }
    });
  }

  void by_points(T* grad_grid) const {
    parallel_for(sampling_.batch * blocks_, cost(std::min(block_, sampling_.points), sampling_.channels),
                 [&](std::int64_t begin, std::int64_t end) {
                   for (std::int64_t i = begin; i < end; ++i) {
                     run({i / blocks_, i % blocks_, 0, sampling_.channels}, nullptr, grad_grid);
                   }
                 });
  }

 private:
  struct Item {
    std::int64_t image;
    std::int64_t block;
    std::int64_t first_channel;
    std::int64_t channels;
  };

  double cost(std::int64_t points, std::int64_t channels) const {
    return static_cast<double>(points * (channels + 1) * taps_per_point_) * 0.3;
  }

  /// `grad_input` starts at the item's first channel, and `grad_grid` at the first image.
  void run(const Item& item, Accumulator<T>* grad_input, T* grad_grid) const {
    const std::int64_t first = item.block * block_;
    const std::int64_t plane = item.image * sampling_.channels + item.first_channel;
    const std::int64_t coordinate = (item.image * sampling_.points + first) * sampling_.axes;
    const Part<T> part{
        .input = elements<T>(input_) + plane * sampling_.input_plane(),
        .grid = elements<T>(grid_) + coordinate,
        .grad_output = elements<T>(grad_output_) + plane * sampling_.points + first,
        .grad_input = grad_input,
        .grad_grid = grad_grid != nullptr ? grad_grid + coordinate : nullptr,
        // The last block takes in a remainder that is too short to be one.
        .points = item.block == blocks_ - 1 ? sampling_.points - first : block_,
        .channels = item.channels,
    };
    if (grad_grid != nullptr && item.channels > kChannelsAtOnce) {
      run_many_channels(part, first);
    } else {
      run_part(part, first);
    }
  }

  void run_many_channels(const Part<T>& whole, std::int64_t first_point) const {
    std::vector<Accumulator<T>> totals(static_cast<std::size_t>(whole.points * sampling_.axes));
    for (std::int64_t channel = 0; channel < whole.channels; channel += kChannelsAtOnce) {
      Part<T> part = whole;
      part.input += channel * sampling_.input_plane();
      part.grad_output += channel * sampling_.points;
      if (part.grad_input != nullptr) part.grad_input += channel * sampling_.input_plane();
      part.channels = std::min(kChannelsAtOnce, whole.channels - channel);
      run_part(part, first_point);
      carry(whole.grad_grid, totals.data(), std::ssize(totals));
    }
    add_carried(whole.grad_grid, totals.data(), std::ssize(totals));
  }

  void run_part(const Part<T>& part, std::int64_t first_point) const {
    if constexpr (std::is_same_v<T, float>) {
      if (sampling_.suits_kernels() &&
          dispatch<kernels::SampleKernels>().backward(
              {sample_block(sampling_, part.input, part.grid, first_point, part.points, part.channels), taps_,
               part.grad_output, part.grad_input, part.grad_grid})) {
        return;
      }
    }
    for (std::int64_t point = 0; point < part.points; ++point) backward_fallback(sampling_, part, point);
  }

  const Sampling& sampling_;
  const Tensor& grad_output_;
  const Tensor& input_;
  const Tensor& grid_;
  int taps_ = sampling_.options.mode() == kNearest ? 1 : sampling_.options.mode() == kBilinear ? 2 : 4;
  int taps_per_point_ = taps_ * taps_ * (sampling_.axes == 3 ? taps_ : 1);
  std::int64_t block_ =
      std::min(kernels::kMostSamplePoints, kernels::SampleGradientBlock::kMostTaps / taps_per_point_) -
      kernels::kFewestSamplePoints;
  std::int64_t blocks_ = std::max<std::int64_t>(1, (sampling_.points + block_ - kernels::kFewestSamplePoints) / block_);
};

GridSampleGradients check(const Tensor& grad_output, const Tensor& input, const Tensor& grid,
                          const GridSampleFuncOptions& options, Only only) {
  check_backward(grad_output, check_grid_sample(input, grid, options), only, {kInput, kGrid}, options.out());
  return {gradient_for(input, only.wants(kInput)), gradient_for(grid, only.wants(kGrid))};
}

void run(const GridSampleGradients& gradients, const Tensor& grad_output, const Tensor& input, const Tensor& grid,
         const GridSampleFuncOptions& options, Only only) {
  const bool is_flat = options.mode() == kNearest || grad_output.numel() == 0;
  if (is_flat) fill_with_zeros(gradients.grid);
  if (grad_output.numel() == 0) return fill_with_zeros(gradients.input);

  const Sampling sampling(input, grid, options);
  with_floating_type(input.dtype(), [&]<class T>(T) {
    const Backward<T> backward(sampling, grad_output, input, grid);
    T* pending = is_flat ? nullptr : elements<T>(gradients.grid);
    if (only.wants(kInput)) {
      const std::int64_t part = part_for_threads(sampling.channels, sampling.channels, sampling.batch);
      // One pass finds each point's taps once for both gradients.
      const bool in_one_pass = part == sampling.channels && sampling.batch >= get_num_threads();
      backward.by_channels(part, elements<T>(gradients.input), in_one_pass ? std::exchange(pending, {}) : nullptr);
    }
    if (pending != nullptr) backward.by_points(pending);
  });
}

constexpr Operator kBackward{
    {"grid_sample_backward", "grad_output input grid options? only?", Gives::kFloating}, check, run};
const Registration kRegistration("sample", {&kBackward});

}  // namespace

GridSampleGradients grid_sample_backward(const Tensor& grad_output, const Tensor& input, const Tensor& grid,
                                         const GridSampleFuncOptions& options, Only only) {
  return kBackward(grad_output, input, grid, options, only);
}

}  // namespace kernlet::nn::functional
