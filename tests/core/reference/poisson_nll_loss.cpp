#include <algorithm>
#include <cmath>
#include <numbers>

#include "reference/reference.h"

namespace kernlet::reference {
namespace {

using Options = nn::PoissonNLLLossOptions;
using std::int64_t;

/// The size of the axis that is `back` from the end, where a missing axis counts as 1.
int64_t side_from_end(const Shape& shape, std::size_t back) {
  return back <= shape.size() ? shape[shape.size() - back] : 1;
}

Shape broadcast_shape(const Shape& a, const Shape& b) {
  Shape shape(std::max(a.size(), b.size()));
  for (std::size_t back = 1; back <= shape.size(); ++back) {
    shape[shape.size() - back] = side_from_end(a, back) == 1 ? side_from_end(b, back) : side_from_end(a, back);
  }
  return shape;
}

/// Where element `index` of `whole` comes from in a tensor of shape `part`.
int64_t source_index(int64_t index, const Shape& whole, const Shape& part) {
  int64_t source = 0, stride = 1;
  for (std::size_t back = 1; back <= part.size(); ++back) {
    if (side_from_end(part, back) != 1) source += index % side_from_end(whole, back) * stride;
    stride *= side_from_end(part, back);
    index /= side_from_end(whole, back);
  }
  return source;
}

template <class T>
T element_loss(T x, T t, const Options& options) {
  T loss = options.log_input() ? std::exp(x) - t * x : x - t * std::log(x + static_cast<T>(options.eps()));
  if (options.full() && t > 1) loss += t * std::log(t) - t + T{0.5} * std::log(2 * std::numbers::pi_v<T> * t);
  return loss;
}

template <class T>
Tensor loss(const Tensor& input, const Tensor& target, const Options& options) {
  const Shape shape = broadcast_shape(input.sizes(), target.sizes());
  const bool same_shape = input.sizes() == target.sizes(), reduced = options.reduction() != kNone;
  int64_t count = 1;
  for (const int64_t side : shape) count *= side;
  Tensor output = empty(reduced ? Shape{} : shape, input.dtype());
  const T *x = input.data_ptr<T>(), *t = target.data_ptr<T>();
  T* out = output.data_ptr<T>();
  double sum = 0;
  for (int64_t i = 0; i < count; ++i) {
    const T value = element_loss(x[same_shape ? i : source_index(i, shape, input.sizes())],
                                 t[same_shape ? i : source_index(i, shape, target.sizes())], options);
    sum += value;
    if (!reduced) out[i] = value;
  }
  if (reduced) *out = static_cast<T>(options.reduction() == kMean ? sum / static_cast<double>(count) : sum);
  return output;
}

}  // namespace

Tensor poisson_nll_loss(const Tensor& input, const Tensor& target, const Options& options) {
  return (input.dtype() == kFloat32 ? loss<float> : loss<double>)(input, target.to(input.dtype()), options);
}

}  // namespace kernlet::reference
