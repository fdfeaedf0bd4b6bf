// Which flat launches get several items a thread, and which items each thread gets. The threads run in a loop.
#include <gtest/gtest.h>

#include <heddle/backend/gpu/coarse_flat.hpp>
#include <heddle/heddle.hpp>
#include <random>

namespace coarse_flat_test {

using heddle::id, heddle::range, heddle::view;
namespace detail = heddle::detail;

struct count_visit {
  void operator()(auto at, auto counts, auto...) const { ++counts[at]; }
};

template <int N, class Kernel, class... Args>
auto coarse(const range<N>& items, const Kernel& kernel, Args... args) {
  detail::launch_info info{"coarse", items, items};
  const auto body = detail::bind_kernel<detail::kernel_form::flat, false>(
      std::index_sequence_for<Args...>{}, heddle::queue{heddle::device::find("cpu")}, info, kernel, args...);
  return detail::gpu::coarse_flat<N, std::remove_const_t<decltype(body)>>{items, body};
}

template <class T, int N>
void expect_one_visit_each(const range<N>& items) {
  range<N> padded = items + 1;
  padded[N - 1] = detail::round_up(padded[N - 1], 16);
  std::vector<T> counts(padded.size());
  const auto launched = coarse(items, count_visit{}, view<T, N>{counts.data(), items, padded});
  ASSERT_TRUE(launched.is_safe());
  void* const addresses[] = {counts.data()};
  const auto work = launched.with_views_at(addresses);
  using group_shape = detail::shape<detail::flat_group<N>>;
  const struct {
    group_shape shape;
  } team{group_shape{work.group_size()}};
  const range<N> groups = work.group_count();
  for (std::size_t group = 0; group < groups.size(); ++group) {
    for (std::uint32_t item = 0; item < team.shape.size(); ++item) {
      work(team, detail::delinearize(group, groups), groups, detail::local_id_of(team.shape, item), nullptr);
    }
  }
  for (std::size_t i = 0; i < counts.size(); ++i) {
    ASSERT_EQ(counts[i], items.contains(detail::delinearize(i, padded)) ? 1 : 0) << i << " in " << N << " dimensions";
  }
}

TEST(coarse_flat, visits_each_position_once) {
  std::mt19937 random{5};
  const auto up_to = [&](std::size_t most) { return 1 + random() % most; };
  for (int turn = 0; turn < 4; ++turn) {
    expect_one_visit_each<char>(range{up_to(20'000)});
    expect_one_visit_each<int>(range{up_to(5000)});
    expect_one_visit_each<char>(range{up_to(9), up_to(3000)});
    expect_one_visit_each<short>(range{up_to(40), up_to(300)});
    expect_one_visit_each<int>(range{up_to(11), up_to(11), up_to(150)});
  }
}

TEST(coarse_flat, is_taken_only_if_nothing_can_alias) {
  alignas(16) static char bytes[64];
  float numbers[20];
  const view<float> all{numbers, 20}, front = all.subview(0, 10), back = all.subview(10, 10);
  const auto is_safe = [](auto... args) {
    const auto work = coarse(range{1}, count_visit{}, args...);
    if constexpr (decltype(work)::applies) return work.is_safe();
    else return false;
  };
  EXPECT_TRUE(is_safe(front, back, 2.5, std::size_t{1000}, 3));
  EXPECT_TRUE(is_safe(view<const float>{all}, view<const float>{front}));
  EXPECT_FALSE(is_safe(front, front));
  EXPECT_FALSE(is_safe(back, view<const float>{all.subview(0, 11)}));
  EXPECT_FALSE(is_safe(view{numbers, {2, 2}, {2, 9}}, back));
  EXPECT_FALSE(is_safe(front, back.subview(0, 0)));
  EXPECT_FALSE(is_safe(front, back.data()));
  EXPECT_FALSE(is_safe(front, std::array{back}));
  EXPECT_FALSE(is_safe(front, view<float*>{nullptr, 1}));
  EXPECT_FALSE(is_safe(front, view{reinterpret_cast<const std::byte*>(bytes), 8}));
  EXPECT_FALSE(is_safe(front, std::uintptr_t{0x7f12'3456'7000}));
  const view<float> low{reinterpret_cast<float*>(0x60'0000), 10};  // NOLINT(performance-no-int-to-ptr)
  EXPECT_TRUE(is_safe(low, std::size_t{1000}));
  EXPECT_FALSE(is_safe(low, std::array{low}));
  EXPECT_TRUE(is_safe(view{bytes, {2, 3}, {2, 16}}));
  EXPECT_FALSE(is_safe(view{bytes, {2, 3}}));
  EXPECT_FALSE(is_safe(view{bytes + 1, 3}));

  float on_stack = 0;
  EXPECT_FALSE(coarse(range{1}, [p = &on_stack](auto, auto) { ++*p; }, front).is_safe());
  EXPECT_TRUE(coarse(range{1}, [factor = 2.5, n = 7L](auto i, auto x) { x[i] = factor * n; }, front).is_safe());
}

}  // namespace coarse_flat_test
