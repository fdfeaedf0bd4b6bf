#include "backend/cpu/threads/sequence.hpp"

#include <deque>

#include "backend/cpu/threads/shared_work.hpp"
#include "backend/cpu/threads/spin.hpp"

namespace heddle::detail::cpu {

/// All threads go through the launches together. They wait for the work of a launch, never for each other, so any one
/// of them can do it all.
class sequence_work final : public launch {
public:
  sequence_work(const launch_list& launches, std::uint32_t threads) : launch{threads} {
    for (const auto& task : launches) steps_.emplace_back(*task, threads);
  }

  void complete(fault_log& faults) {
    run({this, this}, std::nullopt);
    for (const step& s : steps_) {
      if (s.work.failure_) faults.add(s.work.failure_->in_kernel(s.work.plan_.signature));
      else s.record_cost();
    }
  }

  static bool is_for_one_thread(const parallel_task::plan& plan) {
    return plan.units == 1 || launch_cost{plan}.time_alone();
  }

private:
  struct step {
    step(const parallel_task& task, std::size_t threads)
        : shares(is_for_one_thread(task.work()) ? 1 : std::min(threads, task.work().units)),
          work{task, task.work(), shares} {
      work.size_chunks_for(launch_cost{task.work()});
    }

    /// Takes part, and says whether it stayed until nothing was left to begin.
    bool join(core_slot& place, part own) {
      if (shares.size() > 1) return work.work(place, {own.member % work.members, own.is_helper, false});
      if (is_taken.exchange(true, std::memory_order_relaxed)) return true;
      const auto start = launch_clock::now();
      work.work(place, {0, own.is_helper, false});
      shares[0].add_work(launch_clock::now() - start);
      return true;
    }
    bool is_all_begun() const { return shares.size() == 1 || !work.has_more(); }

    void record_cost() const {
      launch_clock::duration worked{0};
      for (const share& s : shares) worked += s.worked();
      launch_cost{work.plan_}.record(worked, worked);
    }

    std::vector<share> shares;
    shared_work work;
    alignas(64) std::atomic<std::uint32_t> inside{0};  ///< threads
    std::atomic<bool> is_taken{false};
  };

  bool has_more() const override { return current_.load(std::memory_order_relaxed) < steps_.size(); }

  bool work(core_slot& place, part own) noexcept override {
    for (std::size_t i = 0; (i = current_.load(std::memory_order_acquire)) < steps_.size();) {
      step& s = steps_[i];
      s.inside.fetch_add(1, std::memory_order_acq_rel);
      const bool stayed = s.join(place, own);
      const bool is_all_begun = s.is_all_begun();  // read before leaving, so whoever began the rest is counted
      if (s.inside.fetch_sub(1, std::memory_order_acq_rel) == 1 && is_all_begun) {
        current_.compare_exchange_strong(i, i + 1, std::memory_order_acq_rel);
      } else if (!stayed || !wait_for_end(i, own)) {
        return false;
      }
    }
    return true;
  }

  /// Until the step is over or deserted. False if this thread should leave first.
  bool wait_for_end(std::size_t i, part own) const {
    constexpr int polls_before_yielding = 2000;
    const auto is_over = [&] {
      return current_.load(std::memory_order_relaxed) != i || steps_[i].inside.load(std::memory_order_relaxed) == 0;
    };
    for (int poll = 0; poll < polls_before_yielding; ++poll) {
      if (current_.load(std::memory_order_relaxed) != i) return true;
    }
    while (!spin_until(is_over)) {
      if (own.is_helper && owner_waits_for_slot()) return false;
      std::this_thread::sleep_for(std::chrono::microseconds{50});
    }
    return true;
  }

  std::deque<step> steps_;
  alignas(64) std::atomic<std::size_t> current_{0};
};

namespace {

class sequence_task final : public task {
public:
  sequence_task(std::shared_ptr<const launch_list> launches, std::shared_ptr<fault_log> faults)
      : task{"graph"}, launches_{std::move(launches)}, faults_{std::move(faults)} {}

  bool may_block() const override { return false; }

  void run() override {
    std::size_t threads = 1, fibers = 0;
    bool has_cooperative = false;
    for (const auto& next : *launches_) {
      next->rewind();
      has_cooperative = has_cooperative || next->work().is_cooperative;
      fibers = std::max<std::size_t>(fibers, next->work().fibers);
      if (!sequence_work::is_for_one_thread(next->work())) threads = std::max(threads, next->work().units);
    }
    threads = std::min<std::size_t>(threads, core_count());
    if (threads == 1 || has_cooperative) return run_one_by_one();
    const stack_claim stacks{threads, fibers};
    sequence_work{*launches_, static_cast<std::uint32_t>(stacks.threads())}.complete(*faults_);
  }

private:
  /// Each calls other threads for itself, if it needs them.
  void run_one_by_one() {
    for (const auto& next : *launches_) {
      try {
        next->run();
      } catch (const queued_fault& fault) {
        faults_->add(fault.cause);
      }
    }
  }

  std::shared_ptr<const launch_list> launches_;
  std::shared_ptr<fault_log> faults_;
};

}  // namespace

std::unique_ptr<task> make_sequence(std::shared_ptr<const launch_list> launches, std::shared_ptr<fault_log> faults) {
  return std::make_unique<sequence_task>(std::move(launches), std::move(faults));
}

}  // namespace heddle::detail::cpu
