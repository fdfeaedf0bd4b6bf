// Atomics of 8 and 16 bits for a processor that has only wider ones.
#pragma once

#include <cstdint>
#include <heddle/core/macros.hpp>
#include <heddle/core/memory_model.hpp>
#include <heddle/core/number.hpp>

namespace heddle::detail {

/// A strong compare-exchange, by way of the aligned 32-bit word around the object. Its other bytes keep their values,
/// and a change to one of them means another try.
template <class Target, class T>
HEDDLE_DETAIL_FN bool compare_exchange_in_word(T* object, T& expected, T desired, memory_order order,
                                               memory_scope scope) {
  using bits = bits_like<T>;
  const auto offset = static_cast<std::uint32_t>(reinterpret_cast<std::uintptr_t>(object) % 4);
  auto* const word = reinterpret_cast<std::uint32_t*>(reinterpret_cast<char*>(object) - offset);
  const auto placed = [&](bits value) { return std::uint32_t{value} << (8 * offset); };
  const auto wanted = __builtin_bit_cast(bits, expected);

  for (std::uint32_t found = Target::load(word, memory_order::relaxed, scope);;) {
    const std::uint32_t others = found & ~placed(static_cast<bits>(-1));
    found = others | placed(wanted);
    if (Target::compare_exchange(word, found, others | placed(__builtin_bit_cast(bits, desired)), order, scope)) {
      return true;
    }
    if (const auto own = static_cast<bits>(found >> (8 * offset)); own != wanted) {
      expected = __builtin_bit_cast(T, own);
      return false;
    }
  }
}

}  // namespace heddle::detail
