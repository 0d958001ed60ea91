#pragma once

#include <cstdint>
#include <string>

// A file's numbers and strings, as Python prints them.
namespace kernlet {

/// Of little-endian bytes, however many.
std::string integer_text(std::string_view bytes, bool is_signed);

/// The fewest digits that tell an IEEE float of 2, 4 or 8 bytes from its neighbours. std::to_chars has no float16, and
/// its tables would outweigh all the file readers in the download.
std::string float_text(std::uint64_t bits, std::size_t size);

/// `bytes`, with any that are not UTF-8 written as \xNN.
std::string as_utf8(std::string_view bytes);

/// The start of a file's text, for a message.
std::string in_quotes(std::string_view bytes);

}  // namespace kernlet
