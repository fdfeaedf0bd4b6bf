// A softmax against DPC++ and CUDA, fused reductions against OpenMP and CUB, and an append_buffer against compactions
// that are written by hand.
#include <dlfcn.h>

#include <heddle/algorithm.hpp>

#include "../../examples/softmax.hpp"
#include "harness.hpp"
#include "peers.hpp"

namespace bench {
namespace {

using heddle::buffer, heddle::plus, heddle::queue, heddle::view;
using floats_in = view<const float>;

struct dot {
  HEDDLE_FN float operator()(float a, float b) const { return a * b; }
};

struct update {
  HEDDLE_FN float operator()(std::size_t i, floats_in a, floats_in b, view<float> c) const {
    c[i] = a[i] - b[i] / 2;
    return c[i] * c[i];
  }
};

struct jacobi {
  HEDDLE_FN float operator()(heddle::id<2> inside, view<const float, 2> a, view<float, 2> c) const {
    const auto [i, j] = inside + 1;
    const float mean = (a(i - 1, j) + a(i + 1, j) + a(i, j - 1) + a(i, j + 1)) / 4, change = std::abs(mean - a(i, j));
    c(i, j) = mean;
    return change;
  }
};

std::string label(const queue& q, const std::string& name) { return q.get_device().info().backend + "/" + name; }

void add_reductions(const queue& q, const fused_peer& peer, int log_n) {
  const auto add_one = [&](const std::string& name, auto theirs, auto ours) {
    const auto body = [=, n = std::size_t{1} << log_n](contest& race) {
      const auto a = q.upload(random_floats(n, 1)), b = q.upload(random_floats(n, 2));
      buffer<float> c{q, n}, out{q, 2};
      q.wait();
      race.run([&] { ours(a.view(), b.view(), c.view(), out.view()), q.wait(); },
               [&] { theirs(a.data(), b.data(), c.data(), n, out.data() + 1); });
      race.require(close(q.download(out.subview(0, 1)), q.download(out.subview(1, 1)), 5e-3F));
    };
    add(label(q, "2^" + std::to_string(log_n) + "/" + name), body, log_n < 22 ? 301 : 21);
  };
  add_one("dot", peer.dot, [=](auto a, auto b, auto, auto out) { transform_reduce(q, a, b, out, 0, plus<>{}, dot{}); });
  add_one("update", peer.update,
          [=](auto a, auto b, auto c, auto out) { q.parallel_reduce(a.size(), out, 0, plus<>{}, update{}, a, b, c); });
  add_one("jacobi", peer.jacobi, [=](auto a, auto, auto c, auto out) {
    const heddle::range whole{a.size() / jacobi_columns, jacobi_columns};
    q.parallel_reduce(whole - 2, out, 0, heddle::maximum<>{}, jacobi{}, view<const float, 2>{a.data(), whole},
                      view<float, 2>{c.data(), whole});
  });
}

/// examples/compaction.cpp's kernel, in the form that is fast on a CPU too.
struct compact_by_hand {
  HEDDLE_FN void operator()(auto group, floats_in in, float least, view<float> out, view<unsigned> count) const {
    auto x = heddle::private_memory<float>(group);
    auto keep = heddle::private_memory<unsigned>(group);
    group.parallel_for_work_item(heddle::no_barrier, [&](auto item) {
      x(item) = in[item.get_global_id()];
      keep(item) = x(item) > least;
    });
    group.parallel_for_sub_group(heddle::no_barrier, [&](auto lanes) {
      const auto keepers = heddle::group_ballot(lanes, keep);
      if (!keepers.any()) return;
      const unsigned first = lanes.single([&] { return heddle::atomic_ref{count[0]}.fetch_add(keepers.count()); });
      lanes.parallel_for_work_item(heddle::no_barrier, keepers,
                                   [&](auto item) { out[first + item.get_local_id(0)] = x(item); });
    });
  }
};

struct compact_by_pushing {
  HEDDLE_FN void operator()(std::size_t i, floats_in in, float least, heddle::append_view<float> out) const {
    out.push_back_if(in[i] > least, in[i]);
  }
};

void add_append(const queue& q, std::size_t n, int percent) {
  add(label(q, "append " + std::to_string(percent) + "%"), [=](contest& race) {
    const auto in = q.upload(random_floats(n));
    const float least = 1 - percent / 100.F;
    heddle::append_buffer<float> ours{q, n};
    buffer<float> theirs{q, n};
    buffer<unsigned> count{q, 1};
    const heddle::grid groups{n / 256, heddle::fixed<256>};
    race.run([&] { q.parallel_for(n, compact_by_pushing{}, in, least, ours), q.wait(); },
             [&] { q.parallel_for_work_group(groups, compact_by_hand{}, in, least, theirs, count), q.wait(); },
             [&] { q.fill(count, 0), ours.clear(q), q.wait(); });
    q.parallel_for(n, compact_by_pushing{}, in, least, ours);
    const auto by_hand = theirs.subview(0, q.download(count)[0]);
    heddle::sort(q, ours);
    heddle::sort(q, by_hand);
    race.require(q.download(ours) == q.download(by_hand));
  });
}

[[maybe_unused]] void add_softmax(const queue& q, const std::string& name, decltype(dpcpp_softmax_by_items)* peer) {
  add(
      label(q, "softmax/" + name),
      [=](contest& race) {
        constexpr std::size_t rows = 4096;
        buffer<float, 2> in{q, {rows, softmax_columns}}, ours{q, in.extents()}, theirs{q, in.extents()};
        q.copy(in, random_floats(in.size()));
        // Each side's idle threads spin for a while, which the other must not pay for.
        race.race({{"dpcpp", [&] { peer(in.data(), theirs.data(), rows); }},
                   {"heddle", [&] { softmax(q, in, ours), q.wait(); }}},
                  {[&] { softmax(q, in, ours), peer(in.data(), theirs.data(), rows), q.wait(); },
                   {},
                   [&] { return close(q.download(ours), q.download(theirs)); }});
      },
      7);
}

#ifdef BENCH_CUDA_PEER
using eight_halves = heddle::vec<heddle::half, 8>;

/// As the CUDA kernel, each item keeps eight halves in its registers.
struct softmax_in_registers {
  HEDDLE_FN void operator()(auto item, view<const eight_halves> in, view<eight_halves> out) const {
    auto x = eight_halves{in[item.get_global_id()]}.template convert<float>();
    float top = -INFINITY, sum = 0;
    for (int k = 0; k < 8; ++k) top = std::fmax(top, x[k]);
    top = heddle::reduce_over_group(item.get_group(), top, heddle::maximum<>{});
    for (int k = 0; k < 8; ++k) sum += x[k] = heddle::math::exp(x[k] - top);
    x *= 1 / heddle::reduce_over_group(item.get_group(), sum, plus<>{});
    out[item.get_global_id()] = x.template convert<heddle::half>();
  }
};

void add_softmax_of_halves(const queue& q) {
  add(label(q, "softmax of halves"), [=](contest& race) {
    constexpr std::size_t rows = 65536, n = rows * softmax_columns;
    const std::vector<float> numbers = random_floats(n);
    const auto in = q.upload(std::vector<heddle::half>(numbers.begin(), numbers.end()));
    buffer<heddle::half> ours{q, n}, theirs{q, n};
    const view packed_in{reinterpret_cast<const eight_halves*>(in.data()), n / 8};
    const view packed_out{reinterpret_cast<eight_halves*>(ours.data()), n / 8};
    const heddle::grid groups{rows, heddle::fixed<softmax_columns / 8>};
    q.wait();
    race.run([&] { q.parallel_for(groups, softmax_in_registers{}, packed_in, packed_out), q.wait(); },
             [&] { cuda_softmax_of_halves(in.data(), theirs.data(), rows); });
    const auto a = q.download(ours), b = q.download(theirs);
    race.require(close(std::vector<float>(a.begin(), a.end()), std::vector<float>(b.begin(), b.end()), 1e-3F));
  });
}
#endif

}  // namespace

void add_benchmarks() {
  const queue cpu{heddle::device::find("cpu")};
  for (const int log_n : {18, 24}) add_reductions(cpu, openmp_fused, log_n);
  for (const int percent : {2, 50}) add_append(cpu, 1 << 22, percent);
#ifdef BENCH_DPCPP_LIBRARY
  if (void* const library = dlopen(BENCH_DPCPP_LIBRARY, RTLD_NOW)) {
    for (const std::string name : {"by_groups", "by_items"}) {
      add_softmax(
          cpu, name,
          reinterpret_cast<decltype(&dpcpp_softmax_by_items)>(dlsym(library, ("dpcpp_softmax_" + name).c_str())));
    }
  } else {
    std::fprintf(stderr, "DPC++ is absent: %s\n", dlerror());
  }
#endif
#ifdef BENCH_CUDA_PEER
  if (const queue gpu{heddle::devices().front()}; gpu.get_device().info().backend == "cuda") {
    for (const int log_n : {18, 26}) add_reductions(gpu, cub_fused, log_n);
    for (const int percent : {2, 50}) add_append(gpu, 1 << 26, percent);
    add_softmax_of_halves(gpu);
  }
#endif
}

}  // namespace bench
