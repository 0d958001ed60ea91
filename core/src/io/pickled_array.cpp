#include "io/pickled_array.h"

#include <kernlet/io/limits.h>

#include <algorithm>

#include "io/file_kind.h"
#include "io/npy_header.h"
#include "io/python_text.h"

namespace kernlet::pickle {
namespace {

struct TorchType {
  std::string_view name;
  std::optional<Stored> type;
  /// Of a type that cannot be read, whose storages the legacy format must still step over.
  std::uint8_t size = 0;
};

/// Storage classes, and then the dtypes that have none, which come beside an untyped storage.
constexpr TorchType kTorchTypes[] = {
    {"FloatStorage", Stored::kFloat32},
    {"DoubleStorage", Stored::kFloat64},
    {"HalfStorage", Stored::kFloat16},
    {"BFloat16Storage", Stored::kBFloat16},
    {"LongStorage", Stored::kInt64},
    {"IntStorage", Stored::kInt32},
    {"ShortStorage", Stored::kInt16},
    {"CharStorage", Stored::kInt8},
    {"ByteStorage", Stored::kUInt8},
    {"BoolStorage", Stored::kBool},
    {"ComplexFloatStorage", {}, 8},
    {"ComplexDoubleStorage", {}, 16},
    {"QInt32Storage", {}, 4},
    {"uint16", Stored::kUInt16},
    {"uint32", Stored::kUInt32},
    {"uint64", Stored::kUInt64},
    {"float8_e4m3fn", Stored::kFloat8E4M3},
    {"float8_e5m2", Stored::kFloat8E5M2},
    {"float8_e4m3fnuz", Stored::kFloat8E4M3Fnuz},
    {"float8_e5m2fnuz", Stored::kFloat8E5M2Fnuz},
    {"float8_e8m0fnu", Stored::kFloat8E8M0},
};

/// The module is ignored: it is "torch.cuda" for the storages of early versions.
TorchType torch_type(const Value& global) {
  require_intact(global.kind == Kind::kGlobal, "a type");
  for (const TorchType& known : kTorchTypes) {
    if (known.name == global.bytes) return known;
  }
  // Untyped storages and the other quantized ones.
  return {global.bytes, {}, 1};
}

/// An object's function or class without its module, which has moved between versions, if that is in `package`.
std::string_view maker_in(std::string_view package, const Value& value) {
  if (value.kind != Kind::kObject || value.origin->kind != Kind::kGlobal) return {};
  const std::string_view module = value.origin->origin->bytes.substr(0, package.size() + 1);
  return module.substr(0, module.find('.')) == package ? value.origin->bytes : std::string_view();
}

const Value& state_of(const Value& object) {
  require_intact(object.state != nullptr, "an object's state");
  return *object.state;
}

Shape counts_of(const Value& value) {
  const Value& tuple = maker_in("torch", value) == "Size" ? (*value.arguments)[0] : value;
  require_intact(tuple.kind == Kind::kTuple, "a tuple of sizes");
  require(std::ssize(tuple.items) <= kMaxRank, "expected at most ", kMaxRank, " dimensions, got ", tuple.items.size());
  Shape counts;
  for (const Value* item : tuple.items) counts.push_back(item->count());
  return counts;
}

Array unreadable(const char* reason) {
  Array array;
  array.unreadable = reason;
  return array;
}

/// From (storage, offset, size, stride), and later (requires_grad, hooks), then in version 3 a dtype, and then flags.
Array strided_tensor(const Value& arguments, int version) {
  Array array;
  array.view.shape = counts_of(arguments[2]);
  array.view.strides = counts_of(arguments[3]);
  require_intact(array.view.shape.size() == array.view.strides.size(), "a stride for each size");
  // Before there were 0-d tensors, this was an empty one.
  if (version == 1 && array.view.shape.empty()) array.view.shape = array.view.strides = {0};

  const std::optional<StorageId> storage = storage_of(arguments[0]);
  require_intact(storage.has_value(), "a storage");
  const TorchType type = torch_type(version == 3 ? arguments[6] : (*arguments[0].origin)[1]);
  if (type.name.starts_with("Complex") || type.name.starts_with("complex")) {
    return unreadable("a complex tensor; save \"torch.view_as_real(tensor)\"");
  }
  if (!type.type) return unreadable("a tensor of an unknown dtype; convert it before saving");
  array.view.type = *type.type;
  array.storage = storage->key;
  require_intact(!__builtin_add_overflow(storage->offset, arguments[1].count(), &array.view.offset),
                 "a smaller offset");
  const std::size_t flags = version == 3 ? 7 : 6;
  array.negated = arguments.items.size() > flags && arguments[flags].has("neg");
  return array;
}

/// What `function(*arguments)` of PyTorch's would give.
std::optional<Array> tensor_from(std::string_view function, const Value& arguments) {
  if (function == "_rebuild_tensor") return strided_tensor(arguments, 1);
  if (function == "_rebuild_tensor_v2") return strided_tensor(arguments, 2);
  if (function == "_rebuild_tensor_v3") return strided_tensor(arguments, 3);
  if (function.starts_with("_rebuild_sparse")) return unreadable("a sparse tensor; save \"tensor.to_dense()\"");
  if (function == "_rebuild_qtensor") return unreadable("a quantized tensor; save \"tensor.dequantize()\"");
  if (function.starts_with("_rebuild_meta")) return unreadable("a meta tensor, which has no values");
  if (function.starts_with("_rebuild_")) return unreadable("a nested or wrapped tensor; save a plain one");
  return {};
}

/// Sets the type and byte order from a NumPy dtype, unless that is not a number's.
bool set_numpy_type(const Value& dtype, StoredView& view) {
  if (maker_in("numpy", dtype) != "dtype") return false;
  const std::optional<Stored> type = npy::type_of_code((*dtype.arguments)[0].string());
  if (!type) return false;
  view.type = *type;
  view.big_endian = state_of(dtype)[1].is_string(">");
  return true;
}

Array numpy_array(const Value& data, const Value& dtype, const Value& shape, bool fortran_order) {
  Array array;
  if (!set_numpy_type(dtype, array.view)) return unreadable("a NumPy array that is not of real numbers");
  array.data = &data;
  array.view.shape = counts_of(shape);
  array.view.strides = dense_strides(array.view.shape, fortran_order);
  return array;
}

/// Protocol 5 has (data, dtype, shape, order), and for the order "K" how to permute the result.
Array numpy_array_from_buffer(const Value& arguments) {
  Array array = numpy_array(arguments[0], arguments[1], arguments[2], arguments[3].is_string("F"));
  if (array.unreadable != nullptr || !arguments[3].is_string("K")) return array;
  const StoredView stored = array.view;
  const Shape dims = counts_of(arguments[4]);
  require_intact(dims.size() == stored.shape.size(), "an order for each dimension");
  for (std::size_t at = 0; at < dims.size(); ++at) {
    const std::size_t dim = checked_dim(stored.shape, dims[at]);
    array.view.shape[at] = stored.shape[dim];
    array.view.strides[at] = stored.strides[dim];
  }
  return array;
}

void decode_latin1(std::string_view utf8, std::string& bytes) {
  bytes.reserve(utf8.size());
  for (std::size_t at = 0; at < utf8.size(); ++at) {
    const auto first = static_cast<std::uint8_t>(utf8[at]);
    require_intact(first < 0x80 || (first >> 1 == 0xc2 >> 1 && at + 1 < utf8.size()), "Latin-1 text");
    bytes += static_cast<char>(first < 0x80 ? first : first << 6 | (utf8[++at] & 0x3f));
  }
}

std::optional<std::string> numpy_scalar_text(const Value& arguments) {
  StoredView view;
  if (!set_numpy_type(arguments[0], view)) return {};
  std::string scratch;
  std::string bytes(content_of(arguments[1], stored_size(view.type), scratch));
  if (view.big_endian) std::ranges::reverse(bytes);
  const char code = (*arguments[0].arguments)[0].bytes[0];
  if (code == 'b') return bytes[0] != 0 ? "True" : "False";
  return code == 'f' ? float_text(little_endian(bytes), bytes.size()) : integer_text(bytes, code == 'i');
}

}  // namespace

std::optional<StorageId> storage_of(const Value& value) {
  // ("storage", class, key, device, size), and in the legacy format None or a part's (key, offset, size).
  if (value.kind != Kind::kPersistent || !(*value.origin)[0].is_string("storage")) return {};
  const Value& id = *value.origin;
  const TorchType type = torch_type(id[1]);
  const bool is_part = id.items.size() > 5 && id[5].kind != Kind::kNone;
  // Keys are numbers. A long one that is mentioned many times would be slow to look up.
  require_intact(id[2].string().size() <= 255, "a shorter storage key");
  return StorageId{id[2].string(), type.type ? stored_size(*type.type) : type.size, is_part ? id[5][1].count() : 0};
}

std::optional<Array> array_of(const Value& value) {
  const Value* object = &value;
  // A Parameter or a subclass wraps a tensor.
  for (std::int64_t depth = 0; depth < kMaxFileNesting && object->kind == Kind::kObject; ++depth) {
    const Value& arguments = *object->arguments;
    const std::string_view numpy = maker_in("numpy", *object);
    if (numpy == "_frombuffer") return numpy_array_from_buffer(arguments);
    if (numpy == "_reconstruct") {
      const Value& state = state_of(*object);
      return numpy_array(state[4], state[2], state[1], state[3].is_true());
    }
    std::string_view torch = maker_in("torch", *object);
    const Value* inner = &arguments;
    if (torch.starts_with("_rebuild_from_type")) {
      torch = arguments[0].bytes;
      inner = &arguments[2];
    }
    if (torch == "Parameter" || torch == "Variable") {
      object = inner->items.empty() ? &state_of(*object)[0] : &(*inner)[0];
    } else if (torch.starts_with("_rebuild_parameter") || torch.starts_with("_rebuild_device_tensor")) {
      object = &(*inner)[0];
    } else {
      return tensor_from(torch, *inner);
    }
  }
  return {};
}

std::string_view content_of(const Value& value, std::int64_t size, std::string& scratch) {
  std::string_view content = value.bytes;
  if (maker_in("_codecs", value) == "encode") {
    decode_latin1((*value.arguments)[0].string(), scratch);
    content = scratch;
  }
  require_intact(std::ssize(content) == size, "as many bytes as an array has");
  return content;
}

std::optional<std::string> text_of(const Value& value) {
  // Printing takes quadratic time.
  constexpr std::size_t kLongestInteger = 64;
  if (value.is_string()) return as_utf8(value.bytes);
  if (value.kind == Kind::kNone) return "None";
  if (value.kind == Kind::kBool) return value.is_true() ? "True" : "False";
  if (value.kind == Kind::kInteger && value.bytes.size() <= kLongestInteger) return integer_text(value.bytes, true);
  if (value.kind == Kind::kFloat) return float_text(__builtin_bswap64(little_endian(value.bytes)), 8);
  if (maker_in("numpy", value) == "scalar") return numpy_scalar_text(*value.arguments);
  return {};
}

}  // namespace kernlet::pickle
