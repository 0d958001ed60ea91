#include "ops/shape/strided_copy.h"

#include <cstring>

#include "base/arithmetic.h"
#include "base/parallel.h"
#include "ops/shape/kernels/kernels.h"
#include "simd/dispatch.h"

namespace kernlet {
namespace {

using kernels::CopyAxis;
using kernels::CopyTile;
/// From the innermost out.
using Axes = SmallVector<CopyAxis, 8>;

/// A tile is read and written while it is in the first-level cache.
constexpr std::ptrdiff_t kTileBytes = kL1Cache / 4;
/// Of a tile that is transposed: both its rows and its columns then span whole cache lines.
constexpr std::ptrdiff_t kTransposedSide = 32;
/// A row shorter than this is not worth a loop of its own.
constexpr std::ptrdiff_t kShortRow = 8;

Shape contiguous_steps(const Shape& sizes) {
  Shape steps(sizes.size(), 1);
  for (std::size_t dim = sizes.size(); dim-- > 1;) steps[dim - 1] = steps[dim] * sizes[dim];
  return steps;
}

/// `Cell` is the tile's where that is worth knowing at compile time, and otherwise 0.
template <std::size_t Cell>
void copy_fallback(const CopyTile& job) {
  const auto [source, target, outer, inner, cell] = job;
  for (std::ptrdiff_t i = 0; i < outer.size; ++i) {
    for (std::ptrdiff_t j = 0; j < inner.size; ++j) {
      std::memcpy(target + i * outer.target_step + j * inner.target_step,
                  source + i * outer.source_step + j * inner.source_step, Cell != 0 ? Cell : cell);
    }
  }
}

/// Brings the two axes of a tile to the front, and gives its sides.
std::array<std::ptrdiff_t, 2> choose_tile(Axes& axes, std::ptrdiff_t cell) {
  const std::ptrdiff_t cells = std::max<std::ptrdiff_t>(1, kTileBytes / cell);
  const auto distance = [](const CopyAxis& axis) {
    return axis.source_step == 0 ? PTRDIFF_MAX : std::abs(axis.source_step);
  };
  CopyAxis& nearest = *std::ranges::min_element(axes, {}, distance);
  const bool transposes = cell < std::ptrdiff_t{kCacheLine} && &nearest != axes.data() && axes[0].source_step != 0;
  if (transposes) std::swap(axes[1], nearest);
  if (axes[0].size < std::min(axes[1].size, kShortRow)) std::swap(axes[0], axes[1]);
  const std::ptrdiff_t rows =
      transposes ? std::min(axes[1].size, kTransposedSide) : cells / std::min(axes[0].size, cells);
  return {std::max<std::ptrdiff_t>(1, cells / rows), rows};
}

void copy_tiles(const std::byte* source, std::byte* target, Axes axes, std::ptrdiff_t cell) {
  const std::array sides = choose_tile(axes, cell);
  const auto side = [&](std::size_t axis) { return axis < 2 ? sides[axis] : 1; };
  const auto tiles_along = [&](std::size_t axis) { return (axes[axis].size - 1) / side(axis) + 1; };
  std::int64_t tiles = 1;
  for (std::size_t axis = 0; axis < axes.size(); ++axis) tiles *= tiles_along(axis);

  const auto kernel = uses_kernels() ? dispatch<kernels::ShapeKernels>().copy : nullptr;
  const auto fallback = cell == 4   ? copy_fallback<4>
                        : cell == 1 ? copy_fallback<1>
                        : cell == 8 ? copy_fallback<8>
                                    : copy_fallback<0>;
  const auto bytes = static_cast<double>(std::min(axes[0].size, sides[0]) * std::min(axes[1].size, sides[1]) * cell);
  parallel_for(tiles, bytes / 16, [&](std::int64_t begin, std::int64_t end) {
    for (std::int64_t index = begin; index < end; ++index) {
      CopyTile tile{source, target, axes[1], axes[0], cell};
      std::ptrdiff_t rest = offset(index);
      for (std::size_t axis = 0; axis < axes.size(); rest /= tiles_along(axis++)) {
        const std::ptrdiff_t first = rest % tiles_along(axis) * side(axis);
        tile.source += first * axes[axis].source_step;
        tile.target += first * axes[axis].target_step;
        if (axis < 2) (axis == 0 ? tile.inner : tile.outer).size = std::min(sides[axis], axes[axis].size - first);
      }
      if (kernel == nullptr || !kernel(tile)) fallback(tile);
    }
  });
}

}  // namespace

StridedView::StridedView(const Tensor& tensor)
    : data(bytes_of(tensor)),
      element(static_cast<std::int64_t>(element_size(tensor.dtype()))),
      sizes(tensor.sizes()),
      steps(contiguous_steps(sizes)) {}

StridedView& StridedView::take(std::size_t dim, std::int64_t first, std::int64_t count, std::int64_t step) {
  if (count > 0) offset += first * steps[dim];
  sizes[dim] = count;
  // A step that is never taken may be of any size.
  steps[dim] *= count > 1 ? step : 0;
  return *this;
}

StridedView& StridedView::permute(const Shape& dims) {
  const StridedView before = *this;
  for (std::size_t dim = 0; dim < dims.size(); ++dim) {
    sizes[dim] = before.sizes[dims[dim]];
    steps[dim] = before.steps[dims[dim]];
  }
  return *this;
}

StridedView& StridedView::repeat_at(std::size_t dim, std::int64_t count) {
  sizes.insert(sizes.begin() + dim, count);
  steps.insert(steps.begin() + dim, 0);
  return *this;
}

void copy(const StridedView& source, const StridedView& target) {
  if (std::ranges::count(source.sizes, 0) > 0) return;
  // Dimensions that stay neighbours are merged. The first entry is the run of bytes that stays together.
  const std::int64_t element = source.element;
  Axes axes{{offset(element), 1, 1}};
  for (std::size_t dim = source.sizes.size(); dim-- > 0;) {
    if (source.sizes[dim] == 1) continue;
    const CopyAxis axis{offset(source.sizes[dim]), offset(source.steps[dim] * element),
                        offset(target.steps[dim] * element)};
    CopyAxis& inner = axes.back();
    const auto follows = [&](std::int64_t step, std::int64_t inner_step) { return step == inner.size * inner_step; };
    if (follows(axis.source_step, inner.source_step) && follows(axis.target_step, inner.target_step)) {
      inner.size *= axis.size;
    } else {
      axes.push_back(axis);
    }
  }
  const std::byte* const from = source.data + source.offset * element;
  std::byte* const to = target.data + target.offset * element;
  const std::ptrdiff_t cell = axes[0].size;
  if (axes.size() == 1) {
    parallel_blocks(cell, kL2Cache / 2, 0.05, [&](std::int64_t first, std::int64_t count) {
      std::memcpy(to + first, from + first, static_cast<std::size_t>(count));
    });
    return;
  }
  axes.erase(axes.begin());
  if (axes.size() == 1) axes.push_back({1, 0, 0});
  copy_tiles(from, to, std::move(axes), cell);
}

void copy(const StridedView& source, const Tensor& target) {
  StridedView whole(target);
  whole.steps = contiguous_steps(source.sizes);
  copy(source, whole);
}

}  // namespace kernlet
