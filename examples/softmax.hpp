// A softmax over each row of a matrix of floats or halves, with a group for each row.
#pragma once

#include <heddle/heddle.hpp>
#include <heddle/math.hpp>

struct softmax_rows {
  /// `row` is local memory for one row, so that memory is read once and each exponential is taken once.
  template <class T>
  HEDDLE_FN void operator()(auto group, heddle::view<const T, 2> in, heddle::view<T, 2> out,
                            heddle::view<float> row) const {
    const std::size_t r = group.get_group_linear_id();
    const auto for_each_column = [&](auto f) {
      group.parallel_for_work_item(heddle::no_barrier, row.size(), [&](auto item) { f(item, item.get_local_id(0)); });
    };

    auto largest = heddle::private_memory<float>(group, -INFINITY);
    for_each_column([&](auto item, std::size_t c) {
      row[c] = in(r, c);
      largest(item) = heddle::maximum<float>{}(largest(item), row[c]);
    });
    const float top = heddle::reduce_over_group(group, largest, heddle::maximum<>{});

    auto sum = heddle::private_memory<float>(group, 0.f);
    for_each_column([&](auto item, std::size_t c) {
      row[c] = heddle::math::exp(row[c] - top);  // std::exp would keep this loop scalar on a CPU
      sum(item) += row[c];
    });
    const float scale = 1 / heddle::reduce_over_group(group, sum, heddle::plus<>{});

    for_each_column([&](auto, std::size_t c) { out(r, c) = row[c] * scale; });
  }
};

template <class T>
void softmax(const heddle::queue& q, const heddle::buffer<T, 2>& in, heddle::buffer<T, 2>& out) {
  q.parallel_for_work_group(heddle::grid{in.extent(0), heddle::fixed<128>}, softmax_rows{}, in, out,
                            heddle::local_memory<float>(in.extent(1)));
}
