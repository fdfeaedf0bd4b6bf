// Stacks for kernels, each above a guard that turns an overflow into a fault.
#pragma once

#include <cstddef>
#include <vector>

#include "backend/cpu/sanitizers.hpp"

namespace heddle::detail::cpu {

class stack {
public:
  /// Throws errc::out_of_memory. Pages take memory only once they are touched.
  explicit stack(std::size_t bytes);
  stack(const stack&) = delete;
  stack& operator=(const stack&) = delete;
  ~stack();

  std::size_t size() const { return size_; }
  std::byte* bottom() const { return mapping_ + guard_bytes; }
  std::byte* top() const { return top_; }
  bool guards(const void* address) const { return address >= mapping_ && address < bottom(); }
  sanitizers::stack_record& record() { return record_; }

private:
  static constexpr std::size_t guard_bytes = std::size_t{64} << 10;

  std::size_t size_;
  std::size_t mapped_bytes_;
  std::byte* mapping_;
  std::byte* top_;
  sanitizers::stack_record record_;
};

/// Appends a few fiber stacks of `bytes` each to `stacks`. They are kept between launches, for all threads.
void borrow_stacks(std::vector<stack*>& stacks, std::size_t bytes);
void return_stacks(std::vector<stack*>& stacks);

/// A launch's share of the stacks that the system allows one process. With none left, it waits for a launch to end.
class stack_claim {
public:
  stack_claim(std::size_t threads, std::size_t each);
  stack_claim(const stack_claim&) = delete;
  stack_claim& operator=(const stack_claim&) = delete;
  ~stack_claim();

  /// Those that it has `each` stacks for, at least one.
  std::size_t threads() const { return threads_; }

private:
  std::size_t threads_;
  std::size_t stacks_ = 0;
};

}  // namespace heddle::detail::cpu
