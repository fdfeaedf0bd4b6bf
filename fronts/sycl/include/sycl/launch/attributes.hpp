// SYCL's kernel attributes, for compilers that do not know them.
//
// `reqd_sub_group_size` changes what a kernel computes, so the launch must learn of it. It is a macro for `regparm`,
// which means nothing on x86-64, but is the one attribute that may stand wherever SYCL's may and that becomes part of
// the call operator's type. The other attributes only promise or hint, and are ignored.
#pragma once

#include <bit>
#include <string_view>
#include <sycl/ext/oneapi/properties/properties.hpp>
#include <sycl/kernel/context.hpp>
#include <typeinfo>

#ifdef __clang__
#pragma clang diagnostic ignored "-Wunknown-attributes"
#pragma clang diagnostic ignored "-Wgcc-compat"
#else
#pragma GCC diagnostic ignored_attributes "sycl::"
#pragma GCC diagnostic ignored_attributes "intel::"
#endif

namespace sycl::detail {

/// Stands for a width that the device lacks.
inline constexpr int other_width_code = 6;

/// The logarithm of the width.
constexpr int width_code(std::size_t width) {
  return width >= 4 && width <= native_width && std::has_single_bit(width) ? std::countr_zero(width) : other_width_code;
}

/// The width in the spelling of a function's type, where its code follows one of the `marks`.
constexpr std::uint32_t width_in(std::string_view spelling, std::initializer_list<std::string_view> marks) {
  const std::size_t at = spelling.rfind("regparm");
  if (at == std::string_view::npos) return native_width;
  spelling.remove_prefix(at);
  for (const std::string_view mark : marks) {
    if (spelling.starts_with(mark) && spelling[mark.size()] <= '9') return 1U << (spelling[mark.size()] - '0');
  }
  return 1U << other_width_code;
}

#ifdef __clang__
template <class Function, class Class>
constexpr auto width_of(Function Class::*) {
  return std::integral_constant<std::uint32_t, width_in(__PRETTY_FUNCTION__, {"regparm ("})>{};
}
#else  // g++ 12 spells it only in the mangled name: within a template as the `sizeof`, and without its arguments.
template <class Function, class Class>
std::uint32_t width_of([[maybe_unused]] Function Class::* call) {
#ifdef __cpp_rtti
  return width_in(typeid(call).name(), {"regparmILm", "regparmIXstA"});
#else
  return native_width;
#endif
}
#endif

template <class Kernel>
using properties_of = decltype(std::declval<Kernel>().get(ext::oneapi::experimental::properties_tag{}));

template <class Kernel>
concept uses_root_sync = properties_of<Kernel>::template has_property<ext::oneapi::experimental::use_root_sync_key>();

/// The most groups of such a kernel.
std::size_t max_root_groups();
/// Throws errc::nd_range for more.
void require_root_groups(std::size_t groups);

/// A kernel with the properties that its launch was given.
template <class Kernel, class Properties>
struct with_kernel_properties : Kernel {
  Properties get(ext::oneapi::experimental::properties_tag) const { return {}; }
};

/// The sub-group width of a kernel that is called with `Args`.
template <class Kernel, class... Args>
auto required_width() {
  using key = ext::oneapi::experimental::sub_group_size_key;
  if constexpr (requires { properties_of<Kernel>::template get_property<key>(); }) {
    constexpr auto width = properties_of<Kernel>::template get_property<key>().value;
    return std::integral_constant<std::uint32_t, 1U << width_code(width)>{};
  } else if constexpr (requires { &Kernel::operator(); }) {
    return width_of(&Kernel::operator());
  } else if constexpr (requires { &Kernel::template operator()<Args...>; }) {
    const auto call = &Kernel::template operator()<Args...>;
    return width_of(call);
  } else {
    return std::integral_constant<std::uint32_t, native_width>{};
  }
}

}  // namespace sycl::detail

// NOLINTBEGIN(readability-identifier-naming)
#if defined(__x86_64__) && (defined(__clang__) || defined(__cpp_rtti))
// An error about `regparm` shows the line with the comment.
#define reqd_sub_group_size(...)                                                                  \
  sub_group_size, gnu::regparm /* for a template parameter, use the property sub_group_size<N> */ \
      (sizeof(char[::sycl::detail::width_code(__VA_ARGS__)]))
#else
#define reqd_sub_group_size(...) \
  sub_group_size, gnu::aligned(sizeof(char[(__VA_ARGS__) == 32 ? 16 : -1])) /* only 32 can be had here */
#endif
// NOLINTEND(readability-identifier-naming)
