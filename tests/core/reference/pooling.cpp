#include <algorithm>
#include <cmath>

#include "reference/reference.h"

namespace kernlet::reference {
namespace {

using std::int64_t;

Shape with_sides(Shape shape, int64_t height, int64_t width) {
  shape[shape.size() - 2] = height;
  shape[shape.size() - 1] = width;
  return shape;
}

/// `indices` may be null.
template <class T>
void pool(const Tensor& input, const Tensor& output, int64_t* indices) {
  const int64_t in_h = input.size(-2), in_w = input.size(-1), out_h = output.size(-2), out_w = output.size(-1);
  const int64_t planes = input.numel() / (in_h * in_w);
  const T* plane = input.data_ptr<T>();
  T* out = output.data_ptr<T>();
  for (int64_t p = 0; p < planes; ++p, plane += in_h * in_w) {
    for (int64_t i = 0; i < out_h; ++i) {
      const int64_t top = i * in_h / out_h, bottom = ((i + 1) * in_h + out_h - 1) / out_h;
      for (int64_t j = 0; j < out_w; ++j) {
        const int64_t left = j * in_w / out_w, right = ((j + 1) * in_w + out_w - 1) / out_w;
        int64_t best = top * in_w + left;
        T maximum = plane[best];
        for (int64_t y = top; y < bottom; ++y) {
          for (int64_t x = left; x < right; ++x) {
            const T value = plane[y * in_w + x];
            if (value > maximum || std::isnan(value)) {
              maximum = value;
              best = y * in_w + x;
            }
          }
        }
        *out++ = maximum;
        if (indices != nullptr) *indices++ = best;
      }
    }
  }
}

Tensor empty_pooled(const Tensor& input, const nn::AdaptiveMaxPool2dOptions& options, DType dtype) {
  const OptionalPair& size = options.output_size();
  return empty(with_sides(input.sizes(), size[0].value_or(input.size(-2)), size[1].value_or(input.size(-1))), dtype);
}

template <class T>
void unpool(const Tensor& input, const Tensor& indices, const Tensor& output) {
  const int64_t in_plane = input.size(-2) * input.size(-1), out_plane = output.size(-2) * output.size(-1);
  const std::span<T> in = input.data<T>(), out = output.data<T>();
  const int64_t* index = indices.data_ptr<int64_t>();
  std::ranges::fill(out, T{0});
  for (int64_t i = 0; i < input.numel(); ++i) out[i / in_plane * out_plane + index[i]] = in[i];
}

int64_t unpooled_side(const Tensor& input, const nn::MaxUnpool2dOptions& options, int axis) {
  if (const auto& size = options.output_size()) return (*size)[size->size() - 2 + axis];
  const Pair kernel = options.kernel_size().value_or(1);
  return (input.size(axis - 2) - 1) * options.stride().value_or(kernel)[axis] + kernel[axis] -
         2 * options.padding()[axis];
}

}  // namespace

Tensor adaptive_max_pool2d(const Tensor& input, const nn::AdaptiveMaxPool2dOptions& options) {
  Tensor output = empty_pooled(input, options, input.dtype());
  (input.dtype() == kFloat32 ? pool<float> : pool<double>)(input, output, nullptr);
  return output;
}

std::tuple<Tensor, Tensor> adaptive_max_pool2d_with_indices(const Tensor& input,
                                                            const nn::AdaptiveMaxPool2dOptions& options) {
  const Tensor output = empty_pooled(input, options, input.dtype()), indices = empty_pooled(input, options, kInt64);
  (input.dtype() == kFloat32 ? pool<float> : pool<double>)(input, output, indices.data_ptr<int64_t>());
  return {output, indices};
}

Tensor max_unpool2d(const Tensor& input, const Tensor& indices, const nn::MaxUnpool2dOptions& options) {
  Tensor output = empty(with_sides(input.sizes(), unpooled_side(input, options, 0), unpooled_side(input, options, 1)),
                        input.dtype());
  (input.dtype() == kFloat32 ? unpool<float> : unpool<double>)(input, indices.to(kInt64), output);
  return output;
}

}  // namespace kernlet::reference
