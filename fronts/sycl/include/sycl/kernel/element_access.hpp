// What every kind of accessor offers: subscripts, sizes and iterators over a heddle::view.
#pragma once

#include <heddle/core/view.hpp>
#include <iterator>
#include <sycl/core/index.hpp>
#include <sycl/kernel/atomic_ref.hpp>

namespace sycl::detail {

/// Steps in row-major order through a view whose rows may be padded.
template <class T, int N>
class view_iterator {
public:
  using value_type = std::remove_const_t<T>;
  using difference_type = std::ptrdiff_t;
  using pointer = T*;
  using reference = T&;
  using iterator_category = std::random_access_iterator_tag;

  view_iterator() = default;
  view_iterator(const heddle::view<T, N>& elements, difference_type index) : elements_{elements}, index_{index} {}
  operator view_iterator<const T, N>() const
    requires(!std::is_const_v<T>)
  {
    return {elements_, index_};
  }

  T& operator[](difference_type n) const {
    return elements_[heddle::detail::delinearize(static_cast<std::size_t>(index_ + n), elements_.extents())];
  }
  T& operator*() const { return (*this)[0]; }
  T* operator->() const { return &**this; }

  view_iterator& operator+=(difference_type n) { return index_ += n, *this; }
  view_iterator& operator-=(difference_type n) { return *this += -n; }
  view_iterator& operator++() { return *this += 1; }
  view_iterator& operator--() { return *this -= 1; }
  view_iterator operator++(int) { return ++*this - 1; }
  view_iterator operator--(int) { return --*this + 1; }
  friend view_iterator operator+(view_iterator i, difference_type n) { return i += n; }
  friend view_iterator operator+(difference_type n, view_iterator i) { return i += n; }
  friend view_iterator operator-(view_iterator i, difference_type n) { return i -= n; }
  friend difference_type operator-(const view_iterator& a, const view_iterator& b) { return a.index_ - b.index_; }
  friend bool operator==(const view_iterator& a, const view_iterator& b) { return a.index_ == b.index_; }
  friend auto operator<=>(const view_iterator& a, const view_iterator& b) { return a.index_ <=> b.index_; }

private:
  heddle::view<T, N> elements_;
  difference_type index_ = 0;
};

/// `a[i]` of several dimensions, on its way to `a[i][j]`. `Given` subscripts are known.
template <class T, int N, int Given, class Reference>
struct partial_subscript {
  heddle::view<T, N> elements;
  heddle::id<N> position;

  HEDDLE_FN decltype(auto) operator[](std::size_t i) const {
    heddle::id<N> next = position;
    next[Given] = i;
    if constexpr (Given + 1 < N) return partial_subscript<T, N, Given + 1, Reference>{elements, next};
    else if constexpr (std::is_reference_v<Reference>) return elements[next];
    else return Reference{make_ptr<T, Reference::space>(&elements[next])};
  }
};

/// An accessor of no dimensions has one element.
constexpr int at_least_one(int dimensions) { return dimensions > 0 ? dimensions : 1; }

/// `Self` has `elements()`, a view. `Reference` is `T&`, or an `atomic` for SYCL 1.2.1's atomic mode.
template <class Self, class T, int Dimensions, class Reference = T&>
class element_access {
  static constexpr int rank = at_least_one(Dimensions);

  template <class U>
  using iterator_over = std::conditional_t<rank == 1, U*, view_iterator<U, rank>>;

public:
  using value_type = T;
  using reference = T&;
  using const_reference = const T&;
  using size_type = std::size_t;
  using difference_type = std::ptrdiff_t;
  using iterator = iterator_over<T>;
  using const_iterator = iterator_over<const T>;
  using reverse_iterator = std::reverse_iterator<iterator>;
  using const_reverse_iterator = std::reverse_iterator<const_iterator>;

  range<rank> get_range() const { return tuple_cast<range<rank>>(self().extents()); }
  std::size_t size() const noexcept { return self().extents().size(); }
  std::size_t byte_size() const noexcept { return size() * sizeof(T); }
  std::size_t max_size() const noexcept { return PTRDIFF_MAX / sizeof(T); }
  std::size_t get_count() const { return size(); }
  std::size_t get_size() const { return byte_size(); }
  bool empty() const noexcept { return size() == 0; }

  // clang-format off
  HEDDLE_FN decltype(auto) operator[](std::size_t i) const requires(Dimensions > 0) { return from<0>({})[i]; }
  template <std::same_as<id<rank>> Id = id<rank>> requires(Dimensions > 0)
  HEDDLE_FN Reference operator[](const Id& position) const {
    return from<rank - 1>(tuple_cast<heddle::id<rank>>(position))[position[rank - 1]];
  }
  template <bool WithOffset>
  HEDDLE_FN Reference operator[](const item<rank, WithOffset>& it) const { return (*this)[it.get_id()]; }
  HEDDLE_FN operator Reference() const requires(Dimensions == 0) { return from<0>({})[0]; }
  // NOLINTNEXTLINE(misc-unconventional-assign-operator)
  const Self& operator=(const T& value) const requires(Dimensions == 0) { return *begin() = value, self(); }
  // clang-format on

  iterator begin() const noexcept {
    if constexpr (rank == 1) return self().elements().data();
    else return {self().elements(), 0};
  }
  iterator end() const noexcept { return begin() + static_cast<difference_type>(size()); }
  const_iterator cbegin() const noexcept { return begin(); }
  const_iterator cend() const noexcept { return end(); }
  reverse_iterator rbegin() const noexcept { return reverse_iterator{end()}; }
  reverse_iterator rend() const noexcept { return reverse_iterator{begin()}; }
  const_reverse_iterator crbegin() const noexcept { return const_reverse_iterator{cend()}; }
  const_reverse_iterator crend() const noexcept { return const_reverse_iterator{cbegin()}; }

  void swap(Self& other) noexcept { std::swap(static_cast<Self&>(*this), other); }

private:
  HEDDLE_FN const Self& self() const { return static_cast<const Self&>(*this); }

  template <int Given>
  HEDDLE_FN partial_subscript<T, rank, Given, Reference> from(const heddle::id<rank>& position) const {
    return {self().elements(), position};
  }
};

template <class T, access_mode Mode>
using accessed_type = std::conditional_t<Mode == access_mode::read, const T, T>;

template <class T, access_mode Mode, access::address_space Space>
using accessed_reference = std::conditional_t<Mode == access_mode::atomic, atomic<T, Space>, accessed_type<T, Mode>&>;

}  // namespace sycl::detail
