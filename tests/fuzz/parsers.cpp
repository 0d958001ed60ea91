// The .npy and .safetensors readers.
#include <algorithm>
#include <cstring>
#include <string_view>

#include "harness.h"

namespace kernlet::fuzz {
namespace {

using Bytes = std::span<const std::uint8_t>;

/// Whatever a reader accepts must survive being written and read again.
void require_round_trip(const Tensor& original) {
  const Tensor copy = read_npy(write_npy(original));
  if (copy.sizes() != original.sizes() || copy.dtype() != original.dtype() ||
      std::memcmp(copy.data_ptr(), original.data_ptr(), copy.nbytes()) != 0) {
    fail("a tensor changed on its way through a .npy file");
  }
}

void read_both_ways(Bytes file) {
  run_guarded([&] { require_round_trip(read_npy(file)); });
  run_guarded([&] {
    for (const auto& [name, tensor] : read_safetensors(file).tensors) require_round_trip(tensor);
  });
}

/// A file whose header, the text up to the last brace, has the right length before it. Mutations rarely manage that.
std::vector<std::uint8_t> framed(std::string_view magic, std::size_t length_bytes, Bytes content) {
  const auto length = static_cast<std::uint64_t>(content.rend() - std::find(content.rbegin(), content.rend(), '}'));
  std::vector<std::uint8_t> file(magic.size() + length_bytes + content.size());
  auto end = std::copy(magic.begin(), magic.end(), file.begin());
  for (std::size_t i = 0; i < length_bytes; ++i) *end++ = static_cast<std::uint8_t>(length >> 8 * i);
  std::copy(content.begin(), content.end(), end);
  return file;
}

}  // namespace
}  // namespace kernlet::fuzz

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace kernlet::fuzz;
  using namespace std::string_view_literals;
  read_both_ways({data, size});
  read_both_ways(framed("\x93NUMPY\1\0"sv, 2, {data, size}));
  read_both_ways(framed("", 8, {data, size}));
  return 0;
}
