// What the library tells the checked build beyond loads and stores. In any other build a hook is no code at all.
#pragma once

#include <heddle/core/macros.hpp>

#ifdef HEDDLE_DETAIL_CHECKED
#include <cstddef>
#include <cstdint>
#include <type_traits>

#define HEDDLE_DETAIL_CHECK(...) ::heddle::detail::check::__VA_ARGS__

namespace heddle::detail::check {

void note_outside_view(const void* element, std::size_t bytes, std::size_t index, std::size_t extent);
void note_uniform(const char* what, std::uint64_t bits);

/// An index outside its view is an error once the element is touched, so `&v[v.size()]` is none.
template <class T>
HEDDLE_DETAIL_FN constexpr void view_index(const T* element, std::size_t index, std::size_t extent) {
  if (index >= extent) note_outside_view(element, sizeof(T), index, extent);
}
template <class T, class Position, class Extents>
HEDDLE_DETAIL_FN constexpr void view_position(const T* element, const Position& position, const Extents& extents) {
  for (int d = 0; d < Extents::dimensions; ++d) view_index(element, position[d], extents[d]);
}

/// All members of the caller's next collective must pass the same `value`. A type with padding is not compared.
template <class T>
HEDDLE_DETAIL_FN void uniform(const char* what, const T& value) {
  if constexpr (sizeof(T) <= 8 && (std::is_scalar_v<T> || std::has_unique_object_representations_v<T>)) {
    std::uint64_t bits = 0;
    const auto* const bytes = reinterpret_cast<const unsigned char*>(&value);
    for (std::size_t i = 0; i < sizeof(T); ++i) bits = bits << 8 | bytes[i];
    note_uniform(what, bits);
  }
}

/// A collective's operand counts as read by its own item, whichever item computes the result.
void read_operand(const void* operand, std::size_t bytes);
HEDDLE_DETAIL_FN void read_operands(const auto&... operands) { (read_operand(&operands, sizeof operands), ...); }

/// The running loop may write this, although it was declared outside.
void private_object(const void* object, std::size_t bytes);

bool is_device_memory(const void* address);

void allow_races_on(const volatile void* first, std::size_t bytes);
void change_racy_depth(int by);

/// The caller's accesses race on purpose during its life.
struct racy_scope {
  racy_scope() { change_racy_depth(1); }
  racy_scope(const racy_scope&) = delete;
  racy_scope& operator=(const racy_scope&) = delete;
  ~racy_scope() { change_racy_depth(-1); }
};

}  // namespace heddle::detail::check
#else
#define HEDDLE_DETAIL_CHECK(...) static_cast<void>(0)
#endif
