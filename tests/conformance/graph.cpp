#include <heddle/heddle.hpp>
#include <numeric>
#include <optional>
#include <random>

#include "support/device_test.hpp"

namespace graph_test {

using heddle::errc, heddle::view;
using words = std::vector<unsigned>;

/// Each element depends on a distant one, so a launch that starts before the last has ended shows.
struct mix {
  HEDDLE_FN void operator()(std::size_t i, view<unsigned> in, view<unsigned> out, unsigned salt) const {
    out[i] = 3 * in[i] + in[in.size() - 1 - i] + salt;
  }
};

struct reverse_groups {
  HEDDLE_FN void operator()(auto item, view<unsigned> x, unsigned* tile) const {
    tile[item.get_local_id(0)] = x[item.get_global_id(0)];
    heddle::group_barrier(item.get_group());
    x[item.get_global_id(0)] = tile[63 - item.get_local_id(0)];
  }
};

inline words mixed(const words& in, unsigned salt) {
  words out(in.size());
  for (std::size_t i = 0; i < in.size(); ++i) out[i] = 3 * in[i] + in[in.size() - 1 - i] + salt;
  return out;
}

DEVICE_TEST(graph, runs_nothing_until_it_is_launched_and_then_each_time) {
  auto x = q.upload(words{1, 2, 3}), y = q.upload(words(3));
  words on_host(3);
  const heddle::graph g = q.capture([&] {
    q.parallel_for(3, mix{}, x, y, 1U);
    q.copy(x, y);
    q.fill(x.subview(1, 1), 0x01020304);
    q.copy(on_host, y);
  });
  words expected{1, 2, 3};
  EXPECT_EQ(q.download(x), expected);
  EXPECT_EQ(on_host, words(3));
  for (int turn = 0; turn < 3; ++turn) {
    q.launch(g);
    q.wait();
    expected = mixed(expected, 1);
    EXPECT_EQ(on_host, expected);
    expected[1] = 0x01020304;
    EXPECT_EQ(q.download(x), expected);
  }
  q.launch(heddle::graph{});
  q.launch(q.capture([] {}));
  EXPECT_EQ(q.download(x), expected);
}

DEVICE_TEST(graph, keeps_long_and_short_launches_in_order_on_any_queue) {
#ifdef HEDDLE_DETAIL_CHECKED
  constexpr std::size_t size = 1024;
#else
  constexpr std::size_t size = 1 << 17;
#endif
  words expected(size);
  std::iota(expected.begin(), expected.end(), 0);
  auto x = q.upload(expected);
  std::mt19937 random{3};
  std::vector<std::size_t> lengths(12);
  for (auto& n : lengths) n = size >> random() % 3 * 5;
  std::optional g{q.capture([&] {
    for (const std::size_t n : lengths) {
      heddle::buffer<unsigned> y{q, n};
      q.parallel_for(n, mix{}, x.subview(0, n), y, 7U);
      q.copy(x.subview(0, n), y);
      q.parallel_for(heddle::grid{4, heddle::fixed<64>}, reverse_groups{}, x, heddle::local_memory<unsigned[64]>());
    }
  })};
  const heddle::queue other{q.get_device()};
  for (const heddle::queue& on : {q, q, other, q, other, other}) {
    on.launch(*g);
    for (const std::size_t n : lengths) {
      std::ranges::copy(mixed(words(expected.data(), expected.data() + n), 7), expected.begin());
      for (unsigned* first = expected.data(); first < &expected[256]; first += 64) std::reverse(first, first + 64);
    }
  }
  g.reset();
  EXPECT_TRUE(other.download(x) == expected);
}

DEVICE_TEST(graph, keeps_the_buffers_that_its_capture_made_or_released) {
  const heddle::memory_pool pool{q.get_device()};
  q.wait();
  const std::size_t before = pool.statistics().in_use;
  heddle::buffer<unsigned> result, escaped;
  {
    auto earlier = q.upload(words{1, 2});
    const heddle::graph g = q.capture([&] {
      escaped = heddle::buffer<unsigned>{q, 2};
      result = heddle::buffer<unsigned>{q, 2};
      q.parallel_for(2, mix{}, earlier, escaped, 0U);
      q.parallel_for(2, mix{}, escaped, result, 0U);
      earlier = {};
    });
    escaped = {};
    const auto would_reuse_them = {q.upload(words{9, 9}), q.upload(words{9, 9})};
    q.launch(g);
    for (const auto& x : would_reuse_them) EXPECT_EQ(q.download(x), (words{9, 9}));
  }
  const auto would_reuse_it = q.upload(words{9, 9});
  EXPECT_EQ(q.download(result), mixed(mixed({1, 2}, 0), 0));
  const std::size_t with_result = pool.statistics().in_use;
  result = {};
  EXPECT_EQ(pool.statistics().in_use - before, (with_result - before) / 2);
}

DEVICE_TEST(graph, refuses_what_it_cannot_hold_and_the_queue_stays_usable) {
  auto x = q.upload(words{1});
  const heddle::event earlier = q.record();
  const heddle::graph g = q.capture([&] {
    const auto refused = [](const auto& f) { return test::throws(errc::invalid_operation, {"captured"}, f); };
    EXPECT_TRUE(refused([&] { q.wait(); }));
    EXPECT_TRUE(refused([&] { q.download(x); }));
    EXPECT_TRUE(refused([&] { q.upload(words{1}); }));
    EXPECT_TRUE(refused([&] { q.record(); }));
    EXPECT_TRUE(refused([&] { q.wait_for(earlier); }));
    EXPECT_TRUE(refused([&] { q.host_task([] {}); }));
    EXPECT_TRUE(refused([&] { q.launch(heddle::graph{}); }));
    EXPECT_TRUE(refused([&] { return q.capture([] {}); }));
    const heddle::queue other{q.get_device()};
    EXPECT_EQ(other.download(other.upload(words{5})), words{5});
    q.fill(x, 2);
  });
  EXPECT_TRUE(test::throws(errc::invalid_operation, {"wait()"}, [&] {
    return q.capture([&] {
      q.fill(x, 3);
      q.wait();
    });
  }));
  EXPECT_EQ(q.download(x), words{1});
  q.launch(g);
  EXPECT_EQ(q.download(x), words{2});
  for (const heddle::device& d : heddle::devices()) {
    if (d == q.get_device()) continue;
    EXPECT_TRUE(test::throws(errc::wrong_device, {"graph"}, [&] { heddle::queue{d}.launch(g); }));
  }
}

}  // namespace graph_test
