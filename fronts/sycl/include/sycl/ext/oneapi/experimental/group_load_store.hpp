// sycl_ext_oneapi_group_load_store: a group moves consecutive elements between memory and its items.
#pragma once

#include <span>
#include <sycl/ext/oneapi/properties/properties.hpp>
#include <sycl/kernel/group_algorithms.hpp>
#include <sycl/numeric/vec.hpp>

#define SYCL_EXT_ONEAPI_GROUP_LOAD_STORE 1

namespace sycl::ext::oneapi::experimental {

/// Whether an item's elements are neighbours, which is the default, or lie a group's size apart.
enum class data_placement_enum { blocked, striped };
struct data_placement_key {};
template <data_placement_enum Placement>
inline constexpr property_value<data_placement_key, Placement> data_placement;
inline constexpr auto data_placement_blocked = data_placement<data_placement_enum::blocked>;
inline constexpr auto data_placement_striped = data_placement<data_placement_enum::striped>;

// These only promise, and are ignored.
struct contiguous_memory_key {};
inline constexpr property_value<contiguous_memory_key> contiguous_memory;
struct full_group_key {};
inline constexpr property_value<full_group_key> full_group;
struct alignment_key {};
template <int Bytes>
inline constexpr property_value<alignment_key, Bytes> alignment;

}  // namespace sycl::ext::oneapi::experimental

namespace sycl::detail {

/// Calls `move(i, index)` for each of an item's `Count` elements with its index in memory, between two barriers.
template <std::size_t Count, class Group, class... Properties, class Move>
HEDDLE_FN inline void for_own_elements(const Group& g, ext::oneapi::experimental::properties<Properties...>,
                                       const Move& move) {
  static_assert(Count != std::dynamic_extent, "heddle: group_load and group_store take a span of constant extent");
  constexpr bool is_striped =
      (... || std::same_as<const Properties, decltype(ext::oneapi::experimental::data_placement_striped)>);
  const std::size_t rank = g.get_local_linear_id(), size = g.get_local_linear_range();
  sycl::group_barrier(g);
  for (std::size_t i = 0; i < Count; ++i) move(i, is_striped ? i * size + rank : rank * Count + i);
  sycl::group_barrier(g);
}

}  // namespace sycl::detail

namespace sycl::ext::oneapi::experimental {

template <sycl::detail::any_group Group, class In, class T, std::size_t Count, class Properties = empty_properties_t>
HEDDLE_FN inline void group_load(Group g, In in, std::span<T, Count> out, Properties how = {}) {
  sycl::detail::for_own_elements<Count>(g, how, [&](std::size_t i, std::size_t index) { out[i] = in[index]; });
}
template <sycl::detail::any_group Group, class In, class T, int Count, class Properties = empty_properties_t>
HEDDLE_FN inline void group_load(Group g, In in, vec<T, Count>& out, Properties how = {}) {
  experimental::group_load(g, in, std::span<T, Count>{&out[0], Count}, how);
}
template <sycl::detail::any_group Group, class In, class T, class Properties = empty_properties_t>
HEDDLE_FN inline void group_load(Group g, In in, T& out, Properties how = {}) {
  experimental::group_load(g, in, std::span<T, 1>{&out, 1}, how);
}

template <sycl::detail::any_group Group, class T, std::size_t Count, class Out, class Properties = empty_properties_t>
HEDDLE_FN inline void group_store(Group g, std::span<T, Count> in, Out out, Properties how = {}) {
  sycl::detail::for_own_elements<Count>(g, how, [&](std::size_t i, std::size_t index) { out[index] = in[i]; });
}
template <sycl::detail::any_group Group, class T, int Count, class Out, class Properties = empty_properties_t>
HEDDLE_FN inline void group_store(Group g, const vec<T, Count>& in, Out out, Properties how = {}) {
  experimental::group_store(g, std::span<const T, Count>{&in[0], Count}, out, how);
}
template <sycl::detail::any_group Group, class T, class Out, class Properties = empty_properties_t>
HEDDLE_FN inline void group_store(Group g, const T& in, Out out, Properties how = {}) {
  experimental::group_store(g, std::span<const T, 1>{&in, 1}, out, how);
}

}  // namespace sycl::ext::oneapi::experimental
