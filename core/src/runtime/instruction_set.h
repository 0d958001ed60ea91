#pragma once

#include <string_view>
#include <vector>

#include "kernels/table.h"

namespace kernlet::runtime {

/// The kernels in use: the best that this CPU runs, unless a test chose others.
const kernels::Table& kernel_table();

/// The names ("sse2", "avx2", "avx512", "neon", "simd128") of the kernels that this CPU runs, best last.
std::vector<std::string_view> supported_instruction_sets();

/// For tests and benchmarks. `name` is one of `supported_instruction_sets()`.
void use_instruction_set(std::string_view name);

}  // namespace kernlet::runtime
