#include "host.h"

#include <emscripten/em_js.h>

// Addresses from 2 GiB on arrive as negative numbers, hence the shifts.
// clang-format off
EM_JS(int, host_kind, (int id), { return Module.host.kind(id); })
EM_JS(double, host_number, (int id), { return Module.host.number(id); })
EM_JS(std::uint32_t, host_size, (int id), { return Module.host.size(id); })
EM_JS(int, host_member, (int id, std::uint32_t index), { return Module.host.member(id, index); })
EM_JS(int, host_key, (int id, std::uint32_t index), { return Module.host.key(id, index); })
EM_JS(bool, host_equals, (int id, const char* ascii, std::uint32_t length), {
  return Module.host.equals(id, ascii >>> 0, length);
})
EM_JS(bool, host_copy_elements, (int id, void* target), { return Module.host.copyElements(id, target >>> 0); })
EM_JS(std::uint32_t, host_encode, (int id, char* target, std::uint32_t capacity), {
  return Module.host.encode(id, target >>> 0, capacity);
})
EM_JS(int, host_describe, (int id), { return Module.host.describe(id); })
EM_JS(int, host_unknown_option, (int key_id, const char* known, std::uint32_t length), {
  return Module.host.unknownOption(key_id, known >>> 0, length);
})
EM_JS(emscripten::EM_VAL, host_text, (const char* text, std::uint32_t length), {
  return Emval.toHandle(Module.host.text(text >>> 0, length));
})
EM_JS(emscripten::EM_VAL, host_refusal, (const char* reason, std::uint32_t length), {
  return Emval.toHandle(Module.host.refusal(reason >>> 0, length));
})
EM_JS(emscripten::EM_VAL, host_adopt,
      (const void* handle, const void* elements, int dtype, const std::int64_t* sizes, std::uint32_t rank), {
  return Emval.toHandle(Module.host.adopt(handle >>> 0, elements >>> 0, dtype, sizes >>> 0, rank));
})
// clang-format on
