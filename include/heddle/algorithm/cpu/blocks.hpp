// The CPU's algorithms are plain loops over blocks that fit a core's second-level cache.
#pragma once

#include <algorithm>
#include <atomic>
#include <heddle/algorithm/portable/tile.hpp>
#include <thread>

namespace heddle::detail::algorithm {

inline constexpr std::size_t block_bytes = std::size_t{128} << 10;

struct block {
  std::size_t index, first, count;
  std::byte* local;  ///< the thread's local memory, which holds a block

  std::size_t end() const { return first + count; }
};

/// Cuts `n` elements into blocks of `size`.
struct blocking {
  std::size_t n, size;

  std::size_t blocks() const { return ceil_div(n, size); }
  block at(std::size_t index, std::byte* local) const {
    return {index, index * size, lesser(size, n - index * size), local};
  }
};

template <class Backends>
struct on_cpu : portable<Backends, cpu::launcher> {
  /// Blocks of a power of two of elements: `block_bytes`, or down to an eighth if that gives more threads work.
  blocking blocks(std::size_t n, std::size_t element_bytes) const {
    const std::size_t most = std::bit_floor(std::max<std::size_t>(block_bytes / element_bytes, 8));
    return {n, std::clamp(std::bit_floor(n / this->info().compute_units), most / 8, most)};
  }
  /// One block a thread, of at least `least` elements.
  blocking shares(std::size_t n, std::size_t least) const {
    return {n, std::max(least, ceil_div<std::size_t>(n, this->info().compute_units))};
  }
};

// The names of these kernels in errors.
struct transforming;
struct reducing;
struct scanning;
struct selecting;
struct reducing_by_key;
struct counting;
struct sorting;

/// A loop that vectorises is compiled for each instruction set.
enum class loops { scalar, vector };

/// Holds a `Shared` for all threads, and calls `f(unit, local memory, shared)`.
template <class Shared, class F>
struct block_task final : cpu::parallel_task {
  block_task(const plan& work, const F& function) : parallel_task{work}, f{function} {}

  template <cpu::isa>
  [[gnu::always_inline]] static void execute(const parallel_task* task, std::size_t first, std::size_t last,
                                             std::byte* local) {
    const auto& self = static_cast<const block_task&>(*task);
    const F f = self.f;  // no store can alias a local copy
    for (; first < last; ++first) f(first, local, self.shared);
  }

  void rewind() override {
    std::destroy_at(&shared);
    std::construct_at(&shared);
  }

  F f;
  mutable Shared shared;
};

template <class Name, loops Loops, class Shared, class F>
void submit_blocks(const queue& q, std::size_t blocks, const F& f) {
  using task = block_task<Shared, F>;
  cpu::parallel_task::entry entry = nullptr;
  if constexpr (Loops == loops::vector) entry = cpu::entry_of<task>();
  else entry = cpu::compiled_for<cpu::isa::baseline>::call<task>;
  cpu::submit(q, new task{{kernel_signature<Name>(), entry, blocks}, f});
}

/// Queues `f(block)` for each block, in any order. `Name` stands for it in errors.
template <class Name, loops Loops, class F>
void for_each_block(const queue& q, blocking cut, const F& f) {
  algorithm::submit_blocks<Name, Loops, no_value>(
      q, cut.blocks(), [=](std::size_t index, std::byte* local, no_value) { f(cut.at(index, local)); });
}

/// Hands a `State` from each block to the next.
template <class State>
struct relay {
  /// Calls `f(state)` after all earlier blocks have. False if one of those failed.
  template <class F>
  bool take_turn(std::size_t index, const F& f) {
    constexpr int spins_before_yielding = 1 << 14;
    for (int spins = 0; turn.load(std::memory_order_acquire) != index;) {
      if (broken.load(std::memory_order_relaxed)) return false;
      if (spins == spins_before_yielding) std::this_thread::yield();
      else ++spins;
    }
    f(state);
    turn.store(index + 1, std::memory_order_release);
    return true;
  }

  alignas(64) std::atomic<std::size_t> tickets{0};
  alignas(64) std::atomic<std::size_t> turn{0};
  std::atomic<bool> broken{false};
  State state;
};

/// Queues `f(block, relay)` for each block, which must take its turn. Blocks start in order, so each waits only for
/// those that are running.
template <class Name, loops Loops, class State, class F>
void for_each_block_in_order(const queue& q, blocking cut, const F& f) {
  algorithm::submit_blocks<Name, Loops, relay<State>>(
      q, cut.blocks(), [=](std::size_t, std::byte* local, relay<State>& r) {
        try {
          f(cut.at(r.tickets.fetch_add(1, std::memory_order_relaxed), local), r);
        } catch (...) {  // the user's function failed, and later blocks would wait for ever
          r.broken.store(true, std::memory_order_relaxed);
          throw;
        }
      });
}

/// Queues one pass over memory: `total = first(block)`, then `second(block, total, the earlier totals combined)` while
/// the block is still in the cache.
template <class Name, loops Loops, class T, class Op, class First, class Second>
void relay_blocks(const queue& q, blocking cut, const Op& op, const First& first, const Second& second) {
  for_each_block_in_order<Name, Loops, running<T>>(q, cut,
                                                   [=](const block& b, relay<running<T>>& r) HEDDLE_DETAIL_FLATTEN {
                                                     const T total = first(b);
                                                     running<T> before;
                                                     const auto pass_on = [&](running<T>& sum) {
                                                       before = sum;
                                                       sum.add(total, op);
                                                     };
                                                     if (r.take_turn(b.index, pass_on)) second(b, total, before);
                                                   });
}

}  // namespace heddle::detail::algorithm
