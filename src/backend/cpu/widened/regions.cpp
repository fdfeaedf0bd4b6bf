// What widened kernels call when their items may have parted.
#include <algorithm>
#include <cstring>
#include <heddle/backend/cpu/widened/collectives.hpp>
#include <span>

#include "backend/cpu/divergence.hpp"

namespace heddle::detail::cpu {
namespace {

divergence divergence_in(const item_states& states) { return {states.group, states.size, states.width}; }

bool has_stopped(std::uint16_t barrier) { return barrier != 0; }

/// As on fibers, items may meet from different plain barriers. Other collectives have scratch of their own.
void require_meeting(const item_states& states, const char* const* names, bool may_return_early) {
  const std::span waits_at{states.waits_at, states.size};
  const auto first = static_cast<std::uint32_t>(std::ranges::find_if(waits_at, has_stopped) - waits_at.begin());
  const std::string_view name = names[waits_at[first] - 1];
  for (std::uint32_t item = first; item < states.size; ++item) {
    if (waits_at[item] == 0 || waits_at[item] == waits_at[first]) continue;
    const std::string_view own = names[waits_at[item] - 1];
    if (own != name || name != name_of(op::barrier{})) divergence_in(states).mismatched(item, own, first, name);
  }
  if (!may_return_early && !std::ranges::all_of(waits_at, has_stopped)) {
    divergence_in(states).some_returned(name, [&](std::uint32_t item) { return has_stopped(waits_at[item]); });
  }
}

/// Picks the released items that wait at one barrier, and gives its number; 0 if none is left.
std::uint16_t take_released(item_states& states) {
  const std::span released{states.released, states.size};
  const auto first = std::ranges::find_if(released, has_stopped);
  if (first == released.end()) return 0;
  const std::uint16_t barrier = *first;
  std::uint16_t left = 0;
  for (std::size_t item = 0; item < released.size(); ++item) {
    states.runs[item] = released[item] == barrier;
    left |= released[item] = released[item] == barrier ? 0 : released[item];
  }
  states.is_split = left != 0;
  return barrier;
}

}  // namespace

std::uint32_t heddle_next_region(item_states& states, const char* const* names, bool may_return_early) {
  if (states.is_split) return take_released(states);
  if (std::memcmp(states.waits_at, states.waits_at + 1, (states.size - 1) * sizeof *states.waits_at) == 0) {
    std::fill_n(states.runs, states.size, true);
    return states.waits_at[0];
  }
  require_meeting(states, names, may_return_early);
  std::copy_n(states.waits_at, states.size, states.released);
  return take_released(states);
}

void fail_to_meet(const item_states& states, std::uint32_t item, const char* name, std::uint64_t members,
                  std::uint64_t present) {
  if ((members >> item % states.width & 1) == 0) divergence_in(states).not_member(item, name, members);
  divergence_in(states).lanes_absent(item / states.width, name, members, present);
}

}  // namespace heddle::detail::cpu
