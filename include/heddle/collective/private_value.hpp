// Private memory where each item runs the whole kernel: a plain variable, so registers on a GPU.
#pragma once

#include <heddle/collective/contract.hpp>

namespace heddle::detail {

/// The library's own way into a private memory that holds the caller's value alone.
struct private_access {
  template <class Private>
  HEDDLE_DETAIL_FN static auto value(Private& memory) -> decltype((memory.own_.value)) {
    return memory.own_.value;
  }
};

template <class T>
class private_value {
public:
  using value_type = T;

  /// g++ 12 warns when it returns an unset value in registers. Zeroing one so small costs nothing.
  HEDDLE_DETAIL_FN private_value() {
    if constexpr (sizeof(T) <= 16) own_ = zeroed<T>();
  }

  HEDDLE_DETAIL_FN T& operator()(const concepts::item auto&) { return own_.value; }
  HEDDLE_DETAIL_FN const T& operator()(const concepts::item auto&) const { return own_.value; }

private:
  friend private_access;

  slot<T> own_;
};
template <class T>
inline constexpr bool is_private_memory<private_value<T>> = true;

template <class X>
concept own_value = concepts::private_memory<X> && requires(X& memory) { private_access::value(memory); };

/// What the collectives take as a per-item operand: the caller's value itself, or a looping back end's whole array.
template <class X>
HEDDLE_DETAIL_FN auto& operand(X& x) {
  if constexpr (own_value<X>) return private_access::value(x);
  else return x;
}

}  // namespace heddle::detail
