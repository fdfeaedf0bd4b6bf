// When the shared runtime allocates, reuses and frees memory.
#include <heddle/host/table.hpp>

#include "gpu_model/fixture.hpp"

namespace model_tests {

TEST_P(gpu_model, a_loop_of_buffers_calls_the_vendor_once) {
  for (const std::size_t size : {std::size_t{100}, mebibyte}) {
    const int before = model::state.allocations;
    for (int turn = 0; turn < 100; ++turn) {
      chars x{q, size};
      q.fill(x, 1);
    }
    EXPECT_EQ(model::state.allocations, before + 1);
  }
}

TEST_P(gpu_model, another_queue_waits_for_a_blocks_earlier_use_and_no_more) {
  const heddle::queue other{q.get_device()};
  std::vector<char> earlier(100);
  bool later_ran = false;
  {
    chars x{q, 100};
    q.fill(x, 1);
    q.copy(earlier, x);
  }
  chars y{q, 100};
  q.record();
  launch(q, [&] { later_ran = true; });
  other.fill(y, 2);
  other.wait();
  EXPECT_FALSE(later_ran);
  q.wait();
  EXPECT_EQ(earlier, std::vector<char>(100, 1));
}

TEST_P(gpu_model, it_waits_anew_each_time_the_block_comes_round) {
  const heddle::queue other{q.get_device()};
  std::vector<char> results(4);
  for (std::size_t turn = 0; turn < results.size(); ++turn) {
    chars x{q, 1};
    other.fill(x, static_cast<char>(turn));
    other.wait();
    q.copy(std::span{&results[turn], 1}, x);
  }
  q.wait();
  EXPECT_EQ(results, (std::vector<char>{0, 1, 2, 3}));
}

TEST_P(gpu_model, memory_is_freed_only_after_its_work) {
  pool.set_cache_limit(0);
  std::vector<char> result(100);
  for (const auto kind : {memory_kind::device, memory_kind::pinned, memory_kind::managed}) {
    {
      chars x{q, 100, kind};
      q.fill(x, static_cast<char>(kind) + 1);
      q.copy(result, x);
    }
    heddle::memory_pool{q.get_device(), kind}.trim();
    EXPECT_EQ(heddle::memory_pool(q.get_device(), kind).statistics().cached, 0U);
    q.wait();
    EXPECT_EQ(result, std::vector<char>(100, static_cast<char>(kind) + 1));
  }
}

TEST_P(gpu_model, when_the_vendor_says_no_every_cache_is_freed) {
  const heddle::queue other{q.get_device()};
  for (const std::size_t size : {3, 30}) {  // a spare, and one that retires
    chars x{other, size * mebibyte};
    other.fill(x, 0);
  }
  const chars large{q, 63 * mebibyte};
  EXPECT_TRUE(
      throws(errc::out_of_memory, {"allocate 2097152 bytes", ": 1048576 are free"}, [&] { chars(q, 2 * mebibyte); }));
}

TEST_P(gpu_model, a_host_task_that_owns_things_calls_no_vendor) {
  pool.set_cache_limit(0);
  {
    const heddle::queue own{q.get_device()};
    const heddle::table numbers{ints(10)};
    numbers.view(own);
    own.host_task([own, numbers, x = chars{own, 10}, y = chars{own, 10, memory_kind::pinned}, e = own.record()] {});
    q.wait_for(own.record());
  }
  q.wait();
  EXPECT_EQ(pool.statistics().in_use, 0U);
}

TEST_P(gpu_model, a_table_outlasts_the_work_that_reads_it) {
  pool.set_cache_limit(0);
  ints result(3);
  q.copy(result, heddle::table{ints{1, 2, 3}}.view(q));
  heddle::queue{q.get_device()}.wait();
  q.wait();
  EXPECT_EQ(result, (ints{1, 2, 3}));
  pool.trim();
  EXPECT_EQ(pool.statistics().cached, 0U);
}

TEST_P(gpu_model, managed_memory_is_pinned_where_the_host_could_not_touch_it) {
  chars x{q, 10, memory_kind::managed};
  q.fill(x, 3);
  q.wait();
  EXPECT_EQ(x.view()[9], 3);
  EXPECT_EQ(model::state.has_managed_memory[GetParam()], GetParam() == 0);
}

}  // namespace model_tests
