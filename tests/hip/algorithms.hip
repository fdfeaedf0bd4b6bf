// One call of each algorithm that rocPRIM serves, for read_algorithms.py. They are compiled and never run.
#include <heddle/algorithm.hpp>

using heddle::view;

void reduce(const heddle::queue& q, view<const char> in, view<float> out, float scale) {
  heddle::transform_reduce(q, in, out, 0, heddle::plus<>{}, HEDDLE_LAMBDA((char x) { return x * scale; }));
}

void reduce_by_key(const heddle::queue& q, view<int> keys, view<short> values, view<std::size_t> count) {
  heddle::reduce_by_key(q, keys, values, keys, values, count, heddle::maximum<>{});
}

void radix_sort(const heddle::queue& q, view<float> keys) { heddle::sort(q, keys, heddle::greater<>{}); }

void merge_sort(const heddle::queue& q, view<int> keys, view<int> values, const float* ranks) {
  heddle::sort_by_key(q, keys, values, HEDDLE_LAMBDA((int a, int b) { return ranks[a] < ranks[b]; }));
}

struct last_nonzero {
  HEDDLE_FN double operator()(double a, double b) const { return b != 0 ? b : a; }
};

/// rocPRIM reorders operands, so it must not get this one.
void reduce_in_order(const heddle::queue& q, view<const double> in, view<double> out) {
  heddle::reduce(q, in, out, 0, last_nonzero{});
}
