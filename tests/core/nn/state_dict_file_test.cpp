#include "support/calls.h"

namespace kernlet::test {
namespace {

TEST(StateDictFile, ReadsAStateDict) {
  const std::string_view header = R"({"__metadata__":{"k":"v"},"w":{"dtype":"BF16","shape":[1],"data_offsets":[0,2]}})";
  std::vector<std::uint8_t> file{static_cast<std::uint8_t>(header.size()), 0, 0, 0, 0, 0, 0, 0};
  for (const char letter : std::string(header) + "\xc0\x3f") file.push_back(static_cast<std::uint8_t>(letter));
  const auto [tensors, metadata] = read_safetensors(file);
  EXPECT_TRUE(identical(tensors.at("w"), tensor({1.5F})));
  EXPECT_EQ(metadata.at("k"), "v");
  file.pop_back();
  EXPECT_REFUSED(read_safetensors(file), "read_safetensors", "cut short");
}

}  // namespace
}  // namespace kernlet::test
