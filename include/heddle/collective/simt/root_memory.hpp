#pragma once

#include <heddle/collective/team.hpp>

namespace heddle::detail {

/// The device memory that the groups of a cooperative launch share: the barrier's counter, which starts as zero, and
/// then two arrays of a value for each group.
struct root_memory {
  static constexpr std::size_t counter_bytes = sizeof(std::uint32_t);

  HEDDLE_DETAIL_FN static constexpr std::size_t offset_of_array(std::size_t which, std::size_t groups) {
    return (1 + which * groups) * max_root_value_bytes;
  }
  static constexpr std::size_t bytes_for(std::size_t groups) { return offset_of_array(2, groups); }
};

}  // namespace heddle::detail
