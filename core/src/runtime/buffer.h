#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>

namespace kernlet::runtime {

inline constexpr std::size_t kCacheLine = 64;

/// Uninitialised memory that starts on a cache line. Throws std::bad_alloc.
template <class T>
class Buffer {
 public:
  Buffer() = default;
  // Aligned by hand: allocators reuse plain blocks far better than aligned ones, and fresh pages are slow.
  explicit Buffer(std::int64_t count)
      : block_(new std::byte[static_cast<std::size_t>(count) * sizeof(T) + kCacheLine]) {}

  T* data() const noexcept {
    const auto address = reinterpret_cast<std::uintptr_t>(block_.get());
    return reinterpret_cast<T*>(block_.get() + (kCacheLine - address % kCacheLine) % kCacheLine);
  }

 private:
  std::unique_ptr<std::byte[]> block_;
};

}  // namespace kernlet::runtime
