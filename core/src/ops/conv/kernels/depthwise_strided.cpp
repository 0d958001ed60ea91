#include "ops/conv/kernels/depthwise_strided.h"

#include "simd/wide.h"

// The kernel's rows are summed first, on the cells as they lie, so that odd and even columns are separated once for
// each result and not once for each tap.
namespace kernlet::kernels::KERNLET_TARGET {
namespace {

using Layer = StridedDepthwiseKernels::Layer;

constexpr float kColumns[] = {0,  1,  2,  3,  4,  5,  6,  7,  8,  9,  10, 11, 12, 13, 14, 15,
                              16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30, 31};

/// Where the row's first window begins.
KERNLET_INLINE const float* row_of(const Layer& layer, ptrdiff_t plane, ptrdiff_t y) {
  const auto& input = layer.input;
  const ptrdiff_t cell = (plane * input.height + y) * input.width;
  if (y < 0 || y >= input.height) return input.zeros;
  if (cell >= input.tail_start) return input.tail + (cell - input.tail_start) - layer.left;
  return (cell == 0 ? input.first_row : input.cells + cell) - layer.left;
}

template <class Vector>
[[gnu::noinline]] void multiply_rows(const Layer& job, ptrdiff_t first, ptrdiff_t count) {
  constexpr ptrdiff_t kWidth = Vector::size;
  const Layer layer = job;
  const Vector low(layer.bounds.low), high(layer.bounds.high);
  const ptrdiff_t last = layer.columns > kWidth ? layer.columns - kWidth : 0;
  const ptrdiff_t ahead = 4 * layer.input.width;
  // In place of the padding at its sides, a window reads a neighbouring row. Those terms are left out.
  const Vector starts =
      shuffle_quads<0, 2, 0, 2>(Vector::load_unaligned(kColumns), Vector::load_unaligned(kColumns + kWidth)) -
      Vector(static_cast<float>(layer.left));
  const auto has_left = starts >= Vector(0.0F);
  const auto has_right = starts < Vector(static_cast<float>(layer.input.width - 2 - 2 * last));

  float* output = layer.output + first * layer.columns;
  const float* const end = output + count * layer.columns;
  ptrdiff_t plane = first / layer.rows;
  ptrdiff_t channel = plane % layer.channels;
  for (ptrdiff_t row = first % layer.rows; output != end; row = 0, ++plane) {
    // The left and middle weights take turns along a vector. The right one counts in the even lanes only.
    Vector pairs[3];
    Vector rights[3];
    KERNLET_UNROLL
    for (int y = 0; y < 3; ++y) {
      const float* const weights = layer.weights + 9 * channel + 3 * y;
      const Vector both = shuffle_quads<0, 0, 0, 0>(Vector(weights[0]), Vector(weights[1]));
      pairs[y] = shuffle_quads<0, 2, 0, 2>(both, both);
      rights[y] = Vector(weights[2]);
    }
    const Vector bias(layer.bias != nullptr ? layer.bias[channel] : 0);
    if (++channel == layer.channels) channel = 0;

    const float* below = row_of(layer, plane, 2 * row - layer.top);
    for (; row < layer.rows && output != end; ++row, output += layer.columns) {
      const ptrdiff_t y = 2 * row - layer.top;
      const float* const rows[] = {below, row_of(layer, plane, y + 1), row_of(layer, plane, y + 2)};
      below = rows[2];
      const auto down = [&](ptrdiff_t x, const Vector(&weights)[3]) __attribute__((always_inline)) {
        const auto cells = [&](int tap) { return Vector::load_unaligned(rows[tap] + x); };
        return multiply_add(cells(2), weights[2], multiply_add(cells(1), weights[1], cells(0) * weights[0]));
      };
      for (ptrdiff_t next = 0; next < layer.columns; next += kWidth) {
        const ptrdiff_t x = lesser(next, last);
        KERNLET_UNROLL
        for (ptrdiff_t cell = 0; cell < 2 * kWidth; cell += kLineFloats) {
          prefetch(rows[1], 2 * x + cell + ahead);
          prefetch(rows[2], 2 * x + cell + ahead);
        }
        const Vector early = down(2 * x, pairs);
        const Vector late = down(2 * x + kWidth, pairs);
        Vector left = shuffle_quads<0, 2, 0, 2>(early, late);
        Vector right = shuffle_quads<0, 2, 0, 2>(down(2 * x + 2, rights), down(2 * x + 2 + kWidth, rights));
        if (x == 0) left = xsimd::select(has_left, left, Vector(0.0F));
        if (x == last) right = xsimd::select(has_right, right, Vector(0.0F));
        const Vector sum = (left + right) + (shuffle_quads<1, 3, 1, 3>(early, late) + bias);
        const Vector results = swap_middle_pairs(keep_min(keep_max(sum, low), high));
        // A vector that is wider than a row runs on into rows that are written later, if there are any.
        if (end - output >= kWidth) {
          results.store_unaligned(output + x);
        } else {
          store_first(output, results, layer.columns);
        }
      }
    }
  }
}

void multiply(const Layer& layer, ptrdiff_t first, ptrdiff_t count) {
  (layer.columns > kLanes ? multiply_rows<WideFloats> : multiply_rows<Floats>)(layer, first, count);
}

}  // namespace
}  // namespace kernlet::kernels::KERNLET_TARGET

KERNLET_EXPORT_KERNELS(StridedDepthwiseKernels, own::multiply);
