// What the cases share. It is compiled once, as a precompiled header.
#pragma once

#include <heddle/heddle.hpp>
#include <span>
#include <tuple>
#include <vector>

using floats = heddle::view<float>;
using matrix = heddle::view<float, 2>;

inline constexpr heddle::grid groups{4, heddle::fixed<64>};

struct twice {
  HEDDLE_FN void operator()(heddle::id<1> i, floats x) const { x[i] *= 2; }
};

struct item_kernel {
  HEDDLE_FN void operator()(auto item, floats x) const { x[item.get_global_id()] = item.get_local_id(0); }
};

struct group_kernel {
  HEDDLE_FN void operator()(auto group, floats x) const {
    auto mine = heddle::private_memory<float>(group);
    group.parallel_for_work_item([&](auto item) { mine(item) = x[item.get_global_id()]; });
    const float sum = heddle::reduce_over_group(group, mine, heddle::plus<>{});
    group.single([&] { x[group.get_group_linear_id()] = sum; });
  }
};
