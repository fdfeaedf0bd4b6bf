// heddle::math against the host's library, for fast_math.py to build with options that let a compiler reassociate.
#include <cstdio>
#include <heddle/math.hpp>

namespace {

volatile double source = 2.5;
int wrong = 0;

void compare(const char* call, double found, double exact) {
  if (std::fabs(found - exact) < 1e-5 * std::fabs(exact)) return;
  std::printf("%s is %g, not %g\n", call, found, exact);
  ++wrong;
}

template <class T>
void compare_all() {
  const auto x = static_cast<T>(source);
#define COMPARE(call) compare(#call, heddle::math::call, std::call)
  COMPARE(exp(x));
  COMPARE(exp2(x));
  COMPARE(log(x));
  COMPARE(log2(x));
  COMPARE(pow(x, x));
  COMPARE(pow(-x, x + x));
  COMPARE(sin(x));
  COMPARE(cos(x));
  COMPARE(atan2(x, -x));
  COMPARE(tanh(x));
  COMPARE(erf(x));
  T cosine;
  compare("sincos(x)", heddle::math::sincos(x, &cosine), std::sin(x));
  compare("its cosine", cosine, std::cos(x));
}

}  // namespace

int main() {
  compare_all<float>();
  compare_all<double>();
  return wrong;
}
