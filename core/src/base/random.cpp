#include "base/random.h"

#include <atomic>

#ifdef __EMSCRIPTEN__
#include <emscripten.h>
#else
#include <random>
#endif

namespace kernlet {
namespace {

std::uint64_t entropy() {
#ifdef __EMSCRIPTEN__
  // Math.random, which engines seed from the system. A Cloudflare Worker may not call `crypto` while it starts.
  const auto draw = [] { return static_cast<std::uint64_t>(emscripten_random() * 0x1p24F); };
  return draw() << 40 ^ draw() << 20 ^ draw();
#else
  std::random_device device;
  return std::uint64_t{device()} << 32 ^ device();
#endif
}

std::atomic<std::uint64_t>& global_state() {
  static std::atomic<std::uint64_t> state = entropy();
  return state;
}

}  // namespace

Random::Random(std::optional<std::int64_t> seed)
    : state_(seed ? static_cast<std::uint64_t>(*seed) : mix(global_state() += kStep)) {}

void Random::seed_all(std::uint64_t seed) { global_state() = seed; }

}  // namespace kernlet
