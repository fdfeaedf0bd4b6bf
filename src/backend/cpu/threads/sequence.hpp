// A graph's launches in a row, for which the threads are woken once.
#pragma once

#include <heddle/backend/cpu/task.hpp>
#include <vector>

#include "host/fault_log.hpp"

namespace heddle::detail::cpu {

using launch_list = std::vector<std::unique_ptr<parallel_task>>;

/// Runs each after the one before has ended. As in a queue, one that fails does not stop the rest.
std::unique_ptr<task> make_sequence(std::shared_ptr<const launch_list> launches, std::shared_ptr<fault_log> faults);

}  // namespace heddle::detail::cpu
