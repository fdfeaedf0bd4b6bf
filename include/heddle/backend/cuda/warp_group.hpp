// Hopper's `wgmma`, with which four warps multiply 16-bit operands straight from local memory. It needs sm_90a.
#pragma once

#include <heddle/collective/matrix/unit.hpp>

namespace heddle::detail::cuda {

#ifndef __CUDA_ARCH_FEAT_SM90_ALL
using work_group_tiles = matrix::plain_tiles<32>;
#else
struct work_group_tiles : matrix::plain_tiles<32> {
  /// An instruction adds 16 terms to the sums of this many warps, each of which has one block of rows.
  static constexpr std::uint32_t warps = 4, columns = 128;

  static constexpr std::uint32_t split(std::uint32_t sub_groups, std::uint32_t rows, std::uint32_t width) {
    const bool fits = sub_groups % warps == 0 && rows == sub_groups * matrix::block && width % columns == 0;
    return fits ? sub_groups : plain_tiles::split(sub_groups, rows, width);
  }

  template <class T, bool IsLeft, std::uint32_t Rows, std::uint32_t Columns>
  using staging =
      std::conditional_t<sizeof(T) == 2 && Columns % 64 == 0, matrix::staged<T, Rows, Columns, 64, 64, true>,
                         matrix::padded_rows<T, Rows, Columns> >;

  __device__ __forceinline__ static std::uint32_t bytes_to_align(const void* tile) {
    return -static_cast<std::uint32_t>(__cvta_generic_to_shared(tile)) % 1024;
  }

  /// It waits for its instructions. A second group on the same multiprocessor keeps the tensor cores busy meanwhile.
  template <class Sums, class A, class B>
    requires(A::is_swizzled && B::is_swizzled && Sums::columns::parts == 1 && B::columns % columns == 0 &&
             Sums::rows::parts % warps == 0 && Sums::rows::parts * matrix::block == A::rows)
  __device__ __forceinline__ static void multiply_staged(std::uint32_t item, Sums& sums, const A& a, const B& b) {
    const std::uint32_t leader = __shfl_sync(~0U, item / (32 * warps) * (32 * warps), 0);  // visibly uniform
    const std::uint64_t left = describe(a.at(0, 0), 0) + Sums::rows::block_start(leader, 0) * A::pitch / A::chunk;
    const std::uint64_t right = describe(b.at(0, 0), B::rows * 128);
    pin(sums);
    asm volatile("fence.proxy.async.shared::cta;" ::: "memory");  // the instructions read by another path than loads
    asm volatile("wgmma.fence.sync.aligned;" ::: "memory");
    HEDDLE_UNROLL
    for (std::uint32_t k = 0; k < A::columns; k += matrix::block) {
      HEDDLE_UNROLL
      for (std::uint32_t j = 0; j < B::columns; j += columns) {
        multiply<std::remove_const_t<typename A::element_type> >(&sums.values[0][j / 4], &sums.values[1][j / 4],
                                                                 left + chunks_to(a, 0, k), right + chunks_to(b, k, j));
      }
    }
    asm volatile("wgmma.commit_group.sync.aligned;" ::: "memory");
    asm volatile("wgmma.wait_group.sync.aligned 0;" ::: "memory");
    pin(sums);
  }

private:
  /// A matrix descriptor: the address, the steps to the next panel and to the next 8 rows, and the 128-byte swizzle.
  __device__ __forceinline__ static std::uint64_t describe(const void* tile, std::uint64_t panel_bytes) {
    constexpr std::uint64_t eight_rows = 8 * 128, swizzle = 1;
    const std::uint64_t address = __cvta_generic_to_shared(tile) & 0x3ffff;
    return address >> 4 | panel_bytes >> 4 << 16 | eight_rows >> 4 << 32 | swizzle << 62;
  }

  template <class Staged>
  __device__ __forceinline__ static std::uint32_t chunks_to(const Staged& tile, std::uint32_t row,
                                                            std::uint32_t column) {
    return static_cast<std::uint32_t>(tile.at(row, column) - tile.data) / Staged::chunk;
  }

  /// Keeps the compiler from moving a use of the sums to where the instructions are still running.
  template <class Sums>
  __device__ __forceinline__ static void pin(Sums& sums) {
    sums.for_each(0, [](float& sum, std::uint32_t, std::uint32_t) { asm volatile("" : "+f"(sum)::"memory"); });
  }

  template <class T>
  __device__ __forceinline__ static void multiply(float* upper, float* lower, std::uint64_t a, std::uint64_t b) {
    // clang-format off
#define HEDDLE_DETAIL_4(j) "+f"(upper[j]), "+f"(upper[j + 1]), "+f"(lower[j]), "+f"(lower[j + 1])
#define HEDDLE_DETAIL_16(j) HEDDLE_DETAIL_4(j), HEDDLE_DETAIL_4(j + 2), HEDDLE_DETAIL_4(j + 4), HEDDLE_DETAIL_4(j + 6)
#define HEDDLE_DETAIL_64(j) \
  HEDDLE_DETAIL_16(j), HEDDLE_DETAIL_16(j + 8), HEDDLE_DETAIL_16(j + 16), HEDDLE_DETAIL_16(j + 24)
#define HEDDLE_DETAIL_WGMMA(type) asm volatile("wgmma.mma_async.sync.aligned.m64n128k16.f32." type "." type " {" \
  "%0,%1,%2,%3,%4,%5,%6,%7,%8,%9,%10,%11,%12,%13,%14,%15,%16,%17,%18,%19,%20,%21,%22,%23,%24,%25,%26,%27,%28," \
  "%29,%30,%31,%32,%33,%34,%35,%36,%37,%38,%39,%40,%41,%42,%43,%44,%45,%46,%47,%48,%49,%50,%51,%52,%53,%54," \
  "%55,%56,%57,%58,%59,%60,%61,%62,%63" \
  "}, %64, %65, 1, 1, 1, 0, 1;" : HEDDLE_DETAIL_64(0) : "l"(a), "l"(b))
    // clang-format on
    // The five flags: add to the sums; negate neither factor; the terms run along a's rows, and down b's columns.
    if constexpr (matrix::binary16_element<T>) HEDDLE_DETAIL_WGMMA("f16");
    else HEDDLE_DETAIL_WGMMA("bf16");
#undef HEDDLE_DETAIL_WGMMA
#undef HEDDLE_DETAIL_64
#undef HEDDLE_DETAIL_16
#undef HEDDLE_DETAIL_4
  }
};
#endif

}  // namespace heddle::detail::cuda
