#include "io/file_kind.h"

#include "base/checks.h"

namespace kernlet {
namespace {

bool has_at(std::string_view file, std::size_t offset, std::string_view signature) {
  return file.size() >= offset && file.substr(offset).starts_with(signature);
}

bool is_web_page(std::string_view file) {
  // Blank lines or a byte order mark may come before the first tag.
  const std::size_t start = file.substr(0, 1024).find_first_not_of(" \t\r\n\xef\xbb\xbf");
  return start != std::string_view::npos && file[start] == '<';
}

/// By the name of the first member, so that the readers of other formats need no zip library.
const char* describe_zip(std::string_view file) {
  constexpr std::size_t kNameSizeAt = 26, kNameAt = 30;
  const std::string_view name =
      file.size() < kNameAt ? "" : file.substr(kNameAt, little_endian(file.substr(kNameSizeAt, 2)));
  if (name.ends_with(".npy")) return "a zip archive from np.savez; open it with read_npz";
  // A TorchScript archive starts with data/0, and read_torch says what to do with one.
  if (name.ends_with("/data.pkl") || name.ends_with("/version") || name.ends_with("/data/0"))
    return "a zip archive from torch.save; open it with read_torch";
  return "a zip archive of something else; unpack it and open the file inside";
}

const char* describe(std::string_view file) {
  using namespace std::string_view_literals;
  if (is_zip(file)) return describe_zip(file);
  if (is_legacy_torch(file)) return "a file from torch.save; open it with read_torch";
  if (file.starts_with("\x93NUMPY")) return "a .npy file; open it with read_npy";
  if (has_at(file, 4, "\0\0\0\0{"sv)) return "a safetensors file; open it with read_safetensors";
  if (file.starts_with("version https://git-lfs")) return "a Git LFS pointer; fetch the file itself";
  if (is_web_page(file)) return "what looks like a web page; check the address";
  if (file.starts_with("\x1f\x8b")) return "a gzip file; unpack it first";
  if (has_at(file, 257, "ustar")) {
    return "a tar archive; unpack it, or if an early PyTorch wrote it, load it with torch.load and save it again";
  }
  if (file.size() > 1 && file[0] == '\x80' && file[1] >= 2 && file[1] <= 5) {
    return "a plain pickle; load it in Python and save it with torch.save";
  }
  return nullptr;
}

}  // namespace

std::string_view take(std::string_view& rest, std::uint64_t count, const char* part) {
  require(count <= rest.size(), "the file is cut short: expected ", std::min<std::uint64_t>(count, INT64_MAX),
          " bytes of ", part, ", got ", rest.size());
  const std::string_view taken = rest.substr(0, static_cast<std::size_t>(count));
  rest.remove_prefix(taken.size());
  return taken;
}

std::uint64_t little_endian(std::string_view bytes) {
  std::uint64_t value = 0;
  for (std::size_t at = bytes.size(); at-- > 0;) value = value << 8 | static_cast<std::uint8_t>(bytes[at]);
  return value;
}

bool is_of_another_kind_than_onnx(std::string_view file) { return describe(file) != nullptr; }

// The second is how an archive with no members starts.
bool is_zip(std::string_view file) { return file.starts_with("PK\3\4") || file.starts_with("PK\5\6"); }

bool is_legacy_torch(std::string_view file) {
  // PyTorch's magic number, pickled. From protocol 4 on, the length of a frame comes before it.
  constexpr std::string_view kMagic = "\x8a\x0a\x6c\xfc\x9c\x46\xf9\x20\x6a\xa8\x50\x19";
  return file.starts_with('\x80') && (has_at(file, 2, kMagic) || has_at(file, 11, kMagic));
}

void refuse_kind(const char* expected, std::string_view file) {
  if (const char* other = describe(file)) refuse("expected ", expected, ", got ", other);
  // Its first two fields are the format's version and the name of its writer.
  if (file.starts_with('\x08') && has_at(file, 2, "\x12"))
    refuse("expected ", expected, ", got what looks like an ONNX model; open it with load_onnx");
  refuse("expected ", expected, ", got ", file.size(), " bytes of something else");
}

}  // namespace kernlet
