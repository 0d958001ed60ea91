// Stands for the parent project's code, into which the linker may inline exact.cpp.
#include <cstdio>
#include <cstdlib>
#include <cstring>

float rounded(float value);
bool is_nan(const float* value);
float without_negative_zero(float value);
float third(float value);

static float parsed(const char* text) { return std::strtof(text, nullptr); }

int main() {
  // Fast math forbids this file to handle a NaN, but it may hold one in memory, as a tensor does.
  const auto bits = static_cast<unsigned>(std::strtoul("7fc00000", nullptr, 16));
  float nan = 0;
  std::memcpy(&nan, &bits, sizeof nan);
  std::printf("%g %d %g %.9g\n", rounded(parsed("2.75")), static_cast<int>(is_nan(&nan)),
              without_negative_zero(parsed("-0")), third(parsed("5")));
}
