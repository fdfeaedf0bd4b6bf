// The CPU's queues, and what a process sees: its environment, standard error and signals.
#include <sys/mman.h>

#include <atomic>
#include <csignal>
#include <functional>
#include <future>
#include <heddle/heddle.hpp>
#include <thread>

#include "cpu/common.hpp"
#include "support/device_test.hpp"

namespace {

using heddle::errc;
using test::cpu_queue;

struct store_one {
  void operator()(heddle::id<1>, int* to) const { *to = 1; }
};

TEST(cpu_queue, runs_its_work_without_a_wait) {
  const heddle::queue q = cpu_queue();
  for (const int idle_ms : {0, 0, 5, 150}) {  // the background thread: new, awake, asleep and gone
    std::this_thread::sleep_for(std::chrono::milliseconds{idle_ms});
    int x = 0;
    std::promise<int> seen;
    std::future<int> result = seen.get_future();
    q.parallel_for(1, store_one{}, &x);
    q.host_task([&x, seen = std::move(seen)]() mutable { seen.set_value(x); });
    EXPECT_EQ(result.wait_for(std::chrono::seconds{20}), std::future_status::ready);
    q.wait();
    EXPECT_EQ(result.get(), 1);
  }
}

TEST(cpu_queue, waiting_inside_a_host_task_is_an_error) {
  const heddle::queue q = cpu_queue();
  const auto x = q.upload(std::vector{1});
  const auto refused = [&](std::string_view call, std::function<void()> f) {
    q.host_task(std::move(f));
    return test::throws(errc::host_task_failed, {call, "inside a host task"}, [&] { q.wait(); });
  };
  EXPECT_TRUE(refused("wait()", [&] { q.wait(); }));
  EXPECT_TRUE(refused("event::wait()", [&] { q.record().wait(); }));
  EXPECT_TRUE(refused("download()", [&] { q.download(x); }));
  EXPECT_TRUE(refused("upload()", [&] { q.upload(std::vector<int>(1 << 20)); }));
}

TEST(cpu_queue, a_task_may_hold_the_last_handle) {
  std::promise<void> dropped;
  heddle::event done;
  {
    const heddle::queue q = cpu_queue();
    q.host_task([q, dropped = dropped.get_future()] { dropped.wait(); });
    done = q.record();
  }
  dropped.set_value();
  done.wait();
  EXPECT_TRUE(done.is_complete());
}

TEST(cpu_queue, many_run_kernels_with_barriers_at_once) {
  std::vector<std::future<int>> totals(6);
  for (std::future<int>& result : totals) {
    result = std::async(std::launch::async, [] {
      int total = 0;
      const heddle::queue q = cpu_queue();
      const auto count = [&total](auto item) {
        heddle::atomic_ref{total} += static_cast<int>(heddle::count_of_group(item.get_group(), true));
      };
      for (int round = 0; round < 20; ++round) q.parallel_for(heddle::grid{7, 50}, count);
      q.wait();
      return total;
    });
  }
  for (auto& total : totals) EXPECT_EQ(total.get(), 20 * 7 * 50 * 50);
}

/// With many threads, together they would need more stacks than a process may map.
TEST(cpu_queue, several_run_the_largest_groups_at_once) {
  const auto barriers = [](auto item, int* passed) {
    heddle::group_barrier(item.get_group());
    if (item.get_local_linear_id() == 0) std::this_thread::sleep_for(std::chrono::milliseconds{20});
    heddle::group_barrier(item.get_group());
    if (item.get_local_linear_id() == 0) ++heddle::atomic_ref{*passed};
  };
  const std::size_t groups = std::min<std::size_t>(cpu_queue().get_device().info().compute_units, 50);
  int passed[2]{};
  const heddle::queue queues[] = {cpu_queue(), cpu_queue()};
  for (const int i : {0, 1}) queues[i].parallel_for(heddle::grid{groups, 1024}, barriers, &passed[i]);
  for (const int i : {0, 1}) {
    queues[i].wait();
    EXPECT_EQ(passed[i], groups);
  }
}

/// Each check runs in a fresh process, as a setting is read once.
class cpu_process : public testing::Test {
protected:
  cpu_process() { GTEST_FLAG_SET(death_test_style, "threadsafe"); }

  /// Starts a program with one setting, and prints what came of it.
  [[noreturn]] static void start_with(const char* variable, const char* value) {
    setenv("HEDDLE_DEVICE", "cpu", 1);
    setenv(variable, value, 1);
    try {
      const heddle::queue q;
      int x = 0;
      q.parallel_for(1, store_one{}, &x);
      q.wait();
      std::cerr << "ran on " << q.get_device().info().id << " with stacks of " << heddle::cpu_stack_size() << '.';
    } catch (const heddle::error& e) {
      std::cerr << e.what();
    }
    std::exit(0);
  }

  const testing::ExitedWithCode exits{0};
};

TEST_F(cpu_process, the_environment_chooses_the_device) {
  EXPECT_EXIT(start_with("HEDDLE_DEVICE", "cpu"), exits, "ran on cpu");
  EXPECT_EXIT(start_with("HEDDLE_DEVICE", "tpu"), exits, "HEDDLE_DEVICE: there is no device \"tpu\"; present: .*cpu");
}

TEST_F(cpu_process, the_environment_sets_the_stack_size) {
  EXPECT_EXIT(start_with("HEDDLE_CPU_STACK_SIZE", "2M"), exits, "stacks of 2097152\\.");
  EXPECT_EXIT(start_with("HEDDLE_CPU_STACK_SIZE", "64k"), exits, "stacks of 65536\\.");
  EXPECT_EXIT(start_with("HEDDLE_CPU_STACK_SIZE", "20000"), exits, "stacks of 20000\\.");
  for (const char* bad : {"lots", "1K", "-1M", "64KB", "99999999999M"}) {
    EXPECT_EXIT(start_with("HEDDLE_CPU_STACK_SIZE", bad), exits,
                std::string{"HEDDLE_CPU_STACK_SIZE="} + bad + " is not");
  }
}

TEST_F(cpu_process, an_unknown_instruction_set_is_refused) {
  EXPECT_EXIT(start_with("HEDDLE_CPU_ISA", "sse9"), exits, "HEDDLE_CPU_ISA=sse9 is not");
}

TEST_F(cpu_process, an_error_that_nobody_waits_for_is_printed) {
  const auto run = [] {
    cpu_queue().host_task([] { throw std::logic_error{"lost fault"}; });
    std::exit(0);
  };
  EXPECT_EXIT(run(), exits, "heddle: no wait\\(\\) saw this error: .*lost fault");
}

TEST_F(cpu_process, another_memory_fault_reaches_the_programs_own_handler) {
  const auto fault_under = [](void (*handler)(int)) {
    std::signal(SIGSEGV, handler);
    void* const forbidden = mmap(nullptr, 1, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    cpu_queue().parallel_for(1, store_one{}, static_cast<int*>(forbidden));
  };
  EXPECT_EXIT(fault_under(SIG_DFL), testing::KilledBySignal(SIGSEGV), "");
  EXPECT_EXIT(fault_under([](int) { std::_Exit(7); }), testing::ExitedWithCode(7), "");
}

}  // namespace
