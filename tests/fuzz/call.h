#pragma once

#include "arguments.h"

namespace kernlet::fuzz {

using Tensors = std::vector<Tensor>;

Tensors tensors_in(Slot slot);

/// An operator's arguments, and what its check says of them.
struct Call {
  std::vector<const void*> list() const;

  std::vector<Object> arguments;
  /// For each argument, whether all its numbers are small.
  std::vector<bool> is_moderate;
  /// The result's tensors as the operator describes them, unless it refuses.
  std::optional<Tensors> results;
};

/// Looks for a call that `op` accepts. If it gives gradients, `forward` is the operator that they are of.
Call draw_call(Source& source, const AnyOperator& op, const AnyOperator* forward);

}  // namespace kernlet::fuzz
