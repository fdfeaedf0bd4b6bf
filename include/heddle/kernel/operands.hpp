// How the collectives take and give per-item values: plain in the item form, as private_memory in the group form.
#pragma once

#include <array>
#include <heddle/kernel/positions.hpp>
#include <heddle/kernel/private_memory.hpp>

namespace heddle::detail {

/// What a loop's item gives for its group or sub-group: ids, but no team to act with.
template <class Group>
inline constexpr bool is_bare_position = false;
template <class Shape>
inline constexpr bool is_bare_position<group_position<Shape>> = true;
template <std::uint32_t Width>
inline constexpr bool is_bare_position<lane_position<Width>> = true;

/// A value for each item of `Group`: a private_memory in the group form, otherwise the caller's own.
template <class X, class Group>
concept per_item = !is_bare_position<Group> && concepts::private_memory<X> == group_form<Group> &&
                   concepts::device_copyable<value_in<X>>;

template <class X, class Group>
concept per_item_predicate = per_item<X, Group> && std::is_constructible_v<bool, value_in<X>>;

/// A value that a function can return: a std::array for an array.
template <class T>
HEDDLE_DETAIL_FN auto returnable(const T& value) {
  if constexpr (std::is_array_v<T>) {
    slot<std::array<std::remove_extent_t<T>, values_in<T>>> copy;
    __builtin_memcpy(static_cast<void*>(&copy), &value, sizeof value);
    return copy.value;
  } else {
    return value;
  }
}

/// A collective's per-item result: `fill(operand)` writes a T for each item.
template <class T, group_form Group, class Fill>
HEDDLE_DETAIL_FN private_type<T, Group> per_item_result(const Group& g, const Fill& fill) {
  private_type<T, Group> result = team_private<T>(team_of(g));
  fill(detail::operand(result));
  return result;
}

template <class T, class Group, class Fill>
  requires(!group_form<Group>)
HEDDLE_DETAIL_FN auto per_item_result(const Group& g, const Fill& fill) {
  auto result = team_private<T>(team_of(g));
  fill(detail::operand(result));
  return detail::returnable(detail::operand(result));
}

}  // namespace heddle::detail
