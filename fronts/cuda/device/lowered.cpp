// The functions that the lowering puts calls of into a file.
#include <heddle_cuda/primitives.h>

#include <cstdlib>

#include "device/thread.hpp"

namespace heddle::detail::cuda_front {

extern "C" {

HEDDLE_FN void heddle_cuda_read_built_in(unsigned which, uint3* value) { *value = this_thread().built_ins[which]; }

HEDDLE_FN void* heddle_cuda_shared(std::size_t offset, [[maybe_unused]] std::size_t bytes,
                                   [[maybe_unused]] const char* name) {
#ifdef HEDDLE_DETAIL_CHECKED
  return check::local_variable(offset, bytes, name);
#else
  return this_thread().shared + offset;
#endif
}

HEDDLE_FN void* heddle_cuda_dynamic_shared(const char* name) {
  return heddle_cuda_shared(this_thread().static_shared_bytes, this_thread().dynamic_shared_bytes, name);
}

HEDDLE_FN void heddle_cuda_yield() { yield(); }

HEDDLE_FN void heddle_cuda_yield_on_fibers() {
  HEDDLE_CUDA_IF_WIDENED(return);
  yield();
}

// A turn of a loop that does nothing but wait, and the end of any loop that waits. The checker has a test of its own.
HEDDLE_FN void heddle_cuda_spin() {
#ifndef HEDDLE_DETAIL_CHECKED
  watch_for_deadlock(volume(this_thread().built_ins[3]));
#endif
  yield();
}
HEDDLE_FN void heddle_cuda_end_wait() {
#ifndef HEDDLE_DETAIL_CHECKED
  if (!a_wait_has_ended.load(std::memory_order_relaxed)) a_wait_has_ended.store(true, std::memory_order_relaxed);
#endif
}

/// `mask`, and on fibers also the lanes that come to `site` with the caller.
HEDDLE_FN unsigned heddle_cuda_with_callers(unsigned mask, const void* site) {
  HEDDLE_CUDA_IF_WIDENED(return mask);
  return mask | warp_active(site);
}

/// Holds a lane back until the rest of its warp has come as far as it can.
HEDDLE_FN void heddle_cuda_lock_step() {
  static const char site = 0;
  warp_active(&site);
}

void heddle_cuda_declare_variable(void* address, std::size_t bytes, [[maybe_unused]] const char* name,
                                  [[maybe_unused]] bool is_constant) {
  register_variable(address, bytes);
  HEDDLE_DETAIL_CHECK(add_global_variable(address, bytes, name, is_constant));
}

#ifdef HEDDLE_DETAIL_CHECKED

void heddle_cuda_start_checker() {
  check::use_cuda_words();
  static constexpr checker_hooks hooks{
      [](const void* address, std::size_t bytes) { check::add_global_variable(address, bytes, "(registered)", false); },
      check::remove_global_variable, check::is_device_memory, check::report_failed_call};
  register_checker(hooks);
}

void heddle_cuda_check_alignment(const void* address, std::size_t alignment, bool writes) {
  if (reinterpret_cast<std::uintptr_t>(address) % alignment != 0) check::report_misaligned(address, alignment, writes);
}

void heddle_cuda_check_bounds(std::size_t offset, std::size_t bytes, std::size_t room) {
  if (offset > room || bytes > room - offset) check::report_outside_variable(static_cast<std::ptrdiff_t>(offset), room);
}

// malloc, free, new and delete in a kernel.

void* heddle_cuda_malloc(std::size_t bytes) {
  void* const memory = std::malloc(bytes);
  if (memory != nullptr && bytes != 0) check::add_global_variable(memory, bytes, "(from the heap)", false);
  return memory;
}

void heddle_cuda_free(void* memory) {
  check::remove_global_variable(memory);
  std::free(memory);
}

void heddle_cuda_launch_checked(const queue& q, const char* name, const launch& work) {
  launch_as<3, body_by_pointer>(q, name, work);
}

// A volatile access is a relaxed atomic one in CUDA's memory model. Only in shared memory, and in a kernel that neither
// waits nor fences, does it stay plain: there it stands for the lock step of a warp, which CUDA no longer promises.
#define HEDDLE_CUDA_VOLATILE(bits)                                                                                  \
  std::uint##bits##_t heddle_cuda_load_##bits(const std::uint##bits##_t* object, bool kernel_synchronises) {        \
    return kernel_synchronises || !is_shared(object) ? atomic_ref<const std::uint##bits##_t>{*object}.load()        \
                                                     : *object;                                                     \
  }                                                                                                                 \
  void heddle_cuda_store_##bits(std::uint##bits##_t* object, std::uint##bits##_t value, bool kernel_synchronises) { \
    if (kernel_synchronises || !is_shared(object)) atomic_ref{*object}.store(value);                                \
    else *object = value;                                                                                           \
  }
HEDDLE_CUDA_VOLATILE(8)
HEDDLE_CUDA_VOLATILE(16)
HEDDLE_CUDA_VOLATILE(32)
HEDDLE_CUDA_VOLATILE(64)

#elif defined(HEDDLE_DETAIL_PASS)

// The lowering links one of these launchers anew for each kernel, with that kernel's body in this one's place.
void heddle_cuda_body(const void* arguments);

namespace {
struct body_by_name {
  /// Fibers gain little from copies of their own, which would take much of the compiler's time.
  HEDDLE_DETAIL_FN static void run(const launch& work) {
    if (cpu::heddle_is_widened()) heddle_cuda_body(work.arguments);
    else body_by_pointer::run(work);
  }
};
}  // namespace

#define HEDDLE_CUDA_LAUNCHER(n)                                                       \
  void heddle_cuda_launch_##n(const queue& q, const char* name, const launch& work) { \
    launch_as<n, body_by_name>(q, name, work);                                        \
  }
HEDDLE_CUDA_LAUNCHER(1)
HEDDLE_CUDA_LAUNCHER(2)
HEDDLE_CUDA_LAUNCHER(3)

#endif
}

}  // namespace heddle::detail::cuda_front
