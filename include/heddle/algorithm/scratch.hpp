#pragma once

#include <heddle/host/queue.hpp>

namespace heddle::detail::algorithm {

memory_block take_scratch(const queue& q, std::size_t bytes);
void return_scratch(const queue& q, const memory_block& block) noexcept;

/// Uninitialised device memory for the work that is queued on `q` during its life. Unlike a buffer it may be made while
/// the user captures the queue's stream.
template <class T>
class scratch : public view<T> {
public:
  scratch(const queue& q, std::size_t n) : scratch{q, n, take_scratch(q, n * sizeof(T))} {}
  scratch(const scratch&) = delete;
  scratch& operator=(const scratch&) = delete;
  ~scratch() { return_scratch(q_, block_); }

  view<T> all() const { return *this; }

private:
  scratch(const queue& q, std::size_t n, const memory_block& block)
      : view<T>{static_cast<T*>(block.data), n}, q_{q}, block_{block} {}

  const queue& q_;
  memory_block block_;
};

}  // namespace heddle::detail::algorithm
