#pragma once

#include <heddle/collective/team.hpp>
#include <heddle/collective/values.hpp>
#include <heddle/core/check_hooks.hpp>
#include <heddle/kernel/access.hpp>
#include <utility>

namespace heddle {
namespace detail {

/// Private memory where each item is a thread: a plain variable, so registers on a GPU.
template <class T>
class private_value {
public:
  using value_type = T;

#ifdef HEDDLE_DETAIL_CHECKED
  /// Starts as -1 or NaN, so that a read before any write spoils the result.
  private_value() { __builtin_memset(static_cast<void*>(&own_), 0xFF, sizeof own_); }
  private_value(const private_value&) = default;
  /// A loop over sub-groups may assign to its group's private memory.
  private_value& operator=(const private_value& other) {
    check::private_object(&own_, sizeof own_);
    own_ = other.own_;
    return *this;
  }
#else
  /// g++ warns when it returns an unset value in registers. Zeroing one so small costs nothing.
  HEDDLE_DETAIL_FN private_value() {
    if constexpr (sizeof(T) <= 16) own_ = zeroed<T>();
  }
#endif

  HEDDLE_DETAIL_FN T& operator()(const concepts::item auto&) {
    HEDDLE_DETAIL_CHECK(private_object(&own_, sizeof own_));
    return own_.value;
  }
  HEDDLE_DETAIL_FN const T& operator()(const concepts::item auto&) const { return own_.value; }

private:
  friend kernel_access;

  slot<T> own_;
};
template <class T>
inline constexpr bool is_private_memory<private_value<T>> = true;

template <class T, per_item_team Team>
HEDDLE_DETAIL_FN private_value<T> team_private(const Team&) {
  return {};
}

// What the `team_` functions take as a per-item operand: the value itself, or a looping back end's whole array.
template <class X>
HEDDLE_DETAIL_FN X& operand(X& x) {
  return x;
}
template <class T>
HEDDLE_DETAIL_FN T& operand(private_value<T>& x) {
  return kernel_access::value(x);
}
template <class T>
HEDDLE_DETAIL_FN const T& operand(const private_value<T>& x) {
  return kernel_access::value(x);
}

/// Functions that give one name this type: with a deduced result, clang would copy it on the way out.
template <class T, class Group>
using private_type = decltype(team_private<T>(team_of(std::declval<const Group&>())));

}  // namespace detail

/// One T, which may be an array, for each item of a group-form kernel, alive across its loops: registers on a GPU, an
/// array on the stack on a CPU. `p(item)` is a plain reference. As for a variable, a trivial T starts uninitialised.
template <concepts::device_copyable T, detail::group_form Group>
HEDDLE_DETAIL_FN detail::private_type<T, Group> private_memory(const Group& group) {
  using detail::team_private;
  detail::private_type<T, Group> memory = team_private<T>(detail::team_of(group));
  if constexpr (std::is_default_constructible_v<T> && !std::is_trivially_default_constructible_v<T>) {
    const T initial{};
    group.parallel_for_work_item(detail::no_barrier_tag{}, [&](auto item) { detail::assign(memory(item), initial); });
  }
  return memory;
}

/// The same, each starting as `initial`.
template <concepts::device_copyable T, detail::group_form Group>
HEDDLE_DETAIL_FN detail::private_type<T, Group> private_memory(const Group& group, const T& initial) {
  using detail::team_private;
  detail::private_type<T, Group> memory = team_private<T>(detail::team_of(group));
  group.parallel_for_work_item(detail::no_barrier_tag{}, [&](auto item) { detail::assign(memory(item), initial); });
  return memory;
}

}  // namespace heddle
