// What a compiler could break by running a loop's items side by side. tests/cpu runs these on every instruction set.
#include <bit>
#include <heddle/heddle.hpp>
#include <random>

#include "support/device_test.hpp"

namespace {

using heddle::view;
using words = std::vector<std::uint32_t>;

constexpr std::uint32_t group_size = 128;
constexpr auto groups = heddle::grid{9, heddle::fixed<group_size>};

words random_words() {
  std::mt19937 random{1};
  words values(groups.get_global_range().size());
  for (std::uint32_t& value : values) value = static_cast<std::uint32_t>(random());
  return values;
}

/// `f(global id)` for every item, in each of the three forms.
template <class F>
struct in_each_form {
  F f;

  HEDDLE_FN void operator()(heddle::id<1> i) const { f(i); }
  HEDDLE_FN void operator()(heddle::concepts::item auto item) const { f(item.get_global_id(0)); }
  HEDDLE_FN void operator()(heddle::concepts::group auto group) const {
    group.parallel_for_work_item([&](auto item) { f(item.get_global_id(0)); });
  }
};

template <class F>
void launch_in_each_form(heddle::queue& q, const F& f) {
  q.parallel_for(groups.get_global_range(), in_each_form<F>{f});
  q.parallel_for(groups, in_each_form<F>{f});
  q.parallel_for_work_group(groups, in_each_form<F>{f});
}

/// The items of a loop all find this array at the same address.
struct look_up_in_own_array {
  view<std::uint32_t> x;

  HEDDLE_FN void operator()(std::size_t i) const {
    const std::uint32_t own[4] = {x[i] + 1, x[i] * 3, x[i] ^ 0x55555555, x[i] * 7 + 2};
    x[i] = own[x[i] >> 4 & 3];
  }
};

struct update_own_array {
  view<std::uint32_t> x;

  HEDDLE_FN void operator()(std::size_t i) const {
    std::uint32_t own[8] = {};
    for (std::uint32_t k = 0; k < 4; ++k) own[x[i] >> 3 * k & 7] += x[i] + k;
    x[i] += own[x[i] & 7];
  }
};

/// All its stores have computed indices, so a vectoriser that took the turns as independent would scatter into one
/// array.
struct scatter_into_own_array {
  view<std::uint32_t> x;

  HEDDLE_FN void operator()(std::size_t i) const {
    const int side = static_cast<int>(x[i] & 1);
    std::uint32_t own[2];
    own[side] = x[i];
    own[1 - side] = x[i] * 5 + 3;
    x[i] = own[1] * 3 - own[0];
  }
};

template <class F>
void expect_serial_result(heddle::queue& q) {
  words expected = random_words();
  auto x = q.upload(expected);
  launch_in_each_form(q, F{x.view()});
  const F on_host{view{expected.data(), expected.size()}};
  for (std::size_t i = 0; i < 3 * expected.size(); ++i) on_host(i / 3);
  EXPECT_TRUE(q.download(x) == expected);
}

template <class T>
struct count_in_own_groups_bins {
  view<const std::uint32_t> keys;
  view<T> bins;

  HEDDLE_FN void operator()(std::size_t i) const {
    T& bin = bins[i / group_size * 4 + keys[i] % 4];
    heddle::atomic_ref<T, heddle::memory_order::relaxed, heddle::memory_scope::work_group>{bin} += 1;
  }
};

template <class T>
void expect_every_count(heddle::queue& q) {
  const words keys = random_words();
  std::vector<T> expected(keys.size() / group_size * 4);
  const auto keys_on_device = q.upload(keys);
  auto bins = q.upload(expected);
  const in_each_form<count_in_own_groups_bins<T>> kernel{{keys_on_device.view(), bins.view()}};
  q.parallel_for(groups, kernel);
  q.parallel_for_work_group(groups, kernel);
  for (std::size_t i = 0; i < keys.size(); ++i) expected[i / group_size * 4 + keys[i] % 4] += 2;
  EXPECT_EQ(q.download(bins), expected);
}

/// Each argument is a bound that the back end may take as passed, for the groups that do pass it.
struct add_under_guards {
  HEDDLE_FN void operator()(auto group, view<std::uint32_t> x, view<std::uint32_t> part, std::size_t count) const {
    group.parallel_for_work_item([&](auto item) {
      const std::size_t i = item.get_global_id(0);
      if (i < part.size()) part[i] += 1;
      if (i < count) x[i] += 2;
    });
  }
};

/// Doubles local memory through an address that it has read back from global memory.
struct reach_local_memory_indirectly {
  HEDDLE_FN void operator()(auto group, view<std::uint32_t> x, view<std::uint32_t*> kept, std::uint32_t* tile) const {
    group.single([&] { kept[group[0]] = tile; });
    std::uint32_t* const same = kept[x[0] + group[0]];  // x[0] stays 0
    group.parallel_for_work_item([&](auto item) {
      const std::size_t l = item.get_local_id(0), i = item.get_global_id(0);
      tile[l] = x[i];
      same[l] *= 2;
      if (i != 0) x[i] = tile[l];
    });
  }
};

/// Gives each item its own bit of two ballots: of the words, and of the floats that have the same bits.
struct vote_with_numbers {
  HEDDLE_FN void operator()(auto group, view<std::uint32_t> x, view<const float> same) const {
    auto word = heddle::private_memory<std::uint32_t>(group);
    auto number = heddle::private_memory<float>(group);
    group.parallel_for_work_item(
        [&](auto item) { word(item) = x[item.get_global_id()], number(item) = same[item.get_global_id()]; });
    group.parallel_for_sub_group([&](auto lanes) {
      const auto by_word = heddle::group_ballot(lanes, word), by_number = heddle::group_ballot(lanes, number);
      lanes.parallel_for_work_item([&](auto item) {
        const std::uint32_t lane = item.get_sub_group().get_local_linear_id();
        x[item.get_global_id()] = (by_word.test(lane) ? 1 : 0) + (by_number.test(lane) ? 2 : 0);
      });
    });
  }
};

}  // namespace

DEVICE_TEST(item_loops, a_ballot_takes_every_number_but_zero_for_true) {
  constexpr std::uint32_t minus_zero = 0x8000'0000, not_a_number = 0x7FC0'0000;
  constexpr std::uint32_t samples[] = {0, minus_zero, not_a_number, 0x3F80'0000, 0xC000'0100};
  words values = random_words(), expected;
  std::vector<float> floats;
  for (std::uint32_t& value : values) {
    value = samples[value % 5];
    floats.push_back(std::bit_cast<float>(value));
    expected.push_back(value == 0 ? 0 : value == minus_zero ? 1 : 3);
  }
  auto x = q.upload(values);
  q.parallel_for_work_group(heddle::grid{16, 72}, vote_with_numbers{}, x, q.upload(floats));
  EXPECT_TRUE(q.download(x) == expected);
}

DEVICE_TEST(item_loops, guards_hold_wherever_they_cut_a_group) {
  for (const std::size_t length : {0, 127, 128, 129, 1152}) {
    for (const std::size_t count : {255, 256, 1152}) {
      words expected = random_words();
      auto x = q.upload(expected);
      q.parallel_for_work_group(groups, add_under_guards{}, x, view{x.data(), length}, count);
      q.parallel_for_work_group(heddle::grid{12, 96}, add_under_guards{}, x, view{x.data(), length}, count);
      for (std::size_t i = 0; i < expected.size(); ++i) expected[i] += (i < length ? 2 : 0) + (i < count ? 4 : 0);
      EXPECT_TRUE(q.download(x) == expected) << length << ' ' << count;
    }
  }
}

DEVICE_TEST(item_loops, a_stored_pointer_to_local_memory_is_the_same_memory) {
  words expected = random_words();
  expected[0] = 0;
  auto x = q.upload(expected);
  heddle::buffer<std::uint32_t*> kept{q, groups.get_group_range()};
  q.parallel_for_work_group(groups, reach_local_memory_indirectly{}, x, kept,
                            heddle::local_memory<std::uint32_t[group_size]>());
  for (std::uint32_t& value : expected) value *= 2;
  EXPECT_TRUE(q.download(x) == expected);
}

DEVICE_TEST(item_loops, each_item_has_its_own_array) {
  expect_serial_result<look_up_in_own_array>(q);
  expect_serial_result<update_own_array>(q);
  expect_serial_result<scatter_into_own_array>(q);
}

DEVICE_TEST(item_loops, a_histogram_with_group_scope_atomics_loses_no_count) {
  expect_every_count<std::uint32_t>(q);
  expect_every_count<float>(q);
}
