// One access to memory, as the checker sees it.
#pragma once

#include <heddle/core/memory_model.hpp>

#include "backend/check/arena.hpp"

namespace heddle::detail::check {

struct access_kind {
  static constexpr std::uint32_t write_bit = 1, atomic_bit = 2, group_copy_bit = 4, scope_at = 3, count = 32;

  /// `scope` is no wider than the device.
  static constexpr access_kind atomic(bool writes, memory_scope scope) {
    return {(writes ? write_bit : 0) | atomic_bit | static_cast<std::uint32_t>(scope) << scope_at};
  }

  constexpr bool writes() const { return (tag & write_bit) != 0; }
  constexpr bool is_atomic() const { return (tag & atomic_bit) != 0; }
  constexpr bool is_group_copy() const { return (tag & group_copy_bit) != 0; }
  constexpr bool is_plain() const { return tag <= write_bit; }
  constexpr memory_scope scope() const { return static_cast<memory_scope>(tag >> scope_at); }
  std::string name() const;

  std::uint32_t tag;
};

inline constexpr access_kind plain_read{0}, plain_write{access_kind::write_bit};
inline constexpr access_kind group_copy_read{access_kind::group_copy_bit};
inline constexpr access_kind group_copy_write{access_kind::group_copy_bit | access_kind::write_bit};

struct memory_access {
  std::uintptr_t address;
  std::size_t bytes;
  access_kind kind;
  std::uintptr_t instruction = 0;  ///< none for a queue's own copy or fill
  std::uint32_t path = 0;          ///< of calls to the instruction
  std::uint32_t item = 0;
  bool is_racy = false;  ///< on purpose

  address_range range() const { return {address, bytes}; }
};

}  // namespace heddle::detail::check
