// The std::vector that a download is copied into.
#pragma once

#include <cstddef>
#include <new>
#include <type_traits>
#include <vector>

namespace heddle::detail {

/// Maps a large new allocation on all threads: one alone would spend longer on its page faults than on a copy into it.
/// Gives `data`, whose bytes then have arbitrary values, or null if it has done nothing.
const void* map_pages(void* data, std::size_t bytes);

/// Makes elements of the bytes that an empty vector's `storage` holds. That is a memmove onto itself, which costs
/// nothing, whereas one thread takes longer to zero a large vector than all take to fill it.
template <class T>
[[gnu::noinline]] void resize_without_zeroing(std::vector<T>& room, const void* storage, std::size_t count) {
  if constexpr (std::is_trivially_default_constructible_v<T> && std::is_trivially_copy_assignable_v<T> &&
                std::is_trivially_copy_constructible_v<T>) {
    room.assign(static_cast<const T*>(storage), static_cast<const T*>(storage) + count);
  } else {
    room.resize(count);
  }
}

/// `count` elements to copy over. A trivially copyable type may lack a default constructor.
template <class T>
std::vector<T> room_for(std::size_t count) {
  if constexpr (std::is_default_constructible_v<T> && std::is_move_constructible_v<T>) {
    std::vector<T> room;
    room.reserve(count);
    if (const void* const mapped = detail::map_pages(room.data(), count * sizeof(T)))
      detail::resize_without_zeroing(room, mapped, count);
    else room.resize(count);
    return room;
  } else if constexpr (std::is_default_constructible_v<T>) {
    return std::vector<T>(count);
  } else {
    alignas(T) const std::byte zeros[sizeof(T)]{};
    return std::vector<T>(count, *std::launder(reinterpret_cast<const T*>(zeros)));
  }
}

// The runtime has it for the usual numbers, since a vector's code for growing is slow to compile.
#ifndef _GLIBCXX_DEBUG  // under which a vector is another type than the runtime's
extern template std::vector<float> room_for(std::size_t);
extern template std::vector<double> room_for(std::size_t);
extern template std::vector<int> room_for(std::size_t);
extern template std::vector<unsigned> room_for(std::size_t);
extern template std::vector<long> room_for(std::size_t);
extern template std::vector<unsigned long> room_for(std::size_t);
#endif

}  // namespace heddle::detail
