#include <cblas.h>

#include "matmul_peers.hpp"

std::string bench::set_up_openblas(std::uint32_t threads) {
  openblas_set_num_threads(static_cast<int>(threads));
  return openblas_get_corename();
}

void bench::with_openblas(const heddle::queue&, int n, const float* a, const float* b, float* c) {
  cblas_sgemm(CblasRowMajor, CblasNoTrans, CblasNoTrans, n, n, n, 1, a, n, b, n, 0, c, n);
}
