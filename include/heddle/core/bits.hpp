// Bit functions for every integer type. A signed value counts as its two's complement, at its own width.
#pragma once

#include <cstdint>
#include <heddle/core/bits_fallback.hpp>
#include <heddle/core/number.hpp>
#include <type_traits>

namespace heddle {
namespace detail {

template <class T>
concept bit_pattern = integer<T> && !std::same_as<T, bool> && sizeof(T) <= 8;

/// The machine word that holds a T, and how many of its high bits are to spare.
template <class T>
using word_for = std::conditional_t<(sizeof(T) > 4), std::uint64_t, std::uint32_t>;
template <class T>
inline constexpr int spare_bits = fallback::bits_in<word_for<T>> - fallback::bits_in<T>;

template <class T>
HEDDLE_DETAIL_FN constexpr word_for<T> zero_extend(T x) {
  return static_cast<std::make_unsigned_t<T>>(x);
}

}  // namespace detail

/// The number of set bits.
template <detail::bit_pattern T>
HEDDLE_DETAIL_FN constexpr int popcount(T x) {
  const auto word = detail::zero_extend(x);
  if (std::is_constant_evaluated()) return detail::fallback::popcount(word);
  if constexpr (sizeof(T) > 4) return __builtin_popcountll(word);
  else return __builtin_popcount(word);
}

/// The bits in the opposite order.
template <detail::bit_pattern T>
HEDDLE_DETAIL_FN constexpr T bit_reverse(T x) {
#ifdef HEDDLE_DETAIL_REVERSE32
  if (!std::is_constant_evaluated()) {
    if constexpr (sizeof(T) > 4) return static_cast<T>(HEDDLE_DETAIL_REVERSE64(detail::zero_extend(x)));
    else return static_cast<T>(HEDDLE_DETAIL_REVERSE32(detail::zero_extend(x)) >> detail::spare_bits<T>);
  }
#endif
  return static_cast<T>(detail::fallback::bit_reverse(static_cast<std::make_unsigned_t<T>>(x)));
}

/// The number of zeros above the highest set bit; the type's width for 0.
template <detail::bit_pattern T>
HEDDLE_DETAIL_FN constexpr int countl_zero(T x) {
  const auto word = detail::zero_extend(x);
  if (std::is_constant_evaluated()) return detail::fallback::countl_zero(word) - detail::spare_bits<T>;
  if constexpr (sizeof(T) > 4) return word == 0 ? 64 : __builtin_clzll(word);
  else return (word == 0 ? 32 : __builtin_clz(word)) - detail::spare_bits<T>;
}

/// The number of zeros below the lowest set bit; the type's width for 0.
template <detail::bit_pattern T>
HEDDLE_DETAIL_FN constexpr int countr_zero(T x) {
#if defined(HEDDLE_DETAIL_NVCC) && defined(HEDDLE_DETAIL_DEVICE_PASS)
  return heddle::countl_zero(heddle::bit_reverse(x));  // NVIDIA has these two instructions, and no third
#else
  const auto word = detail::zero_extend(x);
  if (word == 0) return detail::fallback::bits_in<T>;
  if constexpr (sizeof(T) > 4) return __builtin_ctzll(word);
  else return __builtin_ctz(word);
#endif
}

/// SYCL's names for those two. They give a T.
template <detail::bit_pattern T>
HEDDLE_DETAIL_FN constexpr T clz(T x) {
  return static_cast<T>(heddle::countl_zero(x));
}
template <detail::bit_pattern T>
HEDDLE_DETAIL_FN constexpr T ctz(T x) {
  return static_cast<T>(heddle::countr_zero(x));
}

/// The position of the lowest set bit, counted from 1; 0 for 0.
template <detail::bit_pattern T>
HEDDLE_DETAIL_FN constexpr int ffs(T x) {
  const auto word = detail::zero_extend(x);
  if (std::is_constant_evaluated()) return word == 0 ? 0 : detail::fallback::countr_zero(word) + 1;
  if constexpr (sizeof(T) > 4) return __builtin_ffsll(static_cast<long long>(word));
  else return __builtin_ffs(static_cast<int>(word));
}

}  // namespace heddle
