#include <bit>

#include "../../common/allocation_table.hpp"
#include "scheduler.hpp"

namespace sycl {
namespace {

struct usm_allocation {
  std::byte* begin;
  std::size_t bytes;
  usm::alloc kind;
};
using allocations = heddle::detail::allocation_table<usm_allocation>;

heddle::memory_kind memory_kind_of(usm::alloc kind) {
  if (kind == usm::alloc::device) return heddle::memory_kind::device;
  return kind == usm::alloc::host ? heddle::memory_kind::pinned : heddle::memory_kind::managed;
}

}  // namespace

void* detail::allocate_usm(std::size_t alignment, std::size_t count, std::size_t element_bytes, usm::alloc kind) {
  constexpr std::size_t usual_alignment = 128;  // every buffer of heddle's has it
  const std::size_t slack = alignment > usual_alignment ? alignment : 0;
  std::size_t bytes = 0, room = 0;
  if (count == 0 || kind == usm::alloc::unknown || !std::has_single_bit(alignment) ||
      __builtin_mul_overflow(count, element_bytes, &bytes) || __builtin_add_overflow(bytes, slack, &room)) {
    return nullptr;
  }
  try {
    heddle::buffer<std::byte> memory{memory_queue(), room, memory_kind_of(kind)};
    void* data = memory.data();
    std::align(alignment, bytes, data, room);
    allocations::get().add({static_cast<std::byte*>(data), bytes, kind}, std::move(memory));
    return data;
  } catch (const heddle::error& error) {
    if (error.code() == heddle::errc::out_of_memory) return nullptr;
    throw to_sycl(error);
  }
}

void detail::release_usm(void* data) {
  if (!allocations::get().erase(data)) {
    throw_error(errc::invalid,
                "sycl::free was given a pointer that no malloc of SYCL's gave, or that is already freed");
  }
  // The release takes its turn in that queue, and the checker is to see a later use as one after it.
  if (program_is_checked && !inside_host_task) memory_queue().record().wait();
}

void free(void* data, detail::any_owner) {
  if (data == nullptr) return;
  if (!detail::inside_host_task) detail::wait_for_all_queues();
  detail::release_usm(data);
}

usm::alloc get_pointer_type(const void* address, const context&) {
  const auto found = allocations::get().find(address);
  return found ? found->kind : usm::alloc::unknown;
}

device get_pointer_device(const void* address, const context& shared) {
  if (get_pointer_type(address, shared) == usm::alloc::unknown) {
    detail::throw_error(errc::invalid, "get_pointer_device was given a pointer that no malloc of SYCL's gave");
  }
  return {};
}

}  // namespace sycl
