#pragma once

#include <kernlet/ops/create.h>
#include <kernlet/ops/elementwise.h>
#include <kernlet/ops/matmul.h>
#include <kernlet/ops/reduce.h>
#include <kernlet/ops/shape.h>

// libtorch's other spellings of the functions: as methods, as operators, and a few short ones.
namespace kernlet {

inline Tensor max(const Tensor& input) { return amax(input); }
inline Tensor min(const Tensor& input) { return amin(input); }
inline Tensor max(const Tensor& input, const Tensor& other) { return maximum(input, other); }
inline Tensor min(const Tensor& input, const Tensor& other) { return minimum(input, other); }
inline std::tuple<Tensor, Tensor> max(const Tensor& input, std::int64_t dim, bool keepdim = false) {
  return {amax(input, dim, keepdim), argmax(input.dtype() == kBool ? input.to(kUInt8) : input, dim, keepdim)};
}
inline std::tuple<Tensor, Tensor> min(const Tensor& input, std::int64_t dim, bool keepdim = false) {
  return {amin(input, dim, keepdim), argmin(input.dtype() == kBool ? input.to(kUInt8) : input, dim, keepdim)};
}
inline bool equal(const Tensor& input, const Tensor& other) {
  return input.sizes() == other.sizes() && sum(ne(input, other)).item<std::int64_t>() == 0;
}
inline Tensor square(const Tensor& input) { return pow(input, 2); }
/// As in PyTorch, these two give bool, but uint8 for uint8.
inline Tensor any(const Tensor& input) {
  return gt(sum(input.to(kBool)), 0).to(input.dtype() == kUInt8 ? kUInt8 : kBool);
}
inline Tensor all(const Tensor& input) {
  return eq(sum(logical_not(input)), 0).to(input.dtype() == kUInt8 ? kUInt8 : kBool);
}
inline Tensor mm(const Tensor& input, const Tensor& other) {
  if (input.dim() != 2 || other.dim() != 2) throw Error("mm", "expected two matrices; matmul takes any rank");
  return matmul(input, other);
}
inline Tensor bmm(const Tensor& input, const Tensor& other) {
  if (input.dim() != 3 || other.dim() != 3 || input.size(0) != other.size(0))
    throw Error("bmm", "expected two equal batches of matrices; matmul broadcasts");
  return matmul(input, other);
}
inline std::vector<Tensor> unbind(const Tensor& input, std::int64_t dim = 0) {
  std::vector<Tensor> entries(static_cast<std::size_t>(input.size(dim)));
  for (std::int64_t index = 0; Tensor& entry : entries) entry = select(input, dim, index++);
  return entries;
}
inline Tensor dropout(const Tensor& input, double /*p*/, bool train) {
  if (train) throw Error("dropout", "expected train to be false, since modules run as in eval() mode");
  return input;
}

#define KERNLET_METHOD(name) \
  inline Tensor Tensor::name() const { return kernlet::name(*this); }
KERNLET_UNARY_FUNCTIONS(KERNLET_METHOD)
#undef KERNLET_METHOD
#define KERNLET_METHOD(name) \
  inline Tensor Tensor::name(const TensorOrScalar& other) const { return kernlet::name(*this, other); }
KERNLET_BINARY_FUNCTIONS(KERNLET_METHOD)
#undef KERNLET_METHOD

// clang-format off
inline Tensor Tensor::add(const TensorOrScalar& other, const Scalar& alpha) const { return kernlet::add(*this, other, alpha); }
inline Tensor Tensor::sub(const TensorOrScalar& other, const Scalar& alpha) const { return kernlet::sub(*this, other, alpha); }
// clang-format on
inline Tensor Tensor::div(const TensorOrScalar& other, std::optional<std::string_view> rounding_mode) const {
  return kernlet::div(*this, other, rounding_mode);
}
inline Tensor Tensor::pow(const TensorOrScalar& exponent) const { return kernlet::pow(*this, exponent); }
inline Tensor Tensor::clamp(const std::optional<Scalar>& min, const std::optional<Scalar>& max) const {
  return kernlet::clamp(*this, min, max);
}
inline Tensor Tensor::clamp_min(const Scalar& min) const { return kernlet::clamp(*this, min); }
inline Tensor Tensor::clamp_max(const Scalar& max) const { return kernlet::clamp(*this, {}, max); }
inline Tensor Tensor::where(const Tensor& condition, const TensorOrScalar& other) const {
  return kernlet::where(condition, *this, other);
}
inline Tensor Tensor::masked_fill(const Tensor& mask, const Scalar& value) const {
  return kernlet::where(mask, full({}, value, dtype()), *this);
}
inline bool Tensor::allclose(const Tensor& other) const { return kernlet::allclose(*this, other); }
inline bool Tensor::equal(const Tensor& other) const { return kernlet::equal(*this, other); }
inline Tensor Tensor::square() const { return kernlet::square(*this); }
inline Tensor Tensor::isnan() const { return ne(*this); }
inline Tensor Tensor::matmul(const Tensor& other) const { return kernlet::matmul(*this, other); }
inline Tensor Tensor::mm(const Tensor& other) const { return kernlet::mm(*this, other); }
inline Tensor Tensor::bmm(const Tensor& other) const { return kernlet::bmm(*this, other); }

inline Tensor Tensor::sum(const Integers& dim, bool keepdim) const { return kernlet::sum(*this, dim, keepdim); }
inline Tensor Tensor::mean(const Integers& dim, bool keepdim) const { return kernlet::mean(*this, dim, keepdim); }
inline Tensor Tensor::amax(const Integers& dim, bool keepdim) const { return kernlet::amax(*this, dim, keepdim); }
inline Tensor Tensor::amin(const Integers& dim, bool keepdim) const { return kernlet::amin(*this, dim, keepdim); }
inline Tensor Tensor::std(const Integers& dim, bool unbiased, bool keepdim) const {
  return kernlet::std(*this, dim, unbiased, keepdim);
}
inline Tensor Tensor::var(const Integers& dim, bool unbiased, bool keepdim) const {
  return std(dim, unbiased, keepdim).square();
}
inline Tensor Tensor::norm() const { return square().sum().sqrt(); }
inline Tensor Tensor::any() const { return kernlet::any(*this); }
inline Tensor Tensor::all() const { return kernlet::all(*this); }
inline Tensor Tensor::max() const { return kernlet::max(*this); }
inline Tensor Tensor::min() const { return kernlet::min(*this); }
inline std::tuple<Tensor, Tensor> Tensor::max(std::int64_t dim, bool keepdim) const {
  return kernlet::max(*this, dim, keepdim);
}
inline std::tuple<Tensor, Tensor> Tensor::min(std::int64_t dim, bool keepdim) const {
  return kernlet::min(*this, dim, keepdim);
}
inline Tensor Tensor::argmax(std::optional<std::int64_t> dim, bool keepdim) const {
  return kernlet::argmax(*this, dim, keepdim);
}
inline Tensor Tensor::argmin(std::optional<std::int64_t> dim, bool keepdim) const {
  return kernlet::argmin(*this, dim, keepdim);
}
inline std::tuple<Tensor, Tensor> Tensor::topk(std::int64_t k, std::int64_t dim, bool largest, bool /*sorted*/) const {
  return kernlet::topk(*this, k, dim, largest);
}
inline Tensor Tensor::softmax(std::int64_t dim) const { return kernlet::softmax(*this, dim); }
inline Tensor Tensor::log_softmax(std::int64_t dim) const { return kernlet::log_softmax(*this, dim); }

inline Tensor Tensor::reshape(const Shape& shape) const { return kernlet::reshape(*this, shape); }
inline Tensor Tensor::unsqueeze(std::int64_t dim) const { return kernlet::unsqueeze(*this, dim); }
inline Tensor Tensor::squeeze() const { return kernlet::squeeze(*this); }
inline Tensor Tensor::squeeze(const Integers& dim) const { return kernlet::squeeze(*this, dim); }
inline Tensor Tensor::flatten(std::int64_t start_dim, std::int64_t end_dim) const {
  return kernlet::flatten(*this, start_dim, end_dim);
}
inline const Tensor Tensor::permute(const Shape& dims) const { return kernlet::permute(*this, dims); }
inline const Tensor Tensor::transpose(std::int64_t dim0, std::int64_t dim1) const {
  return kernlet::transpose(*this, dim0, dim1);
}
inline const Tensor Tensor::t() const { return dim() < 2 ? *this : permute({1, 0}); }
inline const Tensor Tensor::narrow(std::int64_t dim, std::int64_t start, std::int64_t length) const {
  return kernlet::narrow(*this, dim, start, length);
}
inline const Tensor Tensor::slice(std::int64_t dim, std::optional<std::int64_t> start, std::optional<std::int64_t> end,
                                  std::int64_t step) const {
  return kernlet::slice(*this, dim, start, end, step);
}
inline const Tensor Tensor::select(std::int64_t dim, std::int64_t index) const {
  return kernlet::select(*this, dim, index);
}
inline const Tensor Tensor::operator[](std::int64_t index) const { return select(0, index); }
inline std::vector<Tensor> Tensor::split(const Integers& sizes, std::int64_t dim) const {
  return kernlet::split(*this, sizes, dim);
}
inline std::vector<Tensor> Tensor::chunk(std::int64_t chunks, std::int64_t dim) const {
  return kernlet::chunk(*this, chunks, dim);
}
inline std::vector<Tensor> Tensor::unbind(std::int64_t dim) const { return kernlet::unbind(*this, dim); }
inline Tensor Tensor::flip(const Shape& dims) const { return kernlet::flip(*this, dims); }
inline Tensor Tensor::repeat(const Shape& repeats) const { return kernlet::repeat(*this, repeats); }
inline const Tensor Tensor::expand(const Shape& shape) const { return kernlet::expand(*this, shape); }
inline const Tensor Tensor::expand_as(const Tensor& other) const { return expand(other.sizes()); }
inline Tensor Tensor::index_select(std::int64_t dim, const Tensor& index) const {
  return kernlet::index_select(*this, dim, index);
}
inline Tensor Tensor::gather(std::int64_t dim, const Tensor& index) const { return kernlet::gather(*this, dim, index); }
inline Tensor Tensor::nonzero() const { return kernlet::nonzero(*this); }
inline std::vector<Tensor> Tensor::split_with_sizes(const Shape& sizes, std::int64_t dim) const {
  return split(sizes, dim);
}
inline TensorOptions Tensor::options() const { return dtype(); }
inline Tensor Tensor::new_zeros(const Shape& shape) const { return zeros(shape, dtype()); }
inline Tensor Tensor::new_ones(const Shape& shape) const { return ones(shape, dtype()); }
inline Tensor Tensor::new_full(const Shape& shape, const Scalar& value) const { return full(shape, value, dtype()); }
inline Scalar Tensor::item() const {
  if (dtype() == kBool) return item<bool>();
  return is_floating_point(dtype()) ? Scalar(item<double>()) : Scalar(item<std::int64_t>());
}
inline std::int64_t Tensor::stride(std::int64_t dim) const {
  // Refuses a dimension that it lacks.
  size(dim);
  std::int64_t step = 1;
  for (std::int64_t inner = dim < 0 ? dim + 1 + this->dim() : dim + 1; inner < this->dim(); ++inner)
    step *= size(inner);
  return step;
}

namespace detail {
/// Gives `target` the values of `result`, as an operation in place would.
Tensor& update(Tensor& target, const Tensor& result);

inline Tensor require_mask(const Tensor& mask) {
  if (mask.dtype() != kBool) throw Error("bitwise operator", "expected bool; the bits of integers cannot be combined");
  return mask;
}
}  // namespace detail

inline Tensor& Tensor::add_(const TensorOrScalar& other, const Scalar& alpha) {
  return detail::update(*this, add(other, alpha));
}
inline Tensor& Tensor::sub_(const TensorOrScalar& other, const Scalar& alpha) {
  return detail::update(*this, sub(other, alpha));
}
inline Tensor& Tensor::mul_(const TensorOrScalar& other) { return detail::update(*this, mul(other)); }
inline Tensor& Tensor::div_(const TensorOrScalar& other) { return detail::update(*this, div(other)); }
inline Tensor& Tensor::clamp_(const std::optional<Scalar>& min, const std::optional<Scalar>& max) {
  return detail::update(*this, clamp(min, max));
}
inline Tensor& Tensor::fill_(const Scalar& value) { return detail::update(*this, full_like(*this, value)); }
inline Tensor& Tensor::relu_() { return detail::update(*this, relu()); }
inline Tensor& Tensor::sigmoid_() { return detail::update(*this, sigmoid()); }

#define KERNLET_OPERATOR(symbol, function)                                                                         \
  inline Tensor operator symbol(const Tensor& left, const TensorOrScalar& right) { return function(left, right); } \
  inline Tensor operator symbol(const Scalar& left, const Tensor& right) { return function(left, right); }
#define KERNLET_UPDATE(symbol, function)                                      \
  inline Tensor& operator symbol(Tensor& left, const TensorOrScalar& right) { \
    return detail::update(left, function(left, right));                       \
  }
KERNLET_OPERATOR(+, add)
KERNLET_OPERATOR(-, sub)
KERNLET_OPERATOR(*, mul)
KERNLET_OPERATOR(/, div)
KERNLET_OPERATOR(%, remainder)
KERNLET_OPERATOR(==, eq)
KERNLET_OPERATOR(!=, ne)
KERNLET_OPERATOR(<, lt)
KERNLET_OPERATOR(<=, le)
KERNLET_OPERATOR(>, gt)
KERNLET_OPERATOR(>=, ge)
KERNLET_UPDATE(+=, add)
KERNLET_UPDATE(-=, sub)
KERNLET_UPDATE(*=, mul)
KERNLET_UPDATE(/=, div)
#undef KERNLET_OPERATOR
#undef KERNLET_UPDATE

inline Tensor operator-(const Tensor& input) { return neg(input); }
inline Tensor operator~(const Tensor& mask) { return logical_not(detail::require_mask(mask)); }
inline Tensor operator&(const Tensor& left, const Tensor& right) {
  return logical_and(detail::require_mask(left), detail::require_mask(right));
}
inline Tensor operator|(const Tensor& left, const Tensor& right) {
  return logical_or(detail::require_mask(left), detail::require_mask(right));
}

}  // namespace kernlet
