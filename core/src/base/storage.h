#pragma once

#include <kernlet/tensor.h>

#include <atomic>
#include <mutex>
#include <vector>

#include "base/buffer.h"

namespace kernlet {

/// The elements behind one or more tensors.
class Storage {
 public:
  /// A tensor with a shape and a dtype but no elements yet, which is how an operator describes its result.
  static Tensor placeholder(Shape shape, DType dtype);
  static Storage* of(const Tensor& tensor) { return tensor.storage_.get(); }
  /// Whether another tensor has the same elements.
  static bool is_shared(const Tensor& tensor) { return tensor.storage_.use_count() > 1; }

  /// Gives a placeholder memory of its own.
  static void allocate(const Tensor& tensor);

  Storage() = default;
  Storage(const Storage&) = delete;
  Storage& operator=(const Storage&) = delete;
  ~Storage();

  /// Null for a placeholder.
  std::byte* data() const { return data_; }
  /// Points a placeholder at memory that someone else owns.
  void borrow(void* data) { data_ = static_cast<std::byte*>(data); }

  /// The user has a pointer to the elements, so they may change at any time.
  void expose();
  bool is_exposed() const { return is_exposed_; }
  /// The library has changed the elements.
  void touch();
  /// How often it has.
  std::uint32_t changes() const { return changes_; }

  /// Sets `is_stale` when the elements change, or when a variable that holds them is assigned another tensor.
  void report_to(const std::shared_ptr<std::atomic<bool>>& is_stale);
  void report();

  /// Of a placeholder that a trace has handed out: the value of the graph that it stands for.
  std::shared_ptr<Storage> traced;
  /// `tensor` with other elements behind it.
  static Tensor with(Tensor tensor, std::shared_ptr<Storage> storage);
  static const std::shared_ptr<Storage>& share(const Tensor& tensor) { return tensor.storage_; }

  /// A module's weights keep the form in which a kernel reads them. Other tensors would only double in size.
  void keep_packed() { keeps_packed_ = true; }
  bool keeps_packed() const { return keeps_packed_ && !is_exposed_; }

  /// The elements, rearranged for one kernel.
  struct Packed {
    /// Tells the subclasses apart: the address of anything of their own.
    const void* tag;
    /// Writes the elements back in their own order. Null if that cannot be done.
    void (*unpack)(const Packed& self, std::byte* elements) = nullptr;
  };
  std::shared_ptr<const Packed> packed() const;
  void set_packed(std::shared_ptr<const Packed> packed);

  /// A weight that only convolutions read may give up its elements while it is packed. `data()` is then null.
  void may_shed(bool allowed) { may_shed_ = allowed; }
  bool may_shed() const { return may_shed_; }
  void shed();
  void restore();

 private:
  std::byte* data_ = nullptr;
  Buffer<std::byte> owned_;
  std::int64_t owned_bytes_ = -1;
  std::atomic<bool> is_exposed_ = false;
  std::atomic<bool> keeps_packed_ = false;
  std::atomic<bool> is_watched_ = false;
  bool may_shed_ = false;
  std::atomic<std::uint32_t> changes_ = 0;
  /// Any number of threads may call one module.
  mutable std::mutex mutex_;
  std::shared_ptr<const Packed> packed_;
  std::vector<std::weak_ptr<std::atomic<bool>>> watchers_;
};

inline Tensor placeholder(Shape shape, DType dtype) { return Storage::placeholder(std::move(shape), dtype); }
inline Tensor placeholder_like(const Tensor& model) { return placeholder(model.sizes(), model.dtype()); }

/// The library's own way to the elements, which does not expose them. Null for an undefined tensor.
inline std::byte* bytes_of(const Tensor& tensor) { return tensor.defined() ? Storage::of(tensor)->data() : nullptr; }

template <class T>
T* elements(const Tensor& tensor) {
  return reinterpret_cast<T*>(bytes_of(tensor));
}

/// Whether its elements are there, and stay as they are unless the library is told.
inline bool is_constant(const Tensor& tensor) {
  return bytes_of(tensor) != nullptr && !Storage::of(tensor)->is_exposed();
}
inline bool is_known_scalar(const Tensor& tensor) { return tensor.numel() == 1 && is_constant(tensor); }

/// Refuses a placeholder, for a function whose result depends on the values themselves.
void require_values(const Tensor& tensor);

void fill_with_zeros(const Tensor& tensor);

/// Element `index`, of any dtype.
Scalar element_of(const Tensor& tensor, std::int64_t index);

/// Calls `body(T{})` with the element type of a floating dtype.
template <class Body>
decltype(auto) with_floating_type(DType dtype, Body&& body) {
  return dtype == kFloat32 ? body(float{}) : body(double{});
}

/// Calls `body(T{})` with the element type of any dtype. A bool is a uint8 of 0 or 1.
template <class Body>
decltype(auto) with_element_type(DType dtype, Body&& body) {
  if (dtype == kInt64) return body(std::int64_t{});
  if (dtype == kInt32) return body(std::int32_t{});
  if (dtype == kUInt8 || dtype == kBool) return body(std::uint8_t{});
  return with_floating_type(dtype, body);
}

}  // namespace kernlet
