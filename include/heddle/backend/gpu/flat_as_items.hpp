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

template <class Launcher, int N, class Body>
void launch_flat_as_items(const queue& q, const launch_info& info, const range<N>& items, const Body& body) {
  constexpr std::size_t group_items = 256;
  const auto launch = [&]<class GroupSize>(const GroupSize& size) {
    const range<N> extents = size;
    const range<N> groups = cover(items, extents).get_group_range();
    Launcher::template launch<kernel_form::item, 0>(q, launch_info{info.signature, groups, extents}, groups,
                                                    shape<GroupSize>{extents}, flat_as_items<N, Body>{items, body});
  };
  if constexpr (N == 1) {
    launch(fixed<group_items>);
  } else {  // as much of the group as a row can use, so that few items are spare and neighbours touch neighbours
    range<N> size;
    std::size_t left = group_items;
    for (int d = N - 1; d >= 0; left /= size[d--]) {
      for (size[d] = 1; size[d] < lesser(left, items[d]);) size[d] *= 2;
    }
    launch(size);
  }
}

}  // namespace heddle::detail
