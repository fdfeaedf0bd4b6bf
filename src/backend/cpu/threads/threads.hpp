// Where the threads that run kernels come from: OpenMP or oneTBB.
#pragma once

#include <cstdint>

namespace heddle::detail::cpu {

/// The cores that kernels use: as many as the user chose, or else `runtime_thread_count()` at the first call.
std::uint32_t core_count();
/// All that the process may run on, unless the runtime is set to fewer.
std::uint32_t runtime_thread_count();

/// Whether this thread may call `run_parallel_region` now, without the runtime keeping one more set of threads for it.
bool may_start_region();

/// Calls `f(member)` for each member, on the threads of the program's own parallel loops, and waits for
/// them. One thread may make several of the calls. There is one region at a time, always with the same function.
void run_parallel_region(std::uint32_t members, void (*f)(std::uint32_t member));

/// Has `help(core)` called on some other thread, when one is free. It may be asked again for a core once that call has
/// begun, and always with the same function. False if no thread can be started.
bool wake_helper(std::uint32_t core, void (*help)(std::uint32_t core));

/// To be called first by a thread that heddle starts to work on queues.
void enter_background_thread();

}  // namespace heddle::detail::cpu
