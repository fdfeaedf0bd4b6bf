// Ways of writing a kernel that C++ and SYCL 2020 lead one to expect.
#include <algorithm>
#include <array>
#include <heddle/heddle.hpp>
#include <list>

#include "support/device_test.hpp"

namespace {

static_assert(heddle::id<2>{heddle::range{3, 4}} == heddle::id{3, 4});
static_assert([](heddle::id<2> i) { return ++i; }(heddle::id{1, 5}) == heddle::id{2, 6});

struct node {
  heddle::view<const std::array<node, 2>> children;  // of a type that is not yet complete
};
static_assert(node{}.children.empty());

constexpr std::size_t digits_around_decrement(heddle::id<1> i) {
  const std::size_t before = i--;
  return 10 * before + i;
}
static_assert(digits_around_decrement(3) == 32);

static_assert(heddle::ceil_div(0, 4) == 0 && heddle::ceil_div(8, 4) == 2 && heddle::ceil_div(9U, 4) == 3);
static_assert(heddle::ceil_div(-9, 4) == -2 && heddle::ceil_div(std::uint8_t{255}, 256) == 1);
static_assert(heddle::ceil_div(SIZE_MAX, 2) == SIZE_MAX / 2 + 1);

static_assert(heddle::range{3, 4}.contains({2, 3}) && heddle::range{3}.contains(2) && !heddle::range{3}.contains(-1));
static_assert(!heddle::range{3, 4}.contains({3, 0}) && !heddle::range{3, 4}.contains({0, 4}));

constexpr heddle::id<3> changed_through_bindings(heddle::id<3> position, heddle::range<2> extents) {
  auto& [i, j, k] = position;
  const auto [rows, columns] = extents;
  i += rows;
  k = j * columns;
  return position;
}
static_assert(changed_through_bindings({1, 2, 3}, {10, 20}) == heddle::id{11, 2, 40});

static_assert(heddle::grid{{2}, {8}}.get_global_range() == 16);
static_assert(heddle::grid{{2, 3}, {8, 4}}.get_global_range() == heddle::range{16, 12});
static_assert(heddle::grid{{2, 3}, heddle::fixed<8, 4>}.get_global_range() == heddle::range{16, 12});
static_assert(heddle::grid{{1, 2, 3}, {4, 5, 6}, heddle::sub_group_size<8>}.get_local_range().size() == 120);
static_assert(heddle::cover({9, 4}, {8, 4}).get_group_range() == heddle::range{2, 1});
static_assert(heddle::cover({9, 4, 5}, {8, 4, 2}).get_group_range() == heddle::range{2, 1, 3});

HEDDLE_FN int lane_of(heddle::concepts::item auto&& item) {
  return static_cast<int>(item.get_sub_group().get_local_linear_id());
}
HEDDLE_FN int size_of(heddle::concepts::sub_group auto&& lanes) {
  return static_cast<int>(lanes.get_local_linear_range());
}

struct unqualified {
  HEDDLE_FN void operator()(heddle::concepts::group auto&& group, heddle::view<int> out) const {
    auto x = heddle::private_memory<int>(group);
    group.parallel_for_sub_group([&](auto& lanes) {
      lanes.parallel_for_work_item([&](auto& item) { x(item) = 10 * size_of(lanes) + lane_of(item); });
      x = shift_group_left(lanes, x);
    });
    group_barrier(group);
    const int sum = reduce_over_group(group, x, [](int a, int b) { return a + b; });
    group.parallel_for_work_item(3, [&](auto& item) { out[item.get_local_id()] = 100 * sum + x(item); });
  }
};

struct digits_of_position {
  HEDDLE_FN void operator()(heddle::id<2> position, heddle::view<std::size_t, 2> out) const {
    const auto [i, j] = position;
    out.row(i)[j] = 10 * i + j;
  }
  HEDDLE_FN void operator()(heddle::id<3> position, heddle::view<std::size_t, 3> out) const {
    const auto [i, j, k] = position;
    out[position] = 100 * i + 10 * j + k;
  }
};

struct add_tile_size {
  HEDDLE_FN void operator()(auto item, heddle::view<std::size_t, 2> out, heddle::view<int, 2> tile) const {
    if (out.contains(item.get_global_id())) out[item.get_global_id()] += 100 * tile.extent(1) + 1000 * tile.extent(0);
  }
};

struct count_sub_groups {
  HEDDLE_FN void operator()(auto item, heddle::view<int> visits) const {
    const std::size_t number = global_sub_group_id(item.get_group(), item.get_sub_group());
    if (item.get_sub_group().leader() && number < visits.size()) ++visits[number];
  }
};

}  // namespace

DEVICE_TEST(spellings, collectives_need_no_qualifier_and_parameters_may_be_references) {
  heddle::buffer<int> out{q, 3};
  q.parallel_for_work_group(heddle::grid{1, heddle::fixed<3>}, unqualified{}, out);
  EXPECT_EQ(q.download(out), (std::vector{9531, 9532, 9532}));
}

// To the compiler, both calls stand on the line of the macro.
DEVICE_TEST(spellings, active_mask_tells_the_branches_of_a_lambda_apart) {
  heddle::buffer<std::uint64_t> seen{q, 4};
  q.parallel_for(
      heddle::grid{1, heddle::fixed<4>}, HEDDLE_LAMBDA((auto item, auto out) {
        const std::size_t i = item.get_local_id();
        if (i % 2 == 0) out[i] = active_mask(item.get_sub_group()).bits();
        else out[i] = ~std::uint64_t{active_mask(item.get_sub_group()).bits()};
      }),
      seen);
  const std::vector<std::uint64_t> masks = q.download(seen);
  for (std::uint32_t lane = 0; lane < 4; ++lane) {
    const heddle::lane_mask<64> active{lane % 2 == 0 ? masks[lane] : ~masks[lane]};
    EXPECT_TRUE(active.test(lane));
    // A GPU's compiler may turn two branches this small into one instruction, which all lanes do reach together.
    if (test::is_cpu(q)) {
      EXPECT_EQ(active.bits(), 0b0101U << lane % 2);
    }
  }
}

DEVICE_TEST(spellings, upload_takes_ranges_that_are_not_contiguous) {
  const std::vector<bool> flags{true, false, false, true, true};
  EXPECT_EQ(q.download(q.upload(flags)), flags);
  EXPECT_EQ(q.download(q.upload(std::list{3, 1, 4})), (std::vector{3, 1, 4}));
  EXPECT_TRUE(q.upload(std::list<int>{}).empty());
}

DEVICE_TEST(spellings, braces_serve_as_extents) {
  const int rows = 2;
  const std::size_t columns = 3;
  heddle::buffer<std::size_t, 2> plane{q, {rows, columns}};
  q.parallel_for({rows, columns}, digits_of_position{}, plane);
  q.parallel_for(heddle::cover({rows, columns}, {4, 2}), add_tile_size{}, plane, heddle::local_memory<int>({4, 8}));
  EXPECT_EQ(q.download(plane), (std::vector<std::size_t>{4800, 4801, 4802, 4810, 4811, 4812}));

  heddle::buffer<std::size_t, 3> box{q, {2, 1, 2}};
  q.parallel_for({2, 1, 2}, digits_of_position{}, box);
  EXPECT_EQ(q.download(box), (std::vector<std::size_t>{0, 1, 100, 101}));
}

DEVICE_TEST(spellings, buffers_have_subviews_and_rows) {
  EXPECT_EQ(q.download(q.upload({3, 1, 4}).subview(1, 2)), (std::vector{1, 4}));

  const int host[] = {1, 2, 3, 4, 5, 6, 7, 8};
  const auto padded = heddle::view{host + 1, {2, 3}, {2, 4}};
  EXPECT_EQ(padded.row(1)[2], 8);
  heddle::buffer<int, 2> matrix = q.upload(heddle::view{&host[0], {2, 4}});
  q.fill(matrix.row(0), 9);
  EXPECT_EQ(q.download(std::as_const(matrix).row(1)), (std::vector{5, 6, 7, 8}));
  EXPECT_EQ(q.download(std::as_const(matrix).subview({0, 1}, {2, 2})), (std::vector{9, 9, 6, 7}));
  EXPECT_THROW(matrix.row(2), heddle::error);
}

DEVICE_TEST(spellings, a_launch_may_count_sub_groups) {
  const std::size_t width = q.get_device().info().default_sub_group_size;
  const std::vector once(37, 1);
  for (const std::size_t size : {width, 2 * width + 1}) {
    auto visits = q.upload(std::vector(once.size(), 0));
    const auto groups = heddle::cover_sub_groups(q, once.size(), size);
    EXPECT_EQ(groups.get_group_range(), size == width ? 37 : 13);
    q.parallel_for(groups, count_sub_groups{}, visits);
    EXPECT_EQ(q.download(visits), once);
  }
  EXPECT_EQ(heddle::cover_sub_groups(q, 37, heddle::fixed<64>, heddle::sub_group_size<8>).get_group_range(), 5);
}

namespace {

// nvcc spells a type as it first met it. So the uploads come before the kernel, and their elements are new types.
enum class from_vector { one = 1 };
enum class from_list { two = 2 };
auto upload_both(const heddle::queue& q) {
  return std::pair{q.upload(std::vector{from_vector::one}), q.upload(std::list{from_list::two})};
}

struct add_both {
  HEDDLE_FN void operator()(auto i, heddle::view<const from_vector> a, heddle::view<from_list> b,
                            heddle::view<int> sum) const {
    sum[i] = static_cast<int>(a[i]) + static_cast<int>(b[i]);
  }
};

}  // namespace

DEVICE_TEST(spellings, a_generic_kernel_may_follow_the_uploads_of_its_types) {
  auto [a, b] = upload_both(q);
  auto sum = q.upload({0});
  q.parallel_for(1, add_both{}, a, b, sum);
  EXPECT_EQ(q.download(sum)[0], 3);
}

namespace {

static_assert((heddle::range{3, 8} << 1) == heddle::range{6, 16} && (32 >> heddle::id{1, 2}) == heddle::id{16, 8});
static_assert(((heddle::id{6, 5} & 3) ^ heddle::id{1, 1}) == heddle::id{3, 0} &&
              -heddle::id{0, 1} == heddle::id{0, -1});
static_assert(std::same_as<decltype(heddle::id{6} & heddle::id{3}), std::size_t>);
static_assert(std::same_as<decltype(-heddle::id{6}), std::size_t>);
static_assert(std::convertible_to<heddle::range<2>, heddle::id<2>>);
constexpr heddle::range<2> times_its_first(heddle::range<2> r) { return r *= r[0]; }
static_assert(times_its_first({2, 3}) == heddle::range{4, 6});
static_assert(heddle::known_identity<heddle::multiplies<>, int>::value == 1);
static_assert(!heddle::has_known_identity<heddle::less<>, int>::value && !heddle::is_group<int>::value);
template <class Other>
concept holds_two_floats = requires(heddle::vec<float, 2> v) { v.as<Other>(); };
static_assert(holds_two_floats<heddle::vec<double, 1>> && !holds_two_floats<double> &&
              !holds_two_floats<heddle::vec<int, 4>>);
static_assert(heddle::clz(std::uint8_t{5}) == 5 && heddle::ctz(40) == 3);

struct in_sycl_s_words {
  HEDDLE_FN void operator()(auto item, int* tile, heddle::view<const int> in, heddle::view<int*> cursor) const {
    static_assert(heddle::is_group_v<decltype(item.get_group())> && !heddle::is_group_v<decltype(item)>);
    const std::size_t size = item.get_nd_range().get_local_range()[0];
    item.wait_for(item.async_work_group_copy(tile, in.data() + size * item.get_group(0), size));
    const int x = tile[size - 1 - item.get_local_id(0)];
    const heddle::vec<int, 2> one_and_two = heddle::vec<unsigned, 2>{1U, 2U}.as<heddle::vec<int, 2>>();
    const auto same = item;
    *heddle::atomic_ref { cursor[0] }
    ++= item == same ? heddle::dot(heddle::vec<int, 2>{x, x}, one_and_two) : -1;
  }
};

struct with_ranges {
  HEDDLE_FN void operator()(auto group, heddle::view<int> out) const {
    group.parallel_for_work_item(heddle::range{2, 3}, [&](auto item) {
      const auto logical = item.get_logical_local();
      out[item.get_local().get_linear_id()] =
          static_cast<int>(1000 * logical.get_range(1) + 100 * logical[1] + 10 * item.get_physical_local().get_id(1) +
                           item.get_global().get_linear_id());
    });
  }
};

}  // namespace

DEVICE_TEST(spellings, items_and_atomics_have_sycl_s_members) {
  const auto in = q.upload({1, 2, 3, 4, 5, 6});
  heddle::buffer<int> out{q, 6};
  auto cursor = q.upload({out.data()});
  q.parallel_for(heddle::grid{2, 3}, in_sycl_s_words{}, heddle::local_memory<int[3]>(), in, cursor);
  EXPECT_EQ(q.download(cursor)[0], out.data() + 6);
  EXPECT_TRUE(std::ranges::is_permutation(q.download(out), std::vector{3, 6, 9, 12, 15, 18}));

  q.parallel_for_work_group(heddle::grid{{1, 1}, {2, 2}}, with_ranges{}, out);
  EXPECT_EQ(q.download(out), (std::vector{3000, 3111, 3200, 3002, 3113, 3202}));
}
