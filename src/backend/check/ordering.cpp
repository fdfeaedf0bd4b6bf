#include "backend/check/ordering.hpp"

#include <heddle/core/lane_mask.hpp>

#include "host/text.hpp"

namespace heddle::detail::check {
namespace {

bool acquires(memory_order order) { return load_part(order) != memory_order::relaxed; }
bool releases(memory_order order) { return store_part(order) != memory_order::relaxed; }

/// Joins the histories of a barrier's members, most of which are their neighbour's.
template <class Members, class Part>
history joined(const Members& members, const Part& part) {
  history all, last;
  for (const auto& member : members) {
    if (const history& own = part(member); !own.is_copy_of(last)) all |= last = own;
  }
  return all;
}

}  // namespace

void ordering::start_group(std::uint32_t size) {
  group_start_ = group_barrier_ = time_.advance();
  op_.group_starts.push_back(group_start_);
  last_atomic_writes_.push_back(0);
  group_has_read_atomically_ = group_has_acquired_ = false;
  if (std::exchange(has_histories_, false)) {
    std::fill_n(all_fenced_, items_.size(), false);
    items_.clear();
    for_group_.clear();
    for_sub_group_.clear();
  }
  items_.resize(size);
}

bool ordering::includes(memory_scope scope, int level) const {
  constexpr memory_scope scopes[] = {memory_scope::sub_group, memory_scope::work_group, memory_scope::device};
  return scope >= scopes[level] && (level == device_level || op_.done_by == operation::actors::groups);
}

history::keys ordering::keys_of(std::size_t turn, std::uint32_t item) const {
  const std::uint64_t first = turn * 4 * max_group_items;
  return {first + item, first + max_group_items + sub_group_of(item), first + 2 * max_group_items};
}

bool ordering::covers(const history& known, stamp earlier) const {
  return known.covers(keys_of(op_.turn_at(earlier.time()), earlier.item()), earlier.time());
}

history ordering::snapshot(std::uint32_t item) {
  has_histories_ = true;
  const tick sub_group_barrier = sub_group_barriers_[sub_group_of(item)];
  return {keys_of(op_.group_starts.size() - 1, item),
          {time_.advance(), sub_group_barrier > group_barrier_ ? sub_group_barrier : 0,
           group_barrier_ > group_start_ ? group_barrier_ : 0},
          items_[item].acquired};
}

/// As on hardware, the fences of all members pair with the atomics of any one of them across the barrier.
void ordering::group_barrier() {
  group_barrier_ = time_.advance();
  if (!has_histories_) return;
  const history acquired = joined(items_, [](const item_order& i) -> auto& { return i.acquired; });
  const history observed = joined(items_, [](const item_order& i) -> auto& { return i.observed[device_level]; });
  const history fenced = std::all_of(all_fenced_, all_fenced_ + items_.size(), std::identity{})
                             ? history{keys_of(op_.group_starts.size() - 1, 0), {0, 0, group_barrier_}, acquired}
                             : joined(items_, [](const item_order& i) -> auto& { return i.fenced[device_level]; });
  for (item_order& member : items_) member = {acquired, {{{}, {}, fenced}}, {{{}, {}, observed}}};
}

void ordering::lane_barrier(std::uint32_t sub_group, std::uint64_t lanes) {
  const std::uint32_t first = sub_group << width_bits_;
  const lane_mask<64> members{lanes};
  const bool whole = members.count() == std::min<std::size_t>(1U << width_bits_, items_.size() - first);
  if (whole) sub_group_barriers_[sub_group] = time_.advance();
  if (whole && !has_histories_) return;
  item_order* const lane = &items_[first];
  const history acquired = joined(members, [&](auto i) { return whole ? lane[i].acquired : snapshot(first + i); });
  const history fenced = joined(members, [&](auto i) -> auto& { return lane[i].fenced[device_level]; });
  const history observed = joined(members, [&](auto i) -> auto& { return lane[i].observed[device_level]; });
  for (const std::uint32_t i : members) {
    lane[i].acquired = acquired;
    lane[i].fenced[device_level] = fenced;
    lane[i].observed[device_level] = observed;
  }
}

void ordering::fence(std::uint32_t item, memory_order order, memory_scope scope) {
  item_order& self = items_[item];
  group_has_acquired_ = group_has_acquired_ || (acquires(order) && group_has_read_atomically_);
  for (int level = 0; level < levels && acquires(order); ++level) {
    if (includes(scope, level)) self.acquired |= std::exchange(self.observed[level], {});
  }
  if (!releases(order)) return;
  const history before = snapshot(item);
  for (int level = 0; level < levels; ++level) {
    if (includes(scope, level)) self.fenced[level] |= before;
  }
  all_fenced_[item] = all_fenced_[item] || includes(scope, device_level);
}

ordering::by_address& ordering::published(std::uint32_t item, int level) {
  if (level == 0) return for_sub_group_[sub_group_of(item)];
  return level == device_level ? for_device_ : for_group_;
}

void ordering::atomic_read(std::uint32_t item, std::uintptr_t address, memory_order order, memory_scope scope) {
  group_has_read_atomically_ = true;
  group_has_acquired_ = group_has_acquired_ || acquires(order);
  if (!has_histories_ && for_device_.empty()) return;
  for (int level = narrowest_level(); level < levels; ++level) {
    if (!includes(scope, level)) continue;
    const by_address& left = published(item, level);
    const auto found = left.find(address);
    if (found == left.end()) continue;
    has_histories_ = true;
    (acquires(order) ? items_[item].acquired : items_[item].observed[level]) |= found->second;
  }
}

void ordering::atomic_write(std::uint32_t item, std::uintptr_t address, memory_order order, memory_scope scope,
                            bool continues) {
  last_atomic_writes_.back() = time_.now();
  if (!has_histories_ && for_device_.empty() && !releases(order)) return;
  const history before = releases(order) ? snapshot(item) : history{};
  bool is_chained = false;
  for (int level = device_level; level >= narrowest_level(); --level) {
    by_address& left = published(item, level);
    history released;
    if (includes(scope, level)) (released = items_[item].fenced[level]) |= before;
    if (released.empty() && !continues) left.erase(address);
    if (released.empty()) continue;
    history& there = left[address];
    if (continues) there |= released;
    else there = released;
    // Whoever acquires at a narrower level mostly does so at the widest too.
    if (!std::exchange(is_chained, true)) there.chain_at(address);
  }
}

std::string ordering::advice(stamp earlier, std::uint32_t item) const {
  const auto holds_it = [&](const history& known) { return covers(known, earlier); };
  if (std::ranges::any_of(items_[item].observed, holds_it)) {
    return "The first access was released, but the acquire is missing or its scope is too narrow. Make the atomic read "
           "an acquire, or put an acquire fence after it.";
  }
  // An atomic that came between the two may be a flag or a lock, or may have nothing to do with them.
  const bool follows_atomic =
      group_has_read_atomically_ && last_atomic_writes_[op_.turn_at(earlier.time())] >= earlier.time();
  const char* const lacks_release =
      follows_atomic && group_has_acquired_
          ? " If an atomic is to order the two, the release is missing, too narrow, or not after the first access: "
            "make the atomic write a release, or put a release fence before it."
          : "";

  const bool has_groups = op_.done_by == operation::actors::groups;
  if (has_groups && earlier.time() >= group_start_) {
    const bool are_lanes = distance(earlier, item) == memory_scope::sub_group;
    return concat("Nothing orders the two. Put a barrier between them, or make both atomic. ",
                  are_lanes ? "Lanes do not run in lockstep." : "It must be a barrier of the whole group.",
                  lacks_release);
  }
  if (has_groups && holds_it(joined(items_, [](const item_order& i) -> auto& { return i.acquired; }))) {
    return "Another item of this group has acquired the first access, but this one has not. Let it acquire too, or "
           "wait for that item.";
  }
  const char* const lacks_both = follows_atomic && !group_has_acquired_
                                     ? " If a relaxed atomic is to order the two, it needs a release after the first "
                                       "access and an acquire before the second, and the acquire is missing."
                                     : "";
  return concat(has_groups ? "Groups" : "A flat kernel's items",
                " run in any order, or at once. Make both atomic, give each ", has_groups ? "group" : "item",
                " its own memory, or split the kernel in two launches.", lacks_release, lacks_both);
}

}  // namespace heddle::detail::check
