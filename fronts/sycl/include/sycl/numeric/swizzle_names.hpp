// The members by which a vec, or a swizzle of one, names its elements. The class has `N` elements, `operator[]` and
// `swizzle<I...>()`.
#pragma once

// clang-format off
#define HEDDLE_DETAIL_SYCL_ELEMENT(name, i, ...)                                                 \
  constexpr auto& name() requires(i < N __VA_ARGS__) { return (*this)[i]; }                      \
  constexpr auto& name() const requires(i < N __VA_ARGS__) { return (*this)[i]; }

/// Element I of the half is element `index` of the whole. As SYCL has it, three elements count as four.
#define HEDDLE_DETAIL_SYCL_HALF(name, index, ...)                                                \
  constexpr auto name() __VA_ARGS__ requires(N > 1) {                                            \
    return [this]<int... I>(std::integer_sequence<int, I...>) {                                  \
      return this->template swizzle<((index) < N ? (index) : 0)...>();                           \
    }(std::make_integer_sequence<int, (N + 1) / 2>{});                                           \
  }
#define HEDDLE_DETAIL_SYCL_HALVES(...)                                                           \
  HEDDLE_DETAIL_SYCL_HALF(lo, I, __VA_ARGS__) HEDDLE_DETAIL_SYCL_HALF(hi, I + (N + 1) / 2, __VA_ARGS__) \
  HEDDLE_DETAIL_SYCL_HALF(even, 2 * I, __VA_ARGS__) HEDDLE_DETAIL_SYCL_HALF(odd, 2 * I + 1, __VA_ARGS__)

#ifdef SYCL_SIMPLE_SWIZZLES
// Every word of two to four of the letters p, q, r and s. A macro cannot call itself, so each length has its own.
#define HEDDLE_DETAIL_SYCL_WORD(name, ...)                                                       \
  constexpr auto name() { return this->template swizzle<__VA_ARGS__>(); }                        \
  constexpr auto name() const { return this->template swizzle<__VA_ARGS__>(); }
#define HEDDLE_DETAIL_SYCL_WORDS3(w, p, q, r, s, ...) HEDDLE_DETAIL_SYCL_WORD(w, __VA_ARGS__)    \
  HEDDLE_DETAIL_SYCL_WORD(w##p, __VA_ARGS__, 0) HEDDLE_DETAIL_SYCL_WORD(w##q, __VA_ARGS__, 1)    \
  HEDDLE_DETAIL_SYCL_WORD(w##r, __VA_ARGS__, 2) HEDDLE_DETAIL_SYCL_WORD(w##s, __VA_ARGS__, 3)
#define HEDDLE_DETAIL_SYCL_WORDS2(w, p, q, r, s, i, j) HEDDLE_DETAIL_SYCL_WORD(w, i, j)          \
  HEDDLE_DETAIL_SYCL_WORDS3(w##p, p, q, r, s, i, j, 0) HEDDLE_DETAIL_SYCL_WORDS3(w##q, p, q, r, s, i, j, 1) \
  HEDDLE_DETAIL_SYCL_WORDS3(w##r, p, q, r, s, i, j, 2) HEDDLE_DETAIL_SYCL_WORDS3(w##s, p, q, r, s, i, j, 3)
#define HEDDLE_DETAIL_SYCL_WORDS1(w, p, q, r, s, i)                                              \
  HEDDLE_DETAIL_SYCL_WORDS2(w##p, p, q, r, s, i, 0) HEDDLE_DETAIL_SYCL_WORDS2(w##q, p, q, r, s, i, 1) \
  HEDDLE_DETAIL_SYCL_WORDS2(w##r, p, q, r, s, i, 2) HEDDLE_DETAIL_SYCL_WORDS2(w##s, p, q, r, s, i, 3)
#define HEDDLE_DETAIL_SYCL_WORDS(p, q, r, s)                                                     \
  HEDDLE_DETAIL_SYCL_WORDS1(p, p, q, r, s, 0) HEDDLE_DETAIL_SYCL_WORDS1(q, p, q, r, s, 1)        \
  HEDDLE_DETAIL_SYCL_WORDS1(r, p, q, r, s, 2) HEDDLE_DETAIL_SYCL_WORDS1(s, p, q, r, s, 3)
#else
#define HEDDLE_DETAIL_SYCL_WORDS(p, q, r, s)
#endif

#define HEDDLE_DETAIL_SYCL_SWIZZLE_NAMES                                                         \
  HEDDLE_DETAIL_SYCL_ELEMENT(x, 0, && N <= 4) HEDDLE_DETAIL_SYCL_ELEMENT(y, 1, && N <= 4)        \
  HEDDLE_DETAIL_SYCL_ELEMENT(z, 2, && N <= 4) HEDDLE_DETAIL_SYCL_ELEMENT(w, 3, && N <= 4)        \
  HEDDLE_DETAIL_SYCL_ELEMENT(r, 0, && N == 4) HEDDLE_DETAIL_SYCL_ELEMENT(g, 1, && N == 4)        \
  HEDDLE_DETAIL_SYCL_ELEMENT(b, 2, && N == 4) HEDDLE_DETAIL_SYCL_ELEMENT(a, 3, && N == 4)        \
  HEDDLE_DETAIL_SYCL_ELEMENT(s0, 0, ) HEDDLE_DETAIL_SYCL_ELEMENT(s1, 1, ) HEDDLE_DETAIL_SYCL_ELEMENT(s2, 2, )    \
  HEDDLE_DETAIL_SYCL_ELEMENT(s3, 3, ) HEDDLE_DETAIL_SYCL_ELEMENT(s4, 4, ) HEDDLE_DETAIL_SYCL_ELEMENT(s5, 5, )    \
  HEDDLE_DETAIL_SYCL_ELEMENT(s6, 6, ) HEDDLE_DETAIL_SYCL_ELEMENT(s7, 7, ) HEDDLE_DETAIL_SYCL_ELEMENT(s8, 8, )    \
  HEDDLE_DETAIL_SYCL_ELEMENT(s9, 9, ) HEDDLE_DETAIL_SYCL_ELEMENT(sA, 10, ) HEDDLE_DETAIL_SYCL_ELEMENT(sB, 11, )  \
  HEDDLE_DETAIL_SYCL_ELEMENT(sC, 12, ) HEDDLE_DETAIL_SYCL_ELEMENT(sD, 13, ) HEDDLE_DETAIL_SYCL_ELEMENT(sE, 14, ) \
  HEDDLE_DETAIL_SYCL_ELEMENT(sF, 15, )                                                           \
  HEDDLE_DETAIL_SYCL_HALVES() HEDDLE_DETAIL_SYCL_HALVES(const)                                   \
  HEDDLE_DETAIL_SYCL_WORDS(x, y, z, w) HEDDLE_DETAIL_SYCL_WORDS(r, g, b, a)
// clang-format on
