#pragma once

#include <heddle/collective/private_value.hpp>
#include <heddle/kernel/access.hpp>
#include <utility>

namespace heddle {
namespace detail {

/// Functions that give one name this type: with a deduced result, clang 19 would copy it on the way out.
template <class T, class Group>
using private_type = decltype(team_private<T>(team_of(std::declval<const Group&>())));

}  // namespace detail

/// One T, which may be an array, for each item of a group-form kernel, alive across its loops: registers on a GPU, an
/// array on the stack on a CPU. `p(item)` is a plain reference. As for a variable, a trivial T starts uninitialised.
template <concepts::device_copyable T, detail::group_form Group>
HEDDLE_DETAIL_FN detail::private_type<T, Group> private_memory(const Group& group) {
  detail::private_type<T, Group> memory = detail::team_private<T>(detail::team_of(group));
  if constexpr (std::is_default_constructible_v<T> && !std::is_trivially_default_constructible_v<T>) {
    const T initial{};
    group.parallel_for_work_item(detail::no_barrier_tag{}, [&](auto item) { detail::assign(memory(item), initial); });
  }
  return memory;
}

/// The same, each starting as `initial`.
template <concepts::device_copyable T, detail::group_form Group>
HEDDLE_DETAIL_FN detail::private_type<T, Group> private_memory(const Group& group, const T& initial) {
  detail::private_type<T, Group> memory = detail::team_private<T>(detail::team_of(group));
  group.parallel_for_work_item(detail::no_barrier_tag{}, [&](auto item) { detail::assign(memory(item), initial); });
  return memory;
}

}  // namespace heddle
