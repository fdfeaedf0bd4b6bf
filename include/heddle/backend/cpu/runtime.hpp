// What running kernels call in the CPU back end's compiled runtime.
#pragma once

#include <heddle/collective/team.hpp>
#include <heddle/host/error.hpp>

namespace heddle::detail::cpu {

/// The sub-group width of a launch that demands none.
inline constexpr std::uint32_t default_width = 32;

/// Abandons the running kernel. The queue's next `wait()` throws this message.
[[noreturn]] [[gnu::cold]] void fail(errc code, const char* format, ...);

/// Whether `address` lies in the running group's local memory.
bool is_local(const void* address);

class scheduler;
struct item_group_state;

/// The item that a fiber is to run. With no group, the fiber is to return.
struct assignment {
  item_group_state* group;
  std::uint32_t item;
};

/// An item-form group. Its items run in a plain loop until one first waits; the runtime then gives the rest fibers.
struct item_group_state {
  void (*run_items)(const assignment& next);  ///< a fiber's loop: runs `next`, and calls `end_item`
  std::size_t linear_id;
  std::uint32_t size;
  std::uint32_t width;
  scheduler* fibers = nullptr;  ///< set once an item has waited
};

/// A collective. The last item to arrive calls `finish` with every member's record, in rank order.
struct collective_call {
  const char* name;
  void (*finish)(const void* context, void* const* records, std::uint32_t count);
  const void* context;
  bool orders_memory = true;  ///< whether the contract makes it a barrier over a sub-group too
};

inline constexpr collective_call plain_barrier{"group_barrier", nullptr, nullptr};

// Each blocks the item for one fiber switch.
void arrive_at_group(item_group_state& group, std::uint32_t item, const collective_call& what, void* record);
void arrive_at_lanes(item_group_state& group, std::uint32_t item, const collective_call& what, void* record,
                     std::uint64_t lanes);
std::uint64_t active_lanes(item_group_state& group, std::uint32_t item, call_site site);

/// Waits for the fiber's next assignment, perhaps in a later group. That costs one switch, where a fiber that returned
/// and another that started would cost several.
void end_item(item_group_state& group);

/// Runs the other items to their end, once the plain loop's item that first waited has returned.
void finish_group(item_group_state& group);

/// The item form.
template <std::uint32_t Width>
struct fiber_backend {
  static constexpr execution runs_on = execution::fibers;
  static constexpr std::uint32_t width = Width;

  item_group_state* state;
};

/// Where a group-form kernel is. It lives in the launch's loop, so the optimiser removes it and the checks on it.
struct loop_state {
  enum class level { group, sub_group, item };

  level inside = level::group;
  /// The items that the running code stands for: the group's, or one sub-group's.
  std::uint32_t first = 0;
  std::uint32_t count = 0;
};

/// A group's global ids along the last dimension.
struct global_ids {
  std::size_t origin;  ///< the first item's
  std::size_t bound;   ///< above them all
};

/// The group form.
template <std::uint32_t Width>
struct loop_backend {
  static constexpr execution runs_on = execution::loops;
  static constexpr std::uint32_t width = Width;

  loop_state* state;
  global_ids ids;
};

template <class Team>
concept cpu_team = runs_on<Team, execution::fibers, execution::loops>;
template <class Team>
concept loop_team = runs_on<Team, execution::loops>;

}  // namespace heddle::detail::cpu
