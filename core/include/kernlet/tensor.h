#pragma once

#include <kernlet/dtype.h>

#include <initializer_list>
#include <memory>
#include <span>
#include <vector>

namespace kernlet {

using Shape = std::vector<std::int64_t>;

inline constexpr std::int64_t kMaxRank = 16;
/// The largest tensor: 2 GiB less one byte where addresses have 32 bits, otherwise 1 TiB.
inline constexpr std::int64_t kMaxTensorBytes = sizeof(void*) == 4 ? (1LL << 31) - 1 : 1LL << 40;

/// A contiguous, row-major array. Copies share their elements, as in libtorch; `clone()` does not.
class Tensor {
 public:
  /// An undefined tensor, which stands for "none" where a tensor is optional.
  Tensor() = default;
  Tensor(const Tensor& other);
  Tensor(Tensor&& other) noexcept;
  Tensor& operator=(const Tensor& other);
  Tensor& operator=(Tensor&& other) noexcept;
  ~Tensor();

  bool defined() const noexcept { return storage_ != nullptr; }
  DType dtype() const noexcept { return dtype_; }
  const Shape& sizes() const noexcept { return shape_; }
  /// A negative `dim` counts from the end.
  std::int64_t size(std::int64_t dim) const;
  std::int64_t dim() const noexcept { return static_cast<std::int64_t>(shape_.size()); }
  std::int64_t numel() const noexcept { return numel_; }
  std::size_t nbytes() const noexcept { return static_cast<std::size_t>(numel_) * element_size(dtype_); }

  void* data_ptr() const noexcept { return storage_.get(); }
  /// Throws unless `T` is the tensor's element type.
  template <Element T>
  T* data_ptr() const {
    return static_cast<T*>(elements_as(dtype_of<T>));
  }
  template <Element T>
  std::span<T> data() const {
    return {data_ptr<T>(), static_cast<std::size_t>(numel_)};
  }
  /// The only element, converted to `T`.
  template <Element T>
  T item() const {
    return *scalar_as(dtype_of<T>).template data_ptr<T>();
  }

  /// Converts the elements, or shares them if `dtype` is already theirs. Floats become integers by
  /// truncation; an integer that does not fit wraps, and NaN becomes 0.
  Tensor to(DType dtype) const;
  Tensor clone() const;
  /// The same elements under another shape of the same size.
  Tensor view(Shape shape) const;

 private:
  friend Tensor empty(Shape shape, DType dtype);
  friend Tensor from_blob(void* data, Shape shape, DType dtype);

  void* elements_as(DType dtype) const;
  Tensor scalar_as(DType dtype) const;

  std::shared_ptr<void> storage_;
  Shape shape_;
  std::int64_t numel_ = 0;
  DType dtype_ = kFloat32;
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
  return from_blob(values.data(), {static_cast<std::int64_t>(values.size())}).view(std::move(shape)).clone();
}

template <Element T>
Tensor tensor(std::initializer_list<T> values, Shape shape) {
  return tensor(std::vector<T>(values), std::move(shape));
}

template <Element T>
Tensor tensor(std::initializer_list<T> values) {
  return tensor(values, {static_cast<std::int64_t>(values.size())});
}

struct MemoryUse {
  std::int64_t tensors;
  std::int64_t bytes;
};

/// The live tensors that own their memory. Tensors that share elements count once.
MemoryUse memory_use() noexcept;

}  // namespace kernlet
