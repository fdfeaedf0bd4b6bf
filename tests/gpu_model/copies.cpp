// Copies between GPUs, and of the host's pageable memory.
#include <numeric>

#include "gpu_model/fixture.hpp"

namespace model_tests {

TEST_P(gpu_model, any_queue_copies_between_gpus) {
  const heddle::queue cpu{heddle::device::find("cpu")}, other{model_device(1 - GetParam())};
  const auto from = q.upload(ints{1, 2, 3, 4});
  auto to = other.upload(ints(3));
  const int streams = model::state.streams_made;
  for (const heddle::queue& copier : {cpu, q, other}) {
    other.fill(to, 0);
    other.wait();
    copier.copy(to, from.view().subview(1, 3));
    EXPECT_EQ(copier.download(to), (ints{2, 3, 4}));
  }
  EXPECT_LE(model::state.streams_made, streams + 2);
}

TEST_P(gpu_model, a_peer_copy_does_not_wait_yet_every_queue_sees_it) {
  const heddle::queue other{model_device(1 - GetParam())}, own{q.get_device()};
  std::optional from{q.upload(ints{1, 2, 3, 4})};
  auto to = other.upload(ints(3));
  const int copies = model::state.peer_copies;
  bool ran = false;
  launch(q, [&] { ran = true; });
  q.copy(to.view(), from->subview(1, 3));
  EXPECT_FALSE(ran);
  EXPECT_EQ(model::state.peer_copies, copies + 1);
  own.fill(*from, 0);
  own.wait();
  EXPECT_EQ(other.download(to), (ints{2, 3, 4}));

  pool.set_cache_limit(0);
  other.copy(to, from->subview(0, 3));
  from.reset();
  q.wait();
  EXPECT_EQ(other.download(to), ints(3));

  const auto again = q.upload(ints{5, 6, 7});
  q.copy(to, again);
  EXPECT_EQ(heddle::queue{other.get_device()}.download(to), (ints{5, 6, 7}));
}

TEST_P(gpu_model, a_queue_sees_a_peer_copy_that_began_during_its_capture) {
  const heddle::queue other{model_device(1 - GetParam())};
  const auto from = other.upload(ints{1, 2, 3});
  auto to = q.upload(ints(3));
  ints seen(3);
  q.launch(q.capture([&] {
    other.copy(to, from);
    q.copy(seen, to);
  }));
  q.wait();
  EXPECT_EQ(seen, (ints{1, 2, 3}));
  other.wait();
}

TEST_P(gpu_model, blocks_go_between_gpus_in_few_rows_or_many) {
  const heddle::queue other{model_device(1 - GetParam())};
  for (const std::size_t rows : {3, 40}) {
    ints numbers(rows * 2), expected;
    std::iota(numbers.begin(), numbers.end(), 0);
    for (std::size_t row = 0; row < rows; ++row) expected.push_back(numbers[2 * row + 1]);
    const auto from = q.upload(heddle::view{numbers.data(), {rows, 2}});
    heddle::buffer<int, 2> to{other, {rows, 1}};
    q.copy(to, from.subview({0, 1}, {rows, 1}));
    EXPECT_EQ(other.download(to), expected);
  }
}

TEST_P(gpu_model, large_pageable_copies_pass_through_pinned_chunks) {
  ints numbers(7'000'003);
  std::iota(numbers.begin(), numbers.end(), 0);
  const heddle::memory_pool pinned{q.get_device(), memory_kind::pinned};
  const int direct = model::state.pageable_copies;
  EXPECT_TRUE(q.download(q.upload(numbers)) == numbers);
  EXPECT_EQ(model::state.pageable_copies, direct);
  EXPECT_EQ(pinned.statistics().in_use, 0U);

  pinned.set_limit(mebibyte);
  EXPECT_TRUE(q.download(q.upload(numbers)) == numbers);
  EXPECT_EQ(model::state.pageable_copies, direct + 2);
  pinned.set_limit(SIZE_MAX);
}

}  // namespace model_tests
