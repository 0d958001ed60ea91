#include "support/borrowed.h"

#include <sys/mman.h>
#include <unistd.h>

#include <cstdlib>
#include <cstring>
#include <new>

namespace kernlet::test {

Borrowed::Borrowed(const Tensor& source, Placement placement) : tensor(source) {
  if (!source.defined() || source.numel() == 0) return;
  const std::size_t bytes = source.nbytes();
  char* start = nullptr;
  if (placement == Placement::kUnaligned) {
    const std::size_t offset = element_size(source.dtype());
    memory = {std::malloc(offset + bytes), std::free};
    start = static_cast<char*>(memory.get()) + offset;
    std::memcpy(start, source.data_ptr(), bytes);
  } else {
    const auto page = static_cast<std::size_t>(sysconf(_SC_PAGESIZE));
    const std::size_t usable = (bytes + page - 1) / page * page, mapped = usable + 2 * page;
    void* pages = mmap(nullptr, mapped, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (pages == MAP_FAILED) throw std::bad_alloc();
    memory = {pages, [mapped](void* address) { munmap(address, mapped); }};
    char* first = static_cast<char*>(pages) + page;
    start = placement == Placement::kAfterGuardPage ? first : first + usable - bytes;
    mprotect(first, usable, PROT_READ | PROT_WRITE);
    std::memcpy(start, source.data_ptr(), bytes);
    mprotect(first, usable, PROT_READ);
  }
  tensor = from_blob(start, source.sizes(), source.dtype());
}

}  // namespace kernlet::test
