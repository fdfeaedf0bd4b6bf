// What an item does with its own values, before and after a reduction or a scan of one value from each item.
#pragma once

#include <heddle/collective/team.hpp>
#include <heddle/collective/values.hpp>
#include <heddle/core/operators.hpp>

namespace heddle::detail {

/// An item's own values combined.
template <class T, class Values, class Op>
HEDDLE_DETAIL_FN T fold(const Values& values, const Op& op) {
  T result = static_cast<T>(nth_value(values, 0));
  HEDDLE_UNROLL
  for (std::size_t k = 1; k < values_in<Values>; ++k)
    result = detail::combine(op, result, static_cast<T>(nth_value(values, k)));
  return result;
}

/// `init`, if there is one, combined with `x`.
template <class T, class Init, class Op>
HEDDLE_DETAIL_FN T after(const Init& init, const T& x, const Op& op) {
  if constexpr (std::same_as<Init, no_init>) return x;
  else return detail::combine(op, init, x);
}

/// An item's place in a scan of one value each.
template <class T>
struct scanned {
  T before;   ///< the earlier values combined; means nothing to the first item
  T through;  ///< those and its own
  T total;    ///< all values, if asked for
};

/// Writes an item's results, from its place in the scan.
template <class T, scan_kind Kind, class Values, class Out, class Init, class Op>
HEDDLE_DETAIL_FN void write_scan(const Values& values, Out& out, const scanned<T>& place,
                                 [[maybe_unused]] bool is_first, const Init& init, const Op& op) {
  constexpr bool inclusive = Kind == scan_kind::inclusive;
  if constexpr (inclusive && values_in<Values> == 1) {
    nth_value(out, 0) = detail::after(init, place.through, op);
  } else {
    T running = detail::after(init, place.before, op);
    if constexpr (!std::same_as<Init, no_init>) running = is_first ? init : running;
    else if constexpr (!inclusive) running = is_first ? identity<Op, T>() : running;
    HEDDLE_UNROLL
    for (std::size_t k = 0; k < values_in<Values>; ++k) {
      const T value = static_cast<T>(nth_value(values, k));
      if (!inclusive) nth_value(out, k) = running;
      const bool opens = std::same_as<Init, no_init> && is_first && k == 0;
      running = opens ? value : detail::combine(op, running, value);
      if (inclusive) nth_value(out, k) = running;
    }
  }
}

}  // namespace heddle::detail
