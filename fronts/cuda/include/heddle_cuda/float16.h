// A 16-bit float, its pair, and their functions. It is included once for each format, by a header that defines
//
//   _One, _Two                        the two types
//   HEDDLE_CUDA_FORMAT                the format's name, as it stands in the names of functions
//   HEDDLE_CUDA_FIRST_WITH_ATOMICS    programs for earlier architectures bring their own atomicAdd
//
// Arithmetic is done in float, which has enough digits for rounding twice to give what rounding once would.
#include <heddle_cuda/float16_support.h>

// HEDDLE_CUDA_NAME(__float2, _rn) is __float2half_rn or __float2bfloat16_rn.
#define HEDDLE_CUDA_JOIN_NOW(a, b, c) a##b##c
#define HEDDLE_CUDA_JOIN(a, b, c) HEDDLE_CUDA_JOIN_NOW(a, b, c)
#define HEDDLE_CUDA_NAME(before, after) HEDDLE_CUDA_JOIN(before, HEDDLE_CUDA_FORMAT, after)

struct HEDDLE_CUDA_JOIN(_One, _raw, ) {
  unsigned short x;
};
struct alignas(4) HEDDLE_CUDA_JOIN(_Two, _raw, ) {
  unsigned short x, y;
};

struct _One {
  using raw = HEDDLE_CUDA_JOIN(_One, _raw, );

  _One() = default;
  HEDDLE_CUDA_BOTH constexpr _One(const raw& bits) : __x{bits.x} {}
  HEDDLE_CUDA_BOTH _One(float x) : __x{__heddle::to_float16<format>(x)} {}
  HEDDLE_CUDA_BOTH _One(double x) : __x{__heddle::to_float16<format>(x)} {}
  template <class Integer, class = decltype(Integer{} % 1)>
  HEDDLE_CUDA_BOTH _One(Integer x) : _One{static_cast<double>(x)} {}

  HEDDLE_CUDA_BOTH operator float() const { return __heddle::from_float16<format>(__x); }
  HEDDLE_CUDA_BOTH operator raw() const { return {__x}; }

  // For volatile memory, which old reductions use. As templates, they leave the type trivially copyable.
  template <class = void>
  HEDDLE_CUDA_BOTH _One(const volatile _One& x) : __x{x.__x} {}
  template <class = void>
  HEDDLE_CUDA_BOTH void operator=(_One x) volatile {
    __x = x.__x;
  }

  unsigned short __x;

private:
  static constexpr auto format = __heddle::float16_format::HEDDLE_CUDA_FORMAT;
};

struct alignas(4) _Two {
  using raw = HEDDLE_CUDA_JOIN(_Two, _raw, );

  _Two() = default;
  HEDDLE_CUDA_BOTH constexpr _Two(const _One& x, const _One& y) : x{x}, y{y} {}
  HEDDLE_CUDA_BOTH constexpr _Two(const raw& bits) : x{_One::raw{bits.x}}, y{_One::raw{bits.y}} {}
  HEDDLE_CUDA_BOTH operator raw() const { return {x.__x, y.__x}; }

  _One x, y;
};

// Conversions and bits.

HEDDLE_CUDA_BOTH _One HEDDLE_CUDA_NAME(__float2, )(float x) { return x; }
HEDDLE_CUDA_BOTH _One HEDDLE_CUDA_NAME(__double2, )(double x) { return x; }
HEDDLE_CUDA_BOTH float HEDDLE_CUDA_NAME(__, 2float)(_One x) { return x; }
HEDDLE_CUDA_BOTH _One HEDDLE_CUDA_NAME(__ushort_as_, )(unsigned short bits) { return _One::raw{bits}; }
HEDDLE_CUDA_BOTH _One HEDDLE_CUDA_NAME(__short_as_, )(short bits) { return HEDDLE_CUDA_NAME(__ushort_as_, )(bits); }
HEDDLE_CUDA_BOTH unsigned short HEDDLE_CUDA_NAME(__, _as_ushort)(_One x) { return x.__x; }
HEDDLE_CUDA_BOTH short HEDDLE_CUDA_NAME(__, _as_short)(_One x) { return static_cast<short>(x.__x); }

#define HEDDLE_CUDA_FROM(mode, name, From)                                             \
  HEDDLE_CUDA_BOTH _One HEDDLE_CUDA_NAME(__##name##2, _##mode)(From x) {               \
    return __heddle::directed<__heddle::rounding::mode, _One>(static_cast<double>(x)); \
  }
#define HEDDLE_CUDA_INTEGER(mode, name, Integer)                                           \
  HEDDLE_CUDA_FROM(mode, name, Integer)                                                    \
  HEDDLE_CUDA_BOTH Integer HEDDLE_CUDA_NAME(__, 2##name##_##mode)(_One x) {                \
    return __heddle::to_integer<__heddle::rounding::mode, Integer>(static_cast<float>(x)); \
  }
HEDDLE_CUDA_MODES(HEDDLE_CUDA_FROM, float, float)
HEDDLE_CUDA_MODES(HEDDLE_CUDA_INTEGER, short, short)
HEDDLE_CUDA_MODES(HEDDLE_CUDA_INTEGER, ushort, unsigned short)
HEDDLE_CUDA_MODES(HEDDLE_CUDA_INTEGER, int, int)
HEDDLE_CUDA_MODES(HEDDLE_CUDA_INTEGER, uint, unsigned)
HEDDLE_CUDA_MODES(HEDDLE_CUDA_INTEGER, ll, long long)
HEDDLE_CUDA_MODES(HEDDLE_CUDA_INTEGER, ull, unsigned long long)

HEDDLE_CUDA_BOTH _Two HEDDLE_CUDA_NAME(make_, 2)(_One x, _One y) { return {x, y}; }
HEDDLE_CUDA_BOTH _Two HEDDLE_CUDA_NAME(__halves2, 2)(_One x, _One y) { return {x, y}; }
HEDDLE_CUDA_BOTH _Two HEDDLE_CUDA_JOIN(HEDDLE_CUDA_NAME(__, 2), HEDDLE_CUDA_FORMAT, 2)(_One x) { return {x, x}; }
HEDDLE_CUDA_BOTH _Two HEDDLE_CUDA_NAME(__float2, 2_rn)(float x) { return {x, x}; }
HEDDLE_CUDA_BOTH _Two HEDDLE_CUDA_NAME(__floats2, 2_rn)(float x, float y) { return {x, y}; }
HEDDLE_CUDA_BOTH _Two HEDDLE_CUDA_NAME(__float22, 2_rn)(float2 v) { return {v.x, v.y}; }
HEDDLE_CUDA_BOTH float2 HEDDLE_CUDA_NAME(__, 22float2)(_Two v) { return {v.x, v.y}; }
HEDDLE_CUDA_BOTH _One HEDDLE_CUDA_NAME(__low2, )(_Two v) { return v.x; }
HEDDLE_CUDA_BOTH _One HEDDLE_CUDA_NAME(__high2, )(_Two v) { return v.y; }
HEDDLE_CUDA_BOTH _Two HEDDLE_CUDA_NAME(__low2, 2)(_Two v) { return {v.x, v.x}; }
HEDDLE_CUDA_BOTH _Two HEDDLE_CUDA_NAME(__high2, 2)(_Two v) { return {v.y, v.y}; }
HEDDLE_CUDA_BOTH _Two HEDDLE_CUDA_NAME(__lows2, 2)(_Two a, _Two b) { return {a.x, b.x}; }
HEDDLE_CUDA_BOTH _Two HEDDLE_CUDA_NAME(__highs2, 2)(_Two a, _Two b) { return {a.y, b.y}; }
HEDDLE_CUDA_BOTH _Two __lowhigh2highlow(_Two v) { return {v.y, v.x}; }
HEDDLE_CUDA_BOTH float __low2float(_Two v) { return v.x; }
HEDDLE_CUDA_BOTH float __high2float(_Two v) { return v.y; }

// Arithmetic and comparisons. `result` is an expression in the floats x and y.

#define HEDDLE_CUDA_UNARY(one, two, result) \
  HEDDLE_CUDA_BOTH _One one(_One a) {       \
    const float x = a;                      \
    return static_cast<float>(result);      \
  }                                         \
  HEDDLE_CUDA_BOTH _Two two(_Two a) { return {one(a.x), one(a.y)}; }
#define HEDDLE_CUDA_BINARY(name, suffix, result)                       \
  HEDDLE_CUDA_BOTH _One __h##name##suffix(_One a, _One b) {            \
    const float x = a, y = b;                                          \
    return static_cast<float>(result);                                 \
  }                                                                    \
  HEDDLE_CUDA_BOTH _Two __h##name##2##suffix(_Two a, _Two b) {         \
    return {__h##name##suffix(a.x, b.x), __h##name##suffix(a.y, b.y)}; \
  }
#define HEDDLE_CUDA_OPERATOR(T, op, function)                                       \
  HEDDLE_CUDA_BOTH T operator op(const T& a, const T& b) { return function(a, b); } \
  HEDDLE_CUDA_BOTH T& operator op## = (T & a, const T& b) { return a = function(a, b); }
#define HEDDLE_CUDA_OPERATION(name, op)                      \
  HEDDLE_CUDA_BINARY(name, , x op y)                         \
  HEDDLE_CUDA_BINARY(name, _rn, x op y)                      \
  HEDDLE_CUDA_BINARY(name, _sat, __heddle::saturate(x op y)) \
  HEDDLE_CUDA_OPERATOR(_One, op, __h##name)                  \
  HEDDLE_CUDA_OPERATOR(_Two, op, __h##name##2)
HEDDLE_CUDA_OPERATION(add, +)
HEDDLE_CUDA_OPERATION(sub, -)
HEDDLE_CUDA_OPERATION(mul, *)
HEDDLE_CUDA_OPERATION(div, /)
HEDDLE_CUDA_BINARY(max, , fmaxf(x, y))
HEDDLE_CUDA_BINARY(min, , fminf(x, y))
HEDDLE_CUDA_BINARY(max, _nan, x != x || x > y ? x : y)
HEDDLE_CUDA_BINARY(min, _nan, x != x || x < y ? x : y)
HEDDLE_CUDA_UNARY(__hneg, __hneg2, -x)
HEDDLE_CUDA_UNARY(__habs, __habs2, fabsf(x))
HEDDLE_CUDA_BOTH _Two __h2div(_Two a, _Two b) { return a / b; }

#define HEDDLE_CUDA_FMA(suffix, result)                                    \
  HEDDLE_CUDA_BOTH _One __hfma##suffix(_One a, _One b, _One c) {           \
    const double x = double{float{a}} * float{b} + float{c};               \
    return result;                                                         \
  }                                                                        \
  HEDDLE_CUDA_BOTH _Two __hfma2##suffix(_Two a, _Two b, _Two c) {          \
    return {__hfma##suffix(a.x, b.x, c.x), __hfma##suffix(a.y, b.y, c.y)}; \
  }
HEDDLE_CUDA_FMA(, x)
HEDDLE_CUDA_FMA(_sat, __heddle::saturate(x))
HEDDLE_CUDA_FMA(_relu, x < 0 ? 0 : x)

/// Of complex numbers.
HEDDLE_CUDA_BOTH _Two __hcmadd(_Two a, _Two b, _Two c) {
  return {__hfma(__hneg(a.y), b.y, __hfma(a.x, b.x, c.x)), __hfma(a.y, b.x, __hfma(a.x, b.y, c.y))};
}

#define HEDDLE_CUDA_SIGNS_AND_STEPS(T, negate, one)              \
  HEDDLE_CUDA_BOTH T operator+(const T& a) { return a; }         \
  HEDDLE_CUDA_BOTH T operator-(const T& a) { return negate(a); } \
  HEDDLE_CUDA_BOTH T& operator++(T& a) { return a += one; }      \
  HEDDLE_CUDA_BOTH T& operator--(T& a) { return a -= one; }      \
  HEDDLE_CUDA_BOTH T operator++(T& a, int) {                     \
    const T old = a;                                             \
    return ++a, old;                                             \
  }                                                              \
  HEDDLE_CUDA_BOTH T operator--(T& a, int) {                     \
    const T old = a;                                             \
    return --a, old;                                             \
  }
HEDDLE_CUDA_SIGNS_AND_STEPS(_One, __hneg, _One(1.f))
HEDDLE_CUDA_SIGNS_AND_STEPS(_Two, __hneg2, _Two(1.f, 1.f))

#define HEDDLE_CUDA_TEST(name, result)                                        \
  HEDDLE_CUDA_BOTH bool __h##name(_One a, _One b) {                           \
    const float x = a, y = b;                                                 \
    return result;                                                            \
  }                                                                           \
  HEDDLE_CUDA_BOTH _Two __h##name##2(_Two a, _Two b) {                        \
    return {1.f * __h##name(a.x, b.x), 1.f * __h##name(a.y, b.y)};            \
  }                                                                           \
  HEDDLE_CUDA_BOTH unsigned __h##name##2_mask(_Two a, _Two b) {               \
    return 0xFFFFU * __h##name(a.x, b.x) | 0xFFFF0000U * __h##name(a.y, b.y); \
  }                                                                           \
  HEDDLE_CUDA_BOTH bool __hb##name##2(_Two a, _Two b) { return __h##name(a.x, b.x) && __h##name(a.y, b.y); }
// The form that ends in u also holds if either is NaN.
#define HEDDLE_CUDA_COMPARISON(name, op, as_operator)                                                \
  HEDDLE_CUDA_TEST(name, x op y&& x == x && y == y)                                                  \
  HEDDLE_CUDA_TEST(name##u, x op y || x != x || y != y)                                              \
  HEDDLE_CUDA_BOTH bool operator op(const _One& a, const _One& b) { return __h##as_operator(a, b); } \
  HEDDLE_CUDA_BOTH bool operator op(const _Two& a, const _Two& b) { return __hb##as_operator##2(a, b); }
HEDDLE_CUDA_COMPARISON(eq, ==, eq)
HEDDLE_CUDA_COMPARISON(ne, !=, neu)
HEDDLE_CUDA_COMPARISON(lt, <, lt)
HEDDLE_CUDA_COMPARISON(le, <=, le)
HEDDLE_CUDA_COMPARISON(gt, >, gt)
HEDDLE_CUDA_COMPARISON(ge, >=, ge)
HEDDLE_CUDA_BOTH bool __hisnan(_One x) { return x != x; }
HEDDLE_CUDA_BOTH _Two __hisnan2(_Two x) { return __hneu2(x, x); }
HEDDLE_CUDA_BOTH int __hisinf(_One x) { return (float{x} == INFINITY) - (float{x} == -INFINITY); }

#define HEDDLE_CUDA_MATH(name) HEDDLE_CUDA_UNARY(h##name, h2##name, name##f(x))
HEDDLE_CUDA_MATH(sqrt)
HEDDLE_CUDA_MATH(exp)
HEDDLE_CUDA_MATH(exp2)
HEDDLE_CUDA_MATH(exp10)
HEDDLE_CUDA_MATH(log)
HEDDLE_CUDA_MATH(log2)
HEDDLE_CUDA_MATH(log10)
HEDDLE_CUDA_MATH(sin)
HEDDLE_CUDA_MATH(cos)
HEDDLE_CUDA_MATH(tanh)
HEDDLE_CUDA_MATH(ceil)
HEDDLE_CUDA_MATH(floor)
HEDDLE_CUDA_MATH(rint)
HEDDLE_CUDA_MATH(trunc)
HEDDLE_CUDA_UNARY(hrcp, h2rcp, 1 / x)
HEDDLE_CUDA_UNARY(hrsqrt, h2rsqrt, 1 / sqrtf(x))

#ifdef __CUDA__
HEDDLE_CUDA_SHUFFLES(_One)
HEDDLE_CUDA_SHUFFLES(_Two)

#if !defined(__CUDA_ARCH__) || __CUDA_ARCH__ >= HEDDLE_CUDA_FIRST_WITH_ATOMICS
HEDDLE_CUDA_DEVICE _One atomicAdd(_One* address, _One value) {
  return __heddle::atomic_add<unsigned short>(address, value);
}
#endif
HEDDLE_CUDA_DEVICE _Two atomicAdd(_Two* address, _Two value) { return __heddle::atomic_add<unsigned>(address, value); }
#endif

#undef _One
#undef _Two
#undef HEDDLE_CUDA_FORMAT
#undef HEDDLE_CUDA_FIRST_WITH_ATOMICS
