#include "ops/sample/grid_sample.h"

#include <optional>

#include "base/buffer.h"
#include "base/parallel.h"
#include "simd/dispatch.h"

namespace kernlet::sample {
namespace {

constexpr std::int64_t kBlock = kernels::kMostSamplePoints - kernels::kFewestSamplePoints * 2;

/// Some points of one image, in some of its channels.
template <class T>
struct Part {
  const T* input;
  const T* grid;
  T* output;
  std::int64_t points;
  std::int64_t channels;
};

template <class T>
void sample_fallback(const Sampling& sampling, const Part<T>& part) {
  for (std::int64_t point = 0; point < part.points; ++point) {
    const auto taps_along = [&](int axis) -> AxisTaps<T> {
      if (axis >= sampling.axes) return {1, 0, {0}, {1}};
      return sampling.axis<T>(axis).taps(part.grid[point * sampling.axes + axis], sampling.options.mode());
    };
    const AxisTaps<T> x = taps_along(0);
    const AxisTaps<T> y = taps_along(1);
    const AxisTaps<T> z = taps_along(2);
    std::array<std::int64_t, 16> cells{};
    std::array<T, 16> weights{};
    int count = 0;
    for (int k = 0; k < z.count; ++k) {
      for (int j = 0; j < y.count; ++j) {
        for (int i = 0; i < x.count; ++i, ++count) {
          const bool inside = std::min({x.index[i], y.index[j], z.index[k]}) != AxisTaps<T>::kOutside;
          cells[count] = inside ? (z.index[k] * sampling.sizes[1] + y.index[j]) * sampling.sizes[0] + x.index[i] : -1;
          weights[count] = x.weight[i] * y.weight[j] * z.weight[k];
        }
      }
    }
    for (std::int64_t channel = 0; channel < part.channels; ++channel) {
      const T* const plane = part.input + channel * sampling.input_plane();
      const auto term = [&](int tap) { return (cells[tap] >= 0 ? plane[cells[tap]] : T(0)) * weights[tap]; };
      T sum = count > 0 ? term(0) : T(0);
      for (int tap = 1; tap < count; ++tap) sum += term(tap);
      part.output[channel * sampling.points + point] = sum;
    }
  }
}

/// See kernels::SampleBlock::drift. `first` counts the points before the part. Nothing if the grid jumps about, or may.
std::optional<std::int32_t> drift_of(const Sampling& sampling, const float* grid, std::int64_t first) {
  constexpr std::int64_t kRowsAhead = 4;
  constexpr std::int64_t kFitsCache = kL2Floats / 2;
  const bool is_cached = sampling.input_plane() < kFitsCache &&
                         sampling.batch * sampling.channels * sampling.input_plane() < 8 * kFitsCache;
  if (sampling.axes != 2 || is_cached) return 0;
  // Measured from the rows before, which are still in the cache.
  const std::int64_t back = kRowsAhead * sampling.row_points;
  if (first < back) return std::nullopt;
  const float across = (grid[0] - grid[-2 * back]) * sampling.axis<float>(0).scale();
  const float down = (grid[1] - grid[1 - 2 * back]) * sampling.axis<float>(1).scale();
  if (!(std::abs(across) + std::abs(down) < 16 * kRowsAhead)) return std::nullopt;
  return static_cast<std::int32_t>(static_cast<std::int64_t>(down) * sampling.sizes[0] +
                                   static_cast<std::int64_t>(across));
}

bool sample_with_kernel(const Sampling& sampling, const Part<float>& part, std::int64_t first) {
  const kernels::SampleKernels& table = dispatch<kernels::SampleKernels>();
  const Interpolation mode = sampling.options.mode();
  const auto kernel = mode == kBilinear ? table.bilinear : mode == kNearest ? table.nearest : table.bicubic;
  kernels::SampleBlock block = sample_block(sampling, part.input, part.grid, first, part.points, part.channels);
  block.output = part.output;
  constexpr std::int64_t kFetchedTogether = 8 * kBlock;
  if (first % kFetchedTogether == 0 && sampling.points - first >= kFetchedTogether)
    block.grid_ahead = offset(kFetchedTogether * sampling.axes);
  return kernel(block);
}

/// How many channels are sampled together, and whether their planes are fetched first.
struct Pass {
  std::int64_t channels;
  bool fetches_planes = false;
};

/// Scattered points take many large planes a few at a time, so that what one block fetched is still there for the next.
/// Each pass finds the taps again, which other grids and the plain loop do not earn back.
Pass choose_pass(const Sampling& sampling, const float* grid) {
  constexpr std::int64_t kFew = 8;
  constexpr std::int64_t kFetched = 4;
  constexpr std::int64_t kLargePlane = kL2Floats / 4;
  constexpr std::int64_t kProbes = 4;
  const std::int64_t plane = sampling.input_plane();
  if (plane < kLargePlane) return {sampling.channels};
  bool is_scattered = false;
  for (std::int64_t point = sampling.points - kProbes; point < sampling.points; ++point) {
    if (!drift_of(sampling, grid + point * sampling.axes, point)) is_scattered = true;
  }
  if (!is_scattered) return {sampling.channels};
  // The points must meet most cache lines of planes that come from memory, and then stay in a cache.
  if (sampling.channels >= 2 * kFetched && plane <= kLineFloats * sampling.points / 2 &&
      sampling.batch * sampling.channels * plane > kLastLevelFloats && kFetched * plane <= kLastLevelFloats) {
    return {kFetched, true};
  }
  return {sampling.channels >= 2 * kFew ? kFew : sampling.channels};
}

/// Cache lines arrive quicker in order than as the points meet them. Unlike `fetch_all`, this reads natively too.
void fetch_planes(const Part<float>& part, std::int64_t plane) {
  for (std::int64_t cell = 0; cell < plane; cell += kLineFloats) {
    for (std::int64_t channel = 0; channel < part.channels; ++channel)
      static_cast<void>(*static_cast<const volatile float*>(part.input + channel * plane + cell));
  }
}

std::int64_t blocks_of(const Sampling& sampling) {
  return std::max<std::int64_t>(1, (sampling.points + kBlock - kernels::kFewestSamplePoints) / kBlock);
}

double cost_of(const Sampling& sampling, std::int64_t channels) {
  return static_cast<double>(std::min(kBlock, sampling.points) * (channels + 1)) *
         (sampling.options.mode() == kBicubic ? 1.5 : 0.5);
}

template <class T>
void sample_all(const Sampling& sampling, const T* input, const T* grid, T* output) {
  const std::int64_t blocks = blocks_of(sampling);
  Pass pass{sampling.channels};
  if constexpr (std::is_same_v<T, float>) {
    if (sampling.suits_kernels()) pass = choose_pass(sampling, grid);
  }
  const std::int64_t channels = pass.channels;
  const std::int64_t passes = ceil_div(sampling.channels, channels);
  const double cost = cost_of(sampling, channels);
  parallel_for(sampling.batch * passes * blocks, cost, [&](std::int64_t begin, std::int64_t end) {
    for (std::int64_t i = begin; i < end; ++i) {
      const std::int64_t image = i / blocks / passes;
      const std::int64_t channel = i / blocks % passes * channels;
      const std::int64_t plane = image * sampling.channels + channel;
      const std::int64_t first = i % blocks * kBlock;
      const Part<T> part{
          .input = input + plane * sampling.input_plane(),
          .grid = grid + (image * sampling.points + first) * sampling.axes,
          .output = output + plane * sampling.points + first,
          // The last block takes in a remainder that is too short to be one.
          .points = i % blocks == blocks - 1 ? sampling.points - first : kBlock,
          .channels = std::min(channels, sampling.channels - channel),
      };
      if constexpr (std::is_same_v<T, float>) {
        if (pass.fetches_planes && first == 0) fetch_planes(part, sampling.input_plane());
        if (sampling.suits_kernels() && sample_with_kernel(sampling, part, first)) continue;
      }
      sample_fallback(sampling, part);
    }
  });
}

}  // namespace

void sample_from(const Tensor& output, const Tensor& input, const Tensor& grid, const GridSampleFuncOptions& options,
                 GridSource source) {
  const Sampling sampling(input, grid, options);
  const std::int64_t blocks = blocks_of(sampling);
  parallel_for(
      sampling.batch * blocks, cost_of(sampling, sampling.channels), [&](std::int64_t begin, std::int64_t end) {
        float points[2 * kernels::kMostSamplePoints];
        for (std::int64_t i = begin; i < end; ++i) {
          const std::int64_t plane = i / blocks * sampling.channels;
          const std::int64_t first = i % blocks * kBlock;
          const Part<float> part{elements<float>(input) + plane * sampling.input_plane(), points,
                                 elements<float>(output) + plane * sampling.points + first,
                                 i % blocks == blocks - 1 ? sampling.points - first : kBlock, sampling.channels};
          source(i / blocks, first, part.points, points);
          if (!sampling.suits_kernels() || !sample_with_kernel(sampling, part, kNoNeighbours))
            sample_fallback(sampling, part);
        }
      });
}

Sampling::Sampling(const Tensor& input, const Tensor& grid, const GridSampleFuncOptions& given)
    : batch(input.size(0)),
      channels(input.size(1)),
      points(product(grid.sizes(), 1, grid.sizes().size() - 1)),
      row_points(grid.size(-2)),
      axes(static_cast<int>(input.dim()) - 2),
      sizes{input.size(-1), input.size(-2), axes == 3 ? input.size(2) : 1},
      options(given) {}

bool Sampling::suits_kernels() const {
  return uses_kernels() && points >= kernels::kFewestSamplePoints && sizes[0] >= 2 &&
         std::ranges::max(sizes) <= kernels::kLongestSampledSide && input_plane() <= INT32_MAX;
}

kernels::SampleBlock sample_block(const Sampling& sampling, const float* input, const float* grid, std::int64_t first,
                                  std::int64_t points, std::int64_t channels) {
  const std::optional<std::int32_t> drift = drift_of(sampling, grid, first);
  const PaddingMode padding = sampling.options.padding_mode();
  const auto side = [&](int axis) { return static_cast<std::int32_t>(sampling.sizes[axis]); };
  return {
      .input = input,
      .grid = grid,
      .output = nullptr,
      .channels = offset(channels),
      .input_plane = offset(sampling.input_plane()),
      .output_plane = offset(sampling.points),
      .points = static_cast<int>(points),
      .axes = sampling.axes,
      .sizes = {side(0), side(1), side(2)},
      .padding = padding == kZeros    ? kernels::SamplePadding::kZeros
                 : padding == kBorder ? kernels::SamplePadding::kBorder
                                      : kernels::SamplePadding::kReflection,
      .align_corners = sampling.options.align_corners(),
      .drift = drift.value_or(0),
      .covers_planes = !drift && sampling.input_plane() <= kLineFloats * points,
  };
}

Tensor check_grid_sample(const Tensor& input, const Tensor& grid, const GridSampleFuncOptions& options) {
  require_floating(input, "input");
  require_floating(grid, "grid");
  require_same_dtype(grid, "grid", input, "input");
  const Shape& shape = input.sizes();
  require(input.dim() == 4 || input.dim() == 5, "expected input to be [N, C, H, W] or [N, C, D, H, W], got ", shape);
  const int axes = static_cast<int>(input.dim()) - 2;
  require(grid.dim() == input.dim() && grid.size(-1) == axes, "expected grid to be ",
          axes == 2 ? "[N, H, W, 2]" : "[N, D, H, W, 3]", " for input ", shape, ", got ", grid.sizes(),
          grid.dim() == input.dim() && grid.size(1) == axes ? "; permute its coordinates to the end" : "");
  require(grid.size(0) == shape[0], "expected input and grid to have the same batch size, got ", shape, " and ",
          grid.sizes());
  require(std::find(shape.begin() + 2, shape.end(), 0) == shape.end(), "expected input to have no side of 0, got ",
          shape);
  require(axes == 2 || options.mode() != kBicubic, "bicubic needs a 4-D input, got ", shape,
          "; use bilinear or nearest for a volume");

  Shape output{shape[0], shape[1]};
  for (int axis = 1; axis <= axes; ++axis) output.push_back(grid.size(axis));
  return placeholder(std::move(output), input.dtype());
}

namespace {

void run(const Tensor& output, const Tensor& input, const Tensor& grid, const GridSampleFuncOptions& options) {
  with_floating_type(input.dtype(), [&]<class T>(T) {
    sample_all<T>({input, grid, options}, elements<T>(input), elements<T>(grid), elements<T>(output));
  });
}

constexpr Operator kGridSample{
    {"grid_sample", "input grid options?", Gives::kFloating, each_image}, check_grid_sample, run};
const Registration kRegistration("sample", {&kGridSample});

}  // namespace
}  // namespace kernlet::sample

namespace kernlet {

Tensor nn::functional::grid_sample(const Tensor& input, const Tensor& grid, const GridSampleFuncOptions& options) {
  return sample::kGridSample(input, grid, options);
}

}  // namespace kernlet
