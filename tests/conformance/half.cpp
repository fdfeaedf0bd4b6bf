// half and bfloat16 against a model that searches the ordered list of all their values.
#include <algorithm>
#include <bit>
#include <heddle/heddle.hpp>
#include <numeric>
#include <random>

#include "support/device_test.hpp"

namespace half_tests {

using heddle::bfloat16;
using heddle::half;

template <class T>
std::uint16_t bits(T x) {
  return std::bit_cast<std::uint16_t>(x);
}

template <class T>
struct model {
  static constexpr int fraction_bits = std::same_as<T, half> ? 10 : 7, bias = std::same_as<T, half> ? 15 : 127;
  static constexpr int infinity = 0x8000 - (1 << fraction_bits);

  /// Infinity counts as the next power of two here, which is where rounding puts it.
  static double magnitude(int pattern) {
    const int exponent = pattern >> fraction_bits, fraction = pattern % (1 << fraction_bits);
    return std::ldexp(fraction + (exponent == 0 ? 0. : 1 << fraction_bits),
                      std::max(exponent, 1) - bias - fraction_bits);
  }

  static double value(T x) {
    const int pattern = bits(x) & 0x7fff;
    const double size = pattern > infinity ? NAN : pattern == infinity ? INFINITY : magnitude(pattern);
    return bits(x) >= 0x8000 ? -size : size;
  }

  static std::uint16_t round(double x) {
    static const auto midpoints = [] {
      std::vector<double> all(infinity);
      for (int i = 0; i < infinity; ++i) all[i] = (magnitude(i) + magnitude(i + 1)) / 2;
      return all;
    }();
    if (std::isnan(x)) return 0x7fff;
    auto nearest = std::lower_bound(midpoints.data(), midpoints.data() + infinity, std::fabs(x)) - midpoints.data();
    if (nearest < infinity && midpoints[nearest] == std::fabs(x)) nearest += nearest % 2;
    return nearest | (std::signbit(x) ? 0x8000 : 0);
  }
};

template <class T>
std::vector<T> all_values() {
  std::vector<T> all(65536);
  for (std::size_t i = 0; i < all.size(); ++i) all[i] = std::bit_cast<T>(static_cast<std::uint16_t>(i));
  return all;
}

struct convert {
  template <class From, class To>
  HEDDLE_FN void operator()(std::size_t i, heddle::view<From> in, heddle::view<To> out) const {
    out[i] = static_cast<To>(in[i]);
  }
};

template <class To, class From>
std::vector<To> converted(heddle::queue& q, const std::vector<From>& in) {
  heddle::buffer<To> out{q, in.size()};
  q.parallel_for(in.size(), convert{}, q.upload(in), out);
  return q.download(out);
}

template <class T, class From>
void check_rounding(heddle::queue& q, const std::vector<From>& in) {
  const auto out = converted<T>(q, in);
  for (std::size_t i = 0; i < in.size(); ++i) ASSERT_EQ(bits(out[i]), model<T>::round(in[i])) << "from " << in[i];
}

/// Ties, their nearest neighbours, and the values themselves.
template <class T, class From>
void check_ties(heddle::queue& q, int step) {
  using limits = std::numeric_limits<From>;
  std::vector<From> in{limits::infinity(), limits::quiet_NaN(), limits::max(), limits::denorm_min()};
  for (int i = model<T>::infinity - 1; i >= 0; i -= step) {
    const auto tie = static_cast<From>((model<T>::magnitude(i) + model<T>::magnitude(i + 1)) / 2);
    in.insert(in.end(), {tie, std::nextafter(tie, From{0}), std::nextafter(tie, limits::max()),
                         static_cast<From>(model<T>::magnitude(i))});
  }
  for (std::size_t i = 0; i < in.size(); i += 3) in[i] = -in[i];
  check_rounding<T>(q, in);
}

template <class T>
void check_conversions(heddle::queue& q) {
  const auto all = all_values<T>();
  const auto wide = converted<float>(q, all);
  for (std::size_t i = 0; i < all.size(); ++i) {
    const auto exact = static_cast<float>(model<T>::value(all[i]));
    ASSERT_TRUE(std::isnan(exact) ? std::isnan(wide[i]) : std::bit_cast<int>(wide[i]) == std::bit_cast<int>(exact))
        << i;
  }
  check_rounding<T>(q, wide);
  check_ties<T, float>(q, 1);
  check_ties<T, double>(q, 7);

  std::vector<std::int64_t> integers{0, INT64_MIN, INT64_MAX, 65519, 65520};
  for (int place = 0; place < 51 - model<T>::fraction_bits; ++place) {
    const std::int64_t tie = ((std::int64_t{2} << model<T>::fraction_bits) + 1) << place;
    integers.insert(integers.end(), {tie - 1, tie, tie + 1, -tie - 1});
  }
  check_rounding<T>(q, integers);
}

struct calculate {
  template <class T>
  HEDDLE_FN void operator()(std::size_t i, heddle::view<T> x, heddle::view<T> y, heddle::view<T, 2> out) const {
    const T a = x[i], b = y[i];
    out(0, i) = a + b;
    out(1, i) = a - b;
    out(2, i) = a * b;
    out(3, i) = a / b;
    out(4, i) = a * b + a;
    out(5, i) = fma(a, b, a);
    out(6, i) = (a < b) + 2 * (a == b) + 4 * (a >= b);
    out(7, i) = sqrt(a);
  }
};

template <class T>
void check_arithmetic(heddle::queue& q) {
  using m = model<T>;
  const auto x = all_values<T>();
  auto y = x;
  std::mt19937 random{16};
  // Half of the partners are near in size, where sums cancel and tie.
  for (std::size_t i = 0; i < y.size(); ++i) y[i] = x[i % 2 == 0 ? random() % 65536 : i ^ (random() & 0x8fff)];
  heddle::buffer<T, 2> results{q, {8, x.size()}};
  q.parallel_for(x.size(), calculate{}, q.upload(x), q.upload(y), results);
  const auto out = q.download(results);
  for (std::size_t i = 0; i < x.size(); ++i) {
    const double a = m::value(x[i]), b = m::value(y[i]);
    const double product = m::value(std::bit_cast<T>(m::round(a * b)));
    const double exact[] = {
        a + b, a - b, a * b, a / b, product + a, a * b + a, (a < b) + 2. * (a == b) + 4 * (a >= b), std::sqrt(a)};
    for (std::size_t k = 0; k < std::size(exact); ++k) {
      if (k == 5 && std::fabs(b) > 0x1p30) continue;  // a double would lose the addend, which breaks a tie
      ASSERT_EQ(bits(out[k * x.size() + i]), m::round(exact[k])) << "row " << k << " of " << a << " and " << b;
    }
  }
}

/// Whole numbers, whose sums are exact in any order.
struct cooperate {
  template <class T>
  HEDDLE_FN void operator()(auto item, heddle::view<T> in, heddle::view<T, 2> out) const {
    const std::size_t i = item.get_global_linear_id();
    const auto group = item.get_group();
    out(0, i) = heddle::reduce_over_group(group, in[i], heddle::plus<>{});
    out(1, i) = heddle::exclusive_scan_over_group(group, in[i], heddle::maximum<>{});
    out(2, i) = heddle::sort_over_group(group, in[i]);
    out(3, i) = heddle::permute_group_by_xor(item.get_sub_group(), in[i], 1);
  }
};

template <class T>
void check_collectives(heddle::queue& q) {
  constexpr std::size_t n = 70;
  std::vector<float> in(n);
  for (std::size_t i = 0; i < n; ++i) in[i] = static_cast<int>(i * i * 5 % 7 + i / 30) - 4;
  heddle::buffer<T, 2> out{q, {4, n}};
  q.parallel_for(heddle::grid{1, heddle::fixed<n>}, cooperate{}, q.upload(std::vector<T>(in.begin(), in.end())), out);

  std::vector<float> expected(n, std::accumulate(in.begin(), in.end(), 0.f));
  std::exclusive_scan(in.begin(), in.end(), std::back_inserter(expected), -INFINITY, heddle::maximum<>{});
  expected.insert(expected.end(), in.begin(), in.end());
  std::sort(expected.end() - n, expected.end());
  for (std::size_t i = 0; i < n; ++i) expected.push_back(in[i ^ 1]);
  const auto found = q.download(out);
  EXPECT_EQ(std::vector<float>(found.begin(), found.end()), expected);
}

struct calculate_in_vecs {
  template <class T>
  HEDDLE_FN void operator()(std::size_t i, heddle::view<T> x, heddle::view<T> out) const {
    heddle::vec<T, 8> a, b;
    a.load(i, x.data());
    b.load(i, x.data() + 3);
    (heddle::mad(a, b, -a) - b / 3).store(i, out.data());
  }
};

template <class T>
void check_vecs(heddle::queue& q) {
  std::vector<T> x(1003);
  std::ranges::generate(x, [random = heddle::philox4x32{8}]() mutable { return 10 * random.normal(); });
  heddle::buffer<T> out{q, 1000};
  q.parallel_for(out.size() / 8, calculate_in_vecs{}, q.upload(x), out);
  const auto found = q.download(out);
  for (std::size_t i = 0; i < found.size(); ++i) ASSERT_EQ(bits(found[i]), bits(x[i] * x[i + 3] - x[i] - x[i + 3] / 3));
}

}  // namespace half_tests

DEVICE_TEST(half, conversions_round_to_nearest_even) { half_tests::check_conversions<heddle::half>(q); }
DEVICE_TEST(bfloat16, conversions_round_to_nearest_even) { half_tests::check_conversions<heddle::bfloat16>(q); }
DEVICE_TEST(half, arithmetic_is_correctly_rounded) { half_tests::check_arithmetic<heddle::half>(q); }
DEVICE_TEST(bfloat16, arithmetic_is_correctly_rounded) { half_tests::check_arithmetic<heddle::bfloat16>(q); }
DEVICE_TEST(half, works_in_collectives) { half_tests::check_collectives<heddle::half>(q); }
DEVICE_TEST(bfloat16, works_in_collectives) { half_tests::check_collectives<heddle::bfloat16>(q); }
DEVICE_TEST(half, vecs_calculate_as_their_elements_do) { half_tests::check_vecs<heddle::half>(q); }
DEVICE_TEST(bfloat16, vecs_calculate_as_their_elements_do) { half_tests::check_vecs<heddle::bfloat16>(q); }

TEST(half, prints_as_a_float) {
  testing::internal::CaptureStdout();
  heddle::printf("%g %d %g", heddle::half{1.5}, 2, heddle::bfloat16{-3});
  EXPECT_EQ(testing::internal::GetCapturedStdout(), "1.5 2 -3");
}

TEST(half, mixes_with_other_numbers_as_a_narrower_float) {
  using heddle::bfloat16, heddle::half;
  static_assert(sizeof(half) == 2 && alignof(half) == 2 && std::is_trivial_v<half> && std::is_trivial_v<bfloat16>);
  static_assert(std::same_as<decltype(half{} + 1), half> && std::same_as<decltype(2 * bfloat16{}), bfloat16>);
  static_assert(std::same_as<decltype(half{} * 1.f), float> && std::same_as<decltype(1. - half{}), double>);
  static_assert(std::same_as<decltype(half{} + bfloat16{}), float> && !std::convertible_to<half, bfloat16>);
  static_assert(half{2048} + 1 == 2048 && half{bfloat16{1.5}} == 1.5f && -half{3} < 0);

  half x = 1;
  x += 0.5f;
  x *= 4;
  EXPECT_EQ(x++, 6);
  EXPECT_EQ(--x, 6);
  EXPECT_EQ(fma(bfloat16{1.5f}, bfloat16{171}, bfloat16{0x1p-120f}), 256);
  EXPECT_EQ(fma(bfloat16{1.5f}, bfloat16{174}, bfloat16{0x1p-120f}), 262);  // 261 is a tie
  EXPECT_EQ(exp(half{1}), half{2.71828f});
  EXPECT_EQ(half_tests::bits(abs(-half{})), 0);
}

TEST(half, has_numeric_limits) {
  using of_half = std::numeric_limits<heddle::half>;
  static_assert(of_half::max() == 65504 && of_half::lowest() == -65504 && of_half::min() == 0x1p-14f);
  static_assert(of_half::epsilon() == 0x1p-10f && of_half::denorm_min() == 0x1p-24f && of_half::round_error() == 0.5f);
  using of_bfloat16 = std::numeric_limits<heddle::bfloat16>;
  static_assert(of_bfloat16::max() == 0x1.fep127f && of_bfloat16::min() == 0x1p-126f &&
                of_bfloat16::epsilon() == 0x1p-7f);
  EXPECT_TRUE(isinf(of_half::infinity()) && isnan(of_half::quiet_NaN()) && isnan(of_half::signaling_NaN()));
  EXPECT_TRUE(isinf(of_bfloat16::infinity()) && isnan(of_bfloat16::quiet_NaN()) && isnan(of_bfloat16::signaling_NaN()));
}
