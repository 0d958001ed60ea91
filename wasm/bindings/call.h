#pragma once

#include "reader.h"
#include "reply.h"

namespace kernlet::js {

/// A call from JavaScript whose arguments have been read, but for the elements of its plain tensors.
struct Call {
  const AnyOperator& op;
  const Arguments& arguments;
  /// Without `out`.
  std::span<const PlainOperand> inputs;
  /// Null unless the `out` option is a plain tensor.
  const PlainOperand* out;
};

/// Makes a large call on plain tensors a part at a time, if the operator treats their images or rows one by one. A
/// part stays in the cache from its copy in to its copy out, and the heap need not grow to hold the whole.
std::optional<Reply> call_in_parts(const Call& call);

}  // namespace kernlet::js
