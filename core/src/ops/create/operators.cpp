#include <kernlet/ops/create.h>

#include <cmath>
#include <cstring>

#include "base/arithmetic.h"
#include "base/operator.h"
#include "base/random.h"
#include "base/recorder.h"
#include "ops/create/kernels/kernels.h"
#include "ops/tensor/convert.h"
#include "simd/dispatch.h"

namespace kernlet {
namespace {

/// Sets each element to `value_at(index)`, a double or an int64.
template <class ValueAt>
void generate(const Tensor& output, const ValueAt& value_at) {
  using Wide = decltype(value_at(0));
  constexpr std::int64_t kBlock = 512;
  Wide values[kBlock];
  const auto size = static_cast<std::int64_t>(element_size(output.dtype()));
  for (std::int64_t first = 0; first < output.numel(); first += kBlock) {
    const std::int64_t count = std::min(kBlock, output.numel() - first);
    for (std::int64_t i = 0; i < count; ++i) values[i] = value_at(first + i);
    convert(values, dtype_of<Wide>, bytes_of(output) + first * size, output.dtype(), count);
  }
}

/// Up to this length, an index is exact as a float.
bool fits_ramp(const Tensor& output) {
  return output.dtype() == kFloat32 && output.numel() <= 1 << 24 && uses_kernels();
}

Tensor check_full(const Shape& shape, const Scalar& value, const TensorOptions& options) {
  require_fits(value, "value", options.dtype());
  return placeholder(shape, options.dtype());
}

void run_full(const Tensor& output, const Shape& /*shape*/, const Scalar& value, const TensorOptions& options) {
  std::byte* const bytes = bytes_of(output);
  const std::size_t total = output.nbytes();
  store_scalar(value, bytes, options.dtype());
  // What is filled so far is doubled, for as long as it stays in the cache.
  for (std::size_t done = element_size(options.dtype()), step = 0; done < total; done += step) {
    step = std::min({done, total - done, static_cast<std::size_t>(kL1Cache / 2)});
    std::memcpy(bytes + done, bytes, step);
  }
}

Tensor check_shape(const Shape& shape, const TensorOptions& options) { return placeholder(shape, options.dtype()); }

void run_zeros(const Tensor& output, const Shape& /*shape*/, const TensorOptions& /*options*/) {
  fill_with_zeros(output);
}

void run_ones(const Tensor& output, const Shape& shape, const TensorOptions& options) {
  run_full(output, shape, 1, options);
}

Tensor check_eye(std::int64_t n, std::optional<std::int64_t> m, const TensorOptions& options) {
  return placeholder({n, m.value_or(n)}, options.dtype());
}

void run_eye(const Tensor& output, std::int64_t n, std::optional<std::int64_t> /*m*/, const TensorOptions& options) {
  const std::int64_t width = output.size(1);
  const auto size = static_cast<std::int64_t>(element_size(options.dtype()));
  fill_with_zeros(output);
  for (std::int64_t i = 0; i < std::min(n, width); ++i)
    store_scalar(1, bytes_of(output) + i * (width + 1) * size, options.dtype());
}

using Bound = const std::optional<Scalar>&;

/// arange's arguments, of which one alone is the end.
struct Range {
  Range(const Scalar& first, Bound second, Bound third)
      : start(second ? first : 0), end(second.value_or(first)), step(third.value_or(1)) {}

  bool is_whole() const { return start.is_integer() && end.is_integer() && step.is_integer(); }

  Scalar start;
  Scalar end;
  Scalar step;
};

Tensor check_arange(const Scalar& first, Bound second, Bound third, const TensorOptions& options) {
  const Range range(first, second, third);
  const auto& [start, end, step] = range;
  require(options.dtype() != kBool, "expected a dtype of numbers, got bool");
  require(is_floating_point(options.dtype()) ||
              (start.real() == std::trunc(start.real()) && step.real() == std::trunc(step.real())),
          "expected a whole start and step for dtype ", static_cast<DType>(options.dtype()), ", got ", start.real(),
          " and ", step.real());
  std::int64_t whole_span = 0;
  const bool is_exact = range.is_whole() && !__builtin_sub_overflow(end.integer(), start.integer(), &whole_span);
  const double span = is_exact ? static_cast<double>(whole_span) : end.real() - start.real();
  const double count = span / step.real();
  require(std::isfinite(count) && count >= 0,
          "expected a finite range, and a step that leads from its start to its end, got ", start.real(), " to ",
          end.real(), " by ", step.real());
  return placeholder({static_cast<std::int64_t>(std::min(std::ceil(count), 0x1p62))}, options.dtype());
}

bool is_float(const Scalar& number) { return static_cast<float>(number.real()) == number.real(); }

void run_arange(const Tensor& output, const Scalar& first, Bound second, Bound third,
                const TensorOptions& /*options*/) {
  const Range range(first, second, third);
  if (range.is_whole() && !is_floating_point(output.dtype())) {
    const auto start = static_cast<std::uint64_t>(range.start.integer());
    const auto step = static_cast<std::uint64_t>(range.step.integer());
    generate(output,
             [&](std::int64_t i) { return static_cast<std::int64_t>(start + static_cast<std::uint64_t>(i) * step); });
  } else if (fits_ramp(output) && is_float(range.start) && is_float(range.step)) {
    const auto ramp = dispatch<kernels::CreateKernels>().ramp;
    ramp(static_cast<float>(range.start.real()), static_cast<float>(range.step.real()), 0,
         static_cast<std::int32_t>(output.numel()), elements<float>(output));
  } else {
    generate(output, [start = range.start.real(), step = range.step.real()](std::int64_t i) {
      return start + static_cast<double>(i) * step;
    });
  }
}

Tensor check_linspace(double /*start*/, double /*end*/, std::int64_t steps, const TensorOptions& options) {
  require(steps >= 0, "expected steps to be 0 or more, got ", steps);
  require(options.dtype() != kBool, "expected a dtype of numbers, got bool");
  return placeholder({steps}, options.dtype());
}

/// Each half counts from its own end, in the arithmetic of the dtype, as in PyTorch.
template <class T>
void fill_evenly(const Tensor& output, T start, T end) {
  const std::int64_t steps = output.numel();
  const T step = steps > 1 ? (end - start) / static_cast<T>(steps - 1) : 0;
  if (steps > 1 && fits_ramp(output)) {
    const auto ramp = dispatch<kernels::CreateKernels>().ramp;
    const auto count = static_cast<std::int32_t>(steps);
    ramp(static_cast<float>(start), static_cast<float>(step), 0, count / 2, elements<float>(output));
    ramp(static_cast<float>(end), static_cast<float>(step), count / 2 + 1 - count, 1,
         elements<float>(output) + count / 2);
    return;
  }
  generate(output, [=](std::int64_t i) -> double {
    if (i < steps / 2 || steps == 1) return fused_multiply_add(step, static_cast<T>(i), start);
    return fused_multiply_add(-step, static_cast<T>(steps - 1 - i), end);
  });
}

void run_linspace(const Tensor& output, double start, double end, std::int64_t /*steps*/,
                  const TensorOptions& options) {
  if (options.dtype() == kFloat32) return fill_evenly(output, static_cast<float>(start), static_cast<float>(end));
  if (options.dtype() == kFloat64) return fill_evenly(output, start, end);
  fill_evenly(output, std::trunc(start), std::trunc(end));
}

Tensor check_random(const Shape& shape, const RandnOptions& options) { return placeholder(shape, options.dtype()); }

void run_randn(const Tensor& output, const Shape& /*shape*/, const RandnOptions& options) {
  Random random(options.seed());
  double second = 0;
  // Marsaglia's polar method, which gives two values for each point that falls within the unit circle.
  generate(output, [&](std::int64_t index) {
    while (index % 2 == 0) {
      const double x = 2 * random.uniform() - 1;
      const double y = 2 * random.uniform() - 1;
      const double square = x * x + y * y;
      if (square >= 1 || square == 0) continue;
      const double factor = std::sqrt(-2 * std::log(square) / square);
      second = y * factor;
      return x * factor;
    }
    return second;
  });
}

void run_rand(const Tensor& output, const Shape& /*shape*/, const RandnOptions& options) {
  Random random(options.seed());
  // Cut to the dtype's bits, or rounding could give 1.
  const double levels = options.dtype() == kFloat32 ? 0x1p24 : 0x1p53;
  generate(output, [&](std::int64_t /*index*/) { return std::floor(random.uniform() * levels) / levels; });
}

Nothing seed_all(const Scalar& seed) {
  require(seed.is_integer(), "expected seed to be an integer, got ", seed.real());
  require(Recorder::active == nullptr, "a compiled function draws anew at each call; seed outside it, or give `seed`");
  Random::seed_all(static_cast<std::uint64_t>(seed.integer()));
  return {};
}

constexpr Operator kZerosOf{{"zeros", "shape options?", Gives::kChosen}, check_shape, run_zeros};
constexpr Operator kOnes{{"ones", "shape options?", Gives::kChosen}, check_shape, run_ones};
constexpr Operator kFull{{"full", "shape value options?", Gives::kChosen}, check_full, run_full};
constexpr Operator kEye{{"eye", "n m? options?", Gives::kChosen}, check_eye, run_eye};
constexpr Operator kArange{{"arange", "start end? step? options?", Gives::kChosen}, check_arange, run_arange};
constexpr Operator kLinspace{{"linspace", "start end steps options?", Gives::kChosen}, check_linspace, run_linspace};
constexpr Operator kRandn{{.name = "randn", .parameters = "shape options?", .gives = Gives::kChosen, .is_random = true},
                          check_random,
                          run_randn};
constexpr Operator kRand{{.name = "rand", .parameters = "shape options?", .gives = Gives::kChosen, .is_random = true},
                         check_random,
                         run_rand};
constexpr Operator kManualSeed{{"manual_seed", "seed", Gives::kOther}, seed_all};
const Registration kRegistration("create", {&kZerosOf, &kOnes, &kFull, &kEye, &kArange, &kLinspace, &kRandn, &kRand,
                                            &kManualSeed});

}  // namespace

Tensor zeros(const Shape& shape, const TensorOptions& options) { return kZerosOf(shape, options); }
Tensor ones(const Shape& shape, const TensorOptions& options) { return kOnes(shape, options); }
Tensor full(const Shape& shape, const Scalar& value, const TensorOptions& options) {
  return kFull(shape, value, options);
}
Tensor eye(std::int64_t n, std::optional<std::int64_t> m, const TensorOptions& options) { return kEye(n, m, options); }
Tensor arange(const Scalar& start, const Scalar& end, const Scalar& step, const TensorOptions& options) {
  return kArange(start, end, step, options);
}
Tensor linspace(double start, double end, std::int64_t steps, const TensorOptions& options) {
  return kLinspace(start, end, steps, options);
}
Tensor randn(const Shape& shape, const RandnOptions& options) { return kRandn(shape, options); }
Tensor rand(const Shape& shape, const RandnOptions& options) { return kRand(shape, options); }
void manual_seed(std::uint64_t seed) { kManualSeed(seed); }

}  // namespace kernlet
