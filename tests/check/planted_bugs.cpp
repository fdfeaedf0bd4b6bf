// GPU bugs, each with a mended twin. It compiles for a GPU too, so that other checkers can be run on the same kernels.
#include "planted_bugs.hpp"

#include <cstring>
#include <heddle/heddle.hpp>

namespace planted {

using namespace heddle;
using enum memory_order;

constexpr int size = 128;  // of each of two groups

/// What most kernels get: 256 zeros in global memory and, separately, 128 uninitialised ints of local memory.
#define KERNEL(name)                                                                                     \
  struct name {                                                                                          \
    HEDDLE_FN void operator()(auto self, bool bug, view<int> data, int* tile) const;                     \
  };                                                                                                     \
  HEDDLE_FN void name::operator()([[maybe_unused]] auto self, bool bug, [[maybe_unused]] view<int> data, \
                                  [[maybe_unused]] int* tile) const

buffer<int> zeros(queue& q) { return q.upload(std::vector<int>(2 * size)); }

template <class Kernel>
void items(queue& q, bool bug) {
  q.parallel_for(grid{2, fixed<size>}, Kernel{}, bug, zeros(q), local_memory<int[size]>());
}
template <class Kernel>
void groups(queue& q, bool bug) {
  q.parallel_for_work_group(grid{2, fixed<size>}, Kernel{}, bug, zeros(q), local_memory<int[size]>());
}
template <class Kernel>
void flat(queue& q, bool bug) {
  q.parallel_for(2 * size, Kernel{}, bug, zeros(q), static_cast<int*>(nullptr));
}

HEDDLE_FN int local(auto item) { return static_cast<int>(item.get_local_linear_id()); }
HEDDLE_FN int global(auto item) { return static_cast<int>(item.get_global_linear_id()); }
HEDDLE_FN int group_of(auto item) { return static_cast<int>(item.get_group_linear_id()); }

// Races within a group.

KERNEL(missing_barrier) {
  tile[local(self)] = 1;  // !
  if (!bug) group_barrier(self.get_group());
  data[global(self)] = tile[size - 1 - local(self)];  // !
}
KERNEL(tile_reused_early) {
  for (int round = 0; round < 2; ++round) {
    tile[local(self)] = round;  // !
    group_barrier(self.get_group());
    data[global(self)] += tile[(local(self) + 1) % size];  // !
    if (!bug) group_barrier(self.get_group());
  }
}
KERNEL(lanes_in_lockstep) {
  tile[local(self)] = 1;  // !
  if (!bug) group_barrier(self.get_sub_group());
  data[global(self)] = tile[local(self) ^ 1];  // !
}
KERNEL(shuffle_as_barrier) {
  tile[local(self)] = 1;  // !
  const int other = permute_group_by_xor(self.get_sub_group(), local(self), 1);
  if (!bug) group_barrier(self.get_sub_group());
  data[global(self)] = tile[other];  // !
}
KERNEL(barrier_too_narrow) {
  tile[local(self)] = 1;  // !
  if (bug) group_barrier(self.get_sub_group());
  else group_barrier(self.get_group());
  data[global(self)] = tile[local(self) ^ 64];  // !
}
KERNEL(lane_outside_subset) {
  const auto sg = self.get_sub_group();
  const auto pair = sg.subset(decltype(sg)::mask_type::first(2) << (sg.get_local_linear_id() & ~1U));
  tile[local(self)] = 1;  // !
  group_barrier(pair);
  data[global(self)] = tile[local(self) ^ (bug ? 2 : 1)];  // !
}
KERNEL(same_value_written) {
  if (bug) tile[0] = 1;  // !
  else atomic_ref{tile[0]}.store(1);
}
KERNEL(overlapping_bytes) {
  auto* const bytes = reinterpret_cast<unsigned char*>(tile);
  bytes[local(self)] = 1;                                   // !
  data[global(self)] = bug ? tile[0] : bytes[local(self)];  // !
}
KERNEL(racing_memset) {
  std::memset(&data[global(self) & (bug ? ~1 : ~0)], 1, 3);  // !
}

// Races between groups.

KERNEL(plain_histogram) {
  if (bug) data[self % 4] += 1;  // !
  else atomic_ref{data[self % 4]} += 1;
}
KERNEL(groups_share_output) {
  data[bug ? local(self) : global(self)] = 1;  // !
}
KERNEL(barrier_across_groups) {
  data[global(self)] = 1;  // !
  group_barrier(self.get_group());
  tile[local(self)] = data[global(self) ^ (bug ? size : 1)];  // !
}
KERNEL(plain_read_of_atomic) {
  atomic_ref{data[0]}.fetch_add(1);                                // !
  tile[local(self)] = bug ? data[0] : atomic_ref{data[0]}.load();  // !
}
KERNEL(group_scope_counter) {
  atomic_ref{data[0]}.fetch_add(1, relaxed, bug ? memory_scope::work_group : memory_scope::device);  // !
}
KERNEL(sub_group_scope_counter) {
  const memory_scope scope = bug ? memory_scope::sub_group : memory_scope::work_group;
  atomic_ref{data[group_of(self)]}.fetch_add(1, relaxed, scope);  // !
}
KERNEL(relaxed_lock) {
  if (local(self) != 0) return;
  while (atomic_ref{data[0]}.exchange(1, bug ? relaxed : acquire) != 0) continue;
  data[1] += 1;  // !
  atomic_ref{data[0]}.store(0, release);
}
KERNEL(write_after_unlock) {
  if (local(self) != 0) return;
  for (int free = 0; !atomic_ref{data[0]}.compare_exchange_weak(free, 1, acquire);) free = 0;
  if (!bug) data[1] += 1;
  atomic_ref{data[0]}.store(0, release);
  if (bug) data[1] += 1;  // !
}
KERNEL(last_group_without_barrier) {
  if (local(self) == 1) data[1 + group_of(self)] = 1;  // !
  if (!bug) group_barrier(self.get_group());
  if (local(self) == 0 && atomic_ref{data[0]}.fetch_add(1, acq_rel) == 1) data[3] = data[1] + data[2];  // !
}
KERNEL(fence_too_narrow) {
  if (local(self) != 0) return;
  data[1 + group_of(self)] = 1;  // !
  atomic_fence(release, bug ? memory_scope::work_group : memory_scope::device);
  if (atomic_ref{data[0]}.fetch_add(1) != 1) return;
  atomic_fence(acquire, memory_scope::device);
  data[3] = data[1] + data[2];  // !
}
KERNEL(spin_on_own_group) {
  if (local(self) == 1 && !bug) atomic_ref{data[group_of(self)]}.store(1);
  group_barrier(self.get_group());
  while (local(self) == 0 && atomic_ref{data[group_of(self)]}.load() == 0) continue;  // !
  group_barrier(self.get_group());
  if (local(self) == 1) atomic_ref{data[group_of(self)]}.store(1);
}

// Bounds and lifetimes.

KERNEL(one_past_buffer) {
  data.data()[self + (bug ? 1 : 0)] = 1;  // !
}
KERNEL(before_buffer) {
  data.data()[static_cast<int>(self) - (bug ? 1 : 0)] = 1;  // !
}
KERNEL(one_past_subview) {
  if (self == 0) data.subview(0, 10)[bug ? 10 : 9] = 1;  // !
}
KERNEL(column_past_row) {
  if (self == 0) view<int, 2>{data.data(), range<2>{16, 16}}(3, bug ? 16 : 15) = 1;  // !
}
KERNEL(one_past_local) {
  tile[local(self) + (bug ? 1 : 0)] = 1;  // !
}
KERNEL(memcpy_past_buffer) {
  if (self == 0) std::memcpy(data.data() + (bug ? 250 : 249), data.data(), 7 * sizeof(int));  // !
}
KERNEL(misaligned_word) {
  if (self == 0) *reinterpret_cast<int*>(reinterpret_cast<char*>(data.data()) + (bug ? 2 : 4)) = 1;  // !
}

struct into_next_local {
  HEDDLE_FN void operator()(auto item, bool bug, int* first, int* second) const {
    if (local(item) == 0) first[bug ? size : 0] = 1;  // !
    if (local(item) == 1) second[1] = 1;
  }
  static void run(queue& q, bool bug) {
    q.parallel_for(grid{1, fixed<size>}, into_next_local{}, bug, local_memory<int[size]>(), local_memory<int[size]>());
  }
};

struct increment {
  HEDDLE_FN void operator()(std::size_t i, view<int> data) const { data[i] += 1; }
};

void view_outlives_buffer(queue& q, bool bug) {
  auto data = zeros(q);
  const view<int> kept = data;
  if (bug) data = {};  // !
  q.wait();
  q.parallel_for(kept.size(), increment{}, kept);  // !
}
void host_vector_in_kernel(queue& q, bool bug) {
  std::vector<int> host(2 * size);
  auto data = zeros(q);
  q.parallel_for(size, increment{}, bug ? view{host.data(), host.size()} : data.view());  // !
  q.wait();
}
void host_writes_device(queue& q, bool bug) {
  buffer<int> data{q, size, bug ? memory_kind::device : memory_kind::managed};
  data.data()[3] = 1;  // !
}

// Memory that nothing wrote.

KERNEL(local_never_zeroed) {
  if (!bug && local(self) == 0) tile[0] = 0;
  group_barrier(self.get_group());
  atomic_ref{tile[0]}.fetch_add(1);  // !
}
KERNEL(local_of_another_group) {
  if (!bug || group_of(self) == 0) tile[local(self)] = 1;
  group_barrier(self.get_group());
  data[global(self)] = tile[local(self)];  // !
}
void buffer_never_filled(queue& q, bool bug) {
  buffer<int> data{q, size};
  q.fill(data.view().subview(0, bug ? size - 1 : size), 0);
  q.parallel_for(size, increment{}, data);  // !
}
void copy_of_unwritten(queue& q, bool bug) {
  buffer<int> first{q, size}, second{q, size};
  if (!bug) q.fill(first, 0);
  q.copy(second, first);
  q.parallel_for(size, increment{}, second);  // !
}

// Asynchronous copies.

KERNEL(read_before_copy_ends) {
  const device_event copied = self.get_group().async_work_group_copy(tile, data.data(), size);  // !
  if (bug) group_barrier(self.get_group());
  else copied.wait();
  if (global(self) < size) data[size + local(self)] = tile[local(self)];  // !
  if (bug) copied.wait();
}
KERNEL(copy_before_barrier) {
  tile[local(self)] = 1;  // !
  if (!bug) group_barrier(self.get_group());
  self.get_group().async_work_group_copy(&data[group_of(self) * size], tile, size).wait();  // !
}

// Barriers and collectives.

KERNEL(return_before_barrier) {
  if (bug && local(self) >= 100) return;
  group_barrier(self.get_group());  // !
  data[global(self)] = 1;
}
KERNEL(barrier_in_each_branch) {
  if (bug ? local(self) % 2 == 0 : group_of(self) == 0) {
    group_barrier(self.get_group());  // !
    data[global(self)] = 1;
  } else {
    group_barrier(self.get_group());  // !
    data[global(self)] = 2;
  }
}
KERNEL(uneven_loop_of_barriers) {
  for (int i = bug ? local(self) : 0; i < size + 10; i += size) group_barrier(self.get_group());  // !
}
KERNEL(shuffle_in_branch) {
  const auto sg = self.get_sub_group();
  const auto takers = sg.subset(group_ballot(sg, bug || local(self) % 2 == 0));
  if (local(self) % 2 == 0) data[global(self)] = shift_group_left(takers, local(self));  // !
}
KERNEL(broadcast_source_varies) {
  data[global(self)] = group_broadcast(self.get_group(), local(self), bug ? local(self) % 2 : 1);  // !
}
KERNEL(scan_start_varies) {
  data[global(self)] = exclusive_scan_over_group(self.get_group(), 1, bug ? local(self) : 5, plus<>{});  // !
}
KERNEL(copy_length_varies) {
  self.get_group().async_work_group_copy(tile, data.data(), bug ? local(self) + 1 : size).wait();  // !
}

// The group form.

KERNEL(variable_between_loops) {
  int sum = 0;
  auto mine = private_memory<int>(self, 0);
  self.parallel_for_work_item([&](auto item) { (bug ? sum : mine(item)) += local(item); });  // !
  if (!bug) sum = reduce_over_group(self, mine, plus<>{});
  self.single([&] { data[group_of(self)] = sum; });
}
KERNEL(variable_set_in_single) {
  int first = 0;
  if (bug) self.single([&] { first = atomic_ref{data[0]}.fetch_add(1); });  // !
  else first = self.single([&] { return atomic_ref{data[0]}.fetch_add(1); });
  self.parallel_for_work_item([&](auto item) { tile[local(item)] = first; });
}
KERNEL(variable_set_by_sub_groups) {
  int count = 0;
  auto mine = private_memory<int>(self, 1);
  self.parallel_for_sub_group([&](auto sg) {
    mine = inclusive_scan_over_group(sg, mine, plus<>{});
    if (bug) ++count;  // !
  });
  self.parallel_for_work_item([&](auto item) { data[global(item)] = mine(item) + count; });
}
KERNEL(write_between_loops) {
  if (bug) data[group_of(self)] += 1;  // !
  else self.single([&] { data[group_of(self)] += 1; });
}
KERNEL(read_between_loops) {
  self.single([&] { tile[0] = 1; });
  const int seen = tile[0];  // !
  if (!bug) group_barrier(self);
  self.single([&] { tile[0] = seen + 1; });  // !
  self.parallel_for_work_item([&](auto item) { data[global(item)] = seen; });
}
KERNEL(no_barrier_needed_one) {
  self.parallel_for_work_item(no_barrier, [&](auto item) { tile[local(item)] = 1; });  // !
  if (!bug) group_barrier(self);
  self.parallel_for_work_item([&](auto item) { data[global(item)] = tile[local(item) ^ 1]; });  // !
}
KERNEL(barrier_in_item_loop) {
  self.parallel_for_work_item([&](auto item) {
    data[global(item)] = 1;
    if (bug) group_barrier(self);  // !
  });
}

// Queues.

void two_queues_no_event(queue& q, bool bug) {
  const queue other{q.get_device()};
  auto data = zeros(q);
  q.fill(data, 1);  // !
  if (!bug) other.wait_for(q.record());
  other.parallel_for(size, increment{}, data);
  other.wait();
}
void released_under_other_queue(queue& q, bool bug) {
  const queue other{q.get_device()};
  {
    auto data = zeros(q);
    other.parallel_for(size, increment{}, data);  // !
    if (!bug) q.wait_for(other.record());
  }
  other.wait();
}

}  // namespace planted

const std::vector<planted_bug>& planted_bugs() {
  using namespace planted;
#define IN(form, name, rule) planted_bug{#name, rule, form<name>}
#define HOST(name, rule) \
  planted_bug { #name, rule, name }
  static const std::vector<planted_bug> all = {
      IN(items, missing_barrier, "data race"),
      IN(items, tile_reused_early, "data race"),
      IN(items, lanes_in_lockstep, "data race"),
      IN(items, shuffle_as_barrier, "data race"),
      IN(items, barrier_too_narrow, "data race"),
      IN(items, lane_outside_subset, "data race"),
      IN(items, same_value_written, "data race"),
      IN(items, overlapping_bytes, "data race"),
      IN(items, racing_memset, "data race"),
      IN(flat, plain_histogram, "data race"),
      IN(items, groups_share_output, "data race"),
      IN(items, barrier_across_groups, "data race"),
      IN(items, plain_read_of_atomic, "data race"),
      IN(items, group_scope_counter, "atomic scope too narrow"),
      IN(items, sub_group_scope_counter, "atomic scope too narrow"),
      IN(items, relaxed_lock, "data race"),
      IN(items, write_after_unlock, "data race"),
      IN(items, last_group_without_barrier, "data race"),
      IN(items, fence_too_narrow, "data race"),
      IN(items, spin_on_own_group, "endless spin"),
      IN(flat, one_past_buffer, "access out of bounds"),
      IN(flat, before_buffer, "access out of bounds"),
      IN(flat, one_past_subview, "access outside a view"),
      IN(flat, column_past_row, "access outside a view"),
      IN(items, one_past_local, "access out of bounds"),
      IN(flat, memcpy_past_buffer, "access out of bounds"),
      IN(flat, misaligned_word, "misaligned access"),
      planted_bug{"into_next_local", "access out of bounds", into_next_local::run},
      HOST(view_outlives_buffer, "use of a released buffer"),
      HOST(host_vector_in_kernel, "kernel touches host memory"),
      HOST(host_writes_device, "host touches device memory"),
      IN(items, local_never_zeroed, "read of uninitialised memory"),
      IN(items, local_of_another_group, "read of uninitialised memory"),
      HOST(buffer_never_filled, "read of uninitialised memory"),
      HOST(copy_of_unwritten, "read of uninitialised memory"),
      IN(items, read_before_copy_ends, "race with an asynchronous copy"),
      IN(items, copy_before_barrier, "race with an asynchronous copy"),
      IN(items, return_before_barrier, "divergent barrier or collective"),
      IN(items, barrier_in_each_branch, "divergent barrier or collective"),
      IN(items, uneven_loop_of_barriers, "divergent barrier or collective"),
      IN(items, shuffle_in_branch, "divergent barrier or collective"),
      IN(items, broadcast_source_varies, "argument is not uniform"),
      IN(items, scan_start_varies, "argument is not uniform"),
      IN(items, copy_length_varies, "argument is not uniform"),
      IN(groups, variable_between_loops, "loop writes a variable declared outside it"),
      IN(groups, variable_set_in_single, "loop writes a variable declared outside it"),
      IN(groups, variable_set_by_sub_groups, "loop writes a variable declared outside it"),
      IN(groups, write_between_loops, "write between item loops"),
      IN(groups, read_between_loops, "data race"),
      IN(groups, no_barrier_needed_one, "data race"),
      IN(groups, barrier_in_item_loop, "collective or loop at the wrong level"),
      HOST(two_queues_no_event, "race between queues"),
      HOST(released_under_other_queue, "use of a released buffer"),
  };
  return all;
}
