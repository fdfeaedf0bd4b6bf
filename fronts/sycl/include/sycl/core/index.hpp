// Extents and positions. They are not heddle's own, since in SYCL their comparisons give ids and they convert freely.
#pragma once

#include <cstddef>
#include <heddle/core/range.hpp>
#include <type_traits>

namespace sycl {

template <int N = 1>
class range;
template <int N = 1>
class id;
template <int N = 1, bool WithOffset = true>
class item;

namespace detail {

/// The front's own way into its classes.
struct inside {
  template <class T, class... Args>
  static constexpr T make(Args&&... args) {
    return T(static_cast<Args&&>(args)...);
  }
  template <class T>
  static constexpr auto& of(T& x) {
    return x.impl_;
  }
};

/// Ports from CUDA that were cut down to one dimension often still ask for dimension 2, and mean the one that is left.
template <int N>
HEDDLE_FN constexpr int dimension(int d) {
  return N == 1 ? 0 : d;
}

template <int N>
class coordinates {
  static_assert(N >= 1 && N <= 3, "heddle: ranges and ids have 1 to 3 dimensions");

public:
  static constexpr int dimensions = N;

  constexpr coordinates() = default;
  // clang-format off
  constexpr coordinates(std::size_t a) noexcept requires(N == 1) : values_{a} {}
  constexpr coordinates(std::size_t a, std::size_t b) noexcept requires(N == 2) : values_{a, b} {}
  constexpr coordinates(std::size_t a, std::size_t b, std::size_t c) noexcept requires(N == 3) : values_{a, b, c} {}
  // clang-format on

  constexpr std::size_t get(int d) const noexcept { return values_[dimension<N>(d)]; }
  constexpr std::size_t& operator[](int d) noexcept { return values_[dimension<N>(d)]; }
  constexpr std::size_t operator[](int d) const noexcept { return values_[dimension<N>(d)]; }

private:
  std::size_t values_[N]{};
};

/// The tuple whose element d is `f(d)`.
template <class Tuple, class F>
HEDDLE_FN constexpr Tuple tuple_from(const F& f) {
  if constexpr (Tuple::dimensions == 1) return Tuple(f(0));
  else if constexpr (Tuple::dimensions == 2) return Tuple(f(0), f(1));
  else return Tuple(f(0), f(1), f(2));
}

/// The same numbers as another kind of tuple, SYCL's or heddle's.
template <class To, class From>
HEDDLE_FN constexpr To tuple_cast(const From& from) {
  return tuple_from<To>([&](int d) { return from[d]; });
}

template <int N>
HEDDLE_FN constexpr std::size_t row_major(const id<N>& position, const range<N>& extents) {
  return heddle::detail::linearize(tuple_cast<heddle::id<N>>(position), tuple_cast<heddle::range<N>>(extents));
}

template <class T>
concept index_tuple = std::is_base_of_v<coordinates<T::dimensions>, T>;
template <class T>
concept index_number = std::is_integral_v<T> || std::is_enum_v<T>;

template <class A, class B>
concept index_operands = (index_tuple<A> && (index_number<B> || (index_tuple<B> && A::dimensions == B::dimensions))) ||
                         (index_number<A> && index_tuple<B>);

template <class T>
concept is_range = std::is_same_v<T, range<T::dimensions>>;

/// A range, unless there is an id among the operands.
template <class A, class B>
using index_result = std::conditional_t<index_tuple<B> && !(index_tuple<A> && is_range<B>), B, A>;

template <class T>
constexpr std::size_t index_part(const T& x, [[maybe_unused]] int d) {
  if constexpr (index_tuple<T>) return x[d];
  else return static_cast<std::size_t>(x);
}

template <class A, class B>
  requires index_operands<A, B>
constexpr bool operator==(const A& a, const B& b) noexcept {
  bool equal = true;
  for (int d = 0; d < index_result<A, B>::dimensions; ++d) equal = equal && index_part(a, d) == index_part(b, d);
  return equal;
}

#define HEDDLE_DETAIL_BINARY(op, ...)                                                                                  \
  template <class A, class B>                                                                                          \
    requires index_operands<A, B>                                                                                      \
  __VA_ARGS__ constexpr index_result<A, B> operator op(A a, B b) noexcept {                                            \
    return tuple_from<index_result<A, B>>([&](int d) -> std::size_t { return index_part(a, d) op index_part(b, d); }); \
  }
#define HEDDLE_DETAIL_ASSIGNING(op)                    \
  HEDDLE_DETAIL_BINARY(op)                             \
  template <index_tuple A, class B = A>                \
    requires index_operands<A, B>                      \
  constexpr A& operator op## = (A & a, B b) noexcept { \
    return a = tuple_cast<A>(a op b);                  \
  }
// clang-format off
HEDDLE_DETAIL_ASSIGNING(+) HEDDLE_DETAIL_ASSIGNING(-) HEDDLE_DETAIL_ASSIGNING(*) HEDDLE_DETAIL_ASSIGNING(/)
HEDDLE_DETAIL_ASSIGNING(%) HEDDLE_DETAIL_ASSIGNING(<<) HEDDLE_DETAIL_ASSIGNING(>>) HEDDLE_DETAIL_ASSIGNING(&)
HEDDLE_DETAIL_ASSIGNING(|) HEDDLE_DETAIL_ASSIGNING(^)
HEDDLE_DETAIL_BINARY(<) HEDDLE_DETAIL_BINARY(>) HEDDLE_DETAIL_BINARY(<=) HEDDLE_DETAIL_BINARY(>=)
// An id<1> keeps the language's own && and ||, so that `i < n && x[i] > 0` stops early.
HEDDLE_DETAIL_BINARY(&&, && (!std::is_convertible_v<A, bool> || !std::is_convertible_v<B, bool>))
HEDDLE_DETAIL_BINARY(||, && (!std::is_convertible_v<A, bool> || !std::is_convertible_v<B, bool>))

template <index_tuple A> constexpr A operator+(A a) noexcept { return a; }
template <index_tuple A> constexpr A operator-(A a) noexcept { return 0 - a; }
template <index_tuple A> constexpr A& operator++(A& a) noexcept { return a += 1; }
template <index_tuple A> constexpr A& operator--(A& a) noexcept { return a -= 1; }
template <index_tuple A> constexpr A operator++(A& a, int) noexcept { return ++a - 1; }
template <index_tuple A> constexpr A operator--(A& a, int) noexcept { return --a + 1; }
// clang-format on
#undef HEDDLE_DETAIL_ASSIGNING
#undef HEDDLE_DETAIL_BINARY

}  // namespace detail

template <int N>
class range : public detail::coordinates<N> {
public:
  using detail::coordinates<N>::coordinates;

  constexpr std::size_t size() const noexcept { return detail::tuple_cast<heddle::range<N>>(*this).size(); }
};
range(std::size_t) -> range<1>;
range(std::size_t, std::size_t) -> range<2>;
range(std::size_t, std::size_t, std::size_t) -> range<3>;

template <int N>
class id : public detail::coordinates<N> {
public:
  using detail::coordinates<N>::coordinates;
  constexpr id() = default;
  constexpr id(const range<N>& extents) noexcept : detail::coordinates<N>{extents} {}
  template <bool WithOffset>
  constexpr id(const item<N, WithOffset>& it) noexcept : id{it.get_id()} {}

  constexpr operator std::size_t() const noexcept
    requires(N == 1)
  {
    return this->get(0);
  }
};
id(std::size_t) -> id<1>;
id(std::size_t, std::size_t) -> id<2>;
id(std::size_t, std::size_t, std::size_t) -> id<3>;

/// The argument of a kernel on a range.
template <int N, bool WithOffset>
class item {
public:
  static constexpr int dimensions = N;

  item() = delete;

  constexpr id<N> get_id() const noexcept { return id_; }
  constexpr std::size_t get_id(int d) const noexcept { return id_[d]; }
  constexpr std::size_t operator[](int d) const noexcept { return id_[d]; }
  constexpr range<N> get_range() const noexcept { return range_; }
  constexpr std::size_t get_range(int d) const noexcept { return range_[d]; }
  constexpr std::size_t get_linear_id() const noexcept { return detail::row_major(id_ - offset_, range_); }

  // clang-format off
  constexpr id<N> get_offset() const noexcept requires WithOffset { return offset_; }
  constexpr std::size_t get_offset(int d) const noexcept requires WithOffset { return offset_[d]; }
  constexpr operator std::size_t() const noexcept requires(N == 1) { return id_[0]; }
  template <bool Without> requires(WithOffset && !Without)
  constexpr item(const item<N, Without>& other) noexcept : item{other.get_id(), other.get_range()} {}
  // clang-format on

  friend constexpr bool operator==(const item&, const item&) = default;

private:
  friend detail::inside;
  constexpr item(const id<N>& position, const range<N>& extents, const id<N>& offset = {})
      : id_{position}, range_{extents}, offset_{offset} {}

  id<N> id_;
  range<N> range_;
  id<N> offset_;
};

template <int N = 1>
class nd_range {
public:
  static constexpr int dimensions = N;

  constexpr nd_range() = default;
  constexpr nd_range(range<N> global, range<N> local, id<N> offset = {}) noexcept
      : global_{global}, local_{local}, offset_{offset} {}

  constexpr range<N> get_global_range() const noexcept { return global_; }
  constexpr range<N> get_local_range() const noexcept { return local_; }
  constexpr range<N> get_group_range() const noexcept { return global_ / local_; }
  constexpr id<N> get_offset() const noexcept { return offset_; }

  friend constexpr bool operator==(const nd_range&, const nd_range&) = default;

private:
  range<N> global_, local_;
  id<N> offset_;
};

}  // namespace sycl
