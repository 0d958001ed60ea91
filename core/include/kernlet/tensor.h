#pragma once

#include <kernlet/accessor.h>
#include <kernlet/ops/elementwise_list.h>
#include <kernlet/scalar.h>
#include <kernlet/shape.h>

#include <memory>
#include <optional>
#include <span>
#include <tuple>

namespace kernlet {

/// The largest tensor: 2 GiB less one byte where addresses have 32 bits, otherwise 1 TiB.
inline constexpr std::int64_t kMaxTensorBytes = sizeof(void*) == 4 ? (1LL << 31) - 1 : 1LL << 40;

class Storage;
struct TensorOptions;
struct TensorOrScalar;

/// A contiguous, row-major array. Copies share their elements, as in libtorch; `clone()` does not.
class Tensor {
 public:
  /// An undefined tensor, which stands for "none" where a tensor is optional.
  Tensor() noexcept;
  Tensor(const Tensor& other);
  Tensor(Tensor&& other) noexcept;
  // Only to a variable: `x[0] = y` would change a copy.
  Tensor& operator=(const Tensor& other) &;
  Tensor& operator=(Tensor&& other) & noexcept;
  ~Tensor();

  bool defined() const noexcept { return storage_ != nullptr; }
  DType dtype() const noexcept { return dtype_; }
  DType scalar_type() const noexcept { return dtype_; }
  const Shape& sizes() const noexcept { return shape_; }
  /// A negative `dim` counts from the end.
  std::int64_t size(std::int64_t dim) const;
  std::int64_t dim() const noexcept { return static_cast<std::int64_t>(shape_.size()); }
  std::int64_t ndimension() const noexcept { return dim(); }
  /// In elements.
  std::int64_t stride(std::int64_t dim) const;
  std::int64_t numel() const noexcept { return numel_; }
  std::size_t nbytes() const noexcept { return static_cast<std::size_t>(numel_) * element_size(dtype_); }

  /// What is written here is what the next call sees. So a layer's weight is packed at every call from now on.
  void* data_ptr() const;
  /// Throws unless `T` is the tensor's element type.
  template <Element T>
  T* data_ptr() const {
    const_data_ptr<T>();
    return static_cast<T*>(data_ptr());
  }
  /// For reading, which leaves a layer's weight packed.
  template <Element T>
  const T* const_data_ptr() const {
    return static_cast<const T*>(elements_as(dtype_of<T>));
  }
  template <Element T>
  std::span<T> data() const {
    return {data_ptr<T>(), static_cast<std::size_t>(numel_)};
  }
  /// The only element, converted to `T`.
  template <Element T>
  T item() const {
    return *scalar_as(dtype_of<T>).template const_data_ptr<T>();
  }

  Scalar item() const;
  /// For `x.accessor<float, 2>()[row][column]`. It checks the dtype and the rank, but no index.
  template <Element T, std::size_t Rank>
  TensorAccessor<T, Rank> accessor() const {
    return {data_ptr<T>(), shape_};
  }

  /// Converts the elements, or shares them if `dtype` is already theirs. Floats become integers by
  /// truncation; an integer that does not fit wraps, and NaN becomes 0.
  Tensor to(DType dtype) const;
  /// A copy with elements of its own.
  Tensor clone() const;
  /// The same elements under another shape, in which one size may be -1 for "whatever fits".
  Tensor view(Shape shape) const;
  Tensor view(std::integral auto size) const { return view(Shape{static_cast<std::int64_t>(size)}); }
  /// Overwrites the elements with those of `source`, which is broadcast and converted.
  const Tensor& copy_(const Tensor& source) const&;
  void copy_(const Tensor& source) const&& = delete;
  Tensor& add_(const TensorOrScalar& other, const Scalar& alpha = 1);
  Tensor& sub_(const TensorOrScalar& other, const Scalar& alpha = 1);
  Tensor& mul_(const TensorOrScalar& other);
  Tensor& div_(const TensorOrScalar& other);
  Tensor& clamp_(const std::optional<Scalar>& min, const std::optional<Scalar>& max = {});
  Tensor& fill_(const Scalar& value);
  Tensor& zero_() { return fill_(0); }
  Tensor& relu_();
  Tensor& sigmoid_();
  Tensor& unsqueeze_(std::int64_t dim) { return *this = unsqueeze(dim); }
  Tensor& squeeze_(const Integers& dim) { return *this = squeeze(dim); }

  // These change nothing, since every tensor is contiguous, on the CPU and without a gradient.
  Tensor contiguous() const { return *this; }
  Tensor detach() const { return *this; }
  Tensor cpu() const { return *this; }
  Tensor to(Device /*device*/) const { return *this; }
  Tensor to(Device /*device*/, DType dtype) const { return to(dtype); }
  Tensor& data() { return *this; }
  const Tensor& data() const { return *this; }
  const Tensor& set_requires_grad(bool /*wanted*/) const { return *this; }
  static Device device() { return kCPU; }
  static bool is_contiguous() { return true; }

  Tensor toType(DType dtype) const { return to(dtype); }
  Tensor type_as(const Tensor& other) const { return to(other.dtype()); }
  Tensor view_as(const Tensor& other) const { return view(other.sizes()); }
  Tensor reshape_as(const Tensor& other) const { return view(other.sizes()); }

  // The functions of the same names, with this tensor first. <kernlet/tensor_methods.h> defines them.
#define KERNLET_METHOD(name) Tensor name() const;
  KERNLET_UNARY_FUNCTIONS(KERNLET_METHOD)
#undef KERNLET_METHOD
#define KERNLET_METHOD(name) Tensor name(const TensorOrScalar& other) const;
  KERNLET_BINARY_FUNCTIONS(KERNLET_METHOD)
#undef KERNLET_METHOD
  Tensor add(const TensorOrScalar& other, const Scalar& alpha = 1) const;
  Tensor sub(const TensorOrScalar& other, const Scalar& alpha = 1) const;
  Tensor div(const TensorOrScalar& other, std::optional<std::string_view> rounding_mode = {}) const;
  Tensor pow(const TensorOrScalar& exponent) const;
  Tensor clamp(const std::optional<Scalar>& min, const std::optional<Scalar>& max = {}) const;
  Tensor clamp_min(const Scalar& min) const;
  Tensor clamp_max(const Scalar& max) const;
  Tensor where(const Tensor& condition, const TensorOrScalar& other) const;
  Tensor masked_fill(const Tensor& mask, const Scalar& value) const;
  bool allclose(const Tensor& other) const;
  bool equal(const Tensor& other) const;
  Tensor square() const;
  Tensor isnan() const;
  Tensor matmul(const Tensor& other) const;
  Tensor mm(const Tensor& other) const;
  Tensor bmm(const Tensor& other) const;

  Tensor sum(const Integers& dim = {}, bool keepdim = false) const;
  Tensor mean(const Integers& dim = {}, bool keepdim = false) const;
  Tensor amax(const Integers& dim = {}, bool keepdim = false) const;
  Tensor amin(const Integers& dim = {}, bool keepdim = false) const;
  Tensor std(const Integers& dim = {}, bool unbiased = true, bool keepdim = false) const;
  Tensor var(const Integers& dim = {}, bool unbiased = true, bool keepdim = false) const;
  Tensor norm() const;
  Tensor any() const;
  Tensor all() const;
  Tensor max() const;
  Tensor min() const;
  std::tuple<Tensor, Tensor> max(std::int64_t dim, bool keepdim = false) const;
  std::tuple<Tensor, Tensor> min(std::int64_t dim, bool keepdim = false) const;
  Tensor argmax(std::optional<std::int64_t> dim = {}, bool keepdim = false) const;
  Tensor argmin(std::optional<std::int64_t> dim = {}, bool keepdim = false) const;
  std::tuple<Tensor, Tensor> topk(std::int64_t k, std::int64_t dim = -1, bool largest = true, bool sorted = true) const;
  Tensor softmax(std::int64_t dim) const;
  Tensor log_softmax(std::int64_t dim) const;

  Tensor reshape(const Shape& shape) const;
  Tensor reshape(std::integral auto size) const { return view(size); }
  Tensor unsqueeze(std::int64_t dim) const;
  Tensor squeeze() const;
  Tensor squeeze(const Integers& dim) const;
  Tensor flatten(std::int64_t start_dim = 0, std::int64_t end_dim = -1) const;
  std::vector<Tensor> split(const Integers& sizes, std::int64_t dim = 0) const;
  std::vector<Tensor> chunk(std::int64_t chunks, std::int64_t dim = 0) const;
  std::vector<Tensor> unbind(std::int64_t dim = 0) const;
  Tensor flip(const Shape& dims) const;
  Tensor flip(std::integral auto dim) const { return flip(Shape{static_cast<std::int64_t>(dim)}); }
  Tensor repeat(const Shape& repeats) const;
  Tensor index_select(std::int64_t dim, const Tensor& index) const;
  Tensor gather(std::int64_t dim, const Tensor& index) const;
  Tensor nonzero() const;
  std::vector<Tensor> split_with_sizes(const Shape& sizes, std::int64_t dim = 0) const;
  TensorOptions options() const;
  Tensor new_zeros(const Shape& shape) const;
  Tensor new_ones(const Shape& shape) const;
  Tensor new_full(const Shape& shape, const Scalar& value) const;

  // libtorch's views are copies here. They are const, so that `x[0].mul_(2)`, which would miss `x`, does not compile.
  const Tensor permute(const Shape& dims) const;
  const Tensor transpose(std::int64_t dim0, std::int64_t dim1) const;
  const Tensor t() const;
  const Tensor narrow(std::int64_t dim, std::int64_t start, std::int64_t length) const;
  const Tensor slice(std::int64_t dim = 0, std::optional<std::int64_t> start = {}, std::optional<std::int64_t> end = {},
                     std::int64_t step = 1) const;
  const Tensor select(std::int64_t dim, std::int64_t index) const;
  const Tensor operator[](std::int64_t index) const;
  const Tensor expand(const Shape& shape) const;
  const Tensor expand_as(const Tensor& other) const;

 private:
  friend class Storage;

  const void* elements_as(DType dtype) const;
  Tensor scalar_as(DType dtype) const;

  std::shared_ptr<Storage> storage_;
  Shape shape_;
  std::int64_t numel_ = 0;
  DType dtype_ = kFloat32;
};

/// Either side of an arithmetic function.
struct TensorOrScalar {
  TensorOrScalar() = default;
  TensorOrScalar(Tensor value) : tensor(std::move(value)) {}
  TensorOrScalar(std::convertible_to<Scalar> auto value) : scalar(value), is_scalar(true) {}

  Tensor tensor;
  Scalar scalar;
  bool is_scalar = false;
};

/// A tensor whose elements are not yet set.
Tensor empty(Shape shape, DType dtype = kFloat32);

/// Wraps the caller's memory, which must outlive the tensor. Nothing is copied.
Tensor from_blob(void* data, Shape shape, DType dtype = kFloat32);

template <Element T>
Tensor from_blob(const T* data, Shape shape) {
  // Operators never write to their inputs, so constant data is safe to pass to them.
  return from_blob(const_cast<T*>(data), std::move(shape), dtype_of<T>);
}

template <Element T>
Tensor from_blob(T* data, Shape shape) {
  return from_blob(data, std::move(shape), dtype_of<T>);
}

/// Copies `values`, whose count must fit `shape`: `tensor({1.f, 2.f, 3.f, 4.f}, {2, 2})`.
template <Element T>
Tensor tensor(const std::vector<T>& values, Shape shape) {
  return from_blob(values.data(), {std::ssize(values)}).view(std::move(shape)).clone();
}

template <Element T>
Tensor tensor(std::initializer_list<T> values, Shape shape) {
  return from_blob(values.begin(), {std::ssize(values)}).view(std::move(shape)).clone();
}

template <Element T>
Tensor tensor(const std::vector<T>& values) {
  return tensor(values, {std::ssize(values)});
}

template <Element T>
Tensor tensor(std::initializer_list<T> values) {
  return tensor(values, {std::ssize(values)});
}

/// Of no dimensions. A number with a fraction gives float32.
inline Tensor tensor(Element auto value) {
  return tensor({value}, Shape{})
      .to(std::floating_point<decltype(value)>  ? kFloat32
          : std::same_as<decltype(value), bool> ? kBool
                                                : kInt64);
}

template <Element T>
Tensor tensor(std::initializer_list<std::initializer_list<T>> rows) {
  std::vector<T> values;
  for (const auto& row : rows) {
    if (row.size() != rows.begin()->size()) throw Error("tensor", "expected rows of one length");
    values.insert(values.end(), row);
  }
  return tensor(values, {std::ssize(rows), -1});
}

/// A list, converted to `dtype`. That is deduced, so that `{}` in its place still means the shape of a scalar.
template <Element T>
Tensor tensor(std::initializer_list<T> values, std::same_as<DType> auto dtype) {
  return tensor(values).to(dtype);
}

/// The elements, shape and dtype. Of a large tensor, only the ends of each dimension.
std::string to_string(const Tensor& tensor);

template <class Traits>
std::basic_ostream<char, Traits>& operator<<(std::basic_ostream<char, Traits>& stream, const Tensor& tensor) {
  return stream << to_string(tensor);
}

struct MemoryUse {
  std::int64_t tensors;
  std::int64_t bytes;
};

/// The live tensors that own their memory. Tensors that share elements count once.
MemoryUse memory_use() noexcept;

/// The most that `memory_use().bytes` has been.
std::int64_t peak_memory_bytes() noexcept;

/// There is no autograd, so this does nothing.
struct [[maybe_unused]] NoGradGuard {};
using InferenceMode = NoGradGuard;

}  // namespace kernlet
