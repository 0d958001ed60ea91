#include <kernlet/npy.h>
#include <kernlet/shapes.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <numeric>

#include "ops/npy_header.h"
#include "runtime/stored.h"

namespace kernlet {
namespace {

using npy::kRead;
using runtime::Stored;

static_assert(std::endian::native == std::endian::little);

constexpr std::string_view kMagic = "\x93NUMPY";
constexpr std::size_t kVersionEnd = kMagic.size() + 2;

struct NpyType {
  std::string_view code;
  Stored stored;
};

// The first five are in the order of DType, and are the ones that are written.
constexpr auto kNpyTypes = std::to_array<NpyType>({
    {"f4", Stored::kFloat32},
    {"f8", Stored::kFloat64},
    {"i8", Stored::kInt64},
    {"i4", Stored::kInt32},
    {"u1", Stored::kUInt8},
    {"f2", Stored::kFloat16},
    {"b1", Stored::kBool},
    {"i1", Stored::kInt8},
    {"i2", Stored::kInt16},
    {"u2", Stored::kUInt16},
    {"u4", Stored::kUInt32},
    {"u8", Stored::kUInt64},
});

const char* name_of_unsupported(std::string_view code) {
  if (code == "c8") return "complex64";
  if (code == "c16") return "complex128";
  if (code == "f12" || code == "f16") return "longdouble";
  switch (code.empty() ? '\0' : code[0]) {
    case 'c':
      return "clongdouble";
    case 'O':
      return "object";
    case 'U':
      return "str";
    case 'S':
      return "bytes";
    case 'M':
      return "datetime64";
    case 'm':
      return "timedelta64";
    case 'V':
      return "void";
    default:
      return "unknown";
  }
}

Stored stored_type_of(std::string_view descr) {
  const bool has_order = descr[0] == '<' || descr[0] == '>' || descr[0] == '|' || descr[0] == '=';
  const std::string_view code = descr.substr(has_order ? 1 : 0);
  for (const NpyType& type : kNpyTypes) {
    if (type.code == code) return type.stored;
  }
  kRead.refuse("expected floats, integers or bool, got dtype ", name_of_unsupported(code), " (\"", descr.substr(0, 32),
               "\"); convert it with astype() before saving");
}

/// Fortran order is the row-major order of the transpose.
Tensor read_elements(npy::Header header, Stored type, std::string_view data) {
  if (header.fortran_order) std::ranges::reverse(header.shape);
  Tensor stored =
      runtime::read_stored(kRead, type, header.shape, {reinterpret_cast<const std::uint8_t*>(data.data()), data.size()},
                           header.descr[0] == '>');
  if (!header.fortran_order) return stored;
  Shape dims(header.shape.size());
  std::iota(dims.rbegin(), dims.rend(), 0);
  return permute(stored, dims);
}

/// Takes the next `count` bytes off `rest`.
std::string_view take(std::string_view& rest, std::int64_t count, const char* part) {
  kRead.require(count <= std::ssize(rest), "the file is cut short: expected ", count, " bytes of ", part, ", got ",
                rest.size());
  const std::string_view taken = rest.substr(0, static_cast<std::size_t>(count));
  rest.remove_prefix(taken.size());
  return taken;
}

/// NumPy's header, space for space.
std::string header_of(const Tensor& input) {
  constexpr std::size_t kAlignment = 64;
  constexpr std::size_t kDigitsToGrowTo = 21;
  const std::string_view code = kNpyTypes[static_cast<std::size_t>(input.dtype())].code;
  const std::string sizes = runtime::text(input.sizes());
  std::string header =
      runtime::text("{'descr': '", input.dtype() == kUInt8 ? "|" : "<", code, "', 'fortran_order': False, 'shape': (",
                    std::string_view(sizes).substr(1, sizes.size() - 2), input.dim() == 1 ? ",), }" : "), }");
  if (input.dim() > 0) header.append(kDigitsToGrowTo - runtime::text(input.size(0)).size(), ' ');
  header.append(kAlignment - (kVersionEnd + 2 + header.size() + 1) % kAlignment, ' ');
  header.push_back('\n');
  return header;
}

}  // namespace

Tensor read_npy(std::span<const std::uint8_t> bytes) {
  std::string_view rest(reinterpret_cast<const char*>(bytes.data()), bytes.size());
  kRead.require(!rest.starts_with("PK"), "expected a .npy file, got a zip archive (.npz or .pt); save with np.save()");
  kRead.require(rest.starts_with(kMagic), "expected a .npy file, got ", bytes.size(), " bytes of something else");
  const auto version = static_cast<std::uint8_t>(take(rest, kVersionEnd, "signature")[kMagic.size()]);
  kRead.require(version >= 1 && version <= 3, "expected format version 1, 2 or 3, got ", version);
  const std::string_view length = take(rest, version == 1 ? 2 : 4, "header length");
  std::uint32_t header_bytes = 0;
  std::memcpy(&header_bytes, length.data(), length.size());
  kRead.require(header_bytes <= kMaxNpyHeaderBytes, "expected a header of at most ", kMaxNpyHeaderBytes, " bytes, got ",
                header_bytes);

  const npy::Header header = npy::parse_header(take(rest, header_bytes, "header"));
  const Stored type = stored_type_of(header.descr);
  const std::int64_t data_bytes = kRead.checked_numel(header.shape, kUInt8) * runtime::stored_size(type);
  return read_elements(header, type, take(rest, data_bytes, "data"));
}

std::vector<std::uint8_t> write_npy(const Tensor& input) {
  runtime::Call("write_npy").require_defined(input, "input");
  const std::string header = header_of(input);
  // Version 1.0: no shape within kMaxRank outgrows its two bytes of length.
  const std::array<char, 4> version_and_length{1, 0, static_cast<char>(header.size() % 256),
                                               static_cast<char>(header.size() / 256)};
  const std::string start = runtime::text(kMagic, std::string_view(version_and_length.data(), 4), header);
  std::vector<std::uint8_t> bytes(start.size() + input.nbytes());
  std::memcpy(bytes.data(), start.data(), start.size());
  if (input.numel() > 0) std::memcpy(bytes.data() + start.size(), input.data_ptr(), input.nbytes());
  return bytes;
}

}  // namespace kernlet
