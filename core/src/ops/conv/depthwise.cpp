#include "ops/conv/kernels/depthwise.h"

#include <cstring>
#include <utility>

#include "base/parallel.h"
#include "ops/conv/input_reader.h"
#include "ops/conv/variants.h"
#include "simd/dispatch.h"

namespace kernlet::conv {
namespace {

using Kernels = kernels::DepthwiseKernels;
constexpr std::int64_t kPitch = Kernels::kPitch;
constexpr std::int64_t kMostHalo = 32;
constexpr std::int64_t kMostStride = 2;

std::int64_t halo_of(const ConvAxis& axis) { return (axis.kernel - 1) * axis.dilation / axis.stride; }

/// The output is cut into bands of rows, and a wide one into strips too. Each phase of a stride is packed on its own.
struct Layout {
  explicit Layout(const Convolution& conv) {
    const ConvAxis& down = conv.rows;
    const ConvAxis& across = conv.columns;
    const std::int64_t most_columns = kPitch - halo_of(across) - Kernels::kMostLanes;
    columns = ceil_div(across.strided, ceil_div(across.strided, most_columns));
    rows = std::min<std::int64_t>(round_up(down.strided, Kernels::kTileRows),
                                  (down.strided <= 32 ? 5 : 2) * Kernels::kTileRows);
    packed_step = round_up(columns + halo_of(across), 4);
    channels = std::clamp<std::int64_t>((kPitch - Kernels::kMostLanes) / packed_step / down.stride, 1, 16);
    phase_step = (rows + halo_of(down)) * kPitch;
    for (std::int64_t x = 0; x < across.kernel; ++x) {
      for (std::int64_t first = 0; first < down.stride; ++first) {
        for (std::int64_t y = first; y < down.kernel; y += down.stride) add_tap(conv, y, x);
      }
    }
  }

  void add_tap(const Convolution& conv, std::int64_t y, std::int64_t x) {
    const std::int64_t row = y * conv.rows.dilation;
    const std::int64_t column = x * conv.columns.dilation;
    const std::int64_t phase = row % conv.rows.stride * conv.columns.stride + column % conv.columns.stride;
    const std::int64_t place = phase * phase_step + row / conv.rows.stride * kPitch + column / conv.columns.stride;
    if (taps.empty() || taps.back().count == Kernels::kMostTapsAtOnce ||
        taps.back().offset + taps.back().count * kPitch != place)
      taps.push_back({0, static_cast<std::int32_t>(place), {}});
    taps.back().weights[taps.back().count++] = static_cast<std::int32_t>(y * conv.columns.kernel + x);
  }

  std::int64_t rows;
  std::int64_t columns;
  std::int64_t channels;
  std::int64_t packed_step;
  std::int64_t phase_step;
  SmallVector<Kernels::Taps, 16> taps;
};

/// One thread's scratch.
class Worker {
 public:
  Worker(const Convolution& conv, const Operands& operands, const Layout& layout)
      : conv_(conv),
        operands_(operands),
        layout_(layout),
        input_(conv, operands),
        scratch_(conv.rows.stride * conv.columns.stride * layout.phase_step) {
    written_.fill({Span{-1, 0}, Span{-1, 0}});
  }

  /// The band from row `top` on, in the channels from `channel` on.
  void compute(std::int64_t image, std::int64_t channel, std::int64_t top) {
    const std::int64_t width = conv_.columns.strided;
    const Span planes{image * conv_.groups + channel, std::min(layout_.channels, conv_.groups - channel)};
    const std::int64_t rows = std::min(layout_.rows, conv_.rows.strided - top);
    const std::int64_t first = planes.first * conv_.output_plane() + top * width;
    for (std::int64_t next = 0; next < width; next += layout_.columns) {
      // The last strip ends with the row, so that it is as wide as the others.
      const std::int64_t left = std::min(next, width - layout_.columns);
      pack(planes, top, rows, left);
      dispatch<Kernels>().multiply({scratch_.data(), offset(layout_.packed_step), offset(conv_.kernel_plane()),
                                    offset(conv_.output_plane()), layout_.taps.data(), std::ssize(layout_.taps),
                                    elements<float>(operands_.weight) + channel * conv_.kernel_plane(),
                                    operands_.bias.defined() ? elements<float>(operands_.bias) + channel : nullptr,
                                    elements<float>(operands_.output) + first + left, offset(planes.count),
                                    offset(rows), offset(layout_.columns), offset(width),
                                    operands_.bounds.value_or(kernels::Bounds())});
    }
    if (!operands_.bounds) finish_box(conv_, operands_, first, planes.count, rows, width);
  }

 private:
  void pack(Span planes, std::int64_t top, std::int64_t rows, std::int64_t left) {
    const auto line = [](const ConvAxis& axis, std::int64_t first, std::int64_t count, std::int64_t phase) {
      return InputReader::Line{axis.dense_cell(first, 0) + phase, axis.stride, count + halo_of(axis)};
    };
    const std::int64_t across = conv_.columns.stride;
    for (std::int64_t phase = 0; phase < conv_.rows.stride * across; ++phase) {
      const InputReader::Window window = input_.window(line(conv_.rows, top, rows, phase / across),
                                                       line(conv_.columns, left, layout_.columns, phase % across));
      float* const cells = scratch_.data() + phase * layout_.phase_step;
      const std::array<Span, 2> before = std::exchange(written_[phase], window.written);
      const Span& kept = window.written[0];
      for (std::int64_t row = 0; before != window.written && row * kPitch < layout_.phase_step; ++row) {
        if (before[1] != window.written[1] || row < kept.first || row >= kept.first + kept.count)
          std::memset(
              cells + row * kPitch, 0,
              static_cast<std::size_t>(std::min(kPitch, layout_.channels * layout_.packed_step + Kernels::kMostLanes)) *
                  sizeof(float));
      }
      input_.copy(window, planes, 1, cells, {offset(layout_.packed_step), kPitch, 1});
    }
  }

  const Convolution& conv_;
  const Operands& operands_;
  const Layout& layout_;
  InputReader input_;
  Buffer<float> scratch_;
  /// The cells that each phase last wrote. All others hold zeros.
  std::array<std::array<Span, 2>, kMostStride * kMostStride> written_;
};

}  // namespace

bool has_finite_weight(const Operands& operands) {
  Storage::of(operands.weight)->restore();
  return dispatch<Kernels>().are_finite(elements<float>(operands.weight), offset(operands.weight.numel()));
}

bool try_depthwise(const Convolution& conv, const Operands& operands) {
  const auto fits = [](const ConvAxis& axis) { return axis.stride <= kMostStride && halo_of(axis) <= kMostHalo; };
  if (!conv.is_depthwise() || !fits(conv.rows) || !fits(conv.columns) || conv.kernel_plane() > kMostKC) return false;
  // A plane of one row would leave most of a tile unused.
  if (!prefers(Variant::kConvDepthwise, conv.rows.strided > 1) || !has_finite_weight(operands)) return false;

  const Layout layout(conv);
  const std::int64_t bands = ceil_div(conv.rows.strided, layout.rows);
  const std::int64_t batches = ceil_div(conv.groups, layout.channels);
  const double cost =
      static_cast<double>(layout.channels * layout.rows * conv.columns.strided * (conv.kernel_plane() + 6)) / 16;
  parallel_workers(conv.batch * batches * bands, cost, [&](Ranges& ranges) {
    Worker worker(conv, operands, layout);
    for (std::int64_t item = 0, end = 0; ranges.next(item, end);) {
      for (; item < end; ++item)
        worker.compute(item / bands / batches, item / bands % batches * layout.channels, item % bands * layout.rows);
    }
  });
  return true;
}

}  // namespace kernlet::conv
