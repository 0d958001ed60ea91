// Part of the module that runtime/relaxed_simd.h describes.
#include "kernels/recode_rows.h"

namespace kernlet::kernels::KERNLET_TARGET {

[[clang::export_name("nibbles0"), gnu::flatten]] void by_nibbles(const NibbleTable& table, const RecodeRows& job) {
  look_up_nibbles(table, job);
}

}  // namespace kernlet::kernels::KERNLET_TARGET
