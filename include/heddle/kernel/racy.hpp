// Races that are meant. These only tell the checked build not to report them, and are no code in any other.
#pragma once

#include <concepts>
#include <cstddef>
#include <heddle/core/check_hooks.hpp>

namespace heddle {

/// Gives `accesses()`, whose reads and writes may race with any others.
///
///     const int seen = heddle::racy([&] { return parent[i]; });
template <std::invocable F>
HEDDLE_DETAIL_FN auto racy(const F& accesses) {
#ifdef HEDDLE_DETAIL_CHECKED
  const detail::check::racy_scope scope;
#endif
  return accesses();
}

/// From now on, all accesses to `count` objects of a buffer or of local memory may race. That lasts as long as the
/// buffer, or for local memory the launch. Kernels and host code may call it.
template <class T>
  requires std::is_object_v<T>
HEDDLE_DETAIL_FN void allow_races([[maybe_unused]] const T* first, [[maybe_unused]] std::size_t count = 1) {
  HEDDLE_DETAIL_CHECK(allow_races_on(first, count * sizeof(T)));
}

}  // namespace heddle
