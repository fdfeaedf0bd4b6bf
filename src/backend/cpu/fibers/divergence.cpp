// The messages for items that do not meet as they must.
#include <algorithm>

#include "backend/cpu/fibers/scheduler.hpp"
#include "backend/cpu/threads/worker.hpp"
#include "host/text.hpp"

namespace heddle::detail::cpu {
namespace {

/// "0-3, 8, 10-11": the numbers under `count` that pass `test`. A long list is cut short.
template <class Test>
std::string list_of(std::uint32_t count, const Test& test) {
  std::string text;
  for (std::uint32_t first = 0; first < count; ++first) {
    if (!test(first)) continue;
    if (text.size() > 120) return text + ", ...";
    std::uint32_t last = first;
    while (last + 1 < count && test(last + 1)) ++last;
    text += concat(text.empty() ? "" : ", ", first, last != first ? concat("-", last) : "");
    first = last;
  }
  return text.empty() ? "(none)" : text;
}

std::string list_of(std::uint64_t lanes) {
  return list_of(64, [&](std::uint32_t lane) { return lane_mask<64>{lanes}.test(lane); });
}

[[noreturn]] void fail_in(const item_group_state& group, const std::string& message) {
  throw kernel_failure{errc::divergence, concat("in group ", group.linear_id, ", ", message)};
}

}  // namespace

void scheduler::fail_diverged() const {
  std::vector<bool> at_group(size_);
  const fiber* next = first_arrived_;
  for (std::uint32_t i = 0; i < arrived_; ++i, next = next->next) at_group[index_of(*next)] = true;

  // A stuck sub-group is the cause, and items that wait for it at the group's barrier are the effect.
  const auto stuck = std::find_if(waiting_.begin(), waiting_.end(), [](std::uint64_t lanes) { return lanes != 0; });
  if (stuck == waiting_.end()) {
    fail_in(*group_, concat("items ", list_of(size_, [&](std::uint32_t i) { return at_group[i]; }), " wait at ",
                            first_arrived_->waits_at->name, ", but items ",
                            list_of(size_, [&](std::uint32_t i) { return !at_group[i]; }),
                            " returned without reaching it; every item of a group must"));
  }
  const auto sub_group = static_cast<std::uint32_t>(stuck - waiting_.begin());
  const fiber* const lanes = &fibers_[std::size_t{sub_group} * width_];
  const fiber& example = lanes[countr_zero(*stuck)];
  std::uint64_t present = 0;
  for (const std::uint32_t lane : lane_mask<64>{*stuck}) {
    if (lanes[lane].lanes == example.lanes) present |= std::uint64_t{1} << lane;
  }
  fail_in(*group_, concat("lanes ", list_of(present), " of sub-group ", sub_group, " wait at ", example.waits_at->name,
                          ", but lanes ", list_of(example.lanes & ~present),
                          " returned or wait elsewhere; in divergent code, use a subset of the lanes that take part"));
}

void scheduler::fail_mismatched(std::uint32_t item, std::uint32_t other) const {
  const auto who = [&](std::uint32_t i) { return concat("item ", i, " (lane ", i % width_, ")"); };
  const std::string_view name = fibers_[item].waits_at->name;
  const std::string_view other_name = fibers_[other].waits_at->name;
  fail_in(*group_, concat(who(item), " reached ", name, " while ", who(other), " waits at ", other_name,
                          name == other_name ? " of another type" : "", "; all must reach the same collective"));
}

void scheduler::fail_not_member(std::uint32_t item, const collective_call& what, std::uint64_t lanes) const {
  fail_in(*group_, concat("lane ", item % width_, " of sub-group ", item / width_, " called ", what.name,
                          " on the subset of lanes ", list_of(lanes), ", which lacks it"));
}

}  // namespace heddle::detail::cpu
