// The properties of queues, buffers, accessors and reductions. Each is a flag.
#pragma once

#include <sycl/host/exception.hpp>

namespace sycl {
namespace detail {

template <int Bit>
struct flag_property {
  static constexpr unsigned flag = 1U << Bit;
};

template <class T>
concept property = requires { T::flag; };

class with_properties {
public:
  template <property P>
  bool has_property() const noexcept {
    return (flags_ & P::flag) != 0;
  }
  template <property P>
  P get_property() const {
    if (!has_property<P>()) throw_error(errc::invalid, "this object was not made with that property");
    return {};
  }

protected:
  unsigned flags_ = 0;
};

}  // namespace detail

namespace property {
namespace queue {
struct in_order : detail::flag_property<0> {};
struct enable_profiling : detail::flag_property<1> {};
}  // namespace queue
namespace buffer {
struct use_host_ptr : detail::flag_property<2> {};
/// There is one device, so it binds nothing.
struct context_bound : detail::flag_property<3> {
  explicit context_bound(const context&) {}
};
}  // namespace buffer
namespace reduction {
struct initialize_to_identity : detail::flag_property<4> {};
}  // namespace reduction
struct no_init : detail::flag_property<5> {};
}  // namespace property

// DPC++'s hints for a queue, which change nothing here.
namespace ext::oneapi::property::queue {
struct discard_events : sycl::detail::flag_property<6> {};
struct priority_low : sycl::detail::flag_property<7> {};
struct priority_normal : sycl::detail::flag_property<8> {};
struct priority_high : sycl::detail::flag_property<9> {};
}  // namespace ext::oneapi::property::queue
namespace ext::intel::property::queue {
struct immediate_command_list : sycl::detail::flag_property<10> {};
struct no_immediate_command_list : sycl::detail::flag_property<11> {};
}  // namespace ext::intel::property::queue

// Its promises for an accessor, likewise.
namespace ext::oneapi {
inline constexpr sycl::detail::flag_property<14> no_alias{};
inline constexpr sycl::detail::flag_property<15> no_offset{};
}  // namespace ext::oneapi

inline constexpr property::no_init no_init{};

template <class T>
struct is_property : std::bool_constant<detail::property<T>> {};
template <class T>
inline constexpr bool is_property_v = is_property<T>::value;

class property_list : public detail::with_properties {
public:
  template <detail::property... Properties>
  property_list(Properties...) {
    flags_ = (0U | ... | Properties::flag);
  }
};

namespace ext::oneapi {
using accessor_property_list = property_list;
}

}  // namespace sycl
