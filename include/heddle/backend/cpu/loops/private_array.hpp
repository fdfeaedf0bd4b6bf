// The group form's private memory on a CPU: an array with an element for each item.
#pragma once

#include <heddle/backend/cpu/loops/state.hpp>
#include <heddle/backend/cpu/vector_loops.hpp>
#include <heddle/collective/values.hpp>

namespace heddle::detail::cpu {

template <class T, std::uint32_t Capacity>
class private_array {
public:
  using value_type = T;

  HEDDLE_DETAIL_FN explicit private_array(const loop_state* state) : state_{state} {}
  HEDDLE_DETAIL_FN private_array(const private_array& other) : state_{other.state_} {
    // A copy of every byte is one that clang can elide, which it must, as it copies a variable returned as `auto`.
    if (state_->count == Capacity) __builtin_memcpy(static_cast<void*>(this), &other, sizeof other);
    else *this = other;
  }
  /// As on a GPU, it copies the values of the items that the running code stands for, and no others.
  HEDDLE_DETAIL_FN private_array& operator=(const private_array& other) {  // NOLINT(*-self-assignment): harmless
    const std::size_t first = state_->first;
    vector_loop(0, state_->count, [&](std::size_t i) { detail::assign(data()[first + i], other.data()[first + i]); });
    return *this;
  }
  ~private_array() = default;

  HEDDLE_DETAIL_FN T& operator()(const concepts::item auto& item) {
    return data()[item.get_physical_local_linear_id()];
  }
  HEDDLE_DETAIL_FN const T& operator()(const concepts::item auto& item) const {
    return data()[item.get_physical_local_linear_id()];
  }

private:
  friend struct private_array_access;

  HEDDLE_DETAIL_FN T* data() { return values_.value; }
  HEDDLE_DETAIL_FN const T* data() const { return values_.value; }

  alignas(T) alignas(64) slot<T[Capacity]> values_;
  const loop_state* state_;
};

/// For collectives alone: no other back end has an array that a kernel could use.
struct private_array_access {
  HEDDLE_DETAIL_FN static auto* data(auto& memory) { return memory.data(); }
};

}  // namespace heddle::detail::cpu

template <class T, std::uint32_t Capacity>
inline constexpr bool heddle::detail::is_private_memory<heddle::detail::cpu::private_array<T, Capacity>> = true;
