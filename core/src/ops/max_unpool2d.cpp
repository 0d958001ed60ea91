#include "ops/max_unpool2d.h"

#include <algorithm>

#include "ops/images.h"
#include "runtime/parallel.h"

namespace kernlet {

using nn::functional::MaxUnpool2dFuncOptions;
using runtime::Call;

namespace {

Pair output_sides(const Call& call, const Tensor& input, const MaxUnpool2dFuncOptions& options) {
  std::optional<Pair> wanted;
  if (const auto& size = options.output_size()) {
    call.require(size->size() == 2 || size->size() == 4 || std::ssize(*size) == input.dim(),
                 "expected output_size to be [H, W] or the result's whole shape, got ", *size);
    wanted = Pair((*size)[size->size() - 2], size->back());
    call.require_at_least(*wanted, "output_size", 0);
  }
  const auto& kernel = options.kernel_size();
  if (!kernel) {
    if (!wanted) call.refuse("expected kernel_size or output_size, got neither");
    return *wanted;
  }

  const Pair stride = options.stride().value_or(*kernel);
  const Pair pooled(input.size(-2), input.size(-1));
  call.require_at_least(*kernel, "kernel_size", 1);
  call.require_at_least(stride, "stride", 1);
  call.require_at_least(options.padding(), "padding", 0);
  call.require_at_least(pooled, "the input's sides", 1);
  const auto side = [&](int axis) {
    return (pooled[axis] - 1) * stride[axis] + (*kernel)[axis] - 2 * options.padding()[axis];
  };
  const Pair usual(side(0), side(1));
  if (!wanted) {
    call.require(usual[0] >= 0 && usual[1] >= 0, "padding ", options.padding(), " gives a negative output size, ",
                 usual);
    return usual;
  }
  call.require(std::abs((*wanted)[0] - usual[0]) < stride[0] && std::abs((*wanted)[1] - usual[1]) < stride[1],
               "expected output_size to be less than a stride, ", stride, ", from ", usual, ", got ", *wanted,
               "; leave out kernel_size to undo an adaptive pooling");
  return *wanted;
}

Tensor unpool(const Call& call, const Tensor& input, const Tensor& indices, const MaxUnpool2dFuncOptions& options) {
  Tensor output = call.empty(ops::check_max_unpool2d(call, input, indices, options), input.dtype());
  if (output.numel() == 0) return output;
  const std::int64_t pooled = input.size(-2) * input.size(-1);
  const std::int64_t unpooled = output.size(-2) * output.size(-1);
  const double cost = static_cast<double>(pooled) + static_cast<double>(unpooled) / 8;
  runtime::with_floating_type(input.dtype(), [&]<class T>(T) {
    const T* const values = input.data_ptr<T>();
    T* const planes = output.data_ptr<T>();
    ops::with_indices(indices, [&](const auto* places) {
      runtime::parallel_for(input.numel() / pooled, cost, [&](std::int64_t begin, std::int64_t end) {
        for (std::int64_t p = begin; p < end; ++p) {
          T* const plane = planes + p * unpooled;
          std::fill_n(plane, unpooled, T(0));
          for (std::int64_t i = p * pooled; i < (p + 1) * pooled; ++i) plane[places[i]] = values[i];
        }
      });
    });
  });
  return output;
}

}  // namespace

Shape ops::check_max_unpool2d(const Call& call, const Tensor& input, const Tensor& indices,
                              const MaxUnpool2dFuncOptions& options) {
  call.require_images(input, "input");
  call.require_defined(indices, "indices");
  call.require(indices.dtype() == kInt64 || indices.dtype() == kInt32, "expected indices to be int64 or int32, got ",
               indices.dtype());
  call.require(indices.sizes() == input.sizes(), "expected indices to have the input's shape, ", input.sizes(),
               ", got ", indices.sizes());
  const Pair sides = output_sides(call, input, options);
  Shape shape = with_sides(input, sides[0], sides[1]);
  call.checked_numel(shape, input.dtype());
  const std::int64_t cells = sides[0] * sides[1];
  with_indices(indices, [&](const auto* first) {
    const auto* const last = first + indices.numel();
    const auto* const stray =
        std::find_if(first, last, [cells](std::int64_t index) { return index < 0 || index >= cells; });
    if (stray != last) {
      call.refuse("expected indices from 0 to ", cells - 1, " for an output of ", sides, ", got ", *stray,
                  "; give the size of the pooling's input as output_size");
    }
  });
  return shape;
}

namespace nn {

Tensor functional::max_unpool2d(const Tensor& input, const Tensor& indices, const MaxUnpool2dFuncOptions& options) {
  return unpool(Call("max_unpool2d"), input, indices, options);
}

Tensor MaxUnpool2d::forward(const Tensor& input, const Tensor& indices, const std::optional<Shape>& output_size) const {
  return unpool(Call("MaxUnpool2d"), input, indices,
                output_size ? MaxUnpool2dOptions(options).output_size(output_size) : options);
}

std::string MaxUnpool2d::to_string() const {
  std::string parts;
  if (const auto& kernel = options.kernel_size()) {
    parts = runtime::text("kernel_size=", *kernel, ", stride=", options.stride().value_or(*kernel),
                          ", padding=", options.padding());
  }
  if (const auto& size = options.output_size())
    parts += runtime::text(parts.empty() ? "" : ", ", "output_size=", *size);
  return runtime::text("kernlet::nn::MaxUnpool2d(", parts, ")");
}

}  // namespace nn
}  // namespace kernlet
