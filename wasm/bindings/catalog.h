#pragma once

#include "reply.h"

namespace kernlet::js {

inline constexpr const char* kLeftOut =
    "it was left out of this .wasm file; add its family to the build's --families, or use the whole binary of this "
    "version";

/// A type as wasm/src/options/catalog.ts declares it. A struct's fields come with their help and their defaults.
Reply describe_type(const Type* type);

/// The options struct whose builder has this name, or null if no operator takes one.
const RecordType* find_options(std::string_view name);

}  // namespace kernlet::js
