// Device code calls the host's own math library. These are the functions that CUDA adds to it.
#pragma once

#include <heddle_cuda/standard.h>

HEDDLE_CUDA_BOTH float min(float a, float b) { return fminf(a, b); }
HEDDLE_CUDA_BOTH float max(float a, float b) { return fmaxf(a, b); }
HEDDLE_CUDA_BOTH double min(double a, double b) { return fmin(a, b); }
HEDDLE_CUDA_BOTH double max(double a, double b) { return fmax(a, b); }
HEDDLE_CUDA_BOTH double min(float a, double b) { return fmin(a, b); }
HEDDLE_CUDA_BOTH double max(float a, double b) { return fmax(a, b); }
HEDDLE_CUDA_BOTH double min(double a, float b) { return fmin(a, b); }
HEDDLE_CUDA_BOTH double max(double a, float b) { return fmax(a, b); }

namespace heddle::detail::cuda_front {

/// sin(pi x), shifted by so many quarter turns. The reduction is exact.
__host__ __device__ inline double sin_of_turns(double x, int quarters) {
  const double halves = rint(2 * fmod(x, 2.0)), rest = M_PI * (fmod(x, 2.0) - halves / 2);
  const int quadrant = (halves == halves ? static_cast<int>(halves) : 0) + quarters;
  const double value = (quadrant & 1) != 0 ? cos(rest) : sin(rest);
  if (value == 0) return quarters == 0 ? copysign(0.0, x) : 0.0;
  return (quadrant & 2) != 0 ? -value : value;
}

/// exp(x²) erfc(x), by its asymptotic series where erfc would underflow.
__host__ __device__ inline double scaled_erfc(double x) {
  if (x < 25) return x < -27 ? HUGE_VAL : exp(x * x) * erfc(x) * (1 + fma(x, x, -(x * x)));
  double sum = 1;
  for (int k = 8; k > 0; --k) sum = 1 - (2 * k - 1) / (2 * x * x) * sum;
  return sum / x * (M_2_SQRTPI / 2);
}

/// The x >= 0 at which erf is `p` and erfc is `q`; the smaller of the two is taken as exact. Newton's method, in the
/// tail on the logarithm.
__host__ __device__ inline double inverse_erf(double p, double q) {
  if (!(q > 0)) return q == 0 ? HUGE_VAL : NAN;
  double x = p < 0.5 ? p / M_2_SQRTPI : sqrt(-log(q));
  for (int step = 0; step < 6; ++step) {
    if (p < 0.5) x -= (erf(x) - p) * exp(x * x) / M_2_SQRTPI;
    else x += (log(scaled_erfc(x)) - x * x - log(q)) * scaled_erfc(x) / M_2_SQRTPI;
  }
  return x;
}

/// The modified Bessel function of order 0 or 1, by its series.
__host__ __device__ inline double bessel_i(int order, double x) {
  double term = order == 0 ? 1 : x / 2, sum = term;
  for (int k = 1; fabs(term) > 1e-17 * fabs(sum); ++k) sum += term *= x * x / (4.0 * k * (k + order));
  return sum;
}

template <class T>
HEDDLE_CUDA_BOTH T length(int count, const T* coordinates) {
  double result = 0;
  for (int i = 0; i < count; ++i) result = hypot(result, double{coordinates[i]});
  return result;
}

}  // namespace heddle::detail::cuda_front

// A function of x, for double and in both spellings for float. Newer C libraries have some of these names.
#define HEDDLE_CUDA_FUNCTION(name, result)                                                           \
  extern "C" HEDDLE_CUDA_BOTH double name(double x) noexcept { return result; }                      \
  extern "C" HEDDLE_CUDA_BOTH float name##f(float x) noexcept { return static_cast<float>(result); } \
  HEDDLE_CUDA_BOTH float name(float x) { return name##f(x); }
HEDDLE_CUDA_FUNCTION(rsqrt, 1 / sqrt(x))
HEDDLE_CUDA_FUNCTION(rcbrt, 1 / cbrt(x))
HEDDLE_CUDA_FUNCTION(sinpi, heddle::detail::cuda_front::sin_of_turns(x, 0))
HEDDLE_CUDA_FUNCTION(cospi, heddle::detail::cuda_front::sin_of_turns(x, 1))
HEDDLE_CUDA_FUNCTION(erfcx, heddle::detail::cuda_front::scaled_erfc(x))
HEDDLE_CUDA_FUNCTION(erfinv, copysign(heddle::detail::cuda_front::inverse_erf(fabs(x), 1.0 - fabs(x)), x))
HEDDLE_CUDA_FUNCTION(erfcinv, copysign(heddle::detail::cuda_front::inverse_erf(fabs(1.0 - x), fmin(x, 2.0 - x)), 1 - x))
HEDDLE_CUDA_FUNCTION(normcdf, erfc(-x* M_SQRT1_2) / 2)
HEDDLE_CUDA_FUNCTION(normcdfinv, -M_SQRT2* erfcinv(2.0 * x))
HEDDLE_CUDA_FUNCTION(cyl_bessel_i0, heddle::detail::cuda_front::bessel_i(0, x))
HEDDLE_CUDA_FUNCTION(cyl_bessel_i1, heddle::detail::cuda_front::bessel_i(1, x))

#define HEDDLE_CUDA_OF_SEVERAL(T, f)                                                                           \
  HEDDLE_CUDA_BOTH void sincospi##f(T x, T* sine, T* cosine) { *sine = sinpi(x), *cosine = cospi(x); }         \
  HEDDLE_CUDA_DEVICE T rhypot##f(T a, T b) { return 1 / hypot(a, b); }                                         \
  HEDDLE_CUDA_DEVICE T norm3d##f(T a, T b, T c) { return hypot(hypot(a, b), c); }                              \
  HEDDLE_CUDA_DEVICE T norm4d##f(T a, T b, T c, T d) { return hypot(hypot(a, b), hypot(c, d)); }               \
  HEDDLE_CUDA_DEVICE T norm##f(int count, const T* p) { return heddle::detail::cuda_front::length(count, p); } \
  HEDDLE_CUDA_DEVICE T rnorm3d##f(T a, T b, T c) { return 1 / norm3d##f(a, b, c); }                            \
  HEDDLE_CUDA_DEVICE T rnorm4d##f(T a, T b, T c, T d) { return 1 / norm4d##f(a, b, c, d); }                    \
  HEDDLE_CUDA_DEVICE T rnorm##f(int count, const T* p) { return 1 / norm##f(count, p); }                       \
  HEDDLE_CUDA_DEVICE T fdivide##f(T a, T b) { return a / b; }
HEDDLE_CUDA_OF_SEVERAL(double, )
HEDDLE_CUDA_OF_SEVERAL(float, f)

HEDDLE_CUDA_BOTH float exp10(float x) { return exp10f(x); }
HEDDLE_CUDA_BOTH void sincos(float x, float* sine, float* cosine) { *sine = sinf(x), *cosine = cosf(x); }
HEDDLE_CUDA_BOTH void sincospi(float x, float* sine, float* cosine) { sincospif(x, sine, cosine); }
// Under nvcc an integer power of a float stays a float on the device. The host needs overloads of its own, or clang
// takes the device's for a function that runs on both.
HEDDLE_CUDA_DEVICE float pow(float x, int n) { return __builtin_powif(x, n); }
HEDDLE_CUDA_DEVICE double pow(double x, int n) { return __builtin_powi(x, n); }
__host__ inline double pow(float x, int n) { return std::pow(x, n); }
__host__ inline double pow(double x, int n) { return std::pow(x, n); }

// The fast forms are the accurate ones. glibc declares these names, and defines none.
extern "C" {
HEDDLE_CUDA_BOTH float __sinf(float x) noexcept { return sinf(x); }
HEDDLE_CUDA_BOTH float __cosf(float x) noexcept { return cosf(x); }
HEDDLE_CUDA_BOTH float __tanf(float x) noexcept { return tanf(x); }
HEDDLE_CUDA_BOTH float __tanhf(float x) noexcept { return tanhf(x); }
HEDDLE_CUDA_BOTH float __expf(float x) noexcept { return expf(x); }
HEDDLE_CUDA_BOTH float __exp10f(float x) noexcept { return exp10f(x); }
HEDDLE_CUDA_BOTH float __logf(float x) noexcept { return logf(x); }
HEDDLE_CUDA_BOTH float __log2f(float x) noexcept { return log2f(x); }
HEDDLE_CUDA_BOTH float __log10f(float x) noexcept { return log10f(x); }
HEDDLE_CUDA_BOTH float __powf(float x, float y) noexcept { return powf(x, y); }
HEDDLE_CUDA_BOTH void __sincosf(float x, float* sine, float* cosine) noexcept { sincos(x, sine, cosine); }
}
HEDDLE_CUDA_DEVICE float __fdividef(float a, float b) { return a / b; }
HEDDLE_CUDA_DEVICE float __saturatef(float x) { return x > 0 ? (x < 1 ? x : 1) : 0; }
