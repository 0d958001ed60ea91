#pragma once

#include <memory>
#include <string>
#include <vector>

#include "base/buffer.h"
#include "base/callback.h"

namespace kernlet {

/// A zip archive in memory, which must outlive it.
class ZipReader {
 public:
  /// Refuses an archive with too many members, or whose members would be too large.
  explicit ZipReader(std::string_view file);
  ~ZipReader();

  /// Of the members, in order.
  const std::vector<std::string>& names() const { return names_; }

  /// A member's bytes, once they match its checksum: in the file itself or, if they were deflated, in `scratch`.
  std::string_view read(std::size_t member, Buffer<char>& scratch) const;

 private:
  struct Archive;

  std::unique_ptr<Archive> archive_;
  std::vector<std::string> names_;
};

using AddZipMember = Callback<const std::string&, std::string_view>;

/// An uncompressed archive of what `members` adds, by name and bytes. `capacity` is at least the archive's size.
std::vector<std::uint8_t> write_zip(std::uint64_t capacity, Callback<AddZipMember> members);

}  // namespace kernlet
