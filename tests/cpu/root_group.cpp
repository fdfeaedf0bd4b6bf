// Cooperative launches on a CPU: groups that do not meet, faults, and cores that other work holds.
#include <atomic>
#include <heddle/backend/cpu/fibers/item_context.hpp>
#include <thread>

#include "common.hpp"
#include "support/device_test.hpp"

namespace {

/// Counts the items that pass three barriers. Before the second, the group `culprit` does what `mistake` says.
struct meet_thrice {
  enum class mistake { none, returns, item_returns, reduces, throws, overflows };

  mistake what;
  std::size_t culprit;

  void operator()(auto item, int* finished) const {
    const auto root = item.get_root_group();
    group_barrier(root);
    if (item.get_group_linear_id() == culprit) {
      const bool is_item_3 = item.get_local_linear_id() == 3;
      if (what == mistake::returns || (what == mistake::item_returns && is_item_3)) return;
      if (what == mistake::reduces) reduce_over_group(root, 1, heddle::plus<>{});
      if (what == mistake::throws && is_item_3) throw std::range_error{"bad value"};
      if (what == mistake::overflows && is_item_3) overflow();
    }
    group_barrier(root);
    group_barrier(root);
    ++heddle::atomic_ref{*finished};
  }

  [[gnu::noinline]] static void overflow() {
    *static_cast<volatile char*>(__builtin_alloca(heddle::cpu_stack_size() + (16 << 10))) = 1;
  }
};

class cpu_root_group : public testing::Test {
protected:
  using enum meet_thrice::mistake;

  void launch(std::size_t groups, std::size_t size, meet_thrice kernel) {
    finished = 0;
    q.parallel_for(heddle::cooperative(heddle::grid{groups, size}), kernel, &finished);
  }

  testing::AssertionResult reported(heddle::errc code, std::initializer_list<std::string_view> phrases) {
    testing::AssertionResult result = test::throws(code, phrases, [&] { q.wait(); });
    launch(9, 2, {none, 0});
    EXPECT_NO_THROW(q.wait());
    EXPECT_EQ(finished, 9 * 2) << "in the launch after the fault";
    return result;
  }

  heddle::queue q = test::cpu_queue();
  int finished = 0;
};

TEST_F(cpu_root_group, a_group_that_does_not_meet_the_others_is_named) {
  for (const std::size_t groups : {2, 9}) {
    for (const std::size_t culprit : {std::size_t{0}, groups - 1}) {
      const std::string name = "group " + std::to_string(culprit);
      launch(groups, 8, {returns, culprit});
      EXPECT_TRUE(reported(heddle::errc::divergence, {"meet_thrice", "group_barrier", name + " returned without"}));
      launch(groups, 8, {reduces, culprit});
      EXPECT_TRUE(reported(heddle::errc::divergence, {name + " waits at the root group's reduce_over_group"}));
      launch(groups, 8, {item_returns, culprit});
      EXPECT_TRUE(reported(heddle::errc::divergence, {"in " + name, "items 3 returned"}));
    }
  }
}

TEST_F(cpu_root_group, a_fault_ends_the_groups_that_wait) {
  launch(9, 8, {throws, 7});
  EXPECT_TRUE(reported(heddle::errc::kernel_fault, {"bad value"}));
  launch(9, 8, {overflows, 7});
  EXPECT_TRUE(reported(heddle::errc::stack_overflow, {"item 3 of group 7"}));
}

TEST_F(cpu_root_group, the_launch_must_be_cooperative) {
  q.parallel_for(heddle::grid{1, 8}, meet_thrice{none, 0}, &finished);
  EXPECT_TRUE(reported(heddle::errc::invalid_launch, {"meet_thrice", "heddle::cooperative(grid)"}));
}

TEST_F(cpu_root_group, there_may_be_more_items_than_the_system_has_stacks_for) {
  if (test::has_asan() || test::has_tsan()) GTEST_SKIP() << "a sanitizer keeps much memory for each item";
  launch(64, 1024, {none, 0});
  q.wait();
  EXPECT_EQ(finished, 64 * 1024);
}

TEST_F(cpu_root_group, one_free_core_is_enough) {
  const heddle::queue other = test::cpu_queue();
  const std::size_t cores = q.get_device().info().compute_units;
  if (cores == 1) GTEST_SKIP() << "the other launch would hold the only core";
  std::atomic<bool> has_started{false}, may_end{false};
  other.parallel_for(1, [&](std::size_t) {
    has_started = true;
    while (!may_end) std::this_thread::yield();
  });
  const std::jthread waiter{[&] { other.wait(); }};
  while (!has_started) std::this_thread::yield();
  launch(2 * cores, 8, {none, 0});
  q.wait();
  may_end = true;
  EXPECT_EQ(finished, 2 * cores * 8);
}

/// Which fiber computes the barrier then differs from group to group, and some fibers are parked.
TEST_F(cpu_root_group, under_cudas_rules_it_goes_ahead_without_returned_items) {
  constexpr std::size_t groups = 35, size = 5;
  std::vector<std::size_t> sums(groups * size);
  q.parallel_for(heddle::cooperative(heddle::grid{groups, size}), [&](auto item) {
    heddle::detail::cpu::use_cuda_rules();
    const std::size_t stay = item.get_group_linear_id() % 31 + 1;
    std::size_t& sum = sums[item.get_global_id(0)];
    sum = reduce_over_group(item.get_root_group(), std::size_t{1}, heddle::plus<>{});
    if ((stay >> item.get_local_id(0) & 1) == 0) return;
    for (int i = 0; i < 2; ++i) sum += reduce_over_group(item.get_root_group(), std::size_t{1}, heddle::plus<>{});
  });
  q.wait();
  const auto stays = [&](std::size_t i) { return (i / size % 31 + 1) >> i % size & 1; };
  std::size_t staying = 0;
  for (std::size_t i = 0; i < sums.size(); ++i) staying += stays(i);
  for (std::size_t i = 0; i < sums.size(); ++i) EXPECT_EQ(sums[i], sums.size() + stays(i) * 2 * staying) << i;
}

}  // namespace
