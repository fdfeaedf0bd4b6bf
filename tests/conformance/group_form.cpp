// Item loops, logical ranges, single() and private memory.
#include <heddle/heddle.hpp>
#include <numeric>

#include "support/device_test.hpp"

namespace {

using heddle::fixed;
using heddle::grid;
using heddle::private_memory;
using heddle::range;
using heddle::view;
using ints = std::vector<int>;

HEDDLE_FN int rank_of(const auto& item) { return static_cast<int>(item.get_local_linear_id()); }

struct loop_behind_helper {
  HEDDLE_FN void operator()(auto group, view<int> out) const {
    const auto each = [&](auto f) { group.parallel_for_work_item(f); };
    each([&](auto item) { out[item.get_global_id()] = rank_of(item); });
  }
};

/// Halves the logical range each step, with control flow and reads of local memory between the loops.
struct tree_sum {
  HEDDLE_FN void operator()(auto group, int* tile, view<const int> in, view<int> sums) const {
    if (group[0] == 1) return;
    group.parallel_for_work_item(heddle::no_barrier,
                                 [&](auto item) { tile[rank_of(item)] = in[item.get_global_id()]; });
    heddle::group_barrier(group);
    for (std::size_t half = group.get_local_range(0) / 2; half > 0; half /= 2) {
      group.parallel_for_work_item(half, [&](auto item) { tile[rank_of(item)] += tile[rank_of(item) + half]; });
    }
    const int sum = tile[0];
    group.single([&] { sums[group[0]] = sum; });
  }
};

struct turn {
  std::size_t visits, linear, physical, global, pass, earlier_turns, ranges_are_right;

  bool operator==(const turn&) const = default;
};

struct record_turns {
  template <int N>
  HEDDLE_FN void operator()(auto group, view<turn, N> out) const {
    auto turns = private_memory<std::size_t>(group, 0);
    group.parallel_for_work_item(out.extents(), [&](auto item) {
      const bool ranges = item.get_local_range() == out.extents() && item.get_logical_local_range() == out.extents() &&
                          item.get_physical_local_range() == group.get_local_range() &&
                          item.get_logical_local_id() % group.get_local_range() == item.get_physical_local_id();
      turn& t = out[item.get_local_id()];
      t = turn{t.visits + 1,
               item.get_local_linear_id(),
               item.get_physical_local_linear_id(),
               item.get_global_linear_id(),
               item.get_pass(),
               turns(item)++,
               ranges};
    });
  }
};

template <int N, class GroupSize>
void expect_turns(heddle::queue& q, GroupSize group_size, std::initializer_list<range<N>> logical_ranges) {
  const range<N> size = group_size;
  for (const range<N>& logical : logical_ranges) {
    heddle::buffer<turn, N> out{q, logical};
    q.fill(out, turn{});
    q.parallel_for_work_group(heddle::cover(size, group_size), record_turns{}, out);
    std::vector<turn> expected;
    std::vector<std::size_t> turns(size.size());
    for (std::size_t i = 0; i < logical.size(); ++i) {
      std::size_t physical = 0, stride = logical.size();
      for (int d = 0; d < N; ++d) physical = physical * size[d] + i / (stride /= logical[d]) % logical[d] % size[d];
      const std::size_t pass = turns[physical]++;
      expected.push_back({1, i, physical, physical, pass, pass, true});
    }
    EXPECT_TRUE(q.download(out) == expected) << logical.size() << " positions on " << size.size() << " items";
  }
}

struct record_nested_turns {
  HEDDLE_FN void operator()(auto group, view<turn, 2> out) const {
    auto turns = private_memory<std::size_t>(group, 0);
    group.parallel_for_work_item(out.extents(), [&](auto item) {
      turn& t = out[item.get_local_id()];
      t = turn{t.visits + 1,
               item.get_local_linear_id(),
               item.get_physical_local_id(0),
               item.get_global_linear_id(),
               item.get_pass(),
               turns(item)++,
               item.get_local_range() == out.extents()};
    });
  }
};

struct triple {
  char a;
  double b;
  short c;
};

struct share_single_values {
  HEDDLE_FN void operator()(auto group, view<int> calls, view<int> out) const {
    int& count = calls[group[0]];
    const int first = group.single([&] { return ++count; });
    const triple second = group.single([&] { return triple{3, ++count * 10.0, 400}; });
    group.single([&] { ++count; });
    group.parallel_for_work_item([&](auto item) {
      out[item.get_global_id()] = first + second.a + static_cast<int>(second.b) + second.c + count * 1000;
    });
  }
};

struct starts_at_five {
  int value = 5;
};

HEDDLE_FN void add_rank(const auto& group, heddle::concepts::private_memory auto& p) {
  group.parallel_for_work_item([&](auto item) { p(item) += rank_of(item); });
}

struct keep_private_values {
  HEDDLE_FN void operator()(auto group, view<int, 2> out) const {
    auto number = private_memory<int>(group, 100);
    auto table = private_memory<int[2][3]>(group);
    auto made = private_memory<starts_at_five>(group);
    add_rank(group, number);
    auto copy = number;
    add_rank(group, number);
    group.parallel_for_work_item([&](auto item) {
      for (int k = 0; k < 6; ++k) table(item)[k / 3][k % 3] = rank_of(item) * k;
    });
    auto table_copy = private_memory<int[2][3]>(group);
    table_copy = table;
    group.parallel_for_work_item([&](auto item) {
      int* const row = &out(item.get_global_id(), 0);
      row[0] = number(item), row[1] = copy(item), row[2] = made(item).value;
      row[3] = table_copy(item)[1][rank_of(item) % 3];
    });
  }
};

/// Only the odd sub-groups assign, so an assignment that reached the whole group would show.
struct assign_in_sub_groups {
  HEDDLE_FN void operator()(auto group, view<int> out) const {
    auto kept = private_memory<int>(group, -1);
    auto ranks = private_memory<int>(group, 0);
    add_rank(group, ranks);
    group.parallel_for_sub_group([&](auto lanes) {
      if (lanes.get_group_linear_id() % 2 == 1) kept = ranks;
      const int index = lanes.single([&] { return static_cast<int>(lanes.get_group_linear_id()); });
      auto own = private_memory<int>(lanes, index * 1000);
      lanes.parallel_for_work_item(lanes.get_local_linear_range() * 2, [&](auto item) { own(item) += 100'000; });
      lanes.parallel_for_work_item([&](auto item) { kept(item) += own(item); });
    });
    group.parallel_for_work_item([&](auto item) { out[item.get_global_id()] = kept(item); });
  }
};

/// In each kind of item loop some items assign, and each kind sets its own bit of the result.
struct assign_in_item_loops {
  HEDDLE_FN void operator()(auto group, view<int> out) const {
    auto best = private_memory<int>(group, 0);
    auto next = private_memory<int>(group, 0);
    const auto offer = [&](int bit) {
      group.parallel_for_work_item([&](auto item) { next(item) = best(item) | bit; });
    };
    const auto odd_items_take = [&](auto item) {
      if (item.get_physical_local_linear_id() % 2 == 1) best = next;
    };
    const std::size_t size = group.get_local_linear_range();
    offer(1);
    group.parallel_for_work_item(odd_items_take);
    offer(2);
    group.parallel_for_work_item(size - 2, odd_items_take);
    offer(4);
    group.parallel_for_work_item(2 * size + 1, odd_items_take);
    offer(8);
    group.parallel_for_work_item(heddle::range{3, size}, odd_items_take);
    offer(16);
    group.parallel_for_sub_group(
        [&](auto lanes) { lanes.parallel_for_work_item(typename decltype(lanes)::mask_type{0b11}, odd_items_take); });
    offer(32);
    group.single([&] { best = next; });
    offer(64);
    group.parallel_for_work_item([&](auto item) {
      const auto copy = next;  // NOLINT(performance-unnecessary-copy-initialization): it is under test
      if (item.get_local_linear_id() == 2) best = copy;
      out[item.get_global_id()] = best(item);
    });
  }
};

/// Packs each sub-group's multiples of three at the start of its part of `out`.
struct pack_by_mask {
  HEDDLE_FN void operator()(auto group, view<int> out) const {
    auto ranks = private_memory<int>(group, 0);
    add_rank(group, ranks);
    group.parallel_for_sub_group([&](auto lanes) {
      auto skip = private_memory<bool>(lanes);
      lanes.parallel_for_work_item([&](auto item) { skip(item) = ranks(item) % 3 != 0; });
      // The complement also names lanes that a partial sub-group lacks.
      lanes.parallel_for_work_item(~heddle::group_ballot(lanes, skip), [&](auto item) {
        out[lanes.get_group_linear_id() * lanes.width + item.get_local_id()] = ranks(item);
      });
    });
  }
};

}  // namespace

DEVICE_TEST(group_form, a_loop_over_a_mask_ranks_its_lanes) {
  const int width = static_cast<int>(q.get_device().info().default_sub_group_size);
  ints expected(128, -1);
  auto out = q.upload(expected);
  for (int i = 0, next = 0; i < 77; ++i) {
    if (i % width == 0) next = i;
    if (i % 3 == 0) expected[next++] = i;
  }
  q.parallel_for_work_group(grid{1, 77}, pack_by_mask{}, out);
  EXPECT_EQ(q.download(out), expected);
}

DEVICE_TEST(group_form, an_item_loop_may_hide_behind_a_helper) {
  heddle::buffer<int> out{q, 8};
  q.parallel_for_work_group(grid{2, 4}, loop_behind_helper{}, out);
  EXPECT_EQ(q.download(out), (ints{0, 1, 2, 3, 0, 1, 2, 3}));
}

DEVICE_TEST(group_form, code_between_loops_may_branch_loop_and_return) {
  ints values(3 * 256);
  std::iota(values.begin(), values.end(), 0);
  auto sums = q.upload(ints(3, -1));
  q.parallel_for_work_group(grid{3, fixed<256>}, tree_sum{}, heddle::local_memory<int[256]>(), q.upload(values), sums);
  EXPECT_EQ(q.download(sums), (ints{128 * 255, -1, 128 * (512 + 767)}));
}

DEVICE_TEST(group_form, a_logical_range_may_be_smaller_or_larger_than_the_group) {
  expect_turns<1>(q, fixed<64>, {0, 1, 63, 64, 65, 128, 70'001});
  expect_turns<2>(q, range{4, 6}, {{0, 9}, {9, 0}, {3, 5}, {4, 6}, {2, 13}, {9, 2}, {11, 19}});
  for (const std::size_t columns : {16, 21, 48}) {  // a CPU cuts rows into strips of 16
    expect_turns<2>(q, range{2, columns}, {{3, 5}, {3, 16}, {1, 50}, {5, 96}, {2, 131}});
  }
  expect_turns<3>(q, range{2, 3, 4}, {{1, 2, 3}, {5, 7, 9}, {4, 1, 8}, {3, 0, 5}});
}

DEVICE_TEST(group_form, a_group_of_one_dimension_takes_a_range_of_more_by_linear_id) {
  for (const range<2> logical : {range{0, 3}, range{3, 0}, range{3, 7}, range{24, 2}, range{50, 1}, range{5, 61}}) {
    heddle::buffer<turn, 2> out{q, logical};
    q.fill(out, turn{});
    q.parallel_for_work_group(grid{1, 48}, record_nested_turns{}, out);
    std::vector<turn> expected(logical.size());
    for (std::size_t i = 0; i < logical.size(); ++i) expected[i] = {1, i, i % 48, i % 48, i / 48, i / 48, true};
    EXPECT_TRUE(q.download(out) == expected) << logical[0] << " by " << logical[1];
  }
}

DEVICE_TEST(group_form, single_runs_once_and_gives_its_value_to_all) {
  for (const std::size_t size : {1, 70}) {
    auto calls = q.upload(ints(3, 0));
    heddle::buffer<int> out{q, 3 * size};
    q.parallel_for_work_group(grid{3, size}, share_single_values{}, calls, out);
    EXPECT_EQ(q.download(out), ints(3 * size, 3424));
  }
}

DEVICE_TEST(private_memory, keeps_numbers_arrays_and_structs_across_loops) {
  heddle::buffer<int, 2> out{q, range{3 * 45, 4}};
  q.parallel_for_work_group(grid{3, 45}, keep_private_values{}, out);
  ints expected;
  for (int i = 0; i < 3 * 45; ++i) {
    const int rank = i % 45;
    for (const int value : {100 + 2 * rank, 100 + rank, 5, rank * (3 + rank % 3)}) expected.push_back(value);
  }
  EXPECT_EQ(q.download(out), expected);
}

DEVICE_TEST(private_memory, assignment_in_an_item_loop_reaches_only_that_item) {
  const auto width = static_cast<int>(q.get_device().info().default_sub_group_size);
  const int size = width + 4;
  heddle::buffer<int> out{q, size};
  q.parallel_for_work_group(grid{1, size}, assign_in_item_loops{}, out);
  ints expected(size);
  for (int i = 1; i < size; i += 2) expected[i] = 1 + (i < size - 2 ? 2 : 0) + 4 + 8 + (i % width == 1 ? 16 : 0);
  expected[0] = 32;
  expected[2] = 64;
  EXPECT_EQ(q.download(out), expected);
}

DEVICE_TEST(private_memory, assignment_in_a_sub_group_reaches_only_its_items) {
  const auto width = static_cast<int>(q.get_device().info().default_sub_group_size);
  const int size = 3 * width + 3;
  heddle::buffer<int> out{q, size};
  q.parallel_for_work_group(grid{1, size}, assign_in_sub_groups{}, out);
  ints expected;
  for (int i = 0; i < size; ++i) expected.push_back((i / width % 2 == 1 ? i : -1) + i / width * 1000 + 200'000);
  EXPECT_EQ(q.download(out), expected);
}
