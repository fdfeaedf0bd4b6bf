// Shares a launch's units out among its threads.
#pragma once

#include <algorithm>
#include <bit>
#include <heddle/backend/cpu/task.hpp>

#include "backend/cpu/threads/cores.hpp"
#include "backend/cpu/threads/float_modes.hpp"
#include "backend/cpu/threads/threads.hpp"
#include "host/backend.hpp"

namespace heddle::detail::cpu {

/// Counts the chunks that are taken from either end of one member's part of the units.
class alignas(64) share {
public:
  bool has_more(std::uint32_t chunks) const { return total(taken_.load(std::memory_order_relaxed)) < chunks; }
  /// Whether it has more besides its first.
  bool can_spare(std::uint32_t chunks) const {
    const std::uint64_t taken = taken_.load(std::memory_order_relaxed);
    return total(taken) + (taken % one_from_back == 0 ? 1 : 0) < chunks;
  }

  struct chunk_run {
    std::size_t first, count;
  };

  /// Up to `most` of its `chunks`, or none if none is left.
  chunk_run take_from_front(std::uint32_t chunks, std::uint32_t most) {
    const std::uint64_t before = taken_.fetch_add(most, std::memory_order_relaxed);
    return {before % one_from_back, total(before) < chunks ? std::min<std::size_t>(most, chunks - total(before)) : 0};
  }
  /// One, or none.
  chunk_run take_from_back(std::uint32_t chunks) {
    const std::uint64_t before = taken_.fetch_add(one_from_back, std::memory_order_relaxed);
    return {chunks - 1 - before / one_from_back, total(before) < chunks ? 1U : 0U};
  }

  /// The time that its member spent on chunks, its own or others'.
  launch_clock::duration worked() const { return launch_clock::duration{worked_.load(std::memory_order_relaxed)}; }
  void add_work(launch_clock::duration time) { worked_.fetch_add(time.count(), std::memory_order_relaxed); }

private:
  static constexpr std::uint64_t one_from_back = std::uint64_t{1} << 32;

  static std::uint64_t total(std::uint64_t taken) { return taken / one_from_back + taken % one_from_back; }

  std::atomic<std::uint64_t> taken_{0};
  std::atomic<launch_clock::rep> worked_{0};
};

/// The units are split evenly among the threads, so in every launch, copy and fill a thread gets the same memory, which
/// it was the first to touch. One that finishes early steals chunks from the back of the others' shares.
class alignas(64) shared_work final : public launch {
public:
  shared_work(const parallel_task& task, const parallel_task::plan& plan, std::span<share> shares)
      : launch{static_cast<std::uint32_t>(shares.size())}, task_{task}, plan_{plan}, shares_{shares.data()} {}

  /// Does all the work, and gives the fault that ended it, if any.
  const std::optional<kernel_failure>& complete() {
    if (members == 1) {
      run({&task_, shares_}, std::nullopt);
      return failure_;
    }
    const launch_cost cost{plan_};
    size_chunks_for(cost);
    const auto start = launch_clock::now();
    const bool may_race = !cost.time_alone() && plan_.units >= least_units_to_race * members;
    if (may_race) time_to_beat_ = cost.time_to_beat();
    if (const auto time = time_to_beat_ ? time_to_beat_ : cost.time_alone()) alone_until_ = start + *time;
    run({&task_, shares_}, alone_until_);
    const auto elapsed = launch_clock::now() - start;
    launch_clock::duration worked{0};
    for (const share& s : std::span{shares_, members}) worked += s.worked();
    if (failure_) return failure_;
    cost.record(worked, elapsed);
    if (time_to_beat_) cost.record_race(worked == shares_[0].worked() && elapsed <= *time_to_beat_);
    else if (may_race) cost.record_shared(elapsed);
    return failure_;
  }

private:
  friend class sequence_work;

  static constexpr std::size_t most_chunks_per_share = 32;
  static constexpr std::size_t whole_vectors = 64;
  /// For each member. A race that is lost costs the time of one chunk.
  static constexpr std::size_t least_units_to_race = 16;

  /// One thread's turn.
  struct participant {
    shared_work& work;
    part own;
    bool left_early = false;
    std::uint32_t chunks_run = 0;

    bool should_leave() const {
      if (own.is_alone) return chunks_run != 0 && launch_clock::now() > work.due_after(chunks_run);
      return own.is_helper && owner_waits_for_slot();
    }

    /// Alone, it takes ever more at a time as they prove light, unless it has a pace to keep.
    share::chunk_run take(share& s, std::uint32_t chunks, bool is_own) const {
      const std::uint32_t most = work.time_to_beat_ ? 1 : chunks;
      if (own.is_alone) return s.take_from_front(chunks, std::clamp<std::uint32_t>(3 * chunks_run, 1, most));
      return is_own ? s.take_from_front(chunks, 1) : s.take_from_back(chunks);
    }

    /// In a parallel region, each share's first chunk is kept for its member.
    bool may_steal(const share& s, std::uint32_t chunks) const {
      return own.is_in_region ? chunks > 1 && s.can_spare(chunks) : s.has_more(chunks);
    }

    void run(std::byte* local) {
      if (work.members == 1) return work.plan_.run_units(&work.task_, 0, work.plan_.units, local);
      const auto start = launch_clock::now();
      run_chunks(local);
      if (chunks_run != 0) work.shares_[own.member].add_work(launch_clock::now() - start);
    }

    void run_chunks(std::byte* local) {
      const parallel_task::plan& plan = work.plan_;
      const std::uint32_t chunks = work.chunks_per_share();
      const std::size_t all_chunks = std::size_t{chunks} * work.members;
      const std::size_t size = plan.units / all_chunks, rest = plan.units % all_chunks;
      const std::size_t step = std::bit_floor(std::clamp<std::size_t>(size / 8, 1, whole_vectors));
      const auto start_of = [&](std::size_t chunk) {
        return chunk == all_chunks ? plan.units : (chunk * size + chunk * rest / all_chunks) & ~(step - 1);
      };
      for (std::uint32_t i = 0, m = own.member; i < work.members; ++i, m = m + 1 < work.members ? m + 1 : 0) {
        share& s = work.shares_[m];
        while ((i == 0 || may_steal(s, chunks)) && !work.failed_.load(std::memory_order_relaxed)) {
          left_early = should_leave();
          if (left_early) return;
          const auto [first, count] = take(s, chunks, i == 0);
          if (count == 0) break;
          const std::size_t chunk = std::size_t{m} * chunks + first;
          plan.run_units(&work.task_, start_of(chunk), start_of(chunk + count), local);
          chunks_run += static_cast<std::uint32_t>(count);
        }
      }
    }
  };

  /// Taking a chunk, and looking for one to steal, would cost a short launch more than its work.
  void size_chunks_for(const launch_cost& cost) {
    constexpr std::chrono::microseconds least_chunk{2};
    if (const auto time = cost.expected()) {
      most_chunks_ = std::clamp<std::size_t>(*time / members / least_chunk, 1, most_chunks_per_share);
    }
  }

  std::uint32_t chunks_per_share() const {
    return static_cast<std::uint32_t>(std::min(plan_.units / members, most_chunks_));
  }

  /// When a thread that runs alone must have done so many chunks, or else call the others.
  launch_clock::time_point due_after(std::uint32_t chunks) const {
    const std::uint32_t all = chunks_per_share() * members;
    return alone_until_.value_or(launch_clock::time_point{}) -
           time_to_beat_.value_or(launch_clock::duration{0}) / all * (all - chunks);
  }

  bool has_more() const override {
    const auto has_more = [chunks = chunks_per_share()](const share& s) { return s.has_more(chunks); };
    return !failed_.load(std::memory_order_relaxed) && std::any_of(shares_, shares_ + members, has_more);
  }

  bool work(core_slot& place, part own) noexcept override {
    place.thread.store(pthread_self(), std::memory_order_relaxed);
    std::optional<float_modes_scope> modes;
    if (own.is_helper) modes.emplace(modes_);
    participant self{*this, own};
    std::optional<kernel_failure> failure;
    try {
      if (!place.runner) place.runner = std::make_unique<worker>();
      const auto take_part = [](void* p, std::byte* local) { static_cast<participant*>(p)->run(local); };
      place.working_on.store(this, std::memory_order_release);
      failure = place.runner->run({take_part, &self, plan_.stack_bytes, &given_up_, plan_.signature});
    } catch (...) {
      failure = {errc::out_of_memory, current_exception_text()};
    }
    place.working_on.store(nullptr, std::memory_order_relaxed);
    if (failure && !failed_.exchange(true)) {
      failure_ = std::move(failure);
      stop_the_others(given_up_);
    }
    return !self.left_early;
  }

  const parallel_task& task_;
  const parallel_task::plan& plan_;
  share* shares_;
  std::size_t most_chunks_ = most_chunks_per_share;
  const float_modes modes_;  ///< the owner's
  std::optional<launch_clock::time_point> alone_until_;
  std::atomic<bool> failed_{false};
  std::atomic<bool> given_up_{false};
  std::optional<kernel_failure> failure_;
  std::optional<launch_clock::duration> time_to_beat_;
};

}  // namespace heddle::detail::cpu
