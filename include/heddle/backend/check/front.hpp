// What the fronts for other languages tell the checker. Names must last as long as the process.
#pragma once

#include <cstddef>
#include <cstdint>

namespace heddle::detail::check {

/// From now on reports speak of threads, blocks and streams, and the checker acts as under `keep_going`.
void use_cuda_words();
/// From now on a report's advice names SYCL's remedies.
void use_sycl_words();

/// Gives a buffer the name of a variable. `address` is its first byte. Kernels may not write one that `is_read_only`.
void name_allocation(const void* address, const char* name, bool is_read_only);
/// Lets kernels use a variable of the program as they would a managed buffer. A second call for it does nothing.
void add_global_variable(const void* address, std::size_t bytes, const char* name, bool is_read_only);
/// Takes back the one that starts at `address`, if there is one.
void remove_global_variable(const void* address);
/// Reports a call of the front's API that failed unnoticed. `caller` is a return address beside it.
void report_failed_call(const char* text, const void* caller);

// The rest are for a running kernel.

/// Goes with `cpu::use_cuda_rules`. Items that have returned count as arrived, a sub-group's members may come from
/// different calls and with different arguments, and every atomic read acquires.
void use_cuda_rules();
/// `local_argument`, with a name.
std::byte* local_variable(std::size_t offset, std::size_t bytes, const char* name);
/// Whether an address is in the local memory of any group.
bool is_local(const void* address);
/// For what the compiler's instrumentation misses: an access to a vector type at an address that `alignment` does not
/// divide, and one at `offset` of the item's own variable, which has only `bytes`.
void report_misaligned(const void* address, std::size_t alignment, bool writes);
void report_outside_variable(std::ptrdiff_t offset, std::size_t bytes);
/// `cpu::yield_item` for the running item.
void yield();
/// Between two barriers, calls `f(argument, i)` as item i of the group, for each i < count. The caller's variables are
/// shared among those items. The group's other items must do nothing.
void run_as_items(std::uint32_t count, void (*f)(const void* argument, std::uint32_t item), const void* argument);

}  // namespace heddle::detail::check
