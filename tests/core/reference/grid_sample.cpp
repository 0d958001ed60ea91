#include <algorithm>
#include <array>
#include <cmath>

#include "reference/reference.h"

namespace kernlet::reference {
namespace {

using Options = nn::functional::GridSampleFuncOptions;
using std::int64_t;

constexpr int64_t kOutside = -1;

/// The pixels that one coordinate reads along one axis.
template <class T>
struct Taps {
  int count = 1;
  std::array<int64_t, 4> pixel{};
  std::array<T, 4> weight{1};
};

/// One axis of the input. PyTorch samples images and volumes with different kernels, which round differently and
/// disagree about coordinates that are not finite.
template <class T>
struct Axis {
  int64_t size;
  Options options;
  bool volume;

  T to_pixels(T g) const {
    const T n = static_cast<T>(size);
    if (options.align_corners()) return (g + 1) * ((n - 1) / 2);
    return volume ? ((g + 1) * n - 1) / 2 : std::fma(g + 1, n / 2, T{-0.5});
  }

  T clamp(T c) const {
    const T last = static_cast<T>(size - 1);
    if (std::isnan(c)) return volume ? last : 0;
    return std::clamp(c, T{0}, last);
  }

  T reflect(T c) const {
    const T low = options.align_corners() ? T{0} : T{-0.5};
    const T span = static_cast<T>(options.align_corners() ? size - 1 : size), period = 2 * span;
    if (span == 0) return 0;
    const T distance = std::abs(c - low);
    const T rest = volume ? std::fmod(distance, period) : std::fma(-std::trunc(distance / period), period, distance);
    return (rest < span ? rest : period - rest) + low;
  }

  T pad(T c) const {
    if (options.padding_mode() == kZeros) return c;
    return clamp(options.padding_mode() == kReflection ? reflect(c) : c);
  }

  int64_t pixel_at(T c) const { return c >= 0 && c < static_cast<T>(size) ? static_cast<int64_t>(c) : kOutside; }

  static T cubic(T distance) {
    const T a = -0.75, d = distance;
    return d <= 1 ? ((a + 2) * d - (a + 3)) * d * d + 1 : ((a * d - 5 * a) * d + 8 * a) * d - 4 * a;
  }

  Taps<T> taps(T g) const {
    const T c = options.mode() == kBicubic ? to_pixels(g) : pad(to_pixels(g));
    if (options.mode() == kNearest) return {1, {pixel_at(std::nearbyint(c))}, {1}};
    const T left = std::floor(c), t = c - left;
    if (options.mode() == kBilinear) return {2, {pixel_at(left), pixel_at(left + 1)}, {1 - t, t}};
    return {4,
            {pixel_at(pad(left - 1)), pixel_at(pad(left)), pixel_at(pad(left + 1)), pixel_at(pad(left + 2))},
            {cubic(t + 1), cubic(t), cubic(1 - t), cubic(2 - t)}};
  }
};

template <class T>
void sample(const Tensor& input, const Tensor& grid, const Options& options, const Tensor& output) {
  const bool volume = input.dim() == 5;
  const int64_t batch = input.size(0), channels = input.size(1), points = output.numel() / (batch * channels);
  const int64_t depth = volume ? input.size(2) : 1, height = input.size(-2), width = input.size(-1);
  const Axis<T> along_x{width, options, volume}, along_y{height, options, volume}, along_z{depth, options, volume};
  const T *in = input.data_ptr<T>(), *point = grid.data_ptr<T>();
  T* out = output.data_ptr<T>();
  for (int64_t n = 0; n < batch; ++n) {
    for (int64_t p = 0; p < points; ++p, point += volume ? 3 : 2) {
      const Taps<T> xs = along_x.taps(point[0]), ys = along_y.taps(point[1]);
      const Taps<T> zs = volume ? along_z.taps(point[2]) : Taps<T>{};
      for (int64_t c = n * channels; c < (n + 1) * channels; ++c) {
        T sum = 0;
        for (int k = 0; k < zs.count; ++k) {
          for (int j = 0; j < ys.count; ++j) {
            for (int i = 0; i < xs.count; ++i) {
              const int64_t z = zs.pixel[k], y = ys.pixel[j], x = xs.pixel[i];
              const bool inside = z != kOutside && y != kOutside && x != kOutside;
              // In an image an outside tap reads 0, which a NaN weight still spoils; in a volume it is skipped.
              if (!inside && volume) continue;
              const T value = inside ? in[((c * depth + z) * height + y) * width + x] : 0;
              sum += value * (xs.weight[i] * ys.weight[j] * zs.weight[k]);
            }
          }
        }
        out[c * points + p] = sum;
      }
    }
  }
}

/// Position `i` of `n` across [-1, 1], rounded as `torch.linspace` rounds it.
template <class T>
T base_coordinate(int64_t i, int64_t n, bool align_corners) {
  if (n == 1) return 0;
  const T last = static_cast<T>(n - 1), step = 2 / last;
  const T x = i < n / 2 ? std::fma(step, static_cast<T>(i), T{-1}) : std::fma(-step, static_cast<T>(n - 1 - i), T{1});
  return align_corners ? x : x * last / static_cast<T>(n);
}

template <class T>
void transform(const Tensor& theta, bool align_corners, const Tensor& grid) {
  const int64_t axes = grid.size(-1), points = grid.numel() / axes / grid.size(0);
  T* out = grid.data_ptr<T>();
  for (int64_t n = 0; n < grid.size(0); ++n) {
    for (int64_t p = 0; p < points; ++p) {
      for (int64_t row = 0; row < axes; ++row) {
        const T* coefficients = theta.data_ptr<T>() + (n * axes + row) * (axes + 1);
        T sum = 0;
        for (int64_t axis = 0, rest = p; axis < axes; ++axis) {
          const int64_t side = grid.size(-2 - axis);
          sum += coefficients[axis] * base_coordinate<T>(rest % side, side, align_corners);
          rest /= side;
        }
        *out++ = sum + coefficients[axes];
      }
    }
  }
}

}  // namespace

Tensor grid_sample(const Tensor& input, const Tensor& grid, const Options& options) {
  Shape shape{input.size(0), input.size(1)};
  for (int64_t axis = 1; axis < grid.dim() - 1; ++axis) shape.push_back(grid.size(axis));
  Tensor output = empty(shape, input.dtype());
  if (output.numel() > 0) (input.dtype() == kFloat32 ? sample<float> : sample<double>)(input, grid, options, output);
  return output;
}

Tensor affine_grid(const Tensor& theta, const nn::functional::AffineGridFuncOptions& options) {
  Shape shape = options.size();
  shape.erase(shape.begin() + 1);
  shape.push_back(theta.size(1));
  Tensor grid = empty(shape, theta.dtype());
  (theta.dtype() == kFloat32 ? transform<float> : transform<double>)(theta, options.align_corners(), grid);
  return grid;
}

}  // namespace kernlet::reference
