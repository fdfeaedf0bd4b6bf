// Per-item values inside the library: one T, or an array of several.
#pragma once

#include <cstddef>
#include <heddle/core/concepts.hpp>
#include <type_traits>

namespace heddle::detail {

/// Room for a T, which may be an array or lack a default constructor.
template <class T>
union slot {
  HEDDLE_DETAIL_FN slot() {}  // NOLINT(modernize-use-equals-default): that would be deleted for some T
  T value;
};

/// A filler for a lane that takes part in a shuffle, but whose value nobody uses.
template <class T>
HEDDLE_DETAIL_FN slot<T> zeroed() {
  slot<T> zero;
  __builtin_memset(static_cast<void*>(&zero), 0, sizeof zero);
  return zero;
}

/// `to = from`, for arrays too.
template <class T>
HEDDLE_DETAIL_FN void assign(T& to, const T& from) {
  if constexpr (std::is_array_v<T>) {
    HEDDLE_UNROLL
    for (std::size_t k = 0; k < std::extent_v<T>; ++k) detail::assign(to[k], from[k]);
  } else {
    to = from;
  }
}

/// To reduce, scan and sort, an array `T[K]` is K consecutive elements of the sequence, and anything else is one.
template <class T>
inline constexpr std::size_t values_in = std::is_array_v<T> ? std::extent_v<T> : 1;

template <class T>
HEDDLE_DETAIL_FN auto& nth_value(T& values, [[maybe_unused]] std::size_t k) {
  if constexpr (std::is_array_v<T>) return values[k];
  else return values;
}

/// As many `Element`s as `Like` has values.
template <class Element, class Like>
using shaped_like = std::conditional_t<std::is_array_v<Like>, Element[values_in<Like>], Element>;

template <class X>
struct value_in_type {
  using type = X;
};
template <concepts::private_memory X>
struct value_in_type<X> {
  using type = typename X::value_type;
};
/// What each item holds in `X`.
template <class X>
using value_in = typename value_in_type<X>::type;
/// One element of that, where an item holds several.
template <class X>
using element_in = std::remove_extent_t<value_in<X>>;

}  // namespace heddle::detail
