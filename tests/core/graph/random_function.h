#pragma once

#include "support/calls.h"

namespace kernlet::test {

/// A seeded function of one image, made of the calls that a graph fuses or lays out in its own way.
class RandomFunction {
 public:
  /// If `is_finite` is false, NaN and infinities are among the weights.
  RandomFunction(std::uint64_t seed, const Shape& shape, bool is_finite);

  Tensors operator()(const Tensor& input) const;

 private:
  /// Is given every value so far.
  using Step = std::function<Tensor(const Tensors&)>;

  Tensor weight(const Shape& shape);
  /// Mostly the last, so that chains form.
  std::size_t any_value();
  /// One with the same shape as value `model`, but for dimension `free_dim`.
  std::size_t value_like(std::size_t model, std::optional<std::size_t> free_dim = {});

  void add(const Step& step);
  void add_elementwise(std::size_t at);
  void add_convolution(std::size_t at);
  void add_pad(std::size_t at);
  void add_cat(std::size_t at);
  void add_sampling(std::size_t at);

  Random random_;
  bool is_finite_;
  /// Of a trial run.
  Tensors values_;
  std::vector<Step> steps_;
  std::vector<std::size_t> outputs_;
};

}  // namespace kernlet::test
