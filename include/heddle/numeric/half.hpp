// 16-bit floating-point numbers, with the same bits on every back end.
#pragma once

#include <concepts>
#include <heddle/core/number.hpp>
#include <heddle/numeric/float16_formats.hpp>
#include <limits>

namespace heddle {
namespace detail {

/// All that `half` and `bfloat16` have. Comparisons, and arithmetic with a float or a double, are the language's own,
/// by way of the conversion to float.
template <class Self, class Format>
class float16 {
  template <class T>
  static constexpr bool keeps_type = std::same_as<T, Self> || std::integral<T>;

public:
  /// Like a float it starts uninitialised, and `{}` is zero.
  float16() = default;

  /// Rounds once, to nearest even.
  template <class T>
    requires std::is_arithmetic_v<T>
  HEDDLE_DETAIL_FN constexpr float16(T x)
      : bits_{Format::round(std::integral<T> && Format::digits == 11 ? static_cast<float>(x) : round_to_odd(x))} {}

  template <class Other, class OtherFormat>
  HEDDLE_DETAIL_FN constexpr explicit float16(const float16<Other, OtherFormat>& x) : bits_{Format::round(x)} {}

  /// Exact.
  HEDDLE_DETAIL_FN constexpr operator float() const { return Format::widen(bits_); }

  HEDDLE_DETAIL_FN constexpr Self operator+() const { return from_bits(bits_); }
  HEDDLE_DETAIL_FN constexpr Self operator-() const { return from_bits(bits_ ^ 0x8000); }

  // A float has over twice the digits, so rounding its result again gives what one rounding would.
#define HEDDLE_DETAIL_ARITHMETIC(op)                                                                         \
  template <class A, class B>                                                                                \
    requires(keeps_type<A> && keeps_type<B> && (std::same_as<A, Self> || std::same_as<B, Self>))             \
  HEDDLE_DETAIL_FN friend constexpr Self operator op(A a, B b) {                                             \
    const Self x{a}, y{b};                                                                                   \
    if constexpr (has_float16_instruction<Format, #op[0]>) {                                                 \
      if (!std::is_constant_evaluated()) return from_bits(native_float16<Format, #op[0]>(x.bits_, y.bits_)); \
    }                                                                                                        \
    return Self{static_cast<float>(x) op static_cast<float>(y)};                                             \
  }                                                                                                          \
  template <std::convertible_to<float> B>                                                                    \
  HEDDLE_DETAIL_FN constexpr Self& operator op## = (B b) {                                                   \
    return self() = Self{self() op b};                                                                       \
  }
  HEDDLE_DETAIL_ARITHMETIC(+)
  HEDDLE_DETAIL_ARITHMETIC(-)
  HEDDLE_DETAIL_ARITHMETIC(*)
  HEDDLE_DETAIL_ARITHMETIC(/)
#undef HEDDLE_DETAIL_ARITHMETIC

  HEDDLE_DETAIL_FN constexpr Self& operator++() { return *this += 1; }
  HEDDLE_DETAIL_FN constexpr Self& operator--() { return *this -= 1; }
  HEDDLE_DETAIL_FN constexpr Self operator++(int) {
    const Self old = self();
    return ++*this, old;
  }
  HEDDLE_DETAIL_FN constexpr Self operator--(int) {
    const Self old = self();
    return --*this, old;
  }

private:
  template <class, class>
  friend struct float16_limits;

  HEDDLE_DETAIL_FN constexpr Self& self() { return static_cast<Self&>(*this); }
  HEDDLE_DETAIL_FN static constexpr Self from_bits(std::uint32_t bits) {
    Self x{};
    x.bits_ = static_cast<std::uint16_t>(bits);
    return x;
  }

  std::uint16_t bits_;
};

template <class T, class Format>
struct float16_limits : std::numeric_limits<float> {
  static constexpr bool is_iec559 = std::same_as<Format, binary16>;
  static constexpr int digits = Format::digits;
  static constexpr int digits10 = is_iec559 ? 3 : 2;
  static constexpr int max_digits10 = is_iec559 ? 5 : 4;
  static constexpr int min_exponent = is_iec559 ? -13 : -125;
  static constexpr int min_exponent10 = is_iec559 ? -4 : -37;
  static constexpr int max_exponent = is_iec559 ? 16 : 128;
  static constexpr int max_exponent10 = is_iec559 ? 4 : 38;

  HEDDLE_DETAIL_FN static constexpr T min() noexcept { return T::from_bits(exponent_unit); }
  HEDDLE_DETAIL_FN static constexpr T max() noexcept { return T::from_bits(exponent_mask - 1); }
  HEDDLE_DETAIL_FN static constexpr T lowest() noexcept { return -max(); }
  HEDDLE_DETAIL_FN static constexpr T epsilon() noexcept {
    return T::from_bits((max_exponent - digits) * exponent_unit);
  }
  HEDDLE_DETAIL_FN static constexpr T round_error() noexcept {
    return T::from_bits((max_exponent - 2) * exponent_unit);
  }
  HEDDLE_DETAIL_FN static constexpr T infinity() noexcept { return T::from_bits(exponent_mask); }
  HEDDLE_DETAIL_FN static constexpr T denorm_min() noexcept { return T::from_bits(1); }
  // NOLINTBEGIN(readability-identifier-naming): the standard's names
  HEDDLE_DETAIL_FN static constexpr T quiet_NaN() noexcept { return T::from_bits(float16_nan); }
  HEDDLE_DETAIL_FN static constexpr T signaling_NaN() noexcept {
    return T::from_bits(exponent_mask | exponent_unit / 4);
  }
  // NOLINTEND(readability-identifier-naming)

private:
  static constexpr std::uint32_t exponent_unit = 1 << (digits - 1), exponent_mask = 0x8000 - exponent_unit;
};

}  // namespace detail

/// IEEE 754's binary16, laid out as CUDA's `__half` and `sycl::half`: 11 significant bits, and at most 65504.
///
/// It converts to float and from any number. With another half or an integer, `+ - * /` give a correctly rounded half
/// and are never fused; the integer becomes a half first. With a float or a double they give that type.
class half : public detail::float16<half, detail::binary16> {
public:
  using float16::float16;
};

/// The upper half of a float, laid out as CUDA's `__nv_bfloat16`: 8 significant bits, and a float's range. It behaves
/// as `half` does. The two convert to each other explicitly, and arithmetic between them gives a float.
class bfloat16 : public detail::float16<bfloat16, detail::brain16> {
public:
  using float16::float16;
};

namespace detail {

template <>
inline constexpr bool is_extended_float<half> = true;
template <>
inline constexpr bool is_extended_float<bfloat16> = true;

template <class T>
concept half_or_bfloat16 = std::same_as<std::remove_cv_t<T>, half> || std::same_as<std::remove_cv_t<T>, bfloat16>;

template <half_or_bfloat16 T>
using float16_format = std::conditional_t<std::same_as<std::remove_cv_t<T>, half>, binary16, brain16>;

template <class T, char Op>
concept has_packed_instruction = half_or_bfloat16<T> && has_float16_instruction<float16_format<T>, Op, 2>;

/// `a[i] = a[i] Op b[i]`, two at a time.
template <char Op, has_packed_instruction<Op> T, std::size_t N>
HEDDLE_DETAIL_FN void apply_in_pairs(T (&a)[N], const T (&b)[N]) {
  HEDDLE_UNROLL
  for (std::size_t i = 0; i < N; i += 2) {
    std::uint32_t x, y;
    __builtin_memcpy(&x, a + i, sizeof x);
    __builtin_memcpy(&y, b + i, sizeof y);
    x = native_float16<float16_format<T>, Op>(x, y);
    __builtin_memcpy(static_cast<void*>(a + i), &x, sizeof x);
  }
}

}  // namespace detail
}  // namespace heddle

template <>
struct std::numeric_limits<heddle::half> : heddle::detail::float16_limits<heddle::half, heddle::detail::binary16> {};
template <>
struct std::numeric_limits<heddle::bfloat16>
    : heddle::detail::float16_limits<heddle::bfloat16, heddle::detail::brain16> {};
