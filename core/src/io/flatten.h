#pragma once

#include <kernlet/io/torch.h>

#include "io/pickled_array.h"

namespace kernlet::pickle {

struct Flattened {
  /// Its tensors are still undefined.
  Checkpoint checkpoint;
  /// One for each of them.
  std::vector<Array> arrays;
};

/// Gives everything in a checkpoint its dotted key, within the limits for a file of `file_bytes`.
Flattened flatten(const Value& root, std::int64_t file_bytes);

}  // namespace kernlet::pickle
