// Data that passes between queues and devices: tables and copies.
#include <optional>
#include <thread>

#include "runtime/common.hpp"

namespace test {
namespace {

DEVICE_TEST(table, serves_kernels_on_any_queue_of_any_device) {
  const fresh_pool pool{q};
  ints source = counting(1001);
  const heddle::table numbers{source};
  source.assign(source.size(), 0);
  {
    std::jthread threads[4];
    for (int amount = 0; amount < 4; ++amount) {
      threads[amount] = std::jthread([&, amount] {
        const heddle::queue own{amount == 0 ? heddle::device::find("cpu") : q.get_device()};
        heddle::buffer<int> out{own, numbers.size()};
        own.parallel_for(out.size(), add{}, numbers, out, amount);
        EXPECT_EQ(own.download(out), counting(1001, amount));
      });
    }
  }
  EXPECT_LT(pool.in_use(), 2 * 1001 * sizeof(int)) << "a device has one copy";
  EXPECT_EQ(heddle::table{numbers}.view(q).data(), numbers.view(q).data());
}

DEVICE_TEST(table, keeps_the_shape_of_a_pitched_view) {
  const ints source = counting(4 * 5);
  const heddle::table part{heddle::view{source.data(), heddle::range{4, 5}}.subview({1, 2}, {2, 3})};
  static_assert(std::same_as<decltype(part.view(q)), heddle::view<const int, 2>>);
  EXPECT_EQ(part.extent(1), 3U);
  EXPECT_EQ(q.download(part.view(q)), (ints{7, 8, 9, 12, 13, 14}));
  EXPECT_TRUE(q.download(heddle::table<int>{}.view(q)).empty());
  EXPECT_TRUE(q.download(heddle::table{ints{}}.view(q)).empty());
  const heddle::view absurd{source.data(), heddle::range{1ULL << 32, 1ULL << 32}};
  EXPECT_TRUE(throws(errc::out_of_memory, {"table", "overflows"}, [&] { return heddle::table{absurd}; }));
}

DEVICE_TEST(table, is_released_after_the_work_of_every_queue) {
  const fresh_pool pool{q};
  const heddle::queue other{q.get_device()};
  auto out = q.upload(ints(500));
  q.parallel_for(out.size(), add{}, std::as_const(out), out, 0);  // a GPU loads a kernel only while it is idle
  std::optional numbers{heddle::table{counting(500)}};
  EXPECT_EQ(other.download(numbers->view(other)), counting(500));
  gate held{q};
  q.parallel_for(out.size(), add{}, *numbers, out, 1);
  numbers.reset();
  const auto in_its_place = other.upload(ints(500, -1));
  held.open();
  EXPECT_EQ(q.download(out), counting(500, 1));
}

DEVICE_TEST(copy, passes_between_any_two_devices_on_either_ones_queue) {
  const heddle::range whole{3, 4, 5}, part{2, 2, 3};
  ints expected(whole.size(), -1);
  for (int i = 0; i < 12; ++i)
    expected[i / 6 * 20 + (i / 3 % 2 + 2) * 5 + i % 3] = (i / 6 + 1) * 20 + i / 3 % 2 * 5 + i % 3 + 2;
  const ints numbers = counting(whole.size());
  for (const heddle::device& d : heddle::devices()) {
    const heddle::queue other{d};
    heddle::buffer<int, 3> from{q, whole}, to{other, whole};
    q.copy(from, numbers);
    for (const heddle::queue& copier : {q, other}) {
      other.fill(to, -1);
      copier.wait_for(q.record());
      copier.wait_for(other.record());
      copier.copy(to.view().subview({0, 2, 0}, part), from.view().subview({1, 0, 2}, part));
      other.wait_for(copier.record());
      EXPECT_EQ(other.download(to), expected) << "to " << d.info().id << " on " << copier.get_device().info().id;
      copier.copy(to, from);
      EXPECT_EQ(copier.download(to), numbers);
    }
    q.wait_for(other.record());
  }
}

DEVICE_TEST(copy, between_pitched_parts_of_one_buffer_is_refused_only_if_they_overlap) {
  heddle::buffer<int, 2> x{q, heddle::range{3, 4}};
  q.copy(x, counting(12));
  const auto part = [&](int row, int column) { return x.view().subview({row, column}, {2, 2}); };
  EXPECT_TRUE(throws(errc::invalid_argument, {"overlaps"}, [&] { q.copy(part(0, 0), part(1, 1)); }));
  q.copy(part(1, 1), part(1, 1));
  q.copy(part(0, 0), part(1, 2));
  EXPECT_EQ(q.download(x), (ints{6, 7, 2, 3, 10, 11, 6, 7, 8, 9, 10, 11}));
}

DEVICE_TEST(copy, the_host_refuses_to_touch_a_gpus_view) {
  if (is_cpu(q)) GTEST_SKIP() << "needs a second device";
  heddle::buffer<int> x{q, 4};
  q.wait();
  const heddle::queue cpu{heddle::device::find("cpu")};
  EXPECT_TRUE(throws(errc::wrong_device, {q.get_device().info().id}, [&] { cpu.fill(x.view(), 0); }));
  EXPECT_TRUE(throws(errc::wrong_device, {"host memory"}, [&] { heddle::table{x.view()}; }));
}

}  // namespace
}  // namespace test
