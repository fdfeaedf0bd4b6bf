// The threads that run the tasks which nobody waits for. All queues share them.
//
// One watches the queues that are in use, and the launches that run alone. Others start as tasks fall due: at most one
// per core for kernels, and one for each host task in progress, as that may block. They end when they have been idle
// for a while.
#pragma once

#include <memory>

namespace heddle::detail::cpu {

class task_list;

/// Has the list inspected every quarter of a millisecond, until it declines. Throws if no thread can be started.
void watch_in_background(std::shared_ptr<task_list> list);

/// Has `poll` called as often, until it gives false. It is always the same function. False if no thread can be started.
bool poll_in_background(bool (*poll)());

}  // namespace heddle::detail::cpu
