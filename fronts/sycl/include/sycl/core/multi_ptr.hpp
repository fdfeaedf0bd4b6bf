#pragma once

#include <concepts>
#include <cstddef>
#include <iterator>
#include <sycl/core/enums.hpp>

namespace sycl {

/// A CPU has one address space, so this is a plain pointer. It compares and subscripts by converting to one.
template <class T, access::address_space Space, access::decorated Decorated = access::decorated::legacy>
class multi_ptr {
  static constexpr bool is_legacy = Decorated == access::decorated::legacy;
  static constexpr bool is_generic = Space == access::address_space::generic_space;

public:
  static constexpr bool is_decorated = Decorated == access::decorated::yes;
  static constexpr access::address_space address_space = Space;

  using value_type = T;
  using element_type = T;
  using pointer = T*;
  using pointer_t = T*;
  using const_pointer_t = const T*;
  using reference = std::add_lvalue_reference_t<T>;
  using reference_t = reference;
  using const_reference_t = std::add_lvalue_reference_t<const T>;
  using iterator_category = std::random_access_iterator_tag;
  using difference_type = std::ptrdiff_t;

  multi_ptr() = default;
  multi_ptr(std::nullptr_t) {}
  explicit(!is_legacy) multi_ptr(T* address) : address_{address} {}

  /// It is explicit from void, and from the generic space to another.
  template <class U, access::address_space From, access::decorated D>
    requires(From == Space || is_generic || From == access::address_space::generic_space) &&
            (std::is_convertible_v<U*, T*> || std::is_void_v<U>)
  explicit(!std::is_convertible_v<U*, T*> || (From != Space && !is_generic))
      multi_ptr(const multi_ptr<U, From, D>& other)
      : address_{static_cast<T*>(other.get())} {}

  template <class Accessor>
    requires(Accessor::space == Space || is_generic) && std::is_convertible_v<typename Accessor::value_type*, T*>
  multi_ptr(const Accessor& accessor) : address_{accessor.get_pointer()} {}

  T* get() const { return address_; }
  T* get_raw() const { return address_; }
  T* get_decorated() const { return address_; }
  operator T*() const { return address_; }
  reference operator*() const { return *address_; }
  T* operator->() const { return address_; }
  void prefetch(std::size_t) const {}

  multi_ptr& operator+=(difference_type n) { return address_ += n, *this; }
  multi_ptr& operator-=(difference_type n) { return *this += -n; }
  multi_ptr& operator++() { return *this += 1; }
  multi_ptr& operator--() { return *this -= 1; }
  multi_ptr operator++(int) { return multi_ptr{address_++}; }
  multi_ptr operator--(int) { return multi_ptr{address_--}; }
  // Templates, to outrank the built-in operators.
  template <std::convertible_to<difference_type> I>
  multi_ptr operator+(I n) const {
    return multi_ptr{address_ + static_cast<difference_type>(n)};
  }
  template <std::convertible_to<difference_type> I>
  multi_ptr operator-(I n) const {
    return multi_ptr{address_ - static_cast<difference_type>(n)};
  }

private:
  T* address_ = nullptr;
};

template <class Accessor>
multi_ptr(Accessor) -> multi_ptr<typename Accessor::value_type, Accessor::space, access::decorated::no>;

#define HEDDLE_DETAIL_POINTERS(space)                                                                  \
  template <class T, access::decorated Decorated = access::decorated::legacy>                          \
  using space##_ptr = multi_ptr<T, access::address_space::space##_space, Decorated>;                   \
  template <class T>                                                                                   \
  using raw_##space##_ptr = multi_ptr<T, access::address_space::space##_space, access::decorated::no>; \
  template <class T>                                                                                   \
  using decorated_##space##_ptr = multi_ptr<T, access::address_space::space##_space, access::decorated::yes>;
HEDDLE_DETAIL_POINTERS(global)
HEDDLE_DETAIL_POINTERS(local)
HEDDLE_DETAIL_POINTERS(constant)
HEDDLE_DETAIL_POINTERS(private)
HEDDLE_DETAIL_POINTERS(generic)
#undef HEDDLE_DETAIL_POINTERS

template <class T>
struct remove_decoration : std::type_identity<T> {};
template <class T>
using remove_decoration_t = T;

/// It trusts that `address` lies in `Space`.
template <access::address_space Space, access::decorated Decorated, class T>
multi_ptr<T, Space, Decorated> address_space_cast(T* address) {
  return multi_ptr<T, Space, Decorated>{address};
}

template <class T, access::address_space Space, access::decorated Decorated = access::decorated::legacy>
multi_ptr<T, Space, Decorated> make_ptr(T* address) {
  return multi_ptr<T, Space, Decorated>{address};
}

}  // namespace sycl
