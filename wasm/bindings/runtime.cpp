#include <emscripten/em_macros.h>
#include <kernlet/threads.h>

#include "bind.h"

namespace kernlet::js {
namespace {

using AnyDType = OneOf<kFloat32, kFloat64, kInt64, kInt32, kUInt8>;

Tensor share(const Tensor& tensor) { return tensor; }
Tensor convert(const Tensor& tensor, AnyDType dtype) { return tensor.to(dtype); }
Tensor empty_like(const Tensor& tensor) { return empty(tensor.sizes(), tensor.dtype()); }
void start_threads(std::int64_t count) { set_num_threads(static_cast<int>(count)); }

Reply memory() {
  const MemoryUse use = memory_use();
  return record({{"tensors", use.tensors}, {"bytes", use.bytes}});
}

}  // namespace

/// Ends the share that a `Reply` gave to JavaScript.
extern "C" EMSCRIPTEN_KEEPALIVE void release_tensor(const Tensor* share) { delete share; }

EMSCRIPTEN_BINDINGS(runtime) {
  bind_function("pin", &share);
  bind_function("to", &convert);
  bind_function("write", &empty_like);
  bind_function("memory", &memory);
  bind_function("init", &start_threads);
}

}  // namespace kernlet::js
