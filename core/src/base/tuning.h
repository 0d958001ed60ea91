#pragma once

#include <cstddef>
#include <cstdint>

// The caches that blocks and tiles are sized for, in bytes. WebAssembly cannot ask for them, so these are sizes that
// most processors reach. Every budget in the operators is a share of one of them.
namespace kernlet {

inline constexpr std::size_t kCacheLine = 64;
inline constexpr std::int64_t kL1Cache = 32 << 10;
inline constexpr std::int64_t kL2Cache = 512 << 10;
/// About as much as a shared last-level cache keeps for one program.
inline constexpr std::int64_t kLastLevelCache = 8 << 20;

// The same in floats.
inline constexpr int kLineFloats = kCacheLine / 4;
inline constexpr std::int64_t kL1Floats = kL1Cache / 4;
inline constexpr std::int64_t kL2Floats = kL2Cache / 4;
inline constexpr std::int64_t kLastLevelFloats = kLastLevelCache / 4;

}  // namespace kernlet
