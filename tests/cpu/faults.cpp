// Broken kernels give an error that names the cause, and leave the queue usable.
#include <atomic>
#include <heddle/heddle.hpp>
#include <thread>

#include "support/device_test.hpp"

namespace {

using heddle::errc;
using heddle::grid;

/// Items `first` to `last` of the last group leave before barrier number `barrier` of three.
struct leave_early {
  enum class by { returning, throwing, voting };

  by how;
  std::uint32_t first, last;
  int barrier;

  void operator()(auto item, int* reached_the_end) const {
    const std::uint32_t own = item.get_local_linear_id();
    const bool leaves = item.get_group(0) + 1 == item.get_group_range(0) && own >= first && own <= last;
    for (int b = 0; b < 3; ++b) {
      if (leaves && b == barrier) {
        if (how == by::throwing) throw std::range_error{"bad value"};
        if (how == by::voting) heddle::any_of_group(item.get_group(), true);
        return;
      }
      heddle::group_barrier(item.get_group());
    }
    ++heddle::atomic_ref{*reached_the_end};
  }
};

class cpu_fault : public testing::Test {
protected:
  testing::AssertionResult reported(errc code, std::initializer_list<std::string_view> phrases) {
    testing::AssertionResult result = test::throws(code, phrases, [&] { q.wait(); });
    finished = 0;
    q.parallel_for(grid{8, 64}, leave_early{{}, 0, 0, 3}, &finished);
    EXPECT_NO_THROW(q.wait());
    EXPECT_EQ(finished, 8 * 64) << "in the launch after the fault";
    return result;
  }

  heddle::queue q{heddle::device::find("cpu")};
  int finished = 0;
};

TEST_F(cpu_fault, private_memory_cannot_be_swapped_in_an_item_loop) {
  q.parallel_for_work_group(grid{1, 4}, [](auto group) {
    auto a = heddle::private_memory(group, 0), b = heddle::private_memory(group, 7);
    group.parallel_for_work_item([&](auto) { std::swap(a, b); });
  });
  EXPECT_TRUE(reported(errc::invalid_operation, {"moved or swapped inside an item loop"}));
}

TEST_F(cpu_fault, items_that_return_before_a_barrier_are_named) {
  for (const int barrier : {0, 2}) {
    const auto launch = [&](std::uint32_t first, std::uint32_t last) {
      q.parallel_for(heddle::cover(100, 64), leave_early{leave_early::by::returning, first, last, barrier}, &finished);
    };
    launch(36, 63);
    EXPECT_TRUE(reported(errc::divergence, {"leave_early", "group 1", "items 0-35 wait", "items 36-63 returned"}));
    launch(0, 0);
    EXPECT_TRUE(reported(errc::divergence, {"items 1-63 wait at group_barrier", "items 0 returned"}));
    launch(0, 62);
    EXPECT_TRUE(reported(errc::divergence, {"items 63 wait", "items 0-62 returned"}));
    launch(5, 9);
    EXPECT_TRUE(reported(errc::divergence, {"items 0-4, 10-63 wait", "items 5-9 returned"}));
  }
}

TEST_F(cpu_fault, items_at_different_collectives_are_named) {
  q.parallel_for(grid{1, 64}, leave_early{leave_early::by::voting, 7, 7, 1}, &finished);
  EXPECT_TRUE(reported(errc::divergence, {"item 7", "group_barrier", "same collective"}));
}

TEST_F(cpu_fault, an_exception_in_the_item_form) {
  for (const std::uint32_t item : {0, 17, 63}) {
    for (const int barrier : {0, 2}) {
      q.parallel_for(grid{5, 64}, leave_early{leave_early::by::throwing, item, item, barrier}, &finished);
      EXPECT_TRUE(reported(errc::kernel_fault, {"leave_early", "bad value"}));
    }
  }
}

TEST_F(cpu_fault, an_exception_in_the_flat_form) {
  q.parallel_for(100'000, [](heddle::id<1> i) {
    if (i % 1000 == 999) throw 1;
  });
  EXPECT_TRUE(reported(errc::kernel_fault, {"not a std::exception"}));
}

struct break_group_rule {
  enum class rule { barrier_in_loop, vote_in_loop, loop_in_loop, barrier_in_single, barrier_in_sub_group, subview };

  void operator()(auto group, rule broken) const {
    const auto flags = heddle::private_memory<bool>(group, true);
    group.parallel_for_work_item([&](auto) {
      if (broken == rule::barrier_in_loop) heddle::group_barrier(group);
      if (broken == rule::vote_in_loop) heddle::any_of_group(group, flags);
      if (broken == rule::loop_in_loop) group.parallel_for_work_item([](auto) {});
      if (broken == rule::subview) heddle::view<int>{}.subview(0, 1);
    });
    group.single([&] {
      if (broken == rule::barrier_in_single) heddle::group_barrier(group);
    });
    group.parallel_for_sub_group([&](auto) { heddle::group_barrier(group); });
  }
};

TEST_F(cpu_fault, a_collective_inside_a_loop_or_single) {
  using enum break_group_rule::rule;
  for (const auto rule : {barrier_in_loop, vote_in_loop, loop_in_loop, barrier_in_single}) {
    q.parallel_for_work_group(grid{3, 8}, break_group_rule{}, rule);
    EXPECT_TRUE(reported(errc::divergence, {"break_group_rule", "inside an item loop or single()"}));
  }
  q.parallel_for_work_group(grid{3, 8}, break_group_rule{}, barrier_in_sub_group);
  EXPECT_TRUE(reported(errc::divergence, {"group_barrier", "inside parallel_for_sub_group"}));
}

TEST_F(cpu_fault, an_error_in_the_group_form_keeps_its_code) {
  q.parallel_for_work_group(grid{3, 8}, break_group_rule{}, break_group_rule::rule::subview);
  EXPECT_TRUE(reported(errc::out_of_range, {"break_group_rule", "subview"}));
}

TEST_F(cpu_fault, a_group_that_spins_on_the_failed_one_is_stopped) {
  if (q.get_device().info().compute_units < 2) GTEST_SKIP() << "needs two cores";
  std::atomic<int> tickets{0};
  q.parallel_for(2, [&tickets](heddle::id<1>) {
    const bool is_first = tickets++ == 0;
    for (int tries = 0; is_first && tickets < 2 && tries < 5000; ++tries) {
      std::this_thread::sleep_for(std::chrono::milliseconds{1});
    }
    if (is_first) throw std::range_error{"bad value"};
    while (tickets != 0) {
    }
  });
  EXPECT_TRUE(reported(errc::kernel_fault, {"bad value"}));
}

/// Item 3 takes `bytes` of stack in one frame, so that a large one would step over a guard page.
struct use_stack {
  void operator()(auto item, std::size_t bytes) const {
    heddle::group_barrier(item.get_group());
    if (item.get_local_id(0) == 3) touch(bytes);
  }

  [[gnu::noinline]] static void touch(std::size_t bytes) { *static_cast<volatile char*>(__builtin_alloca(bytes)) = 1; }
};

TEST_F(cpu_fault, a_stack_overflow_names_the_item_and_the_remedy) {
  for (const std::size_t excess : {8 << 10, 70 << 10, 3 << 20}) {
    q.parallel_for(grid{1, 8}, use_stack{}, heddle::cpu_stack_size() + excess + (8 << 10));
    EXPECT_TRUE(reported(errc::stack_overflow, {"use_stack", "item 3 of group 0", "HEDDLE_CPU_STACK_SIZE"}));
  }
  q.parallel_for(4, [](heddle::id<1>) { use_stack::touch(80 << 20); });
  EXPECT_TRUE(reported(errc::stack_overflow, {"65536 KiB"}));
}

TEST_F(cpu_fault, a_launch_keeps_the_stack_size_that_it_was_made_with) {
  const std::size_t usual = heddle::cpu_stack_size();
  std::atomic<bool> released{false};
  q.host_task([&] { released.wait(false); });
  heddle::set_cpu_stack_size(usual * 4);
  q.parallel_for(grid{4, 8}, use_stack{}, usual * 3);
  heddle::set_cpu_stack_size(usual);
  released = true;
  released.notify_one();
  EXPECT_NO_THROW(q.wait());

  q.parallel_for(grid{4, 8}, use_stack{}, usual * 3);
  EXPECT_TRUE(reported(errc::stack_overflow, {}));
  EXPECT_TRUE(test::throws(errc::invalid_argument, {"100", "16K"}, [] { heddle::set_cpu_stack_size(100); }));
}

}  // namespace
