#include <vector>

#include "base/accumulator.h"
#include "base/checks.h"
#include "base/parallel.h"
#include "ops/conv/convolution.h"

namespace kernlet::conv {
namespace {

constexpr std::int64_t kPatchCells = 2048;

/// `axis` with its output cut down to `count` cells from `first` on.
ConvAxis cut_output(ConvAxis axis, bool transposed, std::int64_t first, std::int64_t count) {
  axis.padding += transposed ? first : -first * axis.stride;
  (transposed ? axis.dense : axis.strided) = count;
  return axis;
}

/// Computes one plane of the output a patch at a time. A patch is whole rows or a part of one, so it is contiguous.
template <class T>
class Plane {
 public:
  /// `input` is the first channel of the plane's group, and `kernels` has the plane's weights for that channel.
  Plane(const Convolution& conv, const T* input, const T* kernels) : conv_(conv), input_(input), kernels_(kernels) {}

  void compute(T bias, T* output) const {
    const std::int64_t height = conv_.transposed ? conv_.rows.dense : conv_.rows.strided;
    const std::int64_t width = conv_.transposed ? conv_.columns.dense : conv_.columns.strided;
    const std::int64_t most_rows = std::max<std::int64_t>(1, kPatchCells / width);
    std::vector<Accumulator<T>> totals;
    for (std::int64_t y = 0; y < height; y += most_rows) {
      for (std::int64_t x = 0; x < width; x += kPatchCells) {
        const std::int64_t rows = std::min(most_rows, height - y);
        const std::int64_t columns = std::min(kPatchCells, width - x);
        totals.assign(static_cast<std::size_t>(rows * columns), bias);
        sum_patch(cut_output(conv_.rows, conv_.transposed, y, rows),
                  cut_output(conv_.columns, conv_.transposed, x, columns), totals, output + y * width + x);
      }
    }
  }

 private:
  /// The strided cells that a tap links to real dense cells, and the dense cell of the first of them.
  struct Links {
    Links(const ConvAxis& axis, std::int64_t tap)
        : first(axis.first_cell(tap)), count(axis.end_cell(tap) - first), dense(axis.dense_cell(first, tap)) {}

    std::int64_t first;
    std::int64_t count;
    std::int64_t dense;
  };

  void sum_patch(const ConvAxis& rows, const ConvAxis& columns, std::span<Accumulator<T>> totals,
                 T* accumulators) const {
    std::fill_n(accumulators, totals.size(), T(0));
    std::int64_t terms = 0;
    for (std::int64_t ky = rows.first_tap(), end_y = rows.end_tap(); ky < end_y; ++ky) {
      const Links down(rows, ky);
      for (std::int64_t kx = columns.first_tap(), end_x = columns.end_tap(); kx < end_x && down.count > 0; ++kx) {
        const Links across(columns, kx);
        for (std::int64_t channel = 0; channel < conv_.in_channels && across.count > 0; ++channel) {
          const T weight = kernels_[channel * conv_.weight_in_step() + ky * columns.kernel + kx];
          add_tap(rows, columns, down, across, input_ + channel * conv_.input_plane(), weight, accumulators);
          if (++terms % kMostKC == 0) carry(accumulators, totals.data(), std::ssize(totals));
        }
      }
    }
    add_carried(accumulators, totals.data(), std::ssize(totals));
  }

  void add_tap(const ConvAxis& rows, const ConvAxis& columns, const Links& down, const Links& across, const T* input,
               T weight, T* accumulators) const {
    const std::int64_t stride = columns.stride;
    for (std::int64_t y = 0; y < down.count; ++y) {
      const std::int64_t strided = (down.first + y) * columns.strided + across.first;
      const std::int64_t dense = (down.dense + y * rows.stride) * columns.dense + across.dense;
      if (conv_.transposed) {
        for (std::int64_t x = 0; x < across.count; ++x) accumulators[dense + x * stride] += input[strided + x] * weight;
      } else {
        for (std::int64_t x = 0; x < across.count; ++x) accumulators[strided + x] += input[dense + x * stride] * weight;
      }
    }
  }

  const Convolution& conv_;
  const T* input_;
  const T* kernels_;
};

}  // namespace

void convolve_fallback(const Convolution& conv, const Operands& operands) {
  const std::int64_t channels = conv.groups * conv.out_channels;
  const double cost = static_cast<double>(conv.in_channels * conv.kernel_plane()) *
                      static_cast<double>(conv.rows.strided * conv.columns.strided);
  with_floating_type(operands.output.dtype(), [&]<class T>(T) {
    const T* const input = elements<T>(operands.input);
    const T* const weight = elements<T>(operands.weight);
    const T* const bias = operands.bias.defined() ? elements<T>(operands.bias) : nullptr;
    T* const output = elements<T>(operands.output);
    parallel_for(conv.batch * channels, cost + 1, [&](std::int64_t begin, std::int64_t end) {
      for (std::int64_t plane = begin; plane < end; ++plane) {
        const std::int64_t channel = plane % channels;
        const T* const kernels = weight + channel / conv.out_channels * conv.weight_group_step() +
                                 channel % conv.out_channels * conv.weight_out_step();
        Plane<T>(conv, input + plane / conv.out_channels * conv.in_channels * conv.input_plane(), kernels)
            .compute(bias != nullptr ? bias[channel] : T(0), output + plane * conv.output_plane());
      }
    });
  });
}

}  // namespace kernlet::conv
