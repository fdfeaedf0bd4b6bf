// Launches whose groups wait for each other.
#pragma once

#include <heddle/backend/cpu/task.hpp>
#include <heddle/collective/team.hpp>
#include <memory>

namespace heddle::detail::cpu {

/// Runs all of it on up to `members` threads, and throws a `queued_fault` if it fails.
void run_cooperative(const parallel_task& task, std::uint32_t members);

/// What `root_values` gives. Phases alternate between two arrays, so that a group may write the next while others
/// still read the last.
class root_arrays {
public:
  explicit root_arrays(std::size_t groups) : groups_{groups}, values_{new value[2 * groups]} {}

  void* of_phase(std::uint64_t phase) const { return &values_[phase % 2 * groups_]; }

private:
  struct alignas(max_root_value_bytes) value {
    std::byte bytes[max_root_value_bytes];
  };

  std::size_t groups_;
  std::unique_ptr<value[]> values_;
};

}  // namespace heddle::detail::cpu
