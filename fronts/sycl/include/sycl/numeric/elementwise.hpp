// What vec and marray share: their operators, and the rule by which a function of numbers takes them.
#pragma once

#include <concepts>
#include <sycl/numeric/half.hpp>
#include <utility>

namespace sycl::detail {

/// The base of a vec or marray. It brings the operators below into argument-dependent lookup.
template <class Self>
struct vector_base {
  using vector_type = Self;
};

template <class T>
concept vector = std::is_base_of_v<vector_base<typename T::vector_type>, T>;

template <class T>
concept short_float = heddle::detail::half_or_bfloat16<T>;
template <class T>
concept floating = std::floating_point<T> || short_float<T>;

/// The type in which a T is computed.
template <class T>
using working_type = std::conditional_t<short_float<T>, float, T>;

template <class T>
struct scalar_type : std::type_identity<T> {};
template <vector T>
struct scalar_type<T> : std::type_identity<typename T::value_type> {};

template <class T>
using scalar_of = typename scalar_type<T>::type;

template <class T>
inline constexpr std::size_t elements_in = 1;
template <vector T>
inline constexpr std::size_t elements_in<T> = T::size();

template <class... Args>
struct first_vector : std::type_identity<void> {};
template <class First, class... Rest>
struct first_vector<First, Rest...> : first_vector<Rest...> {};
template <vector First, class... Rest>
struct first_vector<First, Rest...> : std::type_identity<typename First::vector_type> {};

/// The vector among `Args`; void if there is none.
template <class... Args>
using vector_in = typename first_vector<Args...>::type;

/// Element i of a vector. A number stands for a vector full of it.
template <class T>
HEDDLE_FN constexpr decltype(auto) element_at(const T& x, [[maybe_unused]] int i) {
  if constexpr (vector<T>) return x[i];
  else return x;
}

/// The vector whose element i is `f(i)`. It has no loop, so that its elements are plain values from the start.
template <vector V, class F>
HEDDLE_FN constexpr V vector_from(const F& f) {
  V result{};
  [&]<int... I>(std::integer_sequence<int, I...>) {
    ((result[I] = static_cast<typename V::value_type>(f(I))), ...);
  }(std::make_integer_sequence<int, V::size()>{});
  return result;
}

/// `f` on arguments converted to `In`: once for numbers, and element by element if there is a vector among them.
template <class Out, class In, class F, class... Args>
HEDDLE_FN constexpr auto for_elements(const F& f, const Args&... args) {
  using V = vector_in<Args...>;
  if constexpr (std::is_void_v<V>) {
    return static_cast<Out>(f(static_cast<In>(args)...));
  } else {
    static_assert((... && (!vector<Args> || elements_in<Args> == V::size())), "heddle: these vectors differ in length");
    return vector_from<typename V::template rebind<Out>>(
        [&](int i) { return f(static_cast<In>(element_at(args, i))...); });
  }
}

/// The same for a test. It gives a bool, a marray of bool, or a vec of integers that are -1 or 0.
template <class In, class F, class... Args>
HEDDLE_FN constexpr auto test_elements(const F& f, const Args&... args) {
  using V = vector_in<Args...>;
  if constexpr (std::is_void_v<V>) return for_elements<bool, In>(f, args...);
  else return for_elements<typename V::truth_type, In>([&](auto... x) { return f(x...) ? -1 : 0; }, args...);
}

template <class T, class V>
concept operand_of = (vector<T> && std::same_as<typename T::vector_type, V>) ||
                     (!vector<T> && std::is_convertible_v<T, typename V::value_type>);

template <class A, class B>
concept vector_operands = (vector<A> || vector<B>) && operand_of<A, vector_in<A, B>> && operand_of<B, vector_in<A, B>>;

template <class... Args>
using element_in = typename vector_in<Args...>::value_type;

/// A vector or swizzle that may be assigned to.
template <class A>
concept vector_target = vector<std::remove_reference_t<A>> && !std::is_const_v<std::remove_reference_t<A>>;

// A braced list deduces no B, and so is a vector like the left side: `sum += {x, y}`.
#define HEDDLE_DETAIL_ARITHMETIC(op)                                                                      \
  template <class A, class B>                                                                             \
    requires vector_operands<A, B> && requires(element_in<A, B> x) { x op x; }                            \
  HEDDLE_FN constexpr vector_in<A, B> operator op(A a, B b) {                                             \
    return for_elements<element_in<A, B>, element_in<A, B>>([](auto x, auto y) { return x op y; }, a, b); \
  }                                                                                                       \
  template <vector_target A, class B = vector_in<std::remove_reference_t<A>>>                             \
    requires vector_operands<std::remove_reference_t<A>, B>                                               \
  HEDDLE_FN constexpr A&& operator op## = (A && a, B b) {                                                 \
    a = a op b;                                                                                           \
    return static_cast<A&&>(a);                                                                           \
  }
#define HEDDLE_DETAIL_TEST(op)                                                           \
  template <class A, class B>                                                            \
    requires vector_operands<A, B>                                                       \
  HEDDLE_FN constexpr auto operator op(A a, B b) {                                       \
    return test_elements<element_in<A, B>>([](auto x, auto y) { return x op y; }, a, b); \
  }
// clang-format off
HEDDLE_DETAIL_ARITHMETIC(+) HEDDLE_DETAIL_ARITHMETIC(-) HEDDLE_DETAIL_ARITHMETIC(*) HEDDLE_DETAIL_ARITHMETIC(/)
HEDDLE_DETAIL_ARITHMETIC(%) HEDDLE_DETAIL_ARITHMETIC(&) HEDDLE_DETAIL_ARITHMETIC(|) HEDDLE_DETAIL_ARITHMETIC(^)
HEDDLE_DETAIL_ARITHMETIC(<<) HEDDLE_DETAIL_ARITHMETIC(>>)
HEDDLE_DETAIL_TEST(==) HEDDLE_DETAIL_TEST(!=) HEDDLE_DETAIL_TEST(<) HEDDLE_DETAIL_TEST(>) HEDDLE_DETAIL_TEST(<=)
HEDDLE_DETAIL_TEST(>=) HEDDLE_DETAIL_TEST(&&) HEDDLE_DETAIL_TEST(||)

template <vector A> constexpr vector_in<A> operator+(const A& a) { return a; }
template <vector A> constexpr auto operator-(const A& a) {
  return vector_from<vector_in<A>>([&](int i) { return -a[i]; });
}
template <vector A> constexpr auto operator~(const A& a) { return a ^ static_cast<element_in<A>>(-1); }
template <vector A> constexpr auto operator!(const A& a) { return a == element_in<A>{}; }
template <vector_target A> constexpr A&& operator++(A&& a) { return static_cast<A&&>(a += 1); }
template <vector_target A> constexpr A&& operator--(A&& a) { return static_cast<A&&>(a -= 1); }
template <vector_target A> constexpr auto operator++(A&& a, int) { const auto old = +a; return ++a, old; }
template <vector_target A> constexpr auto operator--(A&& a, int) { const auto old = +a; return --a, old; }
// clang-format on
#undef HEDDLE_DETAIL_TEST
#undef HEDDLE_DETAIL_ARITHMETIC

/// Numbers and vectors that together hold N elements.
template <class T, std::size_t N, class... Parts>
concept parts_of = (... && std::is_convertible_v<scalar_of<Parts>, T>) && (0 + ... + elements_in<Parts>) == N;

template <class T, class... Parts>
HEDDLE_FN constexpr void concatenate(T* to, const Parts&... parts) {
  const auto append = [&]<class Part>(const Part& part) {
    for (std::size_t i = 0; i < elements_in<Part>; ++i) *to++ = static_cast<T>(element_at(part, static_cast<int>(i)));
  };
  (append(parts), ...);
}

}  // namespace sycl::detail
