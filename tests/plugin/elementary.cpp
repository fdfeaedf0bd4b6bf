// Widened exponentials, logarithms and powers, against the C library's in long double.
#include <cmath>
#include <cstdio>
#include <heddle/heddle.hpp>
#include <limits>
#include <random>
#include <vector>

namespace {

constexpr const char* names[]{"exp", "exp2", "log", "log2", "log10", "pow"};
constexpr std::size_t functions = std::size(names);
constexpr long double most_ulps = 4;

template <class T>
void evaluate(T x, T y, T* results, std::size_t stride) {
  results[0] = std::exp(y);
  results[stride] = std::exp2(y);
  results[2 * stride] = std::log(x);
  results[3 * stride] = std::log2(x);
  results[4 * stride] = std::log10(x);
  results[5 * stride] = std::pow(x, y);
}

template <class T>
struct arguments {
  using limits = std::numeric_limits<T>;
  std::vector<T> x, y;

  void add(long double first, long double second) {
    x.push_back(static_cast<T>(first));
    y.push_back(static_cast<T>(second));
  }

  arguments() {
#ifndef __FAST_MATH__
    std::vector<T> edges{0,
                         limits::denorm_min(),
                         limits::min(),
                         0.5,
                         1,
                         2,
                         2.5,
                         3,
                         10,
                         1 / limits::epsilon() + 1,
                         limits::max(),
                         limits::infinity(),
                         limits::quiet_NaN()};
    for (const T edge : std::vector<T>{edges}) edges.push_back(-edge);
    for (const T first : edges) {
      for (const T second : edges) add(first, second);
    }
    const long double reach = limits::max_exponent + limits::digits + 2;
#else
    const long double reach = limits::max_exponent - limits::digits - 2;
#endif
    std::mt19937_64 random{1};
    const auto within = [&](long double most) { return std::uniform_real_distribution{-most, most}(random); };
    // Bases of any size and bases near 1, each with a power anywhere in the range.
    while (x.size() < 1 << 15) {
      const long double exponent = std::ldexp(within(reach), -static_cast<int>(random() % 24));
      add(std::exp2(exponent), within(reach) / exponent);
      add(2 + within(2), within(reach));
    }
  }
};

/// Zeros, infinities and NaNs must be the same.
template <class T>
long double ulps(T found, long double exact) {
  using limits = std::numeric_limits<T>;
#ifdef __FAST_MATH__
  if (std::abs(exact) > limits::max() / 2 || std::abs(exact) < limits::min() / limits::epsilon()) return 0;
#else
  if (std::isnan(exact) || std::isnan(found)) return std::isnan(exact) == std::isnan(found) ? 0 : 1e9;
  if (std::signbit(found) != std::signbit(exact)) return 1e9;
  if (exact == 0 || std::isinf(static_cast<T>(exact))) return found == static_cast<T>(exact) ? 0 : 1e9;
#endif
  return std::abs(found - exact) /
         std::ldexp(1.0L, std::max(std::ilogb(exact) + 1, limits::min_exponent) - limits::digits);
}

template <class T>
bool is_accurate(heddle::queue& q) {
  const arguments<T> in;
  const std::size_t size = in.x.size();
  heddle::buffer<T> out{q, functions * size};
  const auto kernel = [size](auto item, heddle::view<const T> x, heddle::view<const T> y, heddle::view<T> results) {
    const std::size_t i = item.get_global_id(0);
    evaluate(x[i], y[i], results.data() + i, size);
  };
  q.parallel_for(heddle::grid{size / 16, heddle::fixed<16>}, kernel, q.upload(in.x), q.upload(in.y), out);
  const std::vector<T> found = q.download(out);

  long double worst[functions]{};
  for (std::size_t i = 0; i < size; ++i) {
    long double exact[functions];
    evaluate<long double>(in.x[i], in.y[i], exact, 1);
    for (std::size_t f = 0; f < functions; ++f) {
      worst[f] = std::max(worst[f], ulps(found[f * size + i], exact[f]));
      if (worst[f] <= most_ulps) continue;
      std::printf("%s with x = %a and y = %a is %a, not %La\n", names[f], in.x[i], in.y[i], found[f * size + i],
                  exact[f]);
      return false;
    }
  }
  for (std::size_t f = 0; f < functions; ++f) std::printf("%s: %.2Lf ulp\n", names[f], worst[f]);
  return true;
}

}  // namespace

int main() {
  heddle::queue q{heddle::device::find("cpu")};
  return is_accurate<float>(q) && is_accurate<double>(q) ? 0 : 1;
}
