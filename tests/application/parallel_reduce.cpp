#include "algorithms/inputs.hpp"

namespace reduce_tests {

using heddle::buffer, heddle::plus, heddle::view;
using test::affine;

/// Marks its position as visited, and gives a number that depends on every coordinate.
struct visit {
  template <int N>
  HEDDLE_FN std::uint64_t operator()(heddle::id<N> at, view<int, N> visits) const {
    ++visits[at];
    return weight(at);
  }
  template <int N>
  HEDDLE_FN static std::uint64_t weight(heddle::id<N> at) {
    return (at[0] + 1) * 1'000'003 * (at[N - 1] + 2) + at[N / 2];
  }
};

struct step_at {
  HEDDLE_FN affine operator()(heddle::id<2> at) const {
    return {2 * static_cast<std::uint32_t>(at[1]) + 3, static_cast<std::uint32_t>(at[0]), 1};
  }
};

struct product {
  HEDDLE_FN float operator()(float a, float b) const { return a * b; }
};

template <int N>
void check_visits(heddle::queue& q, heddle::range<N> extents) {
  buffer<int, N> visits{q, extents};
  buffer<std::uint64_t> out{q, 1};
  q.fill(visits, 0);
  q.parallel_reduce(extents, out, 5, plus<>{}, visit{}, visits);
  std::uint64_t expected = 5;
  for (std::size_t i = 0; i < extents.size(); ++i) {
    heddle::id<N> at;
    std::size_t rest = i;
    for (int d = N - 1; d >= 0; rest /= extents[d--]) at[d] = rest % extents[d];
    expected += visit::weight(at);
  }
  EXPECT_EQ(q.download(out)[0], expected) << extents.size();
  EXPECT_EQ(q.download(visits), std::vector(extents.size(), 1));
}

DEVICE_TEST(parallel_reduce, calls_the_kernel_once_for_each_position) {
  for (const std::size_t n : {0, 1, 255, 257, 5000, 70'001}) check_visits(q, heddle::range{n});
  if (!test::is_cpu(q)) check_visits(q, heddle::range{9'000'001});  // where a group takes several tiles
  for (const heddle::range<3> extents : {heddle::range{3, 0, 2}, {1, 1, 1}, {7, 300, 1}, {5, 3, 1031}, {33, 17, 9}}) {
    check_visits(q, extents);
  }
}

DEVICE_TEST(parallel_reduce, keeps_row_major_order_for_an_operator_that_does_not_commute) {
  buffer<affine> out{q, 1};
  for (const auto& [rows, columns] : {std::pair{1, 1}, {3, 1000}, {1201, 7}}) {
    affine expected{9};
    q.parallel_reduce({rows, columns}, out, expected, test::then{}, step_at{});
    for (int i = 0; i < rows * columns; ++i) expected = test::then{}(expected, step_at{}({i / columns, i % columns}));
    EXPECT_EQ(q.download(out)[0], expected);
  }
}

DEVICE_TEST(parallel_reduce, takes_lambdas_and_halves) {
  const auto x = q.upload<std::vector<heddle::half>>({1.5f, -7, 3});
  buffer<heddle::half> out{q, 1};
  q.parallel_reduce(3, out, 0, heddle::maximum<>{}, HEDDLE_LAMBDA((auto i, auto v) { return v[i] * v[i]; }), x);
  EXPECT_EQ(q.download(out)[0], 49);
}

DEVICE_TEST(transform_reduce, takes_two_inputs_and_is_reproducible) {
  std::vector<float> a(20'011), b(a.size());
  heddle::philox4x32 random{3};
  double exact = 1;
  for (std::size_t i = 0; i < a.size(); ++i) exact += double{a[i] = random.normal()} * (b[i] = random.normal());

  const auto dots = [&](const heddle::queue& on) {
    const auto x = on.upload(a), y = on.upload(b);
    buffer<float> out{on, 2};
    heddle::transform_reduce(on, x, y, out, 1, plus<>{}, product{});
    heddle::transform_reduce(on, x, y, out.subview(1, 1), 1, plus<>{}, product{}, heddle::reproducible);
    EXPECT_TRUE(test::throws(heddle::errc::invalid_argument, {"an input has 5 elements, but must have 20011"},
                             [&] { heddle::transform_reduce(on, x, y.subview(0, 5), out, 1, plus<>{}, product{}); }));
    return on.download(out);
  };
  const auto found = dots(q);
  EXPECT_NEAR(found[0], exact, 2e-3);
  EXPECT_NEAR(found[1], exact, 2e-3);
  EXPECT_EQ(found[1], dots(heddle::queue{heddle::devices().back()})[1]);
}

TEST(parallel_reduce, divides_numbers_of_any_size) {
  std::mt19937_64 random{5};
  for (int i = 0; i < 10'000; ++i) {
    const std::uint64_t by = (random() >> (1 + i % 63)) + 1, x = (random() >> 1) / by * by - i % 2 * (by > 1);
    std::uint64_t quotient = x;
    ASSERT_EQ(heddle::detail::algorithm::divisor{by}.divide(quotient), x % by);
    ASSERT_EQ(quotient, x / by);
  }
}

DEVICE_TEST(parallel_reduce, keeps_the_sign_of_zero) {
  const test::guarded<float> sum{q, 1};
  q.parallel_reduce(1001, sum.view, -0.F, plus<>{}, HEDDLE_LAMBDA((auto) { return -0.F; }));
  EXPECT_TRUE(sum.holds({-0.F}));
}

}  // namespace reduce_tests
