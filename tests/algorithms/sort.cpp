#include <bit>
#include <cmath>

#include "algorithms/inputs.hpp"

using std::uint32_t, std::uint64_t, std::vector;
using test::affine, test::as, test::guarded;

constexpr std::size_t longest = 500'009;  // the reference is slow

/// Checks `sort`, or `sort_by_key` with values made from the positions, against a stable sort by `reference`.
template <class Version, class Value = void, class Key, class Less, class Reference>
void check_sort(heddle::queue& q, const vector<Key>& keys, Less before, Reference reference) {
  vector<uint64_t> positions(keys.size());
  std::iota(positions.begin(), positions.end(), 0);
  vector<uint64_t> order = positions;
  const std::function<bool(uint64_t, uint64_t)> by_key = [&](auto i, auto j) { return reference(keys[i], keys[j]); };
  std::stable_sort(order.begin(), order.end(), by_key);
  vector<Key> expected = keys;
  for (std::size_t i = 0; i < keys.size(); ++i) expected[i] = keys[order[i]];

  const guarded on_device{q, keys};
  if constexpr (std::is_void_v<Value>) {
    heddle::sort<Version>(q, on_device.view, before);
  } else {
    const guarded values{q, as<Value>(positions)};
    heddle::sort_by_key<Version>(q, on_device.view, values.view, before);
    EXPECT_TRUE(values.holds(as<Value>(order)));
  }
  EXPECT_TRUE(on_device.holds(expected));
}

ALGORITHM_TEST(sort, orders_integers) {
  test::for_each_input(
      q,
      [&](const vector<uint64_t>& numbers) {
        check_sort<Version, uint32_t>(q, as<uint32_t>(numbers), heddle::less<>{}, std::less<>{});
        check_sort<Version, affine>(q, as<std::int64_t>(numbers), heddle::greater<>{}, std::greater<>{});
        check_sort<Version>(q, as<std::int8_t>(numbers), heddle::less<>{}, std::less<>{});
      },
      longest);
}

/// Random bits, with many of the special values among them.
template <class Float, class Bits>
vector<Float> floats_of(const vector<uint64_t>& numbers) {
  using limits = std::numeric_limits<Float>;
  const Float special[] = {0, limits::infinity(), limits::quiet_NaN(), limits::denorm_min(), limits::max()};
  vector<Float> keys;
  for (const uint64_t x : numbers) {
    const auto any = std::bit_cast<Float>(static_cast<Bits>(x));
    keys.push_back(x % 11 < 5 || std::isnan(any) ? std::copysign(special[x % 11 % 5], any) : any);
  }
  return keys;
}

ALGORITHM_TEST(sort, orders_floats_with_equal_zeros_and_nans_outside) {
  const auto ascending = [](auto a, auto b) {
    const auto side = [](auto x) { return !std::isnan(x) ? 0 : std::signbit(x) ? -1 : 1; };
    return side(a) != side(b) ? side(a) < side(b) : a < b;
  };
  test::for_each_input(
      q,
      [&](const vector<uint64_t>& numbers) {
        check_sort<Version>(q, floats_of<float, uint32_t>(numbers), heddle::less<>{}, ascending);
        check_sort<Version>(q, floats_of<double, uint64_t>(numbers), heddle::greater<>{},
                            [&](double a, double b) { return ascending(b, a); });
      },
      longest);
}

ALGORITHM_TEST(sort, orders_all_halves) {
  vector<heddle::half> keys(65536);
  for (uint32_t i = 0; i < 65536; ++i) keys[i] = std::bit_cast<heddle::half>(static_cast<std::uint16_t>(i * 40503));
  std::erase_if(keys, [](heddle::half x) { return isnan(x); });
  check_sort<Version>(q, keys, heddle::greater<>{}, std::greater<float>{});
}

struct by_remainder {
  HEDDLE_FN bool operator()(uint32_t a, uint32_t b) const { return a % 1000 < b % 1000; }
  HEDDLE_FN bool operator()(const affine& f, const affine& g) const { return (*this)(f.shift, g.shift); }
};

ALGORITHM_TEST(sort, is_stable_with_a_comparator) {
  test::for_each_input(
      q,
      [&](const vector<uint64_t>& numbers) {
        check_sort<Version, uint64_t>(q, as<uint32_t>(numbers), by_remainder{}, by_remainder{});
        check_sort<Version>(q, as<affine>(numbers), by_remainder{}, by_remainder{});
      },
      longest);
}
