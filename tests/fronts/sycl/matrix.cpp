// sycl_ext_oneapi_matrix against a triple loop, in a shape that Intel's matrix units have.
#include "common.hpp"

namespace matrix_tests {

namespace experimental = sycl::ext::oneapi::experimental;
using namespace experimental::matrix;
using bfloat16 = sycl::ext::oneapi::bfloat16;
using matrices = sycl_test;

constexpr int rows = 8, columns = 16, terms = 16, depth = 3 * terms;

template <class T>
auto global(T* address) {
  return sycl::address_space_cast<sycl::access::address_space::global_space, sycl::access::decorated::no>(address);
}

/// c = 2 * (a * b + c), plus the sums of the columns of the first tile of b, which it reads packed.
void multiply(sycl::sub_group sg, const bfloat16* a, const bfloat16* b, const bfloat16* packed_b, float* c) {
  joint_matrix<sycl::sub_group, bfloat16, use::a, rows, terms, layout::row_major> left;
  joint_matrix<sycl::sub_group, bfloat16, use::b, terms, columns, layout::row_major> right;
  joint_matrix<sycl::sub_group, bfloat16, use::b, terms, columns, layout::ext_intel_packed> packed;
  joint_matrix<sycl::sub_group, float, use::accumulator, rows, columns> sums;
  joint_matrix_load(sg, sums, global(c), columns, layout::row_major);
  for (int k = 0; k < depth; k += terms) {
    joint_matrix_load(sg, left, global(a + k), depth);
    joint_matrix_load(sg, right, global(b + k * columns), columns);
    joint_matrix_mad(sg, sums, left, right, sums);
  }
  joint_matrix_apply(sg, sums, [](float& x) { x *= 2; });
  joint_matrix_fill(sg, left, bfloat16{1.F});
  joint_matrix_load(sg, packed, global(packed_b), 2 * columns);
  joint_matrix_mad(sg, sums, left, packed, sums);
  joint_matrix_store(sg, sums, global(c), columns, layout::row_major);
}

TEST_F(matrices, multiply_in_sub_groups_of_two_widths) {
  const auto fits = [](const combination& c) {
    return c.atype == matrix_type::bf16 && c.ctype == matrix_type::fp32 && std::max(c.nsize, c.max_nsize) >= columns;
  };
  if (std::ranges::none_of(q.get_device().get_info<experimental::info::device::matrix_combinations>(), fits)) {
    GTEST_SKIP() << "the device has no such matrix unit";
  }
  const auto x = random_ints(rows * depth, -4, 4), y = random_ints(depth * columns, -4, 4);
  auto a = make<bfloat16>(x.size()), b = make<bfloat16>(y.size()), packed = b;
  std::ranges::copy(x, a.begin());
  std::ranges::copy(y, b.begin());
  for (int i = 0; i < terms * columns; ++i)
    packed[i / columns / 2 * 2 * columns + i % columns * 2 + i / columns % 2] = b[i];
  auto narrow = make<float>(rows * columns);
  std::iota(narrow.begin(), narrow.end(), 0.F);
  auto wide = narrow;

  const bfloat16 *pa = a.data(), *pb = b.data(), *pp = packed.data();
  float *to_narrow = narrow.data(), *to_wide = wide.data();
  q.parallel_for(sycl::nd_range<1>{16, 16}, [=](sycl::nd_item<1> item) [[sycl::reqd_sub_group_size(16)]] {
    multiply(item.get_sub_group(), pa, pb, pp, to_narrow);
  });
  q.parallel_for(sycl::nd_range<1>{32, 32}, [=](sycl::nd_item<1> item) [[sycl::reqd_sub_group_size(32)]] {
    multiply(item.get_sub_group(), pa, pb, pp, to_wide);
  });
  q.wait();
  for (int i = 0; i < rows * columns; ++i) {
    int sum = 2 * i;
    for (int k = 0; k < depth; ++k) {
      sum += (2 * x[i / columns * depth + k] + (k < terms ? 1 : 0)) * y[k * columns + i % columns];
    }
    ASSERT_EQ(narrow[i], sum) << i;
    ASSERT_EQ(wide[i], sum) << i;
  }
}

}  // namespace matrix_tests
