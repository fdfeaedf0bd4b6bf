// Unified shared memory. All of it is the host's, but the checker holds each kind to a GPU's rules.
#pragma once

#include <sycl/host/queue.hpp>

namespace sycl {

namespace usm {
enum class alloc { host, device, shared, unknown };
}

namespace detail {

/// Null if there is no room, for no bytes, and for an alignment that is no power of two.
void* allocate_usm(std::size_t alignment, std::size_t count, std::size_t element_bytes, usm::alloc kind);

/// As a parameter: a queue, or a context. There is one device, so neither matters.
struct any_owner {
  any_owner(const queue&) {}
  any_owner(const context&) {}
};

template <class T>
T* allocate_usm(std::size_t alignment, std::size_t count, usm::alloc kind) {
  using element = std::conditional_t<std::is_void_v<T>, std::byte, T>;
  if ((alignment & (alignment - 1)) == 0 && alignment < alignof(element)) alignment = alignof(element);
  return static_cast<T*>(allocate_usm(alignment, count, sizeof(element), kind));
}

}  // namespace detail

// With no T, `count` is in bytes.
#define HEDDLE_DETAIL_ALLOCATOR(suffix, kind, ...)                                                             \
  template <class T = void>                                                                                    \
  T* malloc##suffix(std::size_t count, __VA_ARGS__, const property_list& = {}) {                               \
    return detail::allocate_usm<T>(0, count, kind);                                                            \
  }                                                                                                            \
  template <class T = void>                                                                                    \
  T* aligned_alloc##suffix(std::size_t alignment, std::size_t count, __VA_ARGS__, const property_list& = {}) { \
    return detail::allocate_usm<T>(alignment, count, kind);                                                    \
  }
HEDDLE_DETAIL_ALLOCATOR(_device, usm::alloc::device, const queue&)
HEDDLE_DETAIL_ALLOCATOR(_device, usm::alloc::device, const device&, const context&)
HEDDLE_DETAIL_ALLOCATOR(_shared, usm::alloc::shared, const queue&)
HEDDLE_DETAIL_ALLOCATOR(_shared, usm::alloc::shared, const device&, const context&)
HEDDLE_DETAIL_ALLOCATOR(_host, usm::alloc::host, detail::any_owner)
HEDDLE_DETAIL_ALLOCATOR(, kind, const queue&, usm::alloc kind)
HEDDLE_DETAIL_ALLOCATOR(, kind, const device&, const context&, usm::alloc kind)
#undef HEDDLE_DETAIL_ALLOCATOR

/// It first waits for the kernels and copies in all queues, as cudaFree does.
void free(void* data, detail::any_owner);

usm::alloc get_pointer_type(const void* address, const context&);
device get_pointer_device(const void* address, const context&);

template <class T, usm::alloc Kind, std::size_t Alignment = 0>
class usm_allocator {
  static_assert(Kind != usm::alloc::device, "heddle: a container on the host cannot use device memory");

public:
  using value_type = T;
  using propagate_on_container_copy_assignment = std::true_type;
  using propagate_on_container_move_assignment = std::true_type;
  using propagate_on_container_swap = std::true_type;
  template <class U>
  struct rebind {
    using other = usm_allocator<U, Kind, Alignment>;
  };

  usm_allocator(const context& owner, const device&, const property_list& = {}) : impl_{owner} {}
  usm_allocator(const queue& q, const property_list& = {}) : impl_{q.get_context()} {}
  template <class U>
  usm_allocator(const usm_allocator<U, Kind, Alignment>& other) noexcept : impl_{detail::inside::of(other)} {}
  // Moving copies, so that a container that was moved from can still allocate and compare.
  usm_allocator(const usm_allocator&) = default;
  usm_allocator& operator=(const usm_allocator&) = default;
  ~usm_allocator() = default;

  T* allocate(std::size_t count) {
    T* const data = detail::allocate_usm<T>(Alignment, count, Kind);
    if (data == nullptr && count != 0) detail::throw_error(errc::memory_allocation, "usm_allocator is out of memory");
    return data;
  }
  void deallocate(T* data, std::size_t) { sycl::free(data, impl_); }

  template <class U, usm::alloc OtherKind, std::size_t OtherAlignment>
  bool operator==(const usm_allocator<U, OtherKind, OtherAlignment>& other) const {
    return Kind == OtherKind && Alignment == OtherAlignment && impl_ == detail::inside::of(other);
  }

private:
  friend detail::inside;

  context impl_;
};

}  // namespace sycl
