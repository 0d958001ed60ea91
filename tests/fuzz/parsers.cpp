// The readers of every file format.
#include <algorithm>
#include <array>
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

void read_archive(Bytes file) {
  run_guarded([&] {
    for (const auto& [name, tensor] : read_torch(file).tensors) require_round_trip(tensor);
  });
  run_guarded([&] {
    for (const auto& [name, tensor] : read_npz(file).tensors) require_round_trip(tensor);
  });
}

void append(std::vector<std::uint8_t>& file, const auto& bytes) {
  for (const auto byte : bytes) file.push_back(static_cast<std::uint8_t>(byte));
}

/// Appends numbers of 2 bytes each. Nothing here is large enough to need the upper half of a field of 4.
void append_halves(std::vector<std::uint8_t>& file, std::initializer_list<std::size_t> halves) {
  for (const std::size_t half : halves) append(file, std::array{half, half >> 8});
}

/// A zip archive whose members all hold `content`. Its checksums are 0, which stands for none.
std::vector<std::uint8_t> zipped(std::initializer_list<std::string_view> names, Bytes content) {
  std::vector<std::uint8_t> file, directory;
  const std::size_t size = content.size();
  for (const std::string_view name : names) {
    append_halves(directory, {0x4b50, 0x0201, 20, 20, 0, 0, 0, 0, 0, 0, size, 0, size, 0, name.size()});
    append_halves(directory, {0, 0, 0, 0, 0, 0, file.size(), 0});
    append(directory, name);
    append_halves(file, {0x4b50, 0x0403, 20, 0, 0, 0, 0, 0, 0, size, 0, size, 0, name.size(), 0});
    append(file, name);
    append(file, content);
  }
  const std::size_t start = file.size();
  append(file, directory);
  append_halves(file, {0x4b50, 0x0605, 0, 0, names.size(), names.size(), directory.size(), 0, start, 0, 0});
  return file;
}

/// A file in the legacy format, with `content` from the saved object's pickle on.
std::vector<std::uint8_t> legacy(Bytes content) {
  std::vector<std::uint8_t> file;
  append(file, std::string_view("\x80\x02\x8a\x0a\x6c\xfc\x9c\x46\xf9\x20\x6a\xa8\x50\x19.N.N."));
  append(file, content);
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
  read_archive({data, size});
  read_archive(legacy({data, size}));
  read_archive(zipped({"a/data.pkl", "a/data/0", "a/data/1"}, {data, size}));
  read_archive(zipped({"a.npy"}, framed("\x93NUMPY\1\0"sv, 2, {data, size})));
  return 0;
}
