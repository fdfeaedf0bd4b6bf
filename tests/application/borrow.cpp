#include <heddle/algorithm.hpp>

#include "support/device_test.hpp"

namespace borrow_tests {

struct add {
  template <int N>
  HEDDLE_FN void operator()(heddle::id<N> i, heddle::view<int, N> x, heddle::view<const int> step) const {
    x[i] += step[0];
  }
};

DEVICE_TEST(borrow, the_memory_holds_the_results_when_the_loan_ends) {
  std::vector<int> x(100'000, 1);
  static constexpr int step[] = {5};  // in read-only memory, which nothing may be copied back to
  {
    const auto loan = q.borrow(std::span{x});
    const auto steps = q.borrow(step);
    for (int i = 0; i < 2; ++i) q.parallel_for(loan.size(), add{}, loan, steps);
#ifndef HEDDLE_DETAIL_CHECKED
    EXPECT_EQ(loan.view().data() == x.data(), test::is_cpu(q));
#endif
    EXPECT_EQ(loan.is_copy(), loan.view().data() != x.data());
  }
  EXPECT_EQ(x, std::vector(x.size(), 11));
}

DEVICE_TEST(borrow, takes_part_of_a_matrix_and_nothing_at_all) {
  std::vector<int> x(9), none;
  const int step[] = {1};
  q.parallel_for({2, 2}, add{}, q.borrow(heddle::view{x.data(), {3, 3}}.subview({1, 1}, {2, 2})), q.borrow(step));
  EXPECT_EQ(x, (std::vector{0, 0, 0, 0, 1, 1, 0, 1, 1}));
  q.parallel_for(0, add{}, q.borrow(none), q.borrow(step));
}

DEVICE_TEST(borrow, a_loan_serves_copies_fills_and_algorithms) {
  std::vector<int> x(3), sums(3);
  {
    const auto loan = q.borrow(x);
    q.fill(loan, 7);
    EXPECT_EQ(q.download(loan), (std::vector{7, 7, 7}));
    q.copy(loan, q.upload({1, 2, 3}));
    heddle::inclusive_scan(q, loan, q.borrow(sums), heddle::plus<>{});
    EXPECT_EQ(sums, (std::vector{1, 3, 6}));
  }
  EXPECT_EQ(x, (std::vector{1, 2, 3}));
}

#ifndef HEDDLE_DETAIL_CHECKED
DEVICE_TEST(borrow, pinned_memory_needs_no_copy) {
  heddle::buffer<int> pinned{q, 4, heddle::memory_kind::pinned};
  EXPECT_FALSE(q.borrow(std::span{pinned.data(), 4}).is_copy());
}
#endif

DEVICE_TEST(borrow, leaves_faults_for_the_next_wait_and_refuses_another_queue) {
  int x[] = {1};
  {
    const auto loan = q.borrow(x);
    const heddle::queue other{q.get_device()};
    EXPECT_TRUE(test::throws(heddle::errc::invalid_argument, {"another queue"},
                             [&] { other.parallel_for(1, add{}, loan, loan); }));
    q.host_task([] { throw std::runtime_error{"planted"}; });
  }
  EXPECT_TRUE(test::throws(heddle::errc::host_task_failed, {"planted"}, [&] { q.wait(); }));
}

}  // namespace borrow_tests
