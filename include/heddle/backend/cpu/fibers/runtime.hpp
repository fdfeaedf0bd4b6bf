// What item-form kernels call in the compiled fiber scheduler.
#pragma once

#include <heddle/backend/cpu/runtime.hpp>

namespace heddle::detail::cpu {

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

}  // namespace heddle::detail::cpu
