// The messages for items that do not meet as they must, on fibers or in widened code.
#pragma once

#include <cstdint>
#include <functional>
#include <string_view>

namespace heddle::detail::cpu {

/// Each throws errc::divergence for one group.
struct divergence {
  std::size_t group;
  std::uint32_t size, width;

  [[noreturn]] void some_returned(std::string_view call, const std::function<bool(std::uint32_t item)>& waits) const;
  [[noreturn]] void lanes_absent(std::uint32_t sub_group, std::string_view call, std::uint64_t members,
                                 std::uint64_t present) const;
  [[noreturn]] void mismatched(std::uint32_t item, std::string_view call, std::uint32_t other,
                               std::string_view other_call) const;
  [[noreturn]] void not_member(std::uint32_t item, std::string_view call, std::uint64_t members) const;
};

}  // namespace heddle::detail::cpu
