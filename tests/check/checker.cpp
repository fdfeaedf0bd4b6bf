// What the planted bugs leave out: correct kernels that must stay silent, the reports' form, and the settings.
#include <gtest/gtest.h>

#include <cstdlib>
#include <heddle/heddle.hpp>
#include <map>
#include <random>

#include "backend/check/history.hpp"
#include "support/device_test.hpp"

using namespace heddle;
using enum memory_order;

buffer<int> zeros(const queue& q, std::size_t n) { return q.upload(std::vector<int>(n)); }

TEST(checker, clock_agrees_with_a_map) {
  std::mt19937_64 random{1};
  std::vector<std::pair<detail::check::clock, std::map<std::uint64_t, std::uint64_t>>> all(8);
  for (int step = 0; step < 2000; ++step) {
    auto& [clock, expected] = all[random() % all.size()];
    const auto [other, other_expected] = all[random() % all.size()];
    const std::uint64_t key = random() % 50 << random() % 3 * 20;
    const std::uint64_t time = random() % 1000;
    clock |= {key, time};
    expected[key] = std::max(expected[key], time);
    if (step % 5 == 0) {
      clock |= other;
      for (const auto& [k, t] : other_expected) expected[k] = std::max(expected[k], t);
    }
    for (const auto& [k, t] : expected) ASSERT_EQ(clock[k], t);
    ASSERT_EQ(clock[51], 0U);
  }
}

/// The chains are long enough that some searches give up, and have the clocks computed.
TEST(checker, history_agrees_with_a_clock) {
  std::mt19937_64 random{2};
  std::vector<std::pair<detail::check::history, detail::check::clock>> all(16);
  for (std::uint64_t time = 1; time < 3000; ++time) {
    auto& [history, expected] = all[random() % all.size()];
    const auto [other, other_expected] = all[random() % all.size()];
    const std::uint64_t key = time < 10 ? 1000 + time : 1 + random() % 200;
    history = {{key, 0, 0}, {time, 0, 0}, history};
    expected |= {key, time};
    history |= other;
    expected |= other_expected;
    if (time % 700 > 20) continue;
    const std::uint64_t asked = random() % 2 == 0 ? 1 + random() % 200 : 1000 + random() % 9, until = expected[asked];
    ASSERT_FALSE(history.covers({asked, 0, 0}, until));
    ASSERT_TRUE(until == 0 || history.covers({asked, 0, 0}, until - 1));
  }
}

/// Holders of two locks pass them on, but now and then one releases a lock that it never acquired.
TEST(checker, chained_history_agrees_with_a_clock) {
  std::mt19937_64 random{3};
  std::vector<std::pair<detail::check::history, detail::check::clock>> locks(40);
  for (std::uint64_t time = 1; time < 1500; ++time) {
    const std::size_t both[] = {random() % locks.size(), random() % locks.size()};
    detail::check::history known;
    detail::check::clock expected;
    for (const std::size_t lock : both) {
      if (random() % 16 != 0) known |= locks[lock].first, expected |= locks[lock].second;
    }
    const std::uint64_t asked = time - random() % std::min<std::uint64_t>(time, time % 2 == 0 ? 100 : 1000);
    ASSERT_EQ(known.covers({asked, 0, 0}, asked - 1), expected[asked] != 0) << time;
    known = {{time, 0, 0}, {time, 0, 0}, known};
    expected |= {time, time};
    for (const std::size_t lock : both) {
      locks[lock] = {known, expected};
      locks[lock].first.chain_at(1 + lock);
    }
  }
}

DEVICE_TEST(checker, the_end_of_a_long_chain_knows_all_of_it) {
  constexpr int items = 100'000;
  auto data = zeros(q, items), state = zeros(q, 2);
  const auto sum = [](std::size_t i, view<int> x, view<int> s) {
    x[i] = 1;
    if (atomic_ref{s[0]}.fetch_add(1, acq_rel) != items - 1) return;
    for (const int value : x) s[1] += value;
  };
  q.parallel_for(items, sum, data, state);
  EXPECT_EQ(q.download(state)[1], items);
}

DEVICE_TEST(checker, a_lock_passes_through_many_groups) {
  auto state = zeros(q, 2);
  const auto count = [](auto item, view<int> s) {
    if (item.get_group().leader()) {
      while (atomic_ref{s[0]}.exchange(1, acquire) != 0) continue;
    }
    group_barrier(item.get_group());
    if (item.get_local_linear_id() == 1) ++s[1];
    group_barrier(item.get_group());
    if (item.get_group().leader()) atomic_ref{s[0]}.store(0, release);
  };
  q.parallel_for(grid{20'000, fixed<2>}, count, state);
  EXPECT_EQ(q.download(state)[1], 20'000);
}

DEVICE_TEST(checker, last_group_done_with_fenced_barriers) {
  auto data = zeros(q, 40 * 70), state = zeros(q, 2);
  const auto sum = [](auto item, view<int> x, view<int> s) {
    const auto group = item.get_group();
    x[item.get_global_linear_id()] = 1;
    group_barrier(group, memory_scope::device);
    const bool last = any_of_group(group, group.leader() && atomic_ref{s[0]}.fetch_add(1) == 39);
    atomic_fence(acquire, memory_scope::device);
    if (!last) return;
    const int total = joint_reduce(group, x.begin(), x.end(), plus<>{});
    if (group.leader()) s[1] = total;
  };
  q.parallel_for(grid{40, 70}, sum, data, state);
  EXPECT_EQ(q.download(state)[1], 40 * 70);
}

DEVICE_TEST(checker, constants_padding_and_end_pointers_are_allowed) {
  struct padded {
    char tag;
    double value;
  };
  static constexpr int table[] = {3, 1, 4, 1};
  buffer<padded> in{q, 4}, out{q, 4};
  const auto copy = [](std::size_t i, view<padded> from, view<padded> to) {
    from[i].tag = "abcd"[i];
    from[i].value = table[i] + static_cast<double>(&to[to.size()] - &to[0]);
    to[i] = from[i];
  };
  q.parallel_for(4, copy, in, out);
  EXPECT_EQ(q.download(out)[2].value, 8);
}

DEVICE_TEST(checker, a_report_is_printed_once_and_thrown_each_time) {
  auto data = zeros(q, 8);
  testing::internal::CaptureStderr();
  for (int round = 0; round < 2; ++round) {
    q.parallel_for(grid{2, 3}, [](auto item, view<int> x) { x[5] = static_cast<int>(item.get_group(0)); }, data);
    EXPECT_TRUE(test::throws(errc::kernel_fault,
                             {"data race", "write by item", "of group", "checker.cpp:", "offset 20", "of 32 bytes"},
                             [&] { q.wait(); }));
  }
  const std::string printed = testing::internal::GetCapturedStderr();
  EXPECT_TRUE(printed.starts_with("heddle check: data race in kernel")) << printed;
  EXPECT_EQ(printed.rfind("heddle check:"), 0U) << printed;
}

DEVICE_TEST(checker, a_wild_pointer_is_reported_and_not_followed) {
  q.parallel_for(1, [](std::size_t, int* nowhere) { *nowhere = 1; }, static_cast<int*>(nullptr));
  EXPECT_TRUE(test::throws(errc::kernel_fault, {"host memory", "address 0x0"}, [&] { q.wait(); }));
}

DEVICE_TEST(checker, a_failed_assertion_keeps_its_own_message) {
  q.parallel_for(9, [](std::size_t i) { HEDDLE_ASSERT(i, i != 7); });
  EXPECT_TRUE(test::throws(errc::kernel_fault, {"`i != 7` failed for item 7"}, [&] { q.wait(); }));
}

DEVICE_TEST(checker, a_wait_of_the_host_orders_two_queues) {
  const queue other;
  auto data = zeros(q, 8);
  q.fill(data, 1);
  q.wait();
  other.fill(data, 2);
  other.record().wait();
  EXPECT_EQ(q.download(data)[0], 2);
  other.wait();
}

DEVICE_TEST(checker, follows_the_settings) {
  const std::string settings = std::getenv("HEDDLE_CHECK") != nullptr ? std::getenv("HEDDLE_CHECK") : "";
  const auto starting_order = [&] {
    auto order = zeros(q, 7 * 200), state = zeros(q, 2);
    const auto take_ticket = [](auto item, view<int> x, view<int> s) {
      x[item.get_global_linear_id()] = atomic_ref { s[0] }
      ++;
      atomic_ref{s[1]} = static_cast<int>(item.get_sub_group().width);
    };
    q.parallel_for(grid{7, 200}, take_ticket, order, state);
    EXPECT_EQ(q.download(state)[1], settings.find("width=64") != std::string::npos ? 64 : 32);
    return q.download(order);
  };
  std::vector<int> order = starting_order();
  EXPECT_EQ(order, starting_order());
  EXPECT_EQ(std::ranges::is_sorted(order), settings.find("seed=") == std::string::npos);
  std::ranges::sort(order);
  for (int i = 0; i < 7 * 200; ++i) ASSERT_EQ(order[i], i);
}
