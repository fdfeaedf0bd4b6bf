// AMD's matrix cores: CDNA's MFMA, and WMMA from RDNA 3 on. Other GPUs, and HIP's NVIDIA platform, take plain code.
#pragma once

#include <heddle/backend/hip/launcher.hpp>
#include <heddle/collective/matrix/unit.hpp>

#if defined(__gfx940__) || defined(__gfx941__) || defined(__gfx942__) || defined(__gfx950__)
#define HEDDLE_DETAIL_CDNA 3
#elif defined(__gfx90a__)
#define HEDDLE_DETAIL_CDNA 2
#elif defined(__gfx908__)
#define HEDDLE_DETAIL_CDNA 1
#elif defined(__gfx1200__) || defined(__gfx1201__) || defined(__gfx12_generic__)
#define HEDDLE_DETAIL_RDNA 4
#elif defined(__GFX11__)
#define HEDDLE_DETAIL_RDNA 3
#endif

#if defined(HEDDLE_DETAIL_CDNA) || defined(HEDDLE_DETAIL_RDNA)
namespace heddle::detail::hip::amd {

template <class T, std::uint32_t N>
using registers = T __attribute__((ext_vector_type(N)));

// In a block a lane has one column of the sums, one row of a, and one column of b. `multiply_block` takes its terms of
// the two as registers of `word<T>`, and its sums.
template <class T>
using word =
    std::conditional_t<matrix::binary16_element<T>, _Float16,
                       std::conditional_t<matrix::brain16_element<T>, short, std::conditional_t<integer<T>, int, T>>>;

#ifdef HEDDLE_DETAIL_CDNA
template <class T>
concept has_matrix_core = HEDDLE_DETAIL_CDNA >= 2 || !(matrix::brain16_element<T> || std::same_as<T, double>);

template <class Sum>
using rows_of_sums = matrix::spread<sizeof(Sum) == 8 ? 1 : 4, 4, 16>;
template <class T>
using terms_of = std::conditional_t<sizeof(T) >= 4, matrix::spread<1, 4, 16, 4>, matrix::spread<4, 4, 16>>;

/// The instruction takes only signed bytes. An unsigned one is its low 7 bits, less its high bit as a signed byte.
template <bool SignedA, bool SignedB>
__device__ registers<int, 4> multiply_bytes(int a, int b, registers<int, 4> c) {
  constexpr int low = 0x7f7f7f7f;
  if constexpr (!SignedA) {
    return multiply_bytes<true, SignedB>(a & low, b, c) - multiply_bytes<true, SignedB>(a & ~low, b, {});
  } else if constexpr (!SignedB) {
    return multiply_bytes<true, true>(a, b & low, c) - multiply_bytes<true, true>(a, b & ~low, {});
  } else {
#if HEDDLE_DETAIL_CDNA >= 3  // half of its 32 terms are zeros
    return __builtin_amdgcn_mfma_i32_16x16x32_i8(static_cast<unsigned>(a), static_cast<unsigned>(b), c, 0, 0, 0);
#else
    return __builtin_amdgcn_mfma_i32_16x16x16i8(a, b, c, 0, 0, 0);
#endif
  }
}

template <class A, class B, class Terms, class Sums>
__device__ Sums multiply_block(Terms a, Terms b, Sums c) {
  if constexpr (matrix::binary16_element<A>) return __builtin_amdgcn_mfma_f32_16x16x16f16(a, b, c, 0, 0, 0);
  else if constexpr (matrix::brain16_element<A>) return __builtin_amdgcn_mfma_f32_16x16x16bf16_1k(a, b, c, 0, 0, 0);
  else if constexpr (std::same_as<A, float>) return __builtin_amdgcn_mfma_f32_16x16x4f32(a[0], b[0], c, 0, 0, 0);
  else if constexpr (std::same_as<A, double>) return __builtin_amdgcn_mfma_f64_16x16x4f64(a[0], b[0], c, 0, 0, 0);
  else return multiply_bytes<std::is_signed_v<A>, std::is_signed_v<B>>(a[0], b[0], c);
}

#else
template <class T>
concept has_matrix_core = sizeof(T) <= 2;

// RDNA 3 wants the same terms in both halves of the wavefront. RDNA 4 shares them out.
template <class Sum>
using rows_of_sums = matrix::spread<HEDDLE_DETAIL_RDNA == 3 ? 1 : 8, 2, 16>;
template <class T>
using terms_of = std::conditional_t<HEDDLE_DETAIL_RDNA == 3, matrix::replicated<16>, matrix::spread<8, 2, 16>>;

template <class A, class B, class Terms, class Sums>
__device__ Sums multiply_block(Terms a, Terms b, Sums c) {
#if HEDDLE_DETAIL_RDNA == 3
#define HEDDLE_DETAIL_WMMA(types) __builtin_amdgcn_wmma_##types##_w32
#else
#define HEDDLE_DETAIL_WMMA(types) __builtin_amdgcn_wmma_##types##_w32_gfx12
#endif
  if constexpr (matrix::binary16_element<A>) return HEDDLE_DETAIL_WMMA(f32_16x16x16_f16)(a, b, c);
  else if constexpr (matrix::brain16_element<A>) return HEDDLE_DETAIL_WMMA(f32_16x16x16_bf16)(a, b, c);
  else return HEDDLE_DETAIL_WMMA(i32_16x16x16_iu8)(std::is_signed_v<A>, a, std::is_signed_v<B>, b, c, false);
#undef HEDDLE_DETAIL_WMMA
}
#endif

template <class T>
struct matrix_core {
  using a_rows = matrix::spread<1, 16, 1>;
  using b_columns = a_rows;
  using terms = terms_of<T>;

  template <class Sums, class A, class B>
  __device__ __forceinline__ static void multiply(Sums& sums, const A& a, const B& b) {
    constexpr std::uint32_t held = Sums::rows::per_block, depth = A::columns::per_block;
    using operand = registers<word<T>, depth * sizeof(T) / sizeof(word<T>)>;
    matrix::for_each_block<A, B>([&](std::uint32_t i, std::uint32_t j, std::uint32_t k) {
      registers<typename Sums::value_type, held> column;
      HEDDLE_UNROLL
      for (std::uint32_t r = 0; r < held; ++r) column[r] = sums.values[i * held + r][j];
      column = multiply_block<T, typename B::value_type>(a.template packed<operand>(i, k * depth),
                                                         b.template packed<operand>(j, k * depth), column);
      HEDDLE_UNROLL
      for (std::uint32_t r = 0; r < held; ++r) sums.values[i * held + r][j] = column[r];
    });
  }
};

}  // namespace heddle::detail::hip::amd

template <>
struct heddle::detail::matrix::tiles_of<heddle::detail::hip::amd::backend> : plain_tiles<hip::amd::backend::width> {
  template <class Sum>
  using sum_rows = hip::amd::rows_of_sums<Sum>;
  template <class Sum>
  using sum_columns = spread<1, 16, 1>;
  template <class T>
  using unit = std::conditional_t<hip::amd::has_matrix_core<T>, hip::amd::matrix_core<T>,
                                  plain_unit<T, sum_rows<T>, sum_columns<T>>>;
};
#endif

#undef HEDDLE_DETAIL_CDNA
#undef HEDDLE_DETAIL_RDNA
