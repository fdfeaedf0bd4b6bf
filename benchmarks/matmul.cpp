// heddle::matmul against the device's BLAS: cuBLAS on an NVIDIA GPU, and OpenBLAS on a CPU.
#include <algorithm>
#include <chrono>
#include <cmath>
#include <heddle/matrix.hpp>
#include <thread>

#include "harness.hpp"
#include "matmul_peers.hpp"

namespace {

/// heddle and OpenBLAS each have a thread for every core, which spins for a while after its work and would delay the
/// other's.
void let_threads_sleep() { std::this_thread::sleep_for(std::chrono::milliseconds{150}); }

/// A timed call queues `repeats` products, so that its start and its wait count for little.
template <class T>
void add_product(const std::string& name, const heddle::queue& q, int n, int repeats, bench::product<T> peer) {
  bench::add(
      q.get_device().info().backend + "/" + name + "/" + std::to_string(n),
      [=](bench::contest& contest) {
        heddle::buffer<T, 2> a{q, {n, n}}, b{q, {n, n}};
        heddle::buffer<float, 2> ours{q, {n, n}}, theirs{q, {n, n}};
        for (const unsigned seed : {1U, 2U}) {
          const std::vector<float> random = bench::random_floats(a.size(), seed);
          std::vector<T> values(random.size());
          std::ranges::transform(random, values.begin(), [](float x) { return 2 * x - 1; });
          q.copy(seed == 1 ? a : b, std::move(values));
        }
        q.fill(ours, NAN);
        q.wait();
        contest.run(
            [&] {
              for (int i = 0; i < repeats; ++i) heddle::matmul(q, a, b, ours);
              q.wait();
            },
            [&] {
              for (int i = 0; i < repeats; ++i) peer(q, n, a.data(), b.data(), theirs.data());
              q.wait();
            },
            [&] { q.get_device().info().backend == "cpu" ? let_threads_sleep() : void(); });
        const float tolerance = 1e-4F * std::sqrt(static_cast<float>(n));  // a typical sum is a third of that root
        contest.require(std::ranges::equal(q.download(ours), q.download(theirs),
                                           [=](float x, float y) { return std::fabs(x - y) < tolerance; }));
      },
      11);
}

}  // namespace

void bench::add_benchmarks() {
  for ([[maybe_unused]] const heddle::device& device : heddle::devices()) {
#ifdef BENCH_CUDA_PEER
    if (device.info().id == "cuda:0") {
      for (const int n : {1024, 4096}) {
        add_product<heddle::half>("half", heddle::queue{device}, n, 10, with_cublas);
        add_product<float>("float", heddle::queue{device}, n, 10, with_cublas);
      }
    }
#endif
#ifdef BENCH_OPENBLAS_PEER
    if (device.info().id == "cpu") {
      const std::string name = "float : OpenBLAS for " + set_up_openblas(device.info().compute_units);
      for (const auto& [n, repeats] : {std::pair{256, 200}, {1000, 8}, {2048, 1}}) {
        add_product<float>(name, heddle::queue{device}, n, repeats, with_openblas);
      }
    }
#endif
  }
}
