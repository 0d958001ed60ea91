#pragma once

#include <kernlet/io/limits.h>
#include <kernlet/ordered_dict.h>
#include <kernlet/tensor.h>

namespace kernlet {

struct Npz {
  /// In the file's order.
  OrderedDict<std::string, Tensor> tensors;
};

/// Reads what `np.savez` and `np.savez_compressed` write, each array as `read_npy` does.
Npz read_npz(std::span<const std::uint8_t> bytes);

/// The bytes of an uncompressed .npz file that `np.load` reads.
std::vector<std::uint8_t> write_npz(const OrderedDict<std::string, Tensor>& tensors);

}  // namespace kernlet
