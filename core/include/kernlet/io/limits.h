#pragma once

#include <cstdint>

// What `read_torch` and `read_npz` accept. Each limit is checked before any tensor is allocated.
namespace kernlet {

/// How deep dicts, lists and tuples may lie within each other.
inline constexpr std::int64_t kMaxFileNesting = 64;

/// The members of a zip archive; and a checkpoint's tensors, values and containers, counted wherever they appear.
inline constexpr std::int64_t kMaxFileEntries = 1'000'000;

/// The values that a pickle may make or mention. A tensor takes about 30.
inline constexpr std::int64_t kMaxPickleValues = 4'000'000;

/// A checkpoint's dotted keys and metadata together.
inline constexpr std::int64_t kMaxFileTextBytes = 1 << 26;

/// A file's tensors may take, in the types it holds them in, kUnpackedAllowanceBytes more than kMaxUnpackedRatio times
/// its size. The same goes for the members of a zip archive.
inline constexpr std::int64_t kUnpackedAllowanceBytes = 1 << 30;
inline constexpr std::int64_t kMaxUnpackedRatio = 16;

constexpr std::int64_t max_unpacked_bytes(std::int64_t file_bytes) {
  return kUnpackedAllowanceBytes + kMaxUnpackedRatio * file_bytes;
}

}  // namespace kernlet
