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
    // A copy of every byte is one that clang 19 can elide, which it must, as it copies a variable returned as `auto`.
    if (state_->count == Capacity) __builtin_memcpy(static_cast<void*>(this), &other, sizeof other);
    else copy_for_team(other);
  }
  /// As on a GPU, it copies the values of the items that the running code stands for, and no others.
  HEDDLE_DETAIL_FN private_array& operator=(const private_array& other) {  // NOLINT(*-self-assignment): harmless
#ifndef HEDDLE_DETAIL_DEVICE_PASS
    static_cast<void>(&turns_are_wanted<Capacity>);
#endif
    if (state_->inside != loop_state::level::item) {
      copy_for_team(other);
    } else {
      if (state_->item == loop_state::item_id::unknown) refuse("assigned inside an item loop before main() began");
      const auto item = static_cast<std::size_t>(state_->item);
      detail::assign(data()[item], other.data()[item]);
    }
    return *this;
  }
  /// This takes a collective's result, which is too common to pay for tracking turns.
  HEDDLE_DETAIL_FN private_array& operator=(private_array&& other) {  // NOLINT(*-noexcept-move*): it may fail
    if (state_->inside == loop_state::level::item) refuse("moved or swapped inside an item loop");
    copy_for_team(other);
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

  HEDDLE_DETAIL_FN void copy_for_team(const private_array& other) {
    const std::size_t first = state_->first;
    vector_loop(0, state_->count, [&](std::size_t i) { detail::assign(data()[first + i], other.data()[first + i]); });
  }

  HEDDLE_DETAIL_FN static void refuse(const char* what) {
    fail(errc::invalid_operation, "a private_memory was %s: use the item's own value, as in a(item) = b(item)", what);
  }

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

namespace heddle::detail {  // nvcc 12.0 and 12.1 cannot specialise a variable by its qualified name
template <class T, std::uint32_t Capacity>
inline constexpr bool is_private_memory<cpu::private_array<T, Capacity>> = true;
}  // namespace heddle::detail
