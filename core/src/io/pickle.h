#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

// Python's pickle format, protocols 2 to 5, read as data: a call is recorded and never made.
namespace kernlet::pickle {

enum class Kind : std::uint8_t {
  kNone,
  kBool,
  kInteger,
  kFloat,
  kString,
  /// Python 2's, which served for text and for bytes.
  kOldString,
  kBytes,
  kTuple,
  kList,
  kSet,
  kDict,
  /// A class or a function.
  kGlobal,
  /// What a call would give.
  kObject,
  /// Something kept outside the pickle, such as a storage.
  kPersistent,
};

/// Values may be shared and may contain themselves. Their bytes are those of the file.
struct Value {
  Kind kind = Kind::kNone;
  /// Whether `items` are keys and values in turn, as in a dict or an object of a subclass of it.
  bool has_keys = false;
  /// Of a string; an integer, little-endian; a float, big-endian; or a global's name.
  std::string_view bytes;
  /// What `bytes` points to, for an integer that the file holds in another form.
  std::int64_t own_bytes = 0;
  std::vector<const Value*> items;
  /// An object's class or function, a global's module, or the identifier of something persistent.
  const Value* origin = nullptr;
  /// An object's, as a tuple.
  const Value* arguments = nullptr;
  /// What `__setstate__` would get, if anything.
  const Value* state = nullptr;

  // These refuse a value of another kind as damage.
  const Value& operator[](std::size_t index) const;
  std::string_view string() const;
  /// An integer from 0 up.
  std::int64_t count() const;

  bool is_true() const { return kind == Kind::kBool && bytes[0] != 0; }
  bool is_string() const { return kind == Kind::kString || kind == Kind::kOldString; }
  bool is_string(std::string_view text) const { return is_string() && bytes == text; }
  /// Whether a dict has this among its first 64 keys.
  bool has(std::string_view key) const;
  /// "module.name" of a global or of an object's origin, cut to a sensible length. Empty for anything else.
  std::string name() const;
};

/// Refuses a file whose pickle does not have what was `expected`.
void require_intact(bool condition, const char* expected);

struct Pickle {
  const Value* root = nullptr;
  /// All the values, including those that nothing refers to. They are not freed through each other, so any depth is
  /// safe.
  std::vector<std::unique_ptr<Value>> values;
};

/// Takes one pickle off `rest`.
Pickle read(std::string_view& rest);

}  // namespace kernlet::pickle
