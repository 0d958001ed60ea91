// Stands in for libc++abi's default handlers, which spend 0.3 kB of the download on a message that is never printed.
#include <cstdlib>
#include <exception>
#include <new>

extern "C" {

std::terminate_handler __cxa_terminate_handler = std::abort;
std::terminate_handler __cxa_unexpected_handler = std::abort;
std::new_handler __cxa_new_handler = nullptr;
}
