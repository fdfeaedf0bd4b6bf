// What SYCL leaves open and heddle decides, and what it asks for but DPC++ 2025.3's CPU device does not do.
#include <cstdlib>

#include "common.hpp"

using sycl_on_heddle = sycl_test;

TEST_F(sycl_on_heddle, has_sub_groups_of_32_and_a_partial_last_one) {
  auto sizes = make<unsigned>(40);
  q.parallel_for(sycl::nd_range<1>{40, 40}, [y = sizes.data()](sycl::nd_item<1> it) {
     y[it.get_local_id(0)] = sycl::ext::oneapi::this_work_item::get_sub_group().get_local_linear_range();
   }).wait();
  EXPECT_EQ(sizes[31], 32U);
  EXPECT_EQ(sizes[32], 8U);
}

TEST_F(sycl_on_heddle, takes_any_dimension_of_one_for_the_first) {
  auto found = make<std::size_t>(6);
  q.parallel_for(sycl::nd_range<1>{6, 3}, [y = found.data()](sycl::nd_item<1> it) {
     y[it.get_global_id(2)] = 100 * it.get_local_range(2) + 10 * it.get_group(2) + it.get_local_id()[2];
   }).wait();
  EXPECT_TRUE(std::ranges::equal(found, std::array<std::size_t, 6>{300, 301, 302, 310, 311, 312}));
}

TEST_F(sycl_on_heddle, refuses_what_the_device_lacks_by_name) {
  const auto too_wide = [](sycl::nd_item<1>) [[sycl::reqd_sub_group_size(64)]] {};
  EXPECT_EQ(code_of([&] { q.parallel_for(sycl::nd_range<1>{64, 64}, too_wide); }), sycl::errc::kernel_not_supported);
  EXPECT_EQ(code_of([&] { sycl::get_kernel_bundle<sycl::bundle_state::executable>(q.get_context()); }),
            sycl::errc::feature_not_supported);
  EXPECT_EQ(code_of([&] { q.parallel_for(sycl::nd_range<1>{10, 4}, [](sycl::nd_item<1>) {}); }), sycl::errc::nd_range);
  EXPECT_EQ(code_of([&] { q.get_device().get_info<sycl::ext::intel::info::device::gpu_slices>(); }),
            sycl::errc::feature_not_supported);
  EXPECT_EQ(code_of([&] { sycl::free(this, q); }), sycl::errc::invalid);
  EXPECT_EQ(sycl::malloc_device<int>(SIZE_MAX / 2, q), nullptr);
  const auto with_local_memory = [&](std::size_t count, bool has_groups) {
    return code_of([&] {
      q.submit([&](sycl::handler& cgh) {
        const sycl::local_accessor<int> tile{count, cgh};
        if (has_groups) cgh.parallel_for_work_group(sycl::range{1}, [](sycl::group<1>) {});
        else cgh.single_task([] {});
      });
    });
  };
  EXPECT_EQ(with_local_memory(SIZE_MAX / 2, true), sycl::errc::memory_allocation);
  EXPECT_EQ(with_local_memory(1, false), sycl::errc::kernel_argument);
}

class root_group_kernel;

TEST_F(sycl_on_heddle, has_a_root_group_of_many_work_groups) {
  namespace ext = sycl::ext::oneapi::experimental;
  using ext::info::kernel_queue_specific::max_num_work_group_sync,
      ext::info::kernel_queue_specific::max_num_work_groups;
  const sycl::kernel kernel =
      sycl::get_kernel_bundle<root_group_kernel, sycl::bundle_state::executable>(q.get_context())
          .get_kernel(sycl::get_kernel_id<root_group_kernel>());
  const std::size_t most = kernel.ext_oneapi_get_info<max_num_work_groups>(q, sycl::range<1>{3}, 0);
  EXPECT_EQ(most, 64 * q.get_device().get_info<sycl::info::device::max_compute_units>());
  EXPECT_EQ(kernel.ext_oneapi_get_info<max_num_work_group_sync>(q), most);

  const std::size_t n = 3 * most;
  auto data = make<std::size_t>(n);
  const auto reverse_and_add_sum = [x = data.data()](sycl::nd_item<1> it) {
    const ext::root_group<1> root = it.ext_oneapi_get_root_group();
    const std::size_t i = root.get_local_linear_id();
    x[i] = i;
    sycl::group_barrier(ext::this_work_item::get_root_group<1>());
    const std::size_t other = x[root.get_local_linear_range() - 1 - i];
    x[i] = other + sycl::reduce_over_group(root, other, sycl::plus<>{});
  };
  const auto launch = [&](std::size_t items) {
    q.parallel_for<root_group_kernel>(sycl::nd_range<1>{items, 3}, ext::properties{ext::use_root_sync},
                                      reverse_and_add_sum);
  };
  EXPECT_EQ(code_of([&] { launch(n + 3); }), sycl::errc::nd_range);
  launch(n);
  q.wait();
  for (std::size_t i = 0; i < n; ++i) EXPECT_EQ(data[i], n - 1 - i + n * (n - 1) / 2);
}

TEST_F(sycl_on_heddle, reports_a_divergent_barrier_asynchronously) {
  q.parallel_for(sycl::nd_range<1>{4, 4}, [](sycl::nd_item<1> it) {
     if (it.get_local_id(0) % 2 == 0) sycl::group_barrier(it.get_group());
     else sycl::any_of_group(it.get_group(), true);
   }).wait();
  EXPECT_EQ(code_of([&] { q.throw_asynchronous(); }), sycl::errc::kernel);
}

TEST_F(sycl_on_heddle, goes_ahead_without_the_items_that_have_returned) {
  auto y = make<int>(64);
  q.submit([&](sycl::handler& cgh) {
     sycl::local_accessor<int> tile{64, cgh};
     cgh.parallel_for(sycl::nd_range<1>{64, 64}, [tile, out = y.data()](sycl::nd_item<1> it) {
       const int i = static_cast<int>(it.get_local_id(0));
       if (i >= 40) return;
       tile[i] = i;
       it.barrier();
       out[i] = 100 * tile[39 - i] + sycl::reduce_over_group(it.get_sub_group(), 1, sycl::plus<>{});
       if (!sycl::all_of_group(it.get_sub_group(), i < 40)) out[i] = -1;
     });
   }).wait();
  for (int i = 0; i < 40; ++i) ASSERT_EQ(y[i], 100 * (39 - i) + (i < 32 ? 32 : 8));
}

TEST_F(sycl_on_heddle, reduces_memory_by_an_operator_with_no_identity) {
  auto x = make<int>(4);
  std::iota(x.begin(), x.end(), 1);
  q.parallel_for(sycl::nd_range<1>{2, 2}, [p = x.data()](sycl::nd_item<1> it) {
     const int multiple = sycl::joint_reduce(it.get_group(), p + 1, p + 4, [](int a, int b) { return std::lcm(a, b); });
     if (it.get_group().leader()) p[0] = multiple;
   }).wait();
  EXPECT_EQ(x[0], 12);
}

TEST_F(sycl_on_heddle, lets_the_cpu_pass_for_a_gpu) {
  setenv("HEDDLE_SYCL_DEVICE_TYPE", "gpu", 1);
  EXPECT_TRUE(sycl::queue{sycl::gpu_selector_v}.get_device().is_gpu());
  setenv("HEDDLE_SYCL_DEVICE_TYPE", "fpga", 1);
  EXPECT_EQ(code_of([] { sycl::device{}.is_gpu(); }), sycl::errc::invalid);
  unsetenv("HEDDLE_SYCL_DEVICE_TYPE");
}

TEST_F(sycl_on_heddle, keeps_extreme_lengths_and_short_circuits) {
  EXPECT_FLOAT_EQ(sycl::length(sycl::float2{3e30f, 4e30f}), 5e30f);
  EXPECT_FLOAT_EQ(sycl::length(sycl::float2{3e-30f, 4e-30f}), 5e-30f);
  int evaluated = 0;
  EXPECT_FALSE(sycl::id<1>{5} < 3 && ++evaluated != 0);
  EXPECT_EQ(evaluated, 0);
}

TEST_F(sycl_on_heddle, ends_a_queue_and_a_buffer_that_only_a_host_task_holds) {
  int value = 0;
  sycl::event done;
  {
    sycl::queue brief;
    sycl::buffer<int> scratch{1};
    done = brief.submit([&](sycl::handler& cgh) {
      const sycl::accessor cell{scratch, cgh, sycl::write_only_host_task};
      cgh.host_task([brief, scratch, cell, &value] { value = cell[0] = 3; });
    });
  }
  done.wait();
  EXPECT_EQ(value, 3);
}

TEST_F(sycl_on_heddle, leaves_const_data_and_data_without_write_back_alone) {
  const int constant = 1;
  int variable = 2;
  {
    sycl::buffer a{&constant, sycl::range{1}}, b{&variable, sycl::range{1}};
    b.set_write_back(false);
    for (sycl::buffer<int>* each : {&a, &b}) q.fill(sycl::accessor{*each}, 9);
    EXPECT_EQ(a.get_host_access()[0] + b.get_host_access()[0], 18);
  }
  EXPECT_EQ(*std::launder(&constant) * 10 + variable, 12);
}

TEST_F(sycl_on_heddle, rounds_to_floats_as_told_and_swaps_by_swizzle) {
  constexpr int big = 1 << 24;
  sycl::int2 odd{-big - 3, big + 3};
  odd.swizzle<0, 1>() = odd.swizzle<1, 0>();
  const sycl::float2 inward = odd.convert<float, sycl::rounding_mode::rtz>();
  const sycl::float2 up = odd.convert<float, sycl::rounding_mode::rtp>();
  EXPECT_TRUE(sycl::all(inward == sycl::float2(big + 2, -big - 2) && up == sycl::float2(big + 4, -big - 2)));
  EXPECT_EQ((sycl::vec<float, 1>{1e6f}.convert<sycl::half, sycl::rounding_mode::rtn>()[0]), 65504);
}

TEST_F(sycl_on_heddle, has_the_sub_group_members_of_earlier_dpcpp) {
  auto x = make<int>(16);
  std::iota(x.begin(), x.end(), 0);
  namespace ext = sycl::ext::oneapi::experimental;
  const ext::launch_config config{sycl::nd_range<1>{8, 8}, ext::properties{ext::sub_group_size<8>}};
  ext::submit(q, [&](sycl::handler& cgh) {
    const ext::work_group_memory<int[]> staged{8, cgh};
    ext::nd_launch(cgh, config, [staged, p = x.data()](auto& it) {
      const sycl::sub_group sg = it.get_sub_group();
      const sycl::int2 own = sg.load<2>(p);
      staged[it.get_local_id(0)] = sycl::reduce_over_group(sg, own, sycl::maximum<>{}).y();
      sg.store(p, sycl::int2{sg.shuffle_xor(own.x(), 1), sg.shuffle(own.y(), 2) + staged[it.get_local_id(0)]});
    });
  });
  q.wait();
  for (int i = 0; i < 16; ++i) EXPECT_EQ(x[i], i < 8 ? i ^ 1 : 10 + 15);
}

TEST_F(sycl_on_heddle, refuses_a_graph_with_a_cycle) {
  sycl::ext::oneapi::experimental::command_graph graph{q};
  const auto a = graph.add(), b = graph.add({a});
  graph.make_edge(b, a);
  EXPECT_EQ(code_of([&] { graph.finalize(); }), sycl::errc::invalid);
}
