// heddle::matmul against the device's BLAS: cuBLAS on an NVIDIA GPU, and OpenBLAS on a CPU.
#include <algorithm>
#include <cmath>
#include <heddle/matrix.hpp>

#include "harness.hpp"
#include "matmul_peers.hpp"

namespace {

/// A timed call queues `repeats` products, so that on a GPU its launch and its wait count for little.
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
            });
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
      benchmark::AddCustomContext("openblas", set_up_openblas(device.info().compute_units));
      for (const int n : {256, 1000, 2048}) add_product<float>("float", heddle::queue{device}, n, 1, with_openblas);
    }
#endif
  }
}
