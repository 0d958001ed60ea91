#include "runtime/instruction_set.h"

#include <atomic>

#include "runtime/call.h"

namespace kernlet::runtime {
namespace {

#ifdef KERNLET_HAS_AVX512
/// Only the convolution's sums gain enough from wider vectors to have loops of their own.
const kernels::Table* avx512_table() {
  static const kernels::ConvolutionKernels convolution = [] {
    kernels::ConvolutionKernels wider = *kernels::avx2::kTable.convolution;
    wider.multiply = kernels::avx512::multiply;
    wider.multiply_into = kernels::avx512::multiply_into;
    return wider;
  }();
  static const kernels::Table table = [] {
    kernels::Table wider = kernels::avx2::kTable;
    wider.name = "avx512";
    wider.convolution = &convolution;
    return wider;
  }();
  return &table;
}
#endif

std::vector<const kernels::Table*> supported_tables() {
#if defined(KERNLET_HAS_SIMD128)
  return {&kernels::simd128::kTable};
#elif defined(KERNLET_HAS_NEON)
  return {&kernels::neon::kTable};
#else
  __builtin_cpu_init();
  std::vector tables{&kernels::sse2::kTable};
  if (!__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("fma")) return tables;
  tables.push_back(&kernels::avx2::kTable);
  if (__builtin_cpu_supports("avx512f")) tables.push_back(avx512_table());
  return tables;
#endif
}

std::atomic<const kernels::Table*>& current_table() {
  static std::atomic<const kernels::Table*> table = supported_tables().back();
  return table;
}

}  // namespace

const kernels::Table& kernel_table() { return *current_table().load(std::memory_order_relaxed); }

std::vector<std::string_view> supported_instruction_sets() {
  std::vector<std::string_view> names;
  for (const kernels::Table* table : supported_tables()) names.emplace_back(table->name);
  return names;
}

void use_instruction_set(std::string_view name) {
  for (const kernels::Table* table : supported_tables()) {
    if (table->name == name) {
      current_table().store(table);
      return;
    }
  }
  Call("use_instruction_set").refuse("this CPU does not run ", name);
}

}  // namespace kernlet::runtime
