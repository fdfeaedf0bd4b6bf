// heddle::math against <cmath>, in the same flat kernel on the CPU.
#include <algorithm>
#include <cmath>
#include <heddle/heddle.hpp>
#include <heddle/math.hpp>

#include "harness.hpp"

namespace bench {
namespace {

template <class Function>
struct apply {
  template <class T>
  HEDDLE_FN void operator()(std::size_t i, heddle::view<T> in, heddle::view<T> out) const {
    out[i] = Function{}(in[i]);
  }
};

template <class T, class Ours, class Theirs>
void add_row(const std::string& name) {
  add(
      "cpu/" + name + " : <cmath>",
      [](contest& c) {
        const heddle::queue q{heddle::device::find("cpu")};
        std::vector<T> arguments(1 << 16);
        std::ranges::transform(random_floats(arguments.size()), arguments.begin(), [](float x) { return 0.1 + 4 * x; });
        auto in = q.upload(arguments);
        heddle::buffer<T> ours{q, in.size()}, theirs{q, in.size()};
        c.run([&] { q.parallel_for(in.size(), apply<Ours>{}, in, ours), q.wait(); },
              [&] { q.parallel_for(in.size(), apply<Theirs>{}, in, theirs), q.wait(); });
        const auto near = [](T x, T y) {
          return std::abs(x - y) <= 8 * std::numeric_limits<T>::epsilon() * std::abs(y);
        };
        c.require(std::ranges::equal(q.download(ours), q.download(theirs), near));
      },
      101);
}

template <class Ours, class Theirs>
void add_function(const std::string& name) {
  add_row<float, Ours, Theirs>(name + " of floats");
  add_row<double, Ours, Theirs>(name + " of doubles");
}

#define BENCH_FUNCTION(name, ...)                                                       \
  struct our_##name {                                                                   \
    HEDDLE_FN auto operator()(auto x) const { return heddle::math::name(__VA_ARGS__); } \
  };                                                                                    \
  struct their_##name {                                                                 \
    HEDDLE_FN auto operator()(auto x) const { return std::name(__VA_ARGS__); }          \
  };
BENCH_FUNCTION(exp, x)
BENCH_FUNCTION(log, x)
BENCH_FUNCTION(pow, x, x)
BENCH_FUNCTION(sin, x)
BENCH_FUNCTION(atan2, x, 2 - x)
BENCH_FUNCTION(tanh, x)
BENCH_FUNCTION(erf, x)

}  // namespace

void add_benchmarks() {
  add_function<our_exp, their_exp>("exp");
  add_function<our_log, their_log>("log");
  add_function<our_pow, their_pow>("pow");
  add_function<our_sin, their_sin>("sin");
  add_function<our_atan2, their_atan2>("atan2");
  add_function<our_tanh, their_tanh>("tanh");
  add_function<our_erf, their_erf>("erf");
}

}  // namespace bench
