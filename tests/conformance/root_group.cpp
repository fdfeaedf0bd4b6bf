// Cooperative launches: the barrier and the reduction over the root group.
#include <heddle/heddle.hpp>
#include <numeric>
#include <thread>

#include "support/device_test.hpp"

namespace root_group_tests {

using heddle::errc;
using number = std::uint32_t;
using numbers = heddle::view<number>;

constexpr number rounds = 3;

/// The map x -> a x + b. Composition does not commute, so it shows the order of a reduction.
struct affine {
  number a, b;
  bool operator==(const affine&) const = default;
};
struct then {
  HEDDLE_FN affine operator()(const affine& f, const affine& g) const { return {g.a * f.a, g.a * f.b + g.b}; }
};

// Each round, every item publishes its value and adds that of the item at the other end of the grid, a neighbour's from
// the round before, which waited in local memory, and the sum of all.

struct mix_items {
  HEDDLE_FN void operator()(auto item, numbers data, heddle::view<affine> composed, numbers kept) const {
    const auto root = item.get_root_group();
    const std::size_t i = item.get_group_linear_id() * kept.size() + item.get_local_linear_id();
    number x = data[i];
    for (number round = 0; round < rounds; ++round) {
      data[i] = kept[item.get_local_linear_id()] = x;
      heddle::group_barrier(root);
      const number others = data[data.size() - 1 - i] + kept[(item.get_local_linear_id() + 1) % kept.size()];
      x += others + heddle::reduce_over_group(root, x, heddle::plus<>{});
    }
    data[i] = x;
    composed[i] = heddle::reduce_over_group(item.get_group().get_root_group(), affine{x | 1, x}, affine{3, 5}, then{});
  }
};

struct mix_groups {
  HEDDLE_FN void operator()(auto group, numbers data, heddle::view<affine> composed, numbers kept) const {
    const auto root = group.get_root_group();
    const std::size_t first = group.get_group_linear_id() * kept.size();
    auto x = heddle::private_memory<number>(group);
    auto others = heddle::private_memory<number>(group);
    group.parallel_for_work_item([&](auto item) { x(item) = data[first + item.get_local_linear_id()]; });
    for (number round = 0; round < rounds; ++round) {
      group.parallel_for_work_item(heddle::no_barrier, [&](auto item) {
        data[first + item.get_local_linear_id()] = kept[item.get_local_linear_id()] = x(item);
      });
      heddle::group_barrier(root);
      group.parallel_for_work_item(heddle::no_barrier, [&](auto item) {
        const number own = item.get_local_linear_id();
        others(item) = data[data.size() - 1 - first - own] + kept[(own + 1) % kept.size()];
      });
      const number sum = heddle::reduce_over_group(root, x, heddle::plus<>{});
      group.parallel_for_work_item([&](auto item) { x(item) += others(item) + sum; });
    }
    auto map = heddle::private_memory<affine>(group);
    group.parallel_for_work_item([&](auto item) { map(item) = {x(item) | 1, x(item)}; });
    const affine all = heddle::reduce_over_group(root, map, affine{3, 5}, then{});
    group.parallel_for_work_item([&](auto item) {
      data[first + item.get_local_linear_id()] = x(item);
      composed[first + item.get_local_linear_id()] = all;
    });
  }
};

/// A launch's buffers, and what they must come to hold.
class mixing {
public:
  mixing(const heddle::queue& q, std::size_t groups, std::size_t size)
      : data{q, groups * size}, composed{q, groups * size}, q_{q}, size_{size}, expected_(groups * size) {
    std::iota(expected_.begin(), expected_.end(), 7);
    q.copy(data, std::vector{expected_});
  }

  testing::AssertionResult is_right_after(int launches) {
    for (number round = 0; round < launches * rounds; ++round) {
      const std::vector<number> x = expected_;
      const number sum = std::accumulate(x.begin(), x.end(), number{0});
      for (std::size_t i = 0; i < x.size(); ++i) {
        expected_[i] += x[x.size() - 1 - i] + x[i - i % size_ + (i + 1) % size_] + sum;
      }
    }
    if (q_.download(data) != expected_) return testing::AssertionFailure() << "the values differ";
    affine all{3, 5};
    for (const number x : expected_) all = {(x | 1) * all.a, (x | 1) * all.b + x};
    return testing::AssertionResult{q_.download(composed) == std::vector(expected_.size(), all)};
  }

  heddle::buffer<number> data;
  heddle::buffer<affine> composed;

private:
  heddle::queue q_;
  std::size_t size_;
  std::vector<number> expected_;
};

auto grid_of(std::size_t groups, std::size_t size) { return heddle::cooperative(heddle::grid{groups, size}); }
auto kept(std::size_t size) { return heddle::local_memory<number>(size); }

std::size_t most_groups(const heddle::queue& q, std::size_t size) {
  return q.limits_for(grid_of(1, size), mix_items{}, numbers{}, heddle::view<affine>{}, kept(size)).resident_groups;
}

DEVICE_TEST(root_group, items_meet_in_as_many_groups_as_the_limit_and_no_more) {
  for (const std::size_t size : {1, 37}) {
    const std::size_t most = most_groups(q, size);
    ASSERT_GE(most, test::is_cpu(q) ? 64 * q.get_device().info().compute_units : 1);
    const std::size_t many = test::is_cpu(q) && size > 1 ? 10 : most;  // sanitizers make fibers dear
    for (const std::size_t groups : {std::size_t{1}, std::min<std::size_t>(3, most), many}) {
      mixing m{q, groups, size};
      q.parallel_for(grid_of(groups, size), mix_items{}, m.data, m.composed, kept(size));
      EXPECT_TRUE(test::throws(errc::invalid_launch, {"cooperative launch of", "limits_for"}, [&] {
        q.parallel_for(grid_of(most + 1, size), mix_items{}, m.data, m.composed, kept(size));
      }));
      EXPECT_TRUE(m.is_right_after(1)) << groups << " groups of " << size;
    }
  }
}

DEVICE_TEST(root_group, groups_meet_in_two_dimensions) {
  const auto grid = [](std::size_t rows, std::size_t columns) {
    return heddle::cooperative(heddle::grid{{rows, columns}, heddle::fixed<4, 16>});
  };
  const std::size_t most =
      q.limits_for_work_group(grid(1, 1), mix_groups{}, numbers{}, heddle::view<affine>{}, kept(64)).resident_groups;
  const std::size_t rows = std::min<std::size_t>(most, 4), columns = most / rows;
  mixing m{q, rows * columns, 64};
  q.parallel_for_work_group(grid(rows, columns), mix_groups{}, m.data, m.composed, kept(64));
  EXPECT_TRUE(test::throws(errc::invalid_launch, {"cooperative launch of"}, [&] {
    q.parallel_for_work_group(grid(rows, columns + 1), mix_groups{}, m.data, m.composed, kept(64));
  }));
  EXPECT_TRUE(m.is_right_after(1));
}

DEVICE_TEST(root_group, full_launches_on_several_queues_do_not_wait_for_each_other) {
  constexpr std::size_t size = 2;
  constexpr int launches = 2;
  std::vector<std::jthread> threads(3);
  for (std::jthread& thread : threads) {
    thread = std::jthread([device = q.get_device()] {
      const heddle::queue own{device};
      const std::size_t groups = most_groups(own, size);
      mixing m{own, groups, size};
      for (int i = 0; i < launches; ++i)
        own.parallel_for(grid_of(groups, size), mix_items{}, m.data, m.composed, kept(size));
      EXPECT_TRUE(m.is_right_after(launches));
    });
  }
}

DEVICE_TEST(root_group, a_graph_replays_the_launch) {
  if (q.get_device().info().backend == "hip") GTEST_SKIP() << "AMD's GPUs refuse the capture";
  const std::size_t size = 5, groups = std::min<std::size_t>(most_groups(q, size), 9);
  mixing m{q, groups, size};
  const heddle::graph twice = q.capture([&] {
    for (int i = 0; i < 2; ++i) q.parallel_for(grid_of(groups, size), mix_items{}, m.data, m.composed, kept(size));
  });
  q.launch(twice);
  q.launch(twice);
  EXPECT_TRUE(m.is_right_after(4));
}

struct root_positions {
  HEDDLE_FN void operator()(auto item, numbers right) const {
    const auto root = item.get_root_group();
    static_assert(heddle::is_group_v<decltype(root)> && decltype(root)::fence_scope == heddle::memory_scope::device);
    const std::size_t i = item.get_global_linear_id();
    right[i] = root.get_local_id() == item.get_global_id() && root.get_local_linear_id() == i &&
               item.get_group().get_root_group().get_local_id() == item.get_global_id() && root.leader() == (i == 0) &&
               root.get_local_range() == item.get_global_range() && root.get_max_local_range()[1] == 15 &&
               root.get_local_linear_range() == right.size() && root.get_group_range().size() == 1 &&
               root.get_group_linear_range() == 1 && root.get_group_id()[1] == 0 && root.get_group_linear_id() == 0;
  }
};

DEVICE_TEST(root_group, any_launch_may_ask_for_positions) {
  heddle::buffer<number> right{q, 4 * 15};
  q.parallel_for(heddle::grid{{2, 3}, {2, 5}}, root_positions{}, right);
  EXPECT_EQ(q.download(right), std::vector<number>(right.size(), 1));
}

}  // namespace root_group_tests
