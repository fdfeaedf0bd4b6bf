// Collectives over memory of any length, which the members of a group share out among themselves.
//
// All members pass the same arguments. Each begins and ends with the group's barrier, so it sees what the members wrote
// before, and they see what it writes.
#pragma once

#include <heddle/kernel/reduce_scan_sort.hpp>

namespace heddle {
namespace detail {

template <class T>
HEDDLE_DETAIL_FN std::size_t length(const T* first, const T* last) {
  return static_cast<std::size_t>(last - first);
}

/// Reads as 1 where an element passes the test, and otherwise as 0.
template <class T, class Test>
struct passing {
  const T* elements;
  const Test& test;

  HEDDLE_DETAIL_FN std::size_t operator[](std::size_t i) const { return test(elements[i]) ? 1 : 0; }
};

template <scan_kind Kind, class Group, class In, class Out, class Init, class Op>
HEDDLE_DETAIL_FN Out* joint_scan(const Group& g, const In* first, const In* last, Out* result, const Init& init,
                                 const Op& op) {
  team_joint_scan<accumulator<In, Init, Op, Out>, Kind>(team_of(g), first, detail::length(first, last), result, init,
                                                        op);
  return result + detail::length(first, last);
}

}  // namespace detail

template <concepts::group Group, concepts::device_copyable In, concepts::device_copyable T, detail::operator_on<T> Op>
HEDDLE_DETAIL_FN T joint_reduce(const Group& g, const In* first, const In* last, T init, Op op,
                                detail::check_init<T, In> = {}) {
  using accumulator = detail::accumulator<In, T, Op>;
  return detail::team_joint_reduce<accumulator>(detail::team_of(g), first, detail::length(first, last), init, op);
}

/// The same, starting from the operator's known identity.
template <concepts::group Group, concepts::device_copyable In, detail::operator_on<In> Op>
HEDDLE_DETAIL_FN In joint_reduce(const Group& g, const In* first, const In* last, Op op) {
  return heddle::joint_reduce(g, first, last, first == last ? detail::identity<Op, In>() : detail::neutral<Op, In>(),
                              op);
}

template <concepts::group Group, concepts::device_copyable In, std::predicate<In> Test>
HEDDLE_DETAIL_FN std::size_t joint_count_of(const Group& g, const In* first, const In* last, Test test) {
  return detail::team_joint_reduce<std::size_t>(detail::team_of(g), detail::passing<In, Test>{first, test},
                                                detail::length(first, last), std::size_t{0}, plus<>{});
}

template <concepts::group Group, concepts::device_copyable In, std::predicate<In> Test>
HEDDLE_DETAIL_FN bool joint_any_of(const Group& g, const In* first, const In* last, Test test) {
  return heddle::joint_count_of(g, first, last, test) != 0;
}

template <concepts::group Group, concepts::device_copyable In, std::predicate<In> Test>
HEDDLE_DETAIL_FN bool joint_all_of(const Group& g, const In* first, const In* last, Test test) {
  return heddle::joint_count_of(g, first, last, test) == detail::length(first, last);
}

template <concepts::group Group, concepts::device_copyable In, std::predicate<In> Test>
HEDDLE_DETAIL_FN bool joint_none_of(const Group& g, const In* first, const In* last, Test test) {
  return heddle::joint_count_of(g, first, last, test) == 0;
}

// The scans may work in place. They combine in the type of `init`, or else of `result`, and give the result's end.

template <concepts::group Group, concepts::device_copyable In, concepts::device_copyable Out, class Op,
          concepts::device_copyable T = detail::no_init>
  requires detail::operator_on<Op, detail::accumulator<In, T, Op, Out>>
HEDDLE_DETAIL_FN Out* joint_inclusive_scan(const Group& g, const In* first, const In* last, Out* result, Op op,
                                           T init = {}, detail::check_init<T, In, Out> = {}) {
  return detail::joint_scan<detail::scan_kind::inclusive>(g, first, last, result, init, op);
}

template <concepts::group Group, concepts::device_copyable In, concepts::device_copyable Out,
          concepts::device_copyable T, detail::operator_on<T> Op>
HEDDLE_DETAIL_FN Out* joint_exclusive_scan(const Group& g, const In* first, const In* last, Out* result, T init, Op op,
                                           detail::check_init<T, In, Out> = {}) {
  return detail::joint_scan<detail::scan_kind::exclusive>(g, first, last, result, init, op);
}

template <concepts::group Group, concepts::device_copyable In, concepts::device_copyable Out,
          detail::operator_on<Out> Op>
HEDDLE_DETAIL_FN Out* joint_exclusive_scan(const Group& g, const In* first, const In* last, Out* result, Op op) {
  [[maybe_unused]] const Out start = detail::identity<Op, Out>();  // refuses an operator that has none
  return detail::joint_scan<detail::scan_kind::exclusive>(g, first, last, result, detail::no_init{}, op);
}

/// Sorts stably and in place. On a GPU it needs no second array, and does O(n log² n) work.
template <concepts::group Group, concepts::device_copyable T, detail::operator_on<T> Less = less<>>
HEDDLE_DETAIL_FN void joint_sort(const Group& g, T* first, T* last, Less before = {}) {
  detail::team_joint_sort(detail::team_of(g), first, detail::length(first, last), before);
}

}  // namespace heddle
