#pragma once

#include <sycl/host/buffer.hpp>
#include <sycl/kernel/element_access.hpp>

namespace sycl {
namespace detail {

/// Gives the offset of a new piece of each group's local memory.
std::size_t reserve_local(handler& cgh, const heddle::detail::any_range& extents, std::size_t element_bytes);

/// It holds an offset, and finds its group's memory through the running item.
template <class T, int Dimensions, access_mode Mode>
class local_access : public element_access<local_access<T, Dimensions, Mode>, T, Dimensions,
                                           accessed_reference<T, Mode, access::address_space::local_space>>,
                     public with_properties {
  static_assert(alignof(T) <= 64, "heddle: local memory is aligned to at most 64 bytes");

  static constexpr int rank = at_least_one(Dimensions);

public:
  static constexpr access::address_space space = access::address_space::local_space;
  template <access::decorated Decorated>
  using accessor_ptr = multi_ptr<T, space, Decorated>;

  local_access() = default;
  local_access(handler& cgh, const property_list& properties = {})
    requires(Dimensions == 0)
      : with_properties{properties}, extents_{1}, offset_{reserve_local(cgh, extents_, sizeof(T))} {}
  local_access(range<rank> extents, handler& cgh, const property_list& properties = {})
    requires(Dimensions > 0)
      : with_properties{properties},
        extents_{tuple_cast<heddle::range<rank>>(extents)},
        offset_{reserve_local(cgh, extents_, sizeof(T))} {}
  template <class U>
    requires std::same_as<const U, T>
  local_access(const local_access<U, Dimensions, Mode>& other) : extents_{other.extents_}, offset_{other.offset_} {}

  using local_access::element_access::operator=;

  HEDDLE_FN local_ptr<T> get_pointer() const noexcept { return elements().data(); }
  template <access::decorated Decorated>
  HEDDLE_FN accessor_ptr<Decorated> get_multi_ptr() const noexcept {
    return accessor_ptr<Decorated>{elements().data()};
  }

  friend bool operator==(const local_access& a, const local_access& b) { return a.offset_ == b.offset_; }

private:
  friend typename local_access::element_access;
  template <class, int, access_mode>
  friend class local_access;

  heddle::range<rank> extents() const { return extents_; }
  HEDDLE_FN heddle::view<T, rank> elements() const {
    return {reinterpret_cast<T*>(local_piece(offset_, extents_.size() * sizeof(T))), extents_};
  }

  heddle::range<rank> extents_;
  std::size_t offset_ = 0;
};

}  // namespace detail

template <class T, int N = 1>
class local_accessor : public detail::local_access<T, N, access_mode::read_write> {
public:
  using local_accessor::local_access::local_access;
  using local_accessor::local_access::operator=;
};

/// SYCL 1.2.1's local accessor.
template <class T, int N, access_mode Mode, access::placeholder Placeholder>
class accessor<T, N, Mode, target::local, Placeholder> : public detail::local_access<T, N, Mode> {
public:
  using accessor::local_access::local_access;
  using accessor::local_access::operator=;
};

}  // namespace sycl
