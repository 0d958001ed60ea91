#include "support/heap.h"

#include <algorithm>
#include <atomic>
#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <future>
#include <new>

#ifdef __APPLE__
#include <malloc/malloc.h>
#define malloc_usable_size malloc_size
#else
#include <malloc.h>
#endif

namespace {

// Relaxed, or the counters would order the threads and hide races from ThreadSanitizer.
constexpr auto kRelaxed = std::memory_order_relaxed;
std::atomic<std::int64_t> live{0}, peak{0};
std::atomic<std::size_t> cap{SIZE_MAX};

void* try_allocate(std::size_t bytes, std::align_val_t alignment = {}) noexcept {
  const auto boundary = static_cast<std::size_t>(alignment);
  void* block = nullptr;
  if (bytes > cap.load(kRelaxed) ||
      posix_memalign(&block, std::max(boundary, alignof(std::max_align_t)), std::max<std::size_t>(bytes, 1)) != 0) {
    return nullptr;
  }
  if (boundary != 0) std::memset(block, 0xFF, bytes);
  const auto size = static_cast<std::int64_t>(malloc_usable_size(block));
  const std::int64_t now = live.fetch_add(size, kRelaxed) + size;
  std::int64_t highest = peak.load(kRelaxed);
  while (now > highest && !peak.compare_exchange_weak(highest, now, kRelaxed)) {
  }
  return block;
}

void* allocate(std::size_t bytes, std::align_val_t alignment = {}) {
  void* block = try_allocate(bytes, alignment);
  if (block == nullptr) throw std::bad_alloc();
  return block;
}

void release(void* block) noexcept {
  if (block == nullptr) return;
  live.fetch_sub(static_cast<std::int64_t>(malloc_usable_size(block)), kRelaxed);
  std::free(block);
}

}  // namespace

// Every form, because a sanitizer's own do not forward to one another.
using std::align_val_t, std::nothrow_t, std::size_t;
void* operator new(size_t bytes) { return allocate(bytes); }
void* operator new[](size_t bytes) { return allocate(bytes); }
void* operator new(size_t bytes, align_val_t to) { return allocate(bytes, to); }
void* operator new[](size_t bytes, align_val_t to) { return allocate(bytes, to); }
void* operator new(size_t bytes, const nothrow_t&) noexcept { return try_allocate(bytes); }
void* operator new[](size_t bytes, const nothrow_t&) noexcept { return try_allocate(bytes); }
void* operator new(size_t bytes, align_val_t to, const nothrow_t&) noexcept { return try_allocate(bytes, to); }
void* operator new[](size_t bytes, align_val_t to, const nothrow_t&) noexcept { return try_allocate(bytes, to); }
void operator delete(void* block) noexcept { release(block); }
void operator delete[](void* block) noexcept { release(block); }
void operator delete(void* block, size_t) noexcept { release(block); }
void operator delete[](void* block, size_t) noexcept { release(block); }
void operator delete(void* block, align_val_t) noexcept { release(block); }
void operator delete[](void* block, align_val_t) noexcept { release(block); }
void operator delete(void* block, size_t, align_val_t) noexcept { release(block); }
void operator delete[](void* block, size_t, align_val_t) noexcept { release(block); }

namespace kernlet::test {

std::size_t peak_bytes(const std::function<void()>& call) {
  const std::int64_t before = live;
  peak = before;
  std::async(std::launch::async, call).get();
  return static_cast<std::size_t>(peak - before);
}

AllocationCap::AllocationCap(std::size_t bytes) { cap = bytes; }
AllocationCap::~AllocationCap() { cap = SIZE_MAX; }

}  // namespace kernlet::test
