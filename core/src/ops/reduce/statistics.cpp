#include <kernlet/ops/reduce.h>

#include <cmath>

#include "ops/reduce/keepdim.h"
#include "ops/reduce/reduce.h"
#include "ops/tensor/convert.h"

namespace kernlet::reduce {
namespace {

template <Reducer Own>
Tensor check(const Tensor& input, const Integers& dim, const KeepdimOptions& options) {
  const Reduced reduced(input, dim.values);
  require(Own == Reducer::kSum || reduced.length() > 0, "expected at least one value to choose from, got shape ",
          input.sizes());
  const bool widens = Own == Reducer::kSum && !is_floating_point(input.dtype());
  return placeholder(reduced.result_shape(options.keepdim), widens ? kInt64 : input.dtype());
}

/// Exactly, which doubles could not.
void reduce_integers(const Tensor& output, const Tensor& input, const Around& around, Reducer reducer) {
  const auto size = static_cast<std::int64_t>(element_size(output.dtype()));
  for_each_tile(around, 1, [&](const Tile& tile) {
    std::int64_t results[kernels::kMostColumns];
    with_element_type(input.dtype(), [&]<class T>(T) {
      if constexpr (std::is_integral_v<T>) {
        const std::ptrdiff_t step = tile.shape.are_rows ? 1 : tile.shape.pitch;
        for (std::int64_t line = 0; line < tile.shape.count; ++line) {
          const T* const values = elements<T>(input) + tile.place(line, 0);
          std::uint64_t sum = 0;
          T least = std::numeric_limits<T>::max();
          T most = std::numeric_limits<T>::lowest();
          for (std::ptrdiff_t i = 0; i < tile.shape.length; ++i) {
            sum += static_cast<std::uint64_t>(values[i * step]);
            least = std::min(least, values[i * step]);
            most = std::max(most, values[i * step]);
          }
          results[line] = reducer == Reducer::kSum   ? static_cast<std::int64_t>(sum)
                          : reducer == Reducer::kMax ? most
                                                     : least;
        }
      }
    });
    convert(results, kInt64, bytes_of(output) + tile.first_line * size, output.dtype(), tile.shape.count);
  });
}

/// Fills `output` with each line's result over `divisor`.
void reduce_into(const Tensor& output, const Tensor& values, const Around& around, Reducer reducer, double divisor) {
  const auto finish = [&](double* results, std::int64_t first, std::int64_t count) {
    for (std::int64_t line = 0; divisor != 1 && line < count; ++line) results[line] /= divisor;
    convert(results, kFloat64, bytes_of(output) + first * element_size(output.dtype()), output.dtype(), count);
  };
  if (!has_short_lines(around)) return finish(reduce(values, around, reducer).data(), 0, output.numel());
  for_each_tile(around, 0.3, [&](const Tile& tile) {
    double results[kernels::kMostColumns];
    reduce_tile(values, tile, reducer, nullptr, results);
    finish(results, tile.first_line, tile.shape.count);
  });
}

template <Reducer Own>
void run(const Tensor& output, const Tensor& input, const Integers& dim, const KeepdimOptions& /*options*/) {
  const auto [values, around] = Reduced(input, dim.values).lined_up();
  if (!is_floating_point(input.dtype())) return reduce_integers(output, values, around, Own);
  reduce_into(output, values, around, Own, 1);
}

Tensor check_mean(const Tensor& input, const Integers& dim, const KeepdimOptions& options) {
  require_floating(input, "input");
  return check<Reducer::kSum>(input, dim, options);
}

void run_mean(const Tensor& output, const Tensor& input, const Integers& dim, const KeepdimOptions& /*options*/) {
  const auto [values, around] = Reduced(input, dim.values).lined_up();
  reduce_into(output, values, around, Reducer::kSum, static_cast<double>(around.length));
}

struct StdOptions {
  bool keepdim = false;
  double correction = 1;

  static constexpr StructInfo kInfo{};
  static void fields(auto&& field) {
    field("keepdim", &StdOptions::keepdim, kKeepdimHelp);
    field("correction", &StdOptions::correction, "Taken from the count that the squares are divided by.");
  }
};

Tensor check_std(const Tensor& input, const Integers& dim, const StdOptions& options) {
  return check_mean(input, dim, {options.keepdim});
}

void run_std(const Tensor& output, const Tensor& input, const Integers& dim, const StdOptions& options) {
  const std::pair<Tensor, Around> lined_up = Reduced(input, dim.values).lined_up();
  const Around& around = lined_up.second;
  const double freedom = std::max(static_cast<double>(around.length) - options.correction, 0.0);
  const auto finish = [&](const Moments* lines, std::int64_t first, std::int64_t count) {
    with_floating_type(output.dtype(), [&]<class T>(T) {
      for (std::int64_t line = 0; line < count; ++line)
        elements<T>(output)[first + line] =
            static_cast<T>(lines != nullptr ? std::sqrt(lines[line].sum_of_squares / freedom) : NAN);
    });
  };
  if (around.length == 0) return finish(nullptr, 0, output.numel());
  if (!has_short_lines(around)) return finish(moments(lined_up.first, around).data(), 0, output.numel());
  for_each_tile(around, 1, [&](const Tile& tile) {
    Moments lines[kernels::kMostColumns];
    moments_of_tile(lined_up.first, tile, lines);
    finish(lines, tile.first_line, tile.shape.count);
  });
}

constexpr const char* kParameters = "input dim? options?";
constexpr Operator kSumOf{{"sum", kParameters, Gives::kSum}, check<Reducer::kSum>, run<Reducer::kSum>};
constexpr Operator kMeanOf{{"mean", kParameters, Gives::kFloating}, check_mean, run_mean};
constexpr Operator kAmax{{"amax", kParameters, Gives::kSame}, check<Reducer::kMax>, run<Reducer::kMax>};
constexpr Operator kAmin{{"amin", kParameters, Gives::kSame}, check<Reducer::kMin>, run<Reducer::kMin>};
constexpr Operator kStd{{"std", kParameters, Gives::kFloating}, check_std, run_std};
const Registration kRegistration("reduce", {&kSumOf, &kMeanOf, &kAmax, &kAmin, &kStd});

}  // namespace
}  // namespace kernlet::reduce

namespace kernlet {

Tensor sum(const Tensor& input, const Integers& dim, bool keepdim) { return reduce::kSumOf(input, dim, {keepdim}); }
Tensor mean(const Tensor& input, const Integers& dim, bool keepdim) { return reduce::kMeanOf(input, dim, {keepdim}); }
Tensor amax(const Tensor& input, const Integers& dim, bool keepdim) { return reduce::kAmax(input, dim, {keepdim}); }
Tensor amin(const Tensor& input, const Integers& dim, bool keepdim) { return reduce::kAmin(input, dim, {keepdim}); }
Tensor std(const Tensor& input, const Integers& dim, bool unbiased, bool keepdim) {
  return reduce::kStd(input, dim, {keepdim, unbiased ? 1.0 : 0.0});
}

}  // namespace kernlet
