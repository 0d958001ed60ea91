#pragma once

#include <optional>

#include "io/pickle.h"
#include "io/stored.h"

// The objects that PyTorch and NumPy pickle their arrays as.
namespace kernlet::pickle {

/// What a persistent identifier says of a storage.
struct StorageId {
  std::string_view key;
  std::int64_t element_size;
  /// In elements. Only early versions had storages that were part of another.
  std::int64_t offset;
};

/// Empty for any other value.
std::optional<StorageId> storage_of(const Value& value);

/// Where an array's elements are. Nothing has been read yet.
struct Array {
  StoredView view;
  /// A tensor's are in the storage of this key.
  std::string_view storage;
  /// NumPy's are in the pickle.
  const Value* data = nullptr;
  /// PyTorch leaves some negations for later.
  bool negated = false;
  /// If it cannot be read: what it is, and what to save instead.
  const char* unreadable = nullptr;
};

/// Empty for anything but a tensor, a Parameter or a NumPy array.
std::optional<Array> array_of(const Value& value);

/// The content of a bytes object, which must be `size` long. Protocol 2 has it as text, which is decoded into
/// `scratch`.
std::string_view content_of(const Value& value, std::int64_t size, std::string& scratch);

/// A number, bool, None or string, Python's or NumPy's, as it prints. Empty for anything else.
std::optional<std::string> text_of(const Value& value);

}  // namespace kernlet::pickle
