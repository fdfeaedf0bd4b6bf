// Reducing, scanning and sorting the values that items hold.
//
// The sequence runs in the order of local linear ids. An item may hold several consecutive values as an array `T[K]`;
// the item form then gives a `std::array<T, K>`. Operators need only be associative. Results have the type of `init`
// where there is one, and otherwise of the values.
//
// On a GPU a sub-group takes log2(width) shuffles, and a work-group adds one or two barriers. No scratch is asked of
// the caller, and no barrier between two calls.
//
// Operators and initial values come by value, as in SYCL: nvcc 13.0's kernels cannot refer to a constexpr variable.
#pragma once

#include <heddle/core/check_hooks.hpp>
#include <heddle/kernel/accumulator.hpp>
#include <heddle/kernel/operands.hpp>

namespace heddle {

/// What a scan `_with_total` gives.
template <class Values, class T>
struct scan_result {
  Values values;  ///< as the scan without a total gives them
  T total;        ///< `init`, if any, combined with every value
};

namespace detail {

template <class Op, class T>
concept operator_on = std::invocable<const Op&, const T&, const T&>;

template <scan_kind Kind, bool WithTotal, class Group, class X, class Init, class Op>
HEDDLE_DETAIL_FN auto scan(const Group& g, const X& x, const Init& init, const Op& op) {
  using T = accumulator<element_in<X>, Init, Op>;
  slot<T> total;
  const auto values = [&] {
    return per_item_result<shaped_like<T, value_in<X>>>(
        g, [&](auto& out) { total = team_scan<T, Kind, WithTotal>(team_of(g), detail::operand(x), out, init, op); });
  };
  if constexpr (WithTotal) return scan_result<decltype(values()), T>{values(), total.value};
  else return values();
}

}  // namespace detail

/// All values combined. Every member gets the same result.
template <concepts::group Group, detail::per_item<Group> X, detail::operator_on<detail::element_in<X>> Op>
HEDDLE_DETAIL_FN auto reduce_over_group(const Group& g, const X& x, Op op) {
  using T = detail::accumulator<detail::element_in<X>, detail::no_init, Op>;
  return detail::team_reduce<T>(detail::team_of(g), detail::operand(x), op);
}

template <concepts::group Group, detail::per_item<Group> X, concepts::device_copyable T, detail::operator_on<T> Op>
HEDDLE_DETAIL_FN T reduce_over_group(const Group& g, const X& x, T init, Op op,
                                     detail::check_init<T, detail::element_in<X>> = {}) {
  using accumulator = detail::accumulator<detail::element_in<X>, T, Op>;
  HEDDLE_DETAIL_CHECK(uniform("the initial value", init));
  return detail::combine(op, init, detail::team_reduce<accumulator>(detail::team_of(g), detail::operand(x), op));
}

/// For each value, those up to and including it combined.
template <concepts::group Group, detail::per_item<Group> X, class Op, concepts::device_copyable T = detail::no_init>
  requires detail::operator_on<Op, detail::accumulator<detail::element_in<X>, T, Op>>
HEDDLE_DETAIL_FN auto inclusive_scan_over_group(const Group& g, const X& x, Op op, T init = {},
                                                detail::check_init<T, detail::element_in<X>> = {}) {
  return detail::scan<detail::scan_kind::inclusive, false>(g, x, init, op);
}

/// For each value, `init` and those before it combined.
template <concepts::group Group, detail::per_item<Group> X, concepts::device_copyable T, detail::operator_on<T> Op>
HEDDLE_DETAIL_FN auto exclusive_scan_over_group(const Group& g, const X& x, T init, Op op,
                                                detail::check_init<T, detail::element_in<X>> = {}) {
  return detail::scan<detail::scan_kind::exclusive, false>(g, x, init, op);
}

/// The same, starting from the operator's known identity.
template <concepts::group Group, detail::per_item<Group> X, detail::operator_on<detail::element_in<X>> Op>
HEDDLE_DETAIL_FN auto exclusive_scan_over_group(const Group& g, const X& x, Op op) {
  return detail::scan<detail::scan_kind::exclusive, false>(g, x, detail::no_init{}, op);
}

// The three scans again, each giving a `scan_result`. Over a work-group the total costs nothing more.
//
//     const auto slots = heddle::exclusive_scan_with_total(group, wanted, heddle::plus<>{});
//     const auto base = group.single([&] { return heddle::atomic_ref{used}.fetch_add(slots.total); });

template <concepts::group Group, detail::per_item<Group> X, class Op, concepts::device_copyable T = detail::no_init>
  requires detail::operator_on<Op, detail::accumulator<detail::element_in<X>, T, Op>>
HEDDLE_DETAIL_FN auto inclusive_scan_with_total(const Group& g, const X& x, Op op, T init = {},
                                                detail::check_init<T, detail::element_in<X>> = {}) {
  return detail::scan<detail::scan_kind::inclusive, true>(g, x, init, op);
}

template <concepts::group Group, detail::per_item<Group> X, concepts::device_copyable T, detail::operator_on<T> Op>
HEDDLE_DETAIL_FN auto exclusive_scan_with_total(const Group& g, const X& x, T init, Op op,
                                                detail::check_init<T, detail::element_in<X>> = {}) {
  return detail::scan<detail::scan_kind::exclusive, true>(g, x, init, op);
}

template <concepts::group Group, detail::per_item<Group> X, detail::operator_on<detail::element_in<X>> Op>
HEDDLE_DETAIL_FN auto exclusive_scan_with_total(const Group& g, const X& x, Op op) {
  return detail::scan<detail::scan_kind::exclusive, true>(g, x, detail::no_init{}, op);
}

/// The values in stable order: the first member gets the least. On a GPU a bitonic network of about log2(n)² / 2
/// steps, which are shuffles as long as they stay within a sub-group.
template <concepts::group Group, detail::per_item<Group> X, detail::operator_on<detail::element_in<X>> Less = less<>>
HEDDLE_DETAIL_FN auto sort_over_group(const Group& g, const X& x, Less before = {}) {
  return detail::per_item_result<detail::value_in<X>>(
      g, [&](auto& out) { detail::team_sort(detail::team_of(g), detail::operand(x), out, before); });
}

}  // namespace heddle
