// What the checker finds in cooperative launches. The conformance suite has the correct ones.
#include "reports.hpp"

namespace {

using namespace heddle;
using namespace test;

/// Each item passes a value to the next group, twice.
struct pass_on {
  enum class mistake { none, no_first_barrier, no_second_barrier, group_returns, other_call, unwritten_local };

  mistake what;

  void operator()(auto item, view<int> data, int* local) const {
    const auto root = item.get_root_group();
    const std::size_t i = item.get_global_id(0), group = item.get_group(0);
    if (what != mistake::unwritten_local || group != 1) local[item.get_local_id(0)] = 1;
    for (int round = 0; round < 2; ++round) {
      const int next = data[(i + 4) % data.size()];
      if (what == mistake::group_returns && group == 2 && round == 1) return;
      if (what == mistake::other_call && group == 2) group_barrier(root);
      else if (what != mistake::no_first_barrier) group_barrier(root);
      data[i] = next + local[item.get_local_id(0)];
      if (what != mistake::no_second_barrier) group_barrier(root);
    }
  }
};

std::string report_of_passing(pass_on::mistake what) {
  return report_of([&](const queue& q) {
    auto data = zeros(q, 12);
    q.parallel_for(cooperative(grid{3, 4}), pass_on{what}, data, local_memory<int[4]>());
  });
}

TEST(root_group_findings, the_barrier_orders_what_is_on_either_side_and_no_more) {
  using enum pass_on::mistake;
  EXPECT_EQ(report_of_passing(none), "");
  EXPECT_TRUE(says(report_of_passing(no_first_barrier), {"data race", "Groups run in any order"}));
  EXPECT_TRUE(says(report_of_passing(no_second_barrier), {"data race", "Groups run in any order"}));
  EXPECT_TRUE(says(report_of_passing(unwritten_local), {"uninitialised", "of group 1"}));
}

TEST(root_group_findings, all_groups_must_reach_the_same_call) {
  using enum pass_on::mistake;
  EXPECT_TRUE(says(report_of_passing(group_returns),
                   {"divergent", "waits in the root group's group_barrier", "root_group.cpp", "of group 2 returned"}));
  EXPECT_TRUE(says(report_of_passing(other_call), {"divergent", "waits in", "waits in", "the same call"}));
}

TEST(root_group_findings, the_launch_must_be_cooperative) {
  const std::string report = report_of([](const queue& q) {
    auto data = zeros(q, 12);
    q.parallel_for(grid{3, 4}, pass_on{}, data, local_memory<int[4]>());
  });
  EXPECT_TRUE(says(report, {"not cooperative", "group_barrier", "root_group.cpp", "heddle::cooperative(grid)"}));
}

TEST(root_group_findings, the_barrier_does_not_order_another_queue) {
  const std::string report = report_of([](const queue& q) {
    const queue other;
    auto data = zeros(q, 1);
    const auto read_late = [](auto item, view<int> x) {
      group_barrier(item.get_root_group());
      HEDDLE_ASSERT(item, x[0] < 2);
    };
    other.fill(data, 1);
    q.parallel_for(cooperative(grid{2, 1}), read_late, data);
    other.wait();
  });
  EXPECT_TRUE(says(report, {"race between queues"}));
}

}  // namespace
