#pragma once

#include "base/broadcast.h"
#include "ops/elementwise/expression.h"

namespace kernlet::elementwise {

/// Several float32 formulas in one pass over memory. They take turns on each block while it is in the first-level
/// cache, with the kernels of the functions themselves, so every element has the bits that it would have unfused.
class Chain {
 public:
  static constexpr std::size_t kMostLinks = 16;

  /// With `own`, the output starts with that tensor's values, and the chain changes them in place.
  explicit Chain(Shape shape, const Storage* own = nullptr) : shape_(std::move(shape)), own_(own) {}

  /// Adds the formula that gives `result`, which later ones may take. The last one gives the output.
  void add(const Expression& expression, const Tensor& result);

  /// The tensors that come from outside.
  std::vector<Tensor> inputs() const;

  /// If all that it does is to clamp its own values between two numbers.
  std::optional<std::pair<float, float>> bounds() const;

  /// Computes the elements [first, first + count) of `output`.
  void apply(const Tensor& output, std::int64_t first, std::int64_t count) const;
  void evaluate(const Tensor& output) const;

 private:
  using Block = kernels::ElementwiseBlock<float>;

  struct Operand {
    enum class Kind : std::uint8_t { kOwn, kLink, kInput, kNumber };

    Kind kind;
    /// Of the link or the input.
    std::size_t index;
    std::array<float, Block::kWidth> number;
  };
  struct Link {
    Formula formula;
    std::size_t arity;
    std::array<Operand, 3> operands;
    const Storage* result;
  };
  struct Input {
    Tensor tensor;
    Broadcast order;
  };

  Operand operand_of(const TensorOrScalar& given);

  Shape shape_;
  const Storage* own_;
  std::vector<Link> links_;
  std::vector<Input> inputs_;
  /// If it is not 0, blocks end at its multiples, where an input such as a channel's scale changes.
  std::int64_t period_ = 0;
};

}  // namespace kernlet::elementwise
