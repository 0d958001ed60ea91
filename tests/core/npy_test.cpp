// Files from the real NumPy, and the bytes that it writes for what they hold.
#include <fstream>
#include <nlohmann/json.hpp>

#include "support/compare.h"

namespace kernlet::test {
namespace {

std::vector<std::uint8_t> from_base64(const std::string& text) {
  constexpr std::string_view kDigits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  std::vector<std::uint8_t> bytes;
  std::size_t bits = 0;
  for (std::size_t at = 0; at < text.size() && text[at] != '='; ++at) {
    bits = bits << 6U | kDigits.find(text[at]);
    if (at % 4 != 0) bytes.push_back(static_cast<std::uint8_t>(bits >> (6 - 2 * (at % 4))));
  }
  return bytes;
}

TEST(Npy, ReadsAndWritesAsNumPyDoes) {
  const auto cases = nlohmann::json::parse(std::ifstream(KERNLET_GOLDEN_DIR "/../npy/files.json"));
  ASSERT_FALSE(cases.empty());
  for (const auto& entry : cases) {
    SCOPED_TRACE(entry["name"].get<std::string>());
    const std::vector<std::uint8_t> file = from_base64(entry["file"]);
    if (entry.contains("refused")) {
      const std::string dtype = entry["refused"];
      EXPECT_REFUSED(read_npy(file), "read_npy: ", dtype.c_str());
      continue;
    }
    const Tensor array = read_npy(file);
    EXPECT_EQ(name_of(array.dtype()), entry["dtype"].get<std::string>());
    EXPECT_EQ(array.sizes(), entry["shape"].get<Shape>());
    EXPECT_EQ(write_npy(array), from_base64(entry["written"]));
  }
}

TEST(Npy, RefusesAnUndefinedTensor) { EXPECT_REFUSED(write_npy(Tensor()), "write_npy: ", "input"); }

}  // namespace
}  // namespace kernlet::test
