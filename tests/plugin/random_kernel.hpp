// What the kernels of random_kernels.py work on, and the launch that prints a digest of all that one wrote.
#pragma once

#include <cstdio>
#include <heddle/heddle.hpp>
#include <numeric>

namespace test {

using u32 = std::uint32_t;
using u64 = std::uint64_t;

constexpr u32 input_size = 9000, outputs_per_item = 8, counter_count = 16, groups = 3;

struct triple {
  u32 a, b;
  float c;
};

// For the parts of a cell, and of the input.
using word8 = unsigned char;
using word16 [[gnu::may_alias]] = std::uint16_t;
using word32 [[gnu::may_alias]] = u32;
using word64 [[gnu::may_alias]] = u64;

struct cell {
  u64 words[3];
};

struct memory {
  heddle::view<const u32> in, zeros;
  heddle::view<const std::uint8_t> bytes;
  heddle::view<const triple> triples;
  heddle::view<u32> out, packed, counters;
  heddle::view<triple> records;
  heddle::view<cell> cells;
};

struct tile {
  u32 words[1024], counters[counter_count];
};

template <class T>
using in_group = heddle::atomic_ref<T, heddle::memory_order::relaxed, heddle::memory_scope::work_group>;

inline u32 bits(float x) { return __builtin_bit_cast(u32, x); }
inline float tenths(u32 x) { return static_cast<float>(x % 1000) / 10; }

/// It can be neither inlined nor widened.
inline u32 collatz(u32 x, u32 steps) { return steps == 0 ? x : 1 + 3 * collatz(x % 2 ? 3 * x + 1 : x / 2, steps - 1); }

[[gnu::noinline]] u32 rotate_through(const auto& item, tile* shared, u32 x, u32 by) {
  const u32 l = item.get_local_linear_id(), n = item.get_group().get_local_linear_range();
  shared->words[l] = x;
  heddle::group_barrier(item.get_group());
  x = shared->words[(l + by) % n];
  heddle::group_barrier(item.get_group());
  return x;
}

template <class Grid, class Kernel>
void run(heddle::queue& q, const char* name, const Grid& grid, Kernel kernel) {
  std::vector<u32> words(input_size);
  std::vector<std::uint8_t> bytes(input_size);
  std::vector<triple> triples(input_size);
  u32 state = 1;
  for (u32 i = 0; i < input_size; ++i) {
    state = state * 1664525 + 1013904223;
    words[i] = state ^ state >> 15;
    bytes[i] = state >> 24;
    triples[i] = {state >> 3, state >> 7, tenths(state >> 9)};
  }
  const std::size_t items = groups * grid.get_local_range().size();
  const auto blank = [&](std::size_t count) { return q.upload(std::vector<u32>(count)); };
  auto in = q.upload(words), zeros = blank(items), out = blank(items * outputs_per_item), packed = blank(items);
  auto counters = blank(counter_count);
  auto byte_buffer = q.upload(bytes);
  auto triple_buffer = q.upload(triples), records = q.upload(std::vector<triple>(items));
  auto cells = q.upload(std::vector<cell>(items));
  q.parallel_for(grid, kernel, memory{in, zeros, byte_buffer, triple_buffer, out, packed, counters, records, cells},
                 heddle::local_memory<tile>());

  u64 digest = 0;
  for (auto* written : {&out, &packed, &counters}) {
    for (const u32 word : q.download(*written)) digest = digest * 1099511628211 + word;
  }
  for (const triple& t : q.download(records)) digest = digest * 1099511628211 + t.a + 3 * t.b + 5 * bits(t.c);
  for (const cell& c : q.download(cells)) {
    for (const u64 word : c.words) digest = digest * 1099511628211 + word + (word >> 32);
  }
  std::printf("%s %016llx\n", name, static_cast<unsigned long long>(digest));
  std::fflush(stdout);
}

}  // namespace test
