// A kernel whose PTX must hold each kind of matrix instruction, in this order, and keep its tiles in registers.
#include <heddle/matrix.hpp>

using namespace heddle;

struct each_unit {
  using left = local_matrix<half, use::a, 64, 64>;
  using right = local_matrix<half, use::b, 64, 128>;

  template <class T, class Sum, class Group>
  HEDDLE_FN static void square(Group sg, void* local) {
    joint_matrix<Group, T, use::a, 16, 16, layout::row_major> a;
    joint_matrix<Group, T, use::b, 16, 16, layout::col_major> b;
    joint_matrix<Group, Sum, use::accumulator, 16, 16> sums;
    joint_matrix_load(sg, a, static_cast<T*>(local), 16);
    joint_matrix_load(sg, b, static_cast<T*>(local), 16);
    joint_matrix_mad(sg, sums, a, b, sums);
    joint_matrix_store(sg, sums, static_cast<Sum*>(local), 16, layout::row_major);
  }

  HEDDLE_FN void operator()(auto item, view<half, 2> data, left* a, right* b, double* local) const {
    const auto group = item.get_group();
    joint_matrix<decltype(group), float, use::accumulator, 64, 128> sums;
    joint_matrix_load(group, *a, data, {0, 0}).wait();
    joint_matrix_mad(group, sums, *a, *b, sums);
    joint_matrix_store(group, sums, reinterpret_cast<float*>(local), 128, layout::row_major);
    square<bfloat16, float>(item.get_sub_group(), local);
    square<std::int8_t, int>(item.get_sub_group(), local);
    square<double, double>(item.get_sub_group(), local);
  }
};

void launch(const queue& q, view<half, 2> data) {
  q.parallel_for(grid{1, fixed<128>}, each_unit{}, data, local_memory<each_unit::left>(),
                 local_memory<each_unit::right>(), local_memory<double[4096]>());
}
