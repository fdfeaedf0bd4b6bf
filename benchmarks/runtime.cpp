// The host runtime: what a launch costs, what a buffer adds to it, and many threads with a queue each.
#include <unistd.h>

#include <cstdio>
#include <fstream>
#include <future>
#include <optional>

#include "harness.hpp"
#include "runtime/mixed_operations.hpp"
#include "runtime_peer.hpp"

namespace {

/// A call has this many, so its time in milliseconds is that of one turn in microseconds.
constexpr int turns = 1000;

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
    }
#endif
    for (const std::size_t bytes : {std::size_t{256}, std::size_t{1} << 20, std::size_t{64} << 20}) {
      add(
          id + "/allocate_and_launch/" + std::to_string(bytes),
          [=](contest& c) { allocate_and_launch(c, device, bytes); }, 101);
    }
    add(id + "/many_threads", [=](contest& c) { many_threads(c, device); }, 4);
  }
}
