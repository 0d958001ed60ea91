#include <gtest/gtest.h>
#include <kernlet/io/safetensors.h>

#include <bit>
#include <cmath>

#ifdef __SSE2__
#include <xmmintrin.h>
#endif

namespace kernlet::test {
namespace {

/// Has an x86 processor treat subnormal numbers as zero, as a program that is linked with fast math does.
class FlushToZero {
#ifdef __SSE2__
 public:
  FlushToZero() { _mm_setcsr(before_ | 0x8040U); }
  ~FlushToZero() { _mm_setcsr(before_); }

 private:
  unsigned before_ = _mm_getcsr();
#endif
};

TEST(Half, EveryFiniteValueIsExactEvenWithFlushToZero) {
  constexpr int kFinite = 0x7c00;
  const std::string header = R"({"a":{"dtype":"F16","shape":[31744],"data_offsets":[0,63488]}})";
  std::vector<std::uint8_t> file(8);
  file[0] = static_cast<std::uint8_t>(header.size());
  for (const char character : header) file.push_back(static_cast<std::uint8_t>(character));
  for (int bits = 0; bits < kFinite; ++bits) {
    for (const int byte : {bits % 256, bits / 256}) file.push_back(static_cast<std::uint8_t>(byte));
  }

  [[maybe_unused]] const FlushToZero flush;
  const Tensor values = read_safetensors(file).tensors.at("a");
  for (int bits = 0; bits < kFinite; ++bits) {
    const float expected = bits < 1024 ? std::ldexp(static_cast<float>(bits), -24)
                                       : std::ldexp(static_cast<float>(1024 + bits % 1024), bits / 1024 - 25);
    ASSERT_EQ(std::bit_cast<std::uint32_t>(values.const_data_ptr<float>()[bits]),
              std::bit_cast<std::uint32_t>(expected))
        << bits;
  }
}

}  // namespace
}  // namespace kernlet::test
