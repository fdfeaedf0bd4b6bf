// A sum of negative zeros is -0, and a sum of nothing is +0: no collective adds a value of its own.
#include <cmath>
#include <heddle/heddle.hpp>

#include "support/device_test.hpp"

namespace test {
namespace {

/// Each row of `out` is one collective's result. The items hold two consecutive values each.
struct sum_zeros {
  HEDDLE_FN void operator()(auto group, heddle::view<const float> zeros, heddle::view<float, 2> out) const {
    const heddle::plus<> plus;
    auto pair = heddle::private_memory<float[2]>(group);
    group.parallel_for_work_item([&](auto item) { pair(item)[0] = pair(item)[1] = zeros[0]; });
    const auto through = heddle::inclusive_scan_over_group(group, pair, plus);
    const auto before = heddle::exclusive_scan_with_total(group, pair, plus);
    group.parallel_for_work_item([&](auto item) {
      for (std::size_t k = 0; k < 2; ++k) {
        out(0, 2 * item.get_local_linear_id() + k) = through(item)[k];
        out(1, 2 * item.get_local_linear_id() + k) = before.values(item)[k];
      }
    });
    heddle::joint_inclusive_scan(group, zeros.begin(), zeros.end(), &out(2, 0), plus);
    heddle::joint_exclusive_scan(group, zeros.begin(), zeros.end(), &out(3, 0), plus);
    const float of_none = heddle::joint_reduce(group, zeros.begin(), zeros.begin(), plus);
    const float of_one = heddle::joint_reduce(group, zeros.begin(), zeros.begin() + 1, plus);
    group.parallel_for_work_item(zeros.size(), [&](auto item) {
      const std::size_t i = item.get_local_id(0);
      out(4, i) = before.total;
      out(5, i) = i == 0 ? of_none : of_one;
    });
  }
};

DEVICE_TEST(collectives, keep_the_sign_of_zero) {
  for (const std::size_t items : {1, 5, 50}) {
    const std::size_t n = 2 * items;
    heddle::buffer<float, 2> out{q, {6, n}};
    q.fill(out, 1.F);
    q.parallel_for_work_group(heddle::grid{1, items}, sum_zeros{}, q.upload(std::vector<float>(n, -0.F)), out);
    const std::vector<float> sums = q.download(out);
    for (std::size_t i = 0; i < sums.size(); ++i) {
      const bool is_of_nothing = i % (2 * n) == n;  // the first of each odd row
      ASSERT_TRUE(sums[i] == 0 && std::signbit(sums[i]) != is_of_nothing)
          << sums[i] << " in row " << i / n << " at " << i % n << " of " << n;
    }
  }
}

}  // namespace
}  // namespace test
