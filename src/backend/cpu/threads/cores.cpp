#include "backend/cpu/threads/cores.hpp"

#include <condition_variable>
#include <mutex>
#include <utility>

#include "backend/cpu/queue/background.hpp"
#include "backend/cpu/sanitizers.hpp"
#include "backend/cpu/threads/spin.hpp"
#include "backend/cpu/threads/threads.hpp"

namespace heddle::detail::cpu {

/// Gives core slots to owners and helpers. Whoever waits for a free slot first counts itself and then looks; whoever
/// frees one first does so and then reads the counts. Both are sequentially consistent, so one of the two sees the
/// other.
class core_arbiter {
public:
  static core_arbiter& get() {
    static auto* const instance = new core_arbiter;  // never destroyed, for kernels that run at exit
    return *instance;
  }

  std::span<core_slot> core_slots() { return slots_; }
  bool owner_waits() const { return waiting_.load(std::memory_order_relaxed) != 0; }

  void run(launch& work, const launch::footprint& reads, std::optional<launch_clock::time_point> alone_until) {
    // Under contention each thread returns to its last slot, whose stack and local memory it has in its cache.
    thread_local std::uint32_t last_slot = 0;
    const bool is_only = launches_.fetch_add(1, std::memory_order_acquire) == 0;
    core_slot& own = acquire_slot(is_only ? 0 : last_slot);
    last_slot = static_cast<std::uint32_t>(&own - slots_.data());

    if (alone_until && run_alone(work, own, *alone_until)) {
      leave(own);
    } else if (work.members > 1 && is_only && may_start_region()) {
      run_in_region({&work, &own, reads});
      if (work.is_open_ && work.has_more())
        run_as_owner(work, acquire_slot(0));  // what was kept for a helper that left
    } else {
      if (work.members > 1) open(work, work.members - 1);
      run_as_owner(work, own);
    }
    if (work.is_open_) close(work);
    launches_.fetch_sub(1, std::memory_order_release);
  }

private:
  /// After this long, an owner is no longer overtaken by newcomers, who save a sleep that way.
  static constexpr std::chrono::milliseconds patience{1};

  /// Tells the threads of a parallel region where its launch is. Most of a short launch's time goes on fetching lines
  /// from another core, one after the other. This seldom changes, so it stays in each member's cache and lets it fetch
  /// them all at once.
  struct region_work {
    launch* work;
    core_slot* owners_slot;
    launch::footprint reads;

    bool operator==(const region_work&) const = default;
  };

  static void prefetch_two_lines(const void* lines, std::size_t first) {
    for (const std::size_t line : {first, first + 1}) __builtin_prefetch(static_cast<const char*>(lines) + 64 * line);
  }

  static bool take(core_slot& s) {
    if (s.taken || s.taken.exchange(true)) return false;
    sanitizers::acquire(&s);
    return true;
  }

  core_slot* take_any(std::size_t preferred) {
    if (take(slots_[preferred])) return &slots_[preferred];
    for (core_slot& s : slots_) {
      if (take(s)) return &s;
    }
    return nullptr;
  }

  static void release(core_slot& s) {
    sanitizers::release(&s);
    s.taken = false;
  }

  void leave(core_slot& s) {
    release(s);
    if (waiting_ == 0 && first_open_ == nullptr) return;
    const std::lock_guard lock{mutex_};
    offer_slots();
  }

  core_slot& acquire_slot(std::uint32_t preferred) {
    core_slot* found = nullptr;
    const auto acquired = [&] { return (found = take_any(preferred)) != nullptr; };
    const auto acquired_in_turn = [&] { return overdue_ == 0 && acquired(); };
    if (acquired_in_turn()) return *found;

    std::unique_lock lock{mutex_};
    ++waiting_;
    if (!slot_freed_.wait_for(lock, patience, acquired_in_turn)) {
      ++overdue_;
      slot_freed_for_overdue_.wait(lock, acquired);
      --overdue_;
    }
    --waiting_;
    offer_slots();
    return *found;
  }

  void run_as_owner(launch& work, core_slot& own) {
    work.work(own, {.member = 0, .is_helper = false, .is_in_region = false});
    leave(own);
  }

  /// Gives false if time ran out with work left that no helper has been called for.
  bool run_alone(launch& work, core_slot& own, launch_clock::time_point until) {
    own.alone_until.store(until, std::memory_order_relaxed);
    own.running_alone = &work;
    const bool is_finished = poll_in_background([] { return get().open_overdue(); }) &&
                             work.work(own, {.member = 0, .is_helper = false, .is_in_region = false, .is_alone = true});
    if (own.running_alone.exchange(nullptr) != nullptr) return is_finished;
    if (!is_finished) work.work(own, {.member = 0, .is_helper = false, .is_in_region = false});
    const std::lock_guard until_it_is_open{mutex_};
    return true;
  }

  /// An owner sees the time only between chunks, and one chunk may be long. Gives whether any launch still runs alone.
  bool open_overdue() {
    bool any_left = false;
    for (core_slot& s : slots_) {
      if (s.running_alone == nullptr) continue;
      if (launch_clock::now() < s.alone_until.load(std::memory_order_relaxed)) {
        any_left = true;
        continue;
      }
      const std::lock_guard lock{mutex_};
      if (launch* const work = s.running_alone.exchange(nullptr)) admit_helpers(*work, work->members - 1);
    }
    return any_left;
  }

  void run_in_region(const region_work& next) {
    if (region_work_ != next) region_work_ = next;
    sanitizers::release(&region_work_.work);
    run_parallel_region(next.work->members, [](std::uint32_t member) { get().work_in_region(member); });
    sanitizers::acquire(&region_work_.owners_slot);
  }

  void work_in_region(std::uint32_t member) {
    sanitizers::acquire(&region_work_.work);
    launch& work = *region_work_.work;
    prefetch_two_lines(&work, 0);
    prefetch_two_lines(region_work_.reads.task, 0);
    prefetch_two_lines(region_work_.reads.lines, member);
    core_slot* const s = member == 0 ? region_work_.owners_slot : take_any(member);
    const bool is_finished = s != nullptr && work.work(*s, {member, member != 0, true});
    if (s != nullptr) leave(*s);
    if (!is_finished) open(work, 1);  // another helper takes its place, once a slot is free
    sanitizers::release(&region_work_.owners_slot);
  }

  void open(launch& work, std::uint32_t helpers) {
    const std::lock_guard lock{mutex_};
    admit_helpers(work, helpers);
  }

  /// Under the lock.
  void admit_helpers(launch& work, std::uint32_t helpers) {
    work.helpers_wanted_ += helpers;
    if (!std::exchange(work.is_open_, true)) work.next_open_ = first_open_.exchange(&work);
    offer_slots();
  }

  /// Admits no more helpers, and waits for those at work.
  void close(launch& work) {
    const auto all_left = [&] { return work.active_helpers_ == 0; };
    std::unique_lock lock{mutex_};
    if (first_open_ == &work) first_open_ = work.next_open_;
    for (launch* l = first_open_; l != nullptr; l = l->next_open_) {
      if (l->next_open_ == &work) l->next_open_ = work.next_open_;
    }
    if (all_left()) return;
    lock.unlock();
    spin_until(all_left);
    lock.lock();
    helpers_left_.wait(lock, all_left);
  }

  /// The open launch with the fewest helpers, of those that can use one more.
  launch* neediest() const {
    launch* found = nullptr;
    for (launch* l = first_open_; l != nullptr; l = l->next_open_) {
      if (l->helpers_wanted_ != 0 && (found == nullptr || l->active_helpers_ <= found->active_helpers_) &&
          l->has_more())
        found = l;
    }
    return found;
  }

  /// Wakes an owner or else up to two helpers. Each does the same once it has a slot.
  void offer_slots() {
    if (waiting_ != 0) return (overdue_ != 0 ? slot_freed_for_overdue_ : slot_freed_).notify_one();
    const launch* const needy = neediest();
    std::uint32_t wanted = needy != nullptr ? std::min(needy->helpers_wanted_, 2U) : 0;
    for (std::uint32_t core = 0; core < slots_.size() && wanted != 0; ++core) {
      core_slot& s = slots_[core];
      if (s.helper_woken || s.taken) continue;
      s.helper_woken = wake_helper(core, [](std::uint32_t own) { get().help(own); });
      --wanted;
    }
  }

  void help(std::uint32_t core) {
    core_slot& s = slots_[core];
    std::unique_lock lock{mutex_};
    for (launch* work = nullptr; waiting_ == 0 && (work = neediest()) != nullptr && take(s);) {
      --work->helpers_wanted_;
      ++work->active_helpers_;
      offer_slots();
      lock.unlock();
      work->work(s, {.member = core % work->members, .is_helper = true, .is_in_region = false});
      release(s);
      lock.lock();
      ++work->helpers_wanted_;
      if (--work->active_helpers_ == 0) helpers_left_.notify_all();
    }
    s.helper_woken = false;
    offer_slots();
  }

  // Every thread of a region reads these, and a lone launch seldom writes one.
  std::vector<core_slot> slots_ = std::vector<core_slot>(core_count());
  std::atomic<std::uint32_t> waiting_{0};  ///< owners with no slot
  std::atomic<std::uint32_t> overdue_{0};  ///< those of them whose patience has run out
  std::atomic<launch*> first_open_{nullptr};
  region_work region_work_{};

  alignas(128) std::atomic<std::uint32_t> launches_{0};
  std::mutex mutex_;
  std::condition_variable slot_freed_;
  std::condition_variable slot_freed_for_overdue_;
  std::condition_variable helpers_left_;
};

std::span<core_slot> core_slots() { return core_arbiter::get().core_slots(); }

bool owner_waits_for_slot() { return core_arbiter::get().owner_waits(); }

void launch::run(const footprint& reads, std::optional<launch_clock::time_point> alone_until) {
  core_arbiter::get().run(*this, reads, alone_until);
}

void launch::stop_the_others(std::atomic<bool>& given_up) const {
  using namespace std::chrono;
  const auto deadline = steady_clock::now() + seconds{1};
  for (const core_slot& other : core_slots()) {
    while (other.working_on == this) {
      if (steady_clock::now() > deadline) {
        given_up = true;
        if (const pthread_t thread = other.thread; other.working_on == this) worker::interrupt(thread);
      }
      std::this_thread::sleep_for(microseconds{200});
    }
  }
}

}  // namespace heddle::detail::cpu
