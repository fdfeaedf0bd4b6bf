// Complex numbers for kernels. std::complex will not do: nvcc 13.0 takes its functions for host code.
#pragma once

#include <heddle/numeric/math.hpp>

namespace heddle {
namespace detail {

/// Such as std::complex<T>, named without its header, which is slow to compile.
template <class Z, class T>
concept complex_of = std::constructible_from<Z, T, T> && requires(const Z& z) {
  { z.real() } -> std::same_as<T>;
  { z.imag() } -> std::same_as<T>;
};

}  // namespace detail

/// std::complex's interface and layout, aligned to its size so that a GPU moves it in one access. The two convert to
/// each other. Infinite and NaN parts go through the plain formulas, without the recovery of C's Annex G.
template <detail::float_or_double T>
class alignas(2 * sizeof(T)) complex {
public:
  using value_type = T;

  HEDDLE_DETAIL_FN constexpr complex(T real = 0, T imag = 0) : real_{real}, imag_{imag} {}
  template <detail::float_or_double U>
  HEDDLE_DETAIL_FN constexpr explicit(sizeof(U) > sizeof(T)) complex(const complex<U>& z)
      : real_{static_cast<T>(z.real())}, imag_{static_cast<T>(z.imag())} {}

  template <detail::complex_of<T> Z>
  constexpr complex(const Z& z) : real_{z.real()}, imag_{z.imag()} {}
  template <detail::complex_of<T> Z>
  constexpr operator Z() const {
    return Z(real_, imag_);
  }

  HEDDLE_DETAIL_FN constexpr T real() const { return real_; }
  HEDDLE_DETAIL_FN constexpr T imag() const { return imag_; }
  HEDDLE_DETAIL_FN constexpr void real(T value) { real_ = value; }
  HEDDLE_DETAIL_FN constexpr void imag(T value) { imag_ = value; }

  HEDDLE_DETAIL_FN constexpr complex operator+() const { return *this; }
  HEDDLE_DETAIL_FN constexpr complex operator-() const { return {-real_, -imag_}; }

  HEDDLE_DETAIL_FN friend constexpr complex operator+(complex a, complex b) {
    return {a.real_ + b.real_, a.imag_ + b.imag_};
  }
  HEDDLE_DETAIL_FN friend constexpr complex operator-(complex a, complex b) {
    return {a.real_ - b.real_, a.imag_ - b.imag_};
  }
  HEDDLE_DETAIL_FN friend constexpr complex operator*(complex a, complex b) {
    return {a.real_ * b.real_ - a.imag_ * b.imag_, a.real_ * b.imag_ + a.imag_ * b.real_};
  }
  /// Scales the divisor first, so that its square neither overflows nor vanishes.
  HEDDLE_DETAIL_FN friend constexpr complex operator/(complex a, complex b) {
    const T x = b.real_ < 0 ? -b.real_ : b.real_, y = b.imag_ < 0 ? -b.imag_ : b.imag_;
    const T scale = x < y ? y : x;
    b /= scale;
    return a * complex{b.real_, -b.imag_} / (b.real_ * b.real_ + b.imag_ * b.imag_) / scale;
  }

  // A real factor needs half the work.
  HEDDLE_DETAIL_FN friend constexpr complex operator*(complex a, T b) { return {a.real_ * b, a.imag_ * b}; }
  HEDDLE_DETAIL_FN friend constexpr complex operator*(T a, complex b) { return b * a; }
  HEDDLE_DETAIL_FN friend constexpr complex operator/(complex a, T b) { return {a.real_ / b, a.imag_ / b}; }

  HEDDLE_DETAIL_FN constexpr complex& operator+=(complex b) { return *this = *this + b; }
  HEDDLE_DETAIL_FN constexpr complex& operator-=(complex b) { return *this = *this - b; }
  HEDDLE_DETAIL_FN constexpr complex& operator*=(complex b) { return *this = *this * b; }
  HEDDLE_DETAIL_FN constexpr complex& operator/=(complex b) { return *this = *this / b; }
  HEDDLE_DETAIL_FN constexpr complex& operator*=(T b) { return *this = *this * b; }
  HEDDLE_DETAIL_FN constexpr complex& operator/=(T b) { return *this = *this / b; }

  HEDDLE_DETAIL_FN friend constexpr bool operator==(complex a, complex b) {
    return a.real_ == b.real_ && a.imag_ == b.imag_;
  }

private:
  T real_, imag_;
};

template <class T>
HEDDLE_DETAIL_FN constexpr complex<T> conj(complex<T> z) {
  return {z.real(), -z.imag()};
}

/// The square of `abs`.
template <class T>
HEDDLE_DETAIL_FN constexpr T norm(complex<T> z) {
  return z.real() * z.real() + z.imag() * z.imag();
}

template <class T>
HEDDLE_DETAIL_FN T abs(complex<T> z) {
  return std::hypot(z.real(), z.imag());
}

template <class T>
HEDDLE_DETAIL_FN T arg(complex<T> z) {
  return std::atan2(z.imag(), z.real());
}

template <detail::float_or_double T>
HEDDLE_DETAIL_FN complex<T> polar(T magnitude, T angle) {
  T cosine;
  const T sine = heddle::sincos(angle, &cosine);
  return {magnitude * cosine, magnitude * sine};
}

template <class T>
HEDDLE_DETAIL_FN complex<T> exp(complex<T> z) {
  return heddle::polar(std::exp(z.real()), z.imag());
}

/// The principal value, cut along the negative real axis.
template <class T>
HEDDLE_DETAIL_FN complex<T> log(complex<T> z) {
  return {std::log(heddle::abs(z)), heddle::arg(z)};
}

/// The root in the right half-plane. Its larger part comes first, from a sum that cannot cancel.
template <class T>
HEDDLE_DETAIL_FN complex<T> sqrt(complex<T> z) {
  const T larger = std::sqrt(heddle::abs(z) / 2 + std::fabs(z.real()) / 2);
  const T smaller = larger == 0 ? 0 : std::fabs(z.imag()) / (2 * larger);
  const bool left = z.real() < 0;
  return {left ? smaller : larger, std::copysign(left ? larger : smaller, z.imag())};
}

}  // namespace heddle
