#include "ops/elementwise/chain.h"

#include <cmath>

#include "base/arithmetic.h"
#include "base/parallel.h"
#include "ops/tensor/convert.h"

namespace kernlet::elementwise {
namespace {

constexpr std::int64_t kBlock = kL1Floats / 16;
/// For shorter stretches, spreading an input's values out is quicker than starting every formula anew.
constexpr std::int64_t kShortestPeriod = 48;

}  // namespace

Chain::Operand Chain::operand_of(const TensorOrScalar& given) {
  if (given.is_scalar || is_known_scalar(given.tensor)) {
    Operand number{Operand::Kind::kNumber, 0, {}};
    store_scalar(given.is_scalar ? given.scalar : element_of(given.tensor, 0), number.number.data(), kFloat32);
    number.number.fill(number.number[0]);
    return number;
  }
  const Storage* const storage = Storage::of(given.tensor);
  if (storage == own_) return {Operand::Kind::kOwn, 0, {}};
  for (std::size_t index = 0; index < links_.size(); ++index) {
    if (links_[index].result == storage) return {Operand::Kind::kLink, index, {}};
  }
  const Broadcast order(given.tensor.sizes(), shape_);
  if (order.repeats() >= kShortestPeriod && (period_ == 0 || order.repeats() < period_)) period_ = order.repeats();
  inputs_.push_back({given.tensor, order});
  return {Operand::Kind::kInput, inputs_.size() - 1, {}};
}

void Chain::add(const Expression& expression, const Tensor& result) {
  Link link{expression.formula, expression.arity, {}, Storage::of(result)};
  for (std::size_t k = 0; k < expression.arity; ++k) link.operands[k] = operand_of(expression.operands[k]);
  links_.push_back(link);
}

std::vector<Tensor> Chain::inputs() const {
  std::vector<Tensor> tensors;
  tensors.reserve(inputs_.size());
  for (const Input& input : inputs_) tensors.push_back(input.tensor);
  return tensors;
}

std::optional<std::pair<float, float>> Chain::bounds() const {
  const Link& link = links_[0];
  if (links_.size() > 1 || !inputs_.empty() || link.operands[0].kind != Operand::Kind::kOwn) return {};
  if (link.formula == Formula::relu) return {{0.0F, INFINITY}};
  if (link.formula == Formula::relu6) return {{0.0F, 6.0F}};
  const auto& [own, low, high] = link.operands;
  if (link.formula != Formula::clamp || low.kind != Operand::Kind::kNumber || high.kind != low.kind) return {};
  return {{low.number[0], high.number[0]}};
}

void Chain::apply(const Tensor& output, std::int64_t first, std::int64_t count) const {
  alignas(kCacheLine) float results[kMostLinks][kBlock];
  alignas(kCacheLine) float spare[3][kBlock];
  // One formula of whole tensors and numbers needs no scratch, and so no blocks.
  const std::int64_t most = links_.size() == 1 && inputs_.empty() ? count : kBlock;
  for (std::int64_t length = 0; count > 0; first += length, count -= length) {
    length = std::min({count, most, period_ > 0 ? period_ - first % period_ : count});
    float* const own = elements<float>(output) + first;
    for (std::size_t index = 0; index < links_.size(); ++index) {
      const Link& link = links_[index];
      Block block{{}, {-1, -1, -1}, index + 1 < links_.size() ? results[index] : own, offset(length)};
      for (std::size_t k = 0; k < link.arity; ++k) {
        const Operand& operand = link.operands[k];
        if (operand.kind == Operand::Kind::kNumber) {
          block.operands[k] = operand.number.data();
          block.masks[k] = 0;
        } else if (operand.kind != Operand::Kind::kInput) {
          block.operands[k] = operand.kind == Operand::Kind::kOwn ? own : results[operand.index];
        } else if (const auto& [tensor, order] = inputs_[operand.index]; order.repeats_over(first, length)) {
          std::fill_n(spare[k], Block::kWidth, elements<float>(tensor)[order.source_of(first)]);
          block.operands[k] = spare[k];
          block.masks[k] = 0;
        } else {
          block.operands[k] = order.read(elements<float>(tensor), first, length, spare[k]);
        }
      }
      elementwise::apply(link.formula, block);
    }
  }
}

void Chain::evaluate(const Tensor& output) const {
  parallel_blocks(output.numel(), 8 * kBlock, 0.15 * static_cast<double>(links_.size()),
                  [&](std::int64_t first, std::int64_t count) { apply(output, first, count); });
}

}  // namespace kernlet::elementwise
