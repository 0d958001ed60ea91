#include "ops/conv/weight_gradient.h"

#include "base/accumulator.h"
#include "base/buffer.h"
#include "base/parallel.h"
#include "ops/conv/kernels/kernels.h"
#include "simd/dispatch.h"

// A group's gradient is a matrix of dot products over positions: a row for each strided channel, and a column for each
// tap of each dense channel. Positions are packed a small box at a time, in an order that no thread count changes.
namespace kernlet::conv {
namespace {

using kernels::DotProducts;

/// A few packed rows stay in the L1 cache while the packed columns pass by from L2.
constexpr std::int64_t kMostPositions = 512;
constexpr std::int64_t kMostColumns = 128;
constexpr std::int64_t kPitch = kMostPositions + 16;

struct Range {
  std::int64_t first;
  std::int64_t end;

  std::ptrdiff_t size() const { return offset(end - first); }
};

/// Strided positions.
struct Box {
  Range images;
  Range rows;
  Range columns;

  std::ptrdiff_t size() const { return images.size() * rows.size() * columns.size(); }
};

/// Which dense cells one column reads.
struct Tap {
  std::int64_t source;
  Range rows;
  Range columns;
};

/// One thread's scratch, and its work on some columns of one group.
class Columns {
 public:
  Columns(const Convolution& conv, const float* strided, const float* dense, float* gradient)
      : conv_(conv), strided_(strided), dense_(dense), gradient_(gradient) {}

  /// Returns whether every sum is finite.
  bool compute(std::int64_t group, Range columns) {
    list_taps(group, columns);
    const std::int64_t height = conv_.rows.strided;
    const std::int64_t width = conv_.columns.strided;
    const auto even_part = [](std::int64_t total, std::int64_t most) { return ceil_div(total, ceil_div(total, most)); };
    const std::int64_t across = even_part(width, kMostPositions);
    const std::int64_t down = even_part(height, kMostPositions / across);
    const std::int64_t images = even_part(conv_.batch, kMostPositions / (across * down));
    bool finite = true;
    std::int64_t boxes = 0;
    totals_.clear();
    for (std::int64_t n = 0; n < conv_.batch; n += images) {
      for (std::int64_t y = 0; y < height; y += down) {
        for (std::int64_t x = 0; x < width; x += across) {
          const Box box{{n, std::min(conv_.batch, n + images)},
                        {y, std::min(height, y + down)},
                        {x, std::min(width, x + across)}};
          for (std::ptrdiff_t i = 0; i < columns.size(); ++i) pack_column(box, taps_[i], packed_column(i));
          finite &= add_rows(box, group, columns);
          if (++boxes % kMostPartialSums == 0) with_totals(group, columns, carry<float>);
        }
      }
    }
    if (!totals_.empty()) with_totals(group, columns, add_carried<float>);
    return finite;
  }

 private:
  /// Calls `visit(sums, totals, count)` for each row of the gradient.
  template <class Visit>
  void with_totals(std::int64_t group, Range columns, const Visit& visit) {
    totals_.resize(static_cast<std::size_t>(conv_.in_channels * columns.size()));
    for (std::int64_t row = 0; row < conv_.in_channels; ++row) {
      visit(gradient_ + (group * conv_.in_channels + row) * conv_.weight_in_step() + columns.first,
            totals_.data() + row * columns.size(), columns.size());
    }
  }

  float* packed_column(std::int64_t index) const { return scratch_.data() + (DotProducts::kRows + index) * kPitch; }

  void list_taps(std::int64_t group, Range columns) {
    for (std::int64_t column = columns.first; column < columns.end; ++column) {
      const std::int64_t channel = group * conv_.out_channels + column / conv_.kernel_plane();
      const std::int64_t y = column / conv_.columns.kernel % conv_.rows.kernel;
      const std::int64_t x = column % conv_.columns.kernel;
      taps_[column - columns.first] = {
          channel * conv_.output_plane() + conv_.rows.dense_cell(0, y) * conv_.columns.dense +
              conv_.columns.dense_cell(0, x),
          {conv_.rows.first_cell(y), conv_.rows.end_cell(y)},
          {conv_.columns.first_cell(x), conv_.columns.end_cell(x)},
      };
    }
  }

  void pack_column(const Box& box, const Tap& tap, float* target) const {
    const Range y{std::max(box.rows.first, tap.rows.first), std::min(box.rows.end, tap.rows.end)};
    const Range x{std::max(box.columns.first, tap.columns.first), std::min(box.columns.end, tap.columns.end)};
    const bool is_empty = y.end <= y.first || x.end <= x.first;
    const bool is_whole = !is_empty && y.size() == box.rows.size() && x.size() == box.columns.size();
    std::fill(target + (is_whole ? box.size() : 0), target + round_up(box.size(), kernels::kNR), 0.0F);
    if (is_empty) return;
    const std::int64_t image_step = conv_.groups * conv_.out_channels * conv_.output_plane();
    const std::int64_t row_step = conv_.rows.stride * conv_.columns.dense;
    const std::int64_t column_step = conv_.columns.stride;
    kernels_.copy({
        .source = dense_ + (tap.source + box.images.first * image_step + y.first * row_step + x.first * column_step),
        .target = target + (y.first - box.rows.first) * box.columns.size() + (x.first - box.columns.first),
        .source_steps = {offset(image_step), offset(y.size() > 1 ? row_step : 0), offset(column_step)},
        .target_steps = {box.rows.size() * box.columns.size(), box.columns.size(), 1},
        .images = box.images.size(),
        .rows = y.size(),
        .columns = x.size(),
        .next_source = offset(conv_.output_plane()),
    });
  }

  bool add_rows(const Box& box, std::int64_t group, Range columns) const {
    const std::int64_t plane = conv_.input_plane();
    const std::int64_t image_step = conv_.groups * conv_.in_channels * plane;
    const std::int64_t row_length = conv_.weight_in_step();
    // A box holds whole rows or part of one, so each image's cells lie together.
    const std::ptrdiff_t cells = box.rows.size() * box.columns.size();
    const std::ptrdiff_t length = offset(round_up(box.size(), kernels::kNR));
    const float* const source =
        strided_ + box.images.first * image_step + box.rows.first * conv_.columns.strided + box.columns.first;
    for (int row = 0; row < DotProducts::kRows; ++row) {
      std::fill_n(scratch_.data() + row * kPitch + box.size(), length - box.size(), 0.0F);
    }
    bool finite = true;
    for (std::int64_t row = group * conv_.in_channels, end = row + conv_.in_channels; row < end;
         row += DotProducts::kRows) {
      const std::ptrdiff_t rows = offset(std::min<std::int64_t>(DotProducts::kRows, end - row));
      kernels_.copy({
          .source = source + row * plane,
          .target = scratch_.data(),
          .source_steps = {offset(plane), offset(image_step), 1},
          .target_steps = {kPitch, cells, 1},
          .images = rows,
          .rows = box.images.size(),
          .columns = cells,
          .next_source = offset(std::min(DotProducts::kRows * plane, image_step)),
      });
      finite &= kernels_.add_dot_products({
          .rows = scratch_.data(),
          .columns = packed_column(0),
          .sums = gradient_ + row * row_length + columns.first,
          .row_count = rows,
          .column_count = columns.size(),
          .length = length,
          .pitch = kPitch,
          .sums_pitch = offset(row_length),
      });
    }
    return finite;
  }

  const Convolution& conv_;
  const kernels::ConvKernels& kernels_ = dispatch<kernels::ConvKernels>();
  const float* strided_;
  const float* dense_;
  float* gradient_;
  Buffer<float> scratch_{(DotProducts::kRows + std::min(kMostColumns, conv_.weight_in_step())) * kPitch};
  std::array<Tap, kMostColumns> taps_{};
  std::vector<double> totals_;
};

/// Returns false if a sum is not finite, which the zeros packed for padding may have caused.
bool sum_in_boxes(const Convolution& conv, const float* strided, const float* dense, float* gradient) {
  const std::int64_t columns = conv.weight_in_step();
  const std::int64_t part = round_up(part_for_threads(columns, kMostColumns, conv.groups), DotProducts::kColumns);
  const std::int64_t parts = ceil_div(columns, part);
  const double cost =
      static_cast<double>(conv.batch * conv.input_plane()) * static_cast<double>(part * (conv.in_channels + 8)) / 48;
  std::atomic<bool> finite = true;
  parallel_workers(conv.groups * parts, cost, [&](Ranges& ranges) {
    Columns worker(conv, strided, dense, gradient);
    for (std::int64_t item = 0, end = 0; ranges.next(item, end);) {
      for (; item < end; ++item) {
        const std::int64_t first = item % parts * part;
        if (!worker.compute(item / parts, {first, std::min(columns, first + part)})) finite = false;
      }
    }
  });
  return finite;
}

template <class T>
void add_real_cells(const Convolution& conv, const T* strided, const T* dense, std::int64_t ky, std::int64_t kx,
                    Accumulator<T>& sum) {
  const ConvAxis& rows = conv.rows;
  const ConvAxis& columns = conv.columns;
  const Range across{columns.first_cell(kx), columns.end_cell(kx)};
  for (std::int64_t y = rows.first_cell(ky), end = rows.end_cell(ky); y < end; ++y) {
    for (std::int64_t x = across.first; x < across.end; ++x) {
      sum +=
          strided[y * columns.strided + x] * dense[rows.dense_cell(y, ky) * columns.dense + columns.dense_cell(x, kx)];
    }
  }
}

template <class T>
void sum_fallback(const Convolution& conv, const T* strided, const T* dense, T* gradient) {
  const auto cost = static_cast<double>(conv.batch * conv.input_plane());
  parallel_for(conv.groups * conv.weight_group_step(), cost, [&](std::int64_t begin, std::int64_t end) {
    for (std::int64_t i = begin; i < end; ++i) {
      const std::int64_t in = i / conv.weight_in_step();
      const std::int64_t out = in / conv.in_channels * conv.out_channels + i / conv.kernel_plane() % conv.out_channels;
      Accumulator<T> sum = 0;
      for (std::int64_t image = 0; image < conv.batch; ++image) {
        add_real_cells(conv, strided + (image * conv.groups * conv.in_channels + in) * conv.input_plane(),
                       dense + (image * conv.groups * conv.out_channels + out) * conv.output_plane(),
                       i / conv.columns.kernel % conv.rows.kernel, i % conv.columns.kernel, sum);
      }
      gradient[i] = rounded<T>(sum);
    }
  });
}

}  // namespace

void weight_gradient(const Convolution& conv, const Tensor& strided, const Tensor& dense, const Tensor& gradient) {
  if (conv.batch == 0) return;
  if (gradient.dtype() == kFloat32 && uses_kernels() &&
      sum_in_boxes(conv, elements<float>(strided), elements<float>(dense), elements<float>(gradient))) {
    return;
  }
  with_floating_type(gradient.dtype(), [&]<class T>(T) {
    sum_fallback(conv, elements<T>(strided), elements<T>(dense), elements<T>(gradient));
  });
}

}  // namespace kernlet::conv
