// What JavaScript needs beside the library's operators: its tensors' lifetime, the threads and the memory's use.
#include <emscripten/em_macros.h>
#include <kernlet/threads.h>

#include "base/operator.h"
#include "simd/dispatch.h"
#include "simd/kernels/kernels.h"

namespace kernlet::js {
namespace {

struct Memory {
  std::int64_t tensors = 0;
  std::int64_t bytes = 0;
  std::int64_t peak_bytes = 0;

  static constexpr StructInfo kInfo{};
  static void fields(auto&& field) {
    field("tensors", &Memory::tensors);
    field("bytes", &Memory::bytes);
    field("peak_bytes", &Memory::peak_bytes);
  }
};

Memory memory() { return {memory_use().tensors, memory_use().bytes, peak_memory_bytes()}; }

Tensor share(const Tensor& input) { return input; }

Nothing start_threads(std::int64_t threads) {
  set_num_threads(static_cast<int>(threads));
  return {};
}

constexpr Operator kMemory{{"memory", "", Gives::kOther}, memory};
constexpr Operator kPin{{"pin", "input", Gives::kSame}, share};
constexpr Operator kInit{{"init", "threads", Gives::kOther}, start_threads};
const Registration kRegistration("runtime", {&kMemory, &kPin, &kInit});

}  // namespace

/// Ends the share that a `Reply` gave to JavaScript.
extern "C" EMSCRIPTEN_KEEPALIVE void release_tensor(const Tensor* share) { delete share; }

/// Gives the address at which JavaScript may change the elements, or null if there is no memory. Any other tensor that
/// had the same elements, as a `reshape` does, keeps the old ones.
extern "C" EMSCRIPTEN_KEEPALIVE void* elements_to_write(Tensor* share) {
  try {
    if (Storage::is_shared(*share)) *share = share->clone();
  } catch (const std::exception&) {
    return nullptr;
  }
  Storage::of(*share)->touch();
  return bytes_of(*share);
}

extern "C" EMSCRIPTEN_KEEPALIVE bool kernels_are_exact() { return dispatch<kernels::BuildKernels>().is_exact(); }

}  // namespace kernlet::js
