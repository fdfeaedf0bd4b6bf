// Loops whose assembly machine_code.py reads. They never run.
#include <heddle/container/soa_view.hpp>
#include <heddle/math.hpp>

#define LOOP(name, T, expression)                                                         \
  extern "C" [[gnu::flatten]] void vector_##name##_##T(T* a, const T* b, std::size_t n) { \
    for (std::size_t i = 0; i < n; ++i) {                                                 \
      [[maybe_unused]] const T x = a[i], y = b[i];                                        \
      a[i] = expression;                                                                  \
    }                                                                                     \
  }
#define MATH(name, ...) \
  LOOP(name, float, heddle::math::name(__VA_ARGS__)) LOOP(name, double, heddle::math::name(__VA_ARGS__))

using heddle::bfloat16, heddle::half;

// clang-format off
MATH(exp, x) MATH(exp2, x) MATH(log, x) MATH(log2, x) MATH(pow, x, y) MATH(sin, x) MATH(cos, x) MATH(atan2, x, y)
MATH(tanh, x) MATH(erf, x)
LOOP(product, half, x * y) LOOP(product, bfloat16, x * y)
    // clang-format on

    struct hit {
  float x, y, energy;
};

extern "C" [[gnu::flatten]] void by_fields(const heddle::soa_view<hit>& table) {
  heddle::soa_view<hit> hits = table;
  for (std::size_t i = 0; i < hits.size(); ++i) hits[i][&hit::energy] *= hits[i][&hit::x] + hits[i][&hit::y];
}

extern "C" void by_views(const heddle::view<float> (&columns)[3]) {
  heddle::view<float> x = columns[0], y = columns[1], energy = columns[2];
  for (std::size_t i = 0; i < x.size(); ++i) energy[i] *= x[i] + y[i];
}
