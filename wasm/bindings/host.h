#pragma once

#include <emscripten/em_macros.h>
#include <emscripten/val.h>

#include <cstdint>

// What C++ asks of JavaScript: wasm/src/host.ts answers and documents each. They are plain imports, since calls through
// `emscripten::val` are too slow for small tensors. An `id` names a value that JavaScript has offered to this call.
extern "C" {

EM_IMPORT(host_kind) int host_kind(int id);
EM_IMPORT(host_number) double host_number(int id);
EM_IMPORT(host_size) std::uint32_t host_size(int id);
EM_IMPORT(host_member) int host_member(int id, std::uint32_t index);
EM_IMPORT(host_key) int host_key(int id, std::uint32_t index);
EM_IMPORT(host_equals) bool host_equals(int id, const char* ascii, std::uint32_t length);
EM_IMPORT(host_copy_elements) bool host_copy_elements(int id, void* target);
EM_IMPORT(host_encode) std::uint32_t host_encode(int id, char* target, std::uint32_t capacity);
EM_IMPORT(host_describe) int host_describe(int id);
EM_IMPORT(host_unknown_option) int host_unknown_option(int key_id, const char* known, std::uint32_t length);

EM_IMPORT(host_text) emscripten::EM_VAL host_text(const char* text, std::uint32_t length);
EM_IMPORT(host_refusal) emscripten::EM_VAL host_refusal(const char* reason, std::uint32_t length);
// clang-format off
EM_IMPORT(host_adopt) emscripten::EM_VAL host_adopt(const void* handle, const void* elements, int dtype,
                                                    const std::int64_t* sizes, std::uint32_t rank);
// clang-format on
}
