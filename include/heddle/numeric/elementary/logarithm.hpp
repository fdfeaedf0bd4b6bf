// log, log2 and pow. With x = 2^n (1 + f) and s = f / (2 + f), log(1 + f) is 2s + 2s³/3 + 2s⁵/5 + ...
#pragma once

#include <heddle/numeric/elementary/exponential.hpp>

namespace heddle::detail::elementary {

/// That series from its third term on, over s⁵, in z = s² up to 0.0295. Its share of the sum is right to 2^-36 and
/// 2^-66, which is what `pow` needs.
HEDDLE_DETAIL_FN float log_series(float z) { return polynomial(z, 0x1.999ap-2f, 0x1.245286p-2f, 0x1.dfa046p-3f); }
HEDDLE_DETAIL_FN double log_series(double z) {
  return polynomial(z, 0x1.9999999999b3p-2, 0x1.2492492457ddbp-2, 0x1.c71c722d5c9eap-3, 0x1.745ce9e62e254p-3,
                    0x1.3b1eeba206234p-3, 0x1.0f7ff0e365febp-3, 0x1.0e427cc8dbeffp-3);
}

/// A positive, finite number as 2^n (1 + f), with 1 + f between the roots of 1/2 and 2.
template <class T>
struct factored {
  T n, f;

  HEDDLE_DETAIL_FN static factored of(T x) {
    const word<T> root_half = to_word(static_cast<T>(0x1.6a09e667f3bcdp-1));
    const bool is_subnormal = x < std::numeric_limits<T>::min();
    const word<T> bits = to_word(x * select(is_subnormal, integers_from<T>, T{1})) + (to_word(T{1}) - root_half);
    constexpr T offset = integers_from<T> + exponent_bias<T>;
    return {from_word<T>(to_word(integers_from<T>) | bits >> fraction_bits<T>) -
                select(is_subnormal, offset + fraction_bits<T>, offset),
            from_word<T>(bits % (word<T>{1} << fraction_bits<T>)+root_half) - 1};
  }

  /// log(1 + f) - f.
  HEDDLE_DETAIL_FN T log_remainder() const {
    const T s = f / (2 + f), z = s * s, half_square = f * f / 2;
    return fused(s, fused(fused(log_series(z), z, T{2} / 3), z, half_square), -half_square);
  }
};

/// `usual`, or else any logarithm of an `x` that is not positive and finite.
template <class T>
HEDDLE_DETAIL_FN T with_log_limits(T x, T usual) {
  return select(x > 0, select(x < infinity<T>, usual, x), select(x == 0, -infinity<T>, not_a_number<T>));
}

template <class T>
HEDDLE_DETAIL_FN T log(T x) {
  auto parts = factored<T>::of(x);
  return with_log_limits(x, fused(parts.n, ln2_high<T>, parts.f + fused(parts.n, ln2_low<T>, parts.log_remainder())));
}

template <class T>
HEDDLE_DETAIL_FN T log2(T x) {
  constexpr T log2_e_low = by_type<T>(0x1.4ae0cp-26f, 0x1.777d0ffda0d24p-56);
  auto parts = factored<T>::of(x);
  const T small = fused(parts.log_remainder(), log2_e<T>, parts.f * log2_e_low);
  return with_log_limits(x, parts.n + fused(parts.f, log2_e<T>, small));
}

/// log(x) with ten more bits, for a positive, finite `x`.
template <class T>
HEDDLE_DETAIL_FN double_word<T> precise_log(T x) {
  auto [n, f] = factored<T>::of(x);
  auto divisor = exact_ordered_sum(T{2}, f);
  const T inverse = 1 / divisor.high, s = f * inverse;
  const T s_low = fused(-s, divisor.low, fused(-s, divisor.high, f)) * inverse;

  auto z = exact_product(s, s);
  auto cube = exact_product(z.high, s);
  constexpr T two_thirds_low = by_type<T>(-0x1.555556p-26f, 0x1.5555555555555p-55);
  auto factor = exact_ordered_sum(T{2} / 3, fused(log_series(z.high), z.high, two_thirds_low));
  auto rest = exact_product(cube.high, factor.high);
  T low = fused(fused(z.low, s, cube.low), factor.high, fused(cube.high, factor.low, rest.low));
  low = fused(2 * s_low, polynomial(z.high, T{1}, T{1}, T{1}), low);  // the series' slope is 2 / (1 - z)

  auto first = exact_ordered_sum(n * ln2_high<T>, 2 * s);
  auto all = exact_ordered_sum(first.high, rest.high);
  return {all.high, fused(n, ln2_low<T>, low + (first.low + all.low))};
}

/// e^(high + low), so nearly rounded once that a power such as 10² comes out exact.
template <class T>
HEDDLE_DETAIL_FN T precise_exp(T high, T low) {
  auto e = power<T>::of(high);
  auto r = exact_sum(fused(e.whole(), -ln2_high<T>, high), fused(e.whole(), -ln2_low<T>, low));
  auto linear = exact_ordered_sum(T{1}, r.high);
  return e.scaled(linear.high + fused(exp_series(r.high), r.high * r.high, fused(r.low, linear.high, linear.low)));
}

/// For `y` of any size, infinity included, that is not negative.
template <class T>
HEDDLE_DETAIL_FN bool is_whole(T y) {
  y = at_most(y, integers_from<T>);
  return (y + integers_from<T>)-integers_from<T> == y;
}

template <class T>
HEDDLE_DETAIL_FN T pow(T x, T y) {
  const T base = magnitude(x);
  auto logarithm = precise_log(base);
  // Any finite exponent this large already overflows or underflows, unless the base is 1.
  const T exponent = within(y, by_type<T>(0x1p40f, 0x1p70));
  auto product = exact_product(exponent, with_log_limits(base, logarithm.high));
  const T low = select(magnitude(product.high) < exp_limit<T>, fused(exponent, logarithm.low, product.low), T{0});

  const T sign = select(is_whole(magnitude(y) / 2), T{1}, times_sign(T{1}, x));
  const T fractional = select(x < 0, select(base < infinity<T>, not_a_number<T>, T{1}), T{1});
  const T value =
      precise_exp(within(product.high, exp_limit<T>), low) * select(is_whole(magnitude(y)), sign, fractional);
  return select(y == 0, T{1}, select(x == 1, T{1}, value));
}

}  // namespace heddle::detail::elementary
