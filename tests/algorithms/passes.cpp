// The algorithms that pass over their input once.
#include <bit>
#include <cmath>

#include "algorithms/inputs.hpp"

using heddle::plus;
using std::uint32_t, std::uint64_t, std::vector;
using test::affine, test::as, test::guarded, test::then;

struct weigh {
  HEDDLE_FN uint32_t operator()(uint32_t x, std::uint8_t y) const { return 3 * x + y; }
};

ALGORITHM_TEST(transform, mixes_types_and_works_in_place) {
  test::for_each_input(q, [&](const vector<uint64_t>& numbers) {
    const auto x = as<uint32_t>(numbers);
    const auto y = as<std::uint8_t>(numbers);
    vector<uint32_t> expected(x.size());
    std::transform(x.begin(), x.end(), y.begin(), expected.begin(), weigh{});
    const guarded first{q, x};
    const guarded second{q, y};
    const guarded<uint32_t> longer{q, x.size() + 4};
    heddle::transform<Version>(q, first.view, second.view, longer.view, weigh{});
    EXPECT_TRUE(longer.holds(expected));
    auto aligned = q.upload(x);
    heddle::transform<Version>(q, aligned, q.upload(y), aligned, weigh{});
    EXPECT_TRUE(q.download(aligned) == expected);
  });
}

template <class Version, class T, class Op>
void check_reduce_and_scans(heddle::queue& q, const vector<T>& values, T init, Op op) {
  const guarded in{q, values};
  const guarded<T> total{q, 1};
  heddle::reduce<Version>(q, in.view, total.view, init, op);
  EXPECT_TRUE(total.holds(vector<T>(1, std::accumulate(values.begin(), values.end(), init, op))));

  vector<T> expected = values;
  const guarded<T> longer{q, values.size() + 1};
  std::partial_sum(values.begin(), values.end(), expected.begin(), op);
  heddle::inclusive_scan<Version>(q, in.view, longer.view, op);
  EXPECT_TRUE(longer.holds(expected));

  std::exclusive_scan(values.begin(), values.end(), expected.begin(), init, op);
  heddle::exclusive_scan<Version>(q, in.view, in.view, init, op);
  EXPECT_TRUE(in.holds(expected));
}

ALGORITHM_TEST(reduce_and_scan, sum_numbers) {
  test::for_each_input(q, [&](auto& x) { check_reduce_and_scans<Version>(q, as<uint32_t>(x), 5U, plus<>{}); });
}

ALGORITHM_TEST(reduce_and_scan, keep_the_order_of_operands) {
  test::for_each_input(q, [&](auto& x) { check_reduce_and_scans<Version>(q, as<affine>(x), affine{11}, then{}); });
}

ALGORITHM_TEST(reduce_and_scan, keep_the_sign_of_zero) {
  for (const std::size_t n : {1, 9, 100, 70'001}) {
    const vector<float> zeros(n, -0.F);
    check_reduce_and_scans<Version>(q, zeros, -0.F, plus<>{});
    const guarded in{q, zeros};
    const guarded<float> total{q, 1}, out{q, n};
    heddle::reduce<Version>(q, in.view, total.view, -0.F, plus<>{}, heddle::reproducible);
    heddle::inclusive_scan<Version>(q, in.view, out.view, plus<>{}, heddle::reproducible);
    EXPECT_TRUE(total.holds({-0.F})) << n;
    EXPECT_TRUE(out.holds(zeros)) << n;
  }
}

struct square {
  HEDDLE_FN int operator()(std::int8_t x) const { return x * x; }
};

ALGORITHM_TEST(reduce_and_scan, combine_in_the_type_of_the_output) {
  test::for_each_input(q, [&](const vector<uint64_t>& numbers) {
    const auto bytes = as<std::int8_t>(numbers);
    const guarded in{q, bytes};
    const guarded<double> out{q, bytes.size() + 1};
    heddle::transform_reduce<Version>(q, in.view, out.view, 1, plus<>{}, square{});
    EXPECT_TRUE(out.holds(vector(1, std::inner_product(bytes.begin(), bytes.end(), bytes.begin(), 1.0))));
    if (bytes.empty()) return;
    vector<double> expected(bytes.size());
    std::inclusive_scan(bytes.begin(), bytes.end(), expected.begin(), std::plus<>{}, 0.0);
    heddle::inclusive_scan<Version>(q, in.view, out.view, plus<>{});
    EXPECT_TRUE(out.holds(expected));
  });
}

// The fingerprints pin one rounding for every back end, width and thread count; the exact sums show that it is right.
DEVICE_TEST(reproducible, gives_the_same_bits_everywhere) {
  std::mt19937 random{3};
  vector<float> values(200'003);
  for (float& x : values) x = static_cast<float>(static_cast<std::int32_t>(random())) * 0x1p-31F;
  // Each value comes again negated, so a sum of all is little but its rounding errors.
  std::transform(values.begin(), values.begin() + 100'000, values.end() - 100'000, std::negate<>{});
  vector<double> exact(values.size());
  std::inclusive_scan(values.begin(), values.end(), exact.begin(), std::plus<>{}, 0.0);
  const auto near = [](double a, double b) { return std::abs(a - b) < 1e-3; };
  const auto fingerprint = [&](const heddle::buffer<float>& results) {
    uint32_t hash = 0;
    for (const float x : q.download(results)) hash = hash * 31 + std::bit_cast<uint32_t>(x);
    return hash;
  };
  const guarded in{q, values};
  heddle::buffer<float> total{q, 1}, out{q, values.size()};

  heddle::reduce(q, in.view, total, 0, plus<>{}, heddle::reproducible);
  EXPECT_TRUE(near(q.download(total)[0], exact.back()));
  EXPECT_EQ(fingerprint(total), 3214429696U);

  heddle::inclusive_scan(q, in.view, out, plus<>{}, heddle::reproducible);
  EXPECT_TRUE(std::ranges::equal(q.download(out), exact, near));
  EXPECT_EQ(fingerprint(out), 1144612868U);

  q.copy(out, in.view);
  heddle::exclusive_scan(q, out, out, 7, plus<>{}, heddle::reproducible);
  EXPECT_TRUE(near(q.download(out).back(), 7 + exact.end()[-2]));
  EXPECT_EQ(fingerprint(out), 629273689U);
}

/// Wide enough for tiles of 64, so that the tiles' totals fill several tiles of their own.
struct wide_number {
  float value, unused[40];
};
struct add_wide {
  HEDDLE_FN wide_number operator()(const wide_number& a, const wide_number& b) const { return {a.value + b.value, {}}; }
};

#if !defined(HEDDLE_DETAIL_CHECKED) && !defined(HEDDLE_DETAIL_NVCC) && !defined(HEDDLE_DETAIL_SYCL_COMPILER)
TEST(reproducible, scans_on_the_cpu_as_the_portable_version_does) {
  const heddle::queue q{heddle::device::find("cpu")};
  std::mt19937 random{4};
  for (const std::size_t n : {1, 63, 64, 65, 4097, 270'001}) {
    vector<wide_number> values(n);
    for (wide_number& x : values) x.value = static_cast<float>(static_cast<std::int32_t>(random())) * 0x1p-31F;
    auto own = q.upload(values), portable = q.upload(values);
    heddle::inclusive_scan(q, own, own, add_wide{}, heddle::reproducible);
    heddle::inclusive_scan<test::portable_version>(q, portable, portable, add_wide{}, heddle::reproducible);
    EXPECT_TRUE(std::ranges::equal(q.download(own), q.download(portable), {}, &wide_number::value, &wide_number::value))
        << n;
  }
}
#endif

struct has_bit {
  uint32_t mask;
  HEDDLE_FN bool operator()(uint32_t x) const { return (x & mask) != 0; }
  HEDDLE_FN bool operator()(const affine& f) const { return (f.shift & mask) != 0; }
};

template <class Version, class T>
void check_selections(heddle::queue& q, const vector<T>& values) {
  const guarded in{q, values};
  const guarded<T> kept{q, values.size()}, distinct{q, values.size()};
  const guarded<std::size_t> count{q, 1};
  vector<T> expected;
  std::copy_if(values.begin(), values.end(), std::back_inserter(expected), has_bit{2});
  heddle::copy_if<Version>(q, in.view, kept.view, count.view, has_bit{2});
  EXPECT_TRUE(kept.holds(expected));
  EXPECT_TRUE(count.holds(vector{expected.size()}));

  expected.clear();
  std::unique_copy(values.begin(), values.end(), std::back_inserter(expected));
  heddle::unique<Version>(q, in.view, distinct.view, count.view);
  EXPECT_TRUE(distinct.holds(expected));
  EXPECT_TRUE(count.holds(vector{expected.size()}));
}

ALGORITHM_TEST(copy_if_and_unique, are_stable) {
  test::for_each_input(q, [&](const vector<uint64_t>& numbers) {
    check_selections<Version>(q, as<uint32_t>(numbers));
    check_selections<Version>(q, as<affine>(numbers));
  });
}

template <class Version, class T, class Op>
void check_reduce_by_key(heddle::queue& q, const vector<int>& keys, const vector<T>& values, Op op) {
  vector<int> run_keys;
  vector<T> run_values;
  for (std::size_t i = 0; i < keys.size(); ++i) {
    if (i != 0 && keys[i] == keys[i - 1]) run_values.back() = op(run_values.back(), values[i]);
    else run_keys.push_back(keys[i]), run_values.push_back(values[i]);
  }
  const guarded<int> keys_in{q, keys}, keys_out{q, keys.size()};
  const guarded<T> values_in{q, values}, values_out{q, keys.size()};
  const guarded<std::size_t> count{q, 1};
  heddle::reduce_by_key<Version>(q, keys_in.view, values_in.view, keys_out.view, values_out.view, count.view, op);
  EXPECT_TRUE(keys_out.holds(run_keys));
  EXPECT_TRUE(values_out.holds(run_values));
  EXPECT_TRUE(count.holds(vector{run_keys.size()}));
}

ALGORITHM_TEST(reduce_by_key, combines_each_run_in_order) {
  test::for_each_input(q, [&](const vector<uint64_t>& numbers) {
    vector<uint64_t> values(numbers.size());
    std::iota(values.begin(), values.end(), 1);
    check_reduce_by_key<Version>(q, as<int>(numbers), as<uint32_t>(values), plus<>{});
    check_reduce_by_key<Version>(q, as<int>(numbers), as<affine>(values), then{});
  });
}

struct remainder_of {
  int divisor;
  HEDDLE_FN int operator()(int x) const { return x % divisor; }
};

ALGORITHM_TEST(histogram, counts_what_falls_in_a_bin) {
  test::for_each_input(q, [&](const vector<uint64_t>& numbers) {
    const auto values = as<int>(numbers);
    const guarded in{q, values};
    for (const int size : {0, 1, 300, 100'000}) {
      const remainder_of bin_of{size + 2};
      vector<std::size_t> expected(size);
      for (const int x : values) {
        if (bin_of(x) >= 0 && bin_of(x) < size) ++expected[bin_of(x)];
      }
      const guarded<std::size_t> bins{q, expected.size()};
      heddle::histogram<Version>(q, in.view, bins.view, bin_of);
      EXPECT_TRUE(bins.holds(expected));
    }
  });
}

// The bytes are 0, but for a 1 at each of three places.
ALGORITHM_TEST(lengths, reach_beyond_32_bits) {
  constexpr std::size_t n = (std::size_t{1} << 32) + 100'001;
  if (std::getenv("HEDDLE_TEST_HUGE") == nullptr) GTEST_SKIP() << "set HEDDLE_TEST_HUGE to run it";
  if (q.get_device().info().memory < 4 * n) GTEST_SKIP() << "it needs 16 GiB";
  heddle::buffer<std::uint8_t> bytes{q, n}, out{q, n};
  heddle::buffer<std::size_t> counts{q, 2};
  q.fill(bytes, 0);
  for (const std::size_t at : {std::size_t{5}, n - 50'000, n - 2}) q.fill(bytes.view().subview(at, 1), 1);
  const auto tail = [&](auto& memory) { return q.download(memory.view().subview(n - 4, 4)); };
  using four = vector<std::uint8_t>;

  heddle::reduce<Version>(q, bytes, counts, 0, plus<>{});
  EXPECT_EQ(q.download(counts)[0], 3U);
  heddle::histogram<Version>(q, bytes, counts, square{});
  EXPECT_EQ(q.download(counts), (vector<std::size_t>{n - 3, 3}));
  heddle::inclusive_scan<Version>(q, bytes, out, plus<>{});
  EXPECT_EQ(tail(out), (four{2, 2, 3, 3}));
  heddle::transform<Version>(q, out, out, square{});
  EXPECT_EQ(tail(out), (four{4, 4, 9, 9}));
  heddle::copy_if<Version>(q, out, bytes, counts, square{});  // all but five zeros
  EXPECT_EQ(q.download(counts)[0], n - 5);
  EXPECT_EQ(q.download(bytes.view().subview(n - 9, 4)), (four{4, 4, 9, 9}));
  heddle::sort<Version>(q, bytes);  // its last five were not copied over: 0 0 0 1 0
  EXPECT_EQ(q.download(bytes.view().subview(2, 4)), (four{0, 0, 1, 1}));
  EXPECT_EQ(tail(bytes), (four{4, 4, 9, 9}));
}
