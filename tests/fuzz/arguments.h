#pragma once

#include <fuzzer/FuzzedDataProvider.h>
#include <kernlet/kernlet.h>

#include <cstddef>
#include <vector>

namespace kernlet::fuzz {

/// A product that wraps, for sizes made of drawn integers.
inline std::int64_t times(std::int64_t a, std::int64_t b) {
  return static_cast<std::int64_t>(static_cast<std::uint64_t>(a) * static_cast<std::uint64_t>(b));
}

/// Turns a fuzzer's bytes into arguments. Most are small and fit each other, so that calls reach the kernels; now and
/// then one is extreme, or has the wrong shape or type.
class Arguments {
 public:
  Arguments(const std::uint8_t* data, std::size_t size) : bytes_(data, size) {}

  bool flag() { return bytes_.ConsumeBool(); }
  std::size_t below(std::size_t limit) { return bytes_.ConsumeIntegralInRange<std::size_t>(0, limit - 1); }
  bool rarely() { return below(256) >= 240; }
  std::int64_t integer();
  double real();
  Shape shape(std::size_t rank);
  /// A shape that broadcasts to this one.
  Shape broadcast_to(Shape shape);
  DType any_type() { return bytes_.PickValueInArray({kFloat32, kFloat64, kInt64, kInt32, kUInt8}); }
  DType float_type() { return flag() ? kFloat64 : kFloat32; }

  /// Usually has this shape and type. Integers are below `limit`.
  Tensor tensor(Shape shape, DType dtype, std::int64_t limit = 256);
  /// [N, channels, H, W] or [channels, H, W].
  Tensor images(std::int64_t channels, DType dtype);

  /// Each option keeps its default or takes a drawn value. A tensor option is left to the caller.
  template <class Options>
  Options options() {
    Options drawn;
    int index = 0;
    Options::fields([&](const char*, auto member, const char*) {
      if (index++ < Options::kRequired || flag()) draw(drawn.*member);
    });
    return drawn;
  }

  /// Whether every number drawn so far is small, so that a naive reference can take the same arguments.
  bool moderate() const { return moderate_; }

 private:
  template <class T>
  void fill(std::span<T> values, std::int64_t limit);

  void draw(bool& value) { value = flag(); }
  void draw(std::int64_t& value) { value = integer(); }
  void draw(double& value) { value = real(); }
  void draw(Shape& value) { value = shape(below(6)); }
  void draw(std::vector<double>& values) {
    values.resize(below(5));
    for (double& value : values) draw(value);
  }
  void draw(Tensor&) {}
  template <class T>
  void draw(PairOf<T>& pair) {
    for (T& side : pair.values) draw(side);
  }
  template <class T>
  void draw(std::optional<T>& value) {
    if (flag()) return value.reset();
    if constexpr (std::is_default_constructible_v<T>) {
      draw(value.emplace());
    } else {
      draw(value.emplace(0));
    }
  }
  template <auto... Choices>
  void draw(OneOf<Choices...>& value) {
    value = OneOf<Choices...>::kChoices[below(sizeof...(Choices))];
  }

  FuzzedDataProvider bytes_;
  std::vector<std::vector<std::byte>> buffers_;
  bool moderate_ = true;
};

}  // namespace kernlet::fuzz
