// Warp functions and cooperative groups, and what CUDA allows that heddle's own kernels may not do.
#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
#include <cooperative_groups/scan.h>

#include "test.cuh"

namespace cg = cooperative_groups;

template <class F>
__global__ void each_thread(long long* out, F f) {
  f(static_cast<int>(threadIdx.x), out[threadIdx.x]);
}

/// Runs `device(thread, result)` in one block, and compares each result with `host(thread)`.
template <class Device, class Host>
void compare(int line, int threads, Device device, Host host) {
  const test::array<long long> out(threads);
  each_thread<<<1, threads>>>(out.get(), device);
  for (int t = 0; t < threads; ++t)
    test::expect(out[t] == (long long)host(t), "a thread's result", line, out[t], host(t));
}
#define COMPARE(threads, body, expected) \
  compare(__LINE__, threads, [] __device__(int t, long long& r) body, [](int t) { return (void)t, (expected); })

TEST(shuffles_within_segments) {
  COMPARE(
      64, { r = __shfl_sync(~0U, t, 11, 8) + 100 * __shfl_up_sync(~0U, t, 3, 16); },
      (t & ~7) + 3 + 100 * (t % 16 < 3 ? t : t - 3));
  COMPARE(
      64, { r = __shfl_down_sync(~0U, t * 1e10, 5) + __shfl_xor_sync(~0U, t, 8, 8); },
      (t % 32 < 27 ? t + 5 : t) * 10000000000LL + (t & 8 ? t - 8 : t));
  COMPARE(
      64,
      {
        if (t % 2 == 1) r = __shfl_sync(0xAAAAAAAA, t, 5);
      },
      t % 2 == 1 ? (t & 32) + 5 : 0);
}

__device__ int tickets;

#pragma clang diagnostic push
#pragma clang diagnostic ignored "-Wsometimes-uninitialized"
TEST(a_shuffle_needs_a_value_from_its_source_alone) {
  COMPARE(
      32,
      {
        int ticket;
        if (t == 0) ticket = 7 + atomicAdd(&tickets, 1);
        r = __shfl_sync(~0U, ticket, 0);
        __syncthreads();
        r += 100 * atomicAdd(&tickets, 0);
      },
      107);
}
#pragma clang diagnostic pop

TEST(votes_and_matches) {
  COMPARE(
      40, { r = __ballot_sync(~0U, t % 4 == 0) + 2LL * __all_sync(~0U, t > 0) + 4LL * __any_sync(~0U, t == 3); },
      t < 32 ? 0x11111111 + 4 : 0x11 + 2);
  COMPARE(32, { r = __match_any_sync(~0U, (t % 2LL) << 40); }, t % 2 == 0 ? 0x55555555LL : 0xAAAAAAAALL);
  COMPARE(
      32,
      {
        if (t >= 4 && t < 8) r = __reduce_add_sync(0xF0, t) + 100 * __reduce_max_sync(0xF0, -t);
      },
      t >= 4 && t < 8 ? 22 - 400 : 0);
  COMPARE(
      70, { r = __syncthreads_count(t % 7 == 0) + 100 * __syncthreads_or(t == 69) + 1000 * __syncthreads_and(t); },
      110);
}

TEST(threads_that_return_count_as_arrived) {
  COMPARE(
      64,
      {
        __shared__ int values[40];
        if (t >= 40) return;
        values[t] = t;
        __syncthreads();
        r = values[39 - t];
      },
      t < 40 ? 39 - t : 0);
  COMPARE(
      64,
      {
        if (t >= 20 || t == 1) return;
        r = __shfl_sync(~0U, t + 7, 0) + 100 * __shfl_sync(~0U, t, 19) + 10000LL * __ballot_sync(~0U, t < 4);
      },
      t < 20 && t != 1 ? 7 + 1900 + 130000 : 0);
}

TEST(shuffles_in_the_two_arms_of_a_branch_meet) {
  COMPARE(
      64,
      {
        if (t % 2 == 0) r = __shfl_sync(~0U, 100 + t, 1);
        else r = 2 * __shfl_sync(~0U, 200 + t, 2);
      },
      t % 2 == 0 ? 201 + (t & 32) : 2 * (102 + (t & 32)));
}

__global__ void shuffle_in_turns(int* out, int turns) {
  const int t = threadIdx.x;
  for (int turn = 0; turn < turns; ++turn) {
    if (t % 2 == turn) out[t] = __shfl_sync(~0U, 100 * turn + t, t ^ 1);
  }
}

TEST(shuffles_in_different_turns_of_a_loop_meet) {
  const test::array<int> out{64};
  shuffle_in_turns<<<1, 64>>>(out.get(), 2);
  for (int t = 0; t < 64; ++t) EXPECT_EQ(out[t], t % 2 == 0 ? 101 + t : t - 1);
}

__global__ void shuffle_when_told(const int* turn_of, int* out, int turns) {
  const int t = threadIdx.x;
  for (int turn = 0; turn < turns; ++turn) {
    if (turn_of[t] == turn) out[t] = __shfl_sync(~0U, t + 1, 31 - t);
  }
}

// Only the data say that these lanes part. Widened code cannot wait for them, and must say so.
TEST(only_lanes_that_data_part_meet_or_fail) {
  const test::array<int> turn_of{32}, out{32};
  turn_of[7] = 1;
  shuffle_when_told<<<1, 32>>>(turn_of.get(), out.get(), 2);
  if (cudaDeviceSynchronize() != cudaSuccess) return;
  for (int t = 0; t < 32; ++t) EXPECT_EQ(out[t], 32 - t);
  std::puts("they met");
}

template <int Waiter, int Setter>
__device__ void wait_on_shared_flag(int t, long long& r) {
  __shared__ int flag;
  if (t == 0) flag = 0;
  __syncthreads();
  if (t == Waiter) {
    while (atomicAdd(&flag, 0) == 0) {
    }
    r = 1;
  }
  if (t == Setter) atomicExch(&flag, 1);
}

__device__ bool try_lock(int* lock) { return atomicCAS(lock, 0, 1) == 0; }

TEST(a_thread_may_spin_on_another) {
  COMPARE(64, { (wait_on_shared_flag<0, 32>(t, r)); }, t == 0);
  COMPARE(64, { (wait_on_shared_flag<32, 0>(t, r)); }, t == 32);
  COMPARE(
      70,
      {
        __shared__ int lock;
        __shared__ int count;
        if (t == 0) lock = count = 0;
        __syncthreads();
        while (!try_lock(&lock)) {
        }
        __threadfence_block();
        count += 1;
        __threadfence_block();
        atomicExch(&lock, 0);
        __syncthreads();
        r = count;
      },
      70);
}

// Each thread walks along the locks until it gets one, and then waits for a second while it holds that.
__global__ void take_two_locks(int* locks, int* count) {
  if (threadIdx.x % 32 != 0) return;
  int first = 0;
  for (unsigned turn = 0; !try_lock(&locks[first = turn % gridDim.x]); ++turn) {
  }
  for (bool is_mine = false; !is_mine;) is_mine = try_lock(&locks[1]);
  atomicAdd(count, 1);
  atomicExch(&locks[1], 0);
  atomicExch(&locks[first], 0);
}

TEST(a_thread_that_tries_other_locks_lets_their_holder_run) {
  const test::array<int> locks{2}, count{1};
  take_two_locks<<<1, 96>>>(locks.get(), count.get());
  EXPECT_EQ(count[0], 3);
}

__device__ unsigned blocks_done;

__global__ void sum_in_last_block(volatile int* partial, int* total) {
  __shared__ bool is_last;
  if (threadIdx.x == 0) {
    partial[blockIdx.x] = blockIdx.x;
    __threadfence();
    is_last = atomicInc(&blocks_done, gridDim.x) == gridDim.x - 1;
  }
  __syncthreads();
  if (is_last && threadIdx.x < gridDim.x) atomicAdd(total, partial[threadIdx.x]);
  if (is_last && threadIdx.x == 0) blocks_done = 0;
}

TEST(volatile_and_a_fence_pass_data_between_blocks) {
  const test::array<int> partial{51};
  sum_in_last_block<<<50, 64>>>(partial.get(), partial.get() + 50);
  EXPECT_EQ(partial[50], 1225);
}

// These three give the hardware's results, and the checker reports them.

TEST(only_a_warp_in_lock_step) {
  COMPARE(
      64,
      {
        __shared__ int ones[64];
        ones[t] = 1;
        __syncthreads();
        volatile int* const sums = ones;
        for (int step = 32; t < 32 && step != 0; step /= 2) sums[t] = sums[t] + sums[t + step];
        if (t == 0) r = sums[0];
      },
      t == 0 ? 64 : 0);
}

TEST(only_lanes_that_meet_at_a_fence) {
  COMPARE(
      32,
      {
        __shared__ int words[32];
        words[t] = 100 + t;
        __threadfence();
        r = __shfl_sync(~0U, words[31 - t], t);
      },
      131 - t);
}

TEST(only_one_value_from_all) {
  COMPARE(
      64,
      {
        __shared__ int word;
        word = 7;
        __syncthreads();
        r = word + 0 * t;
      },
      7);
}

TEST(cooperative_groups_within_a_block) {
  COMPARE(
      64,
      {
        const auto tile = cg::tiled_partition<8>(cg::this_thread_block());
        r = cg::reduce(tile, t, cg::plus<int>{}) + 1000 * cg::exclusive_scan(tile, 2) + 100000 * tile.meta_group_rank();
        r += 1000000LL * tile.ballot(t % 8 == 2) + 10000000LL * tile.shfl_down(t, 6);
      },
      (t & ~7) * 8 + 28 + 2000 * (t % 8) + 100000 * (t / 8) + 4000000 + 10000000LL * (t % 8 < 2 ? t + 6 : t));
  COMPARE(
      32,
      {
        const auto same = cg::labeled_partition(cg::tiled_partition<32>(cg::this_thread_block()), t % 3);
        r = same.thread_rank() + 100 * same.size() + 10000 * same.shfl(t, 1) +
            1000000 * cg::reduce(same, t, cg::greater<int>{});
      },
      t / 3 + 100 * (t % 3 == 2 ? 10 : 11) + 10000 * (t % 3 + 3) + 1000000 * (t % 3 == 2 ? 29 : 30 + t % 3));
  COMPARE(
      64,
      {  // lanes may run apart, but each gets a ticket of its own
        __shared__ int next;
        __shared__ int taken[64];
        if (t == 0) next = 0;
        taken[t] = 0;
        cg::this_thread_block().sync();
        if (t % 3 == 0) {
          const cg::coalesced_group active = cg::coalesced_threads();
          const int first = active.thread_rank() == 0 ? atomicAdd(&next, active.size()) : 0;
          taken[active.shfl(first, 0) + active.thread_rank()] += 1;
        }
        cg::sync(cg::this_thread_block());
        r = taken[t];
      },
      t < 22);
}

TEST(tiles_of_several_warps) {
  COMPARE(
      192,
      {
        __shared__ cg::block_tile_memory<192> room;
        const auto tile = cg::tiled_partition<64>(cg::this_thread_block(room));
        r = cg::reduce(tile, t, cg::plus<int>{}) + 100000 * tile.shfl(t, 37) + 100000000LL * tile.any(t == 100);
      },
      (t & ~63) * 64 + 2016 + 100000 * ((t & ~63) + 37) + 100000000LL * (t / 64 == 1));
}

__global__ void rotate_between_blocks(int* values) {
  const cg::grid_group grid = cg::this_grid();
  values[grid.thread_rank()] = grid.thread_rank();
  for (int turn = 0; turn < 3; ++turn) {
    grid.sync();
    const int next = values[(grid.thread_rank() + 33) % grid.size()];
    grid.sync();
    values[grid.thread_rank()] = next;
  }
}

__global__ void meet_by_hand(int* arrived) {
  if (threadIdx.x != 0) return;
  atomicAdd(arrived, 1);
  while (atomicAdd(arrived, 0) < static_cast<int>(gridDim.x)) {
  }
}

__global__ void meet_by_hand_at_barriers(int* arrived) {
  __shared__ int seen;
  if (threadIdx.x == 0) atomicAdd(arrived, 1);
  do {
    __syncthreads();
    if (threadIdx.x == 0) seen = *static_cast<volatile int*>(arrived);
    __syncthreads();
  } while (seen < static_cast<int>(gridDim.x));
}

TEST(cooperative_blocks_that_spin_run_together_or_are_refused) {
  int units = 0;
  cudaDeviceGetAttribute(&units, cudaDevAttrMultiProcessorCount, 0);
#ifdef HEDDLE_DETAIL_CHECKED
  const int promised = 1;
#else
  const int promised = units;
#endif
  cudaStream_t streams[4];
  for (cudaStream_t& stream : streams) cudaStreamCreate(&stream);
  for (const auto kernel : {meet_by_hand, meet_by_hand_at_barriers}) {
    for (const int blocks : {1, units, units + 1}) {
      const test::array<int> arrived(4);
      cudaError_t errors[4];
      for (int i = 0; i < 4; ++i) {
        int* counter = arrived.get() + i;
        void* arguments[] = {&counter};
        errors[i] = cudaLaunchCooperativeKernel((void*)kernel, blocks, 40, arguments, 0, streams[i]);
      }
      EXPECT_EQ(cudaDeviceSynchronize(), cudaSuccess);
      for (int i = 0; i < 4; ++i) {
        if (blocks > promised && errors[i] == cudaErrorCooperativeLaunchTooLarge) EXPECT_EQ(arrived[i], 0);
        else EXPECT_EQ(arrived[i], blocks);
      }
    }
  }
  for (cudaStream_t stream : streams) cudaStreamDestroy(stream);
  cudaGetLastError();
}

// A GPU has room for all these blocks at once, but does not promise it.
TEST(only_blocks_that_wait_for_later_ones_meet_or_fail) {
  const test::array<int> arrived{1};
  meet_by_hand<<<8, 32>>>(arrived.get());
  const cudaError_t error = cudaDeviceSynchronize();
  if (error == cudaSuccess) EXPECT_EQ(arrived[0], 8);
  else EXPECT_EQ(error, cudaErrorLaunchTimeout);
}

TEST(a_cooperative_launch_synchronises_its_grid) {
  cudaDeviceProp device;
  cudaGetDeviceProperties(&device, 0);
  const int blocks = 3 * device.multiProcessorCount;
  EXPECT_EQ(device.cooperativeLaunch, 1);
  const test::array<int> values(blocks * 40);
  int* data = values.get();
  void* arguments[] = {&data};
  EXPECT_EQ(cudaLaunchCooperativeKernel((void*)rotate_between_blocks, blocks, 40, arguments), cudaSuccess);
  EXPECT_EQ(cudaDeviceSynchronize(), cudaSuccess);
  for (int i = 0; i < blocks * 40; ++i) EXPECT_EQ(values[i], (i + 99) % (blocks * 40));
  EXPECT_EQ(cudaLaunchCooperativeKernel((void*)rotate_between_blocks, 1 << 20, 40, arguments),
            cudaErrorCooperativeLaunchTooLarge);
  cudaGetLastError();
}
