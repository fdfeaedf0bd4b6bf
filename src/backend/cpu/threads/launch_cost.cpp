#include "backend/cpu/threads/launch_cost.hpp"

#include <algorithm>
#include <atomic>
#include <cstdint>

namespace heddle::detail::cpu {
namespace {

using float_time = std::chrono::duration<float, std::micro>;

constexpr float_time always_alone{3};  ///< about what a region costs on an idle machine of many cores
constexpr float_time cold_start{25};   ///< what cache misses may add to a launch
constexpr float_time most_alone{250};  ///< a longer launch loses too much if the machine has become idle
constexpr float_time most_credit{10'000};

constexpr float_time shortest_race{100};
constexpr float winning_ratio = 0.75F;
constexpr unsigned shared_before_first_race = 2;  ///< the first launch is often cold
constexpr unsigned most_losses_counted = 4, most_races_in_a_row = 32;

// These are only hints, so threads that race on them may lose an update, and kernels that share a place evict each
// other.
struct last_launch {
  std::atomic<std::size_t> kernel;
  std::atomic<float_time> per_unit;
  // Of the last launch that could have been a race, and was shared. Only one of the same size may race it.
  std::atomic<float> shared_units;
  std::atomic<float_time> shared_elapsed;
  std::atomic<unsigned> wins, losses, shared_before_race;
};
last_launch last_launches[1024];
std::atomic<float_time> solo_credit;

last_launch& last_launch_of(std::size_t kernel) {
  return last_launches[std::uint64_t{kernel} * 0x9E3779B97F4A7C15 >> 54];  // Fibonacci hashing
}

}  // namespace

launch_cost::launch_cost(const parallel_task::plan& plan)
    : kernel_{reinterpret_cast<std::uintptr_t>(plan.run_units) + 31 * reinterpret_cast<std::uintptr_t>(plan.signature)},
      units_{static_cast<float>(plan.units)} {
  const last_launch& last = last_launch_of(kernel_);
  if (last.kernel.load(std::memory_order_relaxed) != kernel_) return;
  const float_time expected = last.per_unit.load(std::memory_order_relaxed) * units_;
  expected_ = std::chrono::duration_cast<launch_clock::duration>(expected);
  if (expected <= std::min(always_alone + solo_credit.load(std::memory_order_relaxed), most_alone)) {
    time_alone_ = std::chrono::duration_cast<launch_clock::duration>(2 * expected + cold_start);
  }
}

void launch_cost::record(launch_clock::duration worked, launch_clock::duration elapsed) const {
  last_launch& last = last_launch_of(kernel_);
  if (last.kernel.load(std::memory_order_relaxed) != kernel_) {
    last.kernel.store(kernel_, std::memory_order_relaxed);
    last.wins = last.losses = 0;
    last.shared_before_race = shared_before_first_race;
  }
  last.per_unit.store(float_time{worked} / units_, std::memory_order_relaxed);

  const float_time none{0};
  const float_time change =
      time_alone_ ? -std::max(float_time{worked} - always_alone, none) : std::max(float_time{elapsed - worked}, none);
  if (change == none) return;
  solo_credit.store(std::clamp(solo_credit.load(std::memory_order_relaxed) + change, none, most_credit),
                    std::memory_order_relaxed);
}

std::optional<launch_clock::duration> launch_cost::time_to_beat() const {
  const last_launch& last = last_launch_of(kernel_);
  const float_time shared = last.shared_elapsed;
  if (!expected_ || last.shared_before_race != 0 || last.shared_units != units_ || shared < shortest_race)
    return std::nullopt;
  return std::chrono::duration_cast<launch_clock::duration>(winning_ratio * shared);
}

void launch_cost::record_shared(launch_clock::duration elapsed) const {
  last_launch& last = last_launch_of(kernel_);
  last.shared_units.store(units_, std::memory_order_relaxed);
  last.shared_elapsed.store(elapsed, std::memory_order_relaxed);
  if (const unsigned left = last.shared_before_race; left != 0) last.shared_before_race = left - 1;
}

void launch_cost::record_race(bool is_won) const {
  last_launch& last = last_launch_of(kernel_);
  const unsigned wins = is_won ? last.wins + 1 : 0;
  const unsigned losses = is_won ? 0 : std::min(last.losses + 1, most_losses_counted);
  last.wins = wins;
  last.losses = losses;
  // A win may only mean that the kernel now has less to do, so the time to beat is soon taken afresh.
  const bool is_in_doubt = wins == 1 || wins == 4 || wins % most_races_in_a_row == 0;
  last.shared_before_race = !is_won ? 1U << 2 * losses : is_in_doubt ? 1 : 0;
}

}  // namespace heddle::detail::cpu
