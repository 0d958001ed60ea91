#include <algorithm>

#include "base/parallel.h"
#include "ops/pool/checks.h"

namespace kernlet::pool {
namespace {

Pair output_sides(const Tensor& input, const MaxUnpool2dFuncOptions& options) {
  std::optional<Pair> wanted;
  if (const auto& size = options.output_size()) {
    require(size->size() == 2 || size->size() == 4 || std::ssize(*size) == input.dim(),
            "expected output_size to be [H, W] or the result's whole shape, got ", *size);
    wanted = Pair((*size)[size->size() - 2], size->back());
    require_at_least(*wanted, "output_size", 0);
  }
  const auto& kernel = options.kernel_size();
  if (!kernel) {
    if (!wanted) refuse("expected kernel_size or output_size, got neither");
    return *wanted;
  }

  const Pair stride = options.stride().value_or(*kernel);
  const Pair pooled(input.size(-2), input.size(-1));
  require_at_least(*kernel, "kernel_size", 1);
  require_at_least(stride, "stride", 1);
  require_at_least(options.padding(), "padding", 0);
  require_at_least(pooled, "the input's sides", 1);
  const auto side = [&](int axis) {
    return (pooled[axis] - 1) * stride[axis] + (*kernel)[axis] - 2 * options.padding()[axis];
  };
  const Pair usual(side(0), side(1));
  if (!wanted) {
    require(usual[0] >= 0 && usual[1] >= 0, "padding ", options.padding(), " gives a negative output size, ", usual);
    return usual;
  }
  require(std::abs((*wanted)[0] - usual[0]) < stride[0] && std::abs((*wanted)[1] - usual[1]) < stride[1],
          "expected output_size to be less than a stride, ", stride, ", from ", usual, ", got ", *wanted,
          "; leave out kernel_size to undo an adaptive pooling");
  return *wanted;
}

void run(const Tensor& output, const Tensor& input, const Tensor& indices, const MaxUnpool2dFuncOptions& /*options*/) {
  require_indices_within(indices, output);
  const std::int64_t pooled = input.size(-2) * input.size(-1);
  const std::int64_t unpooled = output.size(-2) * output.size(-1);
  const double cost = static_cast<double>(pooled) + static_cast<double>(unpooled) / 8;
  with_floating_type(input.dtype(), [&]<class T>(T) {
    const T* const values = elements<T>(input);
    T* const planes = elements<T>(output);
    with_indices(indices, [&](const auto* places) {
      parallel_for(input.numel() / pooled, cost, [&](std::int64_t begin, std::int64_t end) {
        for (std::int64_t p = begin; p < end; ++p) {
          T* const plane = planes + p * unpooled;
          std::fill_n(plane, unpooled, T(0));
          for (std::int64_t i = p * pooled; i < (p + 1) * pooled; ++i) plane[places[i]] = values[i];
        }
      });
    });
  });
}

constexpr Operator kUnpool{{"max_unpool2d", "input indices options", Gives::kFloating}, check_max_unpool2d, run};
const Registration kRegistration("pool", {&kUnpool});

}  // namespace

Tensor check_max_unpool2d(const Tensor& input, const Tensor& indices, const MaxUnpool2dFuncOptions& options) {
  require_images(input, "input");
  require_defined(indices, "indices");
  require(indices.dtype() == kInt64 || indices.dtype() == kInt32, "expected indices to be int64 or int32, got ",
          indices.dtype());
  require(indices.sizes() == input.sizes(), "expected indices to have the input's shape, ", input.sizes(), ", got ",
          indices.sizes());
  const Pair sides = output_sides(input, options);
  require(std::min(sides[0], sides[1]) > 0 || input.numel() == 0, "expected an output with room for the values, got ",
          sides);
  return placeholder(with_sides(input, sides[0], sides[1]), input.dtype());
}

void require_indices_within(const Tensor& indices, const Tensor& unpooled) {
  const Pair sides(unpooled.size(-2), unpooled.size(-1));
  const std::int64_t cells = sides[0] * sides[1];
  with_indices(indices, [&](const auto* first) {
    const auto* const last = first + indices.numel();
    const auto* const stray =
        std::find_if(first, last, [cells](std::int64_t index) { return index < 0 || index >= cells; });
    if (stray != last) {
      refuse("expected indices from 0 to ", cells - 1, " for an output of ", sides, ", got ", *stray,
             "; give the size of the pooling's input as output_size");
    }
  });
}

}  // namespace kernlet::pool

namespace kernlet {

Tensor nn::functional::max_unpool2d(const Tensor& input, const Tensor& indices, const MaxUnpool2dFuncOptions& options) {
  return pool::kUnpool(input, indices, options);
}

}  // namespace kernlet
