#pragma once

#include <algorithm>
#include <cstddef>
#include <memory>
#include <type_traits>

namespace kernlet::runtime {

/// A list that allocates only beyond `Inline` elements. A tiny call would otherwise spend much of its time in the
/// allocator, above all in one that takes a lock.
template <class T, std::size_t Inline>
  requires std::is_trivially_copyable_v<T>
class SmallVector {
 public:
  SmallVector() = default;
  SmallVector(const SmallVector& other) {
    reserve(other.size_);
    size_ = other.size_;
    std::uninitialized_copy_n(other.data_, size_, data_);
  }
  SmallVector& operator=(const SmallVector&) = delete;

  std::size_t size() const { return size_; }
  bool empty() const { return size_ == 0; }
  T* data() { return data_; }
  const T* data() const { return data_; }
  T* begin() { return data_; }
  const T* begin() const { return data_; }
  T* end() { return data_ + size_; }
  const T* end() const { return data_ + size_; }
  T& operator[](std::size_t index) { return data_[index]; }
  const T& operator[](std::size_t index) const { return data_[index]; }
  T& back() { return data_[size_ - 1]; }
  bool operator==(const SmallVector& other) const { return std::equal(begin(), end(), other.begin(), other.end()); }

  void clear() { size_ = 0; }
  /// Appends `count` elements for the caller to set, and returns the first.
  T* extend(std::size_t count) {
    reserve(size_ + count);
    size_ += count;
    return end() - count;
  }
  void push_back(T value) { *extend(1) = value; }

 private:
  void reserve(std::size_t count) {
    if (count > capacity_) move_to_heap(std::max(count, 2 * capacity_));
  }

  [[gnu::noinline]] void move_to_heap(std::size_t capacity) {
    std::unique_ptr<T[]> larger(new T[capacity]);
    std::copy_n(data_, size_, larger.get());
    heap_ = std::move(larger);
    data_ = heap_.get();
    capacity_ = capacity;
  }

  T* data_ = inline_;
  std::size_t size_ = 0;
  std::size_t capacity_ = Inline;
  std::unique_ptr<T[]> heap_;
  T inline_[Inline];
};

}  // namespace kernlet::runtime
