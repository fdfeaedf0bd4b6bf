// The group functions and algorithms, each of which is one of heddle's collectives.
#pragma once

#include <sycl/core/functional.hpp>
#include <sycl/kernel/nd_item.hpp>

namespace sycl {

template <class T>
struct is_group : std::is_same<T, sub_group> {};
template <int N>
struct is_group<group<N>> : std::true_type {};
template <class T>
inline constexpr bool is_group_v = is_group<T>::value;

namespace detail {

template <class G>
concept any_group = is_group_v<G>;
/// A sub-group, or a part of one.
template <class G>
concept lane_group = any_group<G> && G::fence_scope == memory_scope::sub_group;

/// Calls `f(heddle's group or sub-group)`.
template <bool Combines = false, class Group, class F>
HEDDLE_FN inline auto on_native(const Group& g, const F& f) {
  return inside::of(g).template visit<Combines>(f);
}

/// `op`, giving a T. One that heddle knows stays as it is, to be done in vector registers.
template <class T, class Op>
HEDDLE_FN inline auto operator_for(const Op& op) {
  if constexpr (heddle::has_known_identity_v<operator_family<Op>, T>) return operator_family<Op>{};
  else return [op](const T& a, const T& b) { return detail::apply_operator(op, a, b); };
}

/// The address of the element that a pointer, a multi_ptr or a contiguous iterator refers to.
template <class Pointer>
HEDDLE_FN inline auto* address_in(const Pointer& p) {
  return std::to_address(p);
}

template <class Pointer>
using pointee = std::remove_cvref_t<decltype(*std::declval<Pointer>())>;

template <heddle::detail::scan_kind Kind, class T, class Group, class In, class Out, class Init, class Op>
HEDDLE_FN inline Out joint_scan(const Group& g, In first, In last, Out result, const Init& init, const Op& op) {
  const auto count = address_in(last) - address_in(first);
  on_native(g, [&](const auto& n) {
    heddle::detail::team_joint_scan<T, Kind>(heddle::detail::team_of(n), address_in(first),
                                             static_cast<std::size_t>(count), address_in(result), init,
                                             operator_for<T>(op));
  });
  return result + count;
}

}  // namespace detail

// The body of a function of `g`, in which `n` is heddle's group.
#define HEDDLE_DETAIL_NATIVE(...) \
  return detail::on_native(g, [&](const auto& n) HEDDLE_DETAIL_FLATTEN { return __VA_ARGS__; })
#define HEDDLE_DETAIL_COMBINED(...) \
  return detail::on_native<true>(g, [&](const auto& n) HEDDLE_DETAIL_FLATTEN { return __VA_ARGS__; })

template <detail::any_group Group>
HEDDLE_FN inline void group_barrier(Group g, memory_scope scope = Group::fence_scope) {
  if constexpr (!detail::lane_group<Group>) {
    if (detail::inside::of(g).stands_for_all) return;
  }
  HEDDLE_DETAIL_NATIVE(heddle::group_barrier(n, detail::to_heddle(scope)));
}

template <detail::any_group Group, class T>
HEDDLE_FN inline T group_broadcast(Group g, T x, typename Group::linear_id_type source = 0) {
  HEDDLE_DETAIL_NATIVE(heddle::group_broadcast(n, x, static_cast<std::uint32_t>(source)));
}
template <detail::any_group Group, class T>
HEDDLE_FN inline T group_broadcast(Group g, T x, typename Group::id_type source) {
  const auto linear = static_cast<typename Group::linear_id_type>(detail::row_major(source, g.get_local_range()));
  return sycl::group_broadcast(g, x, linear);
}

// Each counts the items that decide it, so that one which has returned changes nothing.
#define HEDDLE_DETAIL_VOTE(name, ...)                                                                              \
  template <detail::any_group Group>                                                                               \
  HEDDLE_FN inline bool name##_of_group(Group g, bool predicate) {                                                 \
    HEDDLE_DETAIL_NATIVE(__VA_ARGS__);                                                                             \
  }                                                                                                                \
  template <detail::any_group Group, class T, class Test>                                                          \
  HEDDLE_FN inline bool name##_of_group(Group g, T x, Test test) {                                                 \
    return sycl::name##_of_group(g, static_cast<bool>(test(x)));                                                   \
  }                                                                                                                \
  template <detail::any_group Group, class Pointer, class Test>                                                    \
  HEDDLE_FN inline bool joint_##name##_of(Group g, Pointer first, Pointer last, Test test) {                       \
    HEDDLE_DETAIL_NATIVE(heddle::joint_##name##_of(n, detail::address_in(first), detail::address_in(last), test)); \
  }
HEDDLE_DETAIL_VOTE(any, heddle::any_of_group(n, predicate))
HEDDLE_DETAIL_VOTE(all, heddle::none_of_group(n, !predicate))
HEDDLE_DETAIL_VOTE(none, heddle::none_of_group(n, predicate))
#undef HEDDLE_DETAIL_VOTE

// Where the item to read from does not exist, an item keeps its own value.

template <detail::lane_group Group, class T>
HEDDLE_FN inline T shift_group_left(Group g, T x, std::uint32_t delta = 1) {
  HEDDLE_DETAIL_NATIVE(heddle::shift_group_left(n, x, delta));
}
template <detail::lane_group Group, class T>
HEDDLE_FN inline T shift_group_right(Group g, T x, std::uint32_t delta = 1) {
  HEDDLE_DETAIL_NATIVE(heddle::shift_group_right(n, x, delta));
}
template <detail::lane_group Group, class T>
HEDDLE_FN inline T permute_group_by_xor(Group g, T x, std::uint32_t mask) {
  HEDDLE_DETAIL_NATIVE(heddle::permute_group_by_xor(n, x, mask));
}
template <detail::lane_group Group, class T>
HEDDLE_FN inline T select_from_group(Group g, T x, id<1> source) {
  HEDDLE_DETAIL_NATIVE(heddle::select_from_group(n, x, static_cast<std::uint32_t>(source[0])));
}

// Values are combined in the type of `init`, where there is one.

template <detail::any_group Group, class T, class Op>
HEDDLE_FN inline T reduce_over_group(Group g, T x, Op op) {
  HEDDLE_DETAIL_COMBINED(heddle::reduce_over_group(n, x, detail::operator_for<T>(op)));
}
template <detail::any_group Group, class V, class T, class Op>
HEDDLE_FN inline T reduce_over_group(Group g, V x, T init, Op op) {
  HEDDLE_DETAIL_COMBINED(heddle::reduce_over_group(n, static_cast<T>(x), init, detail::operator_for<T>(op)));
}

template <detail::any_group Group, class T, class Op>
HEDDLE_FN inline T inclusive_scan_over_group(Group g, T x, Op op) {
  HEDDLE_DETAIL_COMBINED(heddle::inclusive_scan_over_group(n, x, detail::operator_for<T>(op)));
}
template <detail::any_group Group, class V, class Op, class T>
HEDDLE_FN inline T inclusive_scan_over_group(Group g, V x, Op op, T init) {
  HEDDLE_DETAIL_COMBINED(heddle::inclusive_scan_over_group(n, static_cast<T>(x), detail::operator_for<T>(op), init));
}

template <detail::any_group Group, class V, class T, class Op>
HEDDLE_FN inline T exclusive_scan_over_group(Group g, V x, T init, Op op) {
  HEDDLE_DETAIL_COMBINED(heddle::exclusive_scan_over_group(n, static_cast<T>(x), init, detail::operator_for<T>(op)));
}
template <detail::any_group Group, class T, class Op>
HEDDLE_FN inline T exclusive_scan_over_group(Group g, T x, Op op) {
  return sycl::exclusive_scan_over_group(g, x, known_identity_v<Op, T>, op);
}

template <detail::any_group Group, class Pointer, class T, class Op>
HEDDLE_FN inline T joint_reduce(Group g, Pointer first, Pointer last, T init, Op op) {
  const auto* const elements = detail::address_in(first);
  const auto count = static_cast<std::size_t>(detail::address_in(last) - elements);
  HEDDLE_DETAIL_NATIVE(heddle::detail::team_joint_reduce<T>(heddle::detail::team_of(n), elements, count, init,
                                                            detail::operator_for<T>(op)));
}
template <detail::any_group Group, class Pointer, class Op>
HEDDLE_FN inline auto joint_reduce(Group g, Pointer first, Pointer last, Op op) {
  using T = detail::pointee<Pointer>;
  if constexpr (has_known_identity_v<Op, T>) return sycl::joint_reduce(g, first, last, known_identity_v<Op, T>, op);
  else return sycl::joint_reduce(g, first + 1, last, T{*first}, op);
}

template <detail::any_group Group, class In, class Out, class Op>
HEDDLE_FN inline Out joint_inclusive_scan(Group g, In first, In last, Out result, Op op) {
  return detail::joint_scan<heddle::detail::scan_kind::inclusive, detail::pointee<Out>>(g, first, last, result,
                                                                                        heddle::detail::no_init{}, op);
}
template <detail::any_group Group, class In, class Out, class Op, class T>
HEDDLE_FN inline Out joint_inclusive_scan(Group g, In first, In last, Out result, Op op, T init) {
  return detail::joint_scan<heddle::detail::scan_kind::inclusive, T>(g, first, last, result, init, op);
}

template <detail::any_group Group, class In, class Out, class T, class Op>
HEDDLE_FN inline Out joint_exclusive_scan(Group g, In first, In last, Out result, T init, Op op) {
  return detail::joint_scan<heddle::detail::scan_kind::exclusive, T>(g, first, last, result, init, op);
}
template <detail::any_group Group, class In, class Out, class Op>
HEDDLE_FN inline Out joint_exclusive_scan(Group g, In first, In last, Out result, Op op) {
  return sycl::joint_exclusive_scan(g, first, last, result, known_identity_v<Op, detail::pointee<Out>>, op);
}

#undef HEDDLE_DETAIL_COMBINED
#undef HEDDLE_DETAIL_NATIVE

}  // namespace sycl
