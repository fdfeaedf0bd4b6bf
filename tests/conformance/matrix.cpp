// Matrix tiles and matmul against a triple loop. The elements are small integers, so every sum is exact in any order.
#include <cstdlib>
#include <heddle/matrix.hpp>
#include <numeric>
#include <random>

#include "support/device_test.hpp"

namespace matrix_tests {

using heddle::bfloat16, heddle::half, heddle::id, heddle::joint_matrix, heddle::layout, heddle::range, heddle::use;
template <class T>
using grid_view = heddle::view<T, 2>;

/// A matrix on the device, inside a border that nothing may use or change.
template <class T>
struct operand {
  static constexpr int border_value = 77;

  operand(const heddle::queue& q, range<2> size, std::size_t margin, unsigned seed, bool is_transposed = false)
      : transposed{is_transposed},
        stored{transposed ? range<2>{size[1], size[0]} : size},
        origin{1, margin},
        whole{stored[0] + 2, heddle::ceil_div(stored[1] + margin + 1, 16) * 16 + margin},
        values(whole.size(), T(border_value)),
        device{q, whole} {
    std::minstd_rand random{seed};
    for (std::size_t i = 0; i < size.size(); ++i) {
      const auto bits = static_cast<int>(random() >> 8);
      (*this)(i / size[1], i % size[1]) = T(sizeof(T) == 1 ? bits : bits % 9 - 4);
    }
    q.copy(device, values);
    q.wait();
  }

  T& operator()(std::size_t i, std::size_t j) {
    return values[(origin[0] + (transposed ? j : i)) * whole[1] + origin[1] + (transposed ? i : j)];
  }
  grid_view<T> view() { return device.view().subview(origin, stored); }

  bool transposed;
  range<2> stored;
  id<2> origin;
  range<2> whole;
  std::vector<T> values;
  heddle::buffer<T, 2> device;
};

/// What the kernels fuse into the product. It tells each position from its neighbours and from its mirror image.
HEDDLE_FN inline int bias(std::size_t row, std::size_t column) { return static_cast<int>((2 * row + 5 * column) % 13); }

/// Expects `a * b + c + bias` in `c`.
template <class A, class B, class C>
void expect_product(const heddle::queue& q, operand<A>& a, operand<B>& b, operand<C>& c, range<3> size) {
  const std::size_t terms = size[2];
  std::vector<int> left(size[0] * terms), right(size[1] * terms);
  for (std::size_t i = 0; i < left.size(); ++i) left[i] = static_cast<int>(+a(i / terms, i % terms));
  for (std::size_t i = 0; i < right.size(); ++i) right[i] = static_cast<int>(+b(i % terms, i / terms));
  for (std::size_t i = 0; i < size[0]; ++i) {
    for (std::size_t j = 0; j < size[1]; ++j) {
      const int* const row = left.data() + i * terms;
      const int start = static_cast<int>(c(i, j)) + bias(i, j);
      c(i, j) = static_cast<C>(std::inner_product(row, row + terms, right.data() + j * terms, start));
    }
  }
  const std::vector<C> found = q.download(c.device);
  const auto wrong = static_cast<std::size_t>(std::ranges::mismatch(found, c.values).in1 - found.begin());
  EXPECT_EQ(wrong, found.size()) << size[0] << "x" << size[1] << "x" << size[2] << " with a margin of " << c.origin[1]
                                 << " is wrong in row " << wrong / c.whole[1] << ", column " << wrong % c.whole[1];
}

/// The first sub-group of each group computes one tile. It takes pointers where it can, and views at the edges.
template <class A, layout LayoutA, class B, layout LayoutB, class Sum, std::size_t M = 16, std::size_t N = 16,
          std::size_t K = 16>
struct tile_product {
  using a_type = A;
  using b_type = B;
  using sum_type = Sum;
  static constexpr layout a_layout = LayoutA, b_layout = LayoutB;
  static constexpr std::size_t rows = M, columns = N;

  template <class Item>
  HEDDLE_FN void operator()(Item self, grid_view<const A> a, grid_view<const B> b, grid_view<Sum> c, layout c_layout,
                            grid_view<A> local_a, grid_view<B> local_b) const {
    if constexpr (heddle::concepts::item<Item>) {
      const auto group = self.get_group();
      if (!local_a.empty()) a = stage(group, a, local_a), b = stage(group, b, local_b);
      const auto sg = self.get_sub_group();
      if (sg.get_group_linear_id() == 0) multiply(sg, group.get_group_id(), a, b, c, c_layout);
    } else {
      self.parallel_for_sub_group([&](auto sg) {
        if (sg.get_group_linear_id() == 0) multiply(sg, self.get_group_id(), a, b, c, c_layout);
      });
    }
  }

  template <class Group, class T>
  HEDDLE_FN static grid_view<const T> stage(Group group, grid_view<const T> from, grid_view<T> to) {
    group.async_work_group_copy(to.data(), from.data(), to.size()).wait();
    return to.subview({0, 0}, from.extents());
  }

  HEDDLE_FN static id<2> in(layout order, std::size_t row, std::size_t column) {
    return order == layout::col_major ? id<2>{column, row} : id<2>{row, column};
  }

  template <class Group>
  HEDDLE_FN static void multiply(Group sg, id<2> tile, grid_view<const A> a, grid_view<const B> b, grid_view<Sum> c,
                                 layout c_layout) {
    const std::size_t row = tile[0] * M, column = tile[1] * N;
    joint_matrix<Group, A, use::a, M, K, LayoutA> left;
    joint_matrix<Group, B, use::b, K, N, LayoutB> right;
    joint_matrix<Group, Sum, use::accumulator, M, N> old, sums;
    const id<2> origin = in(c_layout, row, column);
    const bool is_inside = c.contains(in(c_layout, row + M - 1, column + N - 1));
    if (is_inside) joint_matrix_load(sg, old, &c[origin], c.stride(0), c_layout);
    else joint_matrix_load(sg, old, c, origin, c_layout);

    joint_matrix_fill(sg, left, 2);  // adds 2 * K * (column % 2) to each sum, which is taken off below
    joint_matrix_apply(sg, right, [](B& x, std::size_t, std::size_t j) { x = static_cast<B>(x + j % 2); });
    joint_matrix_mad(sg, sums, left, right, old);
    for (std::size_t k = 0; a.contains(in(LayoutA, row, k)); k += K) {
      if (is_inside && a.contains(in(LayoutA, row, k + K - 1))) {
        joint_matrix_load(sg, left, &a[in(LayoutA, row, k)], a.stride(0));
        joint_matrix_load(sg, right, &b[in(LayoutB, k, column)], b.stride(0));
      } else {
        joint_matrix_load(sg, left, a, in(LayoutA, row, k));
        joint_matrix_load(sg, right, b, in(LayoutB, k, column));
      }
      joint_matrix_mad(sg, sums, left, right, sums);
    }
    joint_matrix_apply(sg, sums, [](Sum& x) { x += 1; });
    joint_matrix_apply(sg, sums, [&](Sum& x, std::size_t i, std::size_t j) {
      x += static_cast<Sum>(bias(row + i, column + j) - 1 - static_cast<int>(2 * K * (j % 2)));
    });
    if (is_inside) joint_matrix_store(sg, sums, &c[origin], c.stride(0), c_layout);
    else joint_matrix_store(sg, sums, c, origin, c_layout);
  }
};

enum class form { item, group };

template <form Form, class Kernel>
void try_tiles(const heddle::queue& q) {
  using left = typename Kernel::a_type;
  using right = typename Kernel::b_type;
  const range<3> size{35, 21, 41};
  for (unsigned trial = 0; trial < (Form == form::item ? 6 : 3); ++trial) {
    const std::size_t margin = trial % 3 == 1 ? 1 : 0;  // which misaligns the rows
    const layout c_layout = trial % 3 == 2 ? layout::col_major : layout::row_major;
    operand<left> a{q, {size[0], size[2]}, margin, 1, Kernel::a_layout == layout::col_major};
    operand<right> b{q, {size[2], size[1]}, margin, 2, Kernel::b_layout == layout::col_major};
    operand<typename Kernel::sum_type> c{q, {size[0], size[1]}, margin, 3, c_layout == layout::col_major};
    const std::size_t staged = trial / 3;
    const auto local_a = heddle::local_memory<left>({staged * a.stored[0], a.whole[1]});
    const auto local_b = heddle::local_memory<right>({staged * b.stored[0], b.whole[1]});
    const heddle::grid tiles{{heddle::ceil_div(size[0], Kernel::rows), heddle::ceil_div(size[1], Kernel::columns)},
                             heddle::fixed<1, 64>};
    const grid_view<const left> from_a = a.view();
    const grid_view<const right> from_b = b.view();
    if constexpr (Form == form::item) {
      q.parallel_for(tiles, Kernel{}, from_a, from_b, c.view(), c_layout, local_a, local_b);
    } else {
      q.parallel_for_work_group(tiles, Kernel{}, from_a, from_b, c.view(), c_layout, local_a, local_b);
    }
    expect_product(q, a, b, c, size);
  }
}

constexpr layout by_rows = layout::row_major, by_columns = layout::col_major;

/// A SYCL driver takes up to a minute to compile each of these kernels, and has the same plain code for every type.
bool is_too_slow(const heddle::queue& q) {
  return q.get_device().info().backend == "sycl" && std::getenv("HEDDLE_TEST_HUGE") == nullptr;
}

DEVICE_TEST(matrix, tiles_in_the_item_form) {
  if (is_too_slow(q)) GTEST_SKIP() << "set HEDDLE_TEST_HUGE";
  try_tiles<form::item, tile_product<half, by_rows, half, by_rows, float>>(q);
  try_tiles<form::item, tile_product<std::int8_t, by_columns, std::uint8_t, by_columns, std::int32_t>>(q);
}

DEVICE_TEST(matrix, tiles_in_the_group_form) {
  if (is_too_slow(q)) GTEST_SKIP() << "set HEDDLE_TEST_HUGE";
  try_tiles<form::group, tile_product<bfloat16, by_columns, bfloat16, by_columns, float>>(q);
  try_tiles<form::group, tile_product<double, by_rows, double, by_rows, double>>(q);
}

DEVICE_TEST(matrix, tiles_of_an_odd_shape_with_sums_in_halves) {
  try_tiles<form::group, tile_product<float, by_rows, float, by_rows, half, 5, 20, 3>>(q);
}

struct fill_a_tile {
  HEDDLE_FN void operator()(auto item) const {
    const auto sg = item.get_sub_group();
    joint_matrix<decltype(sg), float, use::accumulator, 1, 1> tile;
    joint_matrix_fill(sg, tile, 1);
  }
};

TEST(matrix, a_cpu_refuses_a_partial_sub_group) {
  const heddle::queue q{heddle::device::find("cpu")};
  EXPECT_TRUE(test::throws(heddle::errc::invalid_argument, {"joint_matrix_fill needs a whole sub-group", "20 of"}, [&] {
    q.parallel_for(heddle::grid{1, heddle::fixed<20>}, fill_a_tile{});
    q.wait();
  }));
}

struct add_to {
  HEDDLE_FN float operator()(float sum, id<2> at) const { return sum + c[at] + static_cast<float>(bias(at[0], at[1])); }

  grid_view<float> c;
};

/// Checks `multiply(a, b, c, finish)`, with rows that are aligned and with rows that are not.
template <class T, class Multiply>
void try_size(const heddle::queue& q, range<3> size, const Multiply& multiply) {
  for (const std::size_t margin : {0, 1}) {
    operand<T> a{q, {size[0], size[2]}, margin, 1}, b{q, {size[2], size[1]}, margin, 2};
    operand<float> c{q, {size[0], size[1]}, margin, 3};
    multiply(a.view(), b.view(), c.view(), add_to{c.view()});
    expect_product(q, a, b, c, size);
  }
}

/// Only large products take the large tiles, so this also launches each tiling that fits the device by itself.
template <class T>
void try_matmul(const heddle::queue& q) {
  namespace matrix = heddle::detail::matrix;
  using backends = heddle::detail::compiled_backends;
  for (const range<3> size : {range<3>{1, 1, 1}, range<3>{3, 5, 0}, range<3>{0, 4, 4}, range<3>{67, 9, 19}}) {
    try_size<T>(q, size, [&](auto... args) { heddle::matmul(q, args...); });
  }
  backends::visit(q.get_device().info().backend, [&]<class Launcher>(Launcher) {
    const auto try_one = [&]<class Tiling>(Tiling tiling) {
      if (matrix::local_bytes<T, T>(tiling) > q.get_device().info().max_local_memory) return;
      const range<3> size{Tiling::rows + 3, Tiling::columns + 8, Tiling::stages * Tiling::terms + 8};
      try_size<T>(q, size, [&](grid_view<const T> a, grid_view<const T> b, auto... rest) {
        matrix::launch_tiling<matrix::only_on<backends, Launcher>>(tiling, q, a, b, rest...);
      });
    };
    [&]<class... Tilings>(matrix::tilings<Tilings...>) {
      (try_one(Tilings{}), ...);
    }(matrix::tilings_for(std::type_identity<Launcher>{}, T{}));
  });
}

DEVICE_TEST(matmul, of_halves) { try_matmul<half>(q); }
DEVICE_TEST(matmul, of_floats) { try_matmul<float>(q); }

DEVICE_TEST(matmul, of_doubles) {
  if (is_too_slow(q)) GTEST_SKIP() << "set HEDDLE_TEST_HUGE";
  try_size<double>(q, {67, 70, 51}, [&](auto... args) { heddle::matmul(q, args...); });
}

struct dequantise {
  HEDDLE_FN float operator()(std::int32_t sum, id<2>) const { return static_cast<float>(sum) / 4; }
};

DEVICE_TEST(matmul, of_bytes_keeps_the_fractions_that_finish_gives) {
  if (is_too_slow(q)) GTEST_SKIP() << "set HEDDLE_TEST_HUGE";
  const range<3> size{67, 21, 70};
  operand<std::int8_t> a{q, {size[0], size[2]}, 0, 1};
  operand<std::uint8_t> b{q, {size[2], size[1]}, 1, 2};
  operand<float> c{q, {size[0], size[1]}, 1, 3};
  heddle::matmul(q, a.view(), b.view(), c.view(), dequantise{});
  for (std::size_t i = 0; i < size[0]; ++i) {
    for (std::size_t j = 0; j < size[1]; ++j) {
      int sum = 0;
      for (std::size_t k = 0; k < size[2]; ++k) sum += a(i, k) * b(k, j);
      c(i, j) = static_cast<float>(sum) / 4;
    }
  }
  EXPECT_EQ(q.download(c.device), c.values);
}

DEVICE_TEST(matmul, refuses_wrong_shapes_and_overlap_but_takes_neighbouring_blocks) {
  heddle::buffer<float, 2> whole{q, {8, 8}};
  q.fill(whole, 1.F);
  const auto block = [&](id<2> origin, range<2> size) { return whole.view().subview(origin, size); };
  const auto multiply = [&](grid_view<float> a, grid_view<float> b, grid_view<float> c) {
    return [=, &q] { heddle::matmul(q, a, b, c, add_to{c}); };
  };
  const grid_view<float> a = block({3, 0}, {5, 3}), b = block({0, 3}, {3, 5}), c = block({3, 3}, {5, 5});
  constexpr heddle::errc invalid = heddle::errc::invalid_argument;
  EXPECT_TRUE(test::throws(invalid, {"matmul", "a is 5x3 and b is 5x3"}, multiply(a, a, c)));
  EXPECT_TRUE(test::throws(invalid, {"c is 5x4", "5x5"}, multiply(a, b, block({3, 3}, {5, 4}))));
  EXPECT_TRUE(test::throws(invalid, {"c overlaps a"}, multiply(a, b, block({3, 2}, {5, 5}))));
  EXPECT_TRUE(test::throws(invalid, {"c overlaps b"}, multiply(a, b, block({2, 3}, {5, 5}))));
  multiply(a, b, c)();
  EXPECT_EQ(q.download(whole).back(), 3 + 1 + bias(4, 4));
}

}  // namespace matrix_tests
