#include <kernlet/npy.h>

#include "bind.h"

namespace kernlet::js {

EMSCRIPTEN_BINDINGS(npy) {
  bind_function("readNpy", +[](const Tensor& bytes) { return read_npy(bytes.data<std::uint8_t>()); });
  bind_function(
      "writeNpy", +[](const Tensor& input) {
        const std::vector<std::uint8_t> bytes = write_npy(input);
        return tensor(bytes, {std::ssize(bytes)});
      });
}

}  // namespace kernlet::js
