#include <heddle/heddle.hpp>
#include <limits>
#include <numeric>

#include "support/device_test.hpp"

namespace {

using heddle::vec;
using four_ints = vec<int, 4>;

template <class V>
constexpr bool has_layout(std::size_t size, std::size_t alignment) {
  return sizeof(V) == size && alignof(V) == alignment && std::is_trivial_v<V> && std::is_standard_layout_v<V>;
}
static_assert(has_layout<vec<char, 2>>(2, 2) && has_layout<vec<float, 2>>(8, 8) && has_layout<vec<float, 3>>(16, 16));
static_assert(has_layout<vec<float, 4>>(16, 16) && has_layout<vec<double, 16>>(128, 16));

constexpr four_ints a{12, -7, 5, 0}, b{1, 2, 3, 4};
static_assert(a.x() == 12 && a.y() == -7 && a.z() == 5 && a.w() == 0 && a.size() == 4 && a != four_ints{12, -7, 5, 1});
static_assert(a + b == four_ints{13, -5, 8, 4} && a - b == four_ints{11, -9, 2, -4} &&
              a * b == four_ints{12, -14, 15, 0});
static_assert(a / b == four_ints{12, -3, 1, 0} && a % b == four_ints{0, -1, 2, 0} && 12 / b == four_ints{12, 6, 4, 3});
static_assert((b & 1) == four_ints{1, 0, 1, 0} && (b | 1) == four_ints{1, 3, 3, 5} && (b ^ b) == four_ints{} &&
              ~b == -b - 1);
static_assert((1 << b) == four_ints{2, 4, 8, 16} && (b >> 1) == four_ints{0, 1, 1, 2} &&
              (four_ints{b} -= 1) == four_ints{0, 1, 2, 3});
static_assert(vec<std::uint8_t, 2>{200, 1} + 100 == vec<std::uint8_t, 2>{44, 101});
static_assert(vec{1.75f, -2.5f}.convert<int>() == vec{1, -2} && vec{8, 6, 4} / vec<int, 3>(2) == vec{4, 3, 2});

/// Whole vecs from `skew` elements into one array to `skew` elements into another, whose ends must stay as they are.
template <class T, int N>
void check_load_and_store(heddle::queue& q) {
  constexpr std::size_t count = 37;
  std::vector<T> values(count * N + 4);
  std::iota(values.begin(), values.end(), T{1});
  const auto in = q.upload(values);
  for (const std::size_t skew : {0, 1, 2}) {
    std::vector<T> expected(values.size(), T{9});
    auto out = q.upload(expected);
    q.parallel_for(count, HEDDLE_LAMBDA((std::size_t i, auto from, auto to) {
                     vec<T, N> v;
                     v.load(i, from.data() + skew);
                     (3 * v - v / 2).store(i, to.data() + skew);
                   }),
                   in, out);
    for (std::size_t i = skew; i < skew + count * N; ++i) expected[i] = static_cast<T>(3 * values[i] - values[i] / 2);
    EXPECT_TRUE(q.download(out) == expected) << N << " elements of " << sizeof(T) << " bytes, skewed by " << skew;
  }
}

struct copy_scan_and_reduce {
  HEDDLE_FN void operator()(auto group, heddle::view<const four_ints> in, heddle::view<four_ints> out,
                            heddle::view<four_ints> tile) const {
    group.async_work_group_copy(tile.data(), in.data(), tile.size(), 2).wait();
    auto mine = heddle::private_memory<four_ints>(group);
    group.parallel_for_work_item([&](auto item) { mine(item) = tile[item.get_local_linear_id()]; });
    const four_ints total = heddle::reduce_over_group(group, mine, heddle::plus<>{});
    const auto sums = heddle::inclusive_scan_over_group(group, mine, heddle::plus<>{});
    group.parallel_for_work_item([&](auto item) { tile[item.get_local_linear_id()] = total - sums(item); });
    group.async_work_group_copy(out.data(), tile.data(), tile.size()).wait();
  }
};

}  // namespace

DEVICE_TEST(vec, loads_and_stores_at_any_address) {
  check_load_and_store<float, 4>(q);
  check_load_and_store<int, 3>(q);
  check_load_and_store<std::uint8_t, 16>(q);
  check_load_and_store<std::int64_t, 8>(q);
}

static_assert(heddle::mad(2., 3., 4.) == 10);

DEVICE_TEST(vec, assignments_and_mad_work_on_each_element) {
  using four = vec<float, 4>;
  auto x = q.upload(std::vector<four>{{1, -2, 3, 0.5F}, {4, 0, -1, 2}, {1, 1, 1, 1}});
  q.parallel_for(
      1, HEDDLE_LAMBDA((auto, auto v) {
        v[0] += v[0];
        v[0] *= v[0][1];
        v[1] = heddle::mad(v[0], v[1], 10 - v[1]);
        v[2] /= -0.F * v[2];
      }),
      x);
  constexpr float least = -std::numeric_limits<float>::infinity();
  EXPECT_TRUE(q.download(x) == (std::vector<four>{{-8, 16, -24, -4}, {-26, 10, 35, 0}, four{least}}));
}

DEVICE_TEST(vec, goes_through_group_copies_and_collectives) {
  constexpr int items = 75;
  std::vector<four_ints> values, expected(items, four_ints{});
  for (int i = 0; i < 2 * items; ++i) values.emplace_back(i, -i, i * i, 1);
  for (int i = items - 2; i >= 0; --i) {
    for (int k = 0; k < 4; ++k) expected[i][k] = expected[i + 1][k] + values[2 * (i + 1)][k];
  }
  heddle::buffer<four_ints> out{q, items};
  q.parallel_for_work_group(heddle::grid{1, items}, copy_scan_and_reduce{}, q.upload(values), out,
                            heddle::local_memory<four_ints>(items));
  EXPECT_TRUE(q.download(out) == expected);
}

DEVICE_TEST(unroll, keeps_the_meaning_of_loops_inside_a_lambda) {
  auto out = q.upload(std::vector{0, 1, 5, 40});
  q.parallel_for(
      out.size(), HEDDLE_LAMBDA((std::size_t i, auto x) {
        int sum = 0;
        HEDDLE_UNROLL
        for (int k = 0; k < 19; ++k) {
          if (k == x[i]) break;
          HEDDLE_UNROLL
          for (int twice = 0; twice < 2; ++twice) sum += k + 1;
        }
        x[i] = sum;
      }),
      out);
  EXPECT_EQ(q.download(out), (std::vector{0, 2, 30, 380}));
}
