#pragma once

#include <kernlet/options.h>

namespace kernlet::reduce {

inline constexpr const char* kKeepdimHelp = "Leaves a size of 1 in place of each reduced dimension.";

/// libtorch's last argument, as JavaScript gives it.
struct KeepdimOptions {
  bool keepdim = false;

  static constexpr StructInfo kInfo{.positional = 1};
  static void fields(auto&& field) { field("keepdim", &KeepdimOptions::keepdim, kKeepdimHelp); }
};

}  // namespace kernlet::reduce
