// NVIDIA's tensor cores, by PTX's `mma` and `ldmatrix`. Floats take plain code, since the cores would round them.
#pragma once

#include <heddle/backend/cuda/backend.hpp>
#include <heddle/backend/cuda/staged_floats.hpp>
#include <heddle/backend/cuda/warp_group.hpp>
#include <heddle/collective/matrix/unit.hpp>

#if HEDDLE_DETAIL_PTX >= 750

namespace heddle::detail::cuda {

template <class T>
concept has_tensor_core = matrix::binary16_element<T> || matrix::byte_element<T> ||
                          (HEDDLE_DETAIL_PTX >= 800 && (matrix::brain16_element<T> || std::same_as<T, double>));

/// In a block of sums a lane has two rows, and in each two pairs of columns. An instruction takes 8 columns.
template <class T>
struct tensor_core {
  using a_rows = matrix::spread<1, 8, 4>;
  using b_columns = a_rows;
  using terms = std::conditional_t<sizeof(T) == 8, matrix::spread<1, 4, 1, 4>, matrix::spread<4 / sizeof(T), 4, 1>>;

  template <class Sums, class A, class B>
  __device__ __forceinline__ static void multiply(Sums& sums, const A& a, const B& b) {
    matrix::for_each_block<A, B>([&](std::uint32_t i, std::uint32_t j, std::uint32_t k) {
      HEDDLE_UNROLL
      for (std::uint32_t column = 2 * j; column < 2 * j + 2; ++column) {
        auto* const upper = &sums.values[2 * i][2 * column];
        auto* const lower = &sums.values[2 * i + 1][2 * column];
        if constexpr (sizeof(T) == 2) {
          multiply_16_bits(upper, lower, {word(a, 2 * i, 2 * k), word(a, 2 * i + 1, 2 * k)},
                           {word(a, 2 * i, 2 * k + 1), word(a, 2 * i + 1, 2 * k + 1)},
                           {word(b, column, 2 * k), word(b, column, 2 * k + 1)});
        } else if constexpr (sizeof(T) == 1) {
          multiply_bytes<typename B::value_type>(upper, lower, {word(a, 2 * i, k), word(a, 2 * i + 1, k)},
                                                 word(b, column, k));
        } else {
          multiply_doubles(upper, a.values[2 * i][k], b.values[column][k]);
          multiply_doubles(lower, a.values[2 * i + 1][k], b.values[column][k]);
        }
      }
    });
  }

  /// One instruction for each block, if the tile lies aligned in local memory. A lane names a row of one quarter.
  template <bool IsLeft, bool Transposed, class Fragment, class Memory>
    requires(sizeof(T) == 2 && std::same_as<typename Memory::element_type, const T>)
  __device__ __forceinline__ static bool try_load(std::uint32_t item, Fragment& to, const Memory& memory) {
    using rows = typename Fragment::rows;
    if ((Transposed ? memory.columns : memory.rows) < rows::padded ||
        (Transposed ? memory.rows : memory.columns) < Fragment::columns::padded ||
        !backend::is_local(memory.at(0, 0)) || !memory.is_aligned(matrix::chunk_bytes)) {
      return false;
    }
    // The quarters come in the order in which `mma` wants their registers.
    const auto row_half = [](std::uint32_t quarter) { return IsLeft ? quarter % 2 : quarter / 2; };
    const auto term_half = [](std::uint32_t quarter) { return IsLeft ? quarter / 2 : quarter % 2; };
    HEDDLE_UNROLL
    for (std::uint32_t i = 0; i < rows::blocks; ++i) {
      HEDDLE_UNROLL
      for (std::uint32_t k = 0; k < Fragment::columns::blocks; ++k) {
        const std::uint32_t row = rows::block_start(item, i) + 8 * row_half(item / 8 % 4);
        const std::uint32_t term = matrix::block * k + 8 * term_half(item / 8 % 4);
        const auto address = static_cast<std::uint32_t>(
            __cvta_generic_to_shared(Transposed ? memory.at(term + item % 8, row) : memory.at(row + item % 8, term)));
        std::uint32_t words[4];
#define HEDDLE_DETAIL_LDMATRIX(how)                                                   \
  asm volatile("ldmatrix.sync.aligned.m8n8.x4" how ".shared.b16 {%0,%1,%2,%3}, [%4];" \
               : "=r"(words[0]), "=r"(words[1]), "=r"(words[2]), "=r"(words[3])       \
               : "r"(address)                                                         \
               : "memory")
        if constexpr (Transposed) HEDDLE_DETAIL_LDMATRIX(".trans");
        else HEDDLE_DETAIL_LDMATRIX("");
#undef HEDDLE_DETAIL_LDMATRIX
        HEDDLE_UNROLL
        for (std::uint32_t quarter = 0; quarter < 4; ++quarter) {
          void* const pair = &to.values[2 * i + row_half(quarter)][4 * k + 2 * term_half(quarter)];
          __builtin_memcpy(pair, &words[quarter], sizeof words[0]);
        }
      }
    }
    return true;
  }

private:
  template <class Fragment>
  __device__ __forceinline__ static std::uint32_t word(const Fragment& from, std::uint32_t row, std::uint32_t index) {
    return from.template packed<std::uint32_t>(row, index * terms::run);
  }

  /// `early` and `late` are the first and the last 8 terms of the left factor.
  __device__ __forceinline__ static void multiply_16_bits(float* upper, float* lower, uint2 early, uint2 late,
                                                          uint2 b) {
#define HEDDLE_DETAIL_MMA(shape, type, operands, ...)                                                  \
  asm volatile("mma.sync.aligned." shape ".row.col.f32." type "." type ".f32 {%0,%1,%2,%3}, " operands \
               ", {%0,%1,%2,%3};"                                                                      \
               : "+f"(upper[0]), "+f"(upper[1]), "+f"(lower[0]), "+f"(lower[1])                        \
               : __VA_ARGS__)
#define HEDDLE_DETAIL_16_TERMS(type)                                                                                  \
  HEDDLE_DETAIL_MMA("m16n8k16", type, "{%4,%5,%6,%7}, {%8,%9}", "r"(early.x), "r"(early.y), "r"(late.x), "r"(late.y), \
                    "r"(b.x), "r"(b.y))
#if HEDDLE_DETAIL_PTX >= 800
    if constexpr (matrix::binary16_element<T>) HEDDLE_DETAIL_16_TERMS("f16");
    else HEDDLE_DETAIL_16_TERMS("bf16");
#else
    HEDDLE_DETAIL_MMA("m16n8k8", "f16", "{%4,%5}, {%6}", "r"(early.x), "r"(early.y), "r"(b.x));
    HEDDLE_DETAIL_MMA("m16n8k8", "f16", "{%4,%5}, {%6}", "r"(late.x), "r"(late.y), "r"(b.y));
#endif
#undef HEDDLE_DETAIL_16_TERMS
#undef HEDDLE_DETAIL_MMA
  }

  template <class Right>
  __device__ __forceinline__ static void multiply_bytes(int* upper, int* lower, uint2 a, std::uint32_t b) {
#if HEDDLE_DETAIL_PTX >= 800
#define HEDDLE_DETAIL_MMA(types)                                                                                  \
  asm volatile("mma.sync.aligned.m16n8k16.row.col.s32." types ".s32 {%0,%1,%2,%3}, {%4,%5}, {%6}, {%0,%1,%2,%3};" \
               : "+r"(upper[0]), "+r"(upper[1]), "+r"(lower[0]), "+r"(lower[1])                                   \
               : "r"(a.x), "r"(a.y), "r"(b))
#else
#define HEDDLE_DETAIL_MMA(types)                                                                  \
  asm volatile("mma.sync.aligned.m8n8k16.row.col.s32." types                                      \
               ".s32 {%0,%1}, {%4}, {%6}, {%0,%1};"                                               \
               "mma.sync.aligned.m8n8k16.row.col.s32." types ".s32 {%2,%3}, {%5}, {%6}, {%2,%3};" \
               : "+r"(upper[0]), "+r"(upper[1]), "+r"(lower[0]), "+r"(lower[1])                   \
               : "r"(a.x), "r"(a.y), "r"(b))
#endif
    if constexpr (std::is_signed_v<T> && std::is_signed_v<Right>) HEDDLE_DETAIL_MMA("s8.s8");
    else if constexpr (std::is_signed_v<T>) HEDDLE_DETAIL_MMA("s8.u8");
    else if constexpr (std::is_signed_v<Right>) HEDDLE_DETAIL_MMA("u8.s8");
    else HEDDLE_DETAIL_MMA("u8.u8");
#undef HEDDLE_DETAIL_MMA
  }

  __device__ __forceinline__ static void multiply_doubles(double* sums, double a, double b) {
    asm volatile("mma.sync.aligned.m8n8k4.row.col.f64.f64.f64.f64 {%0,%1}, {%2}, {%3}, {%0,%1};"
                 : "+d"(sums[0]), "+d"(sums[1])
                 : "d"(a), "d"(b));
  }
};

}  // namespace heddle::detail::cuda

template <>
struct heddle::detail::matrix::tiles_of<heddle::detail::cuda::backend> : cuda::work_group_tiles {
  template <class T>
  using unit = std::conditional_t<cuda::has_tensor_core<T>, cuda::tensor_core<T>, plain_tiles::unit<T>>;

  template <class T, bool IsLeft, std::uint32_t Rows, std::uint32_t Columns>
  using staging = std::conditional_t<
      std::same_as<T, float>,
      std::conditional_t<IsLeft, cuda::left_floats<Rows, Columns>, cuda::right_floats<Rows, Columns>>,
      cuda::work_group_tiles::staging<T, IsLeft, Rows, Columns>>;
};

#endif
