// What depends on how the library is linked: its kernels, its threads and its exceptions.
#include <kernlet/kernlet.h>

#include <algorithm>
#include <cstdio>
#include <vector>

int main() {
  namespace F = kernlet::nn::functional;
  kernlet::set_num_threads(2);
  const std::vector<float> ones(16 * 64 * 64, 1.f);
  const auto input = kernlet::from_blob(ones.data(), {1, 16, 64, 64});
  const auto weight = kernlet::from_blob(ones.data(), {16, 16, 2, 2});
  const auto output = F::conv_transpose2d(input, weight, F::ConvTranspose2dFuncOptions().stride(2));
  const auto values = output.data<float>();
  std::printf("%td sixteens\n", std::count(values.begin(), values.end(), 16.f));
  try {
    F::grid_sample(input, input);
  } catch (const kernlet::Error&) {
    std::puts("refused");
  }
}
