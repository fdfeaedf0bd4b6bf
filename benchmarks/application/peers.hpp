// What main.cpp is measured against. Each call waits for its work.
#pragma once

#include <cstddef>
#include <cstdint>

namespace bench {

/// Each sets `*out`. A matrix has `n / jacobi_columns` rows.
struct fused_peer {
  /// The sum of `a[i] * b[i]`.
  void (*dot)(const float* a, const float* b, float* c, std::size_t n, float* out);
  /// `c = a - b / 2`, and the sum of its squares: a step of conjugate gradients.
  void (*update)(const float* a, const float* b, float* c, std::size_t n, float* out);
  /// Sets the inside of the matrix `c` to the mean of the neighbours in `a`, and gives the largest change.
  void (*jacobi)(const float* a, const float* b, float* c, std::size_t n, float* out);
};
inline constexpr std::size_t jacobi_columns = 1024, softmax_columns = 1024;

extern const fused_peer openmp_fused, cub_fused;

void cuda_softmax_of_halves(const void* in, void* out, std::size_t rows);

// On DPC++'s CPU device, with a work-group or with one item for each row.
extern "C" void dpcpp_softmax_by_groups(const float* in, float* out, std::size_t rows);
extern "C" void dpcpp_softmax_by_items(const float* in, float* out, std::size_t rows);

}  // namespace bench
