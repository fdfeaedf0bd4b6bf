// The vendors' products of square, dense, row-major matrices, summed in float.
#pragma once

#include <heddle/host/queue.hpp>
#include <heddle/numeric/half.hpp>
#include <string>

namespace bench {

template <class T>
using product = void (*)(const heddle::queue& q, int n, const T* a, const T* b, float* c);

// These two run on the queue's stream.
void with_cublas(const heddle::queue& q, int n, const heddle::half* a, const heddle::half* b, float* c);
void with_cublas(const heddle::queue& q, int n, const float* a, const float* b, float* c);

/// Gives the processor that it took this one for. One newer than itself gets slow kernels: set OPENBLAS_CORETYPE.
std::string set_up_openblas(std::uint32_t threads);
void with_openblas(const heddle::queue& q, int n, const float* a, const float* b, float* c);

}  // namespace bench
