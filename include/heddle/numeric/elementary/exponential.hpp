// exp and exp2, and the functions that rest on them: tanh and erf.
#pragma once

#include <heddle/numeric/elementary/support.hpp>

namespace heddle::detail::elementary {

/// ln 2, in a part so short that its product with any exponent is exact, and the rest.
template <class T>
inline constexpr T ln2_high = by_type<T>(0x1.62e4p-1f, 0x1.62e42fefa38p-1);
template <class T>
inline constexpr T ln2_low = by_type<T>(0x1.7f7d1cp-20f, 0x1.ef35793c7673p-45);
template <class T>
inline constexpr T log2_e = static_cast<T>(0x1.71547652b82fep0);

/// Beyond it in either direction, exp gives infinity or zero.
template <class T>
inline constexpr T exp_limit = by_type<T>(105, 746);

/// (e^r - 1 - r) / r² for |r| < 0.349. Its share of e^r is right to 2^-28 and 2^-57.
HEDDLE_DETAIL_FN float exp_series(float r) {
  return polynomial(r, 0x1.fffffcp-2f, 0x1.55548cp-3f, 0x1.555908p-5f, 0x1.123d7cp-7f, 0x1.6a1c7ep-10f);
}
HEDDLE_DETAIL_FN double exp_series(double r) {
  return polynomial(r, 0x1.0000000000009p-1, 0x1.55555555554f4p-3, 0x1.5555555550768p-5, 0x1.111111112920ap-7,
                    0x1.6c16c1849a477p-10, 0x1.a01a0123bd5f4p-13, 0x1.a01998791f473p-16, 0x1.71df3146c7a4dp-19,
                    0x1.28af2d3de4298p-22, 0x1.ad71af8589856p-26);
}

/// The number 2^n e^r. The low bits of `n` hold that integer plus twice the exponent's bias.
template <class T>
struct power {
  static constexpr T biased_rounder = rounder<T> + 2 * exponent_bias<T>;

  T n, r;

  /// e^x.
  HEDDLE_DETAIL_FN static power of(T x) {
    power e{fused(x, log2_e<T>, biased_rounder), x};
    e.r = fused(e.whole(), -ln2_low<T>, fused(e.whole(), -ln2_high<T>, x));
    return e;
  }

  HEDDLE_DETAIL_FN T whole() const { return n - biased_rounder; }
  HEDDLE_DETAIL_FN T fraction() const { return fused(fused(exp_series(r), r, T{1}), r, T{1}); }
  HEDDLE_DETAIL_FN T value() const { return scaled(fraction()); }

  /// 2^n, which must be a normal number.
  HEDDLE_DETAIL_FN T scale() const { return from_word<T>((to_word(n) - exponent_bias<T>) << fraction_bits<T>); }

  /// 2^n x. With two factors, the last product overflows or underflows as the exact result does.
  HEDDLE_DETAIL_FN T scaled(T x) const {
    const word<T> part = to_word(n) >> 1;
    return x * from_word<T>(part << fraction_bits<T>) * from_word<T>((to_word(n) - part) << fraction_bits<T>);
  }
};

/// NaN stays NaN.
template <class T>
HEDDLE_DETAIL_FN T within(T x, T limit) {
  return select(magnitude(x) > limit, times_sign(limit, x), x);
}

template <class T>
HEDDLE_DETAIL_FN T exp(T x) {
  return power<T>::of(within(x, exp_limit<T>)).value();
}

template <class T>
HEDDLE_DETAIL_FN T exp2(T x) {
  x = within(x, by_type<T>(152, 1077));
  const T n = x + power<T>::biased_rounder;
  return power<T>{n, (x - (n - power<T>::biased_rounder)) * static_cast<T>(0x1.62e42fefa39efp-1)}.value();
}

/// t / (t + 2) for t = e^2|x| - 1.
template <class T>
HEDDLE_DETAIL_FN T tanh(T x) {
  auto e = power<T>::of(2 * at_most(magnitude(x), T{20}));
  const T t = fused(fused(exp_series(e.r), e.r * e.r, e.r), e.scale(), e.scale() - 1);
  return times_sign(t / (t + 2), x);
}

/// erf(x) / x - 1 in z = x² up to 1, right to 2^-29 and 2^-57.
HEDDLE_DETAIL_FN float erf_series(float z) {
  return polynomial(z, 0x1.06eba8p-3f, -0x1.81273ep-2f, 0x1.ce2d2p-4f, -0x1.b7fbb6p-6f, 0x1.5419f8p-8f,
                    -0x1.a485eep-11f, 0x1.4ae4aep-14f);
}
HEDDLE_DETAIL_FN double erf_series(double z) {
  return polynomial(z, 0x1.06eba8214db68p-3, -0x1.812746b0379c2p-2, 0x1.ce2f21a041018p-4, -0x1.b82ce312062b5p-6,
                    0x1.565bccfa9a744p-8, -0x1.c02db072f1db1p-11, 0x1.f9a2bf73bdda3p-14, -0x1.f4ca949608e55p-17,
                    0x1.b9827afb5bcaep-20, -0x1.5c16e2614b2b3p-23, 0x1.d7848ecf34cefp-27, -0x1.acdfebb98e001p-31);
}

/// log(erfc(x)) + x² in t = x - 1, for x from 1 to 4 or 6. The erfc that it gives is off by under 2^-29 and 2^-59.
HEDDLE_DETAIL_FN float erfc_series(float t) {
  return polynomial(t, -0x1.b2ff7ep-1f, -0x1.4726a8p-1f, 0x1.414b28p-3f, -0x1.53f8fcp-5f, 0x1.44190cp-7f,
                    -0x1.dead66p-10f, 0x1.8517dp-13f);
}
HEDDLE_DETAIL_FN double erfc_series(double t) {
  return polynomial(t, -0x1.b2ff7e4f54542p-1, -0x1.4726c001b08d9p-1, 0x1.4150fb975a82p-3, -0x1.5477f09c031bep-5,
                    0x1.48c9d3eb10b76p-7, -0x1.033f65aea316dp-9, 0x1.f1b389182461fp-13, 0x1.b8dea6e327484p-16,
                    -0x1.c7a7950d8701p-16, 0x1.426c182c210f8p-17, -0x1.14768122a4bbdp-19, 0x1.32e4770d793c4p-23,
                    0x1.a2df457d1333ap-24, -0x1.beea5bd9e6143p-25, 0x1.001df084aa406p-26, -0x1.8983abad283e8p-29,
                    0x1.94be19d043124p-32, -0x1.fab2688b54cc1p-36, 0x1.2451df2eceb57p-40);
}

template <class T>
HEDDLE_DETAIL_FN T erf(T x) {
  const T a = at_most(magnitude(x), by_type<T>(4, 6));
  auto erfc = power<T>::of(fused(-a, a, erfc_series(a - 1)));
  return times_sign(select(a >= 1, fused(-erfc.fraction(), erfc.scale(), T{1}), fused(erf_series(a * a), a, a)), x);
}

}  // namespace heddle::detail::elementary
