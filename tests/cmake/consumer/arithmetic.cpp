// Results that fast math would change. This file is built with it, so it makes and prints values and does no more.
#include <kernlet/kernlet.h>

#include <cmath>
#include <cstdint>
#include <cstdio>

// Gives the program copies of these that fast math has reduced to constants, which the linker would prefer to
// Kernlet's.
bool is_number(double wide, float narrow) {
  return !std::isnan(wide) && !std::isnan(narrow) && std::isfinite(wide) && std::isfinite(narrow);
}

int main() {
  std::printf("exp(1) %.5f\n", kernlet::exp(kernlet::tensor({1.f})).item<double>());
  // 1, NaN and 2.
  std::uint32_t bits[] = {0x3f800000, 0x7fc00000, 0x40000000};
  const auto values = kernlet::from_blob(static_cast<void*>(bits), {3});
  std::printf("argmax %d\n", kernlet::argmax(values).item<int>());
  std::printf("allclose %d %d\n", kernlet::allclose(values, values), kernlet::allclose(values, values, 0, 0, true));
}
