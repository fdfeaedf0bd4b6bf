// Modules that are too large for one group. The partitions that share one go through the same steps as the others, but
// all together, with one forest in global memory.
#pragma once

#include <cmath>

#include "forest.hpp"

namespace clusters {

HEDDLE_FN inline bool is_shared_partition(view<const cell> cells, u32 start, u32 size) {
  return size != 0 && (splits_module(cells, start) || splits_module(cells, start + size));
}

/// A list of such partitions, and the counters by which groups share out the work on them.
struct shared_partitions {
  static std::size_t words_for(std::size_t partitions) { return 3 + partitions; }

  u32* words;

  HEDDLE_FN u32& size() const { return words[0]; }
  HEDDLE_FN heddle::atomic_ref<u32> jobs_begun() const { return heddle::atomic_ref{words[1]}; }
  HEDDLE_FN heddle::atomic_ref<u32> jobs_done() const { return heddle::atomic_ref{words[2]}; }
  HEDDLE_FN u32& operator[](u32 i) const { return words[3 + i]; }

  HEDDLE_FN void add(u32 partition) const {
    (*this)[heddle::atomic_ref { size() } ++] = partition;
  }
  HEDDLE_FN void clear() const { words[0] = words[1] = words[2] = 0; }
};

/// Turns the partitions' counts of clusters into their places in the result. That is all, for most events. Before and
/// after it, the groups find and measure the clusters of any shared partitions.
///
/// A job is one step on one partition. Jobs go out in order, and each waits until those of earlier steps are done.
struct place_clusters {
  view<const cell> cells;
  view<u32> labels;  ///< in a shared partition: the index of a cell's parent, or a root's cluster plus `numbered`
  view<const u32> cell_starts;
  view<u32> cluster_starts;
  view<cluster> clusters;
  shared_partitions shared;
  u32 run_length;  ///< consecutive cells that one item links, after one search

  /// The forest is flattened before trees are united, as one item would take long to climb a long, thin cluster.
  enum step : u32 {
    attach,
    flatten,
    unite,
    count_roots,
    accumulate,
    number_roots,
    add_values,
    test_values,
    add_moments,
    divide,
    steps
  };
  static constexpr u32 numbered = max_cells + 1;
  using pair = heddle::vec<double, 2>;

  HEDDLE_FN void operator()(auto group) const {
    const u32 partitions = shared.size();
    if (partitions == 0) {
      if (group.get_group_linear_id() == 0) accumulate_counts(group);
      return;
    }
    const auto take_job = [&] {
      const u32 job = shared.jobs_begun()++;
      if (job < steps * partitions) {
        while (shared.jobs_done().load(heddle::memory_order::acquire) < job - job % partitions) {
        }
      }
      return job;
    };
    for (u32 job = group.single(take_job); job < steps * partitions; job = group.single(take_job)) {
      if (job / partitions != accumulate) run(group, job / partitions, shared[job % partitions]);
      else if (job % partitions == 0) accumulate_counts(group);
      heddle::group_barrier(group);
      group.single([&] { shared.jobs_done().fetch_add(1, heddle::memory_order::release); });
    }
  }

  HEDDLE_FN void accumulate_counts(const auto& group) const {
    heddle::joint_inclusive_scan(group, cluster_starts.begin(), cluster_starts.end(), cluster_starts.begin(),
                                 heddle::plus<>{});
  }

  HEDDLE_FN void run(const auto& group, u32 step, u32 partition) const {
    const forest<heddle::memory_scope::device> trees{labels.data()};
    const u32 start = cell_starts[partition], size = cell_starts[partition + 1] - start;
    const auto for_each_link = [&](const auto& first_link, const auto& second_link) {
      group.parallel_for_work_item((size + run_length - 1) / run_length, [&](auto item) {
        const u32 first = start + item.get_local_linear_id() * run_length;
        find_links(cells.data(), first, least(first + run_length, start + size), first_link, second_link);
      });
    };

    if (step == attach) {
      for_each_link([&](u32 i, u32 neighbour) { labels[i] = neighbour; }, [](u32, u32) {});
    } else if (step == unite) {
      for_each_link([](u32, u32) {}, [&](u32 i, u32 neighbour) { trees.unite(i, neighbour); });
    } else if (step == flatten || step == count_roots) {
      auto roots = heddle::private_memory<u32>(group, 0);
      group.parallel_for_work_item(size, [&](auto item) {
        const u32 i = start + item.get_local_linear_id();
        trees.flatten(i);
        roots(item) += heddle::atomic_ref{labels[i]}.load() == i ? 1 : 0;
      });
      const u32 count = heddle::reduce_over_group(group, roots, heddle::plus<>{});
      group.single([&] { cluster_starts[partition + 1] = count; });
    } else if (step == number_roots) {
      number(group, start, size, cluster_starts[partition]);
    } else if (step == add_values) {  // channel0 sums the magnitudes, to tell which values cancel
      add_cells(group, start, size, &cluster::value, &cluster::channel0, true,
                [](cell own, const cluster&) { return pair{own.value, std::fabs(own.value)}; });
    } else if (step == add_moments) {
      add_cells(group, start, size, &cluster::channel0, &cluster::channel1, false, [](cell own, const cluster& c) {
        return pair{1.0 * own.channel0(), 1.0 * own.channel1()} * (c.value == 0 ? 1 : own.value);
      });
    } else {
      const u32 first = cluster_starts[partition];
      group.parallel_for_work_item(cluster_starts[partition + 1] - first, [&](auto item) {
        cluster& c = clusters[first + item.get_local_id(0)];
        if (step == test_values) {
          if (std::fabs(c.value) <= cancellation * c.channel0) c.value = 0;
          c.channel0 = 0;
        } else {
          const double total = c.value == 0 ? c.num_cells : c.value;
          c.channel0 /= total;
          c.channel1 /= total;
        }
      });
    }
  }

  /// Gives each root an empty cluster, from number `next` on.
  HEDDLE_FN void number(const auto& group, u32 start, u32 size, u32 next) const {
    for (u32 tile = start; tile < start + size; tile += group_size) {
      const u32 count = least(start + size - tile, group_size);
      auto is_root = heddle::private_memory<u32>(group, 0);
      group.parallel_for_work_item(count, [&](auto item) {
        const u32 i = tile + item.get_local_linear_id();
        is_root(item) = labels[i] == i;
      });
      const auto numbers = heddle::exclusive_scan_with_total(group, is_root, next, heddle::plus<>{});
      group.parallel_for_work_item(count, [&](auto item) {
        const u32 i = tile + item.get_local_linear_id();
        if (is_root(item) == 0) return;
        labels[i] = numbered + numbers.values(item);
        clusters[numbers.values(item)] = cluster{i, 0, 0, 0, 0};
      });
      next = numbers.total;
    }
  }

  HEDDLE_FN cluster& cluster_of(u32 i) const {
    while (labels[i] < numbered) i = labels[i];
    return clusters[labels[i] - numbered];
  }

  /// Adds `terms(cell, cluster)` to two members of each cell's cluster. Atomics on one address take turns, so the group
  /// itself sums for the cluster of its middle cell, which is likely to be the largest.
  HEDDLE_FN void add_cells(const auto& group, u32 start, u32 size, double cluster::* x, double cluster::* y,
                           bool counts, const auto& terms) const {
    const auto add = [&](cluster& c, pair sums, u32 count) {
      heddle::atomic_ref{c.*x}.fetch_add(sums[0]);
      heddle::atomic_ref{c.*y}.fetch_add(sums[1]);
      if (counts) heddle::atomic_ref{c.num_cells}.fetch_add(count);
    };
    cluster& common = cluster_of(start + size / 2);
    auto own_sums = heddle::private_memory<pair>(group, pair{0.0, 0.0});
    auto own_count = heddle::private_memory<u32>(group, 0);
    group.parallel_for_work_item(size, [&](auto item) {
      const u32 i = start + item.get_local_linear_id();
      cluster& c = cluster_of(i);
      if (&c != &common) return add(c, terms(cells[i], c), 1);
      own_sums(item) += terms(cells[i], c);
      ++own_count(item);
    });
    const pair sums = heddle::reduce_over_group(group, own_sums, heddle::plus<>{});
    const u32 count = heddle::reduce_over_group(group, own_count, heddle::plus<>{});
    group.single([&] { add(common, sums, count); });
  }
};

}  // namespace clusters
