#include "ops/conv/weight_gradient.h"

#include "ops/gradients/common.h"
#include "runtime/buffer.h"
#include "runtime/instruction_set.h"
#include "runtime/parallel.h"

// A group's gradient is a matrix of dot products over positions: a row for each coarse channel, and a column for each
// tap of each fine channel. Positions are staged a small box at a time, in an order that no thread count changes.
namespace kernlet::conv {
namespace {

using geometry::ceil_div;
using geometry::ConvAxis;
using geometry::offset;
using geometry::round_up;
using kernels::DotProducts;

/// A few staged rows stay in the L1 cache while the staged columns pass by from L2.
constexpr std::int64_t kMostPositions = 512;
constexpr std::int64_t kMostColumns = 128;
constexpr std::int64_t kPitch = kMostPositions + 16;

struct Range {
  std::int64_t first;
  std::int64_t end;

  std::ptrdiff_t size() const { return offset(end - first); }
};

/// Coarse positions.
struct Box {
  Range images;
  Range rows;
  Range columns;

  std::ptrdiff_t size() const { return images.size() * rows.size() * columns.size(); }
};

/// Which fine cells one column reads.
struct Tap {
  std::int64_t source;
  Range rows;
  Range columns;
};

/// One thread's scratch, and its work on some columns of one group.
class Columns {
 public:
  Columns(const Convolution& conv, const float* coarse, const float* fine, float* gradient)
      : conv_(conv), coarse_(coarse), fine_(fine), gradient_(gradient) {}

  /// Returns whether every sum is finite.
  bool compute(std::int64_t group, Range columns) {
    list_taps(group, columns);
    const std::int64_t height = conv_.rows.coarse;
    const std::int64_t width = conv_.columns.coarse;
    const auto even_part = [](std::int64_t total, std::int64_t most) { return ceil_div(total, ceil_div(total, most)); };
    const std::int64_t across = even_part(width, kMostPositions);
    const std::int64_t down = even_part(height, kMostPositions / across);
    const std::int64_t images = even_part(conv_.batch, kMostPositions / (across * down));
    bool finite = true;
    for (std::int64_t n = 0; n < conv_.batch; n += images) {
      for (std::int64_t y = 0; y < height; y += down) {
        for (std::int64_t x = 0; x < width; x += across) {
          const Box box{{n, std::min(conv_.batch, n + images)},
                        {y, std::min(height, y + down)},
                        {x, std::min(width, x + across)}};
          for (std::ptrdiff_t i = 0; i < columns.size(); ++i) stage_column(box, taps_[i], staged_column(i));
          finite &= add_rows(box, group, columns);
        }
      }
    }
    return finite;
  }

 private:
  float* staged_column(std::int64_t index) const { return scratch_.data() + (DotProducts::kRows + index) * kPitch; }

  void list_taps(std::int64_t group, Range columns) {
    for (std::int64_t column = columns.first; column < columns.end; ++column) {
      const std::int64_t channel = group * conv_.out_channels + column / conv_.kernel_plane();
      const std::int64_t y = column / conv_.columns.kernel % conv_.rows.kernel;
      const std::int64_t x = column % conv_.columns.kernel;
      taps_[column - columns.first] = {
          channel * conv_.output_plane() + conv_.rows.fine_cell(0, y) * conv_.columns.fine +
              conv_.columns.fine_cell(0, x),
          {conv_.rows.first_cell(y), conv_.rows.end_cell(y)},
          {conv_.columns.first_cell(x), conv_.columns.end_cell(x)},
      };
    }
  }

  void stage_column(const Box& box, const Tap& tap, float* target) const {
    const Range y{std::max(box.rows.first, tap.rows.first), std::min(box.rows.end, tap.rows.end)};
    const Range x{std::max(box.columns.first, tap.columns.first), std::min(box.columns.end, tap.columns.end)};
    const bool is_empty = y.end <= y.first || x.end <= x.first;
    const bool is_whole = !is_empty && y.size() == box.rows.size() && x.size() == box.columns.size();
    std::fill(target + (is_whole ? box.size() : 0), target + round_up(box.size(), kernels::kRunLength), 0.0F);
    if (is_empty) return;
    const std::int64_t image_step = conv_.groups * conv_.out_channels * conv_.output_plane();
    const std::int64_t row_step = conv_.rows.stride * conv_.columns.fine;
    const std::int64_t column_step = conv_.columns.stride;
    kernels_.convolution->copy({
        .source = fine_ + (tap.source + box.images.first * image_step + y.first * row_step + x.first * column_step),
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
    const std::ptrdiff_t length = offset(round_up(box.size(), kernels::kRunLength));
    const float* const source =
        coarse_ + box.images.first * image_step + box.rows.first * conv_.columns.coarse + box.columns.first;
    for (int row = 0; row < DotProducts::kRows; ++row) {
      std::fill_n(scratch_.data() + row * kPitch + box.size(), length - box.size(), 0.0F);
    }
    bool finite = true;
    for (std::int64_t row = group * conv_.in_channels, end = row + conv_.in_channels; row < end;
         row += DotProducts::kRows) {
      const std::ptrdiff_t rows = offset(std::min<std::int64_t>(DotProducts::kRows, end - row));
      kernels_.convolution->copy({
          .source = source + row * plane,
          .target = scratch_.data(),
          .source_steps = {offset(plane), offset(image_step), 1},
          .target_steps = {kPitch, cells, 1},
          .images = rows,
          .rows = box.images.size(),
          .columns = cells,
          .next_source = offset(std::min(DotProducts::kRows * plane, image_step)),
      });
      finite &= kernels_.gradients->add_dot_products({
          .rows = scratch_.data(),
          .columns = staged_column(0),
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
  const kernels::Table& kernels_ = runtime::kernel_table();
  const float* coarse_;
  const float* fine_;
  float* gradient_;
  runtime::Buffer<float> scratch_{(DotProducts::kRows + std::min(kMostColumns, conv_.weight_in_step())) * kPitch};
  std::array<Tap, kMostColumns> taps_{};
};

/// Returns false if a sum is not finite, which the zeros staged for padding may have caused.
bool sum_in_boxes(const Convolution& conv, const float* coarse, const float* fine, float* gradient) {
  const std::int64_t columns = conv.weight_in_step();
  const std::int64_t part = round_up(ops::part_for_threads(columns, kMostColumns, conv.groups), DotProducts::kColumns);
  const std::int64_t parts = ceil_div(columns, part);
  const double cost =
      static_cast<double>(conv.batch * conv.input_plane()) * static_cast<double>(part * (conv.in_channels + 8)) / 48;
  std::atomic<bool> finite = true;
  runtime::parallel_workers(conv.groups * parts, cost, [&](runtime::Ranges& ranges) {
    Columns worker(conv, coarse, fine, gradient);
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
double sum_real_cells(const Convolution& conv, const T* coarse, const T* fine, std::int64_t ky, std::int64_t kx) {
  const ConvAxis& rows = conv.rows;
  const ConvAxis& columns = conv.columns;
  const Range across{columns.first_cell(kx), columns.end_cell(kx)};
  double sum = 0;
  for (std::int64_t y = rows.first_cell(ky), end = rows.end_cell(ky); y < end; ++y) {
    for (std::int64_t x = across.first; x < across.end; ++x) {
      sum += coarse[y * columns.coarse + x] * fine[rows.fine_cell(y, ky) * columns.fine + columns.fine_cell(x, kx)];
    }
  }
  return sum;
}

template <class T>
void sum_plainly(const Convolution& conv, const T* coarse, const T* fine, T* gradient) {
  const auto cost = static_cast<double>(conv.batch * conv.input_plane());
  runtime::parallel_for(conv.groups * conv.weight_group_step(), cost, [&](std::int64_t begin, std::int64_t end) {
    for (std::int64_t i = begin; i < end; ++i) {
      const std::int64_t in = i / conv.weight_in_step();
      const std::int64_t out = in / conv.in_channels * conv.out_channels + i / conv.kernel_plane() % conv.out_channels;
      double sum = 0;
      for (std::int64_t image = 0; image < conv.batch; ++image) {
        sum += sum_real_cells(conv, coarse + (image * conv.groups * conv.in_channels + in) * conv.input_plane(),
                              fine + (image * conv.groups * conv.out_channels + out) * conv.output_plane(),
                              i / conv.columns.kernel % conv.rows.kernel, i % conv.columns.kernel);
      }
      gradient[i] = static_cast<T>(sum);
    }
  });
}

}  // namespace

void weight_gradient(const Convolution& conv, const Tensor& coarse, const Tensor& fine, const Tensor& gradient) {
  if (conv.batch == 0) return;
  if (gradient.dtype() == kFloat32 &&
      sum_in_boxes(conv, coarse.data_ptr<float>(), fine.data_ptr<float>(), gradient.data_ptr<float>())) {
    return;
  }
  runtime::with_floating_type(gradient.dtype(), [&]<class T>(T) {
    sum_plainly(conv, coarse.data_ptr<T>(), fine.data_ptr<T>(), gradient.data_ptr<T>());
  });
}

}  // namespace kernlet::conv
