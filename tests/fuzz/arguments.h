#pragma once

#include <fuzzer/FuzzedDataProvider.h>

#include <random>

#include "base/operator.h"

namespace kernlet::fuzz {

/// Turns a fuzzer's bytes into values of any described type. Most are small and resemble the call's other tensors, so
/// that calls reach the kernels; now and then one is extreme.
class Source {
 public:
  Source(const std::uint8_t* data, std::size_t size);

  /// Once the bytes are used up, they go on as the seed of a generator.
  std::size_t below(std::size_t limit);
  bool flag() { return below(2) == 1; }

  /// Whether every number drawn since this was last asked is small, so that rounding cannot change a result much.
  bool was_moderate() { return std::exchange(is_moderate_, true); }

  /// A value whose tensors resemble `model`, if that is defined.
  Object object(const Type* type, const Tensor& model);
  /// Has just this shape and type.
  Tensor tensor(const Shape& shape, DType dtype);

 private:
  bool rarely() { return below(256) >= 250; }
  std::int64_t integer();
  std::int64_t side();
  double real();
  Shape related_shape();
  template <class T>
  void fill(std::span<T> values);

  void draw(Slot slot);
  void set(bool& value) { value = flag(); }
  void set(std::int64_t& value) { value = integer(); }
  void set(std::optional<std::int64_t>& value) { value = below(4) == 0 ? std::nullopt : std::optional(integer()); }
  void set(float& value) { value = static_cast<float>(real()); }
  void set(double& value) { value = real(); }
  void set(std::string& value) { value.assign(below(3), 'a'); }
  void set(Scalar& value);
  void set(Tensor& value);
  void set(TensorOrScalar& value);
  void set(Shape& value);
  void set(Integers& value);
  template <class T>
  void set(PairOf<T>& pair);
  void set(ConvPadding& value);
  void set(Only& value);
  void set(const Choice& choice) { choice.choose(below(choice.type.count)); }
  void set(const List& list);
  void set(const Record& record);

  FuzzedDataProvider bytes_;
  std::minstd_rand more_bytes_;
  std::vector<std::vector<std::byte>> buffers_;
  /// The call's first tensor, and the length of its first list.
  Tensor model_;
  std::optional<std::size_t> list_size_;
  bool is_moderate_ = true;
};

}  // namespace kernlet::fuzz
