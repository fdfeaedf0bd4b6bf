#include "common.hpp"

namespace oneapi = sycl::ext::oneapi;
namespace experimental = oneapi::experimental;
using sycl_groups = sycl_test;

namespace {

struct collected {
  int width, rank, sum, least, before, through, first, next, previous, partner, mirrored, any, all;
  unsigned odd;

  bool operator==(const collected&) const = default;
};

collected collect(sycl::sub_group sg, int x) {
  const int rank = static_cast<int>(sg.get_local_linear_id()), width = static_cast<int>(sg.get_max_local_range()[0]);
  const int next = sycl::shift_group_left(sg, x), previous = sycl::shift_group_right(sg, x, 2);
  unsigned odd = 0;
  oneapi::group_ballot(sg, x % 2 != 0).extract_bits(odd);
  return {width,
          rank,
          sycl::reduce_over_group(sg, x, sycl::plus<>{}),
          sycl::reduce_over_group(sg, x, 30, sycl::minimum<int>{}),
          sycl::exclusive_scan_over_group(sg, x, sycl::plus<>{}),
          sycl::inclusive_scan_over_group(sg, x, sycl::maximum<>{}),
          sycl::group_broadcast(sg, x),
          rank + 1 < width ? next : 0,
          rank >= 2 ? previous : 0,
          sycl::permute_group_by_xor(sg, x, 3),
          sycl::select_from_group(sg, x, width - 1 - rank),
          sycl::any_of_group(sg, x > 95),
          sycl::all_of_group(sg, x, [](int v) { return v > 5; }),
          odd};
}

collected model(const int* x, int width, int rank) {
  unsigned odd = 0;
  for (int i = 0; i < width; ++i) odd |= (x[i] % 2U) << i;
  const int least = *std::min_element(x, x + width), most = *std::max_element(x, x + width);
  return {width,
          rank,
          std::accumulate(x, x + width, 0),
          std::min(30, least),
          std::accumulate(x, x + rank, 0),
          *std::max_element(x, x + rank + 1),
          x[0],
          rank + 1 < width ? x[rank + 1] : 0,
          rank >= 2 ? x[rank - 2] : 0,
          x[rank ^ 3],
          x[width - 1 - rank],
          most > 95,
          least > 5,
          odd};
}

struct at_width_16 {
  [[sycl::reqd_sub_group_size(16)]] void operator()(sycl::nd_item<2> it) const {
    out[it.get_global_linear_id()] = collect(it.get_sub_group(), in[it.get_global_linear_id()]);
  }

  const int* in;
  collected* out;
};

int from_the_other_end(int x) {
  const sycl::nd_item<1> it = oneapi::this_work_item::get_nd_item<1>();
  auto& values = *oneapi::group_local_memory_for_overwrite<int[24]>(it.get_group());
  values[it.get_local_id(0)] = x;
  sycl::group_barrier(oneapi::this_work_item::get_work_group<1>());
  return values[23 - it.get_local_id(0)];
}

}  // namespace

experimental::device_global<int[3]> weights;

TEST_F(sycl_groups, have_sub_groups_of_the_required_size) {
  const auto in = random_ints(128, 0, 99);
  auto out = make<collected>(128);
  const auto expect_width = [&](int width) {
    q.wait();
    for (int i = 0; i < 128; ++i)
      ASSERT_TRUE(out[i] == model(&in[i - i % width], width, i % width)) << i << " of " << width;
  };
  const int* const x = in.data();
  collected* const y = out.data();
  q.parallel_for(sycl::nd_range<1>{128, 64}, [=](sycl::nd_item<1> it) [[sycl::reqd_sub_group_size(32)]] {
    y[it.get_global_id(0)] = collect(it.get_sub_group(), x[it.get_global_id(0)]);
  });
  expect_width(32);
  q.parallel_for(sycl::nd_range<2>{{8, 16}, {4, 16}}, at_width_16{x, y});
  expect_width(16);
  constexpr int narrow = 4;
  q.parallel_for(sycl::nd_range<1>{128, 8}, [=](auto it) [[sycl::reqd_sub_group_size(narrow)]] {
    y[it.get_global_id(0)] = collect(it.get_sub_group(), x[it.get_global_id(0)]);
  });
  expect_width(narrow);
}

TEST_F(sycl_groups, reduce_scan_and_vote_over_a_work_group_and_over_memory) {
  constexpr int size = 45, length = 100;
  const auto in = random_ints(length, 0, 99);
  auto own = make<long>(size), scanned = make<long>(length), results = make<long>(5);
  q.parallel_for(sycl::nd_range<2>{{5, 9}, {5, 9}}, [x = in.data(), y = own.data(), s = scanned.data(),
                                                     r = results.data()](sycl::nd_item<2> it) {
     const sycl::group<2> g = it.get_group();
     const std::size_t i = g.get_local_linear_id();
     y[i] = sycl::exclusive_scan_over_group(g, long{x[i]}, 1000L, sycl::plus<>{});
     const long found[]{sycl::reduce_over_group(g, x[i], sycl::bit_xor<>{}),
                        sycl::group_broadcast(g, x[i], sycl::id{2, 3}),
                        sycl::joint_reduce(g, x, x + length, sycl::plus<>{}),
                        sycl::joint_none_of(g, x, x + length, [](int v) { return v > 99; }),
                        sycl::joint_inclusive_scan(g, x, x + length, s, sycl::plus<>{}, 5L) - s};
     if (i == size - 1) std::copy_n(found, 5, r);
   }).wait();
  for (int i = 0; i < size; ++i) ASSERT_EQ(own[i], std::accumulate(in.begin(), in.begin() + i, 1000));
  for (int i = 0; i < length; ++i) ASSERT_EQ(scanned[i], std::accumulate(in.begin(), in.begin() + i + 1, 5));
  const std::vector<long> expected{std::accumulate(in.begin(), in.begin() + size, 0, std::bit_xor<>{}), in[21],
                                   std::accumulate(in.begin(), in.end(), 0), 1, length};
  EXPECT_TRUE(std::ranges::equal(results, expected));
}

TEST_F(sycl_groups, find_their_item_local_objects_and_device_globals_from_any_function) {
  const int chosen[]{2, 3, 5};
  q.copy(chosen, weights).wait();
  auto out = make<int>(48);
  q.submit([&](sycl::handler& cgh) {
     sycl::local_accessor<int> mine{24, cgh};
     cgh.parallel_for(sycl::nd_range<1>{48, 24}, [mine, y = out.data()](sycl::nd_item<1> it) {
       const auto seven = oneapi::group_local_memory<int>(it.get_group(), 7);
       const auto zero = oneapi::group_local_memory<int>(it.get_group());
       const int i = static_cast<int>(it.get_global_id(0));
       mine[i % 24] = weights[i % 3];
       const int mirrored = from_the_other_end(i);
       y[i] = 100 * mirrored + 10 * mine[i % 24] + *seven + *zero;
     });
   }).wait();
  for (int i = 0; i < 48; ++i) ASSERT_EQ(out[i], 100 * (i / 24 * 24 + 23 - i % 24) + 10 * chosen[i % 3] + 7);
  int last = 0;
  q.memcpy(&last, weights, sizeof last, 2 * sizeof last).wait();
  EXPECT_EQ(last, 5);
}

TEST_F(sycl_groups, split_a_sub_group_by_vote_by_size_and_by_branch) {
  struct found {
    int sum, rank, next, ticket;
  };
  constexpr int width = 16, count = 48;
  const auto in = random_ints(count, 0, 99);
  auto out = make<found>(count);
  auto tickets = make<int>(1);
  const auto kernel = [x = in.data(), y = out.data(), issued = tickets.data()](sycl::nd_item<1> it) {
    const std::size_t i = it.get_global_id(0);
    const auto alike = experimental::get_ballot_group(it.get_sub_group(), x[i] % 2 != 0);
    y[i].sum = sycl::reduce_over_group(alike, x[i], sycl::plus<>{});
    y[i].rank = static_cast<int>(alike.get_local_linear_id());
    const auto four = experimental::get_fixed_size_group<4>(it.get_sub_group());
    y[i].next = sycl::select_from_group(four, x[i], (four.get_local_linear_id() + 1) % 4);
    if (x[i] % 3 == 0) return;
    const auto here = experimental::this_kernel::get_opportunistic_group();
    const sycl::atomic_ref<int, sycl::memory_order::relaxed, sycl::memory_scope::device> counter{*issued};
    const int first = here.leader() ? counter.fetch_add(static_cast<int>(here.get_local_linear_range())) : 0;
    y[i].ticket = 1 + sycl::group_broadcast(here, first) + static_cast<int>(here.get_local_linear_id());
  };
  q.parallel_for(sycl::nd_range<1>{count, count}, experimental::properties{experimental::sub_group_size<width>}, kernel)
      .wait();

  std::vector<int> taken;
  for (int i = 0; i < count; ++i) {
    int sum = 0, rank = 0;
    for (int j = i - i % width; j < i - i % width + width; ++j) {
      if (in[j] % 2 == in[i] % 2) sum += in[j], rank += j < i ? 1 : 0;
    }
    ASSERT_EQ(std::tuple(out[i].sum, out[i].rank, out[i].next), std::tuple(sum, rank, in[i - i % 4 + (i + 1) % 4]));
    if (in[i] % 3 != 0) taken.push_back(out[i].ticket);
  }
  std::ranges::sort(taken);
  for (int i = 0; i < std::ssize(taken); ++i) ASSERT_EQ(taken[i], i + 1);
}

TEST_F(sycl_groups, load_blocked_and_store_striped) {
  constexpr int size = 5, each = 3;
  auto values = random_ints(size * each, 0, 999);
  const auto before = values;
  q.parallel_for(sycl::nd_range<1>{size, size}, [x = values.data()](sycl::nd_item<1> it) {
     int own[each];
     experimental::group_load(it.get_group(), x, sycl::span<int, each>{own});
     experimental::group_store(it.get_group(), sycl::span<int, each>{own}, x,
                               experimental::properties{experimental::data_placement_striped});
   }).wait();
  for (int i = 0; i < size * each; ++i) ASSERT_EQ(values[i % each * size + i / each], before[i]);
}
