// sycl_ext_oneapi_work_group_memory: a local accessor that stands for its one object, or for an array of any length.
#pragma once

#include <sycl/ext/oneapi/properties/properties.hpp>
#include <sycl/kernel/local_accessor.hpp>

#define SYCL_EXT_ONEAPI_WORK_GROUP_MEMORY 1

namespace sycl::ext::oneapi::experimental {

struct indeterminate_t {};
inline constexpr indeterminate_t indeterminate;

template <class T, class Properties = empty_properties_t>
class work_group_memory {
  using element = std::conditional_t<std::is_unbounded_array_v<T>, std::remove_extent_t<T>, T>;

public:
  using value_type = std::remove_all_extents_t<T>;

  // clang-format off
  work_group_memory(const indeterminate_t&) {}
  work_group_memory(handler& cgh) requires(!std::is_unbounded_array_v<T>) : elements_{1, cgh} {}
  work_group_memory(std::size_t count, handler& cgh) requires std::is_unbounded_array_v<T> : elements_{count, cgh} {}

  HEDDLE_FN T* operator&() const { return reinterpret_cast<T*>(elements_.begin()); }
  HEDDLE_FN operator T&() const { return *&*this; }
  // NOLINTNEXTLINE(misc-unconventional-assign-operator)
  HEDDLE_FN const work_group_memory& operator=(const T& value) const requires(!std::is_array_v<T>) {
    return elements_[0] = value, *this;
  }
  // clang-format on

  template <access::decorated Decorated = access::decorated::no>
  HEDDLE_FN local_ptr<value_type, Decorated> get_multi_ptr() const {
    return local_ptr<value_type, Decorated>{reinterpret_cast<value_type*>(elements_.begin())};
  }

private:
  local_accessor<element> elements_;
};

}  // namespace sycl::ext::oneapi::experimental
