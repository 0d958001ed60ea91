#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>

#include "base/tuning.h"

#if __has_include(<sanitizer/asan_interface.h>)
#include <sanitizer/asan_interface.h>
#else
#define ASAN_POISON_MEMORY_REGION(address, size) ((void)(address), (void)(size))
#endif

namespace kernlet {

/// Uninitialised memory that starts on a cache line. Throws std::bad_alloc.
template <class T>
class Buffer {
 public:
  Buffer() = default;
  // Aligned by hand: allocators reuse plain blocks far better than aligned ones, and fresh pages are slow.
  explicit Buffer(std::int64_t count)
      : block_(new std::byte[static_cast<std::size_t>(count) * sizeof(T) + kCacheLine]) {
    // Otherwise the slack would hide a whole vector's overrun from AddressSanitizer.
    const auto before = static_cast<std::size_t>(reinterpret_cast<std::byte*>(data()) - block_.get());
    ASAN_POISON_MEMORY_REGION(block_.get(), before);
    ASAN_POISON_MEMORY_REGION(data() + count, kCacheLine - before);
  }

  T* data() const noexcept {
    const auto address = reinterpret_cast<std::uintptr_t>(block_.get());
    return reinterpret_cast<T*>(block_.get() + (kCacheLine - address % kCacheLine) % kCacheLine);
  }

 private:
  std::unique_ptr<std::byte[]> block_;
};

}  // namespace kernlet
