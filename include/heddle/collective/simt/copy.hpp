// A work-group's copies between local and global memory, for back ends whose items are hardware lanes.
#pragma once

#include <heddle/collective/simt/exchange.hpp>

namespace heddle::detail {

/// Starts the copy in pieces of `Bytes` if they fit its alignment and length, and says whether they do.
template <std::size_t Bytes, simt_team Team, class T>
HEDDLE_DETAIL_FN bool start_copy(const Team& team, T* local, const T* global, std::size_t count, std::size_t stride) {
  const auto bytes = static_cast<std::uint32_t>(count * sizeof(T));
  const std::size_t run = stride == 1 ? bytes : sizeof(T);  // bytes that lie together on the global side
  const auto ends = reinterpret_cast<std::uintptr_t>(local) | reinterpret_cast<std::uintptr_t>(global);
  if (alignof(T) < Bytes && (ends | run) % Bytes != 0) return false;

  for (std::uint32_t at = team.rank() * Bytes; at < bytes; at += team.size() * Bytes) {
    const std::size_t from = stride == 1 ? at : at / sizeof(T) * stride * sizeof(T) + at % sizeof(T);
    team.backend.template start_copy<Bytes>(reinterpret_cast<char*>(local) + at,
                                            reinterpret_cast<const char*>(global) + from);
  }
  return true;
}

struct simt_copy {
  template <simt_team Team, class T>
  HEDDLE_DETAIL_FN static pending_copy run(op::copy, const Team& team, T* destination, const T* source,
                                           std::size_t count, std::size_t stride) {
    constexpr bool can_overlap = requires { team.backend.commit_copies(); };
    const bool inward = team.backend.is_local(destination);
    bool started = false;
    if constexpr (can_overlap) {
      started = inward && (start_copy<16>(team, destination, source, count, stride) ||
                           start_copy<4>(team, destination, source, count, stride));
    }
    if (!started) {
      for (std::size_t i = team.rank(); i < count; i += team.size()) {
        detail::assign(destination[inward ? i : i * stride], source[inward ? i * stride : i]);
      }
    }
    if constexpr (can_overlap) team.backend.commit_copies();
    return {team.backend.state, ++team.backend.state->copies};
  }

  template <simt_team Team>
  HEDDLE_DETAIL_FN static void run(op::wait_for_copy, const Team& team, std::uint32_t ticket) {
    team.backend.wait_for_copy(pending_copy{team.backend.state, ticket});
  }
};

}  // namespace heddle::detail
