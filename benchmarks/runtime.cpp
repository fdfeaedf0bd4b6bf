// The host runtime: what a launch costs, what a buffer adds to it, graphs, transfers, and many threads with a queue
// each.
#include <unistd.h>

#include <cstdio>
#include <fstream>
#include <future>
#include <heddle/algorithm.hpp>
#include <numeric>
#include <optional>

#include "harness.hpp"
#include "runtime/mixed_operations.hpp"
#include "runtime_peer.hpp"

namespace {

/// A call has this many, so its time in milliseconds is that of one turn in microseconds.
constexpr int turns = 1000;

struct increment {
  HEDDLE_FN void operator()(std::size_t i, heddle::view<int> x) const { ++x[i]; }
};

void launch_increments(const heddle::queue& q, heddle::view<int> x) {
  for (int i = 0; i < bench::graph_kernels; ++i) q.parallel_for(x.size(), increment{}, x);
}

/// Replays a graph of small kernels. `peer(q, x)` does the same work.
void graph_against(bench::contest& contest, const heddle::device& device, std::size_t n, const auto& peer) {
  const heddle::queue q{device};
  auto ours = q.upload(std::vector<int>(n)), theirs = q.upload(std::vector<int>(n));
  const heddle::graph g = q.capture([&] { launch_increments(q, ours); });
  contest.run([&] { q.launch(g), q.wait(); }, [&] { peer(q, theirs.view()); });
  contest.require(q.download(ours) == q.download(theirs));
}

#ifdef BENCH_CUDA_PEER
struct empty {
  HEDDLE_FN void operator()(auto) const {}
};

void empty_launches(bench::contest& contest, int count) {
  const heddle::queue q{heddle::device::find("cuda")};
  const auto launch = [&] {
    for (int turn = 0; turn < count; ++turn) q.parallel_for(heddle::grid{1, heddle::fixed<256>}, empty{});
    q.wait();
  };
  contest.run(launch, [&] { bench::launch_empty_cuda_kernels(count); });
}

void read_a_sum(bench::contest& contest, std::size_t n) {
  const heddle::queue q{heddle::device::find("cuda")};
  const auto ones = q.upload(std::vector(n, 1));
  heddle::buffer<int> sum{q, 1};
  std::size_t found = 0;
  contest.run([&] { heddle::reduce(q, ones, sum, 0, heddle::plus<>{}), found = q.download(sum)[0]; },
              [&] { q.parallel_for(heddle::grid{1, heddle::fixed<256>}, empty{}), q.wait(); });
  contest.require(found == n);
}

/// 256 MB in each kind of memory.
struct transfers {
  transfers() {
    std::iota(numbers.begin(), numbers.end(), 0);
    q.copy(pinned, numbers);
    q.copy(on_device, pinned);
    q.wait();
  }

  void pinned_copy() { q.copy(other, pinned), q.wait(); }
  void pageable_copy() { bench::copy_by_cuda(touched.data(), on_device.data(), n * sizeof(int)); }

  static constexpr std::size_t n = 64'000'000;
  heddle::queue q{heddle::device::find("cuda")};
  std::vector<int> numbers = std::vector<int>(n), touched = numbers, result = numbers;
  heddle::buffer<int> pinned{q, n, heddle::memory_kind::pinned}, on_device{q, n}, other{q, n}, target{q, n};
};

void add_transfers(const std::string& id) {
  const auto add = [&](const std::string& name, const auto& row) {
    bench::add(
        id + "/" + name,
        [=](bench::contest& c) {
          transfers t;
          row(c, t);
          c.require(t.result == t.numbers);
        },
        7);
  };
  add("upload : pinned copy", [](bench::contest& c, transfers& t) {
    c.run([&] { t.target = {}, t.target = t.q.upload(t.numbers); }, [&] { t.pinned_copy(); });
    t.result = t.q.download(t.target);
  });
  add("copy to the device : pinned copy", [](bench::contest& c, transfers& t) {
    c.run([&] { t.q.copy(t.target, t.numbers), t.q.wait(); }, [&] { t.pinned_copy(); });
    t.result = t.q.download(t.target);
  });
  add("download : cudaMemcpy", [](bench::contest& c, transfers& t) {
    c.run([&] { t.q.download(t.on_device); }, [&] { t.pageable_copy(); });
    t.result = t.q.download(t.on_device);
  });
  add("copy to the host : cudaMemcpy", [](bench::contest& c, transfers& t) {
    c.run([&] { t.q.copy(t.result, t.on_device), t.q.wait(); }, [&] { t.pageable_copy(); });
  });
}
#endif

void allocate_and_launch(bench::contest& contest, const heddle::device& device, std::size_t bytes) {
  const heddle::queue q{device};
  const auto one = q.upload(std::vector{1});
  heddle::buffer<int> kept{q, bytes / sizeof(int)};
  bool agree = true;
  const auto check = [&](const heddle::buffer<int>& x) {
    agree = agree && q.download(x.view().subview(0, 1))[0] == turns;
  };
  contest.run(
      [&] {
        for (int turn = 0; turn < turns; ++turn) {
          heddle::buffer<int> fresh{q, kept.size()};
          q.parallel_for(1, test::add{}, one, fresh, turn);
          if (turn == turns - 1) check(fresh);
        }
      },
      [&] {
        for (int turn = 0; turn < turns; ++turn) q.parallel_for(1, test::add{}, one, kept, turn);
        check(kept);
      });
  contest.require(agree);
}

double resident_mebibytes() {
  double pages = 0;
  std::ifstream{"/proc/self/statm"} >> pages >> pages;
  return pages * static_cast<double>(sysconf(_SC_PAGESIZE)) / (1 << 20);
}

/// Each thread runs a million operations, in five parts with the memory printed after each. The peer is one
/// such thread alone.
void many_threads(bench::contest& contest, const heddle::device& device) {
  constexpr unsigned threads = 16;
  constexpr std::size_t part = 200'000;
  std::optional<test::mixed_operations> workers[threads];
  for (unsigned seed = 0; seed < threads; ++seed) workers[seed].emplace(device, seed);
  bool is_right = true;
  std::vector<double> resident;
  const auto together = [&] {
    std::future<bool> results[threads];
    for (unsigned t = 0; t < threads; ++t)
      results[t] = std::async(std::launch::async, [&, t] { return workers[t]->run(part); });
    for (auto& result : results) is_right = result.get() && is_right;
    const heddle::memory_statistics pool = heddle::memory_pool{device}.statistics();
    std::printf("  %zu operations a thread: %.1f MiB resident, %zu KiB in the pool\n", part * (resident.size() + 1),
                resident_mebibytes(), (pool.in_use + pool.cached) >> 10);
    resident.push_back(resident_mebibytes());
  };
  contest.run(together, [&] { is_right = workers[0]->run(part) && is_right; });
  contest.require(is_right && resident.back() <= 1.1 * resident.front() + 4);
}

}  // namespace

void bench::add_benchmarks() {
  for (const heddle::device& device : heddle::devices()) {
    const std::string& id = device.info().id;
#ifdef BENCH_CUDA_PEER
    if (id == "cuda:0") {
      add(id + "/empty_launches", [](contest& c) { empty_launches(c, turns); }, 101);
      add(id + "/empty_launch_and_wait", [](contest& c) { empty_launches(c, 1); }, 10'001);
      const auto cuda_graph = [](const heddle::queue&, heddle::view<int> x) { replay_cuda_graph(x.data()); };
      add(id + "/graph : CUDA graph", [=](contest& c) { graph_against(c, device, 1024, cuda_graph); }, 1001);
      for (const std::size_t n : {1 << 10, 1 << 16}) {
        add(
            id + "/read a sum of " + std::to_string(n) + " : empty launch", [=](contest& c) { read_a_sum(c, n); },
            5001);
      }
      add_transfers(id);
    }
#endif
    const auto launches = [](const heddle::queue& q, heddle::view<int> x) { launch_increments(q, x), q.wait(); };
    for (const std::size_t n : {1 << 10, 1 << 18}) {
      add(
          id + "/graph on " + std::to_string(n) + " : launches",
          [=](contest& c) { graph_against(c, device, n, launches); }, 201);
    }
    for (const std::size_t bytes : {std::size_t{256}, std::size_t{1} << 20, std::size_t{64} << 20}) {
      add(
          id + "/allocate_and_launch/" + std::to_string(bytes),
          [=](contest& c) { allocate_and_launch(c, device, bytes); }, 101);
    }
    add(id + "/many_threads", [=](contest& c) { many_threads(c, device); }, 4);
  }
}
