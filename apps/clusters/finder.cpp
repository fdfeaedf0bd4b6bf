// The kernels. The sorted cells are cut into partitions, and a group takes each. As a rule they hold whole modules. No
// cluster then leaves its group, so every atomic has group scope, which on a CPU costs what a plain access costs.
#include "finder.hpp"

#include <algorithm>
#include <cmath>
#include <stdexcept>

#include "large_modules.hpp"

namespace clusters {
namespace {

template <class T>
using group_atomic = heddle::atomic_ref<T, heddle::memory_order::relaxed, heddle::memory_scope::work_group>;

constexpr u32 run_length = 32;        // consecutive cells that one item joins
constexpr u32 partition_size = 1024;  // cells, before each cut moves back to the start of its module
constexpr u32 local_capacity = 4096;  // a cut stays inside a module rather than make a larger partition

constexpr std::size_t partitions_for(std::size_t cells) { return heddle::ceil_div(cells, partition_size); }

/// Numbers each partition's clusters from 0 in the order of their first cells, and gives each cell that number.
struct label_cells {
  HEDDLE_FN void operator()(auto group, view<const cell> event, view<u32> event_labels, view<u32> cell_starts,
                            view<u32> cluster_counts, shared_partitions shared, u32* parents) const {
    const auto partition = static_cast<u32>(group.get_group_linear_id());
    const auto cut_near = [&](u32 i) {
      if (i >= event.size()) return static_cast<u32>(event.size());
      const u32 module_start = first_within(event.data(), i, ~std::uint64_t{0});
      return i - module_start <= local_capacity - partition_size ? module_start : i;
    };
    const u32 start = cut_near(partition * partition_size);
    const u32 size = cut_near((partition + 1) * partition_size) - start;
    const bool is_shared = is_shared_partition(event, start, size);
    const u32 count = is_shared ? 0 : label(group, event.data() + start, size, event_labels.data() + start, parents);
    group.single([&] {
      if (partition == 0) cell_starts[0] = cluster_counts[0] = 0;
      cell_starts[partition + 1] = start + size;
      cluster_counts[partition + 1] = count;
      if (is_shared) shared.add(partition);
    });
  }

  /// Gives the number of clusters.
  HEDDLE_FN static u32 label(const auto& group, const cell* cells, u32 size, u32* labels, u32* parents) {
    const forest<heddle::memory_scope::work_group> trees{parents};
    group.parallel_for_work_item(size, [&](auto item) { parents[item.get_local_id(0)] = item.get_local_linear_id(); });
    group.parallel_for_work_item((size + run_length - 1) / run_length, [&](auto item) {
      const u32 first = item.get_local_linear_id() * run_length;
      const auto unite = [&](u32 i, u32 neighbour) { trees.unite(i, neighbour); };
      const auto attach = [&](u32 i, u32 neighbour) {
        if (!trees.try_attach(i, neighbour)) trees.unite(i, neighbour);
      };
      find_links(cells, first, least(first + run_length, size), attach, unite);
    });
    group.parallel_for_work_item(size, [&](auto item) { trees.flatten(item.get_local_linear_id()); });

    // Each root swaps its own index for its number, and the other cells look that up.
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
      for_each_cell([&](auto item, std::size_t i) { labels[i] = parents[root(item)]; });
      count = numbers.total;
    }
    return count;
  }
};

/// Sums each partition's cells into its clusters.
struct measure_clusters {
  HEDDLE_FN void operator()(auto group, view<const cell> cells, view<const u32> labels, view<const u32> cell_starts,
                            view<const u32> cluster_starts, view<cluster> event_clusters,
                            shared_partitions shared) const {
    const std::size_t partition = group.get_group_linear_id();
    const u32 start = cell_starts[partition];
    const u32 size = cell_starts[partition + 1] - start;
    if (partition == 0) group.single([&] { shared.clear(); });  // for the next event
    if (is_shared_partition(cells, start, size)) return;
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
      shared_{q, shared_partitions::words_for(partitions_for(capacity))},
      clusters_{q, capacity} {
  q.fill(shared_, 0);
}

void finder::run(view<const cell> cells) {
  if (cells.size() > labels_.size() || cells.size() > max_cells) {
    throw std::length_error{"the event has more cells than this finder takes"};
  }
  partitions_ = partitions_for(cells.size());
  if (partitions_ == 0) return;

  const heddle::grid groups{partitions_, heddle::fixed<group_size>};
  const shared_partitions shared{shared_.data()};
  const heddle::device device = q_.get_device();
  const std::size_t workers = std::min(partitions_, std::size_t{4} * device.info().compute_units);
  const u32 shared_run_length = device.info().backend == "cpu" ? 256 : 4;  // a GPU needs work for all its items
  q_.parallel_for_work_group(groups, label_cells{}, cells, labels_, cell_starts_, cluster_starts_, shared,
                             heddle::local_memory<u32[local_capacity]>());
  q_.parallel_for_work_group(heddle::grid{workers, heddle::fixed<group_size>},
                             place_clusters{cells, labels_, cell_starts_, cluster_starts_.subview(0, partitions_ + 1),
                                            clusters_, shared, shared_run_length});
  q_.parallel_for_work_group(groups, measure_clusters{}, cells, labels_, cell_starts_, cluster_starts_, clusters_,
                             shared);
}

std::vector<cluster> finder::download() const {
  if (partitions_ == 0) return {};
  const u32 count = q_.download(cluster_starts_.subview(partitions_, 1)).front();
  return q_.download(clusters_.subview(0, count));
}

std::size_t finder::device_bytes() const {
  return (labels_.size() + cell_starts_.size() + cluster_starts_.size() + shared_.size()) * sizeof(u32) +
         clusters_.size() * sizeof(cluster);
}

}  // namespace clusters
