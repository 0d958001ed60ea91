#pragma once

#include <cstdint>

// Each file in a `kernels/` folder is compiled once for each instruction set, into a namespace of that name. Kernels
// take plain structs, and neither allocate nor throw. They may use no standard container and no shared inline function:
// the linker could keep its AVX2 body for every caller.
namespace kernlet {

/// The baseline is SSE2, NEON or, in each WebAssembly binary, the only build there is.
enum class Build : std::uint8_t { kBaseline, kAvx2, kAvx512 };

/// A family's table of kernels. Each build of its `kernels/` folder defines one, with KERNLET_EXPORT_KERNELS.
template <class Kernels, Build Level>
const Kernels& kernels_of();

}  // namespace kernlet

// NOLINTBEGIN(bugprone-macro-parentheses): a type cannot be put in parentheses.
#define KERNLET_EXPORT_KERNELS(Kernels, ...)                                                                         \
  template <>                                                                                                        \
  const kernlet::kernels::Kernels& kernlet::kernels_of<kernlet::kernels::Kernels, kernlet::Build::KERNLET_BUILD>() { \
    namespace own = kernels::KERNLET_TARGET;                                                                         \
    static constexpr kernels::Kernels kTable{__VA_ARGS__};                                                           \
    return kTable;                                                                                                   \
  }                                                                                                                  \
  static_assert(true)
// NOLINTEND(bugprone-macro-parentheses)
