// How many threads run kernels. The first use fixes it, as the cores' slots are made for that number.
#include <atomic>
#include <charconv>
#include <cstdlib>
#include <heddle/host/error.hpp>

#include "backend/cpu/threads/threads.hpp"
#include "host/text.hpp"

namespace heddle {
namespace {

constexpr std::uint32_t max_threads = 4096;

std::atomic<std::uint32_t> thread_count{0};

std::uint32_t valid_thread_count(std::uint32_t count, const std::string& asked) {
  if (count >= 1 && count <= max_threads) return count;
  throw error{errc::invalid_argument, detail::concat(asked, " is not a count of threads from 1 to ", max_threads)};
}

std::uint32_t default_thread_count() {
  const char* const variable = std::getenv("HEDDLE_CPU_THREADS");
  const std::string_view text = variable != nullptr ? variable : "";
  if (text.empty()) return detail::cpu::runtime_thread_count();
  std::uint32_t count = 0;
  const bool is_number =
      std::from_chars(text.data(), text.data() + text.size(), count).ptr == text.data() + text.size();
  return valid_thread_count(is_number ? count : 0, detail::concat("HEDDLE_CPU_THREADS=", text));
}

/// Gives the count that holds, which is an earlier one if there is one.
std::uint32_t fix_thread_count(std::uint32_t count) {
  std::uint32_t earlier = 0;
  return thread_count.compare_exchange_strong(earlier, count) ? count : earlier;
}

}  // namespace

void set_cpu_threads(std::uint32_t count) {
  if (const std::uint32_t fixed = fix_thread_count(valid_thread_count(count, std::to_string(count))); fixed != count) {
    throw error{errc::invalid_operation, detail::concat("set_cpu_threads: the CPU already has ", fixed,
                                                        " threads; call it before any device or queue is made")};
  }
}

std::uint32_t detail::cpu::core_count() {
  const std::uint32_t count = thread_count.load(std::memory_order_relaxed);
  return count != 0 ? count : fix_thread_count(default_thread_count());
}

}  // namespace heddle
