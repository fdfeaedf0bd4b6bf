// Printing and assertions in kernels.
#pragma once

#include <heddle/backend/intrinsics.hpp>
#include <heddle/core/concepts.hpp>
#include <heddle/core/range.hpp>

/// Stops the kernel if `condition` is false, with a message that names `where`: an item, a work-group or a flat
/// kernel's id. The next `wait()` throws errc::kernel_fault. NDEBUG does not remove it.
///
/// On a GPU the message is printed, and the device is lost to the process, as after any fault there.
#define HEDDLE_ASSERT(where, ...) \
  ((__VA_ARGS__) ? void() : ::heddle::detail::fail_assertion(where, #__VA_ARGS__, __FILE__, __LINE__))

namespace heddle {

/// C's printf, to which a half is a float. A GPU's output appears by the next `wait()`, and takes at most 32 arguments.
template <class... Args>
  requires(... && (detail::number<Args> || std::is_pointer_v<Args>))
HEDDLE_DETAIL_FN void printf(const char* format, Args... args) {
  detail::target::print(format, static_cast<std::conditional_t<std::is_class_v<Args>, float, Args>>(args)...);
}

namespace detail {

template <class Where>
HEDDLE_DETAIL_FN void fail_assertion(const Where& where, const char* condition, const char* file, int line) {
  using number = unsigned long long;
  if constexpr (concepts::item<Where>) {
    target::fail("%s:%d: assertion `%s` failed for item %llu (local id %u in group %llu)\n", file, line, condition,
                 number{where.get_global_linear_id()}, where.get_local_linear_id(),
                 number{where.get_group_linear_id()});
  } else if constexpr (concepts::group<Where>) {
    target::fail("%s:%d: assertion `%s` failed in %s %llu\n", file, line, condition,
                 concepts::sub_group<Where> ? "sub-group" : "group", number{where.get_group_linear_id()});
  } else if constexpr (std::convertible_to<Where, std::size_t>) {
    target::fail("%s:%d: assertion `%s` failed for item %llu\n", file, line, condition, static_cast<number>(where));
  } else if constexpr (Where::dimensions == 2) {
    target::fail("%s:%d: assertion `%s` failed for item (%llu, %llu)\n", file, line, condition, number{where[0]},
                 number{where[1]});
  } else {
    target::fail("%s:%d: assertion `%s` failed for item (%llu, %llu, %llu)\n", file, line, condition, number{where[0]},
                 number{where[1]}, number{where[2]});
  }
}

}  // namespace detail
}  // namespace heddle
