// The warp matrix functions against a triple loop, on small integers, whose sums are exact.
// Under nvcc they need compute capability 8.0.
#include <cuda_bf16.h>
#include <mma.h>

#include <climits>
#include <type_traits>

#include "test.cuh"

namespace wmma = nvcuda::wmma;

constexpr int side = 32;

template <class Layout>
__host__ __device__ int at(int row, int column) {
  return std::is_same<Layout, wmma::row_major>::value ? row * side + column : column * side + row;
}

/// d = 2 * (a * b + c), with a warp for each tile. c is in rows, and d in columns.
template <int M, int N, int K, class Element, class LayoutA, class LayoutB, class Stored, class Sum>
__global__ void multiply(const Stored* a, const Stored* b, const Sum* c, Sum* d) {
  const int warp = threadIdx.x / 32, row = warp / (side / N) * M, column = warp % (side / N) * N;
  wmma::fragment<wmma::matrix_a, M, N, K, Element, LayoutA> left;
  wmma::fragment<wmma::matrix_b, M, N, K, Element, LayoutB> right;
  wmma::fragment<wmma::accumulator, M, N, K, Sum> sums;
  wmma::load_matrix_sync(sums, c + row * side + column, side, wmma::mem_row_major);
  for (int k = 0; k < side; k += K) {
    wmma::load_matrix_sync(left, a + at<LayoutA>(row, k), side);
    wmma::load_matrix_sync(right, b + at<LayoutB>(k, column), side);
    wmma::mma_sync(sums, left, right, sums);
  }
  for (int e = 0; e < sums.num_elements; ++e) sums.x[e] = sums.x[e] + sums.x[e];
  wmma::store_matrix_sync(d + column * side + row, sums, side, wmma::mem_col_major);
}

template <int M, int N, int K, class Element, class LayoutA, class LayoutB, class Sum, class Stored = Element>
void try_product() {
  const auto value = [](int row, int column, int seed) {
    return (row * row + 3 * column + row * column + seed) % 7 - 3;
  };
  test::array<Stored> a{side * side}, b{side * side};
  test::array<Sum> c{side * side}, d{side * side};
  for (int i = 0; i < side * side; ++i) {
    a[at<LayoutA>(i / side, i % side)] = Stored(float(value(i / side, i % side, 1)));
    b[at<LayoutB>(i / side, i % side)] = Stored(float(value(i / side, i % side, 2)));
    c[i] = Sum(float(i % 11));
  }
  multiply<M, N, K, Element, LayoutA, LayoutB><<<1, side / M*(side / N) * 32>>>(a.get(), b.get(), c.get(), d.get());
  for (int i = 0; i < side * side; ++i) {
    int sum = i % 11;
    for (int k = 0; k < side; ++k) sum += value(i / side, k, 1) * value(k, i % side, 2);
    EXPECT_EQ(float(d[i % side * side + i / side]), 2 * sum);
  }
}

TEST(products_of_each_type_and_shape) {
  try_product<16, 16, 16, half, wmma::row_major, wmma::col_major, float>();
  try_product<32, 8, 16, half, wmma::col_major, wmma::row_major, half>();
  try_product<8, 32, 16, signed char, wmma::row_major, wmma::row_major, int>();
  try_product<16, 16, 8, wmma::precision::tf32, wmma::col_major, wmma::col_major, float, float>();
  try_product<8, 8, 4, double, wmma::row_major, wmma::col_major, double>();
}

__global__ void reach_the_limits(int* sums, float* rounded) {
  wmma::fragment<wmma::matrix_a, 16, 16, 16, unsigned char, wmma::row_major> left;
  wmma::fragment<wmma::matrix_b, 16, 16, 16, unsigned char, wmma::col_major> right;
  wmma::fragment<wmma::accumulator, 16, 16, 16, int> large, wrapped, saturated;
  wmma::fill_fragment(left, 200);
  wmma::fill_fragment(right, 1);
  wmma::fill_fragment(large, INT_MAX);
  wmma::mma_sync(wrapped, left, right, large);
  wmma::mma_sync(saturated, left, right, large, true);
  if (threadIdx.x == 5) {
    sums[0] = wrapped.x[3];
    sums[1] = saturated.x[3];
    *rounded = wmma::__float_to_tf32(1 + 1.f / 2048);
  }
}

TEST(integers_wrap_or_saturate_and_tf32_rounds_ties_away) {
  test::array<int> sums{2};
  test::array<float> rounded{1};
  reach_the_limits<<<1, 32>>>(sums.get(), rounded.get());
  EXPECT_EQ(sums[0], INT_MIN + 16 * 200 - 1);
  EXPECT_EQ(sums[1], INT_MAX);
  EXPECT_EQ(rounded[0], 1 + 1.f / 1024);
}
