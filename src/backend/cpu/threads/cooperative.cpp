// A cooperative launch runs in phases, from one collective of the root group to the next. Its groups are split into
// one batch for each thread, and a batch has a worker of its own, on which its groups take turns. A thread that has run
// its batch takes any that nobody has claimed. So threads wait for work and never for each other, and one can do it
// all.
#include "backend/cpu/threads/cooperative.hpp"

#include <cstring>
#include <heddle/core/local_memory.hpp>
#include <list>
#include <mutex>
#include <thread>

#include "backend/cpu/threads/cores.hpp"
#include "backend/cpu/threads/float_modes.hpp"
#include "backend/cpu/threads/spin.hpp"
#include "host/backend.hpp"
#include "host/text.hpp"

namespace heddle::detail::cpu {
namespace {

/// A worker that is kept between launches, as its stack and local memory are dear to map.
class borrowed_worker {
public:
  borrowed_worker() {
    const std::lock_guard lock{pool().mutex};
    if (pool().idle.empty()) worker_.push_front(std::make_unique<worker>());
    else worker_.splice(worker_.begin(), pool().idle, pool().idle.begin());
  }
  borrowed_worker(const borrowed_worker&) = delete;
  borrowed_worker& operator=(const borrowed_worker&) = delete;
  ~borrowed_worker() {
    worker_.front()->release_groups();
    const std::lock_guard lock{pool().mutex};
    pool().idle.splice(pool().idle.begin(), worker_);
  }

  worker* operator->() const { return worker_.front().get(); }

private:
  using list = std::list<std::unique_ptr<worker>>;

  struct idle_workers {
    std::mutex mutex;
    list idle;
  };

  static idle_workers& pool() {
    static auto* const instance = new idle_workers;  // never destroyed, for kernels that run at exit
    return *instance;
  }

  list worker_;
};

class cooperative_work final : public launch {
public:
  cooperative_work(const parallel_task& task, std::uint32_t threads)
      : launch{threads}, task_{task}, groups_(task.work().units), batches_(threads), unfinished_{threads} {
    const std::size_t bytes = task.work().local_bytes, blocks = ceil_div(bytes, sizeof(local_block));
    local_ = std::make_unique_for_overwrite<local_block[]>(groups_.size() * blocks);
    for (std::size_t i = 0; i < groups_.size(); ++i) {
      groups_[i].task = &task;
      groups_[i].index = i;
      groups_[i].local = {reinterpret_cast<std::byte*>(local_.get() + i * blocks), bytes};
    }
    for (std::size_t m = 0; m < threads; ++m) {
      batches_[m].groups = {groups_.data() + m * groups_.size() / threads,
                            groups_.data() + (m + 1) * groups_.size() / threads};
    }
  }

  /// Does all the work, and gives the fault that ended it, if any.
  const std::optional<kernel_failure>& complete() {
    const launch_cost cost{task_.work()};
    const auto start = launch_clock::now();
    if (const auto time = cost.time_alone(); time && members > 1) alone_until_ = start + *time;
    run({&task_, batches_.data()}, alone_until_);
    launch_clock::duration worked{0};
    for (const batch& b : batches_) worked += b.worked;
    if (!failure_ && members > 1) cost.record(worked, launch_clock::now() - start);
    return failure_;
  }

private:
  static constexpr std::uint64_t ended = UINT64_MAX;

  struct alignas(max_local_alignment) local_block {
    std::byte bytes[max_local_alignment];
  };

  struct alignas(64) group : resident_group {
    const parallel_task* task = nullptr;
    std::size_t index = 0;

    static void run(void* self, std::byte*) {
      const auto& g = *static_cast<const group*>(self);
      g.task->work().run_units(g.task, g.index, g.index + 1, g.local.data());
    }
  };

  struct alignas(64) batch {
    std::atomic<std::uint64_t> next_phase{0};  ///< the first that no thread has claimed
    std::span<group> groups;
    borrowed_worker runner;
    launch_clock::duration worked{0};
  };

  bool has_more() const override { return phase_.load(std::memory_order_relaxed) != ended; }

  bool work(core_slot& place, part own) noexcept override {
    place.thread.store(pthread_self(), std::memory_order_relaxed);
    std::optional<float_modes_scope> modes;
    if (own.is_helper) modes.emplace(modes_);
    const auto should_leave = [&] {
      return own.is_alone ? launch_clock::now() > alone_until_ : own.is_helper && owner_waits_for_slot();
    };

    // While all threads are here, each keeps its batch in its cache, and need not look at the others'.
    bool stood_in = !own.is_in_region;
    for (std::uint64_t phase = 0; (phase = phase_.load(std::memory_order_acquire)) != ended;) {
      if (should_leave()) return false;
      const auto is_over = [&] { return phase_.load(std::memory_order_relaxed) != phase; };
      const bool ran_own = run_if_unclaimed(batches_[own.member], phase, place);
      if (ran_own && !stood_in && poll(is_over)) continue;

      stood_in = false;
      for (std::uint32_t i = 1; i < members && !should_leave(); ++i) {
        stood_in = run_if_unclaimed(batches_[(own.member + i) % members], phase, place) || stood_in;
      }
      while (!poll(is_over) && !spin_until(is_over) && !should_leave()) {
        std::this_thread::sleep_for(std::chrono::microseconds{50});
      }
    }
    return true;
  }

  /// For a few microseconds.
  static bool poll(const auto& is_over) {
    constexpr int polls = 10'000;
    for (int i = 0; i < polls; ++i) {
      if (is_over()) return true;
    }
    return false;
  }

  bool run_if_unclaimed(batch& b, std::uint64_t phase, core_slot& place) {
    std::uint64_t next = b.next_phase.load(std::memory_order_relaxed);
    if (next != phase || !b.next_phase.compare_exchange_strong(next, phase + 1, std::memory_order_relaxed))
      return false;
    std::optional<kernel_failure> failure;
    place.working_on.store(this, std::memory_order_release);
    try {
      failure = run_batch(b, phase);
    } catch (...) {
      failure = {errc::out_of_memory, current_exception_text()};
    }
    place.working_on.store(nullptr, std::memory_order_relaxed);
    if (failure && phase_.exchange(ended) != ended) {
      failure_ = std::move(failure);
      stop_the_others(given_up_);
    }
    return true;
  }

  std::optional<kernel_failure> run_batch(batch& b, std::uint64_t phase) {
    const parallel_task::plan& plan = task_.work();
    const auto start = launch_clock::now();
    for (group& g : b.groups) {
      if (!has_more()) return std::nullopt;
      g.values = values_.of_phase(phase);
      const worker::job job{group::run, &g, plan.stack_bytes, &given_up_, plan.signature};
      if (auto failure = b.runner->take_turn(job, g)) return failure;
      if (auto failure = compare(b.groups.front(), g)) return failure;
    }
    b.worked += launch_clock::now() - start;
    if (!has_more() || unfinished_.fetch_sub(1, std::memory_order_acq_rel) != 1) return std::nullopt;

    for (const batch& other : batches_) {
      if (auto failure = compare(groups_.front(), other.groups.front())) return failure;
    }
    unfinished_.store(members, std::memory_order_relaxed);
    phase_.store(groups_.front().waits_at != nullptr ? phase + 1 : ended, std::memory_order_release);
    return std::nullopt;
  }

  /// Fails unless two groups have ended their turns alike.
  static std::optional<kernel_failure> compare(const group& a, const group& b) {
    if (a.waits_at == b.waits_at) return std::nullopt;
    if (a.waits_at == nullptr) return compare(b, a);
    if (b.waits_at != nullptr && std::strcmp(a.waits_at, b.waits_at) == 0) return std::nullopt;
    const std::string did = b.waits_at != nullptr ? concat("waits at ", b.waits_at) : "returned without reaching it";
    return kernel_failure{errc::divergence, concat("group ", a.index, " waits at ", a.waits_at, ", but group ", b.index,
                                                   " ", did, "; all groups must reach the same collective")};
  }

  const parallel_task& task_;
  const root_arrays values_{task_.work().units};
  std::unique_ptr<local_block[]> local_;
  std::vector<group> groups_;
  std::vector<batch> batches_;
  const float_modes modes_;  ///< the owner's
  std::optional<launch_clock::time_point> alone_until_;
  std::atomic<bool> given_up_{false};
  std::optional<kernel_failure> failure_;
  alignas(64) std::atomic<std::uint32_t> unfinished_;  ///< batches, in this phase
  alignas(64) std::atomic<std::uint64_t> phase_{0};
};

worker& cooperating_worker() {
  worker& running = worker::current();
  if (running.resident() != nullptr) return running;
  fail(errc::invalid_launch, "it waits for its root group, so launch it on heddle::cooperative(grid)");
}

}  // namespace

void run_cooperative(const parallel_task& task, std::uint32_t members) {
  cooperative_work work{task, members};
  if (const auto& failure = work.complete()) throw queued_fault{failure->in_kernel(task.work().signature)};
}

void wait_for_groups(const char* name) { cooperating_worker().end_turn(name); }

void* root_values() { return cooperating_worker().resident()->values; }

}  // namespace heddle::detail::cpu
