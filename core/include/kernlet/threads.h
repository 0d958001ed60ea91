#pragma once

namespace kernlet {

inline constexpr int kMaxThreads = 256;

/// How many threads one call may use, the caller's included. The default is 1.
/// Results are bit-identical for any count.
void set_num_threads(int count);
int get_num_threads() noexcept;

}  // namespace kernlet
