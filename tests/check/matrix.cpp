// What the checker says of matrix tiles. Each kernel is right unless it is told to make a mistake.
#include <heddle/matrix.hpp>

#include "reports.hpp"

namespace {

using namespace heddle;
using namespace test;

enum class mistake { none, diverge, differ, overrun, skip_barrier, skip_wait, overwrite, sum_outside };

struct in_a_sub_group {
  void operator()(auto item, view<float, 2> out, float* tile, mistake made) const {
    const auto sg = item.get_sub_group();
    joint_matrix<decltype(sg), float, use::accumulator, 8, 8> sums;
    const std::uint32_t lane = item.get_local_linear_id();
    tile[lane] = tile[32 + lane] = 1;
    if (made != mistake::skip_barrier) group_barrier(sg);
    if (made != mistake::diverge || lane < 16) joint_matrix_load(sg, sums, tile, 8, layout::row_major);
    const std::size_t shift = made == mistake::overrun || (made == mistake::differ && lane == 3) ? 1 : 0;
    joint_matrix_store(sg, sums, out.data() + shift, 8, layout::row_major);
  }
};

struct in_a_work_group {
  using left = local_matrix<float, use::a, 16, 16>;
  using right = local_matrix<float, use::b, 16, 16>;

  template <class Group>
  void operator()(Group group, view<float, 2> data, left* a, right* b, mistake made) const {
    joint_matrix<Group, float, use::accumulator, 16, 16> sums;
    joint_matrix_load(group, *a, data, {0, 0});
    const device_event loaded = joint_matrix_load(group, *b, data, {0, 0});
    if (made == mistake::skip_wait) group_barrier(group);
    else loaded.wait();
    joint_matrix_mad(group, sums, *a, *b, sums);
    if (made != mistake::overwrite) group_barrier(group);
    joint_matrix_load(group, *a, data, {0, 0}).wait();
    float total = 0;
    joint_matrix_apply(group, sums, [&](float& x) { (made == mistake::sum_outside ? total : x) += 1; });
    joint_matrix_store(group, sums, data, {0, 0});
  }
};

std::string of_a_sub_group(mistake made) {
  return report_of([=](const queue& q) {
    buffer<float, 2> out{q, {8, 8}};
    q.parallel_for(grid{1, 32, sub_group_size<32>}, in_a_sub_group{}, out, local_memory<float[64]>(), made);
  });
}

std::string of_a_work_group(mistake made) {
  return report_of([=](const queue& q) {
    buffer<float, 2> data{q, {8, 8}};
    q.fill(data, 1.F);
    q.parallel_for_work_group(grid{1, fixed<64>}, in_a_work_group{}, data, local_memory<in_a_work_group::left>(),
                              local_memory<in_a_work_group::right>(), made);
  });
}

TEST(matrix, a_sub_groups_mistakes_are_reported) {
  EXPECT_EQ(of_a_sub_group(mistake::none), "");
  EXPECT_TRUE(says(of_a_sub_group(mistake::diverge), {"divergent", "joint_matrix_load"}));
  EXPECT_TRUE(says(of_a_sub_group(mistake::differ), {"not uniform", "joint_matrix_store", "the address"}));
  EXPECT_TRUE(says(of_a_sub_group(mistake::overrun), {"out of bounds"}));
  EXPECT_TRUE(says(of_a_sub_group(mistake::skip_barrier), {"local memory"}));
}

TEST(matrix, a_work_groups_mistakes_are_reported) {
  EXPECT_EQ(of_a_work_group(mistake::none), "");
  EXPECT_TRUE(says(of_a_work_group(mistake::skip_wait), {"race with an asynchronous copy"}));
  EXPECT_TRUE(says(of_a_work_group(mistake::overwrite), {"race with an asynchronous copy"}));
  EXPECT_TRUE(says(of_a_work_group(mistake::sum_outside), {"writes a variable declared outside"}));
}

}  // namespace
