// The flat form on a GPU: an item-form kernel whose spare items do nothing.
#pragma once

#include <heddle/collective/shape.hpp>
#include <heddle/host/launch_info.hpp>

namespace heddle::detail {

template <int N, class Body>
struct flat_as_items {
  range<N> items;
  Body body;

  template <class Team>
  HEDDLE_DETAIL_FN void operator()(const Team& team, const id<N>& group, const range<N>&, const id<N>& local,
                                   std::byte*) const {
    const id<N> position = group * team.shape.extents() + local;
    if (items.contains(position)) body(position);
  }
};

inline constexpr std::size_t flat_group_items = 256;

/// As much of the group as a row can use, so that few items are spare and neighbours touch neighbours.
template <int N>
range<N> flat_group_size(const range<N>& items) {
  range<N> size;
  std::size_t left = flat_group_items;
  for (int d = N - 1; d >= 0; left /= size[d--]) {
    for (size[d] = 1; size[d] < lesser(left, items[d]);) size[d] *= 2;
  }
  return size;
}

/// The type of a flat launch's group size. In one dimension it is always whole.
template <int N>
using flat_group = std::conditional_t<N == 1, fixed_size<flat_group_items>, range<N>>;

template <class Launcher, int N, class Body>
void launch_flat_as_items(const queue& q, const launch_info& info, const range<N>& items, const Body& body) {
  const shape<flat_group<N>> size{flat_group_size(items)};
  const range<N> groups = cover(items, size.extents()).get_group_range();
  Launcher::template launch<kernel_form::item, 0>(q, launch_info{info.signature, groups, size.extents()}, groups, size,
                                                  flat_as_items<N, Body>{items, body});
}

}  // namespace heddle::detail
