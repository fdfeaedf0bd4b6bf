// A group of 16x16 items computes 64x64 elements of a matrix product, each item 4x4 of them in registers.
#pragma once

#include "workloads/views.hpp"

namespace bench {

using quads_in = heddle::view<const quad, 2>;
using quads_out = heddle::view<quad, 2>;

/// Sixteen terms of each sum. `a` is transposed, and padded against bank conflicts.
struct slices {
  quad a[16][17], b[16][16];

  HEDDLE_FN void load(auto item, matrix_in from_a, quads_in from_b, std::size_t first_term) {
    const std::size_t y = item.get_local_id(0), x = item.get_local_id(1);
    const std::size_t row = 4 * item.get_global_id(0), k = first_term + x;
    a[x][y] = quad{from_a(row, k), from_a(row + 1, k), from_a(row + 2, k), from_a(row + 3, k)};
    b[y][x] = from_b(first_term + y, item.get_global_id(1));
  }
};

HEDDLE_FN void store_sums(auto item, const quad (&sums)[4], quads_out c) {
  HEDDLE_UNROLL
  for (int i = 0; i < 4; ++i) c(4 * item.get_global_id(0) + i, item.get_global_id(1)) = sums[i];
}

struct matmul4x4_item {
  HEDDLE_FN void operator()(auto item, matrix_in a, quads_in b, quads_out c, slices* tile) const {
    quad sums[4] = {};
    for (std::size_t t = 0; t < a.extent(1); t += 16) {
      tile->load(item, a, b, t);
      heddle::group_barrier(item.get_group());
      HEDDLE_UNROLL
      for (int k = 0; k < 16; ++k) {
        const quad column = tile->a[k][item.get_local_id(0)], row = tile->b[k][item.get_local_id(1)];
        HEDDLE_UNROLL
        for (int i = 0; i < 4; ++i) sums[i] += column[i] * row;
      }
      heddle::group_barrier(item.get_group());
    }
    store_sums(item, sums, c);
  }
};

struct matmul4x4_group {
  HEDDLE_FN void operator()(auto group, matrix_in a, quads_in b, quads_out c, slices* tile) const {
    // With a row each, and `mad`, a CPU's vectors hold that row of several items.
    auto row0 = heddle::private_memory<quad>(group, {}), row1 = row0, row2 = row0, row3 = row0;
    for (std::size_t t = 0; t < a.extent(1); t += 16) {
      group.parallel_for_work_item([&](auto item) { tile->load(item, a, b, t); });
      group.parallel_for_work_item([&](auto item) {
        quad sums[] = {row0(item), row1(item), row2(item), row3(item)};
        HEDDLE_UNROLL
        for (int k = 0; k < 16; ++k) {
          quad column = tile->a[k][item.get_local_id(0)], row = tile->b[k][item.get_local_id(1)];
          HEDDLE_UNROLL
          for (int i = 0; i < 4; ++i) sums[i] = heddle::mad(quad{column[i]}, row, sums[i]);
        }
        row0(item) = sums[0], row1(item) = sums[1], row2(item) = sums[2], row3(item) = sums[3];
      });
    }
    group.parallel_for_work_item(heddle::no_barrier, [&](auto item) {
      const quad sums[] = {row0(item), row1(item), row2(item), row3(item)};
      store_sums(item, sums, c);
    });
  }
};

}  // namespace bench
