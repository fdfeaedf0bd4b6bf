// Specialization constants. Kernels are compiled ahead of time, so each reads its command group's values as it runs.
#pragma once

#include <sycl/core/index.hpp>

namespace sycl {
namespace detail {

/// The values that a command group has set, by the address of their specialization_id.
struct constant_table;

/// Null if that one was not set. A table never changes while its kernel runs, so the optimiser may take this for a
/// function of its arguments.
[[gnu::const]] const void* find_constant(const constant_table* table, const void* id) noexcept;

template <auto& Id>
using constant_type = typename std::remove_cvref_t<decltype(Id)>::value_type;

template <auto& Id>
#ifdef HEDDLE_DETAIL_CHECKED  // which is not to see the read: on a GPU, the value would be part of the kernel's code
__attribute__((noinline, no_sanitize("thread")))
#endif
inline constant_type<Id> set_or_default(const void* set) {
  return set != nullptr ? *static_cast<const constant_type<Id>*>(set) : inside::of(Id);
}

}  // namespace detail

template <class T>
class specialization_id {
public:
  using value_type = T;

  /// The arguments make the default value.
  template <class... Args>
  explicit constexpr specialization_id(Args&&... args) : impl_(static_cast<Args&&>(args)...) {}
  specialization_id(const specialization_id&) = delete;
  specialization_id& operator=(const specialization_id&) = delete;
  ~specialization_id() = default;

private:
  friend detail::inside;

  T impl_;
};

/// A kernel may take one as its last parameter.
class kernel_handler {
public:
  template <auto& Id>
  HEDDLE_FN detail::constant_type<Id> get_specialization_constant() const {
    return detail::set_or_default<Id>(detail::find_constant(table_, &Id));
  }

private:
  friend detail::inside;
  explicit kernel_handler(const detail::constant_table* table) : table_{table} {}

  const detail::constant_table* table_;
};

}  // namespace sycl
