// Bugs of SYCL programs that the checker must report, each with a mended twin that it must not.
#include "common.hpp"

namespace {

struct sycl_bugs : sycl_test {
  /// Runs `program(has_bug)` both ways.
  template <class Program>
  void expect_report(const char* rule, const Program& program, const char* advice = "") {
    program(false);
    EXPECT_NO_THROW(q.wait_and_throw());
    testing::internal::CaptureStderr();
    program(true);
    EXPECT_EQ(code_of([&] { q.wait_and_throw(); }), sycl::errc::kernel);
    const std::string report = testing::internal::GetCapturedStderr();
    EXPECT_NE(report.find(rule), std::string::npos) << report;
    EXPECT_NE(report.find(advice), std::string::npos) << report;
    EXPECT_NE(report.find("bugs.cpp:"), std::string::npos) << report;
  }

  /// Each item stores its id in local memory, and then reads the element `shift` further on.
  void pass_along(bool waits, std::size_t shift) {
    q.submit([&](sycl::handler& cgh) {
       sycl::local_accessor<int> tile{8, cgh}, next{8, cgh};
       cgh.parallel_for<class passes_along>(sycl::nd_range<1>{8, 8}, [=, y = out.data()](sycl::nd_item<1> it) {
         const std::size_t i = it.get_local_id(0);
         tile[i] = next[i] = static_cast<int>(i);
         if (waits) sycl::group_barrier(it.get_group());
         y[i] = tile.get_pointer()[(i ^ 1) + shift];
       });
     }).wait();
  }

  shared<int> out = make<int>(8);
};

}  // namespace

TEST_F(sycl_bugs, a_missing_barrier) {
  expect_report("data race in kernel", [&](bool bug) { pass_along(!bug, 0); });
}

TEST_F(sycl_bugs, one_past_a_local_accessor) {
  expect_report("out of bounds", [&](bool bug) { pass_along(true, bug ? 1 : 0); });
}

TEST_F(sycl_bugs, a_return_before_a_barrier) {
  expect_report("divergent barrier", [&](bool bug) {
    q.parallel_for(sycl::nd_range<1>{8, 8}, [bug](sycl::nd_item<1> it) {
      if (bug && it.get_local_id(0) > 5) return;
      it.barrier();
    });
  });
}

TEST_F(sycl_bugs, a_missing_dependency_in_an_out_of_order_queue) {
  const auto program = [&](bool bug) {
    const sycl::event filled = q.fill(out.data(), 1, 8);
    q.parallel_for(8, bug ? sycl::event{} : filled, [y = out.data()](sycl::id<1> i) { y[i] += 1; });
  };
  expect_report("race between queues", program, "unless it is in_order");
}

TEST_F(sycl_bugs, items_that_race_on_a_variable_of_their_group) {
  expect_report("data race in kernel", [&](bool bug) {
    q.submit([&](sycl::handler& cgh) {
      cgh.parallel_for_work_group(sycl::range{2}, sycl::range{4}, [bug, y = out.data()](sycl::group<1> g) {
        int sums[4]{};
        g.parallel_for_work_item([&](sycl::h_item<1> it) { sums[bug ? 0 : it.get_local_id(0)] += 1; });
        y[g.get_group_id(0)] = sums[0] + sums[3];
      });
    });
  });
}

TEST_F(sycl_bugs, an_index_outside_a_ranged_accessor) {
  expect_report("outside a view", [&](bool bug) {
    sycl::buffer<int> cells{8};
    q.submit([&](sycl::handler& cgh) {
      const sycl::accessor part{cells, cgh, sycl::range{4}, sycl::write_only};
      cgh.parallel_for(bug ? 5 : 4, [=](sycl::id<1> i) { part[i] = 1; });
    });
  });
}

TEST_F(sycl_bugs, the_host_in_device_memory) {
  expect_report("host touches device memory", [&](bool bug) {
    int* const data = sycl::malloc<int>(1, q, bug ? sycl::usm::alloc::device : sycl::usm::alloc::shared);
    *static_cast<volatile int*>(data) = 1;
    sycl::free(data, q);
  });
}
