#include "kernels/recode.h"

#include "kernels/recode_rows.h"
#include "runtime/relaxed_simd.h"

namespace kernlet::kernels::KERNLET_TARGET {
namespace {

[[maybe_unused]] void by_nibbles(const NibbleTable& table, const RecodeRows& job) {
  runtime::relaxed_simd_or<look_up_nibbles>("nibbles")(table, job);
}

[[maybe_unused]] void by_line(const LineTable& table, const RecodeRows& job) {
  const Floats slope(table.slope);
  const Floats intercept(table.intercept);
  recode_rows(job, [&](Bytes codes) {
    Ints result(0);
    KERNLET_UNROLL
    for (int shift = 0; shift < 32; shift += 8) {
      const Ints code = (xsimd::bitwise_cast<std::int32_t>(codes) >> shift) & Ints(255);
      result |= xsimd::to_int(xsimd::to_float(code) * slope + intercept) << shift;
    }
    return xsimd::bitwise_cast<std::uint8_t>(result);
  });
}

}  // namespace

extern const RecodeKernels kRecode{
    .by_nibbles = kHasLookUp ? by_nibbles : nullptr,
    .by_line = kHasLookUp ? nullptr : by_line,
};

}  // namespace kernlet::kernels::KERNLET_TARGET
