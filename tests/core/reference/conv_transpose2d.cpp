#include <algorithm>

#include "reference/reference.h"

namespace kernlet::reference {
namespace {

using Options = nn::functional::ConvTranspose2dFuncOptions;
using std::int64_t;

struct Sides {
  int64_t height, width;
  explicit Sides(const Tensor& tensor) : height(tensor.size(-2)), width(tensor.size(-1)) {}
  int64_t area() const { return height * width; }
};

/// Stamps one kernel on one output plane, once for each cell of one input plane.
template <class T>
void stamp(const T* input, Sides in, const T* kernel, Sides taps, T* output, Sides out, const Options& options) {
  const Pair stride = options.stride(), padding = options.padding(), dilation = options.dilation();
  for (int64_t i = 0; i < in.height; ++i) {
    for (int64_t ky = 0; ky < taps.height; ++ky) {
      const int64_t y = i * stride[0] - padding[0] + ky * dilation[0];
      if (y < 0 || y >= out.height) continue;
      for (int64_t kx = 0; kx < taps.width; ++kx) {
        const T tap = kernel[ky * taps.width + kx];
        for (int64_t j = 0; j < in.width; ++j) {
          const int64_t x = j * stride[1] - padding[1] + kx * dilation[1];
          if (x >= 0 && x < out.width) output[y * out.width + x] += input[i * in.width + j] * tap;
        }
      }
    }
  }
}

template <class T>
void convolve(const Tensor& input, const Tensor& weight, const Options& options, const Tensor& output) {
  const Sides in(input), taps(weight), out(output);
  const int64_t batch = input.dim() == 4 ? input.size(0) : 1;
  const int64_t in_channels = input.size(-3), out_channels = output.size(-3);
  const int64_t in_per_group = in_channels / options.groups(), out_per_group = weight.size(1);
  const T *inputs = input.data_ptr<T>(), *weights = weight.data_ptr<T>();
  for (int64_t n = 0; n < batch; ++n) {
    for (int64_t o = 0; o < out_channels; ++o) {
      T* plane = output.data_ptr<T>() + (n * out_channels + o) * out.area();
      std::fill_n(plane, out.area(), options.bias().defined() ? options.bias().data_ptr<T>()[o] : T{0});
      const int64_t group = o / out_per_group;
      for (int64_t c = group * in_per_group; c < (group + 1) * in_per_group; ++c) {
        stamp(inputs + (n * in_channels + c) * in.area(), in,
              weights + (c * out_per_group + o % out_per_group) * taps.area(), taps, plane, out, options);
      }
    }
  }
}

}  // namespace

Tensor conv_transpose2d(const Tensor& input, const Tensor& weight, const Options& options) {
  Shape shape = input.sizes();
  shape[shape.size() - 3] = weight.size(1) * options.groups();
  for (int axis = 0; axis < 2; ++axis) {
    int64_t& side = shape[shape.size() - 2 + axis];
    side = (side - 1) * options.stride()[axis] - 2 * options.padding()[axis] +
           options.dilation()[axis] * (weight.size(2 + axis) - 1) + options.output_padding()[axis] + 1;
  }
  Tensor output = empty(shape, input.dtype());
  (input.dtype() == kFloat32 ? convolve<float> : convolve<double>)(input, weight, options, output);
  return output;
}

}  // namespace kernlet::reference
