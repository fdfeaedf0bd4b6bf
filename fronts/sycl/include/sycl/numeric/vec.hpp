// SYCL's vec. It is not heddle's, whose comparisons give one bool and whose alignment ends at 16 bytes.
#pragma once

#include <sycl/numeric/conversion.hpp>
#include <sycl/numeric/swizzle_names.hpp>

namespace sycl {

// NOLINTBEGIN(readability-identifier-naming): SYCL's names
struct elem {
  static constexpr int x = 0, y = 1, z = 2, w = 3, r = 0, g = 1, b = 2, a = 3;
  static constexpr int s0 = 0, s1 = 1, s2 = 2, s3 = 3, s4 = 4, s5 = 5, s6 = 6, s7 = 7, s8 = 8, s9 = 9;
  static constexpr int sA = 10, sB = 11, sC = 12, sD = 13, sE = 14, sF = 15;
};
// NOLINTEND(readability-identifier-naming)

namespace detail {
template <class T, int... Sources>
class swizzled;
}

template <class T, int N>
class vec : public detail::vector_base<vec<T, N>> {
  static_assert((N >= 1 && N <= 4) || N == 8 || N == 16, "heddle: a vec has 1, 2, 3, 4, 8 or 16 elements");

  static constexpr int room = N == 3 ? 4 : N;

public:
  using element_type = T;
  using value_type = T;
  using truth_type = detail::integer_of_size<sizeof(T)>;
  template <class U>
  using rebind = vec<U, N>;

  vec() = default;
  template <std::convertible_to<T> Number = T>
    requires(!detail::vector<Number>)
  constexpr explicit(N > 1) vec(Number all) : vec{detail::vector_from<vec>([&](int) { return all; })} {}
  template <class... Parts>
    requires(sizeof...(Parts) > 1) && detail::parts_of<T, N, Parts...>
  constexpr vec(Parts... parts) : elements_{} {
    detail::concatenate(elements_, parts...);
  }

  template <std::convertible_to<T> Number>
    requires(!detail::vector<Number>)
  constexpr vec& operator=(Number all) {
    return *this = vec(all);
  }

  constexpr operator T() const
    requires(N == 1)
  {
    return elements_[0];
  }

  static constexpr std::size_t size() noexcept { return N; }
  static constexpr std::size_t byte_size() noexcept { return room * sizeof(T); }
  static constexpr std::size_t get_count() { return size(); }
  static constexpr std::size_t get_size() { return byte_size(); }

  constexpr T& operator[](int i) { return elements_[i]; }
  constexpr const T& operator[](int i) const { return elements_[i]; }

  template <int... I>
  constexpr detail::swizzled<T, I...> swizzle() {
    static_assert((... && (I >= 0 && I < N)), "heddle: this swizzle names an element that the vec lacks");
    return detail::swizzled<T, I...>{elements_};
  }
  template <int... I>
  constexpr vec<T, sizeof...(I)> swizzle() const {
    return vec{*this}.template swizzle<I...>();
  }
  HEDDLE_DETAIL_SYCL_SWIZZLE_NAMES  // NOLINT(readability-identifier-naming)

      template <class U, rounding_mode Mode = rounding_mode::automatic>
      vec<U, N> convert() const {
    return detail::vector_from<vec<U, N>>([&](int i) { return detail::rounded_to<U, Mode>(elements_[i]); });
  }
  template <class Other>
  Other as() const {
    static_assert(sizeof(Other) == sizeof(vec), "heddle: as() needs a type of the same size");
    return std::bit_cast<Other>(*this);
  }

  /// `offset` counts whole vecs. A multi_ptr converts.
  void load(std::size_t offset, const T* from) {
    *this = detail::vector_from<vec>([&](int i) { return from[offset * N + i]; });
  }
  void store(std::size_t offset, T* to) const {
    for (int i = 0; i < N; ++i) to[offset * N + i] = elements_[i];
  }

private:
  alignas(room * sizeof(T) < 64 ? room * sizeof(T) : 64) T elements_[room];
};

template <class T, std::same_as<T>... Rest>
  requires(!detail::vector<T>)
vec(T, Rest...) -> vec<T, 1 + sizeof...(Rest)>;

namespace detail {

/// Some elements of a vec. It is a vec of their values, so that whatever takes a vec takes it, and it writes through.
template <class T, int... Sources>
class swizzled : public vec<T, sizeof...(Sources)> {
  static constexpr int N = sizeof...(Sources);  // NOLINT(readability-identifier-naming): as in vec
  static constexpr int sources[]{Sources...};
  using values = vec<T, N>;

public:
  constexpr explicit swizzled(T* whole) : values(whole[Sources]...), whole_{whole} {}
  swizzled(const swizzled&) = default;
  ~swizzled() = default;

  constexpr swizzled& operator=(const swizzled& other) {  // NOLINT(*-self-assignment): harmless
    return *this = values{other};
  }
  template <operand_of<values> Source>
  constexpr swizzled& operator=(const Source& source) {
    values::operator=(vector_from<values>([&](int i) { return element_at(source, i); }));
    for (int i = 0; i < N; ++i) whole_[sources[i]] = values::operator[](i);
    return *this;
  }

  constexpr T& operator[](int i) const { return whole_[sources[i]]; }
  template <int... I>
  constexpr swizzled<T, sources[I]...> swizzle() const {
    return swizzled<T, sources[I]...>{whole_};
  }
  HEDDLE_DETAIL_SYCL_SWIZZLE_NAMES  // NOLINT(readability-identifier-naming)

      void load(std::size_t offset, const T* from) {
    values::load(offset, from);
    *this = values{*this};
  }

private:
  T* whole_;
};

}  // namespace detail
}  // namespace sycl
