// A group of 256 sorts 512 keys in local memory with a bitonic network.
#pragma once

#include "workloads/views.hpp"

namespace bench {

/// Orders two keys that are `gap` apart.
HEDDLE_FN inline void order_pair(unsigned* keys, unsigned gap, bool rising) {
  const unsigned a = keys[0], b = keys[gap];
  const unsigned low = a < b ? a : b, high = a < b ? b : a;
  keys[0] = rising ? low : high;
  keys[gap] = rising ? high : low;
}

struct bitonic_item {
  HEDDLE_FN void operator()(auto item, words_in in, words_out out, unsigned* tile) const {
    const unsigned l = item.get_local_linear_id();
    const std::size_t i = item.get_group(0) * 512 + l;
    tile[l] = in[i], tile[l + 256] = in[i + 256];
    heddle::group_barrier(item.get_group());
    for (unsigned run = 2; run <= 512; run *= 2) {
      for (unsigned gap = run / 2; gap > 0; gap /= 2) {
        const unsigned at = 2 * l - (l & (gap - 1));
        order_pair(tile + at, gap, (at & run) == 0);
        heddle::group_barrier(item.get_group());
      }
    }
    out[i] = tile[l], out[i + 256] = tile[l + 256];
  }
};

struct bitonic_group {
  HEDDLE_FN void operator()(auto group, words_in in, words_out out, unsigned* tile) const {
    const std::size_t first = group[0] * 512;
    group.parallel_for_work_item(512, [&](auto item) { tile[item.get_local_id()] = in[first + item.get_local_id(0)]; });
    HEDDLE_UNROLL
    for (int stage = 0; stage < 9; ++stage) {
      HEDDLE_UNROLL
      for (int step = stage; step >= 0; --step) {
        const unsigned run = 2 << stage, gap = 1 << step;
        group.parallel_for_work_item(heddle::range{256 / gap, gap}, [&](auto item) {
          const unsigned start = 2 * gap * item.get_local_id(0);
          order_pair(tile + start + item.get_local_id(1), gap, (start & run) == 0);
        });
      }
    }
    group.parallel_for_work_item(heddle::no_barrier, 512,
                                 [&](auto item) { out[first + item.get_local_id(0)] = tile[item.get_local_id()]; });
  }
};

}  // namespace bench
