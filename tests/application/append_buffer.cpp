#include "algorithms/inputs.hpp"

namespace append_tests {

using heddle::append_buffer, heddle::append_view, heddle::buffer, heddle::view;

/// Item i adds i % 3 numbers.
struct emit {
  HEDDLE_FN void operator()(std::size_t i, append_view<int> out) const {
    out.push_back_if(i % 3 != 0, static_cast<int>(i));
    if (i % 3 == 2) out.push_back(-static_cast<int>(i));
  }
};

struct emit_from_items {
  HEDDLE_FN void operator()(auto item, append_view<int> out) const { emit{}(item.get_global_linear_id(), out); }
};

std::vector<int> emitted_by(int items) {
  std::vector<int> all;
  for (int i = 0; i < items; ++i) {
    if (i % 3 != 0) all.push_back(i);
    if (i % 3 == 2) all.push_back(-i);
  }
  std::ranges::sort(all);
  return all;
}

std::vector<int> sorted(std::vector<int> values) { return std::ranges::sort(values), values; }

DEVICE_TEST(append_buffer, keeps_every_push_of_any_kernel_form) {
  append_buffer<int> out{q, 30'000};
  for (const int n : {0, 1, 2, 750, 30'000}) {
    out.clear(q);
    q.parallel_for(n, emit{}, out);
    EXPECT_EQ(sorted(q.download(out)), emitted_by(n));
  }
  out.clear(q);
  q.parallel_for(heddle::grid{30, heddle::fixed<100>}, emit_from_items{}, out);
  EXPECT_EQ(sorted(q.download(out)), emitted_by(3000));
}

struct emit_between_barriers {
  HEDDLE_FN void operator()(auto group, append_view<int> out, std::size_t rounds) const {
    const auto root = group.get_root_group();
    for (std::size_t round = 0; round < rounds; ++round) {
      const std::size_t first = round * root.get_local_linear_range();
      group.parallel_for_work_item([&](auto item) { emit{}(first + item.get_global_linear_id(), out); });
      heddle::group_barrier(root);
    }
  }
};

DEVICE_TEST(append_buffer, keeps_every_push_of_groups_that_change_threads) {
  constexpr std::size_t size = 64, rounds = 40;
  const auto grid = [](std::size_t groups) { return heddle::cooperative(heddle::grid{groups, heddle::fixed<size>}); };
  append_buffer<int> out{q, 8 * size * rounds};
  const std::size_t most = q.limits_for_work_group(grid(1), emit_between_barriers{}, out, rounds).resident_groups;
  const std::size_t groups = std::min<std::size_t>(most, 8);
  q.parallel_for_work_group(grid(groups), emit_between_barriers{}, out, rounds);
  EXPECT_EQ(sorted(q.download(out)), emitted_by(static_cast<int>(groups * size * rounds)));

  // Stages would go wrong only with some compilers and options, such as -fPIC.
  heddle::detail::launch_info info{"", heddle::range<1>{groups}, heddle::range<1>{size}, 0, 0, true};
  EXPECT_TRUE((heddle::detail::stored<false, 0>(q, out, info).target.stages.empty()));
}

DEVICE_TEST(append_buffer, overflow_is_one_error_with_the_size_needed) {
  append_buffer<int> out{q, 1001};
  q.parallel_for(900, emit{}, out);
  q.parallel_for(3000, emit{}, out);
  EXPECT_TRUE(
      test::throws(heddle::errc::out_of_range, {"3900 elements were pushed", "capacity is 1001"}, [&] { q.wait(); }));
  q.parallel_for(1, emit{}, out);  // which adds nothing
  EXPECT_EQ(q.download(out.size()), 1001u);
  EXPECT_TRUE(std::ranges::includes(sorted(q.download(out)), emitted_by(900)));

  q.parallel_for(3, emit{}, append_buffer<int>{q, 0});
  EXPECT_TRUE(test::throws(heddle::errc::out_of_range, {"3 elements were pushed"}, [&] { q.wait(); }));
}

DEVICE_TEST(append_buffer, one_with_no_memory_is_refused_until_it_is_assigned_to) {
  append_buffer<int> out;
  EXPECT_EQ(out.capacity(), 0u);
  EXPECT_TRUE(test::throws(heddle::errc::invalid_argument, {"moved from"}, [&] { q.parallel_for(3, emit{}, out); }));
  EXPECT_TRUE(test::throws(heddle::errc::invalid_argument, {"moved from"}, [&] { q.download(out); }));
  out = {q, 3};
  q.parallel_for(3, emit{}, out);
  const heddle::counted_view<const int> elements = out.view();
  EXPECT_EQ(sorted(q.download(elements)), emitted_by(3));
}

struct push_successors {
  HEDDLE_FN void operator()(std::size_t i, append_view<int> list, std::size_t size) const {
    list.push_back(list[i] + static_cast<int>(size + list.size()) / 2);
  }
};

DEVICE_TEST(append_buffer, a_launch_over_its_size_sees_what_was_there_at_its_start) {
  append_buffer<int> list{q, 5000};
  q.parallel_for(1, HEDDLE_LAMBDA((auto, auto out) { out.push_back(0); }), list);
  for (int round = 0; round < 12; ++round) q.parallel_for(list.size(), push_successors{}, list, list.size());
  std::vector<int> expected(4096);
  std::iota(expected.begin(), expected.end(), 0);
  EXPECT_EQ(sorted(q.download(list)), expected);
}

struct last_digit {
  HEDDLE_FN int operator()(int x) const { return x % 10; }
};
struct as_step {
  HEDDLE_FN test::affine operator()(int x) const { return {3, static_cast<std::uint32_t>(x), 1}; }
};

DEVICE_TEST(append_buffer, algorithms_stop_at_its_size) {
  for (const int n : {0, 2000}) {
    append_buffer<int> numbers{q, 2500};
    q.parallel_for(n, emit{}, numbers);
    std::vector<int> expected = emitted_by(n), derived(expected.size());

    heddle::sort(q, numbers);
    EXPECT_EQ(q.download(numbers), expected);
    heddle::sort(q, numbers, HEDDLE_LAMBDA((int a, int b) { return a % 10 < b % 10; }));
    std::ranges::stable_sort(expected, {}, last_digit{});
    EXPECT_EQ(q.download(numbers), expected);

    const test::guarded<int> out{q, 2500};
    heddle::transform(q, numbers, out.view, last_digit{});
    std::ranges::transform(expected, derived.begin(), last_digit{});
    EXPECT_TRUE(out.holds(derived));
    heddle::inclusive_scan(q, numbers, out.view, heddle::plus<>{});
    std::inclusive_scan(expected.begin(), expected.end(), derived.begin());
    EXPECT_TRUE(out.holds(derived));
    heddle::exclusive_scan(q, numbers, out.view, 4, heddle::plus<>{});
    std::exclusive_scan(expected.begin(), expected.end(), derived.begin(), 4);
    EXPECT_TRUE(out.holds(derived));

    buffer<int> one{q, 1};
    heddle::reduce(q, numbers, one, 7, heddle::plus<>{});
    EXPECT_EQ(q.download(one)[0], std::accumulate(expected.begin(), expected.end(), 7));
    heddle::histogram(q, numbers, one, last_digit{});
    EXPECT_EQ(q.download(one)[0], std::ranges::count(expected, 0, last_digit{}));

    buffer<test::affine> composed{q, 1};
    test::affine all{5};
    heddle::transform_reduce(q, numbers, composed, all, test::then{}, as_step{});
    for (const int x : expected) all = test::then{}(all, as_step{}(x));
    EXPECT_EQ(q.download(composed)[0], all);
  }
}

DEVICE_TEST(append_buffer, selections_and_calls_by_key_stop_at_a_size_on_the_device) {
  const std::vector<int> room{7, 7, 2, 4, 4, 4, 7, 0, 0}, numbered{1, 2, 3, 4, 5, 6, 7, 8, 9};
  struct expectation {
    std::size_t size;
    std::vector<int> even, keys, sums, moved;
  };
  for (const expectation& e :
       {expectation{0, {}, {}, {}, numbered},
        expectation{5, {2, 4, 4}, {7, 2, 4}, {3, 3, 9}, {3, 4, 5, 1, 2, 6, 7, 8, 9}},
        expectation{9, {2, 4, 4, 4, 0, 0}, {7, 2, 4, 7, 0}, {3, 3, 15, 7, 17}, {8, 9, 3, 4, 5, 6, 1, 2, 7}}}) {
    SCOPED_TRACE(e.size);
    auto keys = q.upload(room), values = q.upload(numbered);
    auto size = q.upload({e.size}), count = q.upload({std::size_t{99}});
    const heddle::counted_view in{keys, size};
    const test::guarded<int> even{q, 9}, firsts{q, 9}, run_keys{q, 9}, sums{q, 9};
    heddle::unique(q, in, firsts.view, count);
    EXPECT_TRUE(firsts.holds(e.keys));
    EXPECT_EQ(q.download(count)[0], e.keys.size());
    q.fill(count, 99);
    heddle::reduce_by_key(q, in, values, run_keys.view, sums.view, count, heddle::plus<>{});
    EXPECT_TRUE(run_keys.holds(e.keys) && sums.holds(e.sums));
    EXPECT_EQ(q.download(count)[0], e.keys.size());

    q.copy(count, size);
    heddle::copy_if(q, heddle::counted_view{keys, count}, even.view, count, HEDDLE_LAMBDA((int x) { return x % 2 == 0; }));
    EXPECT_TRUE(even.holds(e.even));
    EXPECT_EQ(q.download(count)[0], e.even.size());

    heddle::sort_by_key(q, in, values);
    std::vector<int> expected = room;
    std::sort(expected.begin(), expected.begin() + static_cast<std::ptrdiff_t>(e.size));
    EXPECT_EQ(q.download(keys), expected);
    EXPECT_EQ(q.download(values), e.moved);
  }
}

DEVICE_TEST(append_buffer, an_algorithm_refuses_that_of_another_device) {
  if (test::is_cpu(q)) GTEST_SKIP() << "it takes a second device";
  append_buffer<int> numbers{q, 10};
  const heddle::queue cpu{heddle::device::find("cpu")};
  EXPECT_TRUE(test::throws(heddle::errc::wrong_device, {"was made for"}, [&] { heddle::sort(cpu, numbers); }));
}

/// Checks the groups of last digits from 0 to 6.
void check_groups(heddle::queue& q, const std::vector<int>& values, buffer<unsigned>& offsets,
                  buffer<unsigned>& members) {
  std::vector<unsigned> starts, positions;
  for (int key = 0; key < 7; ++key) {
    starts.push_back(positions.size());
    for (unsigned i = 0; i < values.size(); ++i) {
      if (values[i] % 10 == key) positions.push_back(i);
    }
  }
  starts.push_back(positions.size());
  EXPECT_EQ(q.download(offsets), starts);
  EXPECT_EQ(q.download(members.subview(0, positions.size())), positions);
}

DEVICE_TEST(group_by, lists_the_positions_of_each_key_in_range) {
  buffer<unsigned> offsets{q, 8}, members{q, 7000};
  append_buffer<int> numbers{q, 7000};
  for (const int n : {0, 3, 6000}) {
    q.parallel_for(n, emit{}, numbers);
    heddle::group_by(q, numbers, offsets, members, last_digit{});
    const std::vector<int> values = q.download(numbers);
    check_groups(q, values, offsets, members);

    std::vector<int> keys(values.size());
    std::ranges::transform(values, keys.begin(), last_digit{});
    q.fill(members, 0);
    heddle::group_by(q, q.upload(keys), offsets, members);
    check_groups(q, values, offsets, members);
  }
  EXPECT_TRUE(test::throws(heddle::errc::invalid_argument, {"members has 9 elements, but needs room for 7000"},
                           [&] { heddle::group_by(q, numbers, offsets, members.subview(0, 9), last_digit{}); }));
}

DEVICE_TEST(counted_view, has_as_many_elements_as_its_count_says_and_its_room_allows) {
  auto room = q.upload({4, 5, 6});
  EXPECT_EQ(q.download(heddle::counted_view{room, q.upload({std::size_t{2}})}), (std::vector{4, 5}));
  EXPECT_EQ(q.download(heddle::counted_view{room.view(), q.upload({std::size_t{9}})}), (std::vector{4, 5, 6}));
}

}  // namespace append_tests
