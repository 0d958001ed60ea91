#include "ops/conv/convolution.h"
#include "runtime/call.h"
#include "runtime/parallel.h"

namespace kernlet::conv {
namespace {

template <class T>
void add_channel(const Convolution& conv, const T* input, const T* kernel, T* output) {
  const geometry::ConvAxis& rows = conv.rows;
  const geometry::ConvAxis& columns = conv.columns;
  for (std::int64_t kx = 0; kx < columns.kernel; ++kx) {
    const std::int64_t first_x = columns.first_cell(kx);
    const std::int64_t end_x = columns.end_cell(kx);
    for (std::int64_t ky = 0; ky < rows.kernel; ++ky) {
      const T weight = kernel[ky * columns.kernel + kx];
      for (std::int64_t y = rows.first_cell(ky), end_y = rows.end_cell(ky); y < end_y; ++y) {
        const std::int64_t coarse = y * columns.coarse;
        const std::int64_t fine = rows.fine_cell(y, ky) * columns.fine + columns.fine_cell(0, kx);
        if (conv.transposed) {
          for (std::int64_t x = first_x; x < end_x; ++x)
            output[fine + x * columns.stride] += input[coarse + x] * weight;
        } else {
          for (std::int64_t x = first_x; x < end_x; ++x)
            output[coarse + x] += input[fine + x * columns.stride] * weight;
        }
      }
    }
  }
}

}  // namespace

void convolve_plainly(const Convolution& conv, const Operands& operands) {
  const std::int64_t channels = conv.groups * conv.out_channels;
  const double cost = static_cast<double>(conv.in_channels * conv.kernel_plane()) *
                      static_cast<double>(conv.rows.coarse * conv.columns.coarse);
  runtime::with_floating_type(operands.output.dtype(), [&]<class T>(T) {
    const T* const input = operands.input.data_ptr<T>();
    const T* const weight = operands.weight.data_ptr<T>();
    const T* const bias = operands.bias.defined() ? operands.bias.data_ptr<T>() : nullptr;
    T* const output = operands.output.data_ptr<T>();
    runtime::parallel_for(conv.batch * channels, cost + 1, [&](std::int64_t begin, std::int64_t end) {
      for (std::int64_t plane = begin; plane < end; ++plane) {
        const std::int64_t channel = plane % channels;
        const T* const kernels = weight + channel / conv.out_channels * conv.weight_group_step() +
                                 channel % conv.out_channels * conv.weight_out_step();
        T* const target = output + plane * conv.output_plane();
        std::fill_n(target, conv.output_plane(), bias != nullptr ? bias[channel] : T(0));
        for (std::int64_t in = 0; in < conv.in_channels; ++in) {
          add_channel(conv, input + (plane / conv.out_channels * conv.in_channels + in) * conv.input_plane(),
                      kernels + in * conv.weight_in_step(), target);
        }
      }
    });
  });
}

}  // namespace kernlet::conv
