// What checked kernels call in heddle::check's compiled runtime. Their loads, stores and atomics get there by
// themselves: the compiler instruments them as for ThreadSanitizer, and heddle supplies the functions that it calls.
#pragma once

#include <heddle/backend/cpu/fibers/runtime.hpp>
#include <heddle/core/memory_model.hpp>
#include <heddle/host/launch_info.hpp>

// Collectives are told apart by where they are called from, so a call must be neither copied nor merged with another.
// g++ takes that from heddle::check's options.
#ifdef __clang__
#define HEDDLE_DETAIL_ONE_CALL_SITE __attribute__((noduplicate, nomerge))
#else
#define HEDDLE_DETAIL_ONE_CALL_SITE
#endif

namespace heddle::detail::check {

/// A launch with its kernel's type erased.
class kernel {
public:
  struct plan {
    const char* signature;
    kernel_form form;
    std::size_t items;  ///< of the whole launch
    std::uint32_t group_size;
    std::uint32_t width;
    std::size_t bytes;  ///< of the derived object, which holds the arguments that items read
    any_range grid, shape;
    bool is_cooperative = false;
  };

  explicit kernel(const plan& work) : work{work} {}
  virtual ~kernel() = default;

  virtual void run_item(std::size_t group, std::uint32_t item) const = 0;

  const plan work;
};

void submit(const queue& q, std::unique_ptr<kernel> launch);

/// The sub-group width of a launch that demands none: 32, or 64 if HEDDLE_CHECK says so.
std::uint32_t default_width();

/// Waits in a barrier or collective of the whole group, or else of `lanes`. `resume` must follow at once: the two are
/// apart so that the switch of fibers is a tail call.
HEDDLE_DETAIL_ONE_CALL_SITE void arrive(const cpu::collective_call& call, void* record, bool of_group,
                                        std::uint64_t lanes);
void resume();
std::uint64_t active_lanes(call_site site);

/// As the CPU back end's.
struct root_primitives {
  static void wait_for_groups(const char* name);
  static void* root_values();
};

/// Whose code is running in a group-form kernel.
enum class nesting { group, sub_group, item };

/// Fails unless the caller is between the loops of the group or, if `of_group` is false, of a sub-group.
void require_between_loops(bool of_group, const char* operation);
/// Calls `f(argument)` as the body of a loop over sub-groups or items, on a stack frame of its own.
HEDDLE_DETAIL_ONE_CALL_SITE void run_nested(nesting body, void (*f)(const void*), const void* argument);

struct group_copy {
  void* destination;
  const void* source;
  std::size_t count, stride, element_bytes;

  bool operator==(const group_copy&) const = default;
};

pending_copy start_copy(const group_copy& copy);
HEDDLE_DETAIL_ONE_CALL_SITE void wait_for_copies(std::uint32_t ticket);

/// heddle's own sort needs no checking, so the checker sorts in its place.
struct sort_request {
  struct column {
    void* data;
    std::size_t element_bytes;  ///< 0 if there is no such column
  };

  column keys, values;
  std::size_t count;
  bool (*before)(const void* context, const void* one, const void* other);
  const void* context;
};

/// For item 0 of a flat kernel of two.
void sort(const sort_request& request);

/// The local memory argument at `offset`, set apart from the others so that an overrun shows.
std::byte* local_argument(std::size_t offset, std::size_t bytes);

/// The compiler's atomics have no scope, so it is sent ahead.
void scope_next_atomic(memory_scope scope);
void fence(memory_order order, memory_scope scope);

}  // namespace heddle::detail::check
