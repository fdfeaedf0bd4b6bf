// A kernel's limits, cooperative launches, faults, and calls of a vendor's library.
#include "gpu_model/fixture.hpp"

namespace model_tests {

TEST_P(gpu_model, a_library_does_not_find_an_error_that_the_program_has_handled) {
  model::last_error = model::ErrorMemoryAllocation;
  EXPECT_NO_THROW(heddle::detail::gpu::with_stream(q, "a library", [](void*) { return model::GetLastError(); }));
}

TEST_P(gpu_model, a_kernels_limits_are_the_vendors) {
  const auto resident = [&](const auto& info) { return heddle::detail::gpu::limits(q, info, entry).resident_groups; };
  EXPECT_EQ(heddle::detail::gpu::limits(q, group_of(1), entry).max_group_size, 512U);
  EXPECT_EQ(resident(group_of(128, 99 << 10)), 40U);
  EXPECT_EQ(resident(group_of(128, 100 << 10)), 0U);
  EXPECT_EQ(resident(group_of(1024)), 0U);
  EXPECT_TRUE(throws(errc::invalid_launch, {"128 registers", "512"},
                     [&] { heddle::detail::gpu::launch(q, group_of(1024), entry, nullptr, nullptr); }));
}

/// Its work shows the barrier's counter, and spoils it for the next launch.
std::vector<std::uint32_t> counters_found;
model::work read_counter(void** arguments) {
  auto* const memory = static_cast<heddle::detail::gpu::grid_part*>(arguments[0])->root_memory;
  return [counter = reinterpret_cast<std::uint32_t*>(memory)] { counters_found.push_back(std::exchange(*counter, 7)); };
}

TEST_P(gpu_model, a_cooperative_launch_fits_the_device_and_starts_with_a_clear_counter) {
  static heddle::detail::gpu::entry_point reader{reinterpret_cast<const void*>(read_counter)};
  const auto launch_groups = [&](std::size_t groups) {
    const heddle::detail::launch_info info{"work", heddle::range{groups}, heddle::range{128}, 0, 0, true};
    heddle::detail::gpu::launch(q, info, reader, nullptr, nullptr);
  };
  counters_found.clear();
  model::state.cooperative_launches = 0;
  EXPECT_TRUE(throws(errc::invalid_launch, {"41 groups", "holds 40"}, [&] { launch_groups(41); }));
  launch_groups(40);
  launch_groups(40);
  const heddle::graph recorded = q.capture([&] { launch_groups(3); });
  q.launch(recorded);
  q.launch(recorded);
  q.wait();
  EXPECT_EQ(counters_found, std::vector<std::uint32_t>(4, 0));
  EXPECT_EQ(model::state.cooperative_launches, 3);
}

TEST_P(gpu_model, a_fault_is_thrown_or_else_printed) {
  const auto fault_and = [&](bool wait) {
    {
      const heddle::queue own{q.get_device()};
      const chars x{own, 10};
      launch(own, [] { model::state.fault = model::ErrorIllegalAddress; });
      if (wait && throws(errc::kernel_fault, {"illegal address"}, [&] { own.wait(); })) std::fputs("thrown", stderr);
    }
    std::exit(0);
  };
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  EXPECT_EXIT(fault_and(true), testing::ExitedWithCode(0), "^thrown$");
  EXPECT_EXIT(fault_and(false), testing::ExitedWithCode(0), "no wait.. saw this error: model: a kernel faulted");
}

}  // namespace model_tests
