#pragma once

#include "base/operator.h"
#include "ops/reduce/kernels/kernels.h"

// The one reducing loop. Where a line is cut depends only on the shape, so no thread count changes a bit.
namespace kernlet::reduce {

using kernels::Lines;
using kernels::Reducer;

/// Neighbouring lines of a tensor that is seen as [outer, length, inner].
struct Tile {
  /// The first one's place among all lines, and the place of its first value in the tensor.
  std::int64_t first_line;
  std::int64_t first_value;
  Lines<std::byte> shape;

  template <class T>
  Lines<T> of(const Tensor& tensor) const {
    return {elements<T>(tensor) + first_value, shape.count, shape.length, shape.pitch, shape.are_rows};
  }
  /// Where value `index` of a line is in the tensor.
  std::int64_t place(std::int64_t line, std::int64_t index) const {
    return first_value + (shape.are_rows ? line * shape.pitch + index : index * shape.pitch + line);
  }
};

/// Covers all the lines, in parallel, with tiles of at most kMostColumns whole lines that stay in the cache if they
/// can.
void for_each_tile(const Around& around, double value_nanoseconds, Callback<const Tile&> body);

/// Whether the lines are so short that threads need not share one, and so many that a buffer of their results would be
/// large. They are then finished a tile at a time.
inline bool has_short_lines(const Around& around) { return around.length < 256; }

/// One result for each line of a tile of a floating tensor.
void reduce_tile(const Tensor& input, const Tile& tile, Reducer reducer, const double* centres, double* results);

/// One result for each line. Threads share a long one.
Buffer<double> reduce(const Tensor& input, const Around& around, Reducer reducer, const double* centres = nullptr);

/// Of a line that is not empty. The mean is summed about the first value, which is exact for a constant line and
/// accurate for one that lies far from 0.
struct Moments {
  double mean;
  /// Of the differences from the mean.
  double sum_of_squares;
};
void moments_of_tile(const Tensor& input, const Tile& tile, Moments* results);
Buffer<Moments> moments(const Tensor& input, const Around& around);

/// A reduction over any dimensions, as one over neighbouring ones.
struct Reduced {
  /// Refuses a dimension that the input lacks. No `dims` mean all.
  Reduced(const Tensor& input, const Shape& dims);

  Shape result_shape(bool keepdim) const;
  /// Of each line.
  std::int64_t length() const;
  /// The input, or a copy in which the reduced dimensions are neighbours, and how that is laid out.
  std::pair<Tensor, Around> lined_up() const;

  const Tensor& input;
  unsigned listed;
};

}  // namespace kernlet::reduce
