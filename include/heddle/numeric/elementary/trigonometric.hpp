// sin, cos and atan2.
//
// An angle of any size is reduced as Payne and Hanek do: it is multiplied by those digits of 2/π that decide the
// product modulo 4. A shorter path for small angles would be a branch.
#pragma once

#include <heddle/numeric/elementary/support.hpp>
#include <utility>

namespace heddle::detail::elementary {

template <class T>
inline constexpr T half_pi = static_cast<T>(0x1.921fb54442d18p0);
template <class T>
inline constexpr T half_pi_low = by_type<T>(-0x1.777a5cp-25f, 0x1.1a62633145c07p-54);

/// Thirteen hexadecimal digits of 2/π, from the one after the first `skipped`, as they count in 16^`shift` × 2/π.
consteval double two_over_pi(int skipped, int shift) {
  const char* const digits =
      "a2f9836e4e441529fc2757d1f534ddc0db6295993c439041fe5163abdebbc561b7246e3a424dd2e006492eea09d1921cfe1d"
      "eb1cb129a73ee88235f52ebb4484e99c7026b45f7e413991d639835339f49c845f8bbdf9283b1ff897ffde05980fef2f118b"
      "5a0a6d1f6d367ecf27cb09b74f463f669e5fea2d7527bac7ebe5f17b3d0739f78a5292ea6bfb5fb11f8d5d085603";
  double part = 0;
  for (int i = skipped + 12; i >= skipped; --i) part = (part + (digits[i] - (digits[i] > '9' ? 'a' - 10 : '0'))) / 16;
  for (int i = shift; i < skipped; ++i) part /= 16;
  return part;
}

/// An angle as a number of quarter turns, which is in the low bits, and a rest of at most about π/4.
template <class T>
struct reduced_angle {
  word<T> quarters;
  T rest;
};

/// A float from 2^(25 + 20i) on is a multiple of 4 × 16^(5i), so the first 5i digits add only whole turns.
template <int... I>
HEDDLE_DETAIL_FN reduced_angle<float> reduce_float(double x, std::integer_sequence<int, I...>) {
  double high = two_over_pi(0, 0), low = two_over_pi(13, 0);
  const auto skip_from = [&](double least, double later_high, double later_low) HEDDLE_DETAIL_FLATTEN {
    high = select(x >= least, later_high, high);
    low = select(x >= least, later_low, low);
  };
  (skip_from(from_word<double>(std::uint64_t{1023 + 25 + 20 * I} << 52), two_over_pi(5 * I, 0),
             two_over_pi(5 * I + 13, 0)),
   ...);
  const double quarters = fused(x, high, rounder<double>);
  const double rest = fused(x, low, fused(x, high, rounder<double> - quarters));
  return {static_cast<std::uint32_t>(to_word(quarters)), static_cast<float>(rest * half_pi<double>)};
}
HEDDLE_DETAIL_FN reduced_angle<float> reduce_angle(float x) {
  return reduce_float(x, std::integer_sequence<int, 1, 2, 3, 4, 5>{});
}

/// A double in a table. clang vectorises the look-up only if its type shows that no store of the loop reaches it.
enum class table_entry : std::uint64_t {};

/// Likewise a double from 2^(54 + 32i) on needs 52 digits after the first 8i. It is scaled down by 16^(8i) as they are
/// scaled up, or the last would underflow.
template <int Part, int... I>
HEDDLE_DETAIL_FN double two_over_pi_part(std::uint64_t row) {
  static constexpr table_entry rows[]{__builtin_bit_cast(table_entry, two_over_pi(8 * I + 13 * Part, 8 * I))...};
  const table_entry entry = rows[row];
  return __builtin_bit_cast(double, entry);
}

template <int... I>
HEDDLE_DETAIL_FN reduced_angle<double> reduce_double(double x, std::integer_sequence<int, I...>) {
  const std::uint64_t row = ((to_word(select(x > 0x1p54, x, 0x1p54)) >> 52) - (1023 + 54)) / 32;
  const double scaled = x * from_word<double>((1023 - 32 * row) << 52);
  auto first = exact_product(scaled, two_over_pi_part<0, I...>(row));
  auto second = exact_product(scaled, two_over_pi_part<1, I...>(row));
  auto third = exact_product(scaled, two_over_pi_part<2, I...>(row));

  auto middle = exact_sum(first.low, second.high);
  auto large = exact_sum(fused(__builtin_rint(first.high / 4), -4., first.high), middle.high);
  const double quarters = large.high + rounder<double>;
  double high = large.high - (quarters - rounder<double>),
         low = fused(scaled, two_over_pi_part<3, I...>(row), third.low);
  const auto add = [&](double term) HEDDLE_DETAIL_FLATTEN {
    auto sum = exact_sum(high, term);
    high = sum.high;
    low += sum.low;
  };
  add(large.low), add(middle.low), add(second.low), add(third.high);
  const double rest = fused(high, half_pi<double>, fused(high, half_pi_low<double>, low * half_pi<double>));
  return {to_word(quarters), select(x < 0.75, x, rest)};
}
HEDDLE_DETAIL_FN reduced_angle<double> reduce_angle(double x) {
  return reduce_double(x, std::make_integer_sequence<int, 31>{});
}

/// (sin(r) / r - 1) / z in z = r² up to 0.64 or 0.617. Its share of the sine is right to 2^-27 and 2^-58.
HEDDLE_DETAIL_FN float sin_series(float z) { return polynomial(z, -0x1.555544p-3f, 0x1.1106a4p-7f, -0x1.990e14p-13f); }
HEDDLE_DETAIL_FN double sin_series(double z) {
  return polynomial(z, -0x1.5555555555549p-3, 0x1.111111110f873p-7, -0x1.a01a019c10b4ep-13, 0x1.71de3576ed2adp-19,
                    -0x1.ae5e659c0eadfp-26, 0x1.5d92d32e54f35p-33);
}

/// cos(r) likewise, right to 2^-33 and 2^-64.
HEDDLE_DETAIL_FN float cos_series(float z) {
  return polynomial(z, 1.f, -0.5f, 0x1.55554ap-5f, -0x1.6c0bc2p-10f, 0x1.99c7ap-16f);
}
HEDDLE_DETAIL_FN double cos_series(double z) {
  return polynomial(z, 1., -0.5, 0x1.555555555554cp-5, -0x1.6c16c16c1517ep-10, 0x1.a01a019cb1c33p-16,
                    -0x1.27e4f809ea01bp-22, 0x1.1ee9ebdcf0679p-29, -0x1.8fae924edabe8p-37);
}

template <class T>
HEDDLE_DETAIL_FN T sincos(T x, T* cosine) {
  auto [quarters, r] = reduce_angle(magnitude(x));
  const T z = r * r;
  const word<T> sine_of_rest = to_word(fused(sin_series(z), r * z, r)), cosine_of_rest = to_word(cos_series(z));
  const word<T> swap = (sine_of_rest ^ cosine_of_rest) & -(quarters & 1);
  constexpr int to_sign = 8 * sizeof(T) - 2;
  *cosine = times_sign(from_word<T>(cosine_of_rest ^ swap), from_word<T>((quarters + 1) << to_sign));
  return times_sign(from_word<T>(sine_of_rest ^ swap), from_word<T>((quarters << to_sign) ^ to_word(x)));
}

template <class T>
HEDDLE_DETAIL_FN T sin(T x) {
  T unused;
  return sincos(x, &unused);
}

template <class T>
HEDDLE_DETAIL_FN T cos(T x) {
  T cosine;
  sincos(x, &cosine);
  return cosine;
}

/// (atan(t) / t - 1) / z in z = t² up to 1. Its share of atan(t) / t is right to 2^-26 and 2^-57.
HEDDLE_DETAIL_FN float atan_series(float z) {
  return polynomial(z, -0x1.5554e6p-2f, 0x1.997adap-3f, -0x1.231b56p-3f, 0x1.b56868p-4f, -0x1.367f5cp-4f,
                    0x1.64c8acp-5f, -0x1.0fa86p-6f, 0x1.85de18p-9f);
}
HEDDLE_DETAIL_FN double atan_series(double z) {
  return polynomial(z, -0x1.555555555552ap-2, 0x1.9999999995ae3p-3, -0x1.24924923922c8p-3, 0x1.c71c718425a8bp-4,
                    -0x1.745d11fb1bf44p-4, 0x1.3b136a1710613p-4, -0x1.110e6d93d770dp-4, 0x1.e1bcf7d7caeep-5,
                    -0x1.ae644e1f0e976p-5, 0x1.82eeb2f629c65p-5, -0x1.59d7fde8efcbp-5, 0x1.2c983675f43a1p-5,
                    -0x1.eb499165e30edp-6, 0x1.69d90529281ddp-6, -0x1.ca98b2159e21ap-7, 0x1.dc0621758302cp-8,
                    -0x1.7ea83be8b32f3p-9, 0x1.ba3f793b668aep-11, -0x1.44a661e29c21cp-13, 0x1.c4a72eea62fa4p-17);
}

template <class T>
HEDDLE_DETAIL_FN T atan2(T y, T x) {
  const T across = magnitude(x), up = magnitude(y);
  const bool is_steep = up > across;
  const T ratio = select(is_steep, across, up) / select(is_steep, up, across);
  const T t = select(up == across, select(up == 0, T{0}, T{1}), ratio), z = t * t;
  // The nearest axis is 0, 1 or 2 quarter turns round, and the angle lies before or after it.
  const T side = times_sign(T{1}, x), quarters = select(is_steep, T{1}, 1 - side);
  const T from_axis = times_sign(fused(atan_series(z), t * z, t), select(is_steep, -side, side));
  return times_sign(fused(quarters, half_pi<T>, fused(quarters, half_pi_low<T>, from_axis)), y);
}

}  // namespace heddle::detail::elementary
