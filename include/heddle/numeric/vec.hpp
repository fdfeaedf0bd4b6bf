// A short vector of numbers, as SYCL's vec without swizzles.
#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <heddle/core/macros.hpp>
#include <heddle/core/number.hpp>
#include <heddle/numeric/half.hpp>
#include <type_traits>

// Unless told, a host compiler passes a vec as two halves, and may rebuild it from those at every use. This returns
// `a op b` by way of `to`, which `declaration` names.
#ifndef HEDDLE_DETAIL_DEVICE_PASS
#define HEDDLE_DETAIL_IN_ONE_REGISTER(declaration, a, op, b)       \
  if constexpr (N >= 4 && sizeof(T) >= 4) {                        \
    if (!std::is_constant_evaluated()) {                           \
      typedef T lanes __attribute__((vector_size(sizeof(T) * N))); \
      lanes x, y;                                                  \
      spread(x, a);                                                \
      spread(y, b);                                                \
      x = x op y;                                                  \
      declaration;                                                 \
      __builtin_memcpy(static_cast<void*>(&to), &x, sizeof x);     \
      return to;                                                   \
    }                                                              \
  }
#else
#define HEDDLE_DETAIL_IN_ONE_REGISTER(declaration, a, op, b)
#endif

namespace heddle {

template <class T, int N>
class vec;

namespace detail {
template <class V>
inline constexpr bool is_vec = false;
template <class T, int N>
inline constexpr bool is_vec<vec<T, N>> = true;
}  // namespace detail

/// N numbers, moved in accesses of up to 16 bytes on a GPU and combined in a vector register on a CPU. As in SYCL,
/// three take the room of four. Like a number, it starts uninitialised, and `vec{}` is zero.
///
///     vec<float, 4> x, y;
///     x.load(i, xs.data());  // elements 4i to 4i + 3
///     y.load(i, ys.data());
///     (a * x + y).store(i, ys.data());
template <class T, int N>
class vec {
  static_assert(detail::number<T> && sizeof(T) <= 8,
                "heddle: a vec holds integers or floating-point numbers of up to 64 bits");
  static_assert((N >= 1 && N <= 4) || N == 8 || N == 16, "heddle: a vec has 1, 2, 3, 4, 8 or 16 elements");

  static constexpr int room = N == 3 ? 4 : N;
  static constexpr std::size_t alignment = room * sizeof(T) < 16 ? room * sizeof(T) : 16;

public:
  using element_type = T;
  using value_type = T;

  vec() = default;
  HEDDLE_DETAIL_FN constexpr explicit vec(T all) : elements_{} { *this = all; }
  template <std::convertible_to<T>... Rest>
    requires(N > 1 && sizeof...(Rest) == N - 1)
  HEDDLE_DETAIL_FN constexpr vec(T first, const Rest&... rest) : elements_{first, static_cast<T>(rest)...} {}

  HEDDLE_DETAIL_FN constexpr vec& operator=(T all) {
    HEDDLE_UNROLL
    for (int i = 0; i < N; ++i) elements_[i] = all;
    return *this;
  }

  HEDDLE_DETAIL_FN static constexpr std::size_t size() { return N; }
  HEDDLE_DETAIL_FN static constexpr std::size_t byte_size() { return sizeof(vec); }

  HEDDLE_DETAIL_FN constexpr T& operator[](int i) { return elements_[i]; }
  HEDDLE_DETAIL_FN constexpr const T& operator[](int i) const { return elements_[i]; }

  // clang-format off
#define HEDDLE_DETAIL_ELEMENT(name, i)                                                                 \
  HEDDLE_DETAIL_FN constexpr T& name() requires(i < N && N <= 4) { return elements_[i]; }              \
  HEDDLE_DETAIL_FN constexpr const T& name() const requires(i < N && N <= 4) { return elements_[i]; }
  HEDDLE_DETAIL_ELEMENT(x, 0)
  HEDDLE_DETAIL_ELEMENT(y, 1)
  HEDDLE_DETAIL_ELEMENT(z, 2)
  HEDDLE_DETAIL_ELEMENT(w, 3)
#undef HEDDLE_DETAIL_ELEMENT
  // clang-format on

  /// Each element by `static_cast`.
  template <class U>
  HEDDLE_DETAIL_FN constexpr vec<U, N> convert() const {
    vec<U, N> result{};
    HEDDLE_UNROLL
    for (int i = 0; i < N; ++i) result[i] = static_cast<U>(elements_[i]);
    return result;
  }

  /// The same bits as another vec of as many bytes.
  template <class Other>
    requires(detail::is_vec<Other> && sizeof(Other) == room * sizeof(T))
  HEDDLE_DETAIL_FN constexpr Other as() const {
    return __builtin_bit_cast(Other, *this);
  }

  /// Reads N elements from any address. A GPU tests it, and goes element by element unless it is aligned as a vec;
  /// memory whose type is `vec` needs no test.
  HEDDLE_DETAIL_FN void load(const T* from) {
    if (moves_whole(from)) *this = *reinterpret_cast<const vec*>(from);
    else copy_elements(elements_, from);
  }
  HEDDLE_DETAIL_FN void store(T* to) const {
    if (moves_whole(to)) store_whole(to);
    else copy_elements(to, elements_);
  }

  /// The same, `offset` whole vecs further on.
  HEDDLE_DETAIL_FN void load(std::size_t offset, const T* from) { load(from + offset * N); }
  HEDDLE_DETAIL_FN void store(std::size_t offset, T* to) const { store(to + offset * N); }

  // Element by element, with a number standing for a vec full of it. Small integers wrap instead of growing to int.
  // clang-format off
#define HEDDLE_DETAIL_ELEMENTWISE(op, Kind)                                                                          \
  HEDDLE_DETAIL_FN friend constexpr vec operator op(const vec& a, const vec& b) requires Kind<T> {                   \
    HEDDLE_DETAIL_IN_ONE_REGISTER(vec to, a, op, b)                                                                  \
    vec result = a, right = b; /* whole copies, or operands in a GPU's memory are read element by element */         \
    if constexpr (N % 2 == 0 && detail::has_packed_instruction<T, #op[0]>) {                                         \
      if (!std::is_constant_evaluated()) {                                                                           \
        detail::apply_in_pairs<#op[0]>(result.elements_, right.elements_);                                           \
        return result;                                                                                               \
      }                                                                                                              \
    }                                                                                                                \
    HEDDLE_UNROLL                                                                                                    \
    for (int i = 0; i < N; ++i) result[i] = static_cast<T>(result[i] op right[i]);                                   \
    return result;                                                                                                   \
  }                                                                                                                  \
  HEDDLE_DETAIL_FN friend constexpr vec operator op(const vec& a, T b) requires Kind<T> {                            \
    HEDDLE_DETAIL_IN_ONE_REGISTER(vec to, a, op, b)                                                                  \
    return a op vec(b);                                                                                              \
  }                                                                                                                  \
  HEDDLE_DETAIL_FN friend constexpr vec operator op(T a, const vec& b) requires Kind<T> {                            \
    HEDDLE_DETAIL_IN_ONE_REGISTER(vec to, a, op, b)                                                                  \
    return vec(a) op b;                                                                                              \
  }                                                                                                                  \
  HEDDLE_DETAIL_FN constexpr vec& operator op##=(const vec& b) requires Kind<T> {                                    \
    HEDDLE_DETAIL_IN_ONE_REGISTER(vec& to = *this, *this, op, b)                                                     \
    return *this = *this op b;                                                                                       \
  }                                                                                                                  \
  HEDDLE_DETAIL_FN constexpr vec& operator op##=(T b) requires Kind<T> {                                             \
    HEDDLE_DETAIL_IN_ONE_REGISTER(vec& to = *this, *this, op, b)                                                     \
    return *this = *this op b;                                                                                       \
  }
  HEDDLE_DETAIL_ELEMENTWISE(+, detail::number)
  HEDDLE_DETAIL_ELEMENTWISE(-, detail::number)
  HEDDLE_DETAIL_ELEMENTWISE(*, detail::number)
  HEDDLE_DETAIL_ELEMENTWISE(/, detail::number)
  HEDDLE_DETAIL_ELEMENTWISE(%, detail::integer)
  HEDDLE_DETAIL_ELEMENTWISE(&, detail::integer)
  HEDDLE_DETAIL_ELEMENTWISE(|, detail::integer)
  HEDDLE_DETAIL_ELEMENTWISE(^, detail::integer)
  HEDDLE_DETAIL_ELEMENTWISE(<<, detail::integer)
  HEDDLE_DETAIL_ELEMENTWISE(>>, detail::integer)
#undef HEDDLE_DETAIL_ELEMENTWISE
#undef HEDDLE_DETAIL_IN_ONE_REGISTER

  HEDDLE_DETAIL_FN constexpr vec operator+() const { return *this; }
  /// A difference from -0, so that a zero changes its sign too.
  HEDDLE_DETAIL_FN constexpr vec operator-() const { return static_cast<T>(-T{0}) - *this; }
  HEDDLE_DETAIL_FN constexpr vec operator~() const requires detail::integer<T> { return *this ^ static_cast<T>(-1); }
  // clang-format on

  /// Whether all elements are equal. (SYCL gives a vec of results.)
  HEDDLE_DETAIL_FN friend constexpr bool operator==(const vec& a, const vec& b) {
    bool equal = true;
    HEDDLE_UNROLL
    for (int i = 0; i < N; ++i) equal = equal && a[i] == b[i];
    return equal;
  }

private:
  template <class Lanes>
  HEDDLE_DETAIL_FN static void spread(Lanes& lanes, const vec& each) {
    __builtin_memcpy(&lanes, &each, sizeof lanes);
  }
  /// Not by way of a vec, which g++ 12 may build in integer registers, at thirty times the cost.
  template <class Lanes>
  HEDDLE_DETAIL_FN static void spread(Lanes& lanes, T all) {
    lanes = all - Lanes{};  // unlike a sum, this keeps the sign of a zero
  }

  /// A CPU's vector loads and stores take any address, so there the elements' own copy is already the best.
  HEDDLE_DETAIL_FN static bool moves_whole([[maybe_unused]] const T* address) {
#ifdef HEDDLE_DETAIL_DEVICE_PASS
    return N == room && reinterpret_cast<std::uintptr_t>(address) % alignment == 0;
#else
    return false;
#endif
  }

  HEDDLE_DETAIL_FN void store_whole(T* to) const {
#if defined(HEDDLE_DETAIL_NVCC) && defined(HEDDLE_DETAIL_DEVICE_PASS)
    // At a computed address nvcc 13.0 may split a struct's store, even a float4's, but not an integer's.
    if constexpr (alignment >= 8) {
      using word = std::conditional_t<alignment == 16, unsigned __int128, std::uint64_t>;
      constexpr int per_word = sizeof(word) / sizeof(T);
      word words[sizeof(vec) / sizeof(word)]{};
      HEDDLE_UNROLL
      for (int i = 0; i < N; ++i) {
        const T element = elements_[i];
        std::uint64_t bits = 0;
        __builtin_memcpy(&bits, &element, sizeof(T));
        words[i / per_word] |= word{bits} << (i % per_word * 8 * sizeof(T));
      }
      HEDDLE_UNROLL
      for (int i = 0; i < N / per_word; ++i) reinterpret_cast<word*>(to)[i] = words[i];
    } else
#endif
      *reinterpret_cast<vec*>(to) = *this;
  }

  HEDDLE_DETAIL_FN static void copy_elements(T* to, const T* from) {
    HEDDLE_UNROLL
    for (int i = 0; i < N; ++i) to[i] = from[i];
  }

  alignas(alignment) T elements_[room];
};

template <class T, std::same_as<T>... Rest>
HEDDLE_DETAIL_GUIDE vec(T, Rest...) -> vec<T, 1 + sizeof...(Rest)>;

/// `a * b + c`, fused or not, as in SYCL.
template <detail::real T>
HEDDLE_DETAIL_FN constexpr T mad(T a, T b, T c) {
  return a * b + c;
}

template <detail::half_or_bfloat16 T, int N>
HEDDLE_DETAIL_FN constexpr vec<T, N> mad(const vec<T, N>& a, const vec<T, N>& b, const vec<T, N>& c) {
  return a * b + c;
}

/// Unlike the operators, this lets clang fuse, and g++ join the vecs of neighbouring items into wider vectors.
template <std::floating_point T, int N>
HEDDLE_DETAIL_FN constexpr vec<T, N> mad(const vec<T, N>& a, const vec<T, N>& b, const vec<T, N>& c) {
#ifdef HEDDLE_DETAIL_CLANG_HOST_PASS
  if constexpr (N >= 4) {
    if (!std::is_constant_evaluated()) {
      using lanes [[gnu::vector_size(sizeof a)]] = T;
      const lanes sums = __builtin_bit_cast(lanes, a) * __builtin_bit_cast(lanes, b) + __builtin_bit_cast(lanes, c);
      return __builtin_bit_cast(vec<T, N>, sums);
    }
  }
#endif
  vec<T, N> result{};
  HEDDLE_UNROLL
  for (int i = 0; i < N; ++i) result[i] = a[i] * b[i] + c[i];
  return result;
}

/// The sum of the products of two vecs' elements, in order. It is variadic so that a program's own `dot` outranks it.
template <class V, std::same_as<V>... Other>
  requires(detail::is_vec<V> && sizeof...(Other) == 1)
HEDDLE_DETAIL_FN constexpr auto dot(const V& a, const Other&... b) {
  const V products = (a * ... * b);
  typename V::value_type sum = products[0];
  constexpr int count = V::size();  // g++ 12 drops the pragma, with a warning, if the condition holds a call
  HEDDLE_UNROLL
  for (int i = 1; i < count; ++i) sum += products[i];
  return sum;
}

}  // namespace heddle
