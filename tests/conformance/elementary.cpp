// heddle::math against the host's library in long double, in units in the last place, over the whole range.
#include <bit>
#include <heddle/heddle.hpp>
#include <heddle/math.hpp>
#include <random>

#include "support/device_test.hpp"

namespace elementary_tests {

// clang-format off
// F(bound on a CPU, function, arguments)
#define ELEMENTARY_FUNCTIONS(F)                                                                  \
  F(1, exp, x) F(1, exp2, x) F(1, log, x) F(1, log2, x) F(1, pow, x, y) F(1.6, sin, x)           \
  F(1.6, cos, x) F(2, atan2, y, x) F(3, tanh, x) F(1.5, erf, x)
// clang-format on

struct function {
  double bound;
  const char* name;
};
#define DESCRIBE_ELEMENTARY(bound, name, ...) {bound, #name},
constexpr function functions[] = {{1.6, "sincos"}, {1.6, "sincos's cosine"}, ELEMENTARY_FUNCTIONS(DESCRIBE_ELEMENTARY)};
constexpr double vendors_bound = 5;

#define EVALUATE_ELEMENTARY(bound, name, ...) *result++ = library::name(__VA_ARGS__);

struct evaluate {
  template <class T>
  HEDDLE_FN void operator()(std::size_t i, heddle::view<T> xs, heddle::view<T> ys, heddle::view<T, 2> out) const {
    namespace library = heddle::math;
    const T x = xs[i], y = ys[i];
    out(i, 0) = heddle::math::sincos(x, &out(i, 1));
    T* result = &out(i, 2);
    ELEMENTARY_FUNCTIONS(EVALUATE_ELEMENTARY)
  }
};

void evaluate_exactly(long double x, long double y, long double* result) {
  namespace library = std;
  *result++ = std::sin(x);
  *result++ = std::cos(x);
  ELEMENTARY_FUNCTIONS(EVALUATE_ELEMENTARY)
}

/// Infinite for a wrong sign, NaN or infinity.
template <class T>
double ulps(T found, long double exact) {
  using limits = std::numeric_limits<T>;
  const auto rounded = static_cast<T>(exact);
  if (std::isnan(found) || std::isnan(rounded)) return std::isnan(found) == std::isnan(rounded) ? 0 : INFINITY;
  if (std::signbit(found) != std::signbit(rounded)) return INFINITY;
  if (std::isinf(rounded) && found == rounded) return 0;
  return fabsl(found - exact) / ldexpl(1, std::max(ilogbl(exact), limits::min_exponent - 1) - limits::digits + 1);
}

template <class T>
void check_bounds(heddle::queue& q) {
  using limits = std::numeric_limits<T>;
  const T nearest_to_an_axis = sizeof(T) == 4 ? 0x1.f37c8ap95 : 0x1.6ac5b262ca1ffp849;
  std::vector<T> special{0,
                         1,
                         2,
                         3,
                         0.5,
                         2.5,
                         1 + limits::epsilon(),
                         1 / limits::epsilon() + 1,
                         nearest_to_an_axis,
                         limits::denorm_min(),
                         limits::min(),
                         limits::max(),
                         limits::infinity(),
                         limits::quiet_NaN()};
  for (std::size_t i = special.size(); i-- > 0;) special.push_back(-special[i]);
  std::vector<T> x, y;
  const auto add = [&](double first, double second) { x.push_back(first), y.push_back(second); };
  for (const T first : special) {
    for (const T second : special) add(first, second);
  }

  std::mt19937_64 random{21};
  const auto up_to = [&](double size) { return std::uniform_real_distribution{-size, size}(random); };
  const auto any = [&] {
    return std::bit_cast<T>(static_cast<std::conditional_t<sizeof(T) == 4, int, long>>(random()));
  };
  for (int i = 0; i < 1000; ++i) {
    add(any(), any());
    add(up_to(4), up_to(4));
    add(up_to(1.1 * limits::max_exponent), std::round(up_to(20)));
    const double near_one = 1 + up_to(0.5);  // where pow needs the most of its logarithm
    add(near_one, up_to(limits::max_exponent) / std::log2(near_one));
  }

  constexpr std::size_t count = std::size(functions);
  heddle::buffer<T, 2> out{q, {x.size(), count}};
  q.parallel_for(x.size(), evaluate{}, q.upload(x), q.upload(y), out);
  const auto found = q.download(out);
  for (std::size_t i = 0; i < x.size(); ++i) {
    long double exact[count];
    evaluate_exactly(x[i], y[i], exact);
    for (std::size_t f = 0; f < count; ++f) {
      ASSERT_LE(ulps(found[i * count + f], exact[f]), test::is_cpu(q) ? functions[f].bound : vendors_bound)
          << functions[f].name << " gave " << found[i * count + f] << " for x = " << x[i] << ", y = " << y[i];
    }
  }
}

}  // namespace elementary_tests

DEVICE_TEST(elementary, floats_keep_their_bounds) { elementary_tests::check_bounds<float>(q); }
DEVICE_TEST(elementary, doubles_keep_their_bounds) { elementary_tests::check_bounds<double>(q); }

TEST(elementary, exact_results_are_exact) {
  namespace math = heddle::math;
  for (int n = 1; n <= 250; ++n) ASSERT_EQ(math::pow(static_cast<float>(-n), 3), -n * n * n);
  for (int n = -1074; n <= 1023; ++n) {
    ASSERT_EQ(math::exp2(static_cast<double>(n)), std::ldexp(1., n));
    ASSERT_EQ(math::log2(std::ldexp(1., n)), n);
  }
  static_assert(std::same_as<decltype(math::pow(1.f, 2.)), double>);
  EXPECT_EQ(math::pow(heddle::half{3}, 2), 9);
  EXPECT_EQ(math::exp(heddle::bfloat16{1}), heddle::bfloat16{2.71828f});
}
