#include <heddle/heddle.hpp>
#include <heddle/layouts.hpp>
#include <numeric>

#include "support/device_test.hpp"

namespace layout_tests {

using heddle::column_major_view, heddle::strided_view;

struct read_out {
  template <int N>
  HEDDLE_FN void operator()(heddle::id<N> at, auto from, heddle::view<int, N> to) const {
    to[at] = from[at];
  }
};

/// The elements in row-major order, as a kernel reads them.
template <class View>
std::vector<int> elements_of(heddle::queue& q, View from) {
  heddle::buffer<int, View::dimensions> to{q, from.extents()};
  q.parallel_for(from.extents(), read_out{}, from, to);
  return q.download(to);
}

heddle::buffer<int> counting(heddle::queue& q) {
  std::vector<int> numbers(24);
  std::iota(numbers.begin(), numbers.end(), 0);
  return q.upload(numbers);
}

DEVICE_TEST(layouts, a_column_major_view_runs_down_its_columns) {
  auto memory = counting(q);
  const column_major_view matrix{memory.data(), {2, 3}, {4, 3}};
  EXPECT_EQ(elements_of(q, matrix), (std::vector{0, 4, 8, 1, 5, 9}));
  EXPECT_EQ(elements_of(q, matrix.subview({1, 1}, {1, 2})), (std::vector{5, 9}));
  EXPECT_EQ(q.download(matrix.column(2)), (std::vector{8, 9}));
  EXPECT_EQ(q.download(column_major_view<const int>{matrix}.transposed()), (std::vector{0, 1, 4, 5, 8, 9}));
  EXPECT_EQ(elements_of(q, strided_view{matrix}), elements_of(q, matrix));

  const column_major_view cube{memory.data(), {2, 3, 4}};
  EXPECT_EQ(&cube(1, 2, 3), memory.data() + 23);
  EXPECT_EQ(cube.stride(2), 6u);
}

DEVICE_TEST(layouts, a_strided_view_reverses_skips_and_repeats) {
  auto memory = counting(q);
  const strided_view<int, 2> backwards{memory.data() + 20, {2, 3}, {-10, 1}};
  EXPECT_EQ(elements_of(q, backwards), (std::vector{20, 21, 22, 10, 11, 12}));
  EXPECT_EQ(elements_of(q, backwards.transposed().subview({1, 0}, {2, 2})), (std::vector{21, 11, 22, 12}));
  EXPECT_EQ(elements_of(q, backwards.column(2)), (std::vector{22, 12}));
  EXPECT_EQ(elements_of(q, strided_view<int, 2>{memory.data(), {2, 2}, {0, 7}}), (std::vector{0, 7, 0, 7}));
  EXPECT_TRUE(test::throws(heddle::errc::out_of_range, {"subview"}, [&] { backwards.row(2); }));
}

}  // namespace layout_tests
