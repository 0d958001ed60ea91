#include "ops/matmul/product.h"

#include "base/accumulator.h"
#include "base/arithmetic.h"
#include "base/broadcast.h"
#include "base/parallel.h"
#include "base/shapes.h"
#include "ops/matmul/kernels/kernels.h"
#include "simd/dispatch.h"

// The output is cut into tiles of kMC rows and kNC columns. A tile adds up products of kKC terms at a time, for which
// the right side is packed into NR panels. No sum depends on where the tiles are cut.
namespace kernlet {
namespace {

using kernels::MatmulKernels;
using kernels::RightSide;

/// A few rows of the left side stay in the first-level cache, and the packed block in the second.
constexpr std::int64_t kKC = 256;
constexpr std::int64_t kNC = kL2Floats / 4 / kKC;
constexpr std::int64_t kMC = 192;
/// A dot product spreads its terms over a vector's lanes, and so can take more.
constexpr std::int64_t kDotKC = 4 * kKC;
/// So many partial sums are added up in float before they are carried into doubles.
constexpr std::int64_t kMostPartialSums = 64;
constexpr std::int64_t kThinRows = 3;

/// All of a module's weight, packed a block of kKC terms after another.
struct PackedRight : Storage::Packed {
  static constexpr char kTag = 0;

  PackedRight(const MatmulKernels& table, const RightSide& right, std::int64_t own_depth, std::int64_t own_columns)
      : Packed{&kTag}, nr(table.nr), depth(own_depth), width(round_up(own_columns, nr)), values(depth * width) {
    for (std::int64_t k = 0; k < depth; k += kKC) {
      table.pack({right.first + k * right.depth_step, right.depth_step, right.column_step},
                 offset(std::min(kKC, depth - k)), offset(own_columns), values.data() + k * width);
    }
  }

  const float* block(std::int64_t k, std::int64_t column) const {
    return values.data() + k * width + column * std::min(kKC, depth - k);
  }

  std::int64_t nr;
  std::int64_t depth;
  std::int64_t width;
  Buffer<float> values;
};

/// One matrix of the batch.
template <class T>
struct Matrices {
  const T* left;
  const T* right;
  T* output;
};

class Multiplier {
 public:
  Multiplier(const MatrixProduct& own, const Tensor& output) : product_(own), output_(output) {}

  template <class T>
  void multiply_fallback() const {
    const auto& p = product_;
    const T* const bias = elements<T>(p.bias);
    parallel_for(count_ * p.rows, static_cast<double>(p.columns * (p.depth + 1)),
                 [&](std::int64_t line, std::int64_t end) {
                   for (; line < end; ++line) {
                     const Matrices<T> own = matrices<T>(line / p.rows);
                     const std::int64_t row = line % p.rows;
                     for (std::int64_t column = 0; column < p.columns; ++column) {
                       Accumulator<T> sum = bias != nullptr ? bias[column] : 0;
                       for (std::int64_t k = 0; k < p.depth; ++k)
                         sum += static_cast<double>(own.left[row * p.depth + k]) *
                                own.right[k * depth_step_ + column * column_step_];
                       own.output[row * p.columns + column] = rounded<T>(sum);
                     }
                   }
                 });
  }

  void multiply_in_tiles(bool is_thin) const {
    const auto& p = product_;
    const std::shared_ptr<const PackedRight> kept = is_thin ? nullptr : kept_packing();
    const std::int64_t most_columns = is_thin && depth_step_ != 1 ? MatmulKernels::kMostThinColumns : kNC;
    const std::int64_t across = ceil_div(p.columns, most_columns);
    const std::int64_t down = ceil_div(p.rows, kMC);
    const double cost = static_cast<double>(std::min(p.rows, kMC) + 4) *
                        static_cast<double>(std::min(p.columns, most_columns)) * static_cast<double>(p.depth) / 32;
    parallel_workers(count_ * across * down, cost, [&](Ranges& ranges) {
      const Buffer<float> scratch(
          is_thin || kept ? 0 : std::min(p.depth, kKC) * round_up(std::min(p.columns, kNC), table_.nr));
      for (std::int64_t item = 0, end = 0; ranges.next(item, end);) {
        for (; item < end; ++item) {
          const std::int64_t row = item % down * kMC;
          const std::int64_t column = item / down % across * most_columns;
          const Matrices<float> own = matrices<float>(item / down / across);
          const kernels::MatrixBlock tile{own.left + row * p.depth,
                                          offset(p.depth),
                                          own.output + row * p.columns + column,
                                          offset(p.columns),
                                          offset(std::min(kMC, p.rows - row)),
                                          offset(std::min(most_columns, p.columns - column)),
                                          0};
          multiply_tile(tile, column, is_thin && depth_step_ == 1 ? kDotKC : kKC,
                        [&](const kernels::MatrixBlock& block, std::int64_t k) {
                          const RightSide right = right_side(own.right + k * depth_step_ + column * column_step_);
                          if (is_thin) return table_.multiply_thin(block, right);
                          if (!kept) table_.pack(right, block.depth, block.columns, scratch.data());
                          table_.multiply(block, kept ? kept->block(k, column) : scratch.data());
                        });
        }
      }
    });
  }

 private:
  template <class T>
  Matrices<T> matrices(std::int64_t index) const {
    const auto& p = product_;
    return {elements<T>(p.left) + left_order_.source_of(index) * p.rows * p.depth,
            elements<T>(p.right) + right_order_.source_of(index) * p.depth * p.columns,
            elements<T>(output_) + index * p.rows * p.columns};
  }

  RightSide right_side(const float* first) const { return {first, offset(depth_step_), offset(column_step_)}; }

  std::shared_ptr<const PackedRight> kept_packing() const {
    Storage& storage = *Storage::of(product_.right);
    if (!product_.is_transposed || !storage.keeps_packed()) return nullptr;
    if (const auto packed = storage.packed(); packed != nullptr && packed->tag == &PackedRight::kTag) {
      auto own = std::static_pointer_cast<const PackedRight>(packed);
      if (own->nr == table_.nr && own->depth == product_.depth) return own;
    }
    auto fresh = std::make_shared<const PackedRight>(table_, right_side(elements<float>(product_.right)),
                                                     product_.depth, product_.columns);
    storage.set_packed(fresh);
    return fresh;
  }

  /// `add(block, k)` adds the products of up to `step` terms from `k` on.
  void multiply_tile(kernels::MatrixBlock block, std::int64_t column, std::int64_t step,
                     Callback<const kernels::MatrixBlock&, std::int64_t> add) const {
    const auto for_each_row = [&](const auto& visit) {
      for (std::ptrdiff_t row = 0; row < block.rows; ++row)
        visit(block.results + row * block.result_pitch, row * block.columns);
    };
    const float* const bias = elements<float>(product_.bias);
    for_each_row([&](float* results, std::ptrdiff_t /*first*/) {
      if (bias != nullptr) {
        std::copy_n(bias + column, block.columns, results);
      } else {
        std::fill_n(results, block.columns, 0.0F);
      }
    });
    std::vector<double> totals(product_.depth > kMostPartialSums * step ? block.rows * block.columns : 0);
    const float* const left = block.left;
    for (std::int64_t k = 0; k < product_.depth; k += step) {
      block.left = left + k;
      block.depth = offset(std::min(step, product_.depth - k));
      add(block, k);
      if (!totals.empty() && (k / step + 1) % kMostPartialSums == 0)
        for_each_row(
            [&](float* results, std::ptrdiff_t first) { carry(results, totals.data() + first, block.columns); });
    }
    if (!totals.empty())
      for_each_row(
          [&](float* results, std::ptrdiff_t first) { add_carried(results, totals.data() + first, block.columns); });
  }

  const MatrixProduct& product_;
  const Tensor& output_;
  const MatmulKernels& table_ = dispatch<MatmulKernels>();
  std::int64_t count_ = product(product_.batch, 0);
  Broadcast left_order_{product_.left_batch, product_.batch};
  Broadcast right_order_{product_.right_batch, product_.batch};
  std::int64_t depth_step_ = product_.is_transposed ? 1 : product_.columns;
  std::int64_t column_step_ = product_.is_transposed ? product_.depth : 1;
};

}  // namespace

void MatrixProduct::compute(const Tensor& output) const {
  const Multiplier multiplier(*this, output);
  if (output.dtype() == kFloat64) return multiplier.multiply_fallback<double>();
  if (!uses_kernels()) return multiplier.multiply_fallback<float>();
  const bool is_thin = prefers(Variant::kMatmulThin, rows <= kThinRows || columns == 1);
  if (!is_thin) note_variant(Variant::kMatmulGemm);
  multiplier.multiply_in_tiles(is_thin);
}

}  // namespace kernlet
