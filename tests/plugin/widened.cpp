// The cases that only widened code has. tests/cpu has the errors that it shares with fibers.
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <climits>
#include <cmath>
#include <complex>
#include <numeric>

#include "../cpu/common.hpp"
#include "support/device_test.hpp"

namespace test {
namespace {

using heddle::view;

TEST(widened, an_assertion_names_its_item) {
  heddle::queue q = cpu_queue();
  q.parallel_for(heddle::grid{3, heddle::fixed<64>}, [](auto item) {
    heddle::group_barrier(item.get_group());
    HEDDLE_ASSERT(item, item.get_global_id(0) != 173);
  });
  EXPECT_TRUE(throws(heddle::errc::kernel_fault, {"item 173 (local id 45 in group 2)"}, [&] { q.wait(); }));
}

TEST(widened, a_return_that_only_the_data_makes_uniform_is_no_divergence) {
  heddle::queue q = cpu_queue();
  const auto kernel = [](auto item, view<const int> skips, view<int> out) {
    if (skips[item.get_global_id(0)] != 0) return;
    out[item.get_global_id(0)] = heddle::reduce_over_group(item.get_group(), 1, heddle::plus<>{});
  };
  std::vector<int> skips(120), expected(120, 40);
  std::fill_n(skips.begin() + 40, 40, 1);
  std::fill_n(expected.begin() + 40, 40, 0);
  auto out = q.upload(std::vector<int>(120));
  q.parallel_for(heddle::grid{3, 40}, kernel, q.upload(skips), out);
  EXPECT_EQ(q.download(out), expected);

  skips[79] = 0;
  q.parallel_for(heddle::grid{3, 40}, kernel, q.upload(skips), out);
  EXPECT_TRUE(
      throws(heddle::errc::divergence, {"in group 1, items 39 wait", "items 0-38 returned"}, [&] { q.wait(); }));
}

/// At some depth of calls, the barrier is still a plain call when the kernel is first simplified.
template <int Depth>
void barrier_at_depth(const auto& group) {
  if constexpr (Depth == 0) heddle::group_barrier(group);
  else barrier_at_depth<Depth - 1>(group);
}

TEST(widened, a_barrier_between_two_tests_of_one_condition_is_not_copied) {
  heddle::queue q = cpu_queue();
  auto out = q.upload(std::vector<unsigned>(34));
  const auto kernel = [](auto item, view<unsigned> results) {
    unsigned* const to = results.data();
    const auto group = item.get_group();
    const bool is_first = item.get_local_linear_id() == 0;
    if (is_first) to[32] = 1;
    barrier_at_depth<9>(group);
    if (is_first) to[33] = 2;
    to[item.get_local_linear_id()] = heddle::reduce_over_group(item.get_sub_group(), 1U, heddle::plus<>{});
  };
  q.parallel_for(heddle::grid{1, heddle::fixed<32>, heddle::sub_group_size<32>}, kernel, out);
  std::vector<unsigned> expected(32, 32);
  expected.insert(expected.end(), {1, 2});
  EXPECT_EQ(q.download(out), expected);
}

TEST(widened, items_go_on_from_their_own_barriers_as_on_fibers) {
  heddle::queue q = cpu_queue();
  heddle::buffer<unsigned> out{q, 70};
  const auto kernel = [](auto item, view<unsigned> results, view<unsigned> tile) {
    const unsigned l = item.get_local_linear_id();
    unsigned x = l;
    for (unsigned turn = 0; turn < 2 + l % 3; ++turn) {
      if (turn != l % 3) continue;
      tile[l] = x + turn;
      if (l % 2 == 0) heddle::group_barrier(item.get_group()), x = tile[69 - l];
      else heddle::group_barrier(item.get_group()), x = tile[l - 1] + 100 * turn;
    }
    results[l] = x;
  };
  q.parallel_for(heddle::grid{1, 70}, kernel, out, heddle::local_memory<unsigned>(70));
  std::vector<unsigned> expected(70);
  const auto stored = [](unsigned l) { return l + l % 3; };
  for (unsigned l = 0; l < 70; ++l) expected[l] = l % 2 == 0 ? stored(69 - l) : stored(l - 1) + 100 * (l % 3);
  EXPECT_EQ(q.download(out), expected);
}

TEST(widened, each_item_keeps_what_it_read_under_a_lock) {
  heddle::queue q = cpu_queue();
  auto out = q.upload(std::vector<unsigned>(66));
  const auto kernel = [](auto item, view<unsigned> y) {
    const heddle::atomic_ref<unsigned, heddle::memory_order::acq_rel> lock{y[64]};
    while (lock.exchange(1) != 0) continue;
    const unsigned ticket = y[65]++;
    lock.store(0);
    heddle::group_barrier(item.get_group());
    y[item.get_local_id(0)] = ticket;
  };
  q.parallel_for(heddle::grid{1, heddle::fixed<64>}, kernel, out);
  std::vector<unsigned> tickets = q.download(out), expected(64);
  tickets.resize(64);
  std::ranges::sort(tickets);
  std::iota(expected.begin(), expected.end(), 0);
  EXPECT_EQ(tickets, expected);
}

TEST(widened, a_masked_access_stays_inside_its_buffer) {
  const auto page = static_cast<std::size_t>(sysconf(_SC_PAGESIZE));
  void* const pages = mmap(nullptr, 3 * page, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  int* const data = static_cast<int*>(pages) + page / sizeof(int);
  ASSERT_EQ(mprotect(data, page, PROT_READ | PROT_WRITE), 0);
  const auto n = static_cast<unsigned>(page / sizeof(int));
  std::iota(data, data + n, 0);

  heddle::queue q = cpu_queue();
  heddle::buffer<int> out{q, n + 64};
  const auto kernel = [](auto item, const int* in, unsigned count, view<int> sums) {
    const auto i = static_cast<unsigned>(item.get_global_id(0));
    int sum = in[std::min(i, count - 1)];
    if (i >= 5 && i - 5 < count) sum += in[i - 5];
    if (i + 3 < count) sum += in[count - 4 - i];
    if (3 * i + 6 < count) sum += in[3 * i + 6];
    if (const int* last = in + count - 3 - std::size_t{11} * i; i < 50) sum += last[0] + last[1] + last[2];
    sums[i] = sum;
  };
  q.parallel_for(heddle::cover(out.size(), heddle::fixed<64>), kernel, data, n, out);
  const std::vector<int> sums = q.download(out);
  for (unsigned i = 0; i < sums.size(); ++i) {
    ASSERT_EQ(sums[i], std::min(i, n - 1) + (i >= 5 && i - 5 < n ? i - 5 : 0) + (i + 3 < n ? n - 4 - i : 0) +
                           (3 * i + 6 < n ? 3 * i + 6 : 0) + (i < 50 ? 3 * (n - 2 - 11 * i) : 0));
  }
  munmap(pages, 3 * page);
}

TEST(widened, a_load_from_one_of_two_short_variables_sees_their_stores) {
  static unsigned even[4], odd[4];
  heddle::queue q = cpu_queue();
  heddle::buffer<unsigned> out{q, 32};
  const auto kernel = [](auto item, view<unsigned> sums, unsigned turns) {
    const unsigned l = item.get_local_linear_id();
    const unsigned* const chosen = turns % 2 != 0 ? odd : even;
    unsigned sum = 0;
    for (unsigned turn = 0; turn < turns; ++turn) {
      if (l == 0) even[1] = turn, odd[1] = 2 * turn + 1;
      heddle::group_barrier(item.get_group());
      sum += chosen[l % 3];
      heddle::group_barrier(item.get_group());
    }
    sums[l] = sum;
  };
  q.parallel_for(heddle::grid{1, heddle::fixed<32>}, kernel, out, 13U);
  EXPECT_EQ(q.download(out)[1], 13U * 13);
}

TEST(widened, local_memory_may_be_read_as_another_type_behind_a_barrier) {
  heddle::queue q = cpu_queue();
  heddle::buffer<unsigned> out{q, 32};
  const auto kernel = [](auto item, view<unsigned> sums, view<float> tile, unsigned turns) {
    const unsigned l = item.get_local_linear_id();
    unsigned sum = 0;
    for (unsigned turn = 0; turn < turns; ++turn) {
      tile[l] = static_cast<float>(1 << turn);
      heddle::group_barrier(item.get_sub_group());
      sum += (reinterpret_cast<const unsigned*>(tile.data())[turns] >> 23) - 127;
      heddle::group_barrier(item.get_sub_group());
    }
    sums[l] = sum;
  };
  q.parallel_for(heddle::grid{1, heddle::fixed<32>}, kernel, out, heddle::local_memory<float>(32), 10U);
  EXPECT_EQ(q.download(out)[0], 45U);
}

TEST(widened, items_whose_last_id_picks_the_row_each_run_once) {
  heddle::queue q = cpu_queue();
  const auto kernel = [](auto item, view<unsigned, 3> cells) {
    const std::size_t z = item.get_global_id(0), y = item.get_global_id(1), x = item.get_global_id(2);
    cells(z, x, y) += item.get_local_linear_id() + 1;
  };
  for (const heddle::range<3> size : {heddle::range<3>{1, 32, 32}, {2, 19, 16}, {3, 1, 5}, {1, 1024, 1}}) {
    heddle::buffer<unsigned, 3> out{q, {size[0], 2 * size[2], size[1]}};
    q.fill(out, 0U);
    q.parallel_for(heddle::grid{heddle::range<3>{1, 1, 2}, size}, kernel, out);
    const std::vector<unsigned> cells = q.download(out);
    for (std::size_t i = 0; i < cells.size(); ++i) {
      const std::size_t y = i % size[1], x = i / size[1] % size[2], z = i / size[1] / size[2] / 2;
      ASSERT_EQ(cells[i], (z * size[1] + y) * size[2] + x + 1);
    }
  }
}

TEST(widened, vector_math_is_within_four_ulp) {
  heddle::queue q = cpu_queue();
  heddle::buffer<float, 2> out{q, {2, 1000}};
  const auto kernel = [](auto item, view<float, 2> y) {
    const std::size_t i = item.get_global_id(0);
    if (i % 7 != 0) y(0, i) = std::exp(static_cast<float>(i) / 64), y(1, i) = std::log(static_cast<float>(i));
  };
  q.parallel_for(heddle::grid{10, 100}, kernel, out);
  const std::vector<float> y = q.download(out);
  for (int i = 1; i < 1000; i += i % 7 == 6 ? 2 : 1) {
    EXPECT_FLOAT_EQ(y[i], static_cast<float>(std::exp(i / 64.0)));
    EXPECT_FLOAT_EQ(y[1000 + i], static_cast<float>(std::log(i)));
  }
}

TEST(widened, exp_reaches_zero_where_the_scalar_function_does) {
  heddle::queue q = cpu_queue();
  heddle::buffer<float, 2> out{q, {2, 256}};
  const auto kernel = [](auto item, view<float, 2> y) {
    const std::size_t i = item.get_global_id(0);
    const auto x = static_cast<float>(i);
    y(0, i) = std::exp(-x / 2), y(1, i) = std::abs(std::complex{3 * x, -4 * x});
  };
  q.parallel_for(heddle::grid{4, heddle::fixed<64>}, kernel, out);
  const std::vector<float> y = q.download(out);
  for (int i = 0; i < 256; ++i) {
    const auto expected = static_cast<float>(std::exp(-i / 2.0));
    EXPECT_FLOAT_EQ(y[i], expected);
    EXPECT_EQ(y[i] == 0, expected == 0) << i;
    EXPECT_FLOAT_EQ(y[256 + i], static_cast<float>(5 * i));
  }
}

TEST(widened, a_flat_kernel_gives_equal_inputs_equal_results) {
  heddle::queue q = cpu_queue();
  for (int k = 1; k < 50; ++k) {
    auto x = q.upload(std::vector<float>(1001, static_cast<float>(k) / 7));
    q.parallel_for(x.size(), [](auto i, view<float> y) { y[i] = std::exp(y[i]); }, x);
    const std::vector<float> y = q.download(x);
    ASSERT_EQ(std::ranges::count(y, y[0]), 1001);
  }
}

TEST(widened, a_store_through_one_of_two_pointers_is_made) {
  heddle::queue q = cpu_queue();
  auto evens = q.upload(std::vector<int>(64)), odds = q.upload(std::vector<int>(64));
  const auto kernel = [](auto item, int* a, int* b) {
    const int l = item.get_local_linear_id();
    (l % 2 == 0 ? a : b)[l] = heddle::shift_group_left(item.get_sub_group(), l, 0) + 1;
  };
  q.parallel_for(heddle::grid{1, heddle::fixed<64>}, kernel, evens.data(), odds.data());
  const std::vector<int> a = q.download(evens), b = q.download(odds);
  for (int l = 0; l < 64; ++l) EXPECT_EQ(std::pair(a[l], b[l]), l % 2 == 0 ? std::pair(l + 1, 0) : std::pair(0, l + 1));
}

TEST(widened, an_item_loop_with_a_loop_inside_keeps_each_items_value) {
  heddle::queue q = cpu_queue();
  heddle::buffer<unsigned, 2> out{q, {6, 32}};
  const auto kernel = [](auto group, view<unsigned, 2> sums) {
    auto sum = heddle::private_memory<unsigned>(group, 0);
    group.parallel_for_work_item([&](auto item) {
      for (unsigned k = item.get_global_linear_id(); k > 0; k /= 3) sum(item) += k;
    });
    group.parallel_for_work_item([&](auto item) { sums[item.get_global_id()] = sum(item); });
  };
  q.parallel_for_work_group(heddle::cover(out.extents(), heddle::fixed<3, 16>), kernel, out);
  const std::vector<unsigned> sums = q.download(out);
  for (unsigned i = 0; i < sums.size(); ++i) ASSERT_EQ(sums[i], i == 0 ? 0 : i + sums[i / 3]);
}

TEST(widened, division_by_one_number_is_exact_at_the_ends_of_the_range) {
  heddle::queue q = cpu_queue();
  heddle::buffer<int, 2> out{q, {2, 64}};
  for (const int d : {1, 3, 49, -7, 65537, INT_MAX, INT_MIN}) {
    const auto dividend = [=](unsigned l) {
      return (l % 2 == 0 ? ~0U / d * d : 0x80000000U / d * d * (l % 4)) + l / 4 - 8;
    };
    const auto kernel = [=](auto item, view<int, 2> y) {
      const unsigned l = item.get_local_linear_id();
      y(0, l) = static_cast<int>(dividend(l) / d), y(1, l) = static_cast<int>(dividend(l)) / d;
    };
    q.parallel_for(heddle::grid{1, heddle::fixed<64>}, kernel, out);
    const std::vector<int> y = q.download(out);
    for (unsigned l = 0; l < 64; ++l) {
      ASSERT_EQ(y[l], static_cast<int>(dividend(l) / d));
      ASSERT_EQ(y[64 + l], static_cast<int>(dividend(l)) / d);
    }
  }
}

TEST(widened, only_the_source_of_a_shuffle_need_set_its_value) {
  heddle::queue q = cpu_queue();
  auto out = q.upload(std::vector<unsigned>(65));
  const auto kernel = [](auto item, view<unsigned> y) {
    unsigned ticket;
    if (item.get_sub_group().leader()) ticket = heddle::atomic_ref{y[64]}.fetch_add(1);
    y[item.get_global_id(0)] = heddle::select_from_group(item.get_sub_group(), ticket, 0);
  };
  q.parallel_for(heddle::grid{1, heddle::fixed<64>}, kernel, out);
  const std::vector<unsigned> y = q.download(out);
  EXPECT_EQ(y[64], 2U);
  EXPECT_EQ(y[31] + y[63], 1U);
}

TEST(widened, a_flat_kernel_with_a_loop_covers_every_row_to_its_end) {
  heddle::queue q = cpu_queue();
  heddle::buffer<unsigned, 2> steps{q, {5, 1031}};
  const auto collatz = [](unsigned x) {
    unsigned count = 0;
    for (; x > 1; ++count) x = x % 2 != 0 ? 3 * x + 1 : x / 2;
    return count;
  };
  q.parallel_for(
      steps.extents(), [=](heddle::id<2> i, view<unsigned, 2> out) { out[i] = collatz(i[0] * 1031 + i[1]); }, steps);
  const std::vector<unsigned> counts = q.download(steps);
  for (unsigned i = 0; i < counts.size(); ++i) ASSERT_EQ(counts[i], collatz(i));
}

}  // namespace
}  // namespace test
