#pragma once

#include <sycl/numeric/elementwise.hpp>

namespace sycl {

/// N numbers, laid out as an array.
template <class T, std::size_t N>
class marray : public detail::vector_base<marray<T, N>> {
public:
  using value_type = T;
  using reference = T&;
  using const_reference = const T&;
  using iterator = T*;
  using const_iterator = const T*;
  using truth_type = bool;
  template <class U>
  using rebind = marray<U, N>;

  constexpr marray() = default;
  constexpr explicit marray(const T& all) {
    for (T& element : elements_) element = all;
  }
  template <class... Parts>
    requires(sizeof...(Parts) > 1) && detail::parts_of<T, N, Parts...>
  constexpr marray(Parts... parts) {
    detail::concatenate(elements_, parts...);
  }

  constexpr marray& operator=(const T& all) { return *this = marray(all); }

  constexpr operator T() const
    requires(N == 1)
  {
    return elements_[0];
  }

  static constexpr std::size_t size() noexcept { return N; }
  constexpr T& operator[](std::size_t i) { return elements_[i]; }
  constexpr const T& operator[](std::size_t i) const { return elements_[i]; }
  constexpr T* begin() { return elements_; }
  constexpr const T* begin() const { return elements_; }
  constexpr T* end() { return elements_ + N; }
  constexpr const T* end() const { return elements_ + N; }

private:
  T elements_[N]{};
};

template <class T, std::same_as<T>... Rest>
  requires(!detail::vector<T>)
marray(T, Rest...) -> marray<T, 1 + sizeof...(Rest)>;

}  // namespace sycl
