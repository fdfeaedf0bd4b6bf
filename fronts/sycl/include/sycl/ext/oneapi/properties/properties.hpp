// sycl_ext_oneapi_properties: lists of properties that are known at compile time, and those of kernels.
#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <sycl/host/info.hpp>

#define SYCL_EXT_ONEAPI_PROPERTIES 1
#define SYCL_EXT_ONEAPI_KERNEL_PROPERTIES 1

namespace sycl::ext::oneapi::experimental {

template <class Key, auto... Values>
struct property_value {
  using key_t = Key;
};
template <class Key, auto Value>
struct property_value<Key, Value> {
  using key_t = Key;
  static constexpr auto value = Value;
};

template <class... Properties>
class properties : Properties... {
  template <class Key, auto... Values>
  static constexpr auto with_key(property_value<Key, Values...> found) {
    return found;
  }

public:
  constexpr properties() = default;
  constexpr properties(Properties...)
    requires(sizeof...(Properties) > 0)
  {}

  template <class Key>
  static constexpr bool has_property() {
    return (... || std::same_as<typename Properties::key_t, Key>);
  }
  template <class Key>
    requires(has_property<Key>())
  static constexpr auto get_property() {
    return with_key<Key>(properties{});
  }
};
using empty_properties_t = properties<>;

/// A kernel's member `get(properties_tag)` gives its properties.
struct properties_tag {};

/// As `reqd_sub_group_size`, but it takes a template parameter too, on any processor.
struct sub_group_size_key {};
template <std::uint32_t Size>
inline constexpr property_value<sub_group_size_key, Size> sub_group_size;

/// Lets a kernel on an nd_range wait for its root group.
struct use_root_sync_key {};
inline constexpr property_value<use_root_sync_key> use_root_sync;

// These only promise or hint, and are ignored.
struct work_group_size_key {};
template <std::size_t... Extents>
inline constexpr property_value<work_group_size_key, Extents...> work_group_size;
struct work_group_size_hint_key {};
template <std::size_t... Extents>
inline constexpr property_value<work_group_size_hint_key, Extents...> work_group_size_hint;
struct device_has_key {};
template <aspect... Aspects>
inline constexpr property_value<device_has_key, Aspects...> device_has;

}  // namespace sycl::ext::oneapi::experimental
