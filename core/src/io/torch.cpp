#include <kernlet/io/torch.h>
#include <kernlet/ops/elementwise.h>

#include "io/file_kind.h"
#include "io/flatten.h"
#include "io/python_text.h"
#include "io/zip.h"

// Both formats hold a pickle, in which tensors are views of storages, and apart from it each storage's bytes.
namespace kernlet {
namespace {

using pickle::Array;
using pickle::Flattened;

constexpr const char* kExpected = "a file from torch.save";

/// Places in a list, by name.
using Index = std::multimap<std::string_view, std::size_t>;

/// Gives each tensor its elements. `find_storage` is called once for each key, and its bytes are used until the next.
Checkpoint fill(Flattened flat, bool big_endian, Callback<std::string_view, std::string_view&> find_storage) {
  const auto read = [&](std::size_t at, std::string_view bytes) {
    auto& [key, tensor] = flat.checkpoint.tensors.begin()[static_cast<std::ptrdiff_t>(at)];
    try {
      tensor = read_stored(flat.arrays[at].view, span_of(bytes));
      if (flat.arrays[at].negated) tensor = neg(tensor);
    } catch (const Error& error) {
      refuse("tensor ", in_quotes(key), ": ", error.reason());
    }
  };

  Index users;
  for (std::size_t at = 0; at < flat.arrays.size(); ++at) {
    Array& array = flat.arrays[at];
    if (array.data == nullptr) {
      array.view.big_endian = big_endian;
      users.emplace(array.storage, at);
    } else {
      std::string scratch;
      const std::int64_t size = checked_numel(array.view.shape, kUInt8) * stored_size(array.view.type);
      read(at, pickle::content_of(*array.data, size, scratch));
    }
  }
  for (auto user = users.begin(); user != users.end();) {
    const std::string_view key = user->first;
    std::string_view bytes;
    find_storage(key, bytes);
    for (; user != users.end() && user->first == key; ++user) read(user->second, bytes);
  }
  return std::move(flat.checkpoint);
}

[[noreturn]] void refuse_missing(std::string_view storage) {
  refuse("the file is damaged: it lacks storage ", in_quotes(storage), "; download or save it again");
}

/// One folder holds "data.pkl", "byteorder", and each storage as "data/<key>".
Checkpoint read_zip(std::string_view file) {
  const ZipReader zip(file);
  const std::string_view first = zip.names().empty() ? std::string_view() : zip.names()[0];
  const std::string_view folder = first.substr(0, first.find('/') + 1);
  Index members;
  for (std::size_t at = 0; at < zip.names().size(); ++at) {
    const std::string_view name = zip.names()[at];
    if (name.starts_with(folder)) members.emplace(name.substr(folder.size()), at);
  }
  require(!members.contains("constants.pkl"), "expected ", kExpected,
          ", got a TorchScript archive; save \"torch.jit.load(path).state_dict()\" instead");
  require(!members.contains("archive_format") && !members.contains("serialized_exported_program.json"), "expected ",
          kExpected, ", got an exported program; save \"torch.export.load(path).state_dict\" instead");
  if (!members.contains("data.pkl")) {
    require(!first.ends_with("/version"), "the file is damaged: it lacks \"data.pkl\"; download or save it again");
    refuse_kind(kExpected, file);
  }

  Buffer<char> pickle_scratch, scratch;
  std::string_view program = zip.read(members.find("data.pkl")->second, pickle_scratch);
  const pickle::Pickle saved = pickle::read(program);
  const auto order = members.find("byteorder");
  const bool big_endian = order != members.end() && zip.read(order->second, scratch) == "big";
  return fill(pickle::flatten(*saved.root, std::ssize(file)), big_endian,
              [&](std::string_view key, std::string_view& bytes) {
                const auto member = members.find(text("data/", key));
                if (member == members.end()) refuse_missing(key);
                scratch = {};
                bytes = zip.read(member->second, scratch);
              });
}

/// Five pickles: the magic number, a version, the system, what was saved, and the storages' keys. Then each storage, as
/// its count of elements and their bytes, which are little-endian whatever the system.
Checkpoint read_legacy(std::string_view file) {
  std::string_view rest = file;
  for (int header = 0; header < 3; ++header) pickle::read(rest);
  const pickle::Pickle saved = pickle::read(rest);
  Flattened flat = pickle::flatten(*saved.root, std::ssize(file));

  // Those of skipped objects too, since each storage starts where the one before it ends.
  Index element_sizes;
  for (const auto& value : saved.values) {
    if (const auto storage = pickle::storage_of(*value))
      element_sizes.emplace(storage->key, static_cast<std::size_t>(storage->element_size));
  }
  std::map<std::string_view, std::string_view> storages;
  const pickle::Pickle keys = pickle::read(rest);
  for (const pickle::Value* key : keys.root->items) {
    const auto element_size = element_sizes.find(key->string());
    pickle::require_intact(element_size != element_sizes.end(), "the keys of its storages");
    const std::uint64_t count = little_endian(take(rest, 8, "a storage's size"));
    // No file is this large, and below it the product cannot overflow.
    constexpr std::uint64_t kMostElements = 1ULL << 56;
    storages[key->bytes] = take(rest, std::min(count, kMostElements) * element_size->second, "a storage");
  }
  return fill(std::move(flat), false, [&](std::string_view key, std::string_view& bytes) {
    if (!storages.contains(key)) refuse_missing(key);
    bytes = storages[key];
  });
}

}  // namespace

Checkpoint read_torch(std::span<const std::uint8_t> bytes) {
  return compute_as("read_torch", [&] {
    const std::string_view file = characters_of(bytes);
    if (is_zip(file)) return read_zip(file);
    if (!is_legacy_torch(file)) refuse_kind(kExpected, file);
    return read_legacy(file);
  });
}

}  // namespace kernlet
