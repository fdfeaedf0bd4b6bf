// Races of host code and host tasks with queued work, and the ways in which host threads may order it.
#include <condition_variable>
#include <future>
#include <latch>
#include <shared_mutex>
#include <thread>

#include "reports.hpp"

namespace host_races {

using namespace heddle;
using namespace test;

struct increment {
  void operator()(std::size_t i, view<int> x) const { ++x[i]; }
};

/// Lets queued work run, in a way that tells the checker nothing.
void dawdle() { std::this_thread::sleep_for(std::chrono::milliseconds{20}); }

int seen = 0;

TEST(host_races, a_read_before_the_wait_for_a_copy) {
  const auto on = [](auto make_destination, bool waits, bool is_late) {
    const std::string copy = line(4), read = line(7);
    const std::string report = report_of([&](const queue& q) {
      auto source = zeros(q, 8);
      auto destination = make_destination(q);
      q.copy(destination, source);
      if (is_late) dawdle();
      if (waits) q.wait();
      seen = destination.data()[3];
      q.wait();
    });
    if (waits) EXPECT_EQ(report, "");
    else
      EXPECT_TRUE(says(report, {"race with the host", "write by a copy", copy, "read by host code", read, "4 bytes"}));
  };
  for (const int flags : {0, 1, 2}) {
    on([](const queue& q) { return zeros(q, 8, memory_kind::pinned); }, flags == 1, flags == 2);
    on([](const queue&) { return std::vector<int>(8); }, flags == 1, flags == 2);
  }
}

TEST(host_races, a_write_to_the_source_of_a_copy) {
  const auto on = [](bool writes) {
    return report_of([&](const queue& q) {
      std::vector<int> host(16);
      auto device = zeros(q, 8);
      q.copy(device, view{host.data(), 8});
      seen = host[7];
      host[writes ? 7 : 8] = 1;
      q.wait();
    });
  };
  EXPECT_EQ(on(false), "");
  EXPECT_TRUE(says(on(true), {"race with the host", "read by a copy", "write by host code"}));
}

TEST(host_races, only_the_bytes_that_a_kernel_or_fill_touches) {
  for (const bool is_late : {false, true}) {
    const auto on = [&](std::size_t i) {
      return report_of([&](const queue& q) {
        auto data = zeros(q, 12, memory_kind::managed);
        data.data()[0] = 1;
        q.parallel_for(4, increment{}, data);
        q.fill(data.subview(8, 4), 1);
        if (is_late) dawdle();
        data.data()[i] = 2;
        q.wait();
      });
    };
    EXPECT_EQ(on(4) + on(7), "");
    EXPECT_TRUE(says(on(3), {"race with the host in kernel", "increment", "by item 3", "write by host code"}));
    EXPECT_TRUE(says(on(8), {"race with the host in a fill"}));
  }
}

TEST(host_races, a_host_task_on_another_queue) {
  const auto on = [](bool is_ordered, bool is_first) {
    return report_of([&](const queue& q) {
      const queue other;
      auto data = zeros(q, 4, memory_kind::pinned);
      const auto task = [x = data.data()] { x[1] = 5; };
      if (is_first) other.host_task(task), dawdle();
      if (is_first && is_ordered) q.wait_for(other.record());
      q.parallel_for(4, increment{}, data);
      if (!is_first && is_ordered) other.wait_for(q.record());
      if (!is_first) other.host_task(task);
      q.host_task([x = data.data()] { x[2] = 5; });
      other.wait();
      q.wait();
    });
  };
  for (const bool is_first : {false, true}) {
    EXPECT_EQ(on(true, is_first), "");
    EXPECT_TRUE(says(on(false, is_first), {"race with the host", "by item 1", "write by a host task"}));
  }
}

TEST(host_races, a_vector_goes_before_the_wait_for_its_copy) {
  const std::string end = line(7);
  const auto on = [](bool waits) {
    return report_of([&](const queue& q) {
      auto device = zeros(q, 8);
      auto host = std::make_optional(std::vector<int>(8));
      q.copy(device, *host);
      waits ? q.wait() : dawdle();
      host.reset();
    });
  };
  EXPECT_EQ(on(true), "");
  EXPECT_TRUE(says(on(false), {"race with the host", "read by a copy", "deallocation by host code", end, "32 bytes"}));
}

TEST(host_races, a_read_before_the_wait_for_a_fill_of_a_vector) {
  const auto on = [](bool waits) {
    return report_of([&](const queue& q) {
      std::vector<int> host(8);
      q.fill(host, 3);
      if (waits) q.wait();
      seen = host[7];
      q.wait();
      EXPECT_EQ(host, std::vector(8, 3));
    });
  };
  EXPECT_EQ(on(true), "");
  EXPECT_TRUE(says(on(false), {"race with the host in a fill", "read by host code"}));
}

TEST(host_races, a_host_task_that_ran_before_the_copy_was_queued) {
  const std::string write = line(6);
  const auto on = [](const auto& between) {
    return report_of([&](const queue& q) {
      const queue other;
      auto device = zeros(q, 8);
      std::vector<int> host(8);
      other.host_task([&] { std::ranges::fill(host, 5); });
      const event done = other.record();
      dawdle();
      between(q, done);
      q.copy(device, host);
      other.wait();
      q.wait();
    });
  };
  EXPECT_EQ(on([](const queue& q, const event& done) { q.wait_for(done); }), "");
  EXPECT_EQ(on([](const queue&, const event& done) { done.wait(); }), "");
  EXPECT_TRUE(says(on([](auto&...) {}), {"race with the host", "read by a copy", "write by a host task", write}));
}

/// As when an allocator, which the checker does not see, passes on what a task has freed.
TEST(host_races, a_host_tasks_memory_may_be_used_again) {
  const auto run = [](const queue& q) {
    const queue other;
    auto device = zeros(q, 8);
    std::array<char, 32> heap{};
    for (const bool is_checked_code : {true, false}) {
      std::atomic<bool> is_freed{false};
      other.host_task([&] { heap.fill('5'), seen = 0, is_freed.store(true, std::memory_order_relaxed); });
      while (!is_freed.load(std::memory_order_relaxed)) std::this_thread::yield();
      if (is_checked_code) heap.fill('5');
      else std::snprintf(heap.data(), heap.size(), "%d", seen);
      q.copy(view{reinterpret_cast<char*>(device.data()), heap.size()}, heap);
      other.wait();
      q.wait();
    }
  };
  EXPECT_EQ(report_of(run), "");
}

TEST(host_races, copies_on_two_queues_that_share_host_memory) {
  const auto on = [](bool is_ordered) {
    return report_of([&](const queue& q) {
      const queue other;
      auto from = zeros(other, 8), to = zeros(q, 8);
      std::vector<int> staged(8);
      other.copy(staged, from);
      if (is_ordered) q.wait_for(other.record());
      dawdle();
      q.copy(to, staged);
      other.wait();
      q.wait();
    });
  };
  EXPECT_EQ(on(true), "");
  EXPECT_TRUE(says(on(false), {"race between queues", "host memory"}));
}

TEST(host_races, a_host_task_may_hold_work_back_and_announce_its_end) {
  const auto run = [](const queue& q) {
    auto data = zeros(q, 4, memory_kind::managed);
    std::vector<int> host(4);
    std::promise<void> is_ready, is_done;
    q.host_task([&] { is_ready.get_future().wait(); });
    q.copy(data.subview(0, 2), view{host.data(), 2});
    q.parallel_for(4, increment{}, data);
    q.copy(host, data);
    q.host_task([&] { is_done.set_value(); });
    host[0] = data.data()[3] = 4;
    is_ready.set_value();
    is_done.get_future().wait();
    EXPECT_EQ(host[0] + data.data()[3], 10);
    q.wait();
  };
  EXPECT_EQ(report_of(run), "");
}

TEST(host_races, a_kernel_and_the_host_may_signal_each_other) {
  using system_flag = atomic_ref<int, memory_order::acq_rel, memory_scope::system>;
  const auto answer = [](std::size_t, view<int> x) {
    while (system_flag{x[0]} != 1) continue;
    x[1] *= 2;
    system_flag{x[0]} = 2;
  };
  const auto run = [&](const queue& q) {
    auto data = zeros(q, 2, memory_kind::pinned);
    q.parallel_for(1, answer, data);
    data.data()[1] = 21;
    system_flag{*data.data()} = 1;
    while (*static_cast<volatile int*>(data.data()) != 2) std::this_thread::yield();
    EXPECT_EQ(data.data()[1], 42);
  };
  EXPECT_EQ(report_of(run), "");
}

/// `meet(first, second)` calls the two on different threads, one after the other. The first queues work and waits.
/// The second touches its memory in each way.
template <class Meet>
std::string after_anothers_wait(const Meet& meet) {
  return report_of([&](const queue& q) {
    const queue other;
    auto pinned = zeros(q, 4, memory_kind::pinned), device = zeros(q, 4);
    std::vector<int> host(4);
    const auto first = [&] {
      q.parallel_for(4, increment{}, pinned);
      q.parallel_for(4, increment{}, device);
      q.copy(host, device);
      q.wait();
    };
    const auto second = [&] {
      seen = pinned.data()[0];
      seen += host[0];
      other.fill(device, 0);
      try {
        other.wait();
      } catch (const error& e) {
        q.host_task([e] { throw e; });
      }
    };
    meet(first, second);
  });
}

/// The second thread exists from the start, and goes on after `wait()`.
std::string with_signal(const std::function<void()>& post, const std::function<void()>& wait) {
  return after_anothers_wait([&](auto first, auto second) {
    std::thread other{[&] { wait(), second(); }};
    first();
    post();
    other.join();
  });
}

std::string with_flag(std::memory_order store, std::memory_order load) {
  std::atomic<bool> flag{false};
  return with_signal([&] { flag.store(true, store); },
                     [&] {
                       while (!flag.load(load)) std::this_thread::yield();
                     });
}

TEST(host_threads, a_wait_does_not_count_for_an_unordered_thread) {
  const std::string report = with_flag(std::memory_order_relaxed, std::memory_order_relaxed);
  EXPECT_TRUE(says(report, {"race with the host in kernel", "pinned buffer"}));
  EXPECT_TRUE(says(report, {"race with the host in a copy", "host memory"}));
  EXPECT_TRUE(says(report, {"race between queues"}));
}

TEST(host_threads, a_wait_counts_after_a_start_or_a_join) {
  EXPECT_EQ(after_anothers_wait([](auto first, auto second) { std::thread{first}.join(), second(); }), "");
  EXPECT_EQ(after_anothers_wait([](auto first, auto second) { std::async(std::launch::async, first).get(), second(); }),
            "");
  const auto from_a_thread = [](auto first, auto second) {
    std::thread{[&] { first(), std::thread{second}.join(); }}.join();
  };
  EXPECT_EQ(after_anothers_wait(from_a_thread), "");
}

TEST(host_threads, a_wait_counts_after_any_synchronisation) {
  EXPECT_EQ(with_flag(std::memory_order_release, std::memory_order_acquire), "");

  std::mutex mutex;
  std::condition_variable changed;
  bool is_set = false;
  const auto set = [&] { std::lock_guard{mutex}, is_set = true, changed.notify_one(); };
  const auto wait_until_set = [&] {
    std::unique_lock lock{mutex};
    changed.wait(lock, [&] { return is_set; });
  };
  EXPECT_EQ(with_signal(set, wait_until_set), "");

  std::shared_mutex shared;
  shared.lock();
  EXPECT_EQ(with_signal([&] { shared.unlock(); }, [&] { const std::shared_lock lock{shared}; }), "");
  std::latch latch{1};
  EXPECT_EQ(with_signal([&] { latch.count_down(); }, [&] { latch.wait(); }), "");
  std::promise<void> promise;
  EXPECT_EQ(with_signal([&] { promise.set_value(); }, [future = promise.get_future().share()] { future.wait(); }), "");
}

TEST(host_threads, a_wait_counts_after_an_initialisation) {
  const auto both_call = [](auto once) {
    return after_anothers_wait([&](auto first, auto second) {
      std::atomic<bool> is_over{false};
      std::thread other{[&] {
        while (!is_over.load(std::memory_order_relaxed)) std::this_thread::yield();
        once(first), second();
      }};
      once(first);
      is_over.store(true, std::memory_order_relaxed);
      other.join();
    });
  };
  std::once_flag flag;
  EXPECT_EQ(both_call([&](auto f) { std::call_once(flag, f); }), "");
  EXPECT_EQ(both_call([](auto f) { [[maybe_unused]] static const bool is_done = (f(), true); }), "");
}

#ifdef _OPENMP
TEST(host_threads, a_wait_counts_across_an_openmp_barrier) {
  const auto in_turn = [](auto first, auto second) {
#pragma omp parallel num_threads(2)
    {
#pragma omp for schedule(static)
      for (int thread = 0; thread < 2; ++thread) {
        if (thread == 1) first();
      }
#pragma omp master
      second();
    }
  };
  EXPECT_EQ(after_anothers_wait(in_turn), "");
  EXPECT_EQ(after_anothers_wait(in_turn), "");
}
#endif

/// Each thread's vectors lie where another's did, with no synchronisation that the checker sees.
TEST(host_threads, memory_may_be_used_again_by_another_thread) {
  std::atomic<int> turn{0};
  std::array<int, 64> heap{};
  const auto work = [&](int own) {
    const queue q;
    for (int round = own; round < 20; round += 2) {
      while (turn.load(std::memory_order_relaxed) != round) std::this_thread::yield();
      heap.fill(round);
      auto data = q.upload(heap);
      q.parallel_for(heap.size(), increment{}, data);
      q.copy(heap, data);
      EXPECT_NO_THROW(q.wait());
      turn.store(round + 1, std::memory_order_relaxed);
    }
  };
  std::thread other{work, 1};
  work(0);
  other.join();
  EXPECT_EQ(heap[63], 20);
}

}  // namespace host_races
