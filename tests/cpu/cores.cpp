// How queues share the cores. Kernels here block until others join them; a deadline only keeps a failure from hanging.
#include <algorithm>
#include <atomic>
#include <cfenv>
#include <filesystem>
#include <functional>
#include <future>
#include <heddle/heddle.hpp>
#include <latch>
#include <thread>

#include "cpu/common.hpp"

#ifdef __x86_64__
#include <xmmintrin.h>
#endif

namespace {

using namespace std::chrono_literals;
using test::core_count;
using test::cpu_queue;
using test::eventually;

int thread_count() {
  const std::filesystem::directory_iterator threads{"/proc/self/task"};
  return static_cast<int>(std::distance(begin(threads), end(threads)));
}

/// A team, the helpers, the background threads with their watcher, and a sanitizer's own.
int most_threads_of_heddle() { return 3 * core_count() + 1; }

TEST(cpu_cores, a_lone_queue_has_them_all_whoever_waits) {
  const heddle::queue q = cpu_queue();
  const auto wait = [&] { q.wait(); };
  EXPECT_TRUE(test::runs_on_all_cores(q, wait));
  EXPECT_TRUE(std::async(std::launch::async, [&] { return test::runs_on_all_cores(q, wait); }).get());
  EXPECT_TRUE(test::runs_on_all_cores(q, [&] { eventually([done = q.record()] { return done.is_complete(); }); }));
}

/// Launches `kernel` until it runs without other threads.
template <class Kernel>
bool comes_to_run_alone(const heddle::queue& q, std::vector<std::thread::id>& threads, const Kernel& kernel) {
  return eventually([&] {
    int alone = 0;
    for (int turn = 0; turn < 4; ++turn) {
      q.parallel_for(threads.size(), kernel);
      q.wait();
      alone += std::ranges::count(threads, std::this_thread::get_id()) == std::ssize(threads);
    }
    return alone == 4;
  });
}

// In a parallel region each thread would get at least one item.
TEST(cpu_cores, a_light_kernel_comes_to_run_alone_and_has_them_all_once_it_is_heavy) {
  if (core_count() < 2 || test::has_tsan()) GTEST_SKIP() << "needs two cores, and a kernel that is fast";
  const heddle::queue q = cpu_queue();
  std::vector<std::thread::id> threads(2 * core_count());
  std::function<void()> load;
  const auto kernel = [&](heddle::id<1> i) {
    threads[i] = std::this_thread::get_id();
    if (load) load();
  };
  for (const bool first_item_ends : {true, false}) {
    load = nullptr;
    ASSERT_TRUE(comes_to_run_alone(q, threads, kernel));
    test::rendezvous all{core_count()};
    std::atomic<int> started{0};
    load = [&] {
      if (first_item_ends && started++ == 0) std::this_thread::sleep_for(50us);
      else all.join();
    };
    q.parallel_for(threads.size(), kernel);
    q.wait();
    EXPECT_TRUE(all.is_complete());
  }
}

TEST(cpu_cores, a_long_kernel_that_other_threads_slow_down_comes_to_run_alone_and_has_them_all_once_they_help) {
  if (core_count() < 2 || test::has_tsan()) GTEST_SKIP() << "needs two cores, and a kernel that is fast";
  const heddle::queue q = cpu_queue();
  std::vector<std::thread::id> threads(32 * core_count());
  const auto each = 400000ns / threads.size();  // too long in all for a light kernel
  std::function<void()> load = [&, own = std::this_thread::get_id()] {
    const auto end = std::chrono::steady_clock::now() + each;
    if (std::this_thread::get_id() != own) std::this_thread::sleep_for(3ms);
    while (std::chrono::steady_clock::now() < end) {
    }
  };
  const auto kernel = [&](heddle::id<1> i) {
    threads[i] = std::this_thread::get_id();
    load();
  };
  ASSERT_TRUE(comes_to_run_alone(q, threads, kernel));
  test::rendezvous all{core_count()};
  load = [&] { all.join(); };
  q.parallel_for(threads.size(), kernel);
  q.wait();
  EXPECT_TRUE(all.is_complete());
}

TEST(cpu_cores, each_has_the_floating_point_modes_of_the_thread_that_launched) {
  const heddle::queue q = cpu_queue();
  ASSERT_TRUE(test::runs_on_all_cores(q, [&] { q.wait(); }));  // the threads now exist
  const auto modes_seen = [&](int rounding) {
    test::rendezvous all{core_count()};
    std::vector<float> thirds(core_count());
    volatile float three = 3;
    std::fesetround(rounding);
    q.parallel_for(thirds.size(), [&](heddle::id<1> i) { thirds[i] = all.join() ? 1 / three : 0; });
    std::fesetround(FE_UPWARD);
    q.wait();
    EXPECT_EQ(std::fegetround(), FE_UPWARD);
    std::fesetround(FE_TONEAREST);
    return thirds;
  };
  EXPECT_EQ(modes_seen(FE_DOWNWARD), std::vector(core_count(), 0x1.555554p-2F));
  EXPECT_EQ(modes_seen(FE_TONEAREST), std::vector(core_count(), 0x1.555556p-2F));
}

#ifdef __x86_64__
TEST(cpu_cores, all_flush_to_zero_or_none_does) {
  const heddle::queue q = cpu_queue();
  const auto flushed = [&](unsigned mode) {
    std::vector<float> x(1 << 16, 1e-30F);
    _MM_SET_FLUSH_ZERO_MODE(mode);
    q.parallel_for(x.size(), [&](heddle::id<1> i) { x[i] *= 1e-10F; });
    q.wait();
    _MM_SET_FLUSH_ZERO_MODE(_MM_FLUSH_ZERO_OFF);
    return std::ranges::count(x, 0.F);
  };
  EXPECT_EQ(flushed(_MM_FLUSH_ZERO_OFF), 0);
  EXPECT_EQ(flushed(_MM_FLUSH_ZERO_ON), 1 << 16);
  EXPECT_EQ(flushed(_MM_FLUSH_ZERO_OFF), 0);
}
#endif

TEST(cpu_cores, many_threads_with_a_queue_each_neither_crowd_them_nor_multiply) {
  constexpr int users = 16, rounds = 20, items = 61;
  const int before = thread_count();
  std::atomic<int> running{0}, too_many{0}, done{0};
  const auto count = [&, cores = core_count()](heddle::id<1> i) {
    too_many += ++running > cores;
    if (i % 16 == 0) std::this_thread::sleep_for(50us);
    --running;
    ++done;
  };
  std::latch finished{users}, counted{1};
  std::vector<std::jthread> threads(users);
  for (std::jthread& thread : threads) {
    thread = std::jthread{[&] {
      const heddle::queue q = cpu_queue();
      for (int round = 0; round < rounds; ++round) {
        q.parallel_for(items, count);
        q.wait();
      }
      finished.count_down();
      counted.wait();
    }};
  }
  finished.wait();
  EXPECT_LE(thread_count() - before, users + most_threads_of_heddle());
  counted.count_down();
  EXPECT_EQ(too_many, 0);
  EXPECT_EQ(done, users * rounds * items);
}

TEST(cpu_cores, queues_that_nobody_waits_for_share_a_few_threads) {
  const int before = thread_count();
  std::atomic<int> started{0};
  std::atomic<bool> released{false};
  std::vector<heddle::queue> queues;
  for (int i = 0; i < 8 * core_count(); ++i) {
    queues.emplace_back(cpu_queue()).parallel_for(1, [&](heddle::id<1>) {
      ++started;
      eventually([&] { return released.load(); });
    });
  }
  EXPECT_TRUE(eventually([&] { return started >= core_count(); }));

  const heddle::queue late = cpu_queue();  // its host task needs no core, and falls due after all the kernels
  late.host_task([&] {
    EXPECT_EQ(started, core_count());
    EXPECT_LE(thread_count() - before, most_threads_of_heddle());
    released = true;
  });
  EXPECT_TRUE(eventually([&] { return started == std::ssize(queues); }));
}

TEST(cpu_cores, host_tasks_of_different_queues_may_wait_for_each_other) {
  test::rendezvous all{core_count() + 3};
  std::vector<heddle::queue> queues;
  for (int i = 0; i < core_count() + 3; ++i) queues.emplace_back(cpu_queue()).host_task([&] { all.join(); });
  EXPECT_TRUE(eventually([&] { return all.is_complete(); }));
}

TEST(cpu_cores, kernels_of_different_queues_run_at_once) {
  test::rendezvous all{core_count()};
  std::vector<heddle::queue> queues;
  for (int i = 0; i < core_count(); ++i) {
    queues.emplace_back(cpu_queue()).parallel_for(1, [&](heddle::id<1>) { all.join(); });
  }
  for (const heddle::queue& q : queues) q.wait();
  EXPECT_TRUE(all.is_complete());
}

TEST(cpu_cores, a_long_kernel_lends_one_to_another_queue_and_gets_it_back) {
  if (core_count() < 2) GTEST_SKIP() << "needs two cores";
  const heddle::queue q = cpu_queue(), other = cpu_queue();
  test::rendezvous before{core_count()}, after{core_count()};
  std::atomic<bool> other_ran{false};
  const std::jthread intruder{[&] {
    eventually([&] { return before.is_complete(); });
    other.parallel_for(1, [&](heddle::id<1>) { other_ran = true; });
    other.wait();
  }};
  q.parallel_for(32 * core_count(), [&](heddle::id<1>) {
    if (other_ran) after.join();
    else if (!before.is_complete()) before.join();
    else eventually([&] { return other_ran.load(); }, 300ms);
  });
  q.wait();
  EXPECT_TRUE(before.is_complete());
  EXPECT_TRUE(after.is_complete());
}

TEST(cpu_cores, each_starts_on_its_own_equal_part_of_any_range) {
  const heddle::queue q = cpu_queue();
  const std::size_t cores = core_count();
  for (const std::size_t each : {1, 45, 513, 20'011}) {
    test::rendezvous all{core_count()};
    std::vector<char> is_first(cores * each), visits(cores * each);
    q.parallel_for(visits.size(), [&](heddle::id<1> i) {
      ++visits[i];
      is_first[i] = !all.is_complete() && all.join();
    });
    q.wait();
    EXPECT_EQ(visits, std::vector<char>(visits.size(), 1));
    auto first = is_first.begin();
    for (std::size_t core = 0; core < cores; ++core, ++first) {
      first = std::find(first, is_first.end(), 1);
      ASSERT_NE(first, is_first.end());
      EXPECT_NEAR(first - is_first.begin(), core * each, each / 256.0) << "core " << core << ", parts of " << each;
    }
  }
}

TEST(cpu_cores, the_others_take_over_the_part_of_a_slow_one_from_its_far_end) {
  if (core_count() < 2) GTEST_SKIP() << "needs two cores";
  const heddle::queue q = cpu_queue();
  const int items = 8 * core_count();
  test::rendezvous all{core_count()};
  std::atomic<int> done{0};
  std::vector<int> turn(items);
  q.parallel_for(items, [&](heddle::id<1> i) {
    if (!all.is_complete()) all.join();
    if (i != 8 && i % 8 == 0) eventually([&] { return done == items - core_count() + 1; });  // leaves one at work
    else turn[i] = ++done;
  });
  q.wait();
  EXPECT_EQ(std::vector(turn.begin() + 1, turn.begin() + 8),
            (std::vector{turn[7] + 6, turn[7] + 5, turn[7] + 4, turn[7] + 3, turn[7] + 2, turn[7] + 1, turn[7]}));
}

}  // namespace
