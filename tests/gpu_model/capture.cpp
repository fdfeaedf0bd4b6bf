// heddle's graphs, and the user's own capture of a queue's stream.
#include <heddle/algorithm/scratch.hpp>
#include <heddle/host/table.hpp>

#include "gpu_model/fixture.hpp"

namespace model_tests {

TEST_P(gpu_model, a_graph_keeps_its_memory_until_its_last_launch_has_run) {
  pool.set_cache_limit(0);
  const heddle::queue other{q.get_device()};
  std::vector<char> result(10);
  int runs = 0;
  {
    const heddle::graph g = q.capture([&] {
      chars x{q, 10};
      const heddle::detail::algorithm::scratch<char> y{q, 10};
      q.fill(x, 7);
      q.copy(y.all(), x);
      q.copy(result, y.all());
      launch(q, [&] { ++runs; });
      heddle::table{ints(1)}.view(q);
    });
    q.wait();
    EXPECT_EQ(runs, 0);
    q.launch(g);
    other.launch(g);
    other.host_task([g] {});
  }
  q.wait();
  other.wait();
  EXPECT_EQ(runs, 2);
  EXPECT_EQ(result, std::vector<char>(10, 7));
  EXPECT_EQ(pool.statistics().in_use, 0U);
  EXPECT_EQ(model::state.graphs, 0);
}

TEST_P(gpu_model, a_capture_gets_the_work_and_no_call_that_would_spoil_it) {
  pool.set_cache_limit(0);
  heddle::memory_pool{q.get_device(), memory_kind::pinned}.set_cache_limit(0);
  int runs = 0;
  chars x{q, 10};
  std::optional unrelated{std::pair{chars{q, 10}, chars{q, 10, memory_kind::pinned}}};
  q.fill(unrelated->first, 0);
  const auto graph = capture([&] {
    launch(q, [&] { ++runs; });
    launch(adopt(access::impl(q)->native()), [&] { runs += 10; });
    q.fill(x, 7);
    unrelated.reset();
    const auto refused = [&](const auto& f) { return throws(errc::invalid_operation, {"captured"}, f); };
    EXPECT_TRUE(refused([&] { q.wait(); }));
    EXPECT_TRUE(refused([&] { q.download(x); }));
    EXPECT_TRUE(refused([&] { q.host_task([] {}); }));
    EXPECT_TRUE(refused([&] { q.record(heddle::timed); }));
    EXPECT_TRUE(refused([&] { chars(q, 10); }));
    EXPECT_TRUE(refused([&] { heddle::table{ints(1)}.view(q); }));
    EXPECT_TRUE(refused([&] { q.record().wait(); }));
    {
      const heddle::queue apart{q.get_device()};
      chars pinned{apart, 3, memory_kind::pinned};
      apart.fill(pinned, 5);
      EXPECT_EQ(apart.download(apart.upload(pinned)), std::vector<char>(3, 5));
    }
    const auto make_scratch = [&] { heddle::detail::algorithm::scratch<int>{q, 10}; };
    if (GetParam() == 0) make_scratch();
    else EXPECT_TRUE(refused(make_scratch));
  });
  q.wait();
  EXPECT_EQ(runs, 0);
  EXPECT_EQ(heddle::memory_pool(q.get_device(), memory_kind::pinned).statistics().cached, 0U);
  for (int replay = 0; replay < 2; ++replay) {
    for (const model::work& node : graph) node();
  }
  EXPECT_EQ(runs, 22);
  EXPECT_EQ(q.download(x), std::vector<char>(10, 7));
  x = {};
  pool.trim();
  EXPECT_EQ(pool.statistics().cached, 0U);
}

TEST_P(gpu_model, an_event_that_a_capture_hides_is_not_taken_for_complete) {
  bool ran = false;
  const heddle::event done = q.record();
  done.wait();
  launch(q, [&] { ran = true; });
  const heddle::event pending = q.record();
  model::state.capture_hides_events = true;
  capture([&] {
    EXPECT_TRUE(done.is_complete());
    EXPECT_FALSE(pending.is_complete());
    EXPECT_TRUE(throws(errc::invalid_operation, {"being captured"}, [&] { pending.wait(); }));
  });
  model::state.capture_hides_events = false;
  pending.wait();
  EXPECT_TRUE(ran);
}

}  // namespace model_tests
