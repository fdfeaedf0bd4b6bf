// Which CPU thread has which stage of an append_buffer.
#include <algorithm>
#include <heddle/container/append_view.hpp>

#include "host/backend.hpp"

namespace heddle::detail {
namespace {

/// Holds the least free number until its thread ends. Threads beyond the last number share one that no stage has.
struct thread_number_claim {
  static constexpr std::uint32_t numbers = 4096;
  static inline std::atomic<bool> is_taken[numbers];

  thread_number_claim() {
    while (number < numbers && is_taken[number].exchange(true)) ++number;
  }
  ~thread_number_claim() {
    thread_number = numbers;
    if (number < numbers) is_taken[number] = false;
  }

  std::uint32_t number = 0;
};

}  // namespace

std::uint32_t take_thread_number() noexcept {
  thread_local const thread_number_claim claim;
  return claim.number;
}

std::size_t append_stages_for(const queue& q) {
  const device_impl& device = access::impl(q)->device;
  if (device.traits.has_own_memory) return 0;
  // A thread that waits for a queue may run its kernels too.
  return std::min(2 * device.info.compute_units + 4, thread_number_claim::numbers);
}

}  // namespace heddle::detail
