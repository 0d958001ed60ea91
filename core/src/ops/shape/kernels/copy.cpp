#include "ops/shape/kernels/kernels.h"
#include "simd/intrinsics.h"

// Cells of four bytes travel as floats. Loads, stores and shuffles keep every bit.
namespace kernlet::kernels::KERNLET_TARGET {
namespace {

constexpr ptrdiff_t kWord = sizeof(float);

KERNLET_INLINE const float* floats_at(const std::byte* bytes) { return reinterpret_cast<const float*>(bytes); }
KERNLET_INLINE float* floats_at(std::byte* bytes) { return reinterpret_cast<float*>(bytes); }

/// Fills the target's rows a vector at a time, from `read(the source's row, position)`.
template <class Read>
KERNLET_INLINE void fill_rows(const CopyTile& tile, const Read& read) {
  for (ptrdiff_t row = 0; row < tile.outer.size; ++row) {
    const float* const source = floats_at(tile.source + row * tile.outer.source_step);
    float* const target = floats_at(tile.target + row * tile.outer.target_step);
    for_each_vector(tile.inner.size, [&](ptrdiff_t i) { store(target + i, read(source, i)); });
  }
}

KERNLET_INLINE Floats reversed(Floats values) {
  float lanes[kLanes];
  store(lanes, shuffle_quads<3, 2, 1, 0>(values, values));
  return load_quads(lanes + kLanes - 4, lanes);
}

void transpose_tile(const CopyTile& tile) {
  const ptrdiff_t source_step = tile.inner.source_step / kWord;
  const ptrdiff_t target_step = tile.outer.target_step / kWord;
  for_each_vector<4>(tile.outer.size, [&](ptrdiff_t row) {
    for_each_vector(tile.inner.size, [&](ptrdiff_t column) {
      const float* const source = floats_at(tile.source) + column * source_step + row;
      Floats square[4];
      KERNLET_UNROLL
      for (int i = 0; i < 4; ++i)
        square[i] = load_quads(source + i * source_step, source + (i + kLanes - 4) * source_step);
      transpose_quads(square);
      KERNLET_UNROLL
      for (int i = 0; i < 4; ++i) store(floats_at(tile.target) + (row + i) * target_step + column, square[i]);
    });
  });
}

void zip_rows(const CopyTile& tile) {
  for_each_vector(tile.inner.size, [&](ptrdiff_t i) {
    const Floats even = load(floats_at(tile.source) + i);
    const Floats odd = load(floats_at(tile.source + tile.outer.source_step) + i);
    store(floats_at(tile.target) + 2 * i, xsimd::zip_lo(even, odd));
    store(floats_at(tile.target) + 2 * i + kLanes, xsimd::zip_hi(even, odd));
  });
}

/// Calling memcpy would take longer than copying so few bytes.
void copy_short_cells(const CopyTile& tile) {
  for (ptrdiff_t row = 0; row < tile.outer.size; ++row) {
    const auto* source = reinterpret_cast<const std::uint8_t*>(tile.source + row * tile.outer.source_step);
    auto* target = reinterpret_cast<std::uint8_t*>(tile.target + row * tile.outer.target_step);
    for (ptrdiff_t column = 0; column < tile.inner.size; ++column) {
      const ptrdiff_t from = column * tile.inner.source_step;
      const ptrdiff_t to = column * tile.inner.target_step;
      for_each_vector<Bytes::size>(tile.cell, [&](ptrdiff_t i) { store(target + to + i, load(source + from + i)); });
    }
  }
}

bool copy(const CopyTile& job) {
  const CopyTile tile = job;
  const auto& [source, target, outer, inner, cell] = tile;
  if (cell >= ptrdiff_t{Bytes::size} && cell <= 8 * ptrdiff_t{kCacheLine}) {
    copy_short_cells(tile);
    return true;
  }
  // Four bytes of uint8 need not be aligned as a float is.
  const auto misaligned = (reinterpret_cast<std::intptr_t>(source) | reinterpret_cast<std::intptr_t>(target) |
                           outer.source_step | outer.target_step | inner.source_step) %
                          kWord;
  if (cell != kWord || misaligned != 0 || inner.size < kLanes) return false;
  if (inner.source_step == kWord && inner.target_step == 2 * kWord && outer.size == 2 && outer.target_step == kWord) {
    zip_rows(tile);
  } else if (inner.target_step != kWord) {  // NOLINT(bugprone-branch-clone): the branches below rely on it.
    return false;
  } else if (inner.source_step == 0) {
    fill_rows(tile, [](const float* row, ptrdiff_t) { return Floats(*row); });
  } else if (inner.source_step == -kWord) {
    fill_rows(tile, [](const float* row, ptrdiff_t i) { return reversed(load(row - i - (kLanes - 1))); });
  } else if (inner.source_step == 2 * kWord) {
    fill_rows(tile, [](const float* row, ptrdiff_t i) { return load_evens(row + 2 * i); });
  } else if (outer.source_step == kWord && outer.size >= 4) {
    transpose_tile(tile);
  } else {
    return false;
  }
  return true;
}

}  // namespace
}  // namespace kernlet::kernels::KERNLET_TARGET

KERNLET_EXPORT_KERNELS(ShapeKernels, own::copy);
