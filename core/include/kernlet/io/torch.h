#pragma once

#include <kernlet/io/limits.h>
#include <kernlet/ordered_dict.h>
#include <kernlet/tensor.h>

namespace kernlet {

/// Both are in the file's order, under dotted keys: `{"model": {"fc.bias": b}, "lr": [0.1]}` has "model.fc.bias" and
/// "lr.0". What was saved with no dict or list around it has the key "".
struct Checkpoint {
  /// Tensors, Parameters and NumPy arrays, each with elements of its own. Types are widened as by `read_safetensors`.
  OrderedDict<std::string, Tensor> tensors;
  /// Numbers, bools, None and strings, as Python prints them. Anything else is "<skipped: what it is>".
  OrderedDict<std::string, std::string> metadata;
};

/// Reads what `torch.save` writes, in the zip or the legacy format. Nothing in the file is run.
Checkpoint read_torch(std::span<const std::uint8_t> bytes);

}  // namespace kernlet
