#include "ops/norm/kernels/kernels.h"
#include "simd/intrinsics.h"

namespace kernlet::kernels::KERNLET_TARGET {
namespace {

void normalise(const NormRow<float>& job) {
  const NormRow<float> row = job;
  const auto normalised = [&](ptrdiff_t i, const auto& read) {
    Floats values = multiply_add(read(row.input + i) - Floats(row.centre), Floats(row.scale), Floats(row.shift));
    if (row.weight != nullptr) values *= read(row.weight + i);
    return row.bias != nullptr ? values + read(row.bias + i) : values;
  };
  if (row.count < kLanes) {
    store_first(row.output, normalised(0, [&](const float* source) { return load_first(source, row.count); }),
                row.count);
    return;
  }
  for_each_vector(row.count, [&](ptrdiff_t i) {
    store(row.output + i, normalised(i, [](const float* source) { return load(source); }));
  });
}

}  // namespace
}  // namespace kernlet::kernels::KERNLET_TARGET

KERNLET_EXPORT_KERNELS(NormKernels, own::normalise);
