// A block that waits for a later one, as in a hand-made barrier of the grid. A GPU runs hundreds of blocks at once, and
// here each core runs one to its end.
#include <chrono>
#include <heddle/host/device.hpp>

#include "device/launch.hpp"

namespace heddle::detail::cuda_front {

std::atomic<bool> a_wait_has_ended{false};

void watch_for_deadlock(std::size_t blocks) {
  using namespace std::chrono_literals;
  using clock = std::chrono::steady_clock;
  constexpr std::uint32_t turns_between_looks = 1 << 14;
  static std::atomic<clock::time_point> last_progress, last_look;
  thread_local std::uint32_t turns = 0;
  if (++turns % turns_between_looks != 0 || blocks <= device::find("cpu").info().compute_units) return;

  const clock::time_point now = clock::now();
  if (a_wait_has_ended.exchange(false) || now - last_look.load() > 1s) last_progress = now;  // or nobody was spinning
  last_look = now;
  if (now - last_progress.load() < 5s) return;
  fail_kernel(cudaErrorLaunchTimeout,
              "its threads have only spun for 5 s. If they wait for a later block, that cannot start: use "
              "cudaLaunchCooperativeKernel and grid.sync(), or set HEDDLE_CPU_THREADS to the number of blocks");
}

}  // namespace heddle::detail::cuda_front
