// The functions that would be views in PyTorch, and here copy one.
#include <kernlet/ops/shape.h>

#include <numeric>

#include "base/arithmetic.h"
#include "base/operator.h"
#include "ops/shape/strided_copy.h"

namespace kernlet {
namespace {

/// The input's elements in the order of the result, and the result's shape.
struct Rearranged {
  Rearranged(const StridedView& own) : view(own), shape(own.sizes) {}
  Rearranged(StridedView own, Shape own_shape) : view(std::move(own)), shape(std::move(own_shape)) {}

  StridedView view;
  Shape shape;
};

template <auto Rearrange>
struct Copied;

template <class... Rest, Rearranged (*Rearrange)(const Tensor&, Rest...)>
struct Copied<Rearrange> {
  static Tensor check(const Tensor& input, Rest... rest) {
    require_defined(input, "input");
    return placeholder(Rearrange(input, rest...).shape, input.dtype());
  }
  static void run(const Tensor& output, const Tensor& input, Rest... rest) {
    copy(Rearrange(input, rest...).view, output);
  }
};

template <auto Rearrange>
constexpr auto declare(const char* name, const char* parameters) {
  return Operator({name, parameters, Gives::kSame}, Copied<Rearrange>::check, Copied<Rearrange>::run);
}

Rearranged permuted(const Tensor& input, const Shape& dims) {
  const Shape& sizes = input.sizes();
  require(dims.size() == sizes.size(), "expected dims to name each dimension of ", sizes, " once, got ", dims);
  checked_dims(sizes, dims);
  Shape order;
  for (const std::int64_t dim : dims) order.push_back(static_cast<std::int64_t>(checked_dim(sizes, dim)));
  return StridedView(input).permute(order);
}

Rearranged transposed(const Tensor& input, std::int64_t dim0, std::int64_t dim1) {
  const Shape sizes = input.dim() > 0 ? input.sizes() : Shape{1};
  Shape order(sizes.size());
  std::iota(order.begin(), order.end(), 0);
  std::swap(order[checked_dim(sizes, dim0)], order[checked_dim(sizes, dim1)]);
  order.resize(input.sizes().size());
  return StridedView(input).permute(order);
}

Rearranged narrowed(const Tensor& input, std::int64_t dim, std::int64_t start, std::int64_t length) {
  const std::size_t axis = checked_dim(input.sizes(), dim);
  const std::int64_t size = input.size(dim);
  const std::int64_t first = start < 0 ? start + size : start;
  require(first >= 0 && length >= 0 && length <= size - first, "expected a range within dimension ", dim, " of ",
          input.sizes(), ", got start ", start, " and length ", length);
  return StridedView(input).take(axis, first, length);
}

Rearranged sliced(const Tensor& input, std::int64_t dim, std::optional<std::int64_t> start,
                  std::optional<std::int64_t> end, std::optional<std::int64_t> given_step) {
  const std::size_t axis = checked_dim(input.sizes(), dim);
  const std::int64_t size = input.size(dim);
  const std::int64_t step = given_step.value_or(1);
  require(step > 0, "expected step to be positive, got ", step, "; flip reverses");
  const auto within = [&](std::int64_t index) {
    return std::clamp<std::int64_t>(index < 0 ? index + size : index, 0, size);
  };
  const std::int64_t first = within(start.value_or(0));
  return StridedView(input).take(axis, first,
                                 ceil_div(std::max<std::int64_t>(within(end.value_or(size)) - first, 0), step), step);
}

Rearranged selected(const Tensor& input, std::int64_t dim, std::int64_t index) {
  const std::size_t axis = checked_dim(input.sizes(), dim);
  const std::int64_t size = input.size(dim);
  require(index >= -size && index < size, "dimension ", dim, " of ", input.sizes(), " has no entry ", index);
  Rearranged result(StridedView(input).take(axis, index < 0 ? index + size : index, 1));
  result.shape.erase(result.shape.begin() + axis);
  return result;
}

Rearranged flipped(const Tensor& input, const Shape& dims) {
  const unsigned listed = checked_dims(input.sizes(), dims);
  StridedView view(input);
  for (std::size_t dim = 0; dim < view.sizes.size(); ++dim) {
    if ((listed >> dim & 1U) != 0) view.take(dim, view.sizes[dim] - 1, view.sizes[dim], -1);
  }
  return view;
}

/// The input with leading sizes of 1, to as many dimensions as `wanted` has entries.
StridedView with_rank_of(const Tensor& input, const Shape& wanted) {
  require(std::ssize(wanted) >= input.dim() && std::ssize(wanted) <= kMaxRank, "expected ", input.dim(), " to ",
          kMaxRank, " entries for input ", input.sizes(), ", got ", wanted);
  StridedView view(input);
  while (view.sizes.size() < wanted.size()) view.repeat_at(0, 1);
  return view;
}

Rearranged repeated(const Tensor& input, const Shape& repeats) {
  Rearranged result(with_rank_of(input, repeats));
  for (std::size_t dim = 0; dim < repeats.size(); ++dim) {
    require(repeats[dim] >= 0 && !__builtin_mul_overflow(result.shape[dim], repeats[dim], &result.shape[dim]),
            "expected repeats of 0 or more that give a tensor within the limits, got ", repeats);
    result.view.repeat_at(2 * dim, repeats[dim]);
  }
  return result;
}

Rearranged expanded(const Tensor& input, const Shape& shape) {
  StridedView view = with_rank_of(input, shape);
  const std::size_t added = shape.size() - input.sizes().size();
  for (std::size_t dim = 0; dim < shape.size(); ++dim) {
    if (shape[dim] == view.sizes[dim] || (shape[dim] == -1 && dim >= added)) continue;
    require(view.sizes[dim] == 1 && shape[dim] >= 0, "input ", input.sizes(), " cannot be expanded to ", shape,
            ": only a size of 1 can change");
    view.take(dim, 0, shape[dim], 0);
  }
  return view;
}

/// Splits the last three dimensions into `sizes`, and reorders those.
StridedView regrouped(const Tensor& input, Shape sizes, const Shape& order) {
  sizes.insert(sizes.begin(), product(input.sizes(), 0, input.sizes().size() - 3));
  return StridedView(input.view(std::move(sizes))).permute(order);
}

void require_factor(const Tensor& input, std::int64_t factor) {
  require(input.dim() >= 3, "expected input to be [..., C, H, W], got ", input.sizes());
  require(factor >= 1 && factor <= 1 << 20, "expected factor to be from 1 to ", 1 << 20, ", got ", factor);
}

Rearranged shuffled(const Tensor& input, std::int64_t factor) {
  require_factor(input, factor);
  require(input.size(-3) % (factor * factor) == 0, "expected the channels to be a multiple of ", factor * factor,
          ", got ", input.sizes());
  const std::int64_t channels = input.size(-3) / (factor * factor);
  return {regrouped(input, {channels, factor, factor, input.size(-2), input.size(-1)}, {0, 1, 4, 2, 5, 3}),
          with_planes(input, channels, input.size(-2) * factor, input.size(-1) * factor)};
}

Rearranged unshuffled(const Tensor& input, std::int64_t factor) {
  require_factor(input, factor);
  require(input.size(-2) % factor == 0 && input.size(-1) % factor == 0,
          "expected the height and width to be multiples of ", factor, ", got ", input.sizes());
  const std::int64_t height = input.size(-2) / factor;
  const std::int64_t width = input.size(-1) / factor;
  StridedView view = regrouped(input, {input.size(-3), height, factor, width, factor}, {0, 1, 3, 5, 2, 4});
  return {std::move(view), with_planes(input, input.size(-3) * factor * factor, height, width)};
}

constexpr auto kPermute = declare<permuted>("permute", "input dims");
constexpr auto kTranspose = declare<transposed>("transpose", "input dim0 dim1");
constexpr auto kNarrow = declare<narrowed>("narrow", "input dim start length");
constexpr auto kSlice = declare<sliced>("slice", "input dim start? end? step?");
constexpr auto kSelect = declare<selected>("select", "input dim index");
constexpr auto kFlip = declare<flipped>("flip", "input dims");
constexpr auto kRepeat = declare<repeated>("repeat", "input repeats");
constexpr auto kExpand = declare<expanded>("expand", "input shape");
constexpr auto kPixelShuffle = declare<shuffled>("pixel_shuffle", "input factor");
constexpr auto kPixelUnshuffle = declare<unshuffled>("pixel_unshuffle", "input factor");
const Registration kRegistration("shape", {&kPermute, &kTranspose, &kNarrow, &kSlice, &kSelect, &kFlip, &kRepeat,
                                           &kExpand, &kPixelShuffle, &kPixelUnshuffle});

}  // namespace

Tensor permute(const Tensor& input, const Shape& dims) { return kPermute(input, dims); }
Tensor transpose(const Tensor& input, std::int64_t dim0, std::int64_t dim1) { return kTranspose(input, dim0, dim1); }
Tensor narrow(const Tensor& input, std::int64_t dim, std::int64_t start, std::int64_t length) {
  return kNarrow(input, dim, start, length);
}
Tensor slice(const Tensor& input, std::int64_t dim, std::optional<std::int64_t> start, std::optional<std::int64_t> end,
             std::int64_t step) {
  return kSlice(input, dim, start, end, step);
}
Tensor select(const Tensor& input, std::int64_t dim, std::int64_t index) { return kSelect(input, dim, index); }
Tensor flip(const Tensor& input, const Shape& dims) { return kFlip(input, dims); }
Tensor repeat(const Tensor& input, const Shape& repeats) { return kRepeat(input, repeats); }
Tensor expand(const Tensor& input, const Shape& shape) { return kExpand(input, shape); }
Tensor pixel_shuffle(const Tensor& input, std::int64_t factor) { return kPixelShuffle(input, factor); }
Tensor pixel_unshuffle(const Tensor& input, std::int64_t factor) { return kPixelUnshuffle(input, factor); }

}  // namespace kernlet
