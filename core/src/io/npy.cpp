#include <kernlet/io/npy.h>

#include <array>
#include <bit>
#include <cstring>

#include "base/storage.h"
#include "io/file_kind.h"
#include "io/npy_header.h"
#include "io/stored.h"

namespace kernlet {
namespace {

static_assert(std::endian::native == std::endian::little);

constexpr std::string_view kMagic = "\x93NUMPY";
constexpr std::size_t kVersionEnd = kMagic.size() + 2;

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
  if (const std::optional<Stored> type = npy::type_of_code(code)) return *type;
  refuse("expected floats, integers or bool, got dtype ", name_of_unsupported(code), " (\"", descr.substr(0, 32),
         "\"); convert it with astype() before saving");
}

/// NumPy's header, space for space.
std::string header_of(const Tensor& input) {
  constexpr std::size_t kAlignment = 64;
  constexpr std::size_t kDigitsToGrowTo = 21;
  const std::string_view code = npy::code_of(input.dtype());
  const std::string sizes = text(input.sizes());
  std::string header =
      text("{'descr': '", element_size(input.dtype()) == 1 ? "|" : "<", code, "', 'fortran_order': False, 'shape': (",
           std::string_view(sizes).substr(1, sizes.size() - 2), input.dim() == 1 ? ",), }" : "), }");
  if (input.dim() > 0) header.append(kDigitsToGrowTo - text(input.size(0)).size(), ' ');
  header.append(kAlignment - (kVersionEnd + 2 + header.size() + 1) % kAlignment, ' ');
  header.push_back('\n');
  return header;
}

Tensor parse(std::span<const std::uint8_t> bytes) {
  std::string_view rest = characters_of(bytes);
  if (!rest.starts_with(kMagic)) refuse_kind("a .npy file", rest);
  const auto version = static_cast<std::uint8_t>(take(rest, kVersionEnd, "signature")[kMagic.size()]);
  require(version >= 1 && version <= 3, "expected format version 1, 2 or 3, got ", version);
  const std::uint64_t header_bytes = little_endian(take(rest, version == 1 ? 2 : 4, "header length"));
  require(header_bytes <= kMaxNpyHeaderBytes, "expected a header of at most ", kMaxNpyHeaderBytes, " bytes, got ",
          header_bytes);

  const npy::Header header = npy::parse_header(take(rest, header_bytes, "header"));
  const Stored type = stored_type_of(header.descr);
  const std::int64_t data_bytes = checked_numel(header.shape, kUInt8) * stored_size(type);
  return read_stored({type, header.descr[0] == '>', header.shape, dense_strides(header.shape, header.fortran_order)},
                     span_of(take(rest, static_cast<std::uint64_t>(data_bytes), "data")));
}

}  // namespace

Tensor read_npy(std::span<const std::uint8_t> bytes) {
  return compute_as("read_npy", [&] { return parse(bytes); });
}

std::vector<std::uint8_t> write_npy(const Tensor& input) {
  run_as("write_npy", [&] {
    require_defined(input, "input");
    require_values(input);
  });
  const std::string header = header_of(input);
  // Version 1.0: no shape within kMaxRank outgrows its two bytes of length.
  const std::array<char, 4> version_and_length{1, 0, static_cast<char>(header.size() % 256),
                                               static_cast<char>(header.size() / 256)};
  const std::string start = text(kMagic, std::string_view(version_and_length.data(), 4), header);
  std::vector<std::uint8_t> bytes(start.size() + input.nbytes());
  std::memcpy(bytes.data(), start.data(), start.size());
  if (input.numel() > 0) std::memcpy(bytes.data() + start.size(), bytes_of(input), input.nbytes());
  return bytes;
}

}  // namespace kernlet
