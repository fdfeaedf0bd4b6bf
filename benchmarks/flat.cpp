// Plain flat kernels on a GPU: against the device's own copy of as many bytes, and, where several items a thread cannot
// help, against the same kernel with one.
#include <heddle/heddle.hpp>
#include <tuple>

#include "harness.hpp"

namespace bench {
namespace {

using heddle::buffer, heddle::id, heddle::queue, heddle::range, heddle::view;

constexpr std::size_t bytes = std::size_t{512} << 20;

struct scale {
  HEDDLE_FN void operator()(auto i, auto in, auto out) const { out[i] = in[i] * 3 + 1; }
};

struct seven_points {
  HEDDLE_FN void operator()(id<3> at, view<float, 3> in, view<float, 3> out) const {
    const auto [k, j, i] = at + 1;
    out[at] = 0.4F * in(k, j, i) + 0.1F * (in(k, j, i - 1) + in(k, j, i + 1) + in(k, j - 1, i) + in(k, j + 1, i) +
                                           in(k - 1, j, i) + in(k + 1, j, i));
  }
};

struct heavy {
  HEDDLE_FN void operator()(std::size_t i, view<float> in, view<float> out) const {
    float x = in[i];
    for (int turn = 0; turn < 100; ++turn) x = std::sin(x) + std::exp(-x * x);
    out[i] = x;
  }
};

/// Its stores cannot be joined into wider ones.
struct keep_bright {
  HEDDLE_FN void operator()(std::size_t i, view<std::uint8_t> in, view<std::uint8_t> out) const {
    if (in[i] > 30) out[i] = in[i];
  }
};

struct make_input {
  template <class T>
  HEDDLE_FN void operator()(std::size_t i, view<T> x) const {
    x[i] = static_cast<T>(i * 0x9E3779B97F4A7C15 >> 56);
  }
};

template <class Kernel>
struct one_item_a_thread {
  HEDDLE_FN void operator()(auto item, auto in, auto out) const {
    if (out.contains(item.get_global_id())) Kernel{}(item.get_global_id(), in, out);
  }
};

enum class against { copy, one_item };

/// The input has a border of `halo` elements.
template <class T, class Kernel, int N>
void add_row(const heddle::device& device, const std::string& name, against peer, range<N> extents, int halo = 0) {
  const auto body = [=](contest& c) {
    const queue q{device};
    buffer<T, N> in{q, extents + 2 * halo}, ours{q, extents}, theirs{q, extents};
    q.parallel_for(in.size(), make_input{}, view{in.data(), in.size()});
    const auto by_items = [&] {
      constexpr auto row =
          std::get<N - 1>(std::tuple{heddle::fixed<256>, heddle::fixed<1, 256>, heddle::fixed<1, 1, 256>});
      q.parallel_for(heddle::cover(extents, row), one_item_a_thread<Kernel>{}, in, theirs);
    };
    const auto copy = [&] { q.copy(view{theirs.data(), theirs.size()}, view{in.data(), theirs.size()}); };
    q.fill(ours, 0);
    c.run([&] { q.parallel_for(extents, Kernel{}, in, ours), q.wait(); },
          [&] { peer == against::copy ? copy() : by_items(), q.wait(); });
    q.fill(theirs, 0);
    by_items();
    if constexpr (std::same_as<T, float>) c.require(close(q.download(ours), q.download(theirs)));
    else c.require(q.download(ours) == q.download(theirs));
  };
  add(device.info().id + "/" + name + (peer == against::copy ? " : copy" : " : one item a thread"), body,
      extents.size() < 1 << 20 ? 2001 : 21);
}

}  // namespace

void add_benchmarks() {
  using enum against;
  for (const heddle::device& d : heddle::devices()) {
    if (d.info().backend == "cpu") continue;
    add_row<float, scale>(d, "floats", copy, range{bytes / 4});
    add_row<float, scale>(d, "floats in 2-D", copy, range{8192, bytes / 4 / 8192});
    add_row<std::uint16_t, scale>(d, "16-bit integers", copy, range{bytes / 2});
    add_row<std::uint8_t, scale>(d, "bytes", copy, range{bytes});
    add_row<std::uint8_t, scale>(d, "bytes in 2-D", copy, range{16384, bytes / 16384});
    add_row<float, seven_points>(d, "stencil", copy, range{512, 512, 512}, 1);
    add_row<std::uint8_t, keep_bright>(d, "conditional bytes", one_item, range{bytes});
    add_row<float, heavy>(d, "heavy kernel", one_item, range{1 << 23});
    add_row<float, scale>(d, "short range", one_item, range{1 << 16});
  }
}

}  // namespace bench
