// Kernels whose AMD machine code read_matrix_code.py reads. They are compiled and never run.
#include <heddle/backend/hip/launcher.hpp>
#include <heddle/kernel/item_form.hpp>
#include <heddle/kernel/joint_matrix.hpp>

using namespace heddle;

template <class A, class B, class Sum>
__device__ void multiply(const void* a, const void* b, void* c) {
  using group_shape = detail::shape<detail::fixed_size<64>>;
  const detail::team<detail::hip::amd::backend, group_shape> team{
      {}, group_shape{64}, __builtin_amdgcn_workitem_id_x()};
  const detail::item_sub_group sg{team.sub_group_of(team.item)};
  joint_matrix<decltype(sg), A, use::a, 16, 16, layout::row_major> left;
  joint_matrix<decltype(sg), B, use::b, 16, 16, layout::col_major> right;
  joint_matrix<decltype(sg), Sum, use::accumulator, 16, 16> sums;
  joint_matrix_load(sg, left, static_cast<const A*>(__builtin_assume_aligned(a, 16)), 16);
  joint_matrix_load(sg, right, static_cast<const B*>(__builtin_assume_aligned(b, 16)), 16);
  joint_matrix_mad(sg, sums, left, right, sums);
  joint_matrix_store(sg, sums, static_cast<Sum*>(c), 16, layout::row_major);
}

#define KERNEL(name, ...)                                                                        \
  extern "C" __global__ __launch_bounds__(64) void name(const void* a, const void* b, void* c) { \
    multiply<__VA_ARGS__>(a, b, c);                                                              \
  }

KERNEL(halves, heddle::half, heddle::half, float)
KERNEL(bfloats, bfloat16, bfloat16, float)
KERNEL(bytes, std::int8_t, std::int8_t, int)
KERNEL(unsigned_bytes, std::uint8_t, std::uint8_t, int)
KERNEL(floats, float, float, float)
KERNEL(doubles, double, double, double)
