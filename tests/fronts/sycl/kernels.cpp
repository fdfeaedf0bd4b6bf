#include "common.hpp"

using sycl_kernels = sycl_test;

constexpr sycl::specialization_id<int> offset_id{7};
constexpr sycl::specialization_id<std::array<int, 3>> weights_id;

TEST_F(sycl_kernels, know_their_place_in_three_dimensions) {
  const sycl::nd_range<3> items{{4, 6, 10}, {2, 3, 5}};
  auto flat = make<std::size_t>(240), grouped = make<std::size_t>(240);
  q.parallel_for(items.get_global_range(),
                 [p = flat.data()](auto it) { p[it.get_linear_id()] = it[0] * 100 + it[1] * 10 + it[2]; });
  q.parallel_for(items, [p = grouped.data(), items](sycl::nd_item<3> it) {
    const sycl::id<3> i = it.get_group().get_group_id() * it.get_local_range() + it.get_local_id();
    const bool agrees = i == it.get_global_id() && it.get_nd_range() == items;
    p[it.get_global_linear_id()] = agrees ? i[0] * 100 + i[1] * 10 + i[2] : 999;
  });
  q.wait();
  for (std::size_t i = 0; i < 240; ++i) ASSERT_EQ(flat[i], i / 60 * 100 + i / 10 % 6 * 10 + i % 10);
  EXPECT_EQ(grouped, flat);
}

TEST_F(sycl_kernels, transpose_through_local_accessors) {
  constexpr std::size_t rows = 21, columns = 14, side = 7;
  const auto in = random_ints(rows * columns, 0, 999);
  auto out = make<int>(in.size());
  q.submit([&](sycl::handler& cgh) {
     sycl::local_accessor<int, 0> bias{cgh};
     sycl::local_accessor<int, 2> tile{{side, side + 1}, cgh};
     cgh.parallel_for(sycl::nd_range<2>{{rows, columns}, {side, side}},
                      [=, x = in.data(), y = out.data()](sycl::nd_item<2> it) {
                        const std::size_t i = it.get_local_id(0), j = it.get_local_id(1);
                        if (it.get_group().leader()) bias = 1000;
                        tile[it.get_local_id()] = x[it.get_global_linear_id()];
                        it.barrier(sycl::access::fence_space::local_space);
                        y[(it.get_group(1) * side + i) * rows + it.get_group(0) * side + j] = tile[j][i] + bias;
                      });
   }).wait();
  for (std::size_t i = 0; i < in.size(); ++i) ASSERT_EQ(out[i % columns * rows + i / columns], in[i] + 1000);
}

TEST_F(sycl_kernels, copy_asynchronously_with_a_stride) {
  const auto in = random_ints(60, 0, 999);
  auto out = make<int>(20);
  q.submit([&](sycl::handler& cgh) {
     sycl::local_accessor<int> tile{10, cgh};
     cgh.parallel_for(sycl::nd_range<1>{8, 4}, [=, x = in.data(), y = out.data()](sycl::nd_item<1> it) {
       constexpr auto global = sycl::access::address_space::global_space;
       constexpr auto yes = sycl::access::decorated::yes;
       const auto local = tile.get_multi_ptr<yes>();
       it.async_work_group_copy(local, sycl::address_space_cast<global, yes>(x) + 30 * it.get_group(0), 10, 3).wait();
       it.wait_for(it.get_group().async_work_group_copy(sycl::address_space_cast<global, yes>(y + 10 * it.get_group(0)),
                                                        local, 10));
     });
   }).wait();
  for (std::size_t i = 0; i < 20; ++i) ASSERT_EQ(out[i], in[3 * i]);
}

TEST_F(sycl_kernels, run_group_scope_once_and_share_its_variables) {
  constexpr std::size_t groups = 3, size = 5;
  auto runs = make<int>(groups), out = make<int>(groups * size);
  q.submit([&](sycl::handler& cgh) {
     cgh.parallel_for_work_group(
         sycl::range{groups}, sycl::range{size}, [r = runs.data(), y = out.data()](sycl::group<1> g) {
           int squares[12];
           sycl::private_memory<int> turns{g};
           g.parallel_for_work_item([&](sycl::h_item<1> it) { turns(it) = 0; });
           g.parallel_for_work_item(sycl::range{12}, [&](sycl::h_item<1> it) {
             const int i = static_cast<int>(it.get_logical_local_id(0));
             squares[i] = i * i;
             ++turns(it);
           });
           int sum = 0;
           for (const int square : squares) sum += square;
           ++r[g.get_group_id(0)];
           g.parallel_for_work_item(
               [&](sycl::h_item<1> it) { y[it.get_global().get_linear_id()] = 10 * sum + turns(it); });
         });
   }).wait();
  EXPECT_EQ(runs, make<int>(groups, 1));
  for (std::size_t i = 0; i < out.size(); ++i) ASSERT_EQ(out[i], i % size < 2 ? 5063 : 5062);
}

TEST_F(sycl_kernels, update_atomically_in_local_and_global_memory) {
  using sycl::memory_order, sycl::memory_scope, sycl::access::address_space;
  const auto keys = random_ints(210, 0, 6);
  auto bins = make<int>(7), slots = make<int>(210);
  auto most = make<float>(1);
  auto cursor = make<int*>(1, slots.data());
  q.submit([&](sycl::handler& cgh) {
     sycl::local_accessor<int> own{7, cgh};
     cgh.parallel_for(sycl::nd_range<1>{210, 42}, [=, k = keys.data(), b = bins.data(), m = most.data(),
                                                   c = cursor.data()](sycl::nd_item<1> it) {
       const std::size_t i = it.get_local_id(0);
       const int key = k[it.get_global_id(0)];
       if (i < 7) own[i] = 0;
       sycl::group_barrier(it.get_group());
       ++sycl::atomic_ref<int, memory_order::relaxed, memory_scope::work_group, address_space::local_space>{own[key]};
       sycl::atomic_ref<float, memory_order::relaxed, memory_scope::device>{*m}.fetch_max(0.5f * key);
       *sycl::atomic_ref<int*, memory_order::relaxed, memory_scope::device> { *c }
       ++= key;
       sycl::group_barrier(it.get_group());
       if (i < 7) sycl::atomic_ref<int, memory_order::relaxed, memory_scope::device>{b[i]} += own[i];
     });
   }).wait();
  for (int key = 0; key < 7; ++key) EXPECT_EQ(bins[key], std::ranges::count(keys, key));
  EXPECT_EQ(most[0], 0.5f * std::ranges::max(keys));
  EXPECT_EQ(cursor[0], slots.data() + 210);
  EXPECT_TRUE(std::ranges::is_permutation(slots, keys));
}

TEST_F(sycl_kernels, reduce_several_variables_over_a_range) {
  const auto in = random_ints(37 * 91, -50, 50);
  auto sum = make<int>(1, 7), bins = make<int>(4, 99);
  int largest = -99;
  {
    sycl::buffer result{&largest, sycl::range{1}};
    q.submit([&](sycl::handler& cgh) {
       const sycl::property_list afresh{sycl::property::reduction::initialize_to_identity{}};
       cgh.parallel_for(sycl::range{37, 91}, sycl::reduction(sum.data(), sycl::plus<>{}),
                        sycl::reduction(result, cgh, sycl::maximum<int>{}),
                        sycl::reduction(sycl::span<int, 4>{bins.data(), 4}, std::plus<int>{}, afresh),
                        [x = in.data()](sycl::item<2> it, auto& total, auto& most, auto& counts) {
                          const int value = x[it.get_linear_id()];
                          total += value;
                          most.combine(value);
                          counts[value & 3] += 1;
                        });
     }).wait();
  }
  EXPECT_EQ(sum[0], std::accumulate(in.begin(), in.end(), 7));
  EXPECT_EQ(largest, std::ranges::max(in));
  for (int bin = 0; bin < 4; ++bin)
    EXPECT_EQ(bins[bin], std::ranges::count_if(in, [&](int x) { return (x & 3) == bin; }));
}

TEST_F(sycl_kernels, reduce_one_number_over_a_range_of_any_size) {
  const auto in = random_ints(5003, -50, 50);
  for (const std::size_t count : {1, 33, 5003}) {
    auto sum = make<float>(1, 0.5f);
    q.parallel_for(sycl::range{count}, sycl::reduction(sum.data(), sycl::plus<float>{}),
                   [x = in.data()](sycl::id<1> i, auto& total) {
                     if (x[i] % 3 != 0) total += static_cast<float>(x[i]);
                   })
        .wait();
    EXPECT_EQ(sum[0], std::accumulate(in.data(), in.data() + count, 0.5f,
                                      [](float a, int x) { return x % 3 != 0 ? a + x : a; }));
  }
}

TEST_F(sycl_kernels, reduce_over_an_nd_range_with_no_identity) {
  const auto in = random_ints(150, 1, 40);
  auto divisor = make<int>(1, 12 * 35);
  auto sum = make<float>(1);
  const auto gcd = [](int a, int b) { return std::gcd(a, b); };
  q.parallel_for(sycl::nd_range<1>{150, 50}, sycl::reduction(divisor.data(), gcd),
                 sycl::reduction(sum.data(), 0.f, sycl::plus<float>{}),
                 [x = in.data()](sycl::nd_item<1> it, auto& common, auto& total) {
                   const std::size_t i = it.get_global_id(0);
                   total += static_cast<float>(x[i]);
                   if (i > 60) common.combine(21 * x[i]);
                 })
      .wait();
  EXPECT_EQ(divisor[0], 21);
  EXPECT_EQ(sum[0], std::accumulate(in.begin(), in.end(), 0.f));
}

TEST_F(sycl_kernels, print_each_item_s_statement_whole) {
  testing::internal::CaptureStdout();
  q.submit([&](sycl::handler& cgh) {
     sycl::stream out{1024, 80, cgh};
     cgh.parallel_for(sycl::nd_range<1>{3, 3}, [=](sycl::nd_item<1> it) {
       out << "item " << it.get_global_id() << ' ';
       sycl::group_barrier(it.get_group());
       out << 1.5f << " " << sycl::int2{-1, 2} << " " << sycl::hex << 250 + it.get_local_id(0) << sycl::endl;
     });
   }).wait();
  const std::string printed = testing::internal::GetCapturedStdout();
  for (const char* line : {"item {0} 1.5 -1, 2 fa\n", "item {1} 1.5 -1, 2 fb\n", "item {2} 1.5 -1, 2 fc\n"}) {
    EXPECT_NE(printed.find(line), std::string::npos) << printed;
  }
}

TEST_F(sycl_kernels, read_their_own_command_group_s_specialization_constants) {
  auto out = make<int>(7);
  int* const y = out.data();
  q.submit([&](sycl::handler& cgh) {
    cgh.set_specialization_constant<offset_id>(1);
    cgh.set_specialization_constant<weights_id>({2, 3, 5});
    cgh.set_specialization_constant<offset_id>(100 * cgh.get_specialization_constant<offset_id>());
    cgh.parallel_for(sycl::nd_range<1>{6, 3}, [=](sycl::nd_item<1> it, sycl::kernel_handler constants) {
      y[it.get_global_id(0)] = constants.get_specialization_constant<offset_id>() +
                               constants.get_specialization_constant<weights_id>()[it.get_local_id(0)];
    });
  });
  q.submit([&](sycl::handler& cgh) {
    cgh.single_task([=](sycl::kernel_handler constants) { y[6] = constants.get_specialization_constant<offset_id>(); });
  });
  q.wait();
  EXPECT_TRUE(std::ranges::equal(out, std::array{102, 103, 105, 102, 103, 105, 7}));
}

TEST_F(sycl_kernels, reduce_pairs_which_are_not_trivially_copyable) {
  using located = std::pair<int, int>;
  const auto in = random_ints(77, 0, 999);
  auto least = make<located>(1, {INT_MAX, 0});
  q.parallel_for(sycl::range{in.size()}, sycl::reduction(least.data(), least[0], sycl::minimum<located>{}),
                 [x = in.data()](sycl::id<1> i, auto& found) { found.combine({x[i], static_cast<int>(i)}); })
      .wait();
  const auto expected = std::ranges::min_element(in);
  EXPECT_EQ(least[0], located(*expected, expected - in.begin()));
}
