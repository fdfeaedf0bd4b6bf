// What happens before what within one launch, by the rules of SYCL's and CUDA's scoped memory models.
//
// Barriers over a group or a sub-group, by far the commonest case, cost one stored tick: an access comes before all
// that follow the barrier if its tick is smaller. Only release and acquire, and barriers over subsets, need histories.
#pragma once

#include <heddle/core/grid.hpp>
#include <heddle/core/memory_model.hpp>
#include <unordered_map>

#include "backend/check/history.hpp"
#include "backend/check/timeline.hpp"

namespace heddle::detail::check {

class ordering {
public:
  ordering(operation& op, std::uint32_t width) : op_{op}, width_bits_{std::countr_zero(width)} {}

  void start_group(std::uint32_t size);

  /// Whether an access comes before whatever `item` of the running group does now, as far as ticks alone can tell.
  [[gnu::always_inline]] bool plainly_precedes(stamp earlier, std::uint32_t item) const {
    const tick time = earlier.time();
    if (time < group_start_) return time < earlier_work_ || (time < root_barrier_ && time >= op_.began);
    if (time < group_barrier_ || earlier.item() == item) return true;
    return sub_group_of(earlier.item() ^ item) == 0 && time < sub_group_barriers_[sub_group_of(item)];
  }
  /// Whether an access of this launch does so by release and acquire.
  bool has_acquired(stamp earlier, std::uint32_t item) const {
    return !items_[item].acquired.empty() && covers(items_[item].acquired, earlier);
  }
  /// Whether an access of the running group comes before something that any of its items may do.
  bool precedes_group(stamp earlier) const { return items_.size() == 1 || earlier.time() < group_barrier_; }
  /// The narrowest scope that holds both.
  memory_scope distance(stamp earlier, std::uint32_t item) const {
    if (earlier.time() < group_start_ || op_.done_by != operation::actors::groups) return memory_scope::device;
    return sub_group_of(earlier.item() ^ item) == 0 ? memory_scope::sub_group : memory_scope::work_group;
  }
  tick group_start() const { return group_start_; }
  /// What would order an access of this launch before `item`.
  std::string advice(stamp earlier, std::uint32_t item) const;

  void note_access(std::uint32_t item) { all_fenced_[item] = false; }
  void group_barrier();
  /// All groups have met. Each goes on with another `start_group`.
  void root_barrier() { root_barrier_ = time_.advance(); }
  void lane_barrier(std::uint32_t sub_group, std::uint64_t lanes);
  void fence(std::uint32_t item, memory_order order, memory_scope scope);
  void atomic_read(std::uint32_t item, std::uintptr_t address, memory_order order, memory_scope scope);
  /// A store ends the release sequence at `address`; a read-modify-write `continues` it.
  void atomic_write(std::uint32_t item, std::uintptr_t address, memory_order order, memory_scope scope, bool continues);

private:
  /// Sub-group, work-group and device: a release reaches an acquire at each level that both scopes include.
  static constexpr int levels = 3, device_level = 2;
  using by_level = std::array<history, levels>;
  using by_address = std::unordered_map<std::uintptr_t, history>;

  struct item_order {
    history acquired;
    by_level fenced;    ///< what its last release fence covers, for its next atomic write to publish
    by_level observed;  ///< what its relaxed reads have met, for its next acquire fence
  };

  std::uint32_t sub_group_of(std::uint32_t item) const { return item >> width_bits_; }
  bool includes(memory_scope scope, int level) const;
  /// That the running group may have released anything at.
  int narrowest_level() const { return has_histories_ && op_.done_by == operation::actors::groups ? 0 : device_level; }
  history::keys keys_of(std::size_t turn, std::uint32_t item) const;
  bool covers(const history& known, stamp earlier) const;
  /// All that comes before this moment of `item`.
  history snapshot(std::uint32_t item);
  by_address& published(std::uint32_t item, int level);

  operation& op_;
  timeline& time_ = timeline::get();
  int width_bits_;
  tick earlier_work_ = time_.preceding();
  tick root_barrier_ = 0;
  tick group_start_ = 0;
  tick group_barrier_ = 0;
  tick sub_group_barriers_[max_group_items] = {};
  bool all_fenced_[max_group_items] = {};  ///< the item has touched no memory since a release fence of device scope
  std::vector<item_order> items_;
  bool has_histories_ = false;  ///< whether any item of this group has one

  // What releases have left at each address.
  by_address for_device_, for_group_;
  std::map<std::uint32_t, by_address> for_sub_group_;

  // For advice alone.
  std::vector<tick> last_atomic_writes_;  ///< of each group
  bool group_has_read_atomically_ = false, group_has_acquired_ = false;
};

}  // namespace heddle::detail::check
