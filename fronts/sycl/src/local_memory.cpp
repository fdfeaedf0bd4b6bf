// Lays out a group's local memory: first the command group's accessors, then the kernel's `group_local_memory`.
#include <pthread.h>

#include <cstdlib>
#include <sycl/ext/oneapi/group_local_memory.hpp>

#include "runtime.hpp"

namespace sycl::detail {

constexpr std::size_t local_alignment = 64;

std::size_t reserve_local(handler& cgh, const heddle::detail::any_range& extents, std::size_t element_bytes) {
  constexpr std::size_t absurd = std::size_t{1} << 48;  // for the launch to refuse, where a size could wrap round
  std::size_t bytes = element_bytes;
  for (int d = 0; d < 3; ++d) {
    if (__builtin_mul_overflow(bytes, extents.extents[d], &bytes) || bytes > absurd) bytes = absurd;
  }
  std::size_t& end = inside::of(cgh).local_bytes;
  return std::exchange(end, end + heddle::ceil_div(bytes, local_alignment) * local_alignment);
}

struct local_placement {
  const local_objects* kernel;
  std::size_t offset;
  local_placement* next;
};

// Kernels call it, so it uses no inline function of C++'s library: the linker might pick a checked file's copy.
std::size_t local_offset(local_objects* kernel, local_site* site, std::size_t bytes) noexcept {
  const auto find = [&] {
    const local_placement* known = __atomic_load_n(&site->placements, __ATOMIC_ACQUIRE);
    while (known != nullptr && known->kernel != kernel) known = known->next;
    return known;
  };
  if (const local_placement* const known = find()) return known->offset;

  static pthread_mutex_t placing = PTHREAD_MUTEX_INITIALIZER;
  pthread_mutex_lock(&placing);
  if (find() == nullptr) {
    auto* const added = static_cast<local_placement*>(std::malloc(sizeof(local_placement)));
    if (added == nullptr) std::abort();
    *added = {kernel, kernel->bytes, site->placements};
    kernel->bytes += (bytes + local_alignment - 1) / local_alignment * local_alignment;
    __atomic_store_n(&site->placements, added, __ATOMIC_RELEASE);
  }
  pthread_mutex_unlock(&placing);
  return find()->offset;
}

}  // namespace sycl::detail
