#include <kernlet/io/safetensors.h>

#include <cstring>

#include "io/file_kind.h"
#include "io/json.h"
#include "io/python_text.h"
#include "io/stored.h"

// A file is the header's length in 8 bytes, the header in JSON, and the tensors' bytes with no gap between them.
namespace kernlet {
namespace {

struct Entry {
  /// In the result.
  std::pair<const std::string, Tensor>* slot;
  Stored type;
  Shape shape;
};

/// By their first and end bytes.
using Entries = std::multimap<std::pair<std::int64_t, std::int64_t>, Entry>;

Stored type_named(const std::string& name, const std::string& tensor) {
  // In the order of `Stored`.
  static constexpr const char* kNames[] = {"BOOL", "I8",      "U8",      "I16",         "U16",         "I32",
                                           "U32",  "I64",     "U64",     "F16",         "BF16",        "F32",
                                           "F64",  "F8_E4M3", "F8_E5M2", "F8_E4M3FNUZ", "F8_E5M2FNUZ", "F8_E8M0"};
  for (std::size_t index = 0; index < std::size(kNames); ++index) {
    if (name == kNames[index]) return static_cast<Stored>(index);
  }
  refuse("tensor ", in_quotes(tensor), " has dtype ", in_quotes(name),
         "; expected F64, F32, F16, BF16, an F8 type, an integer type or BOOL");
}

void read_entry(JsonReader& json, std::pair<const std::string, Tensor>& slot, Entries& entries) {
  Entry entry{&slot, {}, {}};
  Shape offsets;
  unsigned seen = 0;
  const auto require = [&](bool condition) {
    if (condition) return;
    refuse("the header is damaged: expected tensor ", in_quotes(slot.first),
           " to have a \"dtype\", a \"shape\" and two \"data_offsets\" in order");
  };
  json.read_object([&](const std::string& key) {
    const unsigned field = key == "dtype" ? 1 : key == "shape" ? 2 : key == "data_offsets" ? 4 : 0;
    if (field == 0) return json.skip_value();
    require((field & seen) == 0);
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
  require(bytes.size() > sizeof(length), "expected a safetensors file, got only ", bytes.size(), " bytes");
  std::memcpy(&length, bytes.data(), sizeof(length));
  const std::string_view file = characters_of(bytes);
  if (length > UINT32_MAX || is_zip(file)) refuse_kind("a safetensors file", file);
  require(length <= kMaxSafetensorsHeaderBytes, "expected a safetensors file with a header of at most ",
          kMaxSafetensorsHeaderBytes, " bytes, got ", length);
  require(length <= bytes.size() - sizeof(length), "the file is cut short: expected a header of ", length,
          " bytes, got ", bytes.size() - sizeof(length));
  return file.substr(sizeof(length), static_cast<std::size_t>(length));
}

Safetensors parse(std::span<const std::uint8_t> bytes) {
  const std::string_view header = header_of(bytes);
  const auto data = bytes.subspan(sizeof(std::uint64_t) + header.size());
  Safetensors result;
  Entries entries;
  JsonReader json(header);
  json.read_object([&](const std::string& name) {
    if (name != "__metadata__") {
      const auto [slot, is_new] = result.tensors.try_emplace(name);
      if (!is_new) refuse("the header is damaged: it lists tensor ", in_quotes(name), " twice");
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
      refuse("the header is damaged: expected tensor ", in_quotes(entry.slot->first), " to start at byte ", end,
             " of the data, got ", range.first);
    }
    end = range.second;
  }
  const auto available = static_cast<std::int64_t>(data.size());
  require(end == available, end > available ? "the file is cut short" : "the file is too long", ": expected ", end,
          " bytes of data, got ", available);
  for (auto& [range, entry] : entries) {
    try {
      entry.slot->second =
          read_stored(entry.type, std::move(entry.shape), {data.data() + range.first, data.data() + range.second});
    } catch (const Error& error) {
      refuse("tensor ", in_quotes(entry.slot->first), ": ", error.reason());
    }
  }
  return result;
}

}  // namespace

Safetensors read_safetensors(std::span<const std::uint8_t> bytes) {
  return compute_as("read_safetensors", [&] { return parse(bytes); });
}

}  // namespace kernlet
