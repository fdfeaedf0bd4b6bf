// The scheduler's last resorts, once every item has started and none is ready. Only a front's kernels get past them.
#include <bitset>
#include <heddle/backend/cpu/fibers/item_context.hpp>
#include <utility>

#include "backend/cpu/fibers/scheduler.hpp"
#include "backend/cpu/threads/worker.hpp"

namespace heddle::detail::cpu {

void scheduler::unblock_items() {
  if (has_cuda_rules_ && lanes_waiting_ != 0) complete_partial_lanes_calls();
  if (ready_ != nullptr) return;

  if (lanes_yielded_ != 0) {
    for (std::uint32_t sub_group = ceil_div(size_, width_); sub_group-- != 0;) {
      make_ready(sub_group * width_, std::exchange(yielded_[sub_group], 0));
    }
    lanes_yielded_ = 0;
  } else if (has_cuda_rules_ && lanes_waiting_ == 0) {
    complete_partial_group_call();
  } else {
    fail_diverged();
  }
}

/// Completes each call of a sub-group whose absent lanes can no longer come.
void scheduler::complete_partial_lanes_calls() {
  for (std::uint32_t first = 0; first < size_; first += width_) {
    std::uint64_t& waiting = waiting_[first >> width_bits_];
    const std::uint64_t may_come = waiting | yielded_[first >> width_bits_];
    for (lane_mask<64> open{waiting}; open.any();) {
      const std::uint32_t leader = first + open.lowest();
      const collective_call& what = *fibers_[leader].waits_at;
      std::array<void*, 64> records;  // NOLINT(cppcoreguidelines-pro-type-member-init)
      std::uint32_t count = 0;
      std::uint64_t present = 0;
      for (const std::uint32_t lane : open) {
        const fiber& member = fibers_[first + lane];
        if (member.lanes != fibers_[leader].lanes) continue;
        if (member.waits_at->finish != what.finish) fail_mismatched(leader, first + lane);
        present |= std::uint64_t{1} << lane;
        records[count++] = records_[first + lane];
      }
      open &= ~lane_mask<64>{present};
      if ((fibers_[leader].lanes & may_come) != present) continue;

      if (what.finish != nullptr) what.finish(what.context, records.data(), count);
      waiting &= ~present;
      lanes_waiting_ -= count;
      make_ready(first, present);
    }
  }
}

void scheduler::complete_partial_group_call() {
  last_arrived_->next = nullptr;
  if (const collective_call& what = *first_arrived_->waits_at; what.finish != nullptr) {
    std::bitset<max_group_items> present;
    for (const fiber* member = first_arrived_; member != nullptr; member = member->next)
      present[index_of(*member)] = true;
    for (std::uint32_t item = 0, rank = 0; item < size_; ++item) {
      if (present[item]) records_[rank++] = records_[item];
    }
    what.finish(what.context, records_.data(), arrived_);
  }
  arrived_ = 0;
  ready_ = first_arrived_;
}

void set_item_context(void* context) noexcept { worker::current().fibers().item_context() = context; }

void* item_context() noexcept { return worker::current().fibers().item_context(); }

void use_cuda_rules() noexcept { worker::current().fibers().use_cuda_rules(); }

}  // namespace heddle::detail::cpu
