#pragma once

#include <cstddef>
#include <cstdint>

namespace heddle::detail {

/// What the collectives in collective/simt/ remember between calls. Each thread has one, equal across its group, which
/// the optimiser keeps in registers or folds away.
struct simt_state {
  std::uint32_t scratch_half = 0;
  std::uint32_t copies = 0;  ///< asynchronous copies started
  std::uint32_t root_half = 0;
  std::byte* root_memory = nullptr;  ///< what the groups of a cooperative launch share; otherwise null
};

}  // namespace heddle::detail
