// Compaction by ballot. A group of 256 packs its odd values, in order, into its part of the output, and counts them.
#pragma once

#include "workloads/views.hpp"

namespace bench {

/// How many values the sub-groups before this one keep.
HEDDLE_FN unsigned kept_before(auto sub_group, const unsigned* kept_by) {
  unsigned sum = 0;
  for (unsigned s = 0; s < sub_group.get_group_linear_id(); ++s) sum += kept_by[s];
  return sum;
}

struct compaction_item {
  HEDDLE_FN void operator()(auto item, words_in in, words_out out, words_out counts, unsigned* kept_by) const {
    const auto sg = item.get_sub_group();
    const unsigned x = in[item.get_global_id()];
    const bool keep = x % 2 != 0;
    const auto kept = heddle::group_ballot(sg, keep);
    if (sg.leader()) kept_by[sg.get_group_linear_id()] = kept.count();
    heddle::group_barrier(item.get_group());
    const unsigned rank = kept_before(sg, kept_by) + kept.below(sg.get_local_linear_id()).count();
    if (keep) out[item.get_group(0) * 256 + rank] = x;
    if (item.get_local_id(0) == 255) counts[item.get_group(0)] = rank + (keep ? 1 : 0);
  }
};

struct compaction_group {
  HEDDLE_FN void operator()(auto group, words_in in, words_out out, words_out counts, unsigned* kept_by) const {
    auto x = heddle::private_memory<unsigned>(group);
    auto keep = heddle::private_memory<unsigned>(group);  // g++ cannot vectorise a bool made of a lowest bit
    group.parallel_for_work_item(heddle::no_barrier, [&](auto item) {
      x(item) = in[item.get_global_id()];
      keep(item) = x(item) % 2;
    });
    group.parallel_for_sub_group([&](auto sg) {
      const unsigned count = heddle::group_ballot(sg, keep).count();
      sg.single([&] { kept_by[sg.get_group_linear_id()] = count; });
    });
    group.parallel_for_sub_group(heddle::no_barrier, [&](auto sg) {
      const auto kept = heddle::group_ballot(sg, keep);
      const unsigned before = kept_before(sg, kept_by);
      sg.parallel_for_work_item(heddle::no_barrier, kept,
                                [&](auto item) { out[group[0] * 256 + before + item.get_local_id(0)] = x(item); });
      if (sg.get_group_linear_id() + 1 == sg.get_group_linear_range()) {
        sg.single([&] { counts[group[0]] = before + kept.count(); });
      }
    });
  }
};

}  // namespace bench
