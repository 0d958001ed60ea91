// Stands in for Embind's own start-up code, which registers thirty built-in types before the first call can run.
// The builders need one of them, and only once a builder is made.
#include <emscripten/bind.h>

#include "bind.h"

// NOLINTBEGIN(bugprone-reserved-identifier): Embind's names.
extern "C" {

/// Only for Embind's message about a type that was never bound.
const char* __getTypeName(const std::type_info* /*type*/) { return nullptr; }

// These run every block of bindings again on each worker thread, where none is used.
void _embind_initialize_bindings() {}
void _embind_register_bindings(emscripten::internal::InitFunc* /*block*/) {}
}
// NOLINTEND(bugprone-reserved-identifier)

void kernlet::js::detail::start_embind() noexcept {
  static bool started = false;
  if (std::exchange(started, true)) return;
  emscripten::internal::_embind_register_void(emscripten::internal::TypeID<void>::get(), "void");
  emscripten::class_<Builder>("Builder");  // NOLINT(bugprone-unused-raii): constructing it registers the class.
}
