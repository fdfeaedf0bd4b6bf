// oneTBB has one set of threads for the whole process, which any thread may use.
#include <oneapi/tbb/global_control.h>
#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/task_arena.h>

#include "backend/cpu/threads/threads.hpp"

namespace heddle::detail::cpu {

std::uint32_t runtime_thread_count() {
  using control = tbb::global_control;
  return static_cast<std::uint32_t>(control::active_value(control::max_allowed_parallelism));
}

bool may_start_region() { return true; }

void run_parallel_region(std::uint32_t members, void (*f)(std::uint32_t)) {
  // A caller inside a task takes up no other task while it waits, and cancelling that task does not drop the kernel.
  // Without `fp_settings`, oneTBB would give the caller its arena's rounding modes meanwhile.
  tbb::task_group_context context{tbb::task_group_context::isolated, tbb::task_group_context::fp_settings};
  tbb::this_task_arena::isolate([&] { tbb::parallel_for(0U, members, f, tbb::static_partitioner{}, context); });
}

bool wake_helper(std::uint32_t core, void (*help)(std::uint32_t)) try {
  static auto* const arena = new tbb::task_arena{static_cast<int>(core_count())};  // never destroyed, for use at exit
  arena->enqueue([=] { help(core); });
  return true;
} catch (const std::exception&) {
  return false;
}

void enter_background_thread() {}

}  // namespace heddle::detail::cpu
