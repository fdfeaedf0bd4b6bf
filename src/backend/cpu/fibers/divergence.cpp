// Finds out why a group's fibers are stuck.
#include "backend/cpu/divergence.hpp"

#include <algorithm>

#include "backend/cpu/fibers/scheduler.hpp"

namespace heddle::detail::cpu {
namespace {

divergence divergence_in(const item_group_state& group) { return {group.linear_id, group.size, group.width}; }

}  // namespace

void scheduler::fail_diverged() const {
  std::vector<bool> at_group(size_);
  const fiber* next = first_arrived_;
  for (std::uint32_t i = 0; i < arrived_; ++i, next = next->next) at_group[index_of(*next)] = true;

  // A stuck sub-group is the cause, and items that wait for it at the group's barrier are the effect.
  const auto stuck = std::find_if(waiting_.begin(), waiting_.end(), [](std::uint64_t lanes) { return lanes != 0; });
  if (stuck == waiting_.end()) {
    divergence_in(*group_).some_returned(first_arrived_->waits_at->name, [&](std::uint32_t i) { return at_group[i]; });
  }
  const auto sub_group = static_cast<std::uint32_t>(stuck - waiting_.begin());
  const fiber* const lanes = &fibers_[std::size_t{sub_group} * width_];
  const fiber& example = lanes[countr_zero(*stuck)];
  std::uint64_t present = 0;
  for (const std::uint32_t lane : lane_mask<64>{*stuck}) {
    if (lanes[lane].lanes == example.lanes) present |= std::uint64_t{1} << lane;
  }
  divergence_in(*group_).lanes_absent(sub_group, example.waits_at->name, example.lanes, present);
}

void scheduler::fail_mismatched(std::uint32_t item, std::uint32_t other) const {
  divergence_in(*group_).mismatched(item, fibers_[item].waits_at->name, other, fibers_[other].waits_at->name);
}

void scheduler::fail_not_member(std::uint32_t item, const collective_call& what, std::uint64_t lanes) const {
  divergence_in(*group_).not_member(item, what.name, lanes);
}

}  // namespace heddle::detail::cpu
