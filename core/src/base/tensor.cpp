#include <kernlet/tensor.h>

#include <cmath>
#include <cstring>

#include "base/checks.h"
#include "base/recorder.h"
#include "base/storage.h"

namespace kernlet {

// Inlined at each use, these would add kilobytes to the download.
[[gnu::noinline]] Shape::Shape() = default;
[[gnu::noinline]] Shape::Shape(std::initializer_list<std::int64_t> values) : SmallVector(values) {}
[[gnu::noinline]] Shape::Shape(const Shape& other) = default;
[[gnu::noinline]] Shape::Shape(Shape&& other) noexcept = default;
[[gnu::noinline]] Shape& Shape::operator=(const Shape& other) = default;
[[gnu::noinline]] Shape& Shape::operator=(Shape&& other) noexcept = default;
[[gnu::noinline]] Shape::~Shape() = default;
[[gnu::noinline]] Tensor::Tensor() noexcept = default;
[[gnu::noinline]] Tensor::Tensor(const Tensor& other) = default;
[[gnu::noinline]] Tensor::Tensor(Tensor&& other) noexcept = default;
[[gnu::noinline]] Tensor::~Tensor() = default;

Tensor& Tensor::operator=(const Tensor& other) & { return *this = Tensor(other); }

Tensor& Tensor::operator=(Tensor&& other) & noexcept {
  // A compiled function may have read the old value through this variable.
  if (defined() && storage_ != other.storage_) storage_->report();
  storage_ = std::move(other.storage_);
  shape_ = std::move(other.shape_);
  numel_ = other.numel_;
  dtype_ = other.dtype_;
  return *this;
}

std::int64_t Shape::at(std::size_t index) const { return slice(index, 1)[0]; }

Shape Shape::slice(std::size_t first, std::size_t count) const {
  require(first <= size() && count <= size() - first, "shape ", *this, " has too few entries");
  return Shape(begin() + first, begin() + first + count);
}

std::string to_string(const Shape& shape) { return text(shape); }

Scalar Scalar::from_number(double value) {
  if (value != std::trunc(value) || std::abs(value) >= 0x1p63) return value;
  Scalar whole(static_cast<std::int64_t>(value));
  // Keeps the sign of -0.
  whole.real_ = value;
  return whole;
}

std::size_t element_size(DType dtype) {
  return with_element_type(dtype, [](auto element) { return sizeof(element); });
}

Tensor empty(Shape shape, DType dtype) {
  return compute_as("empty", [&] {
    Tensor result = placeholder(std::move(shape), dtype);
    Storage::allocate(result);
    return result;
  });
}

Tensor from_blob(void* data, Shape shape, DType dtype) {
  return compute_as("from_blob", [&] {
    Tensor result = placeholder(std::move(shape), dtype);
    if (result.numel() == 0) return empty(result.sizes(), dtype);
    require(data != nullptr, "expected memory for shape ", result.sizes(), ", got a null pointer");
    require(reinterpret_cast<std::uintptr_t>(data) % element_size(dtype) == 0, "expected ", dtype,
            " data at an address that is a multiple of ", element_size(dtype));
    if (Recorder::active != nullptr) {
      // The memory may be the traced function's own, and gone by the next replay.
      Storage::allocate(result);
      std::memcpy(bytes_of(result), data, result.nbytes());
      return result;
    }
    Storage::of(result)->borrow(data);
    Storage::of(result)->expose();
    return result;
  });
}

std::int64_t Tensor::size(std::int64_t dim) const {
  if (dim < -this->dim() || dim >= this->dim()) run_as("size", [&] { checked_dim(shape_, dim); });
  return shape_[static_cast<std::size_t>(dim < 0 ? dim + this->dim() : dim)];
}

void* Tensor::data_ptr() const {
  elements_as(dtype_);
  if (defined()) storage_->expose();
  return bytes_of(*this);
}

const void* Tensor::elements_as(DType dtype) const {
  run_as("data", [&] {
    require(dtype == dtype_, "asked for ", dtype, " elements of a ", dtype_, " tensor");
    require_values(*this);
  });
  return bytes_of(*this);
}

Tensor Tensor::view(Shape shape) const {
  Tensor result = *this;
  run_as("view", [&] {
    require_defined(*this, "input");
    result.shape_ = shape;
    std::int64_t* open = nullptr;
    for (std::int64_t& size : result.shape_) {
      if (size >= 0) continue;
      require(size == -1 && open == nullptr, "expected sizes of 0 or more and at most one -1, got ", shape);
      open = &size;
      size = 1;
    }
    const std::int64_t known = checked_numel(result.shape_, dtype_);
    require(open == nullptr || known > 0, "the -1 in ", shape, " could stand for any size, beside a size of 0");
    if (open != nullptr) *open = numel_ / known;
    require(known * (open != nullptr ? *open : 1) == numel_, "shape ", shape, " does not fit the ", numel_,
            " elements of ", shape_);
  });
  return result;
}

}  // namespace kernlet
