// A checked program runs the algorithms' GPU versions, which must raise no report in a user's name.
#include <algorithm>
#include <heddle/algorithm.hpp>
#include <numeric>
#include <random>

#include "support/device_test.hpp"

DEVICE_TEST(checker, algorithms_run_clean) {
#ifdef HEDDLE_DETAIL_CHECKED
  // Or the checker would sort by itself.
  using backends = heddle::detail::algorithm::portable_on<heddle::detail::compiled_backends>;
  std::vector<int> x(20'011);
#else  // under a sanitizer: several of the CPU's blocks, so that threads share the work
  using backends = heddle::detail::compiled_backends;
  std::vector<int> x(140'009);
#endif
  std::ranges::generate(x, [random = std::mt19937{1}]() mutable { return static_cast<int>(random() % 1000); });
  auto in = q.upload(x);
  heddle::buffer<int> out{q, x.size()}, sum{q, 1};
  heddle::buffer<std::size_t> count{q, 1};
  std::vector<int> expected(x.size());

  heddle::reduce(q, in, sum, 0, heddle::plus<>{});
  heddle::inclusive_scan(q, in, out, heddle::plus<>{});
  std::inclusive_scan(x.begin(), x.end(), expected.begin());
  EXPECT_EQ(q.download(out), expected);
  EXPECT_EQ(q.download(sum)[0], expected.back());

  const auto is_odd = [](int value) { return value % 2 != 0; };
  heddle::copy_if(q, in, out, count, is_odd);
  expected.erase(std::copy_if(x.begin(), x.end(), expected.begin(), is_odd), expected.end());
  EXPECT_EQ(q.download(out.view().subview(0, q.download(count)[0])), expected);

  heddle::sort<backends>(q, in);
  std::ranges::sort(x);
  EXPECT_EQ(q.download(in), x);

  const auto descending = [](int a, int b) { return a > b; };
  heddle::sort<backends>(q, in, descending);
  std::ranges::reverse(x);
  EXPECT_EQ(q.download(in), x);
}
