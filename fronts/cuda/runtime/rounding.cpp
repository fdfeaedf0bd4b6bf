// Arithmetic in the directed rounding modes. Volatile values keep the work between the two switches.
#include <heddle_cuda/primitives.h>

#include <cfenv>
#include <cmath>

namespace heddle::detail::cuda_front {
namespace {

template <class T, class F>
T in_mode(rounding mode, const F& f) {
  constexpr int modes[] = {FE_TONEAREST, FE_TOWARDZERO, FE_UPWARD, FE_DOWNWARD};
  const int before = std::fegetround();
  std::fesetround(modes[static_cast<int>(mode)]);
  const volatile T value = f();
  std::fesetround(before);
  return value;
}

}  // namespace

template <class T>
T rounded(rounding mode, arithmetic op, T a, T b, T c) noexcept {
  const volatile T x = a, y = b, z = c;
  return in_mode<T>(mode, [&] {
    switch (op) {
      case arithmetic::add: return x + y;
      case arithmetic::multiply: return x * y;
      case arithmetic::divide: return x / y;
      case arithmetic::sqrt: return std::sqrt(x);
      default: return std::fma(x, y, z);
    }
  });
}

/// By way of a long double, which holds any of them exactly: compilers convert unsigned numbers in several steps.
template <class To, class From>
To rounded(rounding mode, From value) noexcept {
  const volatile long double exact = value;
  return in_mode<To>(mode, [&] { return static_cast<To>(exact); });
}

#define HEDDLE_CUDA_ROUNDED(T)                                \
  template T rounded(rounding, arithmetic, T, T, T) noexcept; \
  template T rounded(rounding, int) noexcept;                 \
  template T rounded(rounding, unsigned) noexcept;            \
  template T rounded(rounding, long long) noexcept;           \
  template T rounded(rounding, unsigned long long) noexcept;
HEDDLE_CUDA_ROUNDED(float)
HEDDLE_CUDA_ROUNDED(double)
template float rounded(rounding, double) noexcept;

}  // namespace heddle::detail::cuda_front
