#include "ops/matmul/kernels/kernels.h"
#include "simd/wide.h"

namespace kernlet::kernels::KERNLET_TARGET {
namespace {

constexpr int kVectors = 2;
constexpr int kNR = kVectors * kWideLanes;
/// Twelve accumulators, or eight where each product needs a register too.
constexpr int kMR = kFusesMultiplyAdd ? 6 : 4;

void pack(const RightSide& given, ptrdiff_t depth, ptrdiff_t columns, float* panels) {
  const RightSide right = given;
  for (ptrdiff_t first = 0; first < columns; first += kNR, panels += depth * kNR) {
    const float* const source = right.first + first * right.column_step;
    const ptrdiff_t count = lesser<ptrdiff_t>(kNR, columns - first);
    if (count == kNR && right.column_step == 1) {
      for (ptrdiff_t k = 0; k < depth; ++k) {
        KERNLET_UNROLL
        for (int n = 0; n < kNR; n += kLanes) store(panels + k * kNR + n, load(source + k * right.depth_step + n));
      }
    } else if (count == kNR && depth >= 4) {
      for (int n = 0; n < kNR; n += kLanes) {
        for_each_vector<4>(depth, [&](ptrdiff_t k) {
          Floats square[4];
          const float* const corner = source + n * right.column_step + k;
          KERNLET_UNROLL
          for (int i = 0; i < 4; ++i)
            square[i] = load_quads(corner + i * right.column_step, corner + (i + kLanes - 4) * right.column_step);
          transpose_quads(square);
          KERNLET_UNROLL
          for (int i = 0; i < 4; ++i) store(panels + (k + i) * kNR + n, square[i]);
        });
      }
    } else {
      __builtin_memset(panels, 0, static_cast<std::size_t>(depth) * kNR * sizeof(float));
      for (ptrdiff_t n = 0; n < count; ++n) {
        KERNLET_SCALAR
        for (ptrdiff_t k = 0; k < depth; ++k)
          panels[k * kNR + n] = source[k * right.depth_step + n * right.column_step];
      }
    }
  }
}

/// Up to kMR rows times one NR panel. Missing rows repeat the last, and are dropped.
[[gnu::noinline]] void microkernel(const MatrixBlock& block, const float* panel) {
  const float* rows[kMR];
  WideFloats::register_type accumulators[kMR][kVectors];
  KERNLET_UNROLL
  for (int row = 0; row < kMR; ++row) {
    rows[row] = block.left + lesser<ptrdiff_t>(row, block.rows - 1) * block.left_pitch;
    accumulators[row][0] = accumulators[row][1] = WideFloats(0.0F);
  }
  for (ptrdiff_t k = 0, depth = block.depth; k < depth; ++k, panel += kNR) {
    const WideFloats right[] = {in_order(WideFloats::load_unaligned(panel)),
                                in_order(WideFloats::load_unaligned(panel + kWideLanes))};
    KERNLET_UNROLL
    for (int row = 0; row < kMR; ++row) {
      const WideFloats left = in_order(WideFloats(rows[row][k]));
      KERNLET_UNROLL
      for (int v = 0; v < kVectors; ++v)
        accumulators[row][v] = in_order(multiply_add(left, right[v], WideFloats(accumulators[row][v])));
    }
  }

  float tile[kMR][kNR];
  KERNLET_UNROLL
  for (int i = 0; i < kMR * kVectors; ++i)
    WideFloats(accumulators[i / kVectors][i % kVectors])
        .store_unaligned(tile[i / kVectors] + i % kVectors * kWideLanes);
  for (ptrdiff_t row = 0; row < block.rows; ++row) {
    float* const results = block.results + row * block.result_pitch;
    if (block.columns == kNR) {
      KERNLET_UNROLL
      for (int n = 0; n < kNR; n += kLanes) store(results + n, load(results + n) + load(tile[row] + n));
    } else {
      KERNLET_SCALAR
      for (ptrdiff_t n = 0; n < block.columns; ++n) results[n] += tile[row][n];
    }
  }
}

void multiply(const MatrixBlock& block, const float* panels) {
  MatrixBlock part = block;
  for (ptrdiff_t row = 0; row < block.rows; row += kMR) {
    part.left = block.left + row * block.left_pitch;
    part.rows = lesser<ptrdiff_t>(kMR, block.rows - row);
    for (ptrdiff_t column = 0; column < block.columns; column += kNR) {
      part.results = block.results + row * block.result_pitch + column;
      part.columns = lesser<ptrdiff_t>(kNR, block.columns - column);
      microkernel(part, panels + column * block.depth);
    }
  }
}

/// For a right side whose columns are contiguous: dot products, four at a time.
void add_dot_products(const float* left, const RightSide& right, ptrdiff_t depth, ptrdiff_t columns, float* results) {
  for (ptrdiff_t first = 0; first < columns; first += 4) {
    const float* lines[4];
    Floats accumulators[4];
    KERNLET_UNROLL
    for (int i = 0; i < 4; ++i) {
      lines[i] = right.first + lesser(first + i, columns - 1) * right.column_step;
      accumulators[i] = Floats(0.0F);
    }
    ptrdiff_t k = 0;
    for (; depth - k >= kLanes; k += kLanes) {
      const Floats values = load(left + k);
      KERNLET_UNROLL
      for (int i = 0; i < 4; ++i) accumulators[i] = multiply_add(values, load(lines[i] + k), accumulators[i]);
    }
    transpose_quads(accumulators);
    float lanes[kLanes];
    store(lanes, (accumulators[0] + accumulators[1]) + (accumulators[2] + accumulators[3]));
    for (ptrdiff_t i = 0; i < lesser<ptrdiff_t>(4, columns - first); ++i) {
      float sum = kLanes == 4 ? lanes[i] : lanes[i] + lanes[i + kLanes - 4];
      KERNLET_SCALAR
      for (ptrdiff_t rest = k; rest < depth; ++rest) sum += left[rest] * lines[i][rest];
      results[first + i] += sum;
    }
  }
}

/// Adds `Rows` rows of the right side, each times its value of `left`, to `sums`.
template <int Rows>
KERNLET_INLINE void add_rows(const float* left, const float* rows, ptrdiff_t pitch, ptrdiff_t columns, float* sums) {
  Floats factors[Rows];
  KERNLET_UNROLL
  for (int i = 0; i < Rows; ++i) factors[i] = Floats(left[i]);
  ptrdiff_t n = 0;
  for (; columns - n >= kLanes; n += kLanes) {
    Floats sum = load(sums + n);
    KERNLET_UNROLL
    for (int i = 0; i < Rows; ++i) sum = multiply_add(factors[i], load(rows + i * pitch + n), sum);
    store(sums + n, sum);
  }
  KERNLET_SCALAR
  for (; n < columns; ++n) {
    KERNLET_UNROLL
    for (int i = 0; i < Rows; ++i) sums[n] += left[i] * rows[i * pitch + n];
  }
}

/// For a right side whose rows are contiguous, and are read in the order of memory.
void add_scaled_rows(const float* left, const RightSide& right, ptrdiff_t depth, ptrdiff_t columns, float* results) {
  float sums[MatmulKernels::kMostThinColumns];
  __builtin_memset(sums, 0, static_cast<std::size_t>(columns) * sizeof(float));
  const ptrdiff_t pitch = right.depth_step;
  ptrdiff_t k = 0;
  for (; depth - k >= 8; k += 8) add_rows<8>(left + k, right.first + k * pitch, pitch, columns, sums);
  for (; k < depth; ++k) add_rows<1>(left + k, right.first + k * pitch, pitch, columns, sums);
  for (ptrdiff_t n = 0; n < columns; ++n) results[n] += sums[n];
}

void multiply_thin(const MatrixBlock& block, const RightSide& right) {
  for (ptrdiff_t row = 0; row < block.rows; ++row) {
    (right.depth_step == 1 ? add_dot_products : add_scaled_rows)(block.left + row * block.left_pitch, right,
                                                                 block.depth, block.columns,
                                                                 block.results + row * block.result_pitch);
  }
}

}  // namespace
}  // namespace kernlet::kernels::KERNLET_TARGET

KERNLET_EXPORT_KERNELS(MatmulKernels, own::kNR, own::pack, own::multiply, own::multiply_thin);
