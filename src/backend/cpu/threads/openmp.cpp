// OpenMP keeps a pool of threads for each thread that has ever started a region, and cannot lend it to another. So one
// of the program's threads starts regions, and all others share one set of helper threads.
#include <omp.h>
#include <sched.h>

#include <atomic>
#include <condition_variable>
#include <mutex>
#include <thread>
#include <vector>

#include "backend/cpu/sanitizers.hpp"
#include "backend/cpu/threads/spin.hpp"
#include "backend/cpu/threads/threads.hpp"

namespace heddle::detail::cpu {
namespace {

enum class role { undecided, leader, follower };

thread_local role own_role = role::undecided;
std::atomic<bool> has_leader{false};

/// Lasts as long as its thread, and so as long as its pool.
struct leadership {
  ~leadership() {
    own_role = role::follower;
    has_leader = false;
  }
};

using job = void (*)(std::uint32_t);
using processors = std::vector<int>;

/// Where the threads of a region run. It is read once, as LLVM's runtime counts each thread that asks as one of its
/// own.
struct thread_layout {
  thread_layout() {
    if (sanitizers::has_tsan() || omp_get_proc_bind() == omp_proc_bind_false) return;
    const std::size_t count = omp_get_num_places();
    const bool is_close = omp_get_proc_bind() != omp_proc_bind_spread && places.size() <= count;
    for (std::size_t member = 0; member < places.size() && count != 0; ++member) {
      const auto place = static_cast<int>(is_close ? member : member * count / places.size());
      places[member].resize(omp_get_place_num_procs(place));
      omp_get_place_proc_ids(place, places[member].data());
      anywhere.insert(anywhere.end(), places[member].begin(), places[member].end());
    }
  }

  // Each is empty unless threads are bound.
  std::vector<processors> places = std::vector<processors>(core_count());
  processors anywhere;
};

const thread_layout& layout() {
  static const auto* const instance = new thread_layout;  // never destroyed, for kernels that run at exit
  return *instance;
}

/// Under OMP_PROC_BIND, a new thread would otherwise stay on its maker's one place.
void move_to([[maybe_unused]] const processors& place) {
#ifdef __linux__
  cpu_set_t allowed{};
  for (const int processor : place) CPU_SET(processor, &allowed);
  if (!place.empty()) sched_setaffinity(0, sizeof allowed, &allowed);
#endif
}

/// The thread for one core. It runs where that thread of a region would, and so meets the same memory.
class alignas(64) helper {
public:
  /// False if its thread cannot be started.
  bool call(std::uint32_t core, job help) try {
    const std::lock_guard lock{mutex_};
    if (!started_) std::thread{&helper::serve, this, core, help}.detach();
    started_ = true;
    called_ = true;
    woken_.notify_one();
    return true;
  } catch (const std::exception&) {
    return false;
  }

private:
  [[noreturn]] void serve(std::uint32_t core, job help) {
    move_to(layout().places[core]);
    const auto is_called = [this] { return called_.load(); };
    while (true) {
      if (!spin_until(is_called)) {
        std::unique_lock lock{mutex_};
        woken_.wait(lock, is_called);
      }
      called_ = false;
      help(core);
    }
  }

  std::mutex mutex_;
  std::condition_variable woken_;
  std::atomic<bool> called_{false};
  bool started_ = false;
};

void run_on_openmp(std::uint32_t members, job f) {
  // These seldom change, and so stay in the members' caches. A variable that the region captured would not.
  struct alignas(64) orders {
    std::uint32_t members;
    job f;
  };
  static orders last;
  if (last.members != members) last = {members, f};
  // Always all the threads: libgomp ends the threads that a smaller region leaves out, and has to make them again.
#pragma omp parallel num_threads(core_count())
  for (std::uint32_t member = omp_get_thread_num(); member < last.members; member += omp_get_num_threads()) {
    last.f(member);
  }
}

/// ThreadSanitizer reports races inside OpenMP runtimes that were not built for it, so under it these threads stand in.
void run_on_own_threads(std::uint32_t members, job f) {
  static auto* const threads = new helper[core_count()];
  static const job function = f;
  static std::atomic<std::uint32_t> at_work;
  const auto take_part = [](std::uint32_t member) {
    function(member);
    at_work.fetch_sub(1, std::memory_order_release);
  };
  at_work = members;
  for (std::uint32_t member = 1; member < members; ++member) {
    if (!threads[member].call(member, take_part)) take_part(member);
  }
  take_part(0);
  while (!spin_until([] { return at_work == 0; })) std::this_thread::sleep_for(std::chrono::microseconds{50});
}

}  // namespace

std::uint32_t runtime_thread_count() { return static_cast<std::uint32_t>(omp_get_max_threads()); }

bool may_start_region() {
  if (own_role == role::follower || (own_role == role::undecided && has_leader)) return false;
  if (!sanitizers::has_tsan() && omp_get_level() != 0) return false;
  if (own_role == role::undecided && !has_leader.exchange(true)) {
    thread_local const leadership until_exit;
    own_role = role::leader;
  }
  return own_role == role::leader;
}

void run_parallel_region(std::uint32_t members, job f) {
  (sanitizers::has_tsan() ? run_on_own_threads : run_on_openmp)(members, f);
}

bool wake_helper(std::uint32_t core, job help) {
  static auto* const helpers = new helper[core_count()];  // never destroyed, as their threads never end
  return helpers[core].call(core, help);
}

void enter_background_thread() {
  own_role = role::follower;
  move_to(layout().anywhere);
}

}  // namespace heddle::detail::cpu
