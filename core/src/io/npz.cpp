#include <kernlet/io/npy.h>
#include <kernlet/io/npz.h>

#include "base/checks.h"
#include "base/storage.h"
#include "io/file_kind.h"
#include "io/python_text.h"
#include "io/zip.h"

// A file is a zip archive of .npy files.
namespace kernlet {
namespace {

constexpr std::string_view kSuffix = ".npy";

Npz parse(std::string_view file) {
  if (!is_zip(file)) refuse_kind("a .npz file", file);
  const ZipReader zip(file);
  Npz result;
  for (std::size_t member = 0; member < zip.names().size(); ++member) {
    const std::string_view name = zip.names()[member];
    if (name.ends_with('/')) continue;
    if (!name.ends_with(kSuffix)) {
      if (member == 0) refuse_kind("a .npz file", file);
      refuse("expected only .npy files in the archive, got ", in_quotes(name));
    }
    const std::string key = as_utf8(name.substr(0, name.size() - kSuffix.size()));
    if (result.tensors.contains(key)) refuse("the zip archive is damaged: it lists array ", in_quotes(key), " twice");
    Buffer<char> scratch;
    const std::string_view array = zip.read(member, scratch);
    try {
      result.tensors.insert(key, read_npy(span_of(array)));
    } catch (const Error& error) {
      refuse("array ", in_quotes(key), ": ", error.reason());
    }
  }
  return result;
}

std::vector<std::uint8_t> archive(const OrderedDict<std::string, Tensor>& tensors) {
  // More than the headers of an array and of a member take, or the archive's last records.
  constexpr std::uint64_t kHeaderBytes = 1024;
  constexpr std::size_t kLongestName = UINT16_MAX - kSuffix.size();
  std::uint64_t capacity = kHeaderBytes;
  for (const auto& [name, tensor] : tensors) {
    if (name.starts_with('/') || name.find('\0') != std::string::npos || name.size() > kLongestName ||
        name != as_utf8(name)) {
      refuse("expected a name of at most ", kLongestName, " bytes of UTF-8, with no null and no slash in front, got ",
             in_quotes(name));
    }
    require_defined(tensor, in_quotes(name).c_str());
    require_values(tensor);
    capacity += kHeaderBytes + 2 * name.size() + tensor.nbytes();
  }
  return write_zip(capacity, [&](AddZipMember add) {
    for (const auto& [name, tensor] : tensors) add(text(name, kSuffix), characters_of(write_npy(tensor)));
  });
}

}  // namespace

Npz read_npz(std::span<const std::uint8_t> bytes) {
  return compute_as("read_npz", [&] { return parse(characters_of(bytes)); });
}

std::vector<std::uint8_t> write_npz(const OrderedDict<std::string, Tensor>& tensors) {
  return compute_as("write_npz", [&] { return archive(tensors); });
}

}  // namespace kernlet
