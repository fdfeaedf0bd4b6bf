// Streams, events and contexts.
#include <thread>

#include "gpu_model/fixture.hpp"

namespace model_tests {

TEST_P(gpu_model, queues_and_events_are_recycled) {
  const auto turn = [&] {
    const heddle::queue own{q.get_device()};
    q.wait_for(own.record());
  };
  turn();
  const model::record before = model::state;
  for (int i = 0; i < 10; ++i) turn();
  EXPECT_EQ(model::state.streams_made, before.streams_made);
  EXPECT_EQ(model::state.events_made, before.events_made);
}

TEST_P(gpu_model, events_are_timed_by_the_device) {
  const heddle::event start = q.record(heddle::timed);
  for (int i = 0; i < 3; ++i) launch(q, [] {});
  EXPECT_DOUBLE_EQ(heddle::seconds_between(start, q.record(heddle::timed)), 0.003);
}

TEST_P(gpu_model, using_one_gpu_makes_no_context_on_another) {
  std::thread{[&] {
    std::ranges::fill(model::state.has_context, false);
    const heddle::queue own{q.get_device()};
    const heddle::event start = own.record(heddle::timed);
    for (const auto kind : {memory_kind::device, memory_kind::pinned, memory_kind::managed}) {
      chars x{own, 10, kind};
      own.fill(x, 1);
    }
    launch(own, [] {});
    EXPECT_FALSE(own.record().is_complete());
    EXPECT_GT(heddle::seconds_between(start, own.record(heddle::timed)), 0);
    pool.statistics();
    pool.set_cache_limit(0);
    pool.trim();
    int current = -1;
    model::GetDevice(&current);
    EXPECT_EQ(current, 0);
  }}.join();
  EXPECT_FALSE(model::state.has_context[1 - GetParam()]);
}

TEST_P(gpu_model, an_adopted_stream_is_waited_for_but_not_recycled) {
  model::Stream_t stream = nullptr;
  model::StreamCreateWithFlags(&stream, 0);
  bool ran = false;
  launch(adopt(stream), [&] { ran = true; });
  EXPECT_TRUE(ran);
  EXPECT_TRUE(throws(errc::invalid_argument, {"per-thread"}, [&] { adopt(model::StreamPerThread); }));
  EXPECT_NE(access::impl(heddle::queue{q.get_device()})->native(), stream);
}

INSTANTIATE_TEST_SUITE_P(, gpu_model, testing::Values(0, 1),
                         [](const auto& test) { return test.param == 0 ? "with_a_pool" : "without"; });

}  // namespace model_tests
