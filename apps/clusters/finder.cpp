// The kernels. The sorted cells are cut into partitions of whole modules, and a group takes each. No cluster leaves its
// group, so every atomic has group scope, which on a CPU costs what a plain access costs.
#include "finder.hpp"

#include <cmath>
#include <heddle/heddle.hpp>
#include <stdexcept>

namespace clusters {
namespace {

using heddle::view;
using u32 = std::uint32_t;

template <class T>
using group_atomic = heddle::atomic_ref<T, heddle::memory_order::relaxed, heddle::memory_scope::work_group>;

constexpr u32 group_size = 256;
constexpr u32 run_length = 32;        // consecutive cells that one item joins
constexpr u32 partition_size = 1024;  // cells, before each cut moves back to the start of its module
constexpr u32 local_capacity = 4096;  // a larger partition keeps its forest in global memory

HEDDLE_FN constexpr u32 least(u32 a, u32 b) { return a < b ? a : b; }

constexpr std::size_t partitions_for(std::size_t cells) { return heddle::ceil_div(cells, partition_size); }

/// The first cell in the module of `cells[i]` whose position is at most `reach` before that cell's. It takes O(log d)
/// steps for a distance of d cells.
HEDDLE_FN inline u32 first_within(const cell* cells, u32 i, std::uint64_t reach) {
  const cell own = cells[i];
  const auto is_near = [&](u32 step) {
    return step <= i && (cells[i - step].module == own.module) & (own.position - cells[i - step].position <= reach);
  };
  u32 step = 8;
  for (; is_near(step); step *= 2) i -= step;
  for (step /= 2; step != 0; step /= 2) i -= step * is_near(step);
  return i;
}

/// A union-find that all items of a group change at once. No parent comes after its child, so a root is the first cell
/// of its tree.
struct forest {
  u32* parents;

  /// Shortens the path as it goes.
  HEDDLE_FN u32 root_of(u32 i) const {
    u32 parent = group_atomic<u32>{parents[i]};
    for (;;) {
      const u32 grandparent = group_atomic<u32>{parents[parent]};
      if (grandparent == parent) return parent;
      group_atomic<u32>{parents[i]}.fetch_min(grandparent);
      i = parent;
      parent = grandparent;
    }
  }

  HEDDLE_FN void flatten(u32 i) const {
    const group_atomic<u32> parent{parents[i]};
    parent.fetch_min(root_of(parent));
  }

  /// Hangs `later` under `earlier`, unless it is no root any more.
  HEDDLE_FN bool try_attach(u32 later, u32 earlier) const {
    return group_atomic<u32>{parents[later]}.compare_exchange_strong(later, earlier);
  }

  HEDDLE_FN void unite(u32 a, u32 b) const {
    do {
      a = root_of(a);
      b = root_of(b);
    } while (a != b && !(a > b ? try_attach(a, b) : try_attach(b, a)));
  }
};

/// Joins each cell of [first, last) to its neighbours on the left and in the row above, which a cursor follows.
HEDDLE_FN inline void join_neighbours(const cell* cells, u32 first, u32 last, forest trees) {
  u32 above = first_within(cells, first, one_row + 1);
  for (u32 i = first; i < last; ++i) {
    // In the row above the cell, columns 0, 1 and 2 touch it.
    const std::uint64_t origin = cells[i].position - one_row - 1;
    const auto column = [&](u32 j) { return static_cast<std::int64_t>(cells[j].position - origin); };
    above = cells[above].module == cells[i].module ? above : i;
    while (column(above) < 0) ++above;

    const u32 any = above != i;
    const u32 left = i - (column(i - any) == one_row);
    const u32 neighbour = column(above) <= 2 ? above : left;
    if (!trees.try_attach(i, neighbour)) trees.unite(i, neighbour);

    // The neighbours touch each other, and need no second link, unless column 1 is a gap between them.
    const std::int64_t nearest = column(above), next = column(above + any);
    const bool straddles = (nearest == 0) & (next == 2);
    if (straddles | ((nearest == 2) & (left != i))) trees.unite(i, straddles ? above + 1 : left);
  }
}

/// Numbers each partition's clusters from 0 in the order of their first cells, and gives each cell that number.
struct label_cells {
  HEDDLE_FN void operator()(auto group, view<const cell> event, view<u32> event_labels, view<u32> cell_starts,
                            view<u32> cluster_counts, u32* local_parents) const {
    const auto partition = static_cast<u32>(group.get_group_linear_id());
    const auto cut_near = [&](u32 i) {
      return i < event.size() ? first_within(event.data(), i, ~std::uint64_t{0}) : static_cast<u32>(event.size());
    };
    const u32 start = cut_near(partition * partition_size);
    const u32 size = cut_near((partition + 1) * partition_size) - start;
    u32* const labels = event_labels.data() + start;
    u32* const parents = size <= local_capacity ? local_parents : labels;

    group.parallel_for_work_item(size, [&](auto item) { parents[item.get_local_id(0)] = item.get_local_linear_id(); });
    group.parallel_for_work_item((size + run_length - 1) / run_length, [&](auto item) {
      const u32 first = item.get_local_linear_id() * run_length;
      join_neighbours(event.data() + start, first, least(first + run_length, size), forest{parents});
    });
    group.parallel_for_work_item(size, [&](auto item) { forest{parents}.flatten(item.get_local_linear_id()); });

    // Each root swaps its own index for its number, and the other cells look that up. As `labels` may be `parents`, a
    // root's may be stored again while it is read.
    u32 count = 0;
    for (u32 tile = 0; tile < size; tile += group_size) {
      const auto for_each_cell = [&](auto f) {
        group.parallel_for_work_item(least(size - tile, group_size),
                                     [&](auto item) { f(item, tile + item.get_local_id(0)); });
      };
      auto root = heddle::private_memory<u32>(group);
      auto is_root = heddle::private_memory<u32>(group, 0);
      for_each_cell([&](auto item, std::size_t i) {
        root(item) = parents[i];
        is_root(item) = parents[i] == static_cast<u32>(i);
      });
      const auto numbers = heddle::exclusive_scan_with_total(group, is_root, count, heddle::plus<>{});
      for_each_cell([&](auto item, std::size_t i) { parents[i] = numbers.values(item); });
      for_each_cell([&](auto item, std::size_t i) {
        group_atomic<u32>{labels[i]} = group_atomic<u32>{parents[root(item)]}.load();
      });
      count = numbers.total;
    }

    group.single([&] {
      if (partition == 0) cell_starts[0] = cluster_counts[0] = 0;
      cell_starts[partition + 1] = start + size;
      cluster_counts[partition + 1] = count;
    });
  }
};

struct accumulate_counts {
  HEDDLE_FN void operator()(auto group, view<u32> counts) const {
    heddle::joint_inclusive_scan(group, counts.begin(), counts.end(), counts.begin(), heddle::plus<>{});
  }
};

/// Sums each partition's cells into its clusters.
struct measure_clusters {
  HEDDLE_FN void operator()(auto group, view<const cell> cells, view<const u32> labels, view<const u32> cell_starts,
                            view<const u32> cluster_starts, view<cluster> event_clusters) const {
    const std::size_t partition = group.get_group_linear_id();
    const u32 start = cell_starts[partition];
    const u32 size = cell_starts[partition + 1] - start;
    const u32 count = cluster_starts[partition + 1] - cluster_starts[partition];
    cluster* const clusters = event_clusters.data() + cluster_starts[partition];

    const auto for_each_cluster = [&](auto f) {
      group.parallel_for_work_item(count, [&](auto item) { f(clusters[item.get_local_id(0)]); });
    };
    const auto for_each_cell = [&](auto f) {
      group.parallel_for_work_item(size, [&](auto item) {
        const u32 i = start + item.get_local_linear_id();
        f(item, cells[i], clusters[labels[i]]);
      });
    };

    const auto add_moments = [](cluster& c, cell own, double weight) {
      group_atomic<double>{c.channel0}.fetch_add(weight * own.channel0());
      group_atomic<double>{c.channel1}.fetch_add(weight * own.channel1());
    };

    auto may_cancel = heddle::private_memory<bool>(group, false);
    for_each_cluster([](cluster& c) { c = cluster{max_cells, 0, 0, 0, 0}; });
    for_each_cell([&](auto item, cell own, cluster& c) {
      group_atomic<u32>{c.first_cell}.fetch_min(start + item.get_local_linear_id());
      group_atomic<u32>{c.num_cells}.fetch_add(1);
      group_atomic<double>{c.value}.fetch_add(own.value);
      add_moments(c, own, own.value);
      if (own.value <= 0) may_cancel(item) = true;
    });

    // Rarely, the moments must be taken again. First channel0 sums the magnitudes, to tell which values cancel.
    if (heddle::any_of_group(group, may_cancel)) {
      for_each_cluster([](cluster& c) { c.channel0 = 0; });
      for_each_cell(
          [](auto, cell own, cluster& c) { group_atomic<double>{c.channel0}.fetch_add(std::fabs(own.value)); });
      for_each_cluster([](cluster& c) {
        if (std::fabs(c.value) <= cancellation * c.channel0) c.value = 0;
        c.channel0 = c.channel1 = 0;
      });
      for_each_cell([&](auto, cell own, cluster& c) { add_moments(c, own, c.value == 0 ? 1 : own.value); });
    }

    for_each_cluster([](cluster& c) {
      const double total = c.value == 0 ? c.num_cells : c.value;
      c.channel0 /= total;
      c.channel1 /= total;
    });
  }
};

}  // namespace

finder::finder(const heddle::queue& q, std::size_t capacity)
    : q_{q},
      labels_{q, capacity},
      cell_starts_{q, partitions_for(capacity) + 1},
      cluster_starts_{q, partitions_for(capacity) + 1},
      clusters_{q, capacity} {}

void finder::run(view<const cell> cells) {
  if (cells.size() > labels_.size() || cells.size() > max_cells) {
    throw std::length_error{"the event has more cells than this finder takes"};
  }
  partitions_ = partitions_for(cells.size());
  if (partitions_ == 0) return;

  const heddle::grid groups{partitions_, heddle::fixed<group_size>};
  q_.parallel_for_work_group(groups, label_cells{}, cells, labels_, cell_starts_, cluster_starts_,
                             heddle::local_memory<u32[local_capacity]>());
  q_.parallel_for_work_group(heddle::grid{1, heddle::fixed<group_size>}, accumulate_counts{},
                             cluster_starts_.subview(0, partitions_ + 1));
  q_.parallel_for_work_group(groups, measure_clusters{}, cells, labels_, cell_starts_, cluster_starts_, clusters_);
}

std::vector<cluster> finder::download() const {
  if (partitions_ == 0) return {};
  const u32 count = q_.download(cluster_starts_.subview(partitions_, 1)).front();
  return q_.download(clusters_.subview(0, count));
}

std::size_t finder::device_bytes() const {
  return (labels_.size() + cell_starts_.size() + cluster_starts_.size()) * sizeof(u32) +
         clusters_.size() * sizeof(cluster);
}

}  // namespace clusters
