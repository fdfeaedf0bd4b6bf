// Buffers, views, copies and fills.
#include <array>
#include <heddle/heddle.hpp>
#include <numeric>
#include <span>
#include <thread>

#include "support/device_test.hpp"

namespace {

using heddle::errc;
using heddle::id;
using heddle::memory_kind;
using heddle::range;
using ints = std::vector<int>;

static_assert(std::is_trivially_copyable_v<heddle::view<int, 3>>);
static_assert(std::is_convertible_v<heddle::view<int, 2>, heddle::view<const int, 2>>);
static_assert(!std::is_convertible_v<heddle::view<const int>, heddle::view<int>>);
static_assert(!std::is_copy_constructible_v<heddle::buffer<int>>);

ints counting(std::size_t n, int first = 0) {
  ints values(n);
  std::iota(values.begin(), values.end(), first);
  return values;
}

struct add_one {
  HEDDLE_FN void operator()(id<1> i, heddle::view<const int> in, heddle::view<int> out) const { out[i] = in[i] + 1; }
};

/// Calls `f(row-major index in the whole, row-major index in the part)` for each element of a part.
template <class F>
void for_each_in_part(range<3> whole, id<3> offset, range<3> part, F f) {
  std::size_t n = 0;
  for (std::size_t i = offset[0]; i < offset[0] + part[0]; ++i) {
    for (std::size_t j = offset[1]; j < offset[1] + part[1]; ++j) {
      for (std::size_t k = offset[2]; k < offset[2] + part[2]; ++k) f((i * whole[1] + j) * whole[2] + k, n++);
    }
  }
}

/// Parts of a 4x5x7 block with gaps between rows, between planes, between both and between neither.
const std::pair<id<3>, range<3>> parts[] = {{{1, 1, 2}, {2, 3, 4}}, {{0, 1, 0}, {4, 3, 7}}, {{1, 0, 0}, {2, 5, 7}},
                                            {{0, 0, 3}, {4, 5, 1}}, {{0, 4, 1}, {3, 1, 5}}, {{3, 4, 6}, {1, 1, 1}},
                                            {{2, 5, 0}, {2, 0, 7}}};

template <std::size_t Bytes>
void expect_fills(heddle::queue& q, range<3> whole, std::span<const std::pair<id<3>, range<3>>> pieces) {
  using value = std::array<unsigned char, Bytes>;
  value mark, background;
  std::iota(mark.begin(), mark.end(), 1);
  mark.back() = 0;
  background.fill(0xab);
  heddle::buffer<value, 3> x{q, whole};
  for (const auto& [offset, part] : pieces) {
    q.fill(x, background);
    q.fill(x.view().subview(offset, part), mark);
    std::vector<value> expected(whole.size(), background);
    for_each_in_part(whole, offset, part, [&](std::size_t at, std::size_t) { expected[at] = mark; });
    EXPECT_TRUE(q.download(x) == expected) << Bytes << "-byte values, " << part.size() << " of them";
  }
}

}  // namespace

DEVICE_TEST(buffer, each_kind_serves_copies_and_kernels) {
  for (const auto kind : {memory_kind::device, memory_kind::pinned, memory_kind::managed}) {
    heddle::buffer<int> x{q, 1001, kind};
    EXPECT_EQ(x.kind(), kind);
    EXPECT_EQ(reinterpret_cast<std::uintptr_t>(x.data()) % 16, 0U);
    const ints source = counting(1001);
    q.copy(x, source);
    q.parallel_for(x.size(), add_one{}, x, x);
    EXPECT_EQ(q.download(x), counting(1001, 1));
    if (kind == memory_kind::device) continue;
    x.data()[1000] = 41;
    q.parallel_for(x.size(), add_one{}, x, x);
    q.wait();
    EXPECT_EQ(x.data()[1000], 42);
  }
}

DEVICE_TEST(buffer, moves_and_outlives_its_queue) {
  heddle::buffer<int> kept = q.upload(ints{9});
  {
    auto made = heddle::queue{q.get_device()}.upload(counting(5));
    kept = std::move(made);
    EXPECT_TRUE(made.empty() && made.data() == nullptr);  // NOLINT(bugprone-use-after-move)
  }
  EXPECT_EQ(q.download(kept), counting(5));
}

DEVICE_TEST(buffer, is_released_after_the_work_that_uses_it) {
  heddle::buffer<int> out{q, 5000};
  {
    const auto in = q.upload(counting(5000));
    q.host_task([] { std::this_thread::sleep_for(std::chrono::milliseconds{20}); });
    q.parallel_for(out.size(), add_one{}, in, out);
  }
  const auto in_its_place = heddle::queue{q.get_device()}.upload(ints(5000, -1));
  EXPECT_EQ(q.download(out), counting(5000, 1));
}

DEVICE_TEST(buffer, too_large_a_one_is_refused) {
  constexpr std::size_t huge = std::size_t{1} << 50;
  EXPECT_TRUE(test::throws(errc::out_of_memory, {"cannot allocate"}, [&] { heddle::buffer<char>(q, huge); }));
  EXPECT_TRUE(test::throws(errc::out_of_memory, {"overflows"}, [&] { heddle::buffer<int>(q, -1); }));
  EXPECT_TRUE(test::throws(errc::out_of_memory, {"overflows"}, [&] { heddle::buffer<char, 2>(q, range{huge, huge}); }));
}

DEVICE_TEST(buffer, is_refused_on_a_device_that_cannot_reach_it) {
  if (test::is_cpu(q)) GTEST_SKIP() << "needs a second device";
  auto on_cpu = heddle::queue{heddle::device::find("cpu")}.upload(counting(4));
  EXPECT_TRUE(
      test::throws(errc::wrong_device, {"made for cpu"}, [&] { q.parallel_for(4, add_one{}, on_cpu, on_cpu); }));
  EXPECT_TRUE(test::throws(errc::wrong_device, {"made for cpu"}, [&] { q.fill(on_cpu, 0); }));

  const auto here = q.upload(on_cpu);
  EXPECT_EQ(q.download(here), counting(4));
}

DEVICE_TEST(buffer, an_empty_one_takes_every_operation) {
  heddle::buffer<int> unset, none{q, 0};
  heddle::buffer<int, 3> flat{q, range{4, 0, 4}};
  ints nothing;
  q.fill(none, 1);
  q.fill(flat, 1);
  q.copy(none, unset);
  q.copy(nothing, flat);
  q.parallel_for(none.size(), add_one{}, unset, none);
  EXPECT_TRUE(q.download(flat).empty());
  EXPECT_TRUE(q.download(q.upload(nothing)).empty());
}

DEVICE_TEST(view, indexes_padded_memory_in_row_major_order) {
  ints host = counting(4 * 5 * 7);
  const heddle::view padded{host.data(), range{3, 4, 6}, range{4, 5, 7}};
  const heddle::view<const int, 3> part = padded.subview({1, 1, 2}, {2, 3, 4});
  EXPECT_EQ(padded(2, 3, 5), 2 * 35 + 3 * 7 + 5);
  EXPECT_EQ((&part[id{1, 2, 3}]), &padded(2, 3, 5));
  EXPECT_EQ(part.size(), 24U);
  EXPECT_EQ(part.extent(1), 3U);
  EXPECT_EQ(part.stride(1), 7U);
  EXPECT_EQ((heddle::view{host.data(), 10}.subview(4, 6)[5]), 9);
  EXPECT_TRUE(test::throws(errc::out_of_range, {"dimension 2"}, [&] { padded.subview({0, 0, 3}, {1, 1, 4}); }));
  EXPECT_TRUE(test::throws(errc::out_of_range, {"dimension 0"}, [&] { padded.subview({1, 0, 0}, {-1, 1, 1}); }));
}

DEVICE_TEST(view, a_kernel_changes_only_its_subview) {
  heddle::buffer<int, 3> x{q, range{4, 5, 7}};
  for (const auto& piece : parts) {
    ints expected = counting(x.size());
    q.copy(x, expected);
    q.parallel_for(
        piece.second, HEDDLE_LAMBDA((auto at, auto v) { v(at[0], at[1], at[2]) = ~v[at]; }),
        x.view().subview(piece.first, piece.second));
    const ints found = q.download(x);
    for_each_in_part(x.extents(), piece.first, piece.second, [&](std::size_t at, std::size_t) { expected[at] ^= -1; });
    EXPECT_EQ(found, expected);
  }
}

DEVICE_TEST(transfer, upload_takes_any_host_range_and_is_done_with_it) {
  const int plain[] = {0, 1, 2};
  EXPECT_EQ(q.download(q.upload(plain)), counting(3));
  EXPECT_EQ(q.download(q.upload(std::span{plain}.subspan(1))), counting(2, 1));
  EXPECT_EQ(q.download(q.upload(std::array{true, false, true})), (std::vector{true, false, true}));

  ints source = counting(300'001);
  const auto x = q.upload(source);
  source.assign(source.size(), 0);
  EXPECT_EQ(q.download(x), counting(300'001));
}

DEVICE_TEST(transfer, a_copy_from_a_temporary_is_done_with_it) {
  heddle::buffer<int> x{q, 1000};
  ints source = counting(1000);
  q.host_task([] { std::this_thread::sleep_for(std::chrono::milliseconds{20}); });
  q.copy(x, std::move(source));
  source.assign(1000, 0);
  EXPECT_EQ(q.download(x), counting(1000));
}

DEVICE_TEST(transfer, a_download_too_large_to_zero_first_has_every_element) {
  const ints numbers = counting(2'100'001);
  EXPECT_TRUE(q.download(q.upload(numbers)) == numbers);
}

DEVICE_TEST(transfer, download_needs_no_default_constructor) {
  struct metres {
    explicit metres(int n) : count{n} {}
    int count;
  };
  EXPECT_EQ(q.download(q.upload(std::vector{metres{3}, metres{4}})).at(1).count, 4);
}

DEVICE_TEST(transfer, copies_between_any_pitches) {
  const range whole{4, 5, 7}, other{6, 6, 9};
  const ints numbers = counting(whole.size());
  heddle::buffer<int, 3> from{q, whole}, to{q, other};
  q.copy(from, numbers);
  for (const auto& [offset, part] : parts) {
    ints dense(part.size()), spread(other.size(), -1);
    for_each_in_part(whole, offset, part, [&](std::size_t at, std::size_t n) { dense[n] = numbers[at]; });
    for_each_in_part(other, {2, 1, 1}, part, [&](std::size_t at, std::size_t n) { spread[at] = dense[n]; });
    const auto source = from.view().subview(offset, part);
    const auto destination = to.view().subview({2, 1, 1}, part);
    EXPECT_EQ(q.download(source), dense);

    q.fill(to, -1);
    q.copy(destination, source);
    EXPECT_EQ(q.download(to), spread);

    q.fill(to, -1);
    q.copy(destination, dense);
    EXPECT_EQ(q.download(to), spread);
  }
}

DEVICE_TEST(transfer, a_copy_that_cannot_be_right_is_refused) {
  heddle::buffer<int, 2> wide{q, range{2, 3}}, tall{q, range{3, 2}};
  ints five(5);
  EXPECT_TRUE(test::throws(errc::invalid_argument, {"2x3", "3x2"}, [&] { q.copy(wide, tall); }));
  EXPECT_TRUE(test::throws(errc::invalid_argument, {"5", "2x3"}, [&] { q.copy(five, wide); }));
  const auto rows = [&](int first) { return tall.view().subview({first, 0}, {2, 2}); };
  EXPECT_TRUE(test::throws(errc::invalid_argument, {"overlaps"}, [&] { q.copy(rows(0), rows(1)); }));
}

DEVICE_TEST(transfer, fills_with_values_of_any_size) {
  expect_fills<1>(q, {4, 5, 7}, parts);
  expect_fills<3>(q, {4, 5, 7}, parts);
  expect_fills<8>(q, {4, 5, 7}, parts);
  expect_fills<12>(q, {4, 5, 7}, parts);
  expect_fills<5001>(q, {4, 5, 7}, parts);
  const std::pair<id<3>, range<3>> long_rows[] = {{{0, 1, 1}, {2, 2, 50'000}}, {{0, 0, 0}, {2, 3, 50'003}}};
  expect_fills<3>(q, {2, 3, 50'003}, long_rows);
}
