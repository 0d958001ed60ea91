#pragma once

#include <kernlet/options.h>

// A reduction with no `dim` takes all the elements. `keepdim` leaves a size of 1 in place of each reduced dimension.
namespace kernlet {

/// The sum over `dim`, or over everything. Integers and bool give int64.
Tensor sum(const Tensor& input, const Integers& dim = {}, bool keepdim = false);

/// The mean over `dim`, or over everything.
Tensor mean(const Tensor& input, const Integers& dim = {}, bool keepdim = false);

/// The maximum over `dim`, or over everything. NaN wins.
Tensor amax(const Tensor& input, const Integers& dim = {}, bool keepdim = false);

/// The minimum over `dim`, or over everything. NaN wins.
Tensor amin(const Tensor& input, const Integers& dim = {}, bool keepdim = false);

/// The standard deviation over `dim`, or over everything. By default it divides by one less than the count.
Tensor std(const Tensor& input, const Integers& dim = {}, bool unbiased = true, bool keepdim = false);

/// Where the first maximum, or the first NaN, lies along `dim`, as int64. With no `dim`, among all the elements.
Tensor argmax(const Tensor& input, std::optional<std::int64_t> dim = {}, bool keepdim = false);

/// Where the first minimum, or the first NaN, lies along `dim`, as int64. With no `dim`, among all the elements.
Tensor argmin(const Tensor& input, std::optional<std::int64_t> dim = {}, bool keepdim = false);

/// The `k` largest or smallest values along `dim`, by default the last, in order, and their indices. NaN is largest.
std::tuple<Tensor, Tensor> topk(const Tensor& input, std::int64_t k, std::int64_t dim = -1, bool largest = true);

/// `exp(x)` over its sum along `dim`.
Tensor softmax(const Tensor& input, std::int64_t dim);

/// The logarithm of `softmax`, without its underflow.
Tensor log_softmax(const Tensor& input, std::int64_t dim);

namespace nn::functional {

struct SoftmaxFuncOptions {
  SoftmaxFuncOptions() = default;
  SoftmaxFuncOptions(std::int64_t dim) : dim_(dim) {}

  KERNLET_OPTION(std::int64_t, dim);

  static constexpr StructInfo kInfo{"SoftmaxOptions", "LogSoftmaxOptions", 1, 1};
  static void fields(auto&& field) { field("dim", &SoftmaxFuncOptions::dim_, "The dimension that sums to 1."); }
};
using LogSoftmaxFuncOptions = SoftmaxFuncOptions;

inline Tensor softmax(const Tensor& input, const SoftmaxFuncOptions& options) {
  return kernlet::softmax(input, options.dim());
}
inline Tensor log_softmax(const Tensor& input, const LogSoftmaxFuncOptions& options) {
  return kernlet::log_softmax(input, options.dim());
}

}  // namespace nn::functional
}  // namespace kernlet
