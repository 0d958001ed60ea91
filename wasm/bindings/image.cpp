#include <kernlet/image.h>

#include "bind.h"

namespace kernlet::js {

EMSCRIPTEN_BINDINGS(image) {
  bind_options<FromImageDataOptions>("FromImageDataOptions");
  bind_options<ToImageDataOptions>("ToImageDataOptions");
  bind_function("fromImageData", &from_image_data);
  bind_function("toImageData", &to_image_data);
}

}  // namespace kernlet::js
