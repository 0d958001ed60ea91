#include <kernlet/shapes.h>

#include <algorithm>
#include <cstring>

#include "geometry/arithmetic.h"
#include "ops/dimensions.h"
#include "runtime/parallel.h"

namespace kernlet {
namespace {

using geometry::offset;

/// A dimension of the result. Steps are in bytes.
struct Axis {
  std::ptrdiff_t size;
  std::ptrdiff_t source_step;
  std::ptrdiff_t target_step;
};

/// A tile of the two dimensions that are innermost in the input and in the result stays in the nearest cache.
constexpr std::ptrdiff_t kTileSide = 32;
constexpr std::ptrdiff_t kTileCells = kTileSide * kTileSide;

/// `Bytes` is `bytes` where that is worth knowing at compile time, and otherwise 0.
template <std::size_t Bytes>
void copy_tile(const std::byte* source, std::byte* target, Axis outer, Axis inner, std::size_t bytes) {
  for (std::ptrdiff_t i = 0; i < outer.size; ++i) {
    for (std::ptrdiff_t j = 0; j < inner.size; ++j) {
      std::memcpy(target + i * outer.target_step + j * inner.target_step,
                  source + i * outer.source_step + j * inner.source_step, Bytes != 0 ? Bytes : bytes);
    }
  }
}

/// `axes` run from the innermost out, and each step of the first moves a cell of `bytes`.
void transpose(const std::byte* source, std::byte* target, std::span<Axis> axes, std::size_t bytes) {
  std::swap(axes[1], *std::ranges::min_element(axes.subspan(1), {}, &Axis::source_step));
  if (axes[0].size < std::min(axes[1].size, kTileSide)) std::swap(axes[0], axes[1]);
  const std::ptrdiff_t tile_rows = std::min(axes[1].size, kTileSide);
  const std::ptrdiff_t sides[] = {kTileCells / tile_rows, tile_rows};
  const auto side = [&](std::size_t axis) { return axis < 2 ? sides[axis] : 1; };
  const auto tiles_along = [&](std::size_t axis) { return (axes[axis].size - 1) / side(axis) + 1; };
  std::int64_t tiles = 1;
  for (std::size_t axis = 0; axis < axes.size(); ++axis) tiles *= tiles_along(axis);

  const auto copy = bytes == 4 ? copy_tile<4> : bytes == 1 ? copy_tile<1> : copy_tile<0>;
  const auto cost = static_cast<double>(std::min(axes[0].size, sides[0]) * tile_rows);
  runtime::parallel_for(tiles, cost, [&](std::int64_t begin, std::int64_t end) {
    for (std::int64_t tile = begin; tile < end; ++tile) {
      const std::byte* from = source;
      std::byte* to = target;
      Axis part[] = {axes[0], axes[1]};
      std::ptrdiff_t rest = offset(tile);
      for (std::size_t axis = 0; axis < axes.size(); rest /= tiles_along(axis++)) {
        const std::ptrdiff_t first = rest % tiles_along(axis) * side(axis);
        from += first * axes[axis].source_step;
        to += first * axes[axis].target_step;
        if (axis < 2) part[axis].size = std::min(sides[axis], axes[axis].size - first);
      }
      copy(from, to, part[1], part[0], bytes);
    }
  });
}

}  // namespace

Tensor permute(const Tensor& input, const Shape& dims) {
  constexpr runtime::Call kCall("permute");
  kCall.require_defined(input, "input");
  const Shape& sizes = input.sizes();
  const std::size_t rank = sizes.size();
  std::array<std::size_t, kMaxRank> order{};
  Shape shape = sizes;
  unsigned seen = 0;
  for (std::size_t i = 0; i < rank && dims.size() == rank; ++i) {
    order[i] = ops::check_dim(kCall, sizes, dims[i]);
    shape[i] = sizes[order[i]];
    seen |= 1U << order[i];
  }
  kCall.require(dims.size() == rank && seen + 1 == 1U << rank, "expected dims to name each dimension of ", sizes,
                " once, got ", dims);
  Tensor result = kCall.empty(std::move(shape), input.dtype());
  if (result.numel() == 0) return result;

  // Dimensions that stay neighbours are merged. The first entry is the run of bytes that stays together.
  const auto element = static_cast<std::ptrdiff_t>(element_size(input.dtype()));
  std::array<Axis, kMaxRank + 1> axes{{{element, 1, 1}}};
  std::size_t last = 0;
  for (std::size_t i = rank; i-- > 0;) {
    const std::ptrdiff_t size = offset(sizes[order[i]]);
    const std::ptrdiff_t step = offset(ops::product(sizes, order[i] + 1, rank)) * element;
    Axis& inner = axes[last];
    if (size == 1 || step == inner.size * inner.source_step) {
      inner.size *= size;
    } else {
      axes[++last] = {size, step, inner.size * inner.target_step};
    }
  }
  if (last == 0) {
    std::memcpy(result.data_ptr(), input.data_ptr(), input.nbytes());
  } else {
    transpose(static_cast<const std::byte*>(input.data_ptr()), static_cast<std::byte*>(result.data_ptr()),
              {axes.data() + 1, last}, static_cast<std::size_t>(axes[0].size));
  }
  return result;
}

}  // namespace kernlet
