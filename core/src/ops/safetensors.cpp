#include <kernlet/safetensors.h>

#include <cstring>

#include "runtime/json.h"
#include "runtime/stored.h"

// A file is the header's length in 8 bytes, the header in JSON, and the tensors' bytes with no gap between them.
namespace kernlet {
namespace {

using runtime::JsonReader;
using runtime::Stored;

constexpr runtime::Call kCall("read_safetensors");

struct Entry {
  /// In the result.
  std::pair<const std::string, Tensor>* slot;
  Stored type;
  Shape shape;
};

/// By their first and end bytes.
using Entries = std::multimap<std::pair<std::int64_t, std::int64_t>, Entry>;

/// Text from the file, for a message.
std::string quoted(std::string_view text) {
  constexpr std::size_t kLongest = 200;
  // Not within a character.
  std::size_t end = std::min(text.size(), kLongest);
  while (end < text.size() && (text[end] & 0xc0) == 0x80) --end;
  return runtime::text("\"", text.substr(0, end), end < text.size() ? "...\"" : "\"");
}

Stored type_named(const std::string& name, const std::string& tensor) {
  // In the order of `Stored`.
  static constexpr const char* kNames[] = {"BOOL", "I8",  "U8",  "I16",  "U16", "I32", "U32",
                                           "I64",  "U64", "F16", "BF16", "F32", "F64"};
  for (std::size_t index = 0; index < std::size(kNames); ++index) {
    if (name == kNames[index]) return static_cast<Stored>(index);
  }
  kCall.refuse("tensor ", quoted(tensor), " has dtype ", quoted(name),
               "; expected F64, F32, F16, BF16, an integer type or BOOL");
}

void read_entry(JsonReader& json, std::pair<const std::string, Tensor>& slot, Entries& entries) {
  Entry entry{&slot, {}, {}};
  Shape offsets;
  unsigned seen = 0;
  const auto require = [&](bool condition) {
    if (condition) return;
    kCall.refuse("the header is damaged: expected tensor ", quoted(slot.first),
                 " to have a \"dtype\", a \"shape\" and two \"data_offsets\" in order, and nothing else");
  };
  json.read_object([&](const std::string& key) {
    const unsigned field = key == "dtype" ? 1 : key == "shape" ? 2 : key == "data_offsets" ? 4 : 0;
    require((field & ~seen) != 0);
    seen |= field;
    if (field == 1) {
      entry.type = type_named(json.read_string(), slot.first);
    } else {
      (field == 2 ? entry.shape : offsets) = json.read_counts();
    }
  });
  require(seen == 7 && offsets.size() == 2 && offsets[0] <= offsets[1]);
  entries.emplace(std::pair(offsets[0], offsets[1]), std::move(entry));
}

std::string_view header_of(std::span<const std::uint8_t> bytes) {
  std::uint64_t length = 0;
  kCall.require(bytes.size() > sizeof(length), "expected a safetensors file, got only ", bytes.size(), " bytes");
  std::memcpy(&length, bytes.data(), sizeof(length));
  const std::string_view file(reinterpret_cast<const char*>(bytes.data()), bytes.size());
  if (length > kMaxSafetensorsHeaderBytes) {
    kCall.refuse("expected a safetensors file with a header of at most ", kMaxSafetensorsHeaderBytes, " bytes, got ",
                 file.starts_with("PK\3\4")
                     ? "a zip archive, as \"torch.save\" writes; use \"safetensors.torch.save_file\""
                 : file.starts_with("<")             ? "what looks like a web page; check the address"
                 : file.starts_with("version https") ? "a Git LFS pointer; fetch the file itself"
                                                     : "another kind of file or a longer header");
  }
  kCall.require(length <= bytes.size() - sizeof(length), "the file is cut short: expected a header of ", length,
                " bytes, got ", bytes.size() - sizeof(length));
  return file.substr(sizeof(length), static_cast<std::size_t>(length));
}

}  // namespace

Safetensors read_safetensors(std::span<const std::uint8_t> bytes) {
  const std::string_view header = header_of(bytes);
  const auto data = bytes.subspan(sizeof(std::uint64_t) + header.size());
  Safetensors result;
  Entries entries;
  JsonReader json(kCall, header);
  json.read_object([&](const std::string& name) {
    if (name != "__metadata__") {
      const auto [slot, is_new] = result.tensors.try_emplace(name);
      if (!is_new) kCall.refuse("the header is damaged: it lists tensor ", quoted(name), " twice");
      read_entry(json, *slot, entries);
    } else if (!json.accept("null")) {
      json.read_object([&](const std::string& key) { result.metadata[key] = json.read_string(); });
    }
  });
  json.expect_end();

  // With no overlaps, the tensors together take at most four times the file's size.
  std::int64_t end = 0;
  for (const auto& [range, entry] : entries) {
    if (range.first != end) {
      kCall.refuse("the header is damaged: expected tensor ", quoted(entry.slot->first), " to start at byte ", end,
                   " of the data, got ", range.first);
    }
    end = range.second;
  }
  const auto available = static_cast<std::int64_t>(data.size());
  kCall.require(end == available, end > available ? "the file is cut short" : "the file is too long", ": expected ",
                end, " bytes of data, got ", available);
  for (auto& [range, entry] : entries) {
    try {
      entry.slot->second = runtime::read_stored(kCall, entry.type, std::move(entry.shape),
                                                {data.data() + range.first, data.data() + range.second});
    } catch (const Error& error) {
      kCall.refuse("tensor ", quoted(entry.slot->first), ": ", error.reason());
    }
  }
  return result;
}

}  // namespace kernlet
