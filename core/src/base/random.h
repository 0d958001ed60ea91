#pragma once

#include <cstdint>
#include <optional>

namespace kernlet {

/// SplitMix64: the same stream on every platform, which the standard distributions do not give.
class Random {
 public:
  /// Without a seed, it takes one from the global generator, which starts from the system's entropy.
  explicit Random(std::optional<std::int64_t> seed);

  /// Uniform in [0, 1).
  double uniform() { return static_cast<double>(mix(state_ += kStep) >> 11) * 0x1p-53; }

  /// Restarts the global generator.
  static void seed_all(std::uint64_t seed);

 private:
  static constexpr std::uint64_t kStep = 0x9e3779b97f4a7c15;

  static std::uint64_t mix(std::uint64_t bits) {
    bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9;
    bits = (bits ^ (bits >> 27)) * 0x94d049bb133111eb;
    return bits ^ (bits >> 31);
  }

  std::uint64_t state_;
};

}  // namespace kernlet
