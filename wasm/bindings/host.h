#pragma once

#include <cstdint>

// What C++ asks of JavaScript: wasm/src/call/host.ts answers and documents each. They are plain imports, since
// `emscripten::val` is too slow for small tensors. An `id` names a value of the running call.
extern "C" {

int host_kind(int id);
double host_number(int id);
std::int64_t host_big_integer(int id);
std::uint32_t host_size(int id);
int host_member(int id, std::uint32_t index);
int host_key(int id, std::uint32_t index);
bool host_equals(int id, const char* literal, std::uint32_t length);
std::uint32_t host_encode(int id, char* target, std::uint32_t capacity);
int host_describe(int id);
int host_unknown_option(int key_id, const char* known, std::uint32_t length);

void host_copy_in(int id, double first, double count, void* target);
void host_copy_out(int id, double first, double count, const void* source);
bool host_overlap(int id, int other_id);

int host_make(int kind, double number);
int host_text(const char* text, std::uint32_t length);
int host_literal(const char* text, std::uint32_t length);
int host_plain(const void* elements, int dtype, const std::int64_t* sizes, std::uint32_t rank);
int host_adopt(const void* handle, const void* elements, int dtype, const std::int64_t* sizes, std::uint32_t rank);
int host_out();
void host_set(int id, int key_id, int member_id);
void host_reply(int id);
void host_refuse(const char* reason, std::uint32_t length);
}
