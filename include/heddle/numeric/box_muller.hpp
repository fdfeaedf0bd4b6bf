// Random words to normal deviates, with the same bits on every device.
//
// Devices differ in their libraries, in how they round a quotient or a root, and in which products they fuse with a
// sum. So only operations that all round alike appear here: conversions, products, sums, and an explicit
// `fma` wherever a product meets a sum.
#pragma once

#include <cmath>
#include <cstdint>
#include <heddle/core/concepts.hpp>
#include <heddle/numeric/vec.hpp>
#include <limits>

namespace heddle::detail {

template <float_or_double T>
class box_muller {
  static constexpr bool is_double = sizeof(T) == 8;

public:
  using word = std::conditional_t<is_double, std::uint64_t, std::uint32_t>;

  /// sqrt(-2 ln u) (cos 2πv, sin 2πv), where u is `radial | 1` rounded to T and v is `angular`, both as fractions.
  HEDDLE_DETAIL_FN static vec<T, 2> transform(word radial, word angular) {
    const T radius = root(-2 * logarithm(static_cast<T>(radial | 1) * per_word));
    const vec<T, 2> direction = on_circle(angular);
    // Not plain products, which could be fused with a sum of the caller's.
    return {std::fma(radius, direction.x(), T{0}), std::fma(radius, direction.y(), T{0})};
  }

private:
  using signed_word = std::make_signed_t<word>;
  static constexpr int word_bits = 8 * sizeof(word);
  static constexpr int fraction_bits = std::numeric_limits<T>::digits - 1;
  static constexpr T per_word = is_double ? 0x1p-64 : 0x1p-32;

  /// Taylor series in x²: of atanh(x) / x, sin(x) / x and cos(x).
  enum class series { atanh, sin, cos };

  HEDDLE_DETAIL_FN static constexpr double coefficient(series of, int k) {
    if (of == series::atanh) return 1.0 / (2 * k + 1);
    double factorial = 1;
    for (int n = of == series::sin ? 2 * k + 1 : 2 * k; n > 1; --n) factorial *= n;
    return (k % 2 == 0 ? 1 : -1) / factorial;
  }

  template <series Of, int K = 0>
  HEDDLE_DETAIL_FN static T sum(T square) {
    constexpr T c = static_cast<T>(coefficient(Of, K));
    if constexpr (K == (is_double ? 9 : 4)) return c;
    else return std::fma(sum<Of, K + 1>(square), square, c);
  }

  /// Each step doubles the correct bits of a first guess that has five.
  static constexpr int newton_steps = is_double ? 4 : 3;

  /// With x = m 2^e and m in [√½, √2), ln x = e ln 2 + 2 atanh((m - 1) / (m + 1)).
  HEDDLE_DETAIL_FN static T logarithm(T x) {
    const auto bits = __builtin_bit_cast(signed_word, x);
    const signed_word e = (bits - __builtin_bit_cast(signed_word, static_cast<T>(0.7071067811865476))) >> fraction_bits;
    const T m = __builtin_bit_cast(T, bits - (e << fraction_bits));

    T inverse = std::fma(m, static_cast<T>(-0.239), static_cast<T>(0.746));  // of m + 1
    HEDDLE_UNROLL
    for (int step = 0; step < newton_steps; ++step)
      inverse = std::fma(inverse, std::fma(-(m + 1), inverse, T{1}), inverse);

    const T s = (m - 1) * inverse;
    return std::fma(static_cast<T>(static_cast<int>(e)), static_cast<T>(0.6931471805599453),
                    2 * s * sum<series::atanh>(s * s));
  }

  /// Halving the exponent's bits gives a first guess at 1 / sqrt(x).
  HEDDLE_DETAIL_FN static T root(T x) {
    constexpr auto guess = static_cast<word>(is_double ? 0x5fe6'eb50'c7b5'37a9 : 0x5f37'5a86);
    T inverse = __builtin_bit_cast(T, guess - (__builtin_bit_cast(word, x) >> 1));
    HEDDLE_UNROLL
    for (int step = 0; step < newton_steps; ++step) {
      inverse = std::fma(T{0.5} * inverse, std::fma(-x * inverse, inverse, T{1}), inverse);
    }
    return x * inverse;
  }

  /// The top two bits, rounded, count quarter turns, and the rest is an angle within ±π/4.
  HEDDLE_DETAIL_FN static vec<T, 2> on_circle(word turn) {
    const word quarters = (turn + (word{1} << (word_bits - 3))) >> (word_bits - 2);
    const T x = static_cast<T>(static_cast<signed_word>(turn << 2)) * (static_cast<T>(1.5707963267948966) * per_word);
    const T cosine = sum<series::cos>(x * x), sine = x * sum<series::sin>(x * x);
    const T sign = (quarters & 2) != 0 ? -1 : 1;
    const bool odd = (quarters & 1) != 0;
    return {sign * (odd ? -sine : cosine), sign * (odd ? cosine : sine)};
  }
};

}  // namespace heddle::detail
