// The threads that run the tasks which nobody waits for. All queues share them.
//
// One watches the queues that are in use. Others start as tasks fall due: at most one per core for kernels, and one
// for each host task in progress, as that may block. They end when they have been idle for a while.
#pragma once

#include <memory>

namespace heddle::detail::cpu {

class task_list;

/// Has the list inspected every quarter of a millisecond, until it declines. Throws if no thread can be started.
void watch_in_background(std::shared_ptr<task_list> list);

}  // namespace heddle::detail::cpu
