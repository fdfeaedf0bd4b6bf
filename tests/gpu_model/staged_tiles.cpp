// The copies and arrangements of a GPU's local_matrix, with its items run one after another on the host.
#include <gtest/gtest.h>

#include <cstring>
#include <heddle/backend/cuda/staged_floats.hpp>
#include <heddle/collective/matrix/copy.hpp>
#include <heddle/collective/matrix/tile.hpp>
#include <numeric>
#include <vector>

namespace staged_tile_tests {

using namespace heddle::detail;

struct copying_lanes {
  static constexpr execution runs_on = execution::lanes;
  static constexpr std::uint32_t width = 32;

  template <std::size_t Bytes>
  static void start_copy(void* local, const void* global) {
    EXPECT_EQ((reinterpret_cast<std::uintptr_t>(local) | reinterpret_cast<std::uintptr_t>(global)) % Bytes, 0U);
    std::memcpy(local, global, Bytes);
  }
  static void commit_copies() {}
};

template <std::size_t Items>
auto team_of_item(std::uint32_t item) {
  using group_shape = shape<fixed_size<Items>>;
  return team<copying_lanes, group_shape>{{}, group_shape{Items}, item};
}

/// Stages tiles that are whole, cut, misaligned and outside, and calls `check(staged, expected(row, column))` for each.
template <std::size_t Items, class Staged, class Check>
void for_each_tile(const Check& check) {
  using T = std::remove_const_t<typename Staged::element_type>;
  std::vector<T> global(300 * 304);
  for (std::size_t i = 0; i < global.size(); ++i) global[i] = static_cast<T>(i % 251 + 1);
  for (const heddle::range<2> padded : {heddle::range<2>{300, 304}, heddle::range<2>{300, 303}}) {
    for (const std::size_t columns : {296, 297}) {
      const heddle::view<const T, 2> from{global.data(), {299, columns}, padded};
      for (const heddle::id<2> origin : {heddle::id<2>{16, 32}, {1, 3}, {290, 8}, {8, 288}, {8, 400}}) {
        std::vector<T> local(2 * Staged::rows * Staged::columns, 255);
        const Staged to{local.data()};
        for (std::uint32_t item = 0; item < Items; ++item)
          matrix::start_copy(team_of_item<Items>(item), to, from, origin);
        check(to, [&](std::size_t i, std::size_t j) {
          const heddle::id<2> at = origin + heddle::id<2>{i, j};
          return from.contains(at) ? from[at] : T{};
        });
      }
    }
  }
}

/// As PTX defines its 128-byte swizzle: the bits 7 to 9 of an address flip the bits 4 to 6.
template <std::size_t Items, std::uint32_t Rows, std::uint32_t Columns>
void try_swizzle() {
  for_each_tile<Items, matrix::staged<short, Rows, Columns, 64, 64, true>>([](auto tile, auto expected) {
    for (std::size_t i = 0; i < Rows * Columns; ++i) {
      const std::size_t row = i / Columns, column = i % Columns,
                        byte = (column / 64 * Rows + row) * 128 + column % 64 * 2;
      ASSERT_EQ(tile.data[(byte ^ (byte >> 3 & 0x70)) / 2], expected(row, column)) << row << " " << column;
    }
  });
}

TEST(staged_tiles, are_swizzled_as_hopper_reads_them) {
  try_swizzle<256, 128, 64>();
  try_swizzle<256, 64, 128>();
  try_swizzle<96, 48, 192>();
}

/// Every item of a square accumulator must find its own rows or columns of the factor.
template <std::size_t Items, class Staged, bool IsLeft>
void try_floats() {
  constexpr std::uint32_t side = IsLeft ? Staged::rows : Staged::columns,
                          depth = IsLeft ? Staged::columns : Staged::rows;
  using sums = typename matrix::sums_for<decltype(team_of_item<Items>(0)), float, side, side>::type;
  using own = std::conditional_t<IsLeft, typename sums::rows, typename sums::columns>;
  for_each_tile<Items, Staged>([](auto tile, auto expected) {
    int wrong = 0;
    for (std::uint32_t item = 0; item < Items; ++item) {
      for (std::uint32_t first = 0; first < depth; first += 4) {
        matrix::fragment<float, own, matrix::axis<matrix::replicated<4>, 4>> held;
        matrix::load_terms<IsLeft>(team_of_item<Items>(item), held, tile, first);
        held.for_each(item, [&](float x, std::uint32_t i, std::uint32_t k) {
          wrong += x != (IsLeft ? expected(i, first + k) : expected(first + k, i));
        });
      }
    }
    EXPECT_EQ(wrong, 0);
  });
}

TEST(staged_tiles, of_floats_reach_the_lanes_that_need_them) {
  try_floats<128, cuda::left_floats<128, 32>, true>();
  try_floats<128, cuda::right_floats<32, 128>, false>();
  try_floats<128, cuda::left_floats<48, 16>, true>();
  try_floats<128, cuda::right_floats<16, 48>, false>();
}

}  // namespace staged_tile_tests
