#include <cmath>

#include "peers.hpp"

namespace bench {
namespace {

void dot(const float* a, const float* b, float*, std::size_t n, float* out) {
  float sum = 0;
#pragma omp parallel for simd reduction(+ : sum)
  for (std::size_t i = 0; i < n; ++i) sum += a[i] * b[i];
  *out = sum;
}

void update(const float* a, const float* b, float* c, std::size_t n, float* out) {
  float sum = 0;
#pragma omp parallel for simd reduction(+ : sum)
  for (std::size_t i = 0; i < n; ++i) {
    c[i] = a[i] - b[i] / 2;
    sum += c[i] * c[i];
  }
  *out = sum;
}

void jacobi(const float* a, const float*, float* c, std::size_t n, float* out) {
  constexpr std::size_t w = jacobi_columns;
  float largest = 0;
#pragma omp parallel for reduction(max : largest)
  for (std::size_t row = 1; row < n / w - 1; ++row) {
#pragma omp simd reduction(max : largest)
    for (std::size_t i = row * w + 1; i < row * w + w - 1; ++i) {
      const float mean = (a[i - w] + a[i + w] + a[i - 1] + a[i + 1]) / 4, change = std::abs(mean - a[i]);
      c[i] = mean;
      largest = largest < change ? change : largest;
    }
  }
  *out = largest;
}

}  // namespace

const fused_peer openmp_fused{dot, update, jacobi};

}  // namespace bench
