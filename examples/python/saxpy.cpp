#include "saxpy.hpp"

#include <heddle/heddle.hpp>

void saxpy(const heddle::queue& q, float a, heddle::strided_view<const float> x, heddle::strided_view<float> y) {
  q.parallel_for(y.size(), HEDDLE_LAMBDA((auto i) { y[i] += a * x[i]; }));
}
