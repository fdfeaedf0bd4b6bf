// Lambdas, the queue's order, and what is refused.
#include <future>

#include "algorithms/inputs.hpp"

using heddle::errc;
using std::vector;

DEVICE_TEST(algorithms, take_lambdas) {
  const int limit = 3;
  auto x = q.upload(vector{4, 1, 5, 2, 3});
  heddle::buffer<int> y{q, 5}, one{q, 1};
  heddle::buffer<std::size_t> count{q, 1};
  heddle::transform(q, x, y, HEDDLE_LAMBDA((auto a) { return a * limit; }));
  EXPECT_EQ(q.download(y), (vector{12, 3, 15, 6, 9}));
  heddle::transform_reduce(q, x, one, 9, HEDDLE_LAMBDA((int a, int b) { return a + b; }),
                           HEDDLE_LAMBDA((auto a) { return -a; }));
  EXPECT_EQ(q.download(one), vector{-6});
  heddle::inclusive_scan(q, x, y, HEDDLE_LAMBDA((auto a, auto b) { return a < b ? b : a; }));
  EXPECT_EQ(q.download(y), (vector{4, 4, 5, 5, 5}));
  heddle::copy_if(q, x, y, count, HEDDLE_LAMBDA((auto a) { return a < limit; }));
  EXPECT_EQ(q.download(y.view().subview(0, q.download(count)[0])), (vector{1, 2}));
  heddle::histogram(q, x, y, HEDDLE_LAMBDA((auto a) { return a / limit; }));
  EXPECT_EQ(q.download(y), (vector{2, 3, 0, 0, 0}));
  heddle::sort(q, x, HEDDLE_LAMBDA((auto a, auto b) { return a % limit < b % limit; }));
  EXPECT_EQ(q.download(x), (vector{3, 4, 1, 5, 2}));
}

ALGORITHM_TEST(algorithms, are_replayed_by_a_graph) {
  const std::size_t n = 9001;
  heddle::buffer<std::uint32_t> keys{q, n}, values{q, n};
  const heddle::graph g = q.capture([&] {
    heddle::sort_by_key<Version>(q, keys.view(), values.view());
    heddle::inclusive_scan<Version>(q, values, values, heddle::plus<>{});
    heddle::inclusive_scan<Version>(q, keys, keys, heddle::plus<>{});
  });
  for (const std::uint32_t step : {1, 7}) {
    vector<std::uint32_t> numbers(n), sums(n);
    for (std::size_t i = 0; i < n; ++i) {
      numbers[n - 1 - i] = static_cast<std::uint32_t>(i * step);
      sums[i] = static_cast<std::uint32_t>(i * (i + 1) / 2 * step);
    }
    q.copy(keys, numbers);
    q.copy(values, numbers);
    q.launch(g);
    EXPECT_TRUE(q.download(keys) == sums);
    EXPECT_TRUE(q.download(values) == sums);
  }
}

DEVICE_TEST(algorithms, return_while_the_queue_is_held_up) {
  auto x = q.upload(vector<int>(50'000, 1));
  const auto work = [&] { heddle::inclusive_scan(q, x, x, heddle::maximum<>{}); };
  work();  // a driver may wait while it first loads a kernel
  q.wait();
  std::promise<void> returned;
  std::future_status status{};
  q.host_task([&] { status = returned.get_future().wait_for(std::chrono::seconds{20}); });
  work();
  returned.set_value();
  q.wait();
  EXPECT_EQ(status, std::future_status::ready);
}

// The checks come before a version is chosen, so the one that compiles faster stands for all.
DEVICE_TEST(algorithms, refuse_short_outputs_and_overlaps_before_writing) {
  const test::guarded<int> memory{q, 40};
  const test::guarded<std::size_t> count{q, 1};
  const auto part = [&](std::size_t first, std::size_t n) { return memory.view.subview(first, n); };
  const auto refused = [](std::string_view why, const auto& call) {
    return test::throws(errc::invalid_argument, {why}, call);
  };
  const auto in = part(0, 10);
  const heddle::maximum<> op;
  EXPECT_TRUE(refused("inclusive_scan: out has 9 elements, but needs room for 10",
                      [&] { heddle::inclusive_scan(q, in, part(10, 9), op); }));
  EXPECT_TRUE(refused("to work in place", [&] { heddle::inclusive_scan(q, in, part(1, 10), op); }));
  EXPECT_TRUE(refused("an input has 9", [&] { heddle::transform(q, in, part(10, 9), part(20, 10), op); }));
  EXPECT_TRUE(refused("reduce: out has 0", [&] { heddle::reduce<test::portable_version>(q, in, part(10, 0), 0, op); }));
  EXPECT_TRUE(
      refused("reduce: out overlaps in", [&] { heddle::reduce<test::portable_version>(q, in, part(9, 1), 0, op); }));
  EXPECT_TRUE(refused("unique: out overlaps in", [&] { heddle::unique(q, in, in, count.view); }));
  EXPECT_TRUE(refused("count has 0", [&] { heddle::unique(q, in, part(10, 10), count.view.subview(0, 0)); }));
  EXPECT_TRUE(refused("values_out overlaps keys_out", [&] {
    heddle::reduce_by_key<test::portable_version>(q, in, in, part(10, 10), part(19, 10), count.view, op);
  }));
  EXPECT_TRUE(refused("values has 11 elements, but must have 10",
                      [&] { heddle::sort_by_key<test::portable_version>(q, in, part(10, 11)); }));
  EXPECT_TRUE(
      refused("keys overlaps values", [&] { heddle::sort_by_key<test::portable_version>(q, in, part(5, 10)); }));
  EXPECT_TRUE(memory.holds({}));
  EXPECT_TRUE(count.holds({}));
}

struct fails_at_zero {
  HEDDLE_FN bool operator()(int x) const {
    HEDDLE_ASSERT(x, x != 0);
    return true;
  }
};

// Later blocks wait for the one that fails.
DEVICE_TEST(algorithms, report_a_failing_function_on_the_cpu) {
  if (!test::is_cpu(q)) GTEST_SKIP() << "a failed assertion ends a GPU's context";
  vector<int> values(400'000, 1);
  values[30'000] = 0;
  heddle::buffer<int> out{q, values.size()};
  heddle::buffer<std::size_t> count{q, 1};
  heddle::copy_if(q, q.upload(values), out, count, fails_at_zero{});
  EXPECT_TRUE(test::throws(errc::kernel_fault, {"x != 0"}, [&] { q.wait(); }));
}
