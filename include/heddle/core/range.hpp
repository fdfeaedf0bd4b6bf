// Extents and positions in one to three dimensions. The last dimension is the fastest.
#pragma once

#include <concepts>
#include <cstddef>
#include <heddle/core/diagnostics.hpp>
#include <utility>

namespace heddle {
namespace detail {

/// Calls `f(d)` for each d in [First, N). A loop would keep g++ 12 from holding ids in registers until too late to
/// vectorise.
template <int N, int First = 0, class F>
HEDDLE_DETAIL_FN constexpr void for_dimensions([[maybe_unused]] const F& f) {
  if constexpr (First <= 0) f(0);
  if constexpr (First <= 1 && N > 1) f(1);
  if constexpr (N > 2) f(2);
}

/// What `range` and `id` share: N numbers, compared and combined element by element.
template <class Self, int N>
class coordinates {
  static_assert(N >= 1 && N <= 3, "heddle: ranges and ids have 1 to 3 dimensions");

public:
  static constexpr int dimensions = N;

  constexpr coordinates() = default;
  template <std::integral... I>
    requires(sizeof...(I) == N)
  HEDDLE_DETAIL_FN constexpr coordinates(I... values) : values_{static_cast<std::size_t>(values)...} {}

  HEDDLE_DETAIL_FN constexpr std::size_t& operator[](int d) { return values_[d]; }
  HEDDLE_DETAIL_FN constexpr std::size_t operator[](int d) const { return values_[d]; }
  HEDDLE_DETAIL_FN constexpr std::size_t get(int d) const { return values_[d]; }

  // For structured bindings: `const auto [i, j] = item.get_global_id();`
  template <std::size_t D>
  HEDDLE_DETAIL_FN constexpr std::size_t& get() {
    return values_[D];
  }
  template <std::size_t D>
  HEDDLE_DETAIL_FN constexpr std::size_t get() const {
    return values_[D];
  }

  // Templates, so that in one dimension `i == 0` has one best meaning.
  template <std::same_as<Self> Same>
  HEDDLE_DETAIL_FN friend constexpr bool operator==(const Self& a, const Same& b) {
    bool equal = true;
    for (int d = 0; d < N; ++d) equal = equal && a[d] == b[d];
    return equal;
  }
  template <std::integral I>
  HEDDLE_DETAIL_FN friend constexpr bool operator==(const Self& a, I number) {
    static_assert(N == 1, "heddle: only an id or a range of one dimension compares with a number");
    return a[0] == static_cast<std::size_t>(number);
  }

  HEDDLE_DETAIL_OTHER_FORMS_MEMBER(flat, Self, get_global_id)
  HEDDLE_DETAIL_OTHER_FORMS_MEMBER(flat, Self, get_local_id)
  HEDDLE_DETAIL_OTHER_FORMS_MEMBER(flat, std::size_t, get_global_linear_id)
  HEDDLE_DETAIL_OTHER_FORMS_MEMBER(flat, std::size_t, get_local_linear_id)
  HEDDLE_DETAIL_OTHER_FORMS_MEMBER(flat, std::size_t, get_group_linear_id)
  HEDDLE_DETAIL_OTHER_FORMS_MEMBER(flat, void, parallel_for_work_item)
  HEDDLE_DETAIL_OTHER_FORMS_MEMBER(flat, void, parallel_for_sub_group)
  HEDDLE_DETAIL_OTHER_FORMS_MEMBER(flat, void, single)

private:
  std::size_t values_[N]{};
};

}  // namespace detail

template <int N>
struct id;

/// An extent. An integer serves as a `range<1>`.
template <int N = 1>
struct range : detail::coordinates<range<N>, N> {
  using detail::coordinates<range, N>::coordinates;

  HEDDLE_DETAIL_FN constexpr std::size_t size() const {
    std::size_t product = 1;
    detail::for_dimensions<N>([&](int d) { product *= (*this)[d]; });
    return product;
  }
  /// Whether `position` is below the extent in every dimension: the guard that a launch on `cover` needs.
  HEDDLE_DETAIL_FN constexpr bool contains(const id<N>& position) const {
    bool inside = true;
    for (int d = 0; d < N; ++d) inside = inside && position[d] < (*this)[d];
    return inside;
  }
};
template <std::integral... I>
HEDDLE_DETAIL_GUIDE range(I...) -> range<sizeof...(I)>;

/// A position. An `id<1>` converts to `std::size_t`, and arithmetic with a number uses that.
template <int N = 1>
struct id : detail::coordinates<id<N>, N> {
  using detail::coordinates<id, N>::coordinates;
  constexpr id() = default;
  HEDDLE_DETAIL_FN constexpr id(const range<N>& extents) {
    detail::for_dimensions<N>([&](int d) { (*this)[d] = extents[d]; });
  }

  HEDDLE_DETAIL_FN constexpr operator std::size_t() const
    requires(N == 1)
  {
    return this->get(0);
  }
};
template <std::integral... I>
HEDDLE_DETAIL_GUIDE id(I...) -> id<sizeof...(I)>;

template <int N>
HEDDLE_DETAIL_FN bool operator<(const id<N>&, const range<N>&) {
  static_assert(detail::never<id<N>>, "heddle: an id is not less than a range: write extents.contains(position)");
  return false;
}

/// `a / b` rounded up, without overflow: how many pieces of `b` cover `a`. `b` is positive.
template <std::integral A, std::integral B>
HEDDLE_DETAIL_FN constexpr std::common_type_t<A, B> ceil_div(A a, B b) {
  using T = std::common_type_t<A, B>;
  const auto whole = static_cast<T>(a), piece = static_cast<T>(b);
  return static_cast<T>(whole / piece + (whole % piece > 0 ? 1 : 0));
}

namespace detail {

/// A parameter that takes `{a, b}`, from which no template can deduce a dimension, but not a `range`.
template <int N>
struct braced : range<N> {
  using range<N>::range;
};

template <class T>
concept coordinate_tuple = std::same_as<T, id<T::dimensions>> || std::same_as<T, range<T::dimensions>>;

/// What an `A` combines with: a tuple as long, or a number that stands for every dimension.
template <class B, class A>
concept operand_for = (coordinate_tuple<B> && B::dimensions == A::dimensions) || std::integral<B>;

/// An `id<1>` with a number is plain arithmetic instead.
template <class A, class B>
concept gives_tuple = !(std::same_as<A, id<1>> && std::integral<B>);

/// For the bit operators, so is an `id<1>` with another.
template <class A, class B>
concept gives_tuple_of_bits = gives_tuple<A, B> && !(std::same_as<A, id<1>> && std::same_as<B, id<1>>);

/// A number is copied, as it may be an element of the tuple that it changes: `a *= a[0]`.
template <class B>
using operand_type = std::conditional_t<std::integral<B>, B, const B&>;

template <class B>
HEDDLE_DETAIL_FN constexpr std::size_t component(const B& b, [[maybe_unused]] int d) {
  if constexpr (std::integral<B>) return static_cast<std::size_t>(b);
  else return b[d];
}

template <int N>
HEDDLE_DETAIL_FN constexpr std::size_t linearize(const id<N>& position, const range<N>& extent) {
  std::size_t linear = position[0];
  for_dimensions<N, 1>([&](int d) { linear = linear * extent[d] + position[d]; });
  return linear;
}

template <int N>
HEDDLE_DETAIL_FN constexpr id<N> delinearize(std::size_t linear, const range<N>& extent) {
  id<N> position;
  for (int d = N - 1; d > 0; --d) {
    position[d] = linear % extent[d];
    linear /= extent[d];
  }
  position[0] = linear;
  return position;
}

/// Steps to the next position in row-major order, with no division.
template <int N>
HEDDLE_DETAIL_FN constexpr void advance(id<N>& position, const range<N>& extent) {
  for (int d = N - 1; d > 0; --d) {
    if (++position[d] < extent[d]) return;
    position[d] = 0;
  }
  ++position[0];
}

template <class T>
HEDDLE_DETAIL_FN constexpr T lesser(T a, std::type_identity_t<T> b) {
  return b < a ? b : a;
}

}  // namespace detail

#define HEDDLE_DETAIL_ELEMENTWISE(op, applies)                                                   \
  template <detail::coordinate_tuple A, detail::operand_for<A> B>                                \
  HEDDLE_DETAIL_FN constexpr A& operator op## = (A & a, const B& b) {                            \
    const detail::operand_type<B> by = b;                                                        \
    detail::for_dimensions<A::dimensions>([&](int d) { a[d] op## = detail::component(by, d); }); \
    return a;                                                                                    \
  }                                                                                              \
  template <detail::coordinate_tuple A, detail::operand_for<A> B>                                \
    requires detail::applies<A, B>                                                               \
  HEDDLE_DETAIL_FN constexpr A operator op(A a, const B& b) {                                    \
    return a op## = b;                                                                           \
  }                                                                                              \
  template <std::integral B, detail::coordinate_tuple A>                                         \
    requires detail::applies<A, B>                                                               \
  HEDDLE_DETAIL_FN constexpr A operator op(B b, const A& a) {                                    \
    return (A{} + b) op a;                                                                       \
  }
HEDDLE_DETAIL_ELEMENTWISE(+, gives_tuple)
HEDDLE_DETAIL_ELEMENTWISE(-, gives_tuple)
HEDDLE_DETAIL_ELEMENTWISE(*, gives_tuple)
HEDDLE_DETAIL_ELEMENTWISE(/, gives_tuple)
HEDDLE_DETAIL_ELEMENTWISE(%, gives_tuple)
HEDDLE_DETAIL_ELEMENTWISE(<<, gives_tuple_of_bits)
HEDDLE_DETAIL_ELEMENTWISE(>>, gives_tuple_of_bits)
HEDDLE_DETAIL_ELEMENTWISE(&, gives_tuple_of_bits)
HEDDLE_DETAIL_ELEMENTWISE(|, gives_tuple_of_bits)
HEDDLE_DETAIL_ELEMENTWISE(^, gives_tuple_of_bits)
#undef HEDDLE_DETAIL_ELEMENTWISE

template <detail::coordinate_tuple A>
  requires detail::gives_tuple<A, int>
HEDDLE_DETAIL_FN constexpr A operator-(const A& a) {
  return 0 - a;
}

#define HEDDLE_DETAIL_STEP(step, op)                      \
  template <detail::coordinate_tuple A>                   \
  HEDDLE_DETAIL_FN constexpr A& operator step(A& a) {     \
    return a op 1;                                        \
  }                                                       \
  template <detail::coordinate_tuple A>                   \
  HEDDLE_DETAIL_FN constexpr A operator step(A& a, int) { \
    const A before = a;                                   \
    a op 1;                                               \
    return before;                                        \
  }
HEDDLE_DETAIL_STEP(++, +=)
HEDDLE_DETAIL_STEP(--, -=)
#undef HEDDLE_DETAIL_STEP

}  // namespace heddle

// NOLINTBEGIN(bugprone-std-namespace-modification): structured bindings ask for these
template <int N>
struct std::tuple_size<heddle::range<N>> : std::integral_constant<std::size_t, N> {};
template <int N>
struct std::tuple_size<heddle::id<N>> : std::integral_constant<std::size_t, N> {};
template <std::size_t D, int N>
struct std::tuple_element<D, heddle::range<N>> : std::type_identity<std::size_t> {};
template <std::size_t D, int N>
struct std::tuple_element<D, heddle::id<N>> : std::type_identity<std::size_t> {};
// NOLINTEND(bugprone-std-namespace-modification)
