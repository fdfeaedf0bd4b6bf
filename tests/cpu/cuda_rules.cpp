// What the scheduler does for the fronts.
#include <heddle/backend/cpu/fibers/item_context.hpp>

#include "common.hpp"

namespace {

namespace fibers = heddle::detail::cpu;

/// What each of 70 items gives, in two groups. One that gives nothing leaves -1.
template <class Kernel>
std::vector<int> results_of_items(const Kernel& kernel) {
  const heddle::queue q = test::cpu_queue();
  std::vector<int> results(140, -1);
  q.parallel_for(
      heddle::grid{2, 70},
      [&](auto item, int* shared) {
        kernel(item, static_cast<int>(item.get_local_id(0)), shared, results[item.get_global_id(0)]);
      },
      heddle::local_memory<int>());
  q.wait();
  return results;
}

TEST(cpu_cuda_rules, returned_items_count_as_arrived_in_that_launch_alone) {
  const auto kernel = [](auto item, int t, int*, int& result) {
    if (t % 3 == 0) return;
    const int in_sub_group = reduce_over_group(item.get_sub_group(), 1, heddle::plus<>{});
    result = 100 * static_cast<int>(count_of_group(item.get_group(), t < 9)) + in_sub_group;
  };
  const auto results = results_of_items([&](auto item, int t, int* shared, int& result) {
    fibers::use_cuda_rules();
    kernel(item, t, shared, result);
  });
  for (int i = 0; i < 140; ++i) EXPECT_EQ(results[i], i % 70 % 3 == 0 ? -1 : i % 70 < 64 ? 621 : 604) << i;
  EXPECT_THROW(results_of_items(kernel), heddle::error);
}

TEST(cpu_cuda_rules, an_item_that_yields_sees_any_other_ones_store_and_keeps_its_context) {
  for (const int waiter : {0, 33, 69}) {
    const auto results = results_of_items([&](auto item, int t, volatile int* flag, int& result) {
      fibers::set_item_context(&result);
      if (t == 0) *flag = 0;
      group_barrier(item.get_group());
      const auto group = item.get_group();
      const auto& team = heddle::detail::team_of(group);
      while (t == waiter && *flag == 0) fibers::yield_item(*team.backend.state, team.item);
      if (t == 34) *flag = 1;
      group_barrier(item.get_group());
      *static_cast<int*>(fibers::item_context()) = t;
    });
    for (int i = 0; i < 140; ++i) EXPECT_EQ(results[i], i % 70) << i;
  }
}

}  // namespace
