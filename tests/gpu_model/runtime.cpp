// The runtime that CUDA and HIP share, as a third dialect over the model. Its first device has a pool of the vendor's,
// and managed memory that the host may touch at any time.
#include <cstring>
#include <heddle/algorithm/scratch.hpp>
#include <heddle/host/memory_pool.hpp>
#include <heddle/host/table.hpp>
#include <numeric>
#include <optional>
#include <thread>

#include "backend/gpu/description.hpp"
#include "gpu_model/model.hpp"
#include "host/backend.hpp"
#include "support/device_test.hpp"

#define HEDDLE_GPU(name) ::model::name
#define HEDDLE_GPU_NAMESPACE model_runtime

namespace heddle::detail::model_runtime {

constexpr const char* backend_name = "model";
constexpr model::Error_t out_of_memory = model::ErrorMemoryAllocation;
using launch_shortcut = gpu::no_shortcut;
using small_reader = gpu::no_small_reader;
const bool& capture_hides_events = model::state.capture_hides_events;
constexpr bool keeps_running_graphs = true;

using context = int;
inline context current_context() { return model::current_context; }
inline void set_context(context wanted) { model::current_context = wanted; }
inline std::optional<context> context_of(int index) { return index; }

inline std::optional<gpu::description> describe(int index) {
  return gpu::description{
      {"model:" + std::to_string(index), "", backend_name, 2 * model::device_memory, 10, 1024, 100 << 10, {32}, 32},
      {{1000, 1000, 1000}, SIZE_MAX},
      index == 0,
      index == 0};
}
inline bool is_kernel_fault(model::Error_t s) { return s == model::ErrorIllegalAddress; }
inline gpu::location locate(const void* address) {
  const int device = model::device_of(address);
  return {device == -2, std::max(device, -1)};
}
inline model::Error_t allocate_pinned(void** data, std::size_t bytes) { return model::MallocHost(data, bytes); }
inline model::Error_t free_pinned(void* data) { return model::Free(data); }
template <void (*Function)(void*)>
model::Error_t call_on_host(model::Stream_t stream, void* argument) {
  return model::LaunchHostFunc(stream, Function, argument);
}

// Only so that the kernel of `fill` compiles. These tests fill with equal bytes, which needs none.
#define __global__
const dim3 blockIdx{}, blockDim{}, gridDim{}, threadIdx{};  // NOLINT(readability-identifier-naming)

}  // namespace heddle::detail::model_runtime

#include "backend/gpu/queue.hpp"

namespace {

using heddle::errc;
using heddle::memory_kind;
using heddle::detail::access;
using test::throws;
using ints = std::vector<int>;
using chars = heddle::buffer<char>;
constexpr std::size_t mebibyte = 1 << 20;

heddle::device model_device(int index) {
  static const auto* const all = new std::vector{heddle::detail::model_runtime::discover()};
  return access::make<heddle::device>(all->at(index));
}

/// The launch's body is the work itself.
model::work run_body(void** arguments) { return *static_cast<model::work*>(arguments[2]); }
heddle::detail::gpu::entry_point entry{reinterpret_cast<const void*>(run_body)};

heddle::detail::launch_info group_of(std::size_t items, std::size_t local_bytes = 0) {
  return {"work", heddle::range{1}, heddle::range{items}, 0, local_bytes};
}

void launch(const heddle::queue& q, const model::work& work) {
  heddle::detail::gpu::launch(q, group_of(1), entry, nullptr, &work);
}

class gpu_model : public testing::TestWithParam<int> {
protected:
  gpu_model() {
    for (const auto kind : {memory_kind::device, memory_kind::pinned}) {
      heddle::memory_pool{q.get_device(), kind}.set_cache_limit(64 * mebibyte);
    }
    pool.trim();
  }
  ~gpu_model() override { EXPECT_EQ(std::exchange(model::state.breaches, {}), std::vector<std::string>{}); }

  /// What `f` submits to `q`.
  template <class F>
  std::vector<model::work> capture(const F& f) {
    std::vector<model::work> graph;
    auto* const stream = static_cast<model::Stream_t>(access::impl(q)->native());
    stream->graph = &graph;
    model::state.is_capturing = true;
    f();
    model::state.is_capturing = false;
    stream->graph = nullptr;
    return graph;
  }

  heddle::queue adopt(void* stream) {
    model::SetDevice(GetParam());
    auto adopted = access::impl(q.get_device())->adopt(stream);
    EXPECT_EQ(access::impl(model_device(1 - GetParam()))->adopt(stream), nullptr);
    model::SetDevice(0);
    return access::make<heddle::queue>(open_queue(std::move(adopted)));
  }

  heddle::queue q{model_device(GetParam())};
  heddle::memory_pool pool{q.get_device()};
};

TEST_P(gpu_model, a_loop_of_buffers_calls_the_vendor_once) {
  for (const std::size_t size : {std::size_t{100}, mebibyte}) {
    const int before = model::state.allocations;
    for (int turn = 0; turn < 100; ++turn) {
      chars x{q, size};
      q.fill(x, 1);
    }
    EXPECT_EQ(model::state.allocations, before + 1);
  }
}

TEST_P(gpu_model, another_queue_waits_for_a_blocks_earlier_use_and_no_more) {
  const heddle::queue other{q.get_device()};
  std::vector<char> earlier(100);
  bool later_ran = false;
  {
    chars x{q, 100};
    q.fill(x, 1);
    q.copy(earlier, x);
  }
  chars y{q, 100};
  q.record();
  launch(q, [&] { later_ran = true; });
  other.fill(y, 2);
  other.wait();
  EXPECT_FALSE(later_ran);
  q.wait();
  EXPECT_EQ(earlier, std::vector<char>(100, 1));
}

TEST_P(gpu_model, it_waits_anew_each_time_the_block_comes_round) {
  const heddle::queue other{q.get_device()};
  std::vector<char> results(4);
  for (std::size_t turn = 0; turn < results.size(); ++turn) {
    chars x{q, 1};
    other.fill(x, static_cast<char>(turn));
    other.wait();
    q.copy(std::span{&results[turn], 1}, x);
  }
  q.wait();
  EXPECT_EQ(results, (std::vector<char>{0, 1, 2, 3}));
}

TEST_P(gpu_model, queues_and_events_are_recycled) {
  const auto turn = [&] {
    const heddle::queue own{q.get_device()};
    q.wait_for(own.record());
  };
  turn();
  const model::record before = model::state;
  for (int i = 0; i < 10; ++i) turn();
  EXPECT_EQ(model::state.streams_made, before.streams_made);
  EXPECT_EQ(model::state.events_made, before.events_made);
}

TEST_P(gpu_model, memory_is_freed_only_after_its_work) {
  pool.set_cache_limit(0);
  std::vector<char> result(100);
  for (const auto kind : {memory_kind::device, memory_kind::pinned, memory_kind::managed}) {
    {
      chars x{q, 100, kind};
      q.fill(x, static_cast<char>(kind) + 1);
      q.copy(result, x);
    }
    heddle::memory_pool{q.get_device(), kind}.trim();
    EXPECT_EQ(heddle::memory_pool(q.get_device(), kind).statistics().cached, 0U);
    q.wait();
    EXPECT_EQ(result, std::vector<char>(100, static_cast<char>(kind) + 1));
  }
}

TEST_P(gpu_model, when_the_vendor_says_no_every_cache_is_freed) {
  const heddle::queue other{q.get_device()};
  for (const std::size_t size : {3, 30}) {  // a spare, and one that retires
    chars x{other, size * mebibyte};
    other.fill(x, 0);
  }
  const chars large{q, 63 * mebibyte};
  EXPECT_TRUE(
      throws(errc::out_of_memory, {"allocate 2097152 bytes", ": 1048576 are free"}, [&] { chars(q, 2 * mebibyte); }));
}

TEST_P(gpu_model, a_host_task_that_owns_things_calls_no_vendor) {
  pool.set_cache_limit(0);
  {
    const heddle::queue own{q.get_device()};
    const heddle::table numbers{ints(10)};
    numbers.view(own);
    own.host_task([own, numbers, x = chars{own, 10}, y = chars{own, 10, memory_kind::pinned}, e = own.record()] {});
    q.wait_for(own.record());
  }
  q.wait();
  EXPECT_EQ(pool.statistics().in_use, 0U);
}

TEST_P(gpu_model, a_table_outlasts_the_work_that_reads_it) {
  pool.set_cache_limit(0);
  ints result(3);
  q.copy(result, heddle::table{ints{1, 2, 3}}.view(q));
  heddle::queue{q.get_device()}.wait();
  q.wait();
  EXPECT_EQ(result, (ints{1, 2, 3}));
  pool.trim();
  EXPECT_EQ(pool.statistics().cached, 0U);
}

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

TEST_P(gpu_model, a_graph_keeps_its_memory_until_its_last_launch_has_run) {
  pool.set_cache_limit(0);
  const heddle::queue other{q.get_device()};
  std::vector<char> result(10);
  int runs = 0;
  {
    const heddle::graph g = q.capture([&] {
      chars x{q, 10};
      const heddle::detail::algorithm::scratch<char> y{q, 10};
      q.fill(x, 7);
      q.copy(y.all(), x);
      q.copy(result, y.all());
      launch(q, [&] { ++runs; });
      heddle::table{ints(1)}.view(q);
    });
    q.wait();
    EXPECT_EQ(runs, 0);
    q.launch(g);
    other.launch(g);
    other.host_task([g] {});
  }
  q.wait();
  other.wait();
  EXPECT_EQ(runs, 2);
  EXPECT_EQ(result, std::vector<char>(10, 7));
  EXPECT_EQ(pool.statistics().in_use, 0U);
  EXPECT_EQ(model::state.graphs, 0);
}

TEST_P(gpu_model, events_are_timed_by_the_device) {
  const heddle::event start = q.record(heddle::timed);
  for (int i = 0; i < 3; ++i) launch(q, [] {});
  EXPECT_DOUBLE_EQ(heddle::seconds_between(start, q.record(heddle::timed)), 0.003);
}

TEST_P(gpu_model, a_capture_gets_the_work_and_no_call_that_would_spoil_it) {
  pool.set_cache_limit(0);
  heddle::memory_pool{q.get_device(), memory_kind::pinned}.set_cache_limit(0);
  int runs = 0;
  chars x{q, 10};
  std::optional unrelated{std::pair{chars{q, 10}, chars{q, 10, memory_kind::pinned}}};
  q.fill(unrelated->first, 0);
  const auto graph = capture([&] {
    launch(q, [&] { ++runs; });
    launch(adopt(access::impl(q)->native()), [&] { runs += 10; });
    q.fill(x, 7);
    unrelated.reset();
    const auto refused = [&](const auto& f) { return throws(errc::invalid_operation, {"captured"}, f); };
    EXPECT_TRUE(refused([&] { q.wait(); }));
    EXPECT_TRUE(refused([&] { q.download(x); }));
    EXPECT_TRUE(refused([&] { q.host_task([] {}); }));
    EXPECT_TRUE(refused([&] { q.record(heddle::timed); }));
    EXPECT_TRUE(refused([&] { chars(q, 10); }));
    EXPECT_TRUE(refused([&] { heddle::table{ints(1)}.view(q); }));
    EXPECT_TRUE(refused([&] { q.record().wait(); }));
    {
      const heddle::queue apart{q.get_device()};
      chars pinned{apart, 3, memory_kind::pinned};
      apart.fill(pinned, 5);
      EXPECT_EQ(apart.download(apart.upload(pinned)), std::vector<char>(3, 5));
    }
    const auto make_scratch = [&] { heddle::detail::algorithm::scratch<int>{q, 10}; };
    if (GetParam() == 0) make_scratch();
    else EXPECT_TRUE(refused(make_scratch));
  });
  q.wait();
  EXPECT_EQ(runs, 0);
  EXPECT_EQ(heddle::memory_pool(q.get_device(), memory_kind::pinned).statistics().cached, 0U);
  for (int replay = 0; replay < 2; ++replay) {
    for (const model::work& node : graph) node();
  }
  EXPECT_EQ(runs, 22);
  EXPECT_EQ(q.download(x), std::vector<char>(10, 7));
  x = {};
  pool.trim();
  EXPECT_EQ(pool.statistics().cached, 0U);
}

TEST_P(gpu_model, an_event_that_a_capture_hides_is_not_taken_for_complete) {
  bool ran = false;
  const heddle::event done = q.record();
  done.wait();
  launch(q, [&] { ran = true; });
  const heddle::event pending = q.record();
  model::state.capture_hides_events = true;
  capture([&] {
    EXPECT_TRUE(done.is_complete());
    EXPECT_FALSE(pending.is_complete());
    EXPECT_TRUE(throws(errc::invalid_operation, {"being captured"}, [&] { pending.wait(); }));
  });
  model::state.capture_hides_events = false;
  pending.wait();
  EXPECT_TRUE(ran);
}

TEST_P(gpu_model, using_one_gpu_makes_no_context_on_another) {
  std::thread{[&] {
    std::ranges::fill(model::state.has_context, false);
    const heddle::queue own{q.get_device()};
    const heddle::event start = own.record(heddle::timed);
    for (const auto kind : {memory_kind::device, memory_kind::pinned, memory_kind::managed}) {
      chars x{own, 10, kind};
      own.fill(x, 1);
    }
    launch(own, [] {});
    EXPECT_FALSE(own.record().is_complete());
    EXPECT_GT(heddle::seconds_between(start, own.record(heddle::timed)), 0);
    pool.statistics();
    pool.set_cache_limit(0);
    pool.trim();
    int current = -1;
    model::GetDevice(&current);
    EXPECT_EQ(current, 0);
  }}.join();
  EXPECT_FALSE(model::state.has_context[1 - GetParam()]);
}

TEST_P(gpu_model, managed_memory_is_pinned_where_the_host_could_not_touch_it) {
  chars x{q, 10, memory_kind::managed};
  q.fill(x, 3);
  q.wait();
  EXPECT_EQ(x.view()[9], 3);
  EXPECT_EQ(model::state.has_managed_memory[GetParam()], GetParam() == 0);
}

TEST_P(gpu_model, a_library_does_not_find_an_error_that_the_program_has_handled) {
  model::last_error = model::ErrorMemoryAllocation;
  EXPECT_NO_THROW(heddle::detail::gpu::with_stream(q, "a library", [](void*) { return model::GetLastError(); }));
}

TEST_P(gpu_model, an_adopted_stream_is_waited_for_but_not_recycled) {
  model::Stream_t stream = nullptr;
  model::StreamCreateWithFlags(&stream, 0);
  bool ran = false;
  launch(adopt(stream), [&] { ran = true; });
  EXPECT_TRUE(ran);
  EXPECT_TRUE(throws(errc::invalid_argument, {"per-thread"}, [&] { adopt(model::StreamPerThread); }));
  EXPECT_NE(access::impl(heddle::queue{q.get_device()})->native(), stream);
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

INSTANTIATE_TEST_SUITE_P(, gpu_model, testing::Values(0, 1),
                         [](const auto& test) { return test.param == 0 ? "with_a_pool" : "without"; });

}  // namespace
