#pragma once

#include <cstddef>
#include <cstdint>

// Indices count within a plane, which has fewer than 2^31 cells. Where `indices` is null they are not wanted.
namespace kernlet::kernels {

/// Rows of 2 x 2 windows that tile part of one plane.
struct HalvedRows {
  static constexpr std::ptrdiff_t kFewestColumns = 8;

  const float* plane;
  float* values;
  std::int64_t* indices;
  std::ptrdiff_t width;
  std::ptrdiff_t first_row;
  std::ptrdiff_t rows;
  std::ptrdiff_t columns;
};

/// The same window in each of several planes: `rows` runs of `length` cells.
struct WideWindows {
  static constexpr std::ptrdiff_t kShortest = 8;

  const float* first_plane;
  float* values;
  std::int64_t* indices;
  std::ptrdiff_t planes;
  std::ptrdiff_t input_plane;
  std::ptrdiff_t output_plane;
  std::ptrdiff_t first_cell;
  std::ptrdiff_t rows;
  std::ptrdiff_t length;
  std::ptrdiff_t pitch;
};

struct CellRange {
  std::int32_t begin;
  std::int32_t end;
};

/// Windows of `stride` + 1 cells, each of which begins on the last cell of the one before it. Most windows are such
/// where an axis is about halved or divided by three.
struct Chain {
  std::int16_t stride;
  std::int16_t windows;
};

/// Rows of windows in one plane, each of which lies within kSide columns.
struct SmallWindows {
  static constexpr int kSide = 4;
  static constexpr std::ptrdiff_t kFewestColumns = 8;

  const float* plane;
  float* values;
  std::int64_t* indices;
  /// Both count cells of the plane, not rows.
  const CellRange* rows;
  std::ptrdiff_t row_step;
  std::ptrdiff_t row_count;
  std::ptrdiff_t columns;
  /// For each output column: the first of the kSide cells to read, and how many of them come before its window.
  const std::int32_t* starts;
  const std::int32_t* skipped;
  /// For each of those cells, then each output column: infinity if the window has it, and otherwise minus infinity.
  const float* limits;
  /// For each output row and column, the chain that begins there.
  const Chain* row_chains;
  const Chain* column_chains;
};

/// A strip of windows in several consecutive output rows, which may be in different planes.
struct NarrowWindows {
  static constexpr int kMostRows = 8;
  /// Of both the strip's input columns and its output columns.
  static constexpr int kMostColumns = 2048;

  const float* planes[kMostRows];
  /// Each ends just after its last tap.
  CellRange rows[kMostRows];
  int row_count;
  /// Counted from `first_column`.
  const CellRange* columns;
  std::ptrdiff_t column_count;
  std::ptrdiff_t first_column;
  std::ptrdiff_t span;
  /// Between a window's taps.
  int row_step;
  int column_step;
  std::ptrdiff_t width;
  /// Whether the rows come from memory, and most of their cells are read, so that fetching them in order can pay.
  bool fetches_rows;
  const float* input_end;
  float* values;
  std::int64_t* indices;
  std::ptrdiff_t output_width;
  /// 2 * kMostRows * (span + kMostRows) floats.
  float* scratch;
};

/// Every window of several planes, without indices.
struct SmallPlanes {
  static constexpr std::ptrdiff_t kFewestPlanes = 8;
  static constexpr std::ptrdiff_t kNarrowestWindow = 4;

  const float* input;
  float* values;
  std::ptrdiff_t planes;
  std::ptrdiff_t input_plane;
  std::ptrdiff_t width;
  const CellRange* rows;
  std::ptrdiff_t row_count;
  const CellRange* columns;
  std::ptrdiff_t column_count;
};

/// Rows of 2 x 2 pooling windows, which may run on from one plane into the next.
struct HalvedGradientRows {
  const float* input;
  const float* grad_output;
  float* grad_input;
  std::ptrdiff_t rows;
  /// At least HalvedRows::kFewestColumns.
  std::ptrdiff_t columns;
};

struct PoolKernels {
  void (*window_2x2)(const HalvedRows&);
  void (*window_2x2_backward)(const HalvedGradientRows&);
  /// Returns false if there may be a NaN, for the caller to pool these windows again.
  bool (*wide)(const WideWindows&);
  /// Returns a bit for each row that may have a NaN, for the caller to mend the windows that do.
  unsigned (*narrow)(const NarrowWindows&);
  /// These return false as `wide` does.
  bool (*window_4x4)(const SmallWindows&);
  bool (*small_planes)(const SmallPlanes&);
};

}  // namespace kernlet::kernels
