#include "backend/cpu/fibers/stack.hpp"

#include <sys/mman.h>
#include <unistd.h>

#include <atomic>
#include <charconv>
#include <condition_variable>
#include <cstdlib>
#include <fstream>
#include <heddle/core/grid.hpp>
#include <heddle/host/error.hpp>
#include <mutex>

#include "backend/cpu/threads/threads.hpp"
#include "host/text.hpp"

namespace heddle {
namespace {

using detail::concat;

constexpr std::size_t default_stack_bytes = std::size_t{128} << 10;
constexpr std::size_t min_stack_bytes = std::size_t{16} << 10;
constexpr std::size_t max_stack_bytes = std::size_t{1} << 30;

std::atomic<std::size_t> chosen_stack_bytes{0};

std::size_t valid_stack_size(std::size_t bytes, const std::string& asked) {
  if (bytes >= min_stack_bytes && bytes <= max_stack_bytes) return bytes;
  throw error{errc::invalid_argument, asked + " is not a stack size from 16K to 1024M bytes"};
}

std::size_t stack_size_from_environment() {
  const char* const variable = std::getenv("HEDDLE_CPU_STACK_SIZE");
  const std::string_view text = variable != nullptr ? variable : "";
  if (text.empty()) return default_stack_bytes;
  std::uint32_t number = 0;
  const char* const rest = std::from_chars(text.data(), text.data() + text.size(), number).ptr;
  const std::string_view suffix = rest;
  std::size_t unit = suffix.empty() ? 1 : 0;
  if (suffix == "K" || suffix == "k") unit = std::size_t{1} << 10;
  if (suffix == "M" || suffix == "m") unit = std::size_t{1} << 20;
  return valid_stack_size(number * unit, concat("HEDDLE_CPU_STACK_SIZE=", text));
}

}  // namespace

void set_cpu_stack_size(std::size_t bytes) { chosen_stack_bytes = valid_stack_size(bytes, std::to_string(bytes)); }

std::size_t cpu_stack_size() {
  if (const std::size_t chosen = chosen_stack_bytes) return chosen;
  static const std::size_t from_environment = stack_size_from_environment();
  return from_environment;
}

namespace detail::cpu {
namespace {

struct stack_pool {
  std::mutex mutex;
  std::vector<stack*> idle;
  std::size_t claimed = 0;
  std::condition_variable unclaimed;
};

stack_pool& pool() {
  static auto* const instance = new stack_pool;  // never destroyed, for kernels that run at exit
  return *instance;
}

/// How many stacks the system's limit on mappings allows.
std::size_t max_stacks() {
  static const std::size_t limit = [] {
    std::size_t mappings = 65530;
    if (std::size_t allowed = 0; std::ifstream{"/proc/sys/vm/max_map_count"} >> allowed) mappings = allowed;
    const std::size_t each = sanitizers::follow_stacks() ? 6 : 2;
    return mappings * 4 / 5 / each;  // leaves a fifth to the rest of the program
  }();
  return limit;
}

}  // namespace

stack::stack(std::size_t bytes) : size_{bytes} {
  // Tops a power of two apart would share cache sets. So the page count is odd, and each top sits elsewhere in its
  // page.
  static const auto page = static_cast<std::size_t>(sysconf(_SC_PAGESIZE));
  static std::atomic<std::size_t> made{0};
  mapped_bytes_ = ((ceil_div(guard_bytes + bytes, page) + 1) | 1) * page;

  void* const mapping = mmap(nullptr, mapped_bytes_, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  mapping_ = static_cast<std::byte*>(mapping);
  if (mapping == MAP_FAILED || mprotect(bottom(), mapped_bytes_ - guard_bytes, PROT_READ | PROT_WRITE) != 0) {
    if (mapping != MAP_FAILED) munmap(mapping, mapped_bytes_);
    throw error{errc::out_of_memory,
                concat("cannot map a stack of ", bytes, " bytes; see ulimit -v and vm.max_map_count")};
  }
  top_ = mapping_ + mapped_bytes_ - made++ * 7 * 64 % 3072;
}

stack::~stack() {
  record_.forget();
  munmap(mapping_, mapped_bytes_);
}

void borrow_stacks(std::vector<stack*>& stacks, std::size_t bytes) {
  constexpr std::size_t batch = 32;
  const std::size_t before = stacks.size();
  stacks.reserve(before + batch);
  {
    const std::lock_guard lock{pool().mutex};
    for (auto& idle = pool().idle; !idle.empty() && stacks.size() < before + batch; idle.pop_back()) {
      if (idle.back()->size() == bytes) stacks.push_back(idle.back());
      else delete idle.back();
    }
  }
  if (stacks.size() == before) stacks.push_back(new stack{bytes});
}

void return_stacks(std::vector<stack*>& stacks) {
  if (stacks.empty()) return;
  const std::lock_guard lock{pool().mutex};
  pool().idle.insert(pool().idle.end(), stacks.begin(), stacks.end());
  stacks.clear();
}

stack_claim::stack_claim(std::size_t threads, std::size_t each) : threads_{threads} {
  if (each == 0 || std::size_t{core_count()} * max_group_items <= max_stacks()) return;
  each = std::min(each, max_stacks());
  std::unique_lock lock{pool().mutex};
  pool().unclaimed.wait(lock, [&] { return pool().claimed + each <= max_stacks(); });
  threads_ = std::min(threads, (max_stacks() - pool().claimed) / each);
  stacks_ = threads_ * each;
  pool().claimed += stacks_;
}

stack_claim::~stack_claim() {
  if (stacks_ == 0) return;
  const std::lock_guard lock{pool().mutex};
  pool().claimed -= stacks_;
  pool().unclaimed.notify_all();
}

}  // namespace detail::cpu
}  // namespace heddle
