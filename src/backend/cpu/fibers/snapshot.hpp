#pragma once

#include <cstring>
#include <utility>

#include "backend/cpu/fibers/stack.hpp"

namespace heddle::detail::cpu {

/// Copies of some objects and of the live parts of some stacks, to be put back where they were. Meanwhile other work
/// may use those addresses.
class snapshot {
public:
  snapshot() = default;
  snapshot(const snapshot&) = delete;
  snapshot& operator=(const snapshot&) = delete;
  ~snapshot() {
    for (auto& [owner, record] : records_) record.forget();
  }

  template <class T>
  void add_array(T* first, std::size_t count) {
    static_assert(std::is_trivially_copyable_v<T>);
    const auto* const bytes = reinterpret_cast<const std::byte*>(first);
    places_.emplace_back(first, count * sizeof(T));  // NOLINT(bugprone-sizeof-expression)
    contents_.insert(contents_.end(), bytes, bytes + places_.back().second);
  }

  void add(auto&... objects) { (add_array(&objects, 1), ...); }

  /// Takes the frames from `lowest` up, and leaves the stack free for another fiber.
  void add_frames(stack& on, std::byte* lowest) {
    const auto bytes = static_cast<std::size_t>(on.top() - lowest);
    if (sanitizers::follow_stacks()) {
      sanitizers::unpoison(lowest, bytes);
      records_.emplace_back(&on, std::exchange(on.record(), {}));
    }
    add_array(lowest, bytes);
  }

  /// Leaves it empty.
  void restore() {
    for (auto& [owner, record] : records_) std::exchange(owner->record(), record).forget();
    const std::byte* next = contents_.data();
    for (const auto& [address, bytes] : places_) {
      std::memcpy(address, next, bytes);
      next += bytes;
    }
    places_.clear();
    contents_.clear();
    records_.clear();
  }

private:
  std::vector<std::pair<void*, std::size_t>> places_;
  std::vector<std::byte> contents_;
  std::vector<std::pair<stack*, sanitizers::stack_record>> records_;
};

}  // namespace heddle::detail::cpu
