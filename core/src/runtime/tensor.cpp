#include <kernlet/tensor.h>

#include <atomic>
#include <cstring>

#ifdef __linux__
#include <sys/mman.h>
#endif

#include "runtime/buffer.h"
#include "runtime/call.h"
#include "runtime/convert.h"

namespace kernlet {
namespace {

using runtime::Call;

std::atomic<std::int64_t> live_tensors = 0;
std::atomic<std::int64_t> live_bytes = 0;

/// Large tensors are faulted in and streamed through faster on huge pages, which many systems give only on request.
void prefer_huge_pages([[maybe_unused]] std::byte* data, [[maybe_unused]] std::size_t bytes) {
#ifdef __linux__
  constexpr std::size_t kHugePage = 2 << 20;
  const std::size_t skipped = -reinterpret_cast<std::uintptr_t>(data) % kHugePage;
  if (bytes >= skipped + kHugePage) madvise(data + skipped, (bytes - skipped) / kHugePage * kHugePage, MADV_HUGEPAGE);
#endif
}

class Storage {
 public:
  explicit Storage(std::int64_t bytes) : buffer_(bytes), bytes_(bytes) {
    prefer_huge_pages(buffer_.data(), static_cast<std::size_t>(bytes));
    count(1);
  }
  Storage(const Storage&) = delete;
  Storage& operator=(const Storage&) = delete;
  ~Storage() { count(-1); }

  void* data() const noexcept { return buffer_.data(); }

 private:
  void count(std::int64_t sign) const noexcept {
    live_tensors.fetch_add(sign, std::memory_order_relaxed);
    live_bytes.fetch_add(sign * bytes_, std::memory_order_relaxed);
  }

  runtime::Buffer<std::byte> buffer_;
  std::int64_t bytes_;
};

}  // namespace

std::size_t element_size(DType dtype) {
  return runtime::with_element_type(dtype, [](auto element) { return sizeof(element); });
}

MemoryUse memory_use() noexcept { return {.tensors = live_tensors.load(), .bytes = live_bytes.load()}; }

Tensor empty(Shape shape, DType dtype) {
  constexpr Call kCall("empty");
  Tensor result;
  result.numel_ = kCall.checked_numel(shape, dtype);
  result.dtype_ = dtype;
  const auto bytes = static_cast<std::int64_t>(result.nbytes());
  try {
    auto storage = std::make_shared<Storage>(bytes);
    void* const data = storage->data();
    result.storage_ = std::shared_ptr<void>(std::move(storage), data);
  } catch (const std::bad_alloc&) {
    kCall.refuse("out of memory: no room for a ", dtype, " tensor of shape ", shape, " (", bytes, " bytes)");
  }
  result.shape_ = std::move(shape);
  return result;
}

Tensor from_blob(void* data, Shape shape, DType dtype) {
  constexpr Call kCall("from_blob");
  Tensor result;
  result.numel_ = kCall.checked_numel(shape, dtype);
  if (result.numel_ == 0) return empty(std::move(shape), dtype);
  kCall.require(data != nullptr, "expected memory for shape ", shape, ", got a null pointer");
  kCall.require(reinterpret_cast<std::uintptr_t>(data) % element_size(dtype) == 0, "expected ", dtype,
                " data at an address that is a multiple of ", element_size(dtype));
  result.storage_ = std::shared_ptr<void>(std::shared_ptr<void>(), data);
  result.shape_ = std::move(shape);
  result.dtype_ = dtype;
  return result;
}

// Inlined at each use, these would add kilobytes to the download.
[[gnu::noinline]] Tensor::Tensor(const Tensor& other) = default;
[[gnu::noinline]] Tensor::Tensor(Tensor&& other) noexcept = default;
[[gnu::noinline]] Tensor& Tensor::operator=(const Tensor& other) = default;
[[gnu::noinline]] Tensor& Tensor::operator=(Tensor&& other) noexcept = default;
[[gnu::noinline]] Tensor::~Tensor() = default;

std::int64_t Tensor::size(std::int64_t dim) const {
  Call("size").require(dim >= -this->dim() && dim < this->dim(), "shape ", shape_, " has no dimension ", dim);
  return shape_[static_cast<std::size_t>(dim < 0 ? dim + this->dim() : dim)];
}

void* Tensor::elements_as(DType dtype) const {
  Call("data").require(dtype == dtype_, "asked for ", dtype, " elements of a ", dtype_, " tensor");
  return storage_.get();
}

Tensor Tensor::scalar_as(DType dtype) const {
  Call("item").require(numel_ == 1, "expected a tensor of one element, got shape ", shape_);
  return to(dtype);
}

Tensor Tensor::to(DType dtype) const {
  constexpr Call kCall("to");
  kCall.require_defined(*this, "input");
  if (dtype == dtype_) return *this;
  Tensor result = kCall.empty(shape_, dtype);
  runtime::convert_elements(*this, 0, numel_, result.data_ptr(), dtype);
  return result;
}

Tensor Tensor::clone() const {
  if (!defined()) return {};
  Tensor result = Call("clone").empty(shape_, dtype_);
  std::memcpy(result.data_ptr(), data_ptr(), nbytes());
  return result;
}

Tensor Tensor::view(Shape shape) const {
  constexpr Call kCall("view");
  kCall.require_defined(*this, "input");
  kCall.require(kCall.checked_numel(shape, dtype_) == numel_, "shape ", shape, " does not fit ", numel_, " elements");
  Tensor result = *this;
  result.shape_ = std::move(shape);
  return result;
}

}  // namespace kernlet
