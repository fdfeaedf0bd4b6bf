// Runs the items of one group as fibers on one thread.
#pragma once

#include <array>
#include <heddle/backend/cpu/fibers/runtime.hpp>

#include "backend/cpu/fibers/context.hpp"
#include "backend/cpu/fibers/snapshot.hpp"

namespace heddle::detail::cpu {

/// An item runs until it waits or returns. Then one that is ready goes on or, if there is none, the next one starts.
/// When neither is possible and items still wait, the group has diverged.
///
/// A fiber whose item returns takes the next item, so a kernel that only waits within sub-groups needs `width` stacks.
/// If that item must not start yet, the fiber is parked until one may, in this group or a later one.
class scheduler {
public:
  scheduler() { running_ = fibers_.data(); }

  /// Takes over `group` from its plain loop, where `item` is about to wait and the earlier ones have returned.
  void adopt(item_group_state& group, std::uint32_t item);

  inline void arrive_at_group(std::uint32_t item, const collective_call& what, void* record);
  inline void arrive_at_lanes(std::uint32_t item, const collective_call& what, void* record, std::uint64_t lanes);
  std::uint64_t active_lanes(std::uint32_t item, call_site site);
  void yield(std::uint32_t item);
  inline void end_item();
  void finish_group();
  /// Lets the fibers return, after the last group of a launch.
  void end_fibers();

  /// The running item's. Before `adopt`, the plain loop's items share one.
  void*& item_context() { return running_->item_context; }
  /// Holds until `reset`.
  void use_cuda_rules() { has_cuda_rules_ = true; }
  bool has_cuda_rules() const { return has_cuda_rules_; }

  std::uint32_t running_item() const { return index_of(*running_); }
  std::size_t running_group() const { return group_->linear_id; }
  /// The fiber stack whose guard holds `address`, if any. Safe in a signal handler.
  const stack* overflowed_stack(const void* address) const;
  /// Drops any fibers that a fault left on the stacks.
  void reset();
  /// The same, and gives the stacks back.
  void release_stacks();
  /// Moves a group that is in the middle of a collective of all its items to `saved`, and resets. Its plain loop runs
  /// on `base`, and the code that computes the collective is suspended in `computing`.
  void move_to(snapshot& saved, stack& base, const context& computing);

private:
  static constexpr std::uint32_t max_sub_groups = max_group_items / 4;

  struct fiber {
    context suspended;
    fiber* next = nullptr;
    const collective_call* waits_at = nullptr;
    std::uint64_t lanes = 0;  ///< those it waits with, in a sub-group
    void* item_context = nullptr;
  };

  /// One `active_mask` call.
  struct poll {
    call_site site;
    std::uint64_t lanes;
  };

  [[gnu::always_inline]] inline static context& fiber_main(void* self);

  std::uint32_t index_of(const fiber& f) const { return static_cast<std::uint32_t>(&f - fibers_.data()); }
  inline void suspend(fiber& self);
  void suspend_with_none_ready(fiber& self);
  inline fiber& pop_ready();
  void make_ready(std::uint32_t first, std::uint64_t lanes);
  void complete_group_call(const collective_call& what);
  void complete_lanes_call(std::uint32_t item);
  void answer_polls();
  void after_item();
  void end_item_with_none_ready();
  inline void assign_next_item();
  inline void start_next_item(context& from);
  void start_next_item_on_new_fiber(context& from);

  // In cuda_rules.cpp. The first makes some item ready, or fails.
  void unblock_items();
  void complete_partial_lanes_calls();
  void complete_partial_group_call();

  // Fails with a message that names the items. In divergence.cpp.
  [[noreturn]] void fail_diverged() const;
  [[noreturn]] void fail_mismatched(std::uint32_t item, std::uint32_t other) const;
  [[noreturn]] void fail_not_member(std::uint32_t item, const collective_call& what, std::uint64_t lanes) const;

  item_group_state* group_ = nullptr;
  fiber* running_ = nullptr;  ///< not beside `ready_`, which g++ would then store by way of a vector register
  std::uint32_t size_ = 0;
  std::uint32_t width_ = 0;
  int width_bits_ = 0;
  std::uint32_t started_ = 0;  ///< items start in order
  fiber* ready_ = nullptr;     ///< a list

  // The items at the work-group's collective, as a list in order of arrival.
  fiber* first_arrived_ = nullptr;
  fiber* last_arrived_ = nullptr;
  std::uint32_t arrived_ = 0;
  decltype(collective_call::finish) finish_ = nullptr;  ///< which collective that is

  std::uint32_t lanes_waiting_ = 0;
  std::uint32_t lanes_polling_ = 0;
  std::uint32_t lanes_yielded_ = 0;
  bool has_cuda_rules_ = false;
  std::array<std::uint64_t, max_sub_groups> waiting_{};  ///< for each sub-group, the lanes at its collectives
  std::array<std::uint64_t, max_sub_groups> polling_{};  ///< those in `active_mask`,
  std::array<std::uint64_t, max_sub_groups> yielded_{};  ///< and those that have yielded

  std::array<fiber, max_group_items> fibers_;
  std::array<void*, max_group_items> records_{};
  context plain_loop_;  ///< waits in `finish_group`

  assignment next_{};
  std::uint32_t parked_count_ = 0;
  std::array<context, max_group_items> parked_;  ///< the fibers that wait in `end_item`

  std::vector<stack*> stacks_;
  std::size_t stacks_in_use_ = 0;
  /// For `move_to`: all stacks in the order of their addresses, each with its lowest frame.
  std::vector<std::pair<stack*, std::byte*>> frames_;
};

}  // namespace heddle::detail::cpu
