#include "io/zip.h"

#include <kernlet/io/limits.h>

#include <new>

#include "base/checks.h"
#include "io/file_kind.h"
#include "io/python_text.h"

// miniz is compiled here with internal linkage: it cannot clash with a program's own copy, and what is unused is
// dropped.
// Three of its declarations say `extern` before this macro, so a function that is never used comes first to take that.
#define MINIZ_EXPORT            \
  void kernlet_never_defined(); \
  [[maybe_unused]] static
#define MINIZ_NO_STDIO
#define MINIZ_NO_TIME
#define MINIZ_NO_ZLIB_APIS
#define MINIZ_DISABLE_ZIP_READER_CRC32_CHECKS
#include <miniz.h>
// The one function that the header does not declare under these settings.
extern "C" {
MINIZ_EXPORT const char* mz_version();
}
// Defined before the header, this would remove the writer along with the compressor. Storing calls none of these.
#define MINIZ_NO_DEFLATE_APIS
#define tdefl_init(...) TDEFL_STATUS_BAD_PARAM
#define tdefl_compress_buffer(...) TDEFL_STATUS_BAD_PARAM
#include <miniz.c>  // NOLINT(bugprone-suspicious-include)

namespace kernlet {
namespace {

/// Zeroed, as miniz wants it, and released however the caller leaves.
struct Handle : mz_zip_archive {
  Handle() : mz_zip_archive{} {}
  Handle(const Handle&) = delete;
  Handle& operator=(const Handle&) = delete;
  ~Handle() { mz_zip_end(this); }

  /// Whether a call of miniz's succeeded. Running out of memory is not the file's fault.
  bool succeeded(mz_bool result) const {
    if (!result && m_last_error == MZ_ZIP_ALLOC_FAILED) throw std::bad_alloc();
    return result;
  }
};

/// Given a callback and not the memory itself, miniz can read nothing outside the file, whatever offsets it holds.
std::size_t read_at(void* opaque, mz_uint64 offset, void* target, std::size_t count) {
  const auto& file = *static_cast<const std::string_view*>(opaque);
  return offset < file.size() ? file.copy(static_cast<char*>(target), count, static_cast<std::size_t>(offset)) : 0;
}

/// Stays within the vector's capacity, as an exception must not pass through miniz.
std::size_t write_at(void* opaque, mz_uint64 offset, const void* source, std::size_t count) {
  auto& file = *static_cast<std::vector<std::uint8_t>*>(opaque);
  if (offset != file.size() || count > file.capacity() - file.size()) return 0;
  const auto* bytes = static_cast<const std::uint8_t*>(source);
  file.insert(file.end(), bytes, bytes + count);
  return count;
}

void require_intact(bool condition) {
  require(condition, "the zip archive is damaged or cut short; download or save it again");
}

/// miniz would copy them, which takes as much memory again.
std::string_view stored_bytes(std::string_view file, std::uint64_t header_at, std::uint64_t size) {
  require_intact(header_at < file.size() && file.size() - header_at >= MZ_ZIP_LOCAL_DIR_HEADER_SIZE);
  const std::string_view member = file.substr(static_cast<std::size_t>(header_at));
  const std::uint64_t start = MZ_ZIP_LOCAL_DIR_HEADER_SIZE +
                              little_endian(member.substr(MZ_ZIP_LDH_FILENAME_LEN_OFS, 2)) +
                              little_endian(member.substr(MZ_ZIP_LDH_EXTRA_LEN_OFS, 2));
  require_intact(member.starts_with("PK\3\4") && start + size <= member.size());
  return member.substr(static_cast<std::size_t>(start), static_cast<std::size_t>(size));
}

}  // namespace

struct ZipReader::Archive {
  mz_zip_archive_file_stat stat(std::size_t member) {
    mz_zip_archive_file_stat result;
    require_intact(mz_zip_reader_file_stat(&zip, static_cast<mz_uint>(member), &result));
    return result;
  }

  std::string_view file;
  Handle zip;
};

ZipReader::ZipReader(std::string_view file) : archive_(std::make_unique<Archive>()) {
  archive_->file = file;
  Handle& zip = archive_->zip;
  zip.m_pRead = read_at;
  zip.m_pIO_opaque = &archive_->file;
  require_intact(zip.succeeded(mz_zip_reader_init(&zip, file.size(), MZ_ZIP_FLAG_DO_NOT_SORT_CENTRAL_DIRECTORY)));
  // Offsets are from the start of the file, which rules out bytes put before the archive or into it.
  require_intact(zip.m_archive_size == file.size());
  require(zip.m_total_files <= kMaxFileEntries, "expected at most ", kMaxFileEntries, " entries, got ",
          zip.m_total_files);

  const std::int64_t limit = max_unpacked_bytes(static_cast<std::int64_t>(file.size()));
  auto left = static_cast<std::uint64_t>(limit);
  for (mz_uint member = 0; member < zip.m_total_files; ++member) {
    const std::uint64_t size = archive_->stat(member).m_uncomp_size;
    require(size <= left, "expected the zip archive to unpack to at most ", limit,
            " bytes, got more; save it uncompressed");
    left -= size;
    // The name in `stat` is cut to 511 bytes. This size counts a final zero.
    std::string& name = names_.emplace_back(mz_zip_reader_get_filename(&zip, member, nullptr, 0), '\0');
    mz_zip_reader_get_filename(&zip, member, name.data(), static_cast<mz_uint>(name.size()));
    name.pop_back();
  }
}

ZipReader::~ZipReader() = default;

std::string_view ZipReader::read(std::size_t member, Buffer<char>& scratch) const {
  const mz_zip_archive_file_stat stat = archive_->stat(member);
  require(stat.m_is_supported,
          "expected a stored or deflated zip archive, got one that is encrypted or compressed another way");
  std::string_view bytes;
  if (stat.m_method == 0) {
    bytes = stored_bytes(archive_->file, stat.m_local_header_ofs, stat.m_uncomp_size);
  } else {
    // Deflate cannot do better than this, so a larger size is damage, and is not allocated.
    constexpr std::uint64_t kBestRatio = 1032;
    require_intact(!stat.m_is_directory && stat.m_comp_size <= archive_->file.size() &&
                   stat.m_uncomp_size <= stat.m_comp_size * kBestRatio);
    require(stat.m_uncomp_size <= kMaxTensorBytes, in_quotes(names_[member]), " is too large: the limit is ",
            kMaxTensorBytes, " bytes");
    const auto size = static_cast<std::size_t>(stat.m_uncomp_size);
    scratch = Buffer<char>(static_cast<std::int64_t>(size));
    Handle& zip = archive_->zip;
    require_intact(zip.succeeded(mz_zip_reader_extract_to_mem(&zip, stat.m_file_index, scratch.data(), size, 0)));
    bytes = {scratch.data(), size};
  }
  // PyTorch writes 0 when it is told to compute no checksums.
  if (stat.m_crc32 != 0 && stat.m_crc32 != mz_crc32(MZ_CRC32_INIT, span_of(bytes).data(), bytes.size())) {
    refuse("the zip archive is damaged: ", in_quotes(names_[member]),
           " does not match its checksum; download or save it again");
  }
  return bytes;
}

std::vector<std::uint8_t> write_zip(std::uint64_t capacity, Callback<AddZipMember> members) {
  require(capacity <= kMaxTensorBytes, "the archive is too large: the limit is ", kMaxTensorBytes, " bytes");
  std::vector<std::uint8_t> file;
  file.reserve(static_cast<std::size_t>(capacity));
  Handle zip;
  zip.m_pWrite = write_at;
  zip.m_pIO_opaque = &file;
  const auto require_written = [&](mz_bool result) {
    require(zip.succeeded(result), "the zip archive could not be written");
  };
  require_written(mz_zip_writer_init(&zip, 0));
  members([&](const std::string& name, std::string_view bytes) {
    require_written(mz_zip_writer_add_mem(&zip, name.c_str(), bytes.data(), bytes.size(), MZ_NO_COMPRESSION));
  });
  require_written(mz_zip_writer_finalize_archive(&zip));
  return file;
}

}  // namespace kernlet
