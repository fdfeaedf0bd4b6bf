// Pairs of kernels, in raw CUDA and in heddle. compare_cuda_pairs.sh reads their machine code; they never run.
#include <cuda_fp16.h>

#include <heddle/append_buffer.hpp>
#include <heddle/heddle.hpp>
#include <heddle/soa_buffer.hpp>

namespace {

using mask = heddle::lane_mask<32>;

__device__ auto this_sub_group() {
  using namespace heddle::detail;
  using whole_warps = shape<fixed_size<256>>;
  return item_sub_group{team<cuda::backend, whole_warps>{{}, whole_warps{256}}.sub_group_of(threadIdx.x)};
}

}  // namespace

#define KERNEL(name, T, expression)                          \
  extern "C" __global__ void name(T* data) {                 \
    const T x = data[threadIdx.x];                           \
    [[maybe_unused]] const auto sg = this_sub_group();       \
    [[maybe_unused]] const unsigned lane = threadIdx.x % 32; \
    data[threadIdx.x] = (expression);                        \
  }
#define PAIR(name, T, raw, ours) KERNEL(raw_##name, T, raw) KERNEL(heddle_##name, T, ours)

using u32 = unsigned;
using u64 = unsigned long long;

// clang-format off
PAIR(popcount32, u32, __popc(x),        heddle::popcount(x))
PAIR(popcount64, u64, __popcll(x),      heddle::popcount(x))
PAIR(ffs32,      u32, __ffs(x),         heddle::ffs(x))
PAIR(ffs64,      u64, __ffsll(x),       heddle::ffs(x))
PAIR(leading32,  u32, __clz(x),         heddle::countl_zero(x))
PAIR(leading64,  u64, __clzll(x),       heddle::countl_zero(x))
PAIR(trailing32, u32, __clz(__brev(x)), heddle::countr_zero(x))
PAIR(reverse32,  u32, __brev(x),        heddle::bit_reverse(x))
PAIR(reverse64,  u64, __brevll(x),      heddle::bit_reverse(x))
PAIR(lowest,     u32, __clz(__brev(x)), mask{x}.lowest())
PAIR(votes,      u32, __ballot_sync(~0U, x > 7),            heddle::group_ballot(sg, x > 7).bits())
PAIR(count,      u32, __popc(__ballot_sync(~0U, x > 7)),    heddle::group_ballot(sg, x > 7).count())
PAIR(rank,       u32, __popc(__ballot_sync(~0U, x > 7) & ((1U << lane) - 1)), heddle::group_ballot(sg, x > 7).below(lane).count())
PAIR(match,      u32, __match_any_sync(~0U, x),             heddle::match_any(sg, x).bits())
PAIR(shift,      u64, __shfl_down_sync(~0U, x, 3),          heddle::shift_group_left(sg, x, 3))
PAIR(butterfly,  u32, __shfl_xor_sync(~0U, x, 2, 8),        heddle::permute_group_by_xor(sg, x, 2, 8))
PAIR(sum,        u32, __reduce_add_sync(~0U, x),            heddle::reduce_over_group(sg, x, heddle::plus<>{}))
PAIR(atomic_add, u32, atomicAdd(data, x),                   heddle::atomic_ref{*data}.fetch_add(x))
// clang-format on

using two_halves = heddle::vec<heddle::half, 2>;
KERNEL(raw_half_pair, __half2, __hadd2_rn(__hmul2_rn(x, x), x))
KERNEL(heddle_half_pair, two_halves, x* x + x)

struct hit {
  float x, y, energy;
};
extern "C" __global__ void raw_columns(heddle::view<float> x, heddle::view<float> y, heddle::view<float> energy) {
  energy[threadIdx.x] *= x[threadIdx.x] + y[threadIdx.x];
}
extern "C" __global__ void heddle_columns(heddle::soa_view<hit> hits) {
  hits[threadIdx.x][&hit::energy] *= hits[threadIdx.x][&hit::x] + hits[threadIdx.x][&hit::y];
}

extern "C" __global__ void raw_push(float* out, std::size_t capacity, u64* count) {
  const u64 at = atomicAdd(count, 1);  // which nvcc makes one atomic for each warp
  if (at < capacity) out[at] = 1;
}
extern "C" __global__ void heddle_push(heddle::append_view<float> out) { out.push_back(1); }

#if __CUDACC_VER_MAJOR__ * 100 + __CUDACC_VER_MINOR__ >= 1208  // which has one-way fences
__device__ u32 add_in_order(u32* counter, u32 x) {
  u32 old;
  asm volatile("atom.acq_rel.gpu.global.add.u32 %0, [%1], %2;" : "=r"(old) : "l"(counter), "r"(x) : "memory");
  return old;
}
PAIR(ordered_add, u32, add_in_order(data, x), heddle::atomic_ref{*data}.fetch_add(x, heddle::memory_order::acq_rel))
#endif
