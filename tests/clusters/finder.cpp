// The clustering kernels on every device, against the flood fill or a known answer.
#include "finder.hpp"

#include <algorithm>
#include <cmath>
#include <random>

#include "reference.hpp"
#include "support/device_test.hpp"

namespace {

using namespace clusters;

std::vector<cluster> find_and_verify(heddle::queue& q, std::vector<cell> cells) {
  sort_and_merge(cells);
  finder kernels{q, cells.size()};
  kernels.run(q.upload(cells));
  std::vector<cluster> found = kernels.download();
  EXPECT_NO_THROW(require_same(found, flood_fill(cells)));
  return found;
}

template <class Shape>
void draw(std::vector<cell>& cells, std::uint64_t module, std::uint32_t width, std::uint32_t height, Shape is_hit) {
  for (std::uint32_t i = 0; i < width * height; ++i) {
    if (is_hit(i % width, i / width)) cells.push_back(cell::at(module, i % width, i / width, 1 + i % 5));
  }
}

DEVICE_TEST(clusters, generated_events) {
  for (const std::uint32_t modules : {0, 1, 2, 37, 1000}) find_and_verify(q, generate_event(modules, modules));
}

DEVICE_TEST(clusters, values_that_cancel) {
  std::mt19937 random{2};
  std::vector<cell> cells = generate_event(500, 2);
  for (cell& c : cells) c.value = 0.1 * (static_cast<int>(random() % 7) - 3);
  const auto cancels = [](const cluster& c) { return c.num_cells > 2 && c.value == 0; };
  EXPECT_GT(std::ranges::count_if(find_and_verify(q, cells), cancels), 50);
}

DEVICE_TEST(clusters, values_that_cancel_in_a_large_module) {
  std::vector<cell> cells;
  draw(cells, 0, 3000, 7, [](auto x, auto y) { return y < 4 || (y == 6 && x % 3 != 2); });
  for (cell& c : cells) c.value = c.channel0() % 2 == 0 ? 0.1 : -0.1;
  const std::vector<cluster> found = find_and_verify(q, cells);
  EXPECT_EQ(std::ranges::count(found, 0.0, &cluster::value), 1001);
}

DEVICE_TEST(clusters, a_spiral_of_100000_cells) {
  const std::vector<cluster> found = find_and_verify(q, generate_spiral(5, 100'000));
  ASSERT_EQ(found.size(), 1U);
  EXPECT_EQ(found[0].num_cells, 100'000U);
}

DEVICE_TEST(clusters, noise_of_every_density) {
  std::mt19937 random{1};
  std::vector<cell> cells;
  for (std::uint32_t percent = 5; percent <= 100; percent += 5) {
    for (const std::uint32_t side : {3, 20, 110}) {
      draw(cells, 1000 * percent + side, side, side, [&](auto, auto) { return random() % 100 < percent; });
    }
  }
  find_and_verify(q, cells);
}

DEVICE_TEST(clusters, shapes_that_join_late) {
  std::vector<cell> cells;
  draw(cells, 0, 1201, 9, [](auto x, auto y) { return x % 2 == 0 || y == 8; });                     // a comb
  draw(cells, 1, 1201, 9, [](auto x, auto y) { return x % 2 == 0 || y == (x % 4 == 1 ? 0 : 8); });  // a snake
  draw(cells, 2, 80, 80, [](auto x, auto y) { return (x + y) % 2 == 0; });                          // a chessboard
  draw(cells, 3, 140, 140, [](auto x, auto y) { return x % 2 == 0 && y % 2 == 0; });                // 4900 dots
  EXPECT_EQ(find_and_verify(q, cells).size(), 3U + 4900U);
}

DEVICE_TEST(clusters, modules_around_the_kernels_sizes) {
  for (const std::uint32_t size : {1, 31, 32, 33, 255, 256, 257, 1023, 1024, 1025, 3072, 3073, 4095, 4096, 4097}) {
    std::vector<cell> cells;
    for (const std::uint64_t module : {0, 1, 2}) draw(cells, module, size, 1, [](auto, auto) { return true; });
    EXPECT_EQ(find_and_verify(q, cells).size(), 3U) << size;
  }
}

DEVICE_TEST(clusters, rows_and_modules_do_not_wrap) {
  const std::uint64_t high = std::uint64_t{1} << 63;
  const std::vector<cell> apart = {cell::at(0, max_channel, 0, 1),
                                   cell::at(0, 0, 1, 1),
                                   cell::at(0, max_channel, max_channel, 1),
                                   cell::at(high, 0, 0, 1),
                                   cell::at(high + 1, 1, 0, 1),
                                   cell::at(high + 1, 0, max_channel, 1),
                                   cell::at(UINT64_MAX, 1, max_channel, 1)};
  EXPECT_EQ(find_and_verify(q, apart).size(), apart.size());
}

DEVICE_TEST(clusters, one_finder_serves_many_events) {
  finder kernels{q, 20'000};
  for (const std::uint32_t modules : {300, 0, 7, 7, 9, 200}) {
    std::vector<cell> cells = modules % 7 == 0 ? generate_spiral(0, 2000 * modules) : generate_event(modules, 9);
    sort_and_merge(cells);
    kernels.run(q.upload(cells));
    EXPECT_NO_THROW(require_same(kernels.download(), flood_fill(cells)));
  }
  EXPECT_THROW(kernels.run(heddle::buffer<cell>{q, 20'001}), std::length_error);
  EXPECT_LE(kernels.device_bytes() + 20'000 * sizeof(cell), 20'000U * 64);
}

TEST(clusters, verification_sees_each_difference) {
  const std::vector<cluster> right = {{0, 2, 1.5, 3, 4}};
  const cluster wrong[] = {{1, 2, 1.5, 3, 4},     {0, 3, 1.5, 3, 4},     {0, 2, 1.501, 3, 4},
                           {0, 2, 1.5, 3.001, 4}, {0, 2, 1.5, 3, 4.001}, {0, 2, 1.5, NAN, 4}};
  for (const cluster& c : wrong) EXPECT_THROW(require_same({&c, 1}, right), std::runtime_error);
  EXPECT_THROW(require_same({}, right), std::runtime_error);
  EXPECT_THROW(require_same(right, {}), std::runtime_error);
}

}  // namespace
