// sycl_ext_oneapi_device_global: a variable at namespace scope that kernels use.
#pragma once

#include <sycl/ext/oneapi/properties/properties.hpp>
#include <sycl/host/queue.hpp>

#define SYCL_EXT_ONEAPI_DEVICE_GLOBAL 1

namespace sycl::ext::oneapi::experimental {

// The properties of a device_global say where its copies live, and there is only one.

struct device_image_scope_key {};
inline constexpr property_value<device_image_scope_key> device_image_scope;
struct device_constant_key {};
inline constexpr property_value<device_constant_key> device_constant;

enum class host_access_enum { read, write, read_write, none };
struct host_access_key {};
template <host_access_enum Access>
inline constexpr property_value<host_access_key, Access> host_access;
inline constexpr auto host_access_read = host_access<host_access_enum::read>;
inline constexpr auto host_access_write = host_access<host_access_enum::write>;
inline constexpr auto host_access_read_write = host_access<host_access_enum::read_write>;
inline constexpr auto host_access_none = host_access<host_access_enum::none>;

#ifdef HEDDLE_DETAIL_CHECKED
#define HEDDLE_DETAIL_CONSTANT_INITIALIZER
#else
#define HEDDLE_DETAIL_CONSTANT_INITIALIZER constexpr
#endif

template <class T, class Properties = empty_properties_t>
class device_global {
  using stored = std::remove_const_t<T>;

public:
  using element_type = std::remove_extent_t<T>;

  /// With no arguments it starts as zero.
  template <class... Args>
  HEDDLE_DETAIL_CONSTANT_INITIALIZER explicit(sizeof...(Args) == 1) device_global(const Args&... args)
      : value_{args...} {
#ifdef HEDDLE_DETAIL_CHECKED
    heddle::detail::check::add_global_variable(&value_, sizeof value_, "device_global", false);
#endif
  }
  device_global(const device_global&) = delete;
  device_global& operator=(const device_global&) = delete;
  ~device_global() = default;

  T& get() noexcept { return value_; }
  const T& get() const noexcept { return value_; }
  operator T&() noexcept { return value_; }
  operator const T&() const noexcept { return value_; }
  device_global& operator=(const T& value) noexcept {
    value_ = value;
    return *this;
  }

  template <access::decorated Decorated>
  global_ptr<T, Decorated> get_multi_ptr() noexcept {
    return global_ptr<T, Decorated>{&value_};
  }
  template <access::decorated Decorated>
  global_ptr<const T, Decorated> get_multi_ptr() const noexcept {
    return global_ptr<const T, Decorated>{&value_};
  }

  // clang-format off
  template <class Index> decltype(auto) operator[](Index i) noexcept { return get()[i]; }
  template <class Index> decltype(auto) operator[](Index i) const noexcept { return get()[i]; }
  T& operator->() noexcept { return value_; }
  const T& operator->() const noexcept { return value_; }
  // clang-format on

  /// For copies: the address of `bytes` bytes from `offset` on. It throws errc::invalid if they reach outside.
  void* bytes_at(std::size_t offset, std::size_t bytes) const {
    if (offset > sizeof(T) || bytes > sizeof(T) - offset) {
      sycl::detail::throw_error(errc::invalid, "this copy reaches outside its device_global");
    }
    return reinterpret_cast<std::byte*>(&value_) + offset;
  }

private:
  mutable stored value_;  ///< the host may write one that kernels cannot
};

#undef HEDDLE_DETAIL_CONSTANT_INITIALIZER

}  // namespace sycl::ext::oneapi::experimental
