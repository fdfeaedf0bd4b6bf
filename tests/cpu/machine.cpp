// What differs from one processor to the next: the registers that a fiber switch must keep, and the vector code.
#include <numeric>
#include <random>

#include "cpu/common.hpp"

namespace {

/// Has more values alive across each `pause()` than a call preserves in registers.
template <class T, std::size_t... I>
[[gnu::always_inline]] inline T churn(T seed, const auto& pause, std::index_sequence<I...>) {
  return [&](auto... x) {
    for (int round = 0; round < 3; ++round) {
      pause();
      ((seed = x += seed), ...);
    }
    return seed;
  }(static_cast<T>(seed * (I + 2))...);
}

template <class T>
void expect_kept_across_barriers() {
  constexpr std::make_index_sequence<14> values;
  std::vector<T> results(37);
  test::cpu_queue().parallel_for(heddle::grid{1, results.size()}, [&](auto item) {
    const std::size_t i = item.get_local_id(0);
    results[i] = churn(static_cast<T>(i + 1), [&] { heddle::group_barrier(item.get_group()); }, values);
  });
  for (std::size_t i = 0; i < results.size(); ++i) EXPECT_EQ(results[i], churn(static_cast<T>(i + 1), [] {}, values));
}

TEST(cpu_machine, a_fiber_keeps_its_registers) {
  expect_kept_across_barriers<std::uint64_t>();
  expect_kept_across_barriers<double>();
}

/// Small whole numbers, so that every order of adding them gives the same.
template <class T>
void expect_vector_code_to_match_loops() {
  for (const std::size_t n : {1, 7, 13, 32, 45, 64}) {
    std::vector<T> in(n), scanned(n), expected(n);
    std::mt19937 random{1};
    std::uint64_t large = 0, ballot = 0;
    for (std::size_t i = 0; i < n; ++i) {
      in[i] = static_cast<T>(random() % 100);
      large |= std::uint64_t{in[i] > 50} << i;
    }
    std::partial_sum(in.begin(), in.end(), expected.begin());

    T sum{};
    test::cpu_queue().parallel_for_work_group(heddle::grid{1, n, heddle::sub_group_size<64>}, [&](auto group) {
      auto x = heddle::private_memory(group, T{});
      auto is_large = heddle::private_memory(group, false);
      group.parallel_for_work_item([&](auto item) { is_large(item) = (x(item) = in[item.get_local_id(0)]) > 50; });
      sum = heddle::reduce_over_group(group, x, heddle::plus<>{});
      x = heddle::inclusive_scan_over_group(group, x, heddle::plus<>{});
      group.parallel_for_work_item([&](auto item) { scanned[item.get_local_id(0)] = x(item); });
      group.parallel_for_sub_group([&](auto lanes) { ballot = heddle::group_ballot(lanes, is_large).bits(); });
    });
    EXPECT_EQ(sum, expected.back()) << n;
    EXPECT_EQ(scanned, expected) << n;
    EXPECT_EQ(ballot, large) << n;
  }
}

TEST(cpu_machine, long_running_sums_match_plain_loops) {
  for (const std::size_t n : {72, 203, 1024}) {
    std::vector<float> in(n), inclusive(n), exclusive(n), expected(n);
    std::mt19937 random{1};
    for (float& x : in) x = static_cast<float>(random() % 100);
    test::cpu_queue().parallel_for_work_group(heddle::grid{1, 1}, [&](auto group) {
      heddle::joint_inclusive_scan(group, in.data(), in.data() + n, inclusive.data(), heddle::plus<>{});
      heddle::joint_exclusive_scan(group, in.data(), in.data() + n, exclusive.data(), 5.F, heddle::plus<>{});
    });
    std::inclusive_scan(in.begin(), in.end(), expected.begin());
    EXPECT_EQ(inclusive, expected) << n;
    std::exclusive_scan(in.begin(), in.end(), expected.begin(), 5.F);
    EXPECT_EQ(exclusive, expected) << n;
  }
}

TEST(cpu_machine, vector_collectives_match_plain_loops) {
  expect_vector_code_to_match_loops<float>();
  expect_vector_code_to_match_loops<double>();
  expect_vector_code_to_match_loops<std::int32_t>();
}

}  // namespace
