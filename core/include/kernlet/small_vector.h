#pragma once

#include <algorithm>
#include <cstddef>
#include <initializer_list>
#include <iterator>
#include <memory>
#include <type_traits>

namespace kernlet {

/// A vector that allocates only beyond `Inline` elements. A tiny call would otherwise spend much of its time in the
/// allocator, above all in one that takes a lock.
template <class T, std::size_t Inline>
  requires std::is_trivially_copyable_v<T>
class SmallVector {
 public:
  using value_type = T;
  using size_type = std::size_t;
  using iterator = T*;
  using const_iterator = const T*;

  SmallVector() = default;
  explicit SmallVector(std::size_t count, T value = T()) { resize(count, value); }
  template <std::forward_iterator Iterator>
  SmallVector(Iterator first, Iterator last) {
    std::copy(first, last, extend(static_cast<std::size_t>(std::distance(first, last))));
  }
  SmallVector(std::initializer_list<T> values) : SmallVector(values.begin(), values.end()) {}
  SmallVector(const SmallVector& other) : SmallVector(other.begin(), other.end()) {}
  SmallVector(SmallVector&& other) noexcept { take(other); }
  SmallVector& operator=(SmallVector other) noexcept {
    take(other);
    return *this;
  }
  ~SmallVector() = default;

  std::size_t size() const { return size_; }
  bool empty() const { return size_ == 0; }
  T* data() { return data_; }
  const T* data() const { return data_; }
  T* begin() { return data_; }
  const T* begin() const { return data_; }
  T* end() { return data_ + size_; }
  const T* end() const { return data_ + size_; }
  auto rbegin() { return std::reverse_iterator(end()); }
  auto rbegin() const { return std::reverse_iterator(end()); }
  auto rend() { return std::reverse_iterator(begin()); }
  auto rend() const { return std::reverse_iterator(begin()); }
  T& operator[](std::size_t index) { return data_[index]; }
  const T& operator[](std::size_t index) const { return data_[index]; }
  T& front() { return data_[0]; }
  const T& front() const { return data_[0]; }
  T& back() { return data_[size_ - 1]; }
  const T& back() const { return data_[size_ - 1]; }
  bool operator==(const SmallVector& other) const { return std::equal(begin(), end(), other.begin(), other.end()); }

  void clear() { size_ = 0; }
  void reserve(std::size_t count) {
    if (count > capacity_) move_to_heap(std::max(count, 2 * capacity_));
  }
  /// Appends `count` elements for the caller to set, and returns the first.
  T* extend(std::size_t count) {
    reserve(size_ + count);
    size_ += count;
    return end() - count;
  }
  void resize(std::size_t count, T value = T()) {
    const std::size_t added = count - std::min(count, size_);
    std::fill_n(extend(added), added, value);
    size_ = count;
  }
  void push_back(T value) { *extend(1) = value; }
  void pop_back() { --size_; }

  T* insert(const T* position, std::size_t count, T value) {
    const std::ptrdiff_t index = position - data_;
    T* const old_end = extend(count);
    std::copy_backward(data_ + index, old_end, end());
    std::fill_n(data_ + index, count, value);
    return data_ + index;
  }
  T* insert(const T* position, T value) { return insert(position, 1, value); }
  template <std::forward_iterator Iterator>
  T* insert(const T* position, Iterator first, Iterator last) {
    T* const place = insert(position, static_cast<std::size_t>(std::distance(first, last)), T());
    std::copy(first, last, place);
    return place;
  }
  T* erase(const T* first, const T* last) {
    T* const place = data_ + (first - data_);
    size_ = static_cast<std::size_t>(std::copy(place + (last - first), end(), place) - data_);
    return place;
  }
  T* erase(const T* position) { return erase(position, position + 1); }

 private:
  [[gnu::noinline]] void move_to_heap(std::size_t capacity) {
    std::unique_ptr<T[]> larger(new T[capacity]);
    std::copy_n(data_, size_, larger.get());
    heap_ = std::move(larger);
    data_ = heap_.get();
    capacity_ = capacity;
  }

  void take(SmallVector& other) noexcept {
    heap_ = std::move(other.heap_);
    data_ = heap_ ? heap_.get() : inline_;
    size_ = other.size_;
    capacity_ = other.capacity_;
    if (!heap_) std::copy_n(other.inline_, std::min(size_, Inline), inline_);
    other.data_ = other.inline_;
    other.size_ = 0;
    other.capacity_ = Inline;
  }

  T* data_ = inline_;
  std::size_t size_ = 0;
  std::size_t capacity_ = Inline;
  std::unique_ptr<T[]> heap_;
  T inline_[Inline];
};

}  // namespace kernlet
