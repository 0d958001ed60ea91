#include "base/storage.h"

#include <cstring>

#ifdef __linux__
#include <sys/mman.h>
#endif

#include "base/checks.h"
#include "base/recorder.h"

namespace kernlet {
namespace {

std::atomic<std::int64_t> live_tensors = 0;
std::atomic<std::int64_t> live_bytes = 0;
std::atomic<std::int64_t> peak_bytes = 0;

void count(std::int64_t tensors, std::int64_t bytes) noexcept {
  live_tensors.fetch_add(tensors, std::memory_order_relaxed);
  const std::int64_t now = live_bytes.fetch_add(bytes, std::memory_order_relaxed) + bytes;
  std::int64_t peak = peak_bytes.load(std::memory_order_relaxed);
  while (now > peak && !peak_bytes.compare_exchange_weak(peak, now, std::memory_order_relaxed)) {
  }
}

/// Large tensors are faulted in and streamed through faster on huge pages, which many systems give only on request.
void prefer_huge_pages([[maybe_unused]] std::byte* data, [[maybe_unused]] std::size_t bytes) {
#ifdef __linux__
  constexpr std::size_t kHugePage = 2 << 20;
  const std::size_t skipped = -reinterpret_cast<std::uintptr_t>(data) % kHugePage;
  if (bytes >= skipped + kHugePage) madvise(data + skipped, (bytes - skipped) / kHugePage * kHugePage, MADV_HUGEPAGE);
#endif
}

}  // namespace

MemoryUse memory_use() noexcept { return {.tensors = live_tensors.load(), .bytes = live_bytes.load()}; }

std::int64_t peak_memory_bytes() noexcept { return peak_bytes; }

Tensor Storage::placeholder(Shape shape, DType dtype) {
  Tensor result;
  result.numel_ = checked_numel(shape, dtype);
  result.dtype_ = dtype;
  result.shape_ = std::move(shape);
  result.storage_ = std::make_shared<Storage>();
  return result;
}

void Storage::allocate(const Tensor& tensor) {
  Storage& storage = *tensor.storage_;
  const auto bytes = static_cast<std::int64_t>(tensor.nbytes());
  try {
    storage.owned_ = Buffer<std::byte>(bytes);
  } catch (const std::bad_alloc&) {
    refuse("out of memory: no room for ", tensor.dtype(), " ", tensor.sizes(), " (", bytes, " bytes)");
  }
  storage.data_ = storage.owned_.data();
  storage.owned_bytes_ = bytes;
  prefer_huge_pages(storage.data_, tensor.nbytes());
  count(1, bytes);
}

Storage::~Storage() {
  if (owned_bytes_ >= 0) count(-1, -owned_bytes_);
}

void Storage::expose() {
  if (!is_exposed_.exchange(true)) touch();
}

void Storage::touch() {
  changes_.fetch_add(1, std::memory_order_relaxed);
  if (keeps_packed_) set_packed(nullptr);
  report();
}

void Storage::report_to(const std::shared_ptr<std::atomic<bool>>& is_stale) {
  const std::scoped_lock lock(mutex_);
  std::erase_if(watchers_, [&](const auto& watcher) { return watcher.expired() || watcher.lock() == is_stale; });
  watchers_.push_back(is_stale);
  is_watched_ = true;
}

void Storage::report() {
  if (!is_watched_) return;
  const std::scoped_lock lock(mutex_);
  for (const auto& watcher : watchers_) {
    if (const auto is_stale = watcher.lock()) *is_stale = true;
  }
}

Tensor Storage::with(Tensor tensor, std::shared_ptr<Storage> storage) {
  tensor.storage_ = std::move(storage);
  return tensor;
}

void Storage::shed() {
  if (!may_shed_ || packed_ == nullptr || packed_->unpack == nullptr) return;
  // It goes on counting in `memory_use()`, for its packed form.
  owned_ = {};
  data_ = nullptr;
}

void Storage::restore() {
  if (data_ != nullptr || packed_ == nullptr) return;
  owned_ = Buffer<std::byte>(owned_bytes_);
  data_ = owned_.data();
  packed_->unpack(*packed_, data_);
}

std::shared_ptr<const Storage::Packed> Storage::packed() const {
  const std::scoped_lock lock(mutex_);
  return packed_;
}

void Storage::set_packed(std::shared_ptr<const Packed> packed) {
  const std::scoped_lock lock(mutex_);
  packed_ = std::move(packed);
}

void require_values(const Tensor& tensor) {
  if (!tensor.defined()) return;
  require(
      bytes_of(tensor) != nullptr,
      "the tensor has no values, since it depends on an input of a function that compile() is tracing or has traced; "
      "a replay could not repeat what was done with them, so do this outside that function");
  if (Recorder::active != nullptr) Recorder::active->watch(tensor);
}

void fill_with_zeros(const Tensor& tensor) {
  if (tensor.numel() > 0) std::memset(bytes_of(tensor), 0, tensor.nbytes());
}

Scalar element_of(const Tensor& tensor, std::int64_t index) {
  return with_element_type(tensor.dtype(), [&]<class T>(T) { return Scalar(elements<T>(tensor)[index]); });
}

}  // namespace kernlet
