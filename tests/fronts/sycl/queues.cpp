#include <atomic>
#include <thread>

#include "common.hpp"

using sycl_queues = sycl_test;

TEST_F(sycl_queues, describe_their_device) {
  const sycl::device d = q.get_device();
  EXPECT_TRUE(d.is_cpu() && d.has(sycl::aspect::usm_shared_allocations) && !d.has(sycl::aspect::gpu));
  EXPECT_EQ(sycl::device{sycl::cpu_selector_v}, d);
  EXPECT_EQ(sycl::device{sycl::aspect_selector(sycl::aspect::cpu, sycl::aspect::fp64)}, d);
  EXPECT_EQ(d.get_platform().get_devices().at(0), d);
  EXPECT_EQ(q.get_context().get_devices().at(0), d);
  EXPECT_NE(d.get_info<sycl::info::device::name>(), "");
  EXPECT_GE(d.get_info<sycl::info::device::max_work_item_sizes<2>>()[1], 1024U);
  EXPECT_EQ(code_of([] { sycl::queue{sycl::gpu_selector_v}; }), sycl::errc::runtime);
  EXPECT_FALSE(q.is_in_order());
  EXPECT_EQ(code_of([&] { q.get_property<sycl::property::queue::in_order>(); }), sycl::errc::invalid);
}

TEST_F(sycl_queues, copy_and_fill_each_kind_of_memory) {
  struct triple {
    char a, b, c;
  };
  for (const auto kind : {sycl::usm::alloc::device, sycl::usm::alloc::host, sycl::usm::alloc::shared}) {
    char* const data = sycl::malloc<char>(1001, q, kind);
    EXPECT_EQ(sycl::get_pointer_type(data + 1000, q.get_context()), kind);
    std::string text(1001, ' '), expected = "-";
    for (int i = 0; i < 333; ++i) expected += "abc";
    const sycl::event filled = q.fill(data + 1, triple{'a', 'b', 'c'}, 333, q.memset(data, '-', 1001));
    q.copy(data, text.data(), 1001, {filled}).wait();
    EXPECT_EQ(text, expected + "-");
    sycl::free(data, q);
  }
  void* const aligned = sycl::aligned_alloc_shared(4096, 10, q);
  EXPECT_EQ(reinterpret_cast<std::uintptr_t>(aligned) % 4096, 0U);
  sycl::free(aligned, q);
  EXPECT_EQ(sycl::get_pointer_type(this, q.get_context()), sycl::usm::alloc::unknown);
}

// Each command depends on a few earlier ones, in any of three queues, and sums what they wrote.
TEST_F(sycl_queues, run_a_random_graph_in_the_order_of_its_events) {
  constexpr int count = 60;
  sycl::queue queues[]{q, sycl::queue{q.get_context(), q.get_device(), rethrow_first},
                       sycl::queue{q.get_context(), q.get_device(), rethrow_first, sycl::property::queue::in_order{}}};
  auto values = make<unsigned>(count, 1);
  std::vector<unsigned> expected(count, 1);
  std::vector<sycl::event> events(count);
  for (int i = 1; i < count; ++i) {
    const unsigned a = random() % i, b = random() % i;
    expected[i] = 3 * expected[a] + expected[b];
    const auto step = [v = values.data(), i, a, b] { v[i] = 3 * v[a] + v[b]; };
    events[i] = queues[random() % 3].submit([&](sycl::handler& cgh) {
      cgh.depends_on({events[a], events[b]});
      if (random() % 3 == 0) cgh.host_task(step);
      else cgh.single_task(step);
    });
  }
  sycl::event::wait_and_throw(events);
  EXPECT_TRUE(std::ranges::equal(values, expected));
}

TEST_F(sycl_queues, out_of_order_pass_a_host_task_that_waits) {
  std::atomic<bool> released{false};
  auto x = make<int>(2);
  const sycl::event held = q.submit([&](sycl::handler& cgh) {
    cgh.host_task([&] {
      while (!released) std::this_thread::yield();
    });
  });
  q.fill(x.data(), 5, 1, held);
  q.fill(x.data() + 1, 7, 1).wait();
  EXPECT_NE(held.get_info<sycl::info::event::command_execution_status>(), sycl::info::event_command_status::complete);
  released = true;
  q.wait();
  EXPECT_EQ(x[0] * 10 + x[1], 57);
}

TEST_F(sycl_queues, give_a_host_task_s_exception_to_the_handler_once) {
  sycl::event failed = q.submit([](sycl::handler& cgh) { cgh.host_task([] { throw std::domain_error{"mine"}; }); });
  failed.wait();
  EXPECT_THROW(q.wait_and_throw(), std::domain_error);
  EXPECT_NO_THROW(q.wait_and_throw());
}

TEST_F(sycl_queues, profile_only_when_asked) {
  using namespace sycl::info::event_profiling;
  auto x = make<char>(1 << 16);
  sycl::queue timed{q.get_context(), q.get_device(), sycl::property::queue::enable_profiling{}};
  const sycl::event e = timed.memset(x.data(), 1, x.size());
  EXPECT_LT(e.get_profiling_info<command_start>(), e.get_profiling_info<command_end>());
  EXPECT_LE(e.get_profiling_info<command_submit>(), e.get_profiling_info<command_end>());
  timed.wait();
  EXPECT_EQ(code_of([&] { q.memset(x.data(), 2, 1).get_profiling_info<command_end>(); }), sycl::errc::invalid);
  q.wait();
}

TEST_F(sycl_queues, refuse_a_bad_nd_range_and_go_on) {
  auto x = make<int>(12);
  const auto launch = [&](std::size_t global, std::size_t local) {
    q.parallel_for(sycl::nd_range<1>{global, local},
                   [p = x.data()](sycl::nd_item<1> it) { p[it.get_global_id(0)] = 1; });
  };
  EXPECT_EQ(code_of([&] { launch(1 << 20, 1 << 20); }), sycl::errc::nd_range);
  launch(12, 4);
  q.wait();
  EXPECT_EQ(std::ranges::count(x, 1), 12);
}

TEST_F(sycl_queues, copy_and_fill_rows_with_a_pitch) {
  auto from = make<int>(12), to = make<int>(10, -1);
  std::iota(from.begin(), from.end(), 0);
  const sycl::event filled = q.ext_oneapi_fill2d(from.data() + 1, 4, 99, 1, 3);
  q.ext_oneapi_copy2d(from.data(), 4, to.data(), 5, 3, 2, filled).wait();
  EXPECT_TRUE(std::ranges::equal(to, std::array{0, 99, 2, -1, -1, 4, 99, 6, -1, -1}));
  EXPECT_EQ(code_of([&] { q.ext_oneapi_memset2d(to.data(), 2, 0, 3, 1); }), sycl::errc::invalid);
}

TEST_F(sycl_queues, run_a_graph_that_was_recorded_or_built_any_number_of_times) {
  namespace ext = sycl::ext::oneapi::experimental;
  auto value = make<int>(1, 1);
  const auto append = [x = value.data()](int digit) {
    return [=](sycl::handler& cgh) { cgh.single_task([=] { *x = *x * 10 + digit; }); };
  };
  ext::command_graph recorded{q.get_context(), q.get_device()}, built{q.get_context(), q.get_device()};
  recorded.begin_recording(q);
  const sycl::event first = q.submit(append(2));
  q.submit([&](sycl::handler& cgh) {
    cgh.depends_on(first);
    cgh.host_task([x = value.data()] { *x = *x * 10 + 3; });
  });
  EXPECT_EQ(code_of([&] { q.wait(); }), sycl::errc::invalid);
  recorded.end_recording();
  ext::node later = built.add(append(5)), earlier = built.add(append(4));
  built.make_edge(earlier, later);
  built.add(append(6), {ext::property::node::depends_on(later)});
  EXPECT_EQ(value[0], 1);

  const auto twice = recorded.finalize();
  q.ext_oneapi_graph(twice);
  q.ext_oneapi_graph(built.finalize(), q.ext_oneapi_graph(twice)).wait();
  EXPECT_EQ(value[0], 12323456);
}
