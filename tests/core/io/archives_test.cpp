// read_torch, read_npz and write_npz, on the files of tests/golden/torch_files.
#include <gtest/gtest.h>
#include <kernlet/io/npy.h>
#include <kernlet/io/npz.h>
#include <kernlet/io/safetensors.h>
#include <kernlet/io/torch.h>

#include <algorithm>
#include <fstream>
#include <nlohmann/json.hpp>

#include "support/compare.h"

namespace kernlet::test {
namespace {

using Bytes = std::vector<std::uint8_t>;
using nlohmann::json;

const std::string kFolder = KERNLET_GOLDEN_DIR "/../torch_files/";

Bytes file_named(const std::string& name) {
  std::ifstream stream(kFolder + "files/" + name, std::ios::binary);
  return {std::istreambuf_iterator<char>(stream), {}};
}

Checkpoint read_as(const std::string& name, std::span<const std::uint8_t> file) {
  return name.ends_with(".npz") ? Checkpoint{read_npz(file).tensors, {}} : read_torch(file);
}

const char* reader_of(const std::string& name) { return name.ends_with(".npz") ? "read_npz: " : "read_torch: "; }

/// As expected.json has them.
json described(const OrderedDict<std::string, Tensor>& tensors) {
  json list = json::array();
  for (const auto& [key, tensor] : tensors) {
    std::string hex;
    for (const std::uint8_t byte : std::span(static_cast<const std::uint8_t*>(tensor.data_ptr()), tensor.nbytes())) {
      for (const int digit : {byte / 16, byte % 16}) hex += "0123456789abcdef"[digit];
    }
    const std::vector<std::int64_t> shape(tensor.sizes().begin(), tensor.sizes().end());
    list.push_back({{"key", key}, {"dtype", name_of(tensor.dtype())}, {"shape", shape}, {"hex", hex}});
  }
  return list;
}

TEST(Archives, HoldWhatPyTorchAndNumPyFindInThem) {
  const json cases = json::parse(std::ifstream(kFolder + "expected.json"));
  ASSERT_FALSE(cases.empty());
  for (const json& entry : cases) {
    const std::string name = entry["file"];
    SCOPED_TRACE(name);
    const Bytes file = file_named(name);
    if (entry.contains("refused")) {
      EXPECT_REFUSED(read_as(name, file), reader_of(name), entry["refused"].get<std::string>());
      continue;
    }
    const Checkpoint contents = read_as(name, file);
    json metadata = json::array();
    for (const auto& [key, value] : contents.metadata) metadata.push_back(json::array({key, value}));
    EXPECT_EQ(json::diff(described(contents.tensors), entry["tensors"]).dump(), "[]");
    EXPECT_EQ(json::diff(metadata, entry["metadata"]).dump(), "[]");
  }
}

TEST(Archives, AreRefusedWhereverTheyAreCut) {
  for (const std::string name : {"cuda-zip.pt", "cuda-legacy.pt", "deflated.npz"}) {
    const Bytes file = file_named(name);
    ASSERT_GT(file.size(), 500U);
    // Anything shorter may not have a whole signature.
    for (std::size_t size = 14; size < file.size(); ++size) {
      ASSERT_TRUE(refuses([&] { read_as(name, {file.data(), size}); }, reader_of(name), {"cut short"}))
          << name << " " << size;
    }
  }
}

TEST(Archives, NeverGiveOtherValuesWhenAByteChanges) {
  for (const std::string name : {"bare-zip.pt", "deflated.pt"}) {
    Bytes file = file_named(name);
    const json original = described(read_torch(file).tensors);
    int refused = 0;
    for (std::uint8_t& byte : file) {
      byte ^= 0x10U;
      try {
        EXPECT_EQ(described(read_torch(file).tensors), original);
      } catch (const Error&) {
        ++refused;
      }
      byte ^= 0x10U;
    }
    EXPECT_GT(refused, 100);
  }
}

TEST(Archives, AreNamedByTheOtherReaders) {
  EXPECT_REFUSED(read_npy(file_named("stored.npz")), "read_npy: ", "open it with read_npz");
  EXPECT_REFUSED(read_safetensors(file_named("bare-zip.pt")), "read_safetensors: ", "open it with read_torch");
  EXPECT_REFUSED(read_safetensors(file_named("bare-legacy.pt")), "read_safetensors: ", "open it with read_torch");
}

TEST(ReadTorch, LimitsThePickle) {
  // After the magic number's pickle, a longer and longer chain of tuples.
  Bytes file = file_named("bare-legacy.pt");
  file.resize(15);
  file.push_back('N');
  file.resize(file.size() + kMaxPickleValues, 0x85);
  EXPECT_REFUSED(read_torch(file), "read_torch: ", "a pickle of at most 4000000 values");
}

TEST(ReadNpz, LimitsTheUnpackedSize) {
  Bytes file = file_named("deflated.npz");
  // The highest byte of the first member's size, in the central directory.
  const auto header = std::ranges::search(file, std::string_view("PK\1\2"));
  ASSERT_FALSE(header.empty());
  header.begin()[27] = 0x7f;
  EXPECT_REFUSED(read_npz(file), "read_npz: ", "unpack to at most");
}

TEST(WriteNpz, KeepsNamesOrderAndValues) {
  for (const std::string name : {"stored.npz", "nothing.npz", "dtypes-zip.pt", "bare-zip.pt"}) {
    const auto tensors = read_as(name, file_named(name)).tensors;
    EXPECT_EQ(described(read_npz(write_npz(tensors)).tensors), described(tensors));
  }
  const std::string long_name(60'000, 'a');
  EXPECT_TRUE(read_npz(write_npz({{long_name, tensor({1.F})}})).tensors.contains(long_name));
}

TEST(WriteNpz, RefusesWhatNumPyCouldNotRead) {
  for (const std::string& name :
       {std::string("/a"), std::string("a\0b", 3), std::string("\xff"), std::string(70'000, 'a')}) {
    EXPECT_REFUSED(write_npz({{name, tensor({1.F})}}), "write_npz: expected a name");
  }
  EXPECT_REFUSED(write_npz({{"a", Tensor()}}), "write_npz: ", "\"a\"");
}

}  // namespace
}  // namespace kernlet::test
