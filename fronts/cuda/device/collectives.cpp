// The primitives by which threads act together.
#include <heddle_cuda/primitives.h>

#include "device/thread.hpp"

namespace heddle::detail::cuda_front {
namespace {

HEDDLE_DETAIL_FN auto this_block() { return item_group<block_team>{this_thread().block, id<1>{}, range<1>{1}}; }

HEDDLE_DETAIL_FN auto this_warp() { return this_thread().block.sub_group_of(thread_rank()); }

HEDDLE_DETAIL_FN auto lanes_of(unsigned mask) { return this_warp().subset(lane_mask<warp_size>{mask}); }

/// On fibers, calls `compute(count, lanes, operands...)` once, with a column of each for the lanes that are present.
/// heddle's own collectives count in ranks, which say nothing of lanes once some have returned.
template <class Result = void, class Compute, class... Operands>
HEDDLE_DETAIL_FN Result collect_by_lane(unsigned mask, const char* name, const Compute& compute,
                                        Operands&... operands) {
  const unsigned lane = thread_rank() % warp_size;
  return cpu::fiber_form::collect<Result>(lanes_of(mask), name, compute, lane, operands...);
}

template <operation Op>
HEDDLE_DETAIL_FN auto operator_of() {
  if constexpr (Op == operation::add) return plus<>{};
  else if constexpr (Op == operation::min) return minimum<>{};
  else if constexpr (Op == operation::max) return maximum<>{};
  else if constexpr (Op == operation::bit_and) return bit_and<>{};
  else if constexpr (Op == operation::bit_or) return bit_or<>{};
  else return bit_xor<>{};
}

}  // namespace

HEDDLE_FN unsigned thread_rank() { return this_thread().block.item; }

HEDDLE_FN void block_barrier() { group_barrier(this_block()); }

HEDDLE_FN unsigned block_count(bool predicate) { return count_of_group(this_block(), predicate); }

HEDDLE_FN void block_sort(unsigned short* order, const unsigned long long* keys, unsigned count) {
  joint_sort(this_block(), order, order + count, [keys](unsigned a, unsigned b) { return keys[a] < keys[b]; });
}

HEDDLE_FN bool is_cooperative() { return this_thread().is_cooperative; }

HEDDLE_FN void grid_barrier() {
  if (!is_cooperative()) {
    fail_kernel(cudaErrorLaunchFailure, "a grid synchronises only if cudaLaunchCooperativeKernel launched it");
  }
  team_root_barrier(this_thread().block, {});  // a CPU's barrier does not need the block's place
}

HEDDLE_FN void warp_barrier(unsigned mask) {
  HEDDLE_CUDA_IF_WIDENED(return cpu::heddle_arrive(mask));
  team_barrier(lanes_of(mask));
}

HEDDLE_FN unsigned warp_ballot(unsigned mask, bool predicate) {
  HEDDLE_CUDA_IF_WIDENED(return cpu::heddle_arrive(mask), mask & cpu::heddle_ballot(predicate));
  const auto ballot = [](std::uint32_t count, auto lanes, auto predicates) {
    unsigned votes = 0;
    for (std::uint32_t i = 0; i < count; ++i) votes |= unsigned{predicates[i]} << lanes[i];
    return votes;
  };
  return collect_by_lane<unsigned>(mask, "a warp vote", ballot, predicate);
}

HEDDLE_FN unsigned warp_shuffle(unsigned mask, unsigned value, unsigned source) {
  HEDDLE_CUDA_IF_WIDENED({
    const unsigned present = warp_ballot(mask, true), found = cpu::heddle_shuffle(value, source);
    return present == ~0U || (present >> source & 1) != 0 ? found : 0;
  });
  const auto shuffle = [](std::uint32_t count, auto lanes, auto values, auto sources, auto results) {
    unsigned of_lane[warp_size] = {};
    for (std::uint32_t i = 0; i < count; ++i) of_lane[lanes[i]] = values[i];
    for (std::uint32_t i = 0; i < count; ++i) results[i] = of_lane[sources[i] % warp_size];
  };
  unsigned result = 0;
  collect_by_lane(mask, "a warp shuffle", shuffle, value, source, result);
  return result;
}

/// heddle's own takes a round for each distinct value, which is several times slower where most are.
HEDDLE_FN unsigned warp_match(unsigned mask, unsigned long long value) {
  unsigned peers = 0;
  HEDDLE_CUDA_IF_WIDENED({
    for (unsigned lane = 0; lane < warp_size; ++lane) {
      const bool same_low = cpu::heddle_shuffle(value, lane) == static_cast<unsigned>(value);
      const bool same_high = cpu::heddle_shuffle(value >> 32, lane) == value >> 32;
      peers |= unsigned{same_low && same_high} << lane;
    }
    return peers & warp_ballot(mask, true);
  });
  const auto match = [](std::uint32_t count, auto lanes, auto values, auto results) {
    for (std::uint32_t i = 0; i < count; ++i) {
      for (std::uint32_t j = 0; j < count; ++j) results[i] |= unsigned{values[i] == values[j]} << lanes[j];
    }
  };
  collect_by_lane(mask, "a warp match", match, value, peers);
  return peers;
}

HEDDLE_FN unsigned warp_active(const void* site) {
  HEDDLE_CUDA_IF_WIDENED(return cpu::heddle_ballot(true));
  return team_active_lanes(this_warp(), call_site{site}).bits();
}

template <operation Op, class T>
HEDDLE_FN T warp_reduce(unsigned mask, T value) {
  HEDDLE_CUDA_IF_WIDENED(mask = warp_ballot(mask, true));
  return team_reduce<T>(lanes_of(mask), value, operator_of<Op>());
}

/// A warp that writes, fences and then has one lane unlock counts on lock step. So fibers wait here for the other
/// lanes.
HEDDLE_FN void fence(scope within) {
  atomic_fence(memory_order::seq_cst, within == scope::block ? memory_scope::work_group : memory_scope::device);
  HEDDLE_CUDA_IF_WIDENED(return);
  static const char site = 0;
  warp_active(&site);
}

HEDDLE_FN void yield() {
#ifdef HEDDLE_DETAIL_CHECKED
  check::yield();
#else
  cpu::yield_item(*this_thread().block.backend.state, thread_rank());
#endif
}

#define HEDDLE_CUDA_INSTANTIATE(T)                     \
  template T warp_reduce<operation::add>(unsigned, T); \
  template T warp_reduce<operation::min>(unsigned, T); \
  template T warp_reduce<operation::max>(unsigned, T);
HEDDLE_CUDA_INSTANTIATE(int)
HEDDLE_CUDA_INSTANTIATE(unsigned)
template unsigned warp_reduce<operation::bit_and>(unsigned, unsigned);
template unsigned warp_reduce<operation::bit_or>(unsigned, unsigned);
template unsigned warp_reduce<operation::bit_xor>(unsigned, unsigned);
#undef HEDDLE_CUDA_INSTANTIATE

}  // namespace heddle::detail::cuda_front
