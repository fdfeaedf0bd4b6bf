// Findings that depend on how the compiler lays out a kernel, so CI runs them under g++ and under clang.
#include <algorithm>
#include <cmath>
#include <cstring>
#include <heddle/algorithm.hpp>
#include <numeric>
#include <random>

#include "reports.hpp"

namespace {

using namespace heddle;
using namespace test;
using enum memory_order;

// Values that were never written.

struct maybe {
  bool has;
  int value;
};
template <class T>
struct record {
  T set, unset;
};
using pair = record<int>;

/// The odd elements have a value.
buffer<maybe> some_values(const queue& q) {
  buffer<maybe> data{q, 8};
  const auto set = [](std::size_t i, view<maybe> x) {
    x[i].has = i % 2 != 0;
    if (i % 2 != 0) x[i].value = 5;
  };
  q.parallel_for(8, set, data);
  return data;
}

buffer<pair> half_set(const queue& q) {
  buffer<pair> data{q, 8};
  q.parallel_for(8, [](std::size_t i, view<pair> x) { x[i].set = 1; }, data);
  return data;
}

TEST(unwritten, an_empty_optional_may_be_copied_and_tested) {
  const auto run = [](const queue& q) {
    buffer<maybe> copies{q, 8};
    auto results = zeros(q, 16);
    const auto copy = [](std::size_t i, view<const maybe> in, view<maybe> out, view<int> result) {
      const maybe own = in[i];
      out[i] = own;
      result[i] = own.has ? own.value : -1;
    };
    const auto choose = [](std::size_t i, view<const maybe> in, view<int> result) {
      const maybe own = in[i];
      result[8 + i] = own.has ? own.value + 1 : -1;
    };
    q.parallel_for(8, copy, some_values(q), copies, results);
    q.parallel_for(8, choose, copies, results);
    EXPECT_EQ(q.download(results), (std::vector{-1, 5, -1, 5, -1, 5, -1, 5, -1, 6, -1, 6, -1, 6, -1, 6}));
  };
  EXPECT_EQ(report_of(run), "");
}

/// Each way to copy must carry the unset field along, and the set one too.
template <class Copy>
void expect_carried(const Copy& copy) {
  const queue q;
  buffer<pair> copies{q, 8};
  auto results = zeros(q, 8);
  q.fill(copies, pair{2, 2});
  q.parallel_for(grid{1, 8}, copy, half_set(q), copies, local_memory<pair[8]>());
  q.parallel_for(8, [](std::size_t i, view<pair> x, view<int> y) { y[i] = x[i].set + 1; }, copies, results);
  ASSERT_EQ(q.download(results), std::vector(8, 2));

  const std::string use = line(2);
  const auto use_unset = [&](const queue& other) {
    other.parallel_for(8, [](std::size_t i, view<pair> x, view<int> y) { y[i] = x[i].unset; }, copies, results);
  };
  EXPECT_TRUE(says(report_of(use_unset), {"read of uninitialised memory", "read by item", use}));
}

TEST(unwritten, is_carried_by_an_assignment) {
  expect_carried(
      [](auto item, view<pair> in, view<pair> out, pair*) { out[item.get_local_id(0)] = in[item.get_local_id(0)]; });
}
TEST(unwritten, is_carried_through_a_variable) {
  expect_carried([](auto item, view<pair> in, view<pair> out, pair*) {
    pair own = in[item.get_local_id(0)];
    own.set = 2 - own.set;
    out[item.get_local_id(0)] = own;
  });
}
TEST(unwritten, is_carried_by_memcpy) {
  expect_carried([](auto item, view<pair> in, view<pair> out, pair*) {
    if (item.get_group().leader()) std::memcpy(out.data(), in.data(), 8 * sizeof(pair));
  });
}
TEST(unwritten, is_carried_through_local_memory) {
  expect_carried([](auto item, view<pair> in, view<pair> out, pair* tile) {
    item.get_group().async_work_group_copy(tile, in.data(), 8).wait();
    out[item.get_local_id(0)] = tile[7 - item.get_local_id(0)];
  });
}

/// g++ copies a const struct whole, where the use of a field shows only in what is stored.
template <class T, class Copy>
void expect_use_of_private_copy() {
  buffer<record<T>> data{queue{}, 8};
  const std::string use = line(2);
  const auto add = [](std::size_t i, view<record<T>> x, view<T> y) {
    if (Copy own = x[i]; i < 8) y[i] = own.set + own.unset;
  };
  const auto run = [&](const queue& q) {
    q.parallel_for(8, [](std::size_t i, view<record<T>> x) { x[i].set = 1; }, data);
    q.parallel_for(8, add, data, buffer<T>{q, 8});
  };
  EXPECT_TRUE(says(report_of(run), {"uninitialised", use}));
}

TEST(unwritten, is_found_in_a_private_copy) {
  expect_use_of_private_copy<int, record<int>>();
  expect_use_of_private_copy<int, const record<int>>();
  expect_use_of_private_copy<float, record<float>>();
  expect_use_of_private_copy<float, const record<float>>();
  expect_use_of_private_copy<double, const record<double>>();
}

TEST(unwritten, a_sum_is_no_copy) {
  const std::string sum = line(4);
  const auto add = [](auto item, double* tile) {
    if (item.get_local_id(0) == 0) tile[0] = 0;
    group_barrier(item.get_group());
    if (item.get_local_id(0) == 1) tile[0] += tile[1];
  };
  EXPECT_TRUE(says(report_of([&](auto& q) { q.parallel_for(grid{1, 2}, add, local_memory<double[2]>()); }), {sum}));
}

TEST(unwritten, a_tile_may_hold_what_nothing_uses) {
  const std::string use = line(5);
  const auto reverse = [](auto item, view<int> x, std::size_t used, int* tile) {
    const std::size_t i = item.get_local_id(0);
    tile[i] = x[i];
    group_barrier(item.get_group());
    if (i < used) x[i] = tile[used - 1 - i] + 1;
  };
  const auto with = [&](std::size_t used) {
    return report_of([&](const queue& q) {
      buffer<int> data{q, 8};
      q.fill(data.subview(0, 5), 0);
      q.parallel_for(grid{1, 8}, reverse, data, used, local_memory<int[8]>());
    });
  };
  EXPECT_EQ(with(5), "");
  EXPECT_TRUE(says(with(6), {"uninitialised", use, "local memory"}));
}

TEST(unwritten, unchecked_code_may_write) {
  const queue q;
  buffer<double> whole{q, 2};
  q.parallel_for(
      1, [](std::size_t, double* x, double (*split)(double, double*)) { split(2.5, x); }, whole.data(),
      static_cast<double (*)(double, double*)>(modf));
  q.parallel_for(1, [](std::size_t, view<double> x) { x[1] = x[0] + 1; }, whole);
  EXPECT_EQ(q.download(whole)[1], 3);
}

// The sort, which the checker does itself.

TEST(sort, is_stable_at_any_length) {
  const queue q;
  std::mt19937 random{1};
  for (const std::size_t n : {1, 2, 3, 64, 1001}) {
    std::vector<int> keys(n), order(n);
    std::ranges::generate(keys, [&] { return static_cast<int>(random() % 20) - 10; });
    std::iota(order.begin(), order.end(), 0);
    auto values = q.upload(order);
    sort_by_key(q, q.upload(keys), values, greater<>{});
    std::ranges::sort(order, {}, [&](int i) { return std::pair{-keys[i], i}; });
    EXPECT_EQ(q.download(values), order);
  }
}

TEST(sort, carries_what_is_unwritten) {
  const queue q;
  auto keys = q.upload({7, 6, 5, 4, 3, 2, 1, 0});
  auto values = some_values(q);
  sort_by_key(q, keys, values);
  const auto use = [](std::size_t, view<maybe> x, std::size_t i) { x[i].value += 1; };
  q.parallel_for(1, use, values, 0);
  EXPECT_EQ(q.download(values)[0].value, 6);
  EXPECT_TRUE(says(report_of([&](auto& other) { other.parallel_for(1, use, values, 1); }), {"uninitialised"}));
}

TEST(sort, checks_its_ranges_and_the_comparison) {
  const std::string call = line(1);
  const auto unwritten = [](const queue& q) { sort(q, buffer<int>{q, 9}); };
  EXPECT_TRUE(says(report_of(unwritten), {"uninitialised", "read by item", call}));

  const auto too_long = [](const queue& q) { sort(q, view{zeros(q, 8).data(), 9}); };
  EXPECT_TRUE(says(report_of(too_long), {"out of bounds"}));

  const std::string lookup = line(3);
  const auto past_table = [](const queue& q) {
    const auto table = zeros(q, 3);
    sort(q, q.upload({1, 3, 2}), [rank = table.data()](int a, int b) { return rank[a] < rank[b]; });
  };
  EXPECT_TRUE(says(report_of(past_table), {"out of bounds", lookup}));

  const auto counting = [](const queue& q) {
    auto count = zeros(q, 1);
    sort(q, q.upload({1, 3, 2}), [calls = count.data()](int a, int b) { return ++*calls, a < b; });
  };
  EXPECT_TRUE(says(report_of(counting), {"data race"}));
}

// Bounds and spins.

TEST(bounds, an_index_past_a_row_of_local_memory) {
  const std::string write = line(1);
  const auto set = [](auto, int column, int (*tile)[16]) { tile[1][column] = 1; };
  const auto with = [&](int column) {
    return report_of([&](auto& q) { q.parallel_for(grid{1, 1}, set, column, local_memory<int[4][16]>()); });
  };
  EXPECT_EQ(with(15), "");
  EXPECT_TRUE(says(with(16), {"access out of bounds", write, "index 16 ", "[16]"}));
  EXPECT_TRUE(says(with(-1), {"access out of bounds", write, "index -1 "}));
}

TEST(bounds, an_index_past_a_private_array) {
  const auto count = [](std::size_t i, view<int> x) {
    int counts[4] = {};
    counts[i] = 1;
    x[i] = counts[x[i]];
  };
  EXPECT_TRUE(says(report_of([&](auto& q) { q.parallel_for(5, count, zeros(q, 5)); }), {"item 4", "index 4 "}));
}

TEST(spins, a_long_loop_that_ends_is_none) {
  const auto poll = [](std::size_t, view<int> x) {
    for (int turn = 0; turn < 5'000'000 && atomic_ref{x[0]}.load() == 0; ++turn) continue;
    for (int turn = 0; turn < 5'000'000; ++turn) atomic_ref{x[1]}.fetch_max(0);
  };
  EXPECT_EQ(report_of([&](auto& q) { q.parallel_for(1, poll, zeros(q, 2)); }), "");
}

TEST(spins, one_that_could_not_see_the_host_is_found_in_managed_memory_too) {
  const auto spin = [](std::size_t, view<int> x) {
    while (atomic_ref<int, memory_order::relaxed, memory_scope::device>{x[0]}.load() == 0) continue;
  };
  const auto launch = [&](auto& q) { q.parallel_for(1, spin, zeros(q, 1, memory_kind::managed)); };
  EXPECT_TRUE(says(report_of(launch), {"endless spin"}));
}

TEST(spins, one_on_several_atomics_is_found_with_its_size) {
  const auto spin = [](std::size_t, view<int> x) {
    while (atomic_ref{x[0]}.load() == 0 && atomic_ref{x[1]}.load() == 0) continue;
  };
  EXPECT_TRUE(says(report_of([&](auto& q) { q.parallel_for(1, spin, zeros(q, 2)); }), {"endless spin", "4 bytes"}));
}

// Where, and why.

const std::string store_line = line(1);
[[gnu::noinline]] void store(int& cell, int value) { cell = value; }
const std::string scatter_line = line(1);
void scatter(view<int> x, std::size_t i) { store(x[0], static_cast<int>(i)); }
const std::string kernel_line = line(2);
struct nested_calls {
  void operator()(std::size_t i, view<int> x) const { scatter(x, i); }
};

TEST(reports, give_the_stack_of_each_access) {
  const std::string report = report_of([](auto& q) { q.parallel_for(2, nested_calls{}, zeros(q, 1)); });
  const std::string to_suppress = "findings.cpp:" + store_line.substr(13, store_line.size() - 14);
  EXPECT_TRUE(says(report, {"write by item", store_line, "Stack, write by item", "#0 store at", "#1 scatter at",
                            scatter_line, "#2 ", "operator()", kernel_line, "Stack, write by item", "#0 store", "#2 ",
                            "To suppress: data-race " + to_suppress + " & " + to_suppress}));
  EXPECT_TRUE(says(report, {" at " + std::filesystem::path{__FILE__}.lexically_normal().string()}));
  EXPECT_EQ(report.find("include/heddle"), std::string::npos) << report;
}

TEST(reports, blame_the_caller_of_a_collective) {
  const std::string scan = line(3);
  const auto race = [](auto item, view<int> x) {
    if (item.get_global_id(0) == 0) x[7] = 1;
    if (item.get_group(0) == 1) joint_inclusive_scan(item.get_group(), &x[0], &x[8], &x[8], plus<>{});
  };
  const std::string report = report_of([&](auto& q) { q.parallel_for(grid{2, 4}, race, zeros(q, 16)); });
  EXPECT_TRUE(says(report, {"data race", "read by item", scan}));
  EXPECT_EQ(report.find("include/heddle"), std::string::npos) << report;
}

/// The last of three groups sums the others' results.
std::string last_group_sums(memory_order before, memory_order after) {
  const auto sum = [](auto item, view<int> x, memory_order fence_before, memory_order fence_after) {
    const auto group = item.get_group();
    if (group.leader()) x[1 + item.get_group(0)] = 1;
    atomic_fence(fence_before, memory_scope::device);
    const bool is_last = any_of_group(group, group.leader() && atomic_ref{x[0]}.fetch_add(1) == 2);
    atomic_fence(fence_after, memory_scope::device);
    if (is_last && item.get_local_id(0) == 1) x[4] = x[1] + x[2] + x[3];
  };
  return report_of([&](auto& q) { q.parallel_for(grid{3, 2}, sum, zeros(q, 5), before, after); });
}

TEST(reports, name_a_missing_acquire_or_release) {
  EXPECT_EQ(last_group_sums(release, acquire), "");
  EXPECT_TRUE(says(last_group_sums(release, relaxed), {"was released", "the acquire is missing"}));
  EXPECT_TRUE(says(last_group_sums(relaxed, acquire), {"the release is missing"}));
  EXPECT_TRUE(says(last_group_sums(relaxed, relaxed), {"it needs a release", "an acquire"}));
}

TEST(reports, name_a_missing_release_within_a_group) {
  const auto pass_on = [](auto item, view<int> x, memory_order order) {
    if (item.get_sub_group().leader() && atomic_ref{x[0]}.load(acquire) == 0) {
      x[1] = 1;
      atomic_ref{x[0]}.store(1, order);
    } else if (item.get_sub_group().leader()) {
      atomic_ref{x[2]} = x[1];
    }
  };
  const auto with = [&](memory_order order) {
    return report_of([&](auto& q) { q.parallel_for(grid{1, 65}, pass_on, zeros(q, 3), order); });
  };
  EXPECT_EQ(with(release), "");
  EXPECT_TRUE(says(with(relaxed), {"Put a barrier", "the release is missing"}));
}

TEST(reports, keep_the_usual_advice_beside_an_unrelated_atomic) {
  const auto count = [](std::size_t i, view<int> x) { ++atomic_ref{x[0]}, x[1] = static_cast<int>(i); };
  EXPECT_TRUE(says(report_of([&](auto& q) { q.parallel_for(2, count, zeros(q, 2)); }), {"its own memory"}));
}

TEST(reports, suggest_a_barrier_only_within_a_group) {
  const auto race = [](auto item, view<int> x) { x[0] = static_cast<int>(item.get_global_id(0)); };
  const auto on = [&](auto shape) { return report_of([&](auto& q) { q.parallel_for(shape, race, zeros(q, 1)); }); };
  EXPECT_TRUE(says(on(grid{1, 2}), {"Put a barrier between them"}));
  const std::string between_groups = on(grid{2, 1});
  EXPECT_TRUE(says(between_groups, {"Groups run in any order"}));
  EXPECT_EQ(between_groups.find("barrier", between_groups.find("memory:")), std::string::npos) << between_groups;
}

// Races that are meant.

TEST(meant, equal_values_are_a_kind_of_their_own) {
  const auto with = [](int last) {
    const auto set = [](std::size_t i, view<pair> x, int differing) {
      x[0].set = i == 99 ? differing : 1;
      x[1] = x[2];
    };
    return report_of([&](const queue& q) { q.parallel_for(100, set, q.upload<pair>({{}, {}, {3, 4}}), last); });
  };
  EXPECT_TRUE(says(with(1), {"data race of equal values", "To suppress: same-value"}));
  EXPECT_EQ(with(1).find("data-race"), std::string::npos);
  EXPECT_TRUE(says(with(2), {"data race in", "offset 0 ", "To suppress: data-race"}));
}

TEST(meant, a_marked_access_may_race_and_no_other) {
  const std::string unmarked = line(4);
  const auto count = [](std::size_t i, view<int> x, bool with_bug) {
    racy([&] { x[0] += 1; });
    x[1 + i] = racy([&] { return x[1 + (i + 1) % 8]; });
    if (with_bug) x[9] += 1;
  };
  EXPECT_EQ(report_of([&](auto& q) { q.parallel_for(8, count, zeros(q, 10), false); }), "");
  EXPECT_TRUE(
      says(report_of([&](auto& q) { q.parallel_for(8, count, zeros(q, 10), true); }), {unmarked, "offset 36 "}));
  EXPECT_TRUE(says(report_of([&](auto& q) { q.parallel_for(8, count, zeros(q, 8), false); }), {"outside a view"}));
}

TEST(meant, a_marked_variable_may_race_and_not_its_neighbour) {
  const auto count = [](auto item, view<int> x, std::size_t i, int* flag) {
    allow_races(flag);
    *flag = static_cast<int>(item.get_local_id(0));
    x[i] += *flag;
  };
  const auto on = [&](std::size_t i) {
    return report_of([&](const queue& q) {
      auto data = zeros(q, 4);
      allow_races(data.data() + 1, 2);
      q.parallel_for(grid{2, 4}, count, data, i, local_memory<int>());
    });
  };
  EXPECT_EQ(on(1) + on(2), "");
  EXPECT_TRUE(says(on(0), {"data race"}));
  EXPECT_TRUE(says(on(3), {"data race"}));
}

TEST(meant, narrow_atomics_leave_their_neighbours_alone) {
  const auto mix = [](std::size_t i, std::uint8_t* x) {
    __atomic_fetch_add(&x[0], 1, __ATOMIC_RELAXED);
    __atomic_fetch_add(reinterpret_cast<std::uint16_t*>(&x[2]), 1, __ATOMIC_RELAXED);
    if (i == 5) x[1] += 7;
  };
  const queue q;
  auto bytes = q.upload<std::uint8_t>({0, 0, 0, 0});
  q.parallel_for(50, mix, bytes.data());
  EXPECT_EQ(q.download(bytes), (std::vector<std::uint8_t>{50, 7, 50, 0}));
}

}  // namespace
