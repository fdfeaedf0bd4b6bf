// Barriers, votes and ballots.
//
// Every member of the group must reach a collective; the CPU back end reports a breach. One over a whole work-group is
// also its barrier. Over a sub-group or a subset, only `group_barrier` orders memory.
#pragma once

#include <heddle/backend/intrinsics.hpp>
#include <heddle/kernel/operands.hpp>

namespace heddle {

/// Waits for all members, and shows each what the others wrote. A wider `scope` also makes it a fence of that scope.
template <concepts::group Group>
  requires(!detail::is_bare_position<Group>)
HEDDLE_DETAIL_FN void group_barrier(const Group& g, memory_scope scope = Group::fence_scope) {
  if (scope > Group::fence_scope) detail::target::fence(memory_order::release, scope);
  detail::team_barrier(detail::team_of(g));
  if (scope > Group::fence_scope) detail::target::fence(memory_order::acquire, scope);
}

/// The number of members whose `predicate` is true. One instruction on NVIDIA GPUs, like the three below.
template <concepts::group Group, detail::per_item_predicate<Group> Predicate>
HEDDLE_DETAIL_FN std::uint32_t count_of_group(const Group& g, const Predicate& predicate) {
  return detail::team_count(detail::team_of(g), detail::operand(predicate));
}

template <concepts::group Group, detail::per_item_predicate<Group> Predicate>
HEDDLE_DETAIL_FN bool any_of_group(const Group& g, const Predicate& predicate) {
  return heddle::count_of_group(g, predicate) != 0;
}

template <concepts::group Group, detail::per_item_predicate<Group> Predicate>
HEDDLE_DETAIL_FN bool all_of_group(const Group& g, const Predicate& predicate) {
  return heddle::count_of_group(g, predicate) == g.get_local_linear_range();
}

template <concepts::group Group, detail::per_item_predicate<Group> Predicate>
HEDDLE_DETAIL_FN bool none_of_group(const Group& g, const Predicate& predicate) {
  return heddle::count_of_group(g, predicate) == 0;
}

namespace detail {

template <class Group, class X, class Test>
HEDDLE_DETAIL_FN auto test_each(const Group& g, const X& x, const Test& test) {
  if constexpr (group_form<Group>) {
    auto passed = heddle::private_memory<bool>(g);
    g.parallel_for_work_item(no_barrier_tag{}, [&](auto item) { passed(item) = static_cast<bool>(test(x(item))); });
    return passed;
  } else {
    return static_cast<bool>(test(x));
  }
}

}  // namespace detail

// The same votes on `test(x)`.

template <concepts::group Group, detail::per_item<Group> X, std::predicate<detail::value_in<X>> Test>
HEDDLE_DETAIL_FN std::uint32_t count_of_group(const Group& g, const X& x, Test test) {
  return heddle::count_of_group(g, detail::test_each(g, x, test));
}

template <concepts::group Group, detail::per_item<Group> X, std::predicate<detail::value_in<X>> Test>
HEDDLE_DETAIL_FN bool any_of_group(const Group& g, const X& x, Test test) {
  return heddle::any_of_group(g, detail::test_each(g, x, test));
}

template <concepts::group Group, detail::per_item<Group> X, std::predicate<detail::value_in<X>> Test>
HEDDLE_DETAIL_FN bool all_of_group(const Group& g, const X& x, Test test) {
  return heddle::all_of_group(g, detail::test_each(g, x, test));
}

template <concepts::group Group, detail::per_item<Group> X, std::predicate<detail::value_in<X>> Test>
HEDDLE_DETAIL_FN bool none_of_group(const Group& g, const X& x, Test test) {
  return heddle::none_of_group(g, detail::test_each(g, x, test));
}

/// The lanes whose `predicate` is true. A lane that does not exist, or is outside the subset, votes false.
template <concepts::sub_group SubGroup, detail::per_item_predicate<SubGroup> Predicate>
HEDDLE_DETAIL_FN typename SubGroup::mask_type group_ballot(const SubGroup& sg, const Predicate& predicate) {
  return detail::team_ballot(detail::team_of(sg), detail::operand(predicate));
}

/// For each lane, the lanes whose `x` has the same bits, padding included.
template <concepts::sub_group SubGroup, detail::per_item<SubGroup> X>
HEDDLE_DETAIL_FN auto match_any(const SubGroup& sg, const X& x) {
  return detail::per_item_result<typename SubGroup::mask_type>(
      sg, [&](auto& peers) { detail::team_match(detail::team_of(sg), detail::operand(x), peers); });
}

namespace detail {

/// Its hardware knows which lanes are together.
template <class SubGroup>
concept tracks_divergence = requires(const SubGroup& sg) { team_of(sg).backend.active_lanes(); };

template <class SubGroup>
HEDDLE_DETAIL_FN auto lanes_at(const SubGroup& sg, call_site site) {
  static_assert(!group_form<SubGroup>, "heddle: active_mask is for the item form; here use group_ballot");
  return team_active_lanes(team_of(sg), site) & team_of(sg).members;
}

}  // namespace detail

/// The lanes that reached this call together; item form only. A back end may split them, and never adds one.
template <concepts::sub_group SubGroup>
  requires detail::tracks_divergence<SubGroup>
HEDDLE_DETAIL_FN typename SubGroup::mask_type active_mask(const SubGroup& sg) {
  return detail::lanes_at(sg, detail::call_site{});
}

// On a CPU each call gets a type of its own, which nvcc 13.0 would refuse inside a device lambda.
template <concepts::sub_group SubGroup, class Call = decltype([] {})>
  requires(!detail::tracks_divergence<SubGroup>)
HEDDLE_DETAIL_FN typename SubGroup::mask_type active_mask(const SubGroup& sg) {
  return detail::lanes_at(sg, detail::call_site::of<Call>());
}

}  // namespace heddle
