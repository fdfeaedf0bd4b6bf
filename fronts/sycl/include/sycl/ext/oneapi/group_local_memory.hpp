// sycl_ext_oneapi_local_memory: an object in local memory for each call in the source.
#pragma once

#include <sycl/kernel/group_algorithms.hpp>

#define SYCL_EXT_ONEAPI_LOCAL_MEMORY 1

namespace sycl {
namespace detail {

struct local_placement;

/// One call in the source, with where each kernel that reaches it has put its object.
struct local_site {
  local_placement* placements = nullptr;
};

/// The offset of the site's object among the kernel's. It never changes once it is known, so the optimiser may take
/// this for a function of its arguments.
[[gnu::const]] std::size_t local_offset(local_objects* kernel, local_site* site, std::size_t bytes) noexcept;

template <class T, class Call>
HEDDLE_FN inline T* local_object() {
  static_assert(std::is_trivially_destructible_v<T>, "heddle: group_local_memory needs a trivially destructible type");
  static_assert(alignof(T) <= 64, "heddle: local memory is aligned to at most 64 bytes");
  static constinit local_site site;
  const item_context& context = running_item_for<T>();
  const std::size_t offset = context.accessor_bytes + local_offset(context.objects, &site, sizeof(T));
  if (offset + sizeof(T) > context.local_bytes) {
    heddle::detail::cpu::fail(heddle::errc::invalid_launch,
                              "group_local_memory needs %zu bytes of local memory, but a group has %zu",
                              offset + sizeof(T), context.local_bytes);
  }
  return reinterpret_cast<T*>(local_piece(offset, sizeof(T)));
}

}  // namespace detail

namespace ext::oneapi {

template <class T, int N, class Call = decltype([] {})>
HEDDLE_FN inline local_ptr<T> group_local_memory_for_overwrite(const group<N>& g) {
  T* const object = detail::local_object<T, Call>();
  if constexpr (!std::is_trivially_default_constructible_v<T>) {
    if (g.leader()) ::new (static_cast<void*>(object)) T;
    sycl::group_barrier(g);
  }
  return object;
}

template <class T, int N, class... Args, class Call = decltype([] {})>
HEDDLE_FN inline local_ptr<T> group_local_memory(const group<N>& g, Args&&... args) {
  T* const object = detail::local_object<T, Call>();
  if (g.leader()) ::new (static_cast<void*>(object)) T{static_cast<Args&&>(args)...};
  sycl::group_barrier(g);
  return object;
}

}  // namespace ext::oneapi
}  // namespace sycl
